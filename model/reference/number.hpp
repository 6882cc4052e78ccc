// The one unpacked form of a number, and the one rounder, of the reference. Integers only, so that the host's
// floating-point settings cannot matter.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <mxhw/config.hpp>

namespace mxhw::detail::reference {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

enum class Kind { finite, infinity, nan };

// A finite number is significand * 2^exponent, with its sign.
struct Number {
  Kind kind = Kind::finite;
  bool negative = false;
  std::uint64_t significand = 0;
  int exponent = 0;

  bool is_zero() const { return kind == Kind::finite && significand == 0; }
};

inline constexpr Number not_a_number{Kind::nan};
inline constexpr Number unity{Kind::finite, false, 1, 0};

inline constexpr Format fp32{"fp32", 32, 8, 23, 127, Specials::ieee};
inline constexpr Format bf16{"bf16", 16, 8, 7, 127, Specials::ieee};

inline constexpr std::uint32_t fp32_magnitude_mask = 0x7FFFFFFF;

inline std::uint32_t bits_at(const float* value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, value, sizeof bits);
  return bits;
}

inline void store_bits(std::uint32_t bits, float* value) { std::memcpy(value, &bits, sizeof bits); }

inline int bit_length(std::uint64_t value) { return value == 0 ? 0 : 64 - __builtin_clzll(value); }

// floor(log2) of a finite, non-zero number's magnitude.
inline int floor_log2(const Number& number) { return bit_length(number.significand) - 1 + number.exponent; }

// Bits above the format's width are ignored.
constexpr Number unpack(const Format& format, std::uint32_t code) {
  const std::uint32_t sign_bit = 1U << (format.bits - 1);
  const bool negative = (code & sign_bit) != 0;
  const std::uint32_t rest = code & (sign_bit - 1);
  if (format.is_integer()) {
    return {Kind::finite, negative, negative ? sign_bit - rest : rest, format.unit_exponent()};
  }
  if (rest > format.largest_code()) {
    const bool is_infinity = format.specials == Specials::ieee && rest == format.largest_code() + 1;
    return {is_infinity ? Kind::infinity : Kind::nan, negative};
  }
  const std::uint32_t one = 1U << format.mantissa_bits;
  const int field = static_cast<int>(rest >> format.mantissa_bits);
  const std::uint32_t significand = (field == 0 ? 0 : one) | (rest & (one - 1));
  return {Kind::finite, negative, significand, std::max(field, 1) - 1 + format.unit_exponent()};
}

// value / 2^shift, to the nearest integer. The value is below 2^62, and the result must fit.
inline std::uint64_t round_shifted(std::uint64_t value, int shift, Rounding rounding) {
  if (shift <= 0) return value << -shift;
  if (shift > 62) return 0;
  const std::uint64_t below = value >> shift;
  const std::uint64_t remainder = value - (below << shift);
  const std::uint64_t half = std::uint64_t{1} << (shift - 1);
  const bool tie_goes_up =
      rounding == Rounding::ties_away || (rounding == Rounding::ties_even && below % 2 == 1);
  return below + (remainder > half || (remainder == half && tie_goes_up) ? 1 : 0);
}

// The code nearest to a finite number's magnitude, as if the format's exponent had no upper limit.
inline std::uint64_t round_magnitude(const Format& format, const Number& number, Rounding rounding) {
  if (number.significand == 0) return 0;
  const int step = std::max(floor_log2(number) - format.mantissa_bits, format.unit_exponent());
  const auto binades = static_cast<std::uint64_t>(step - format.unit_exponent());
  return (binades << format.mantissa_bits) +
         round_shifted(number.significand, step - number.exponent, rounding);
}

// Rounds to FP32 or BF16 as IEEE 754 does by default, but with one NaN.
inline std::uint32_t pack_ieee(const Format& format, const Number& number) {
  const std::uint32_t infinity = format.largest_code() + 1;
  if (number.kind == Kind::nan) return infinity | (1U << (format.mantissa_bits - 1));
  const std::uint32_t sign = number.negative ? 1U << (format.bits - 1) : 0;
  if (number.kind == Kind::infinity) return sign | infinity;
  const std::uint64_t magnitude = round_magnitude(format, number, Rounding::ties_even);
  return sign | static_cast<std::uint32_t>(std::min<std::uint64_t>(magnitude, infinity));
}

inline Number multiply(const Number& a, const Number& b) {
  const bool negative = a.negative != b.negative;
  if (a.kind == Kind::finite && b.kind == Kind::finite) {
    return {Kind::finite, negative, a.significand * b.significand, a.exponent + b.exponent};
  }
  if (a.kind == Kind::nan || b.kind == Kind::nan || a.is_zero() || b.is_zero()) return not_a_number;
  return {Kind::infinity, negative};
}

// The quotient of two finite numbers, with all that follows its first 60 bits ORed into the last: enough to
// round correctly. The divisor is positive, unless the dividend is zero.
inline Number divide(const Number& a, const Number& b) {
  if (a.significand == 0) return a;
  if (b.significand == 1) return {Kind::finite, a.negative, a.significand, a.exponent - b.exponent};
  const int shift = 60 + bit_length(b.significand) - bit_length(a.significand);
  const Uint128 dividend = Uint128{a.significand} << shift;
  const auto quotient = static_cast<std::uint64_t>(dividend / b.significand);
  const bool is_exact = Uint128{quotient} * b.significand == dividend;
  return {Kind::finite, a.negative, quotient | (is_exact ? 0 : 1), a.exponent - b.exponent - shift};
}

// The flag that reports a NaN or an infinity, or 0.
inline std::uint8_t flag_of(const Number& number) {
  if (number.kind == Kind::finite) return 0;
  if (number.kind == Kind::nan) return flag_nan;
  return number.negative ? flag_negative_infinity : flag_positive_infinity;
}

}  // namespace mxhw::detail::reference
