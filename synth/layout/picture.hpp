#pragma once

#include <string>

namespace mxhw::synth {

// An SVG of a layout. Each line of `places` is a kind and a rectangle, and the first is the die.
std::string layout_picture(const std::string& places, const std::string& caption);

}  // namespace mxhw::synth
