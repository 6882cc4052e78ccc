#pragma once

#include <string>

#include "gen/generate.hpp"

namespace mxhw::tb {

// All that Verilator, Icarus and Yosys have to say, with every warning on. Empty for a clean design.
// `yosys_pass` follows the reading of the design, such as "proc".
std::string lint(const gen::Design& design, const std::string& yosys_pass);

}  // namespace mxhw::tb
