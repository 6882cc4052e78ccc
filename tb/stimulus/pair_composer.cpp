#include "tb/stimulus/pair_composer.hpp"

#include <cmath>
#include <mxhw/unit.hpp>
#include <numeric>

#include "model/spec/accumulator.hpp"
#include "tb/pins.hpp"

namespace mxhw::tb {
namespace {

__extension__ using WideSum = __int128;

// Modulo 2^64. Each step of Newton's method doubles the bits that are right.
std::uint64_t inverse_of_odd(std::uint64_t odd) {
  std::uint64_t inverse = odd;
  while (inverse * odd != 1) inverse *= 2 - inverse * odd;
  return inverse;
}

}  // namespace

int PairComposer::top_block_power() const {
  return top_lane_power() + static_cast<int>(std::bit_width(static_cast<unsigned>(config_.block_size))) - 1;
}

Pair PairComposer::zero_pair(int field_sum) {
  Pair pair{{a.filled(0)}, {b.filled(0)}};
  split_fields(pair, field_sum);
  return pair;
}

Pair PairComposer::dense_pair(int field_sum) {
  Pair pair{{a.random_codes(random_)}, {b.random_codes(random_)}};
  for (int crowds = random_.pick({0, 0, 1, 1, 2, 3}); crowds > 0; --crowds) add_crowd(pair);
  // Independent signs leave the sum near zero, and the tree's upper carries idle.
  if (random_.percent(60))
    set_signs(pair, random_.pick({0, 100, random_.between(0, 100), random_.between(0, 100)}));
  split_fields(pair, field_sum);
  draw_fractions(pair);
  if (detail::accumulator_of(config_).window > 0 && random_.percent(80)) settle_dropped_bits(pair);
  return pair;
}

Pair PairComposer::large_pair(int field_sum, bool is_negative) {
  Pair pair = dense_pair(field_sum);
  const int percent = random_.between(70, 100);
  for (int lane = 0; lane < config_.block_size; ++lane) {
    if (random_.percent(percent)) pair.a.codes[lane] = a.largest();
    if (random_.percent(percent)) pair.b.codes[lane] = b.largest();
  }
  set_signs(pair, is_negative ? 100 : 0);
  if (has_fractions() && random_.one_in(2)) {
    pair.a.fraction = a.held_fraction(pair.a.field, a.top_fraction());
    pair.b.fraction = b.held_fraction(pair.b.field, b.top_fraction());
  }
  return pair;
}

Pair PairComposer::filled_pair(int field_sum, int lanes, bool is_negative) {
  Pair pair = zero_pair(field_sum);
  for (const int lane : shuffled_lanes()) {
    if (lanes-- == 0) break;
    pair.a.codes[lane] = is_negative ? a.negated(a.largest()) : a.largest();
    pair.b.codes[lane] = b.largest();
  }
  return pair;
}

int PairComposer::top_bit_of_filled(int lanes) const {
  return std::ilogb(static_cast<double>(lanes * a.units(a.largest())) *
                    static_cast<double>(b.units(b.largest())));
}

Pair PairComposer::sparse_pair(int field_sum) {
  Pair pair = zero_pair(field_sum);
  for (int count = random_.between(1, 3); count > 0; --count) {
    const int lane = random_.below(config_.block_size);
    pair.a.codes[lane] = static_cast<std::uint8_t>(random_.any_magnitude(a.largest()));
    pair.b.codes[lane] = static_cast<std::uint8_t>(random_.any_magnitude(b.largest()));
  }
  set_signs(pair, 50);
  draw_fractions(pair);
  return pair;
}

void PairComposer::draw_fractions(Pair& pair) {
  pair.a.fraction = a.random_fraction(pair.a.field, random_);
  pair.b.fraction = b.random_fraction(pair.b.field, random_);
}

std::vector<int> PairComposer::set_bits(const Pair& pair) const {
  WideSum sum = 0;
  for (int lane = 0; lane < config_.block_size; ++lane)
    sum += WideSum{a.units(pair.a.codes[lane])} * b.units(pair.b.codes[lane]);
  WideSum product = (sum < 0 ? -sum : sum) * (a.top_fraction() + 1 + pair.a.fraction) *
                    (b.top_fraction() + 1 + pair.b.fraction);
  std::vector<int> positions;
  for (int position = pair.a.field + pair.b.field - fraction_bits(); product != 0;
       product >>= 1, ++position) {
    if ((product & 1) != 0) positions.push_back(position);
  }
  return positions;
}

bool PairComposer::add_power(Pair& pair, int power, bool is_negative) {
  if (power < 0 || power > top_block_power()) return false;
  const int lane_power = std::min(power, top_lane_power());
  const std::size_t copies = std::size_t{1} << (power - lane_power);
  std::vector<int> lanes = shuffled_lanes();
  std::erase_if(lanes, [&](int lane) { return pair.a.codes[lane] != 0; });
  if (lanes.size() < copies) return false;
  lanes.resize(copies);
  for (const int lane : lanes) {
    const int a_power =
        random_.between(std::max(0, lane_power - b.top_power()), std::min(lane_power, a.top_power()));
    const std::uint8_t a_code = a.power(a_power);
    const std::uint8_t b_code = b.power(lane_power - a_power);
    const bool is_a_negative = random_.one_in(2);
    pair.a.codes[lane] = is_a_negative ? a.negated(a_code) : a_code;
    pair.b.codes[lane] = is_a_negative != is_negative ? b.negated(b_code) : b_code;
  }
  return true;
}

std::vector<int> PairComposer::shuffled_lanes() {
  std::vector<int> lanes(config_.block_size);
  std::iota(lanes.begin(), lanes.end(), 0);
  random_.shuffle(lanes);
  return lanes;
}

// One product in any number of lanes, so that each column of the adder tree holds any number of ones.
void PairComposer::add_crowd(Pair& pair) {
  const bool is_large = random_.one_in(2);
  const auto code = [&](const Operand& operand) {
    const int top = operand.largest();
    return static_cast<std::uint8_t>(is_large ? top + 1 - random_.any_magnitude(top / 2)
                                              : random_.between(1, top));
  };
  const std::uint8_t a_code = code(a);
  const std::uint8_t b_code = code(b);
  const int percent = random_.between(10, 100);
  for (int lane = 0; lane < config_.block_size; ++lane) {
    if (!random_.percent(percent)) continue;
    pair.a.codes[lane] = a_code;
    pair.b.codes[lane] = b_code;
  }
}

void PairComposer::set_signs(Pair& pair, int negative_percent) {
  for (int lane = 0; lane < config_.block_size; ++lane) {
    std::uint8_t& code = pair.b.codes[lane];
    const bool is_negative = a.is_negative(pair.a.codes[lane]) != b.is_negative(code);
    if (is_negative != random_.percent(negative_percent)) code = b.negated(code);
  }
}

// The truncating accumulator keeps only the top of a wide sum, so an error below shows only if it carries or
// borrows. A few lanes make the bits below all zeros or all ones.
void PairComposer::settle_dropped_bits(Pair& pair) {
  const auto factor = static_cast<std::uint64_t>(a.stored_significand(pair.a)) * b.stored_significand(pair.b);
  const int zeros = std::countr_zero(factor);
  const int dropped = std::min(detail::term_bits(config_) - truncate_bits - zeros, 56);  // within `excess`
  if (dropped <= 0) return;
  const int digit_bits = a.format.mantissa_bits + 1;
  std::vector<int> lanes = shuffled_lanes();
  lanes.resize(std::min((dropped + digit_bits - 1) / digit_bits, config_.block_size / 2));
  for (const int lane : lanes) pair.a.codes[lane] = 0;

  std::uint64_t excess = random_.below(2) * inverse_of_odd(factor >> zeros);
  for (int lane = 0; lane < config_.block_size; ++lane) {
    excess += static_cast<std::uint64_t>(a.units(pair.a.codes[lane])) * b.units(pair.b.codes[lane]);
  }
  for (const int lane : lanes) {
    const int position = std::countr_zero(excess);
    if (position >= dropped) return;
    const std::uint64_t digit = (excess >> position) & low_bits(digit_bits);
    const int b_power = std::min(position, b.top_power());
    const auto code = a.code_of(static_cast<std::int64_t>(digit << (position - b_power)));
    if (!code) return;
    pair.a.codes[lane] = a.negated(*code);
    pair.b.codes[lane] = b.power(b_power);
    excess -= digit << position;
  }
}

void PairComposer::split_fields(Pair& pair, int field_sum) {
  const int sum = std::clamp(field_sum, 0, top_field_sum());
  pair.a.field = random_.favouring_ends(std::max(0, sum - b.top_field()), std::min(sum, a.top_field()));
  pair.b.field = sum - pair.a.field;
}

// The lanes move, so that a fault in one of them does not cancel along with the product.
Pair PairComposer::opposite(const Pair& pair) {
  Pair other = pair;
  if (random_.one_in(2)) {
    other.a.codes = a.negated(pair.a.codes);
  } else {
    other.b.codes = b.negated(pair.b.codes);
  }
  const int turn = random_.below(config_.block_size);
  for (Codes* codes : {&other.a.codes, &other.b.codes})
    std::rotate(codes->begin(), codes->begin() + turn, codes->end());
  split_fields(other, pair.a.field + pair.b.field);
  if (a.held_fraction(other.a.field, other.a.fraction) != other.a.fraction ||
      b.held_fraction(other.b.field, other.b.fraction) != other.b.fraction) {
    other.a.field = pair.a.field;
    other.b.field = pair.b.field;
  }
  return other;
}

}  // namespace mxhw::tb
