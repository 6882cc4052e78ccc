#pragma once

#include <string>

#include "gen/generate.hpp"

namespace mxhw::package {

// One sentence that names the unit, and whether its scales are OCP's.
std::string summary(const gen::Design& design);

// What the design computes, as a Markdown list that mentions only its own configuration.
std::string describe_numerics(const gen::Design& design);

}  // namespace mxhw::package
