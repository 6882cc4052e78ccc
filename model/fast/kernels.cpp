// Highway compiles this file once for each instruction set, so the -inl headers have no include guards.
#include "model/fast/kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include "model/reference/number.hpp"

// SSSE3 and the targets from AVX3_DL up are not worth their build time, and Highway 1.0.3's TruncateTo is
// wrong on AVX3_DL.
#define HWY_DISABLED_TARGETS ((2 * HWY_AVX3_DL - 1) | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/fast/kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mxhw::detail::fast::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

const Kernels* target_kernels() { return nullptr; }

#else

namespace {

#include "model/fast/lanes-inl.hpp"
// Other kernels build on these.
#include "model/fast/element-inl.hpp"
#include "model/fast/packing-inl.hpp"
// The kernels.
#include "model/fast/decode-inl.hpp"
#include "model/fast/dot-inl.hpp"
#include "model/fast/encode-inl.hpp"
#include "model/fast/nibbles-inl.hpp"
#include "model/fast/scales-inl.hpp"
#include "model/fast/tuning-inl.hpp"

}  // namespace

const Kernels* target_kernels() {
  static constexpr Kernels table{find_amax,     finite_amax,    choose_scales, choose_nvfp4_scales,
                                 quantise,      quantise_nvfp4, dequantise,    apply_global_scale,
                                 round_to_bf16, pack,           unpack,        block_dots,
                                 nibble_terms,  adjust,         rotate,        round_columns};
  return &table;
}

#endif

}  // namespace mxhw::detail::fast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mxhw::detail::fast {

HWY_EXPORT(target_kernels);

const Kernels* kernels() { return HWY_DYNAMIC_DISPATCH(target_kernels)(); }

}  // namespace mxhw::detail::fast
#endif
