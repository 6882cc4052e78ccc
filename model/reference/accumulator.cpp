#include "model/reference/accumulator.hpp"

#include <cstdlib>

#include "model/spec/accumulator.hpp"

namespace mxhw::detail::reference {
namespace {

constexpr std::uint8_t both_infinities = flag_positive_infinity | flag_negative_infinity;
constexpr std::uint8_t special_flags = flag_nan | both_infinities;

std::int64_t aligned(std::int64_t significand, int shift) {
  return shift >= truncate_bits ? 0 : significand >> shift;
}

}  // namespace

void RoundingAccumulator::add(Int128 sum, int exponent) {
  if (value_.kind != Kind::finite) return;
  FixedPoint total;
  total.add(value_.negative ? -Int128{value_.significand} : Int128{value_.significand}, value_.exponent);
  total.add(sum, exponent);
  value_ = unpack(fp32, pack_ieee(fp32, total.value()));
}

void TruncatingAccumulator::add(Int128 sum, int exponent) {
  if (sum == 0) return;
  const auto term = static_cast<std::int64_t>(sum * (1 << truncate_bits) >> sum_bits_);
  const int term_exponent = exponent + sum_bits_ - truncate_bits;
  const int common = empty_ ? term_exponent : std::max(exponent_, term_exponent);
  significand_ =
      (empty_ ? 0 : aligned(significand_, common - exponent_)) + aligned(term, common - term_exponent);
  exponent_ = common;
  empty_ = false;

  constexpr std::int64_t limit = std::int64_t{1} << (truncate_bits - 1);
  if (significand_ < -limit || significand_ >= limit) {
    significand_ >>= 1;
    ++exponent_;
  }
}

Number TruncatingAccumulator::value() const {
  const Number value{Kind::finite, significand_ < 0, static_cast<std::uint64_t>(std::abs(significand_)),
                     exponent_};
  const bool is_normal = !value.is_zero() && floor_log2(value) >= 1 - fp32.bias;
  return is_normal ? value : Number{};
}

std::uint8_t resolve_specials(std::uint8_t flags) {
  const bool is_nan = (flags & flag_nan) != 0 || (flags & both_infinities) == both_infinities;
  return is_nan ? static_cast<std::uint8_t>((flags & ~both_infinities) | flag_nan) : flags;
}

MacResult mac_result(const Number& accumulated, std::uint8_t flags) {
  // An accumulator that overflowed before the end is an infinite term like any other.
  flags = resolve_specials(flags | flag_of(accumulated));
  Number result = accumulated;
  if ((flags & special_flags) != 0) {
    result = {(flags & flag_nan) != 0 ? Kind::nan : Kind::infinity, (flags & flag_negative_infinity) != 0};
  }
  const std::uint32_t bits = pack_ieee(fp32, result);
  return {bits, static_cast<std::uint8_t>(flags | flag_of(unpack(fp32, bits)))};
}

MacResult with_own_nan(const Config& config, MacResult result) {
  if ((result.flags & flag_nan) != 0) result.bits = accumulator_of(config).nan_bits;
  return result;
}

}  // namespace mxhw::detail::reference
