#include "tb/stimulus/step_composer.hpp"

#include <cmath>
#include <numeric>

#include "tb/stimulus/fp32.hpp"

namespace mxhw::tb {

Run StepComposer::compose() {
  const int beats_a_step = step_.terms * step_.group / config_.block_size;
  const int steps = random_.pick({1, 1, 1, 1, 2, 2, 3});
  const int beats = steps * beats_a_step - (random_.one_in(3) ? random_.below(beats_a_step) : 0);
  const int top = draw_field_sum();
  const int depth = random_.pick({0, 2, 8, step_.window, step_.window + 16, step_.window + 16, 600});
  const int common_drop = random_.below(depth + 1);
  Run run;
  int anchor = 0;
  for (int index = 0; index < beats; ++index) {
    if (index % beats_a_step == 0) anchor = index + random_.below(beats_a_step);
    const bool is_anchor = index == anchor && random_.percent(65);
    const int drop = random_.one_in(2) ? common_drop + random_.below(3) : random_.below(depth + 1);
    const bool leads = is_anchor || beats == 1;
    run.push_back(beat(std::clamp(top - (leads ? 0 : drop), 0, pairs_.top_field_sum()), is_anchor));
  }
  if (random_.one_in(8)) run.push_back(pairs_.opposite(random_.pick(run)));
  return run;
}

int StepComposer::exponent_of_field_0() const {
  return pairs_.a.code_of_field_0(0) + pairs_.b.code_of_field_0(0) - 2 * e8m0_bias;
}

// Anywhere, or where the result is finite, or near the floor, the subnormals or an overflow.
int StepComposer::draw_field_sum() {
  const int top = pairs_.top_field_sum(), spread = pairs_.top_lane_power() / 2;
  const int exponent = random_.pick({random_.between(-110, 110), random_.between(-110, 110),
                                     step_.floor + random_.between(-step_.window - spread, 16 + spread),
                                     e8m0_bias + random_.between(-16 - spread, 4 + spread),
                                     e8m0_bias + random_.between(0, step_.window)});
  const int field_sum = exponent - exponent_of_field_0();
  return field_sum < 0 || field_sum > top || random_.one_in(8) ? random_.favouring_ends(0, top) : field_sum;
}

Pair StepComposer::beat(int field_sum, bool is_anchor) {
  if (!is_anchor && random_.one_in(12)) return pairs_.large_pair(field_sum, random_.one_in(2));
  if (!is_anchor && random_.one_in(4)) return pairs_.dense_pair(field_sum);
  Pair pair = pairs_.zero_pair(field_sum);
  pairs_.draw_fractions(pair);
  const int lanes = step_.counts_elements() ? config_.block_size : step_.group;
  for (int first = 0; first < config_.block_size; first += lanes) fill(pair, first, lanes, is_anchor);
  return pair;
}

// An anchor has two products that cancel. They set the step's exponent, and add nothing.
void StepComposer::fill(Pair& pair, int first_lane, int lanes, bool is_anchor) {
  const Operand& a = pairs_.a;
  const Operand& b = pairs_.b;
  std::vector<int> order(lanes);
  std::iota(order.begin(), order.end(), first_lane);
  random_.shuffle(order);
  const int most_a = random_.one_in(2) ? a.largest() : random_.between(1, a.largest());
  const int most_b = random_.one_in(2) ? b.largest() : random_.between(1, b.largest());
  const bool is_empty = random_.percent(is_anchor && !step_.counts_elements() ? 80 : 15);
  const int products = is_empty ? 0 : random_.any_magnitude(lanes);
  const bool has_factors_of_zeros = random_.one_in(2);
  for (int i = 0; i < lanes; ++i) {
    std::uint8_t& x = pair.a.codes[order[i]];
    std::uint8_t& y = pair.b.codes[order[i]];
    if (i < products) {
      x = nonzero_code(a, most_a);
      y = nonzero_code(b, most_b);
    } else if (has_factors_of_zeros) {
      const bool is_a_zero = random_.one_in(2);
      x = is_a_zero ? (random_.one_in(2) ? 0 : a.negated(std::uint8_t{0})) : nonzero_code(a, a.largest());
      y = is_a_zero ? nonzero_code(b, b.largest()) : (random_.one_in(2) ? 0 : b.negated(std::uint8_t{0}));
    }
  }
  if (!is_anchor || random_.one_in(5)) return;
  const int one = order[lanes - 1], other = order[lanes - 2];
  const auto large = [&](const Operand& operand) {
    return random_.one_in(3) ? operand.largest() : nonzero_code(operand, operand.largest());
  };
  pair.a.codes[one] = large(a);
  pair.a.codes[other] = a.negated(pair.a.codes[one]);
  pair.b.codes[one] = pair.b.codes[other] = large(b);
}

std::uint8_t StepComposer::nonzero_code(const Operand& operand, int greatest) {
  const auto code = static_cast<std::uint8_t>(random_.between(1, greatest));
  return random_.one_in(2) ? operand.negated(code) : code;
}

std::uint32_t StepComposer::start_for(const Run& run) {
  const Pair& first = run[random_.below(
      std::min<std::size_t>(run.size(), step_.terms / 2 * step_.group / config_.block_size + 1))];
  const std::uint32_t sign = random_.one_in(2) ? fp32_sign : 0;
  if (random_.one_in(5)) return sign;
  if (random_.one_in(25))
    return sign | fp32_infinity | (random_.one_in(2) ? 0 : 1U << random_.below(fp32_mantissa_bits));
  if (random_.one_in(8)) return sign | float_near(random_.between(-150, e8m0_bias));
  if (random_.percent(65)) {
    const int spread = step_.counts_elements() ? pairs_.top_lane_power() / 2 : 0;
    return sign | float_near(first.a.field + first.b.field + exponent_of_field_0() +
                             random_.between(-step_.window - 4 - spread, step_.window + 14 + spread));
  }
  double sum = 0, greatest = 0;
  for (int lane = 0; lane < config_.block_size; ++lane) {
    const double each = product(first, lane);
    sum += each;
    if (std::abs(each) > std::abs(greatest)) greatest = each;
  }
  const double cancelled = random_.one_in(3) ? greatest : sum;
  const auto bits =
      std::bit_cast<std::uint32_t>(static_cast<float>(std::clamp(-cancelled, -0x1p127, 0x1p127)));
  return random_.one_in(2) ? bits : bits ^ 1U << random_.below(fp32_mantissa_bits);
}

double StepComposer::product(const Pair& pair, int lane) const {
  const auto value = [lane](const Operand& operand, const Block& block) {
    return std::ldexp(static_cast<double>(operand.units(block.codes[lane])), operand.format.unit_exponent()) *
           operand.scale_value(operand.port_scale(block, 0), 0);
  };
  return value(pairs_.a, pair.a) * value(pairs_.b, pair.b);
}

// Its significand is random, or a few ones, or all ones but a few.
std::uint32_t StepComposer::float_near(int exponent) {
  constexpr std::uint32_t one = 1U << fp32_mantissa_bits;
  const std::uint32_t lone = random_.one_in(2) ? 0 : 1U << random_.below(fp32_mantissa_bits);
  const auto any = static_cast<std::uint32_t>(random_.below(one));
  const std::uint32_t fraction = random_.pick({any, any, lone, (one - 1) ^ lone});
  const int field = std::min(exponent, e8m0_bias) + e8m0_bias;
  if (field < 1) return (one | fraction) >> std::min(1 - field, fp32_mantissa_bits);
  return static_cast<std::uint32_t>(field) << fp32_mantissa_bits | fraction;
}

}  // namespace mxhw::tb
