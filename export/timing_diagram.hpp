#pragma once

#include <string>

#include "gen/generate.hpp"

namespace mxhw::package {

// The handshake of a clocked unit as lines of text, traced from its cycle-level model: three beats go in, and
// the first result is held up for a clock.
std::string timing_diagram(const gen::Design& design);

}  // namespace mxhw::package
