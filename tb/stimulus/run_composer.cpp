#include "tb/stimulus/run_composer.hpp"

#include <mxhw/unit.hpp>

#include "model/spec/accumulator.hpp"

namespace mxhw::tb {
namespace {

constexpr int longest_pile = 256;

}  // namespace

Run RunComposer::compose() {
  const int top = random_.one_in(6) ? random_.favouring_ends(0, top_position()) : target_;
  if (random_.one_in(200)) return pile();
  if (random_.percent(35)) return lone_block(random_.one_in(2) ? top : random_.between(0, top_position()));
  if (random_.percent(12)) return spilling_run(top);
  if (detail::accumulator_of(config_).window > 0 && random_.percent(5)) return rising_run(top);
  if (random_.percent(30)) return dense_run(top);

  Run run = term_run(terms(top));
  if (random_.percent(50)) return run;
  if (random_.percent(35)) {
    // A full significand, for the terms to round against.
    Run dense = dense_run(top + random_.between(0, fp32_precision + 2));
    append(dense, run);
    return dense;
  }
  // An error anywhere in the cancelled part stands out against the terms, or breaks their tie.
  Run cancelled = cancelling_run(random_.one_in(2) ? top : random_.between(0, top_position()));
  append(cancelled, run);
  if (random_.one_in(2)) random_.shuffle(cancelled);
  return cancelled;
}

// The cheapest way to try each shift into an accumulator, and each one out of it.
Run RunComposer::lone_block(int top) {
  const Term term{std::min(top, top_position()), random_.one_in(2)};
  Pair pair = pair_of(term, term.position);
  const int field_sum = pair.a.field + pair.b.field;
  if (random_.one_in(4)) return {pairs.dense_pair(field_sum)};
  for (int count = random_.pick({0, 0, 1, 2}); count > 0; --count)
    add_term(pair, {random_.between(field_sum, term.position), random_.one_in(2)});
  return {pair};
}

Run RunComposer::dense_run(int top) {
  const int spread = random_.pick({0, 2, 8, 16, 32, 64, pairs.top_field_sum()});
  const int highest = std::clamp(top - random_.between(pairs.top_lane_power() / 2, pairs.top_lane_power()), 0,
                                 pairs.top_field_sum());
  Run run(random_.any_magnitude(8));
  for (Pair& pair : run) {
    pair = random_.one_in(16) ? zero_pair()
                              : pairs.dense_pair(random_.between(std::max(0, highest - spread), highest));
  }
  return run;
}

Run RunComposer::cancelling_run(int top) {
  Run run = dense_run(top);
  run.resize(std::min<std::size_t>(run.size(), 3));
  append(run, opposites(run));
  return run;
}

// Large blocks of one sign, whose sum outgrows any one of them, and then something to show its low bits.
Run RunComposer::spilling_run(int top) {
  const bool is_negative = random_.one_in(2);
  const int field_sum = top - pairs.top_block_power() - 2;
  Run run(1 + random_.any_magnitude(4));
  for (Pair& pair : run) pair = pairs.large_pair(field_sum - random_.pick({0, 0, 0, 1, 2}), is_negative);
  if (random_.one_in(2)) append(run, term_run(terms(top)));
  return run;
}

// The truncating sum rounds down, so an error far below FP32's range stays as -1 for 0, or 0 for -1, while
// blocks that cancel carry it up to where it shows.
Run RunComposer::rising_run(int top) {
  int field_sum = random_.any_magnitude(2 * truncate_bits) - 1;
  Run run;
  if (random_.one_in(2)) add_term(run.emplace_back(pairs.zero_pair(field_sum)), {field_sum, true});
  for (; run.empty() || field_sum < std::min(top, highest_finite_position() / 2);
       field_sum += truncate_bits - 1) {
    Pair pair = pairs.zero_pair(field_sum);
    pairs.add_power(pair, pairs.top_block_power(), false);
    append(run, {pair, pairs.opposite(pair)});
  }
  return run;
}

// One large product many times over, which reaches the bits that only a long run can.
Run RunComposer::pile() {
  const int field_sum = pairs.top_field_sum() - random_.pick({0, 0, 1, 3});
  const Pair pair = pairs.large_pair(field_sum, random_.one_in(2));
  return Run(random_.any_magnitude(std::min(config_.max_blocks, longest_pile)), pair);
}

std::vector<RunComposer::Term> RunComposer::terms(int top) {
  const int last_place = half_place(top) + 1;
  std::vector<Term> terms;
  switch (random_.below(8)) {
    case 0:  // one bit
      return {{top, random_.one_in(2)}};
    case 1: {  // a borrow through many bits, and perhaps the carry back
      const int low = random_.one_in(2) ? far_below(top) : last_place - random_.between(0, 3);
      terms = {{top, false}, {low, true}};
      if (random_.one_in(2)) terms.push_back({low + random_.between(-1, 1), false});
      break;
    }
    case 2:  // scattered bits
      terms = {{top, false}};
      for (int count = random_.between(1, 5); count > 0; --count) {
        terms.push_back({top - random_.any_magnitude(fp32_precision + 6) + 1, random_.one_in(2)});
      }
      break;
    case 3:  // a tie whose rounding carries through many bits
      terms = {{top, false},
               {random_.between(last_place, std::max(top, last_place)), false},
               {last_place - 1, true}};
      break;
    default:  // a tie, on an even or an odd last place
      terms = {{top, false}, {last_place - 1, random_.one_in(4)}};
      if (random_.one_in(3)) terms.push_back({last_place, false});
  }
  // One sticky bit.
  if (random_.percent(70)) terms.push_back({far_below(last_place - 1), random_.one_in(3)});
  if (random_.one_in(2)) {
    for (Term& term : terms) term.is_negative = !term.is_negative;
  }
  return terms;
}

}  // namespace mxhw::tb
