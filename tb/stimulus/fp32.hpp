// The fields of an FP32 word.
#pragma once

#include <cstdint>

namespace mxhw::tb {

inline constexpr int fp32_mantissa_bits = 23;
inline constexpr std::uint32_t fp32_sign = 0x80000000;
inline constexpr std::uint32_t fp32_infinity = 0x7F800000;

}  // namespace mxhw::tb
