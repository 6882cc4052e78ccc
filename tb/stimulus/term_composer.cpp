#include "tb/stimulus/term_composer.hpp"

#include "model/spec/accumulator.hpp"

namespace mxhw::tb {
namespace {

constexpr int tall_term_doublings = 3;  // a term takes at most 8 blocks

}  // namespace

int TermComposer::exponent_of_position_0(const Bases& bases) const {
  return pairs.a.code_of_field_0(bases.a) + pairs.b.code_of_field_0(bases.b) - 2 * e8m0_bias +
         pairs.a.format.unit_exponent() + pairs.b.format.unit_exponent();
}

int TermComposer::reach() const { return top_position() + tall_term_doublings; }

// Such a term is a difference of blocks, which only an exact sum keeps.
int TermComposer::lowest_position() const {
  return detail::accumulator_of(config_).is_exact
             ? -pairs.a.bits_below_field_0() - pairs.b.bits_below_field_0()
             : 0;
}

int TermComposer::highest_finite_position() const {
  return std::min(reach(), 127 - exponent_of_position_0({}));
}

Bases TermComposer::aim() {
  const int position = std::max({random_.between(0, reach()), random_.between(0, top_position())});
  return aim(position, draw_exponent());
}

Bases TermComposer::aim(int position, int exponent) {
  const int sum = std::clamp(exponent - position - exponent_of_position_0({}), 0,
                             pairs.a.top_base() + pairs.b.top_base());

  Bases bases;
  bases.a = random_.favouring_ends(std::max(0, sum - pairs.b.top_base()), std::min(sum, pairs.a.top_base()));
  bases.b = sum - bases.a;
  if (random_.one_in(8)) bases = {random_.favouring_ends(0, 255), random_.favouring_ends(0, 255)};
  origin_ = exponent_of_position_0(bases);
  target_ = std::clamp(exponent - origin_, 0, reach());
  return bases;
}

int TermComposer::draw_exponent() {
  const int edge =
      random_.pick({random_.between(-152, -124), random_.between(-128, -125), random_.between(125, 129)});
  return random_.percent(60) ? random_.between(-126, 127) : edge;
}

// Of a result whose top bit is at `top`.
int TermComposer::half_place(int top) const {
  return std::max(top - fp32_precision, fp32_least_exponent - 1 - origin_);
}

int TermComposer::far_below(int position) {
  const int room = std::max(position - lowest_position(), 1);
  return position - random_.pick({random_.any_magnitude(room), random_.between(1, room),
                                  random_.between(1, std::min(room, pairs.top_lane_power()))});
}

Run TermComposer::opposites(const Run& run) {
  Run others;
  for (const Pair& pair : run) {
    const Pair other = pairs.opposite(pair);
    append(others, pairs.has_fractions() && random_.one_in(2) ? in_parts(other) : Run{other});
  }
  return others;
}

// 1 + f + g is (1 + f) + (1 + g) - 1. A fault in the scales' multiplier does not cancel against these.
Run TermComposer::in_parts(const Pair& pair) {
  const bool splits_a = pair.b.fraction == 0 || (pair.a.fraction != 0 && random_.one_in(2));
  Block Pair::*const side = splits_a ? &Pair::a : &Pair::b;
  const auto mask = static_cast<int>(random_.next() & 0xFF);
  Run parts(3, pair);
  (parts[0].*side).fraction &= mask;
  (parts[1].*side).fraction &= ~mask;
  (parts[2].*side).fraction = 0;
  parts[2] = pairs.opposite(parts[2]);
  return parts;
}

// u * v is (1 + u)(1 + v) - (1 + u) - (1 + v) + 1, where each of u and v is one bit of a fraction, or 1.
Run TermComposer::below_position_0(const Term& term) {
  const int depth = -term.position;
  const int a_depth = random_.between(std::max(0, depth - pairs.b.bits_below_field_0()),
                                      std::min(depth, pairs.a.bits_below_field_0()));
  const auto fractions = [](const Operand& operand, int bits_down) {
    return bits_down == 0 ? std::vector{0} : std::vector{(operand.top_fraction() + 1) >> bits_down, 0};
  };
  const std::vector<int> of_a = fractions(pairs.a, a_depth);
  const std::vector<int> of_b = fractions(pairs.b, depth - a_depth);
  Run run;
  for (std::size_t i = 0; i < of_a.size(); ++i) {
    for (std::size_t j = 0; j < of_b.size(); ++j) {
      Pair& pair = run.emplace_back(pair_of({0, term.is_negative != (i != j)}, 0));
      pair.a.fraction = of_a[i];
      pair.b.fraction = of_b[j];
    }
  }
  return run;
}

// Neighbouring terms often share a block, whose product is then exact and wide.
Run TermComposer::term_run(std::vector<Term> terms) {
  std::erase_if(terms, [this](const Term& term) {
    return term.position < lowest_position() || term.position > reach();
  });
  if (random_.one_in(3)) random_.shuffle(terms);
  if (random_.one_in(3)) std::reverse(terms.begin(), terms.end());

  Run run;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (terms[i].position < 0) {
      append(run, below_position_0(terms[i]));
      continue;
    }
    if (!run.empty() && random_.percent(75) && add_term(run.back(), terms[i])) continue;
    const auto [position, is_negative] = terms[i];
    const int within_block = std::min(position, top_position());
    const int next = terms[std::min(i + 1, terms.size() - 1)].position;
    run.insert(run.end(), 1U << (position - within_block), pair_of({within_block, is_negative}, next));
  }
  if (run.empty()) run.push_back(zero_pair());
  return run;
}

bool TermComposer::add_term(Pair& pair, const Term& term) {
  return pairs.add_power(pair, term.position - pair.a.field - pair.b.field, term.is_negative);
}

// A block of this term alone, most often with fields that leave room for one at `neighbour` too.
Pair TermComposer::pair_of(const Term& term, int neighbour) {
  const int top_power = random_.one_in(2) ? pairs.top_lane_power() : pairs.top_block_power();
  int greatest = std::min(term.position, pairs.top_field_sum());
  int least = std::clamp(term.position - top_power, 0, greatest);
  if (neighbour >= least && neighbour - top_power <= greatest && random_.percent(75)) {
    least = std::max(least, neighbour - top_power);
    greatest = std::min(greatest, neighbour);
  }
  Pair pair = pairs.zero_pair(random_.favouring_ends(least, greatest));
  add_term(pair, term);
  return pair;
}

}  // namespace mxhw::tb
