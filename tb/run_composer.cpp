#include "tb/run_composer.hpp"

#include <mxhw/unit.hpp>

namespace mxhw::tb {
namespace {

constexpr int fp32_precision = 24;
constexpr int fp32_least_exponent = -149;
constexpr int longest_pile = 256;
constexpr int tall_term_doublings = 3;  // a term takes at most 8 blocks

void append(Run& run, const Run& more) { run.insert(run.end(), more.begin(), more.end()); }

}  // namespace

RunComposer::RunComposer(const Config& config, Random& random)
    : pairs(config, random), config_(config), random_(random) {}

int RunComposer::exponent_of_position_0(const Bases& bases) const {
  return std::min(bases.a, pairs.a.top_base()) + std::min(bases.b, pairs.b.top_base()) - 2 * e8m0_bias +
         pairs.a.format.unit_exponent() + pairs.b.format.unit_exponent();
}

int RunComposer::reach() const { return top_position() + tall_term_doublings; }

Bases RunComposer::aim() {
  return aim(std::max(random_.between(0, reach()), random_.between(0, top_position())), draw_exponent());
}

int RunComposer::draw_exponent() {
  const int edge =
      random_.pick({random_.between(-152, -124), random_.between(-128, -125), random_.between(125, 129)});
  return random_.percent(60) ? random_.between(-126, 127) : edge;
}

Bases RunComposer::aim(int position, int exponent) {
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

Run RunComposer::compose() {
  const int top = random_.one_in(6) ? random_.favouring_ends(0, top_position()) : target_;
  if (random_.one_in(200)) return pile();
  if (random_.percent(35)) return lone_block(random_.one_in(2) ? top : random_.between(0, top_position()));
  if (random_.percent(12)) return spilling_run(top);
  if (config_.acc == Accumulator::truncate && random_.percent(5)) return rising_run(top);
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

std::vector<BasedRun> RunComposer::visit(int position) {
  std::vector<BasedRun> runs;
  for (int i = 0; i < 2 && position + fp32_precision < highest_finite_position(); ++i)
    runs.push_back(tie_broken_at(position));

  const Bases bases = aim(position, random_.between(-126, 127));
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

int RunComposer::highest_finite_position() const {
  return std::min(reach(), 127 - exponent_of_position_0({}));
}

BasedRun RunComposer::tie_broken_at(int sticky) {
  const int lowest_top = sticky + fp32_precision + 1;
  const int room = highest_finite_position() - lowest_top + 1;
  const int top = lowest_top - 1 + random_.pick({random_.any_magnitude(room), random_.between(1, room)});
  const Bases bases = aim(top, random_.between(-126, 127));
  const int half = half_place(top);

  // The sticky bit is positive, and so the only one below the tie, which without it rounds the other way.
  const bool is_negative = random_.one_in(2);
  std::vector<Term> terms{{top, is_negative}, {half, is_negative}, {sticky, false}};
  if (is_negative) terms.push_back({half + 1, is_negative});
  return {term_run(terms), bases};
}

// The cheapest way to try each shift into an accumulator, and each one out of it.
Run RunComposer::lone_block(int top) {
  const Term term{std::min(top, top_position()), random_.one_in(2)};
  Pair pair = pair_of(term, term.position);
  const int field_sum = pair.a.field + pair.b.field;
  if (random_.one_in(4)) return {pairs.dense_pair(field_sum)};
  for (int count = random_.pick({0, 0, 1, 2}); count > 0; --count)
    pairs.add_power(pair, random_.between(0, term.position - field_sum), random_.one_in(2));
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
  for (const Pair& pair : Run(run)) run.push_back(pairs.opposite(pair));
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

// Terms of either sign, so that each carry runs a long way and stops at a chosen bit.
Run RunComposer::carrying_run(int top) {
  Run run;
  for (int count = random_.between(2, 4); count > 0 && top >= 0; --count) {
    run.push_back(pair_of({std::min(top, top_position()), random_.one_in(2)}, top));
    top -= random_.any_magnitude(std::max(top, 1));
  }
  random_.shuffle(run);
  return undone(run);
}

// Takes each block away again. An error leaves a remainder, and however small, that changes the zero's sign.
Run RunComposer::undone(Run run) {
  Run opposites = run;
  for (Pair& pair : opposites) pair = pairs.opposite(pair);
  random_.shuffle(opposites);
  append(run, opposites);
  if (random_.one_in(2)) run.push_back(pair_of({0, true}, 0));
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

BasedRun RunComposer::long_run(int length) {
  const int growth = static_cast<int>(std::bit_width(static_cast<unsigned>(length)));
  const Bases bases = aim(top_position() + growth, draw_exponent());
  const int negative_percent = random_.pick({0, 100, random_.between(0, 100)});
  Run run(length);
  for (Pair& pair : run) pair = pairs.large_pair(pairs.top_field_sum(), random_.percent(negative_percent));
  return {run, bases};
}

// One large product many times over, which reaches the bits that only a long run can.
Run RunComposer::pile() {
  const Pair pair = pairs.large_pair(pairs.top_field_sum() - random_.pick({0, 0, 1, 3}), random_.one_in(2));
  return Run(random_.any_magnitude(std::min(config_.max_blocks, longest_pile)), pair);
}

int RunComposer::far_below(int position) {
  const int room = std::max(position, 1);
  return position - random_.pick({random_.any_magnitude(room), random_.between(1, room),
                                  random_.between(1, std::min(room, pairs.top_lane_power()))});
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

// Neighbouring terms often share a block, whose product is then exact and wide.
Run RunComposer::term_run(std::vector<Term> terms) {
  std::erase_if(terms, [this](const Term& term) { return term.position < 0 || term.position > reach(); });
  if (random_.one_in(3)) random_.shuffle(terms);
  if (random_.one_in(3)) std::reverse(terms.begin(), terms.end());

  Run run;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (!run.empty() && random_.percent(75) && add_term(run.back(), terms[i])) continue;
    const auto [position, is_negative] = terms[i];
    const int within_block = std::min(position, top_position());
    const int next = terms[std::min(i + 1, terms.size() - 1)].position;
    run.insert(run.end(), 1U << (position - within_block), pair_of({within_block, is_negative}, next));
  }
  if (run.empty()) run.push_back(zero_pair());
  return run;
}

// A floating sum rounds at each block, so here the tie and its sticky bit meet only in the last.
Run RunComposer::tie_in_last_block() {
  const int half = half_place(target_);
  const bool is_negative = random_.one_in(2);
  std::vector<Term> terms{{target_, is_negative}, {half, is_negative}};
  if (random_.percent(80)) {
    const int depth = random_.one_in(2) ? random_.between(1, fp32_precision) : random_.any_magnitude(64);
    terms.push_back({half - depth, is_negative});
  }
  std::vector<Term> early, late;
  for (const Term& term : terms) (random_.one_in(3) ? early : late).push_back(term);

  // A bit that comes and goes changes which operand leads, by how far, and how far the result moves back.
  const Term passing{random_.between(half + 1, std::max(half, target_) + 8), random_.one_in(2)};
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

// Of a result whose top bit is at `top`.
int RunComposer::half_place(int top) const {
  return std::max(top - fp32_precision, fp32_least_exponent - 1 - origin_);
}

bool RunComposer::add_term(Pair& pair, const Term& term) {
  return pairs.add_power(pair, term.position - pair.a.field - pair.b.field, term.is_negative);
}

// A block of this term alone, most often with fields that leave room for one at `neighbour` too.
Pair RunComposer::pair_of(const Term& term, int neighbour) {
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
