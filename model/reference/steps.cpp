#include "model/reference/steps.hpp"

#include <cstdlib>

namespace mxhw::detail::reference {
namespace {

// The whole multiples of 2^unit in magnitude * 2^exponent.
std::uint64_t multiples(std::uint64_t magnitude, int exponent, int unit) {
  return exponent >= unit ? magnitude << (exponent - unit) : magnitude >> std::min(unit - exponent, 63);
}

std::uint32_t fp32_toward_zero(std::int64_t sum, int unit) {
  Number number{Kind::finite, sum < 0, static_cast<std::uint64_t>(std::abs(sum)), unit};
  const int last_place = std::max(floor_log2(number) - fp32.mantissa_bits, fp32.unit_exponent());
  number.significand = multiples(number.significand, unit, last_place);
  number.exponent = last_place;
  return number.is_zero() ? 0 : pack_ieee(fp32, number);
}

}  // namespace

void SteppingAccumulator::add(const StepTerm& term) {
  terms_.at(static_cast<std::size_t>(waiting_++)) = term;
  if (waiting_ < step_.terms) return;
  sum_bits_ = stepped();
  waiting_ = 0;
}

std::uint32_t SteppingAccumulator::stepped() const {
  const Number c = unpack(fp32, sum_bits_);
  if (c.kind != Kind::finite) return sum_bits_;
  const auto significand = static_cast<std::int32_t>(c.significand);
  const StepTerm so_far{c.negative ? -significand : significand, c.exponent, c.exponent + fp32.mantissa_bits,
                        !c.is_zero()};
  const auto for_each_part = [&](auto visit) {
    if (so_far.takes_part) visit(so_far);
    for (std::size_t i = 0; i < static_cast<std::size_t>(waiting_); ++i) {
      if (terms_[i].takes_part) visit(terms_[i]);
    }
  };

  int greatest = step_.floor;
  for_each_part([&](const StepTerm& term) { greatest = std::max(greatest, term.nominal_exponent); });
  const int unit = greatest - step_.window;
  std::int64_t sum = 0;
  for_each_part([&](const StepTerm& term) {
    const auto kept = static_cast<std::int64_t>(
        multiples(static_cast<std::uint64_t>(std::abs(term.value)), term.exponent, unit));
    sum += term.value < 0 ? -kept : kept;
  });
  return fp32_toward_zero(sum, unit);
}

}  // namespace mxhw::detail::reference
