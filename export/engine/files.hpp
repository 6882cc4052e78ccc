// What surrounds an engine's Verilog.
#pragma once

#include "export/package.hpp"

namespace mxhw::package {

// Its registers and its configuration, for C.
std::string engine_header(const gen::Design& design);

// The driver, the data sheet, and a bench with a memory.
Files engine_package(const gen::Design& design);

}  // namespace mxhw::package
