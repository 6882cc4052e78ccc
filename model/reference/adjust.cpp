#include "model/reference/adjust.hpp"

#include <cstdlib>
#include <utility>

namespace mxhw::detail::reference {
namespace {

std::uint32_t pack_as(FloatType type, const Number& number) {
  return type == FloatType::fp32 ? pack_ieee(fp32, number) : pack_ieee(bf16, number) << 16;
}

// Of two unpacked FP32 words. It is exact, or rounds as the exact sum does.
Number add(Number a, Number b) {
  if (a.kind == Kind::nan || b.kind == Kind::nan) return not_a_number;
  if (a.kind == Kind::infinity)
    return b.kind == Kind::infinity && a.negative != b.negative ? not_a_number : a;
  if (b.kind == Kind::infinity) return b;
  if (a.exponent < b.exponent) std::swap(a, b);
  // Beyond this gap the smaller is far under half of the larger's last bit, wherever it stands.
  const int gap = std::min(a.exponent - b.exponent, 32);
  const auto value = [](const Number& number, int shift) {
    return static_cast<std::int64_t>(number.significand << shift) * (number.negative ? -1 : 1);
  };
  const std::int64_t sum = value(a, gap) + value(b, 0);
  return {Kind::finite, sum < 0 || (a.negative && b.negative), static_cast<std::uint64_t>(std::abs(sum)),
          a.exponent - gap};
}

}  // namespace

std::uint32_t rounded_to(FloatType type, std::uint32_t value) { return pack_as(type, unpack(fp32, value)); }

std::uint32_t adjusted(FloatType type, std::uint32_t value, std::uint32_t offset, std::uint8_t gain) {
  Number taken = unpack(fp32, rounded_to(type, offset));
  taken.negative = !taken.negative;
  const std::uint32_t difference = pack_as(type, add(unpack(fp32, rounded_to(type, value)), taken));
  return pack_as(type, multiply(unpack(fp32, difference), gain_of(gain)));
}

}  // namespace mxhw::detail::reference
