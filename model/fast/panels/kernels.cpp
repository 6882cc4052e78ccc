// Highway compiles this file once for each instruction set, so the -inl headers have no include guards.
#include "model/fast/panels/kernels.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <mxhw/unit.hpp>
#include <type_traits>
#include <utility>

#include "model/spec/accumulator.hpp"

// AVX3_DL has VNNI, and the targets above it add nothing that is used here. A tile keeps arrays of vectors,
// which those of no fixed size cannot make, so Arm uses NEON.
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS \
  ((HWY_AVX3_DL - 1) | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
// This function of Highway's depends on the file's targets. Unoptimised, it is not inlined, and the linker
// would keep one copy for these kernels and the others.
#define GetIndex GetPanelIndex  // NOLINT(readability-identifier-naming)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/fast/panels/kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mxhw::detail::fast::HWY_NAMESPACE {

// The emulated vectors do not overflow to infinity when they narrow a double.
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

const PanelKernels* target_panel_kernels() { return nullptr; }

#else

namespace {

#include "model/fast/lanes-inl.hpp"
// Each of these builds on those before it.
#include "model/fast/element-inl.hpp"
#include "model/fast/panels/dots-inl.hpp"
#include "model/fast/panels/pack-inl.hpp"
#include "model/fast/panels/steps-inl.hpp"
#include "model/fast/panels/summation-inl.hpp"
#include "model/fast/panels/tile-inl.hpp"

}  // namespace

const PanelKernels* target_panel_kernels() {
  static constexpr PanelKernels table{panel_rows,          tile_vectors,      ByteDot::greatest_sum,
                                      HWY_NATIVE_FMA != 0, pack_panel,        multiply_tile,
                                      step_width,          multiply_step_tile};
  return &table;
}

#endif

}  // namespace mxhw::detail::fast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mxhw::detail::fast {

HWY_EXPORT(target_panel_kernels);

const PanelKernels* panel_kernels() { return HWY_DYNAMIC_DISPATCH(target_panel_kernels)(); }

}  // namespace mxhw::detail::fast
#endif
