// The small C interface that is compiled with each Verilated design, so that one harness can load any.
#pragma once

#include <string>

#include "tb/pins.hpp"

namespace mxhw::tb {

// The class that Verilator is told to make.
inline const std::string verilated_class = "Vdut";

// The functions that the shim exports, as mxhw_open and so on. A design that stops, as at a failed assertion,
// or does not settle throws std::runtime_error. Each file is written only by a design built for it.
using ShimOpen = void*(int seed, const char* trace_file);
using ShimSettle = void(void* design, const Word* inputs, Word* outputs);
using ShimRaiseClock = void(void* design);
using ShimClose = void(void* design, const char* coverage_file);

// C++ to come before any of Verilator's, so that what a design prints passes through the shim.
inline const std::string shim_prelude = R"(void mxhw_print(const char* format, ...);
#define VL_PRINTF mxhw_print
#include "verilated.h"
)";

// C++ to follow Verilator's own output.
std::string shim_source(const Layout& layout);

}  // namespace mxhw::tb
