// Element formats of OCP Microscaling v1.0, two narrow integers, and NVFP4.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace mxhw {

enum class Specials {
  none,
  nan_only,  ///< Exponent and mantissa all ones is NaN; there is no infinity.
  ieee,      ///< Exponent all ones is infinity or NaN.
};

/// Sign, exponent and mantissa, or with no exponent bits a two's complement number in [-2, 2).
struct Format {
  std::string_view name;
  int bits = 0;
  int exponent_bits = 0;
  int mantissa_bits = 0;  ///< Bits after the binary point.
  int bias = 0;
  Specials specials = Specials::none;
  /// NVFP4: a block's scale is a float in one byte, with this many exponent bits and 3 of mantissa, under one
  /// FP32 for the tensor. It is 0 in the MX formats, whose scale the configuration chooses.
  int scale_exponent_bits = 0;

  constexpr bool has_float_scale() const { return scale_exponent_bits > 0; }
  constexpr bool is_integer() const { return exponent_bits == 0; }
  /// One exponent bit gives evenly spaced values, so the bits below the sign are a whole number of units.
  constexpr bool is_sign_and_magnitude() const { return exponent_bits == 1; }

  /// The code of the largest finite value.
  constexpr unsigned largest_code() const {
    const unsigned all_ones = (1U << (bits - 1)) - 1;
    if (specials == Specials::ieee) return all_ones - (1U << mantissa_bits);
    return specials == Specials::nan_only ? all_ones - 1 : all_ones;
  }

  /// floor(log2) of the largest finite value.
  constexpr int emax() const { return static_cast<int>(largest_code() >> mantissa_bits) - exponent_of_one(); }

  /// log2 of the smallest positive value. Every finite value is a whole number of such units.
  constexpr int unit_exponent() const { return 1 - exponent_of_one() - mantissa_bits; }

  /// The largest finite value, in units.
  constexpr std::uint64_t largest_units() const {
    const std::uint64_t one = std::uint64_t{1} << mantissa_bits;
    return (one + largest_code() % one) << ((largest_code() >> mantissa_bits) - 1);
  }

 private:
  constexpr int exponent_of_one() const { return is_integer() ? 1 : bias; }
};

constexpr bool operator==(const Format& a, const Format& b) {
  return a.bits == b.bits && a.exponent_bits == b.exponent_bits && a.mantissa_bits == b.mantissa_bits &&
         a.bias == b.bias && a.specials == b.specials && a.scale_exponent_bits == b.scale_exponent_bits;
}
constexpr bool operator!=(const Format& a, const Format& b) { return !(a == b); }

inline constexpr Format mxfp4{"mxfp4", 4, 2, 1, 1, Specials::none};
inline constexpr Format mxfp6_e2m3{"mxfp6_e2m3", 6, 2, 3, 1, Specials::none};
inline constexpr Format mxfp6_e3m2{"mxfp6_e3m2", 6, 3, 2, 3, Specials::none};
inline constexpr Format mxfp8_e4m3{"mxfp8_e4m3", 8, 4, 3, 7, Specials::nan_only};
inline constexpr Format mxfp8_e5m2{"mxfp8_e5m2", 8, 5, 2, 15, Specials::ieee};
inline constexpr Format mxint8{"mxint8", 8, 0, 6, 0, Specials::none};
inline constexpr Format mxint4{"mxint4", 4, 1, 2, 1, Specials::none};
inline constexpr Format mxint6{"mxint6", 6, 1, 4, 1, Specials::none};
inline constexpr Format nvfp4{"nvfp4", 4, 2, 1, 1, Specials::none, 4};
inline constexpr Format nvfp4_e5m3{"nvfp4_e5m3", 4, 2, 1, 1, Specials::none, 5};

/// OCP's six MX formats, then mxint4 and mxint6. NVFP4 takes no scale options, so it stands apart.
const std::vector<Format>& formats();

/// NVFP4 under each of its scales.
const std::vector<Format>& float_scaled_formats();

/// The format of that name, NVFP4's included; "mxfp8" means mxfp8_e4m3. Throws Error for any other name.
Format parse_format(std::string_view name);

}  // namespace mxhw
