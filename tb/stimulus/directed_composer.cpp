#include "tb/stimulus/directed_composer.hpp"

namespace mxhw::tb {

std::vector<BasedRun> DirectedComposer::visit(int position) {
  std::vector<BasedRun> runs;
  for (int i = 0; i < 2 && position + fp32_precision < highest_finite_position(); ++i)
    runs.push_back(tie_broken_at(position));

  const Bases bases = aim(position, draw_exponent());
  // In two's complement, a negative bit with a smaller one is a single zero among ones.
  const bool is_negative = random_.percent(60);
  std::vector<Term> leading{{position, is_negative}};
  if (random_.percent(is_negative ? 80 : 30)) leading.push_back({far_below(position), is_negative});
  runs.push_back({term_run(leading), bases});
  runs.push_back({carrying_run(position), bases});

  Run overlapping(2);
  for (Pair& pair : overlapping) pair = pairs.dense_pair(position - random_.below(pairs.top_block_power()));
  runs.push_back({std::abs(position + origin_) < 126 ? overlapping : undone(overlapping), bases});
  return runs;
}

BasedRun DirectedComposer::tie_broken_at(int sticky) {
  const int lowest_top = sticky + fp32_precision + 1;
  const int room = highest_finite_position() - lowest_top + 1;
  const int gap = random_.pick({random_.any_magnitude(room), random_.between(1, room)});
  int top = lowest_top - 1 + gap;
  Bases bases = aim(top, random_.between(-126, 127));
  if (random_.one_in(4)) {
    // A subnormal result, down to the tie between zero and the least.
    bases = aim(sticky + random_.between(1, gap + fp32_precision), fp32_least_exponent - 1);
    if (target_ > sticky) top = target_ + random_.favouring_ends(0, fp32_precision);
  }

  // The sticky bit is positive, and so the only one below the tie, which without it rounds the other way.
  const bool is_negative = random_.one_in(2);
  std::vector<Term> terms = tie(top, is_negative);
  terms.push_back({sticky, false});
  if (is_negative) terms.push_back({half_place(top) + 1, is_negative});
  return {term_run(terms), bases};
}

// Terms of either sign, so that each carry runs a long way and stops at a chosen bit.
Run DirectedComposer::carrying_run(int top) {
  Run run;
  for (int count = random_.between(2, 4); count > 0 && top >= 0; --count) {
    run.push_back(pair_of({std::min(top, top_position()), random_.one_in(2)}, top));
    top -= random_.any_magnitude(std::max(top, 1));
  }
  random_.shuffle(run);
  return undone(run);
}

// Takes each block away again. An error leaves a remainder, and however small, that changes the zero's sign.
Run DirectedComposer::undone(Run run) {
  Run undoing = opposites(run);
  random_.shuffle(undoing);
  append(run, undoing);
  if (random_.one_in(2)) run.push_back(pair_of({0, true}, 0));
  return run;
}

BasedRun DirectedComposer::tall_term(int doublings, bool is_negative, bool is_lowered) {
  // A large result leaves the normaliser free to shift too far.
  const Bases bases = aim(top_position() + doublings, random_.between(0, 127));
  Run run(1U << doublings, pair_of({top_position(), is_negative}, 0));
  if (is_lowered) run.push_back(pair_of({random_.below(2), true}, 0));
  return {run, bases};
}

BasedRun DirectedComposer::long_run(int length) {
  const int growth = static_cast<int>(std::bit_width(static_cast<unsigned>(length)));
  const Bases bases = aim(top_position() + growth, draw_exponent());
  const int negative_percent = random_.pick({0, 100, random_.between(0, 100)});
  Run run(length);
  for (Pair& pair : run) pair = pairs.large_pair(pairs.top_field_sum(), random_.percent(negative_percent));
  return {run, bases};
}

// A floating sum rounds at each block, so here the tie and its sticky bit meet only in the last.
Run DirectedComposer::tie_in_last_block() {
  if (pairs.has_fractions() && random_.one_in(3)) return tie_in_scaled_block();
  if (random_.one_in(5)) return tie_in_filled_block();
  const int half = half_place(target_);
  const bool is_negative = random_.one_in(2);
  std::vector<Term> terms = tie(target_, is_negative);
  if (random_.one_in(5) && target_ > half + 1) {
    // Just under a higher bit, so that rounding up carries all the way to it.
    terms.back() = {random_.between(half + 1, target_), is_negative};
    terms.push_back({half, !is_negative});
  } else if (random_.percent(80)) {
    terms.push_back({sticky_below(half), is_negative});
  }
  std::vector<Term> early, late;
  for (const Term& term : terms) (random_.one_in(3) ? early : late).push_back(term);

  // A bit that comes and goes changes which operand leads, by how far, and how far the result moves back.
  const int highest = std::max(half, target_) + std::max(8, pairs.top_block_power() - fp32_precision);
  const int lowest_passing = random_.one_in(2) ? half + 1 : std::max(half + 1, target_);
  const Term passing{random_.between(lowest_passing, highest), random_.one_in(2)};
  const int lowest = late.empty() ? passing.position : late.back().position;
  Pair last = pairs.zero_pair(lowest - random_.pick({0, 0, 1, random_.below(pairs.top_block_power() + 1)}));
  for (const Term& term : late) {
    if (!add_term(last, term)) early.push_back(term);
  }
  if (random_.percent(70) && add_term(last, passing))
    early.push_back({passing.position, !passing.is_negative});
  Run run = term_run(early);
  run.push_back(last);
  return run;
}

// Powers of two cannot reach a block sum's top bits and leave lanes for its low ones.
Run DirectedComposer::tie_in_filled_block() {
  const int lanes = random_.favouring_ends(1, std::max(1, config_.block_size - 2));
  const int top_bit = pairs.top_bit_of_filled(lanes);
  const bool is_negative = random_.one_in(2);
  Pair last = pairs.filled_pair(target_ - top_bit, lanes, is_negative);
  pairs.draw_fractions(last);
  const int half = half_place(pairs.set_bits(last).back());
  std::vector<Term> early{{half, is_negative}};
  if (random_.percent(80)) early.push_back({sticky_below(half), is_negative});
  std::erase_if(early, [&](const Term& term) { return random_.percent(80) && add_term(last, term); });
  Run run = term_run(early);
  run.push_back(last);
  return run;
}

// The last block's product with the scales has its lowest one on the half, or alone below it.
Run DirectedComposer::tie_in_scaled_block() {
  const int field_sum = half_place(target_) + random_.between(-4, pairs.fraction_bits());
  const Pair last = random_.one_in(3) ? pairs.dense_pair(field_sum) : pairs.sparse_pair(field_sum);
  const std::vector<int> ones = pairs.set_bits(last);
  if (ones.empty()) return {last};
  const int half = ones[std::min<std::size_t>(random_.pick({0, 1, 1}), ones.size() - 1)];
  const bool is_negative = random_.one_in(2);
  // With a second bit, the sum stays in one binade whatever the last block's sign.
  const int top = half + fp32_precision;
  Run run =
      term_run({{top, is_negative}, {top - 1, is_negative}, {half + random_.between(1, 2), is_negative}});
  run.push_back(last);
  return run;
}

// Halfway up from an even result.
std::vector<DirectedComposer::Term> DirectedComposer::tie(int top, bool is_negative) const {
  const int half = half_place(top);
  if (top <= half + 1) return {{half, is_negative}};
  return {{top, is_negative}, {half, is_negative}};
}

int DirectedComposer::sticky_below(int half) {
  return half - (random_.one_in(2) ? random_.between(1, fp32_precision) : random_.any_magnitude(64));
}

}  // namespace mxhw::tb
