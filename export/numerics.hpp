#pragma once

#include <string>

#include "gen/generate.hpp"

namespace mxhw::package {

// What the design computes, as a Markdown list that mentions only its own configuration.
std::string describe_numerics(const gen::Design& design);

}  // namespace mxhw::package
