// Composes runs of block pairs whose sum lands where an accumulator and its rounding are most easily wrong.
//
// Random blocks almost never tie or cancel, so a run is also built from terms: powers of two. A term's
// position counts bits from the smallest product at fields 0.
#pragma once

#include "tb/pair_composer.hpp"

namespace mxhw::tb {

using Run = std::vector<Pair>;

struct Bases {
  int a = 0;
  int b = 0;
};

struct BasedRun {
  Run run;
  Bases bases;
};

class RunComposer {
 public:
  RunComposer(const Config& config, Random& random);

  // Chooses bases that put some sums in FP32's normal range or at one of its ends. The runs that follow aim
  // there.
  Bases aim();
  Run compose();
  Run tie_in_last_block();

  // Large blocks at the top fields.
  BasedRun long_run(int length);

  // A few runs in which one bit of an exact sum breaks a tie, leads, stops a carry and is added to.
  std::vector<BasedRun> visit(int position);
  int reach() const;  // the highest position of a term

  Pair zero_pair() { return pairs.zero_pair(random_.between(0, pairs.top_field_sum())); }

  PairComposer pairs;

 private:
  struct Term {
    int position;
    bool is_negative;
  };

  int top_position() const { return pairs.top_field_sum() + pairs.top_block_power(); }
  int highest_finite_position() const;
  int exponent_of_position_0(const Bases& bases) const;
  int half_place(int top) const;
  int draw_exponent();
  Bases aim(int position, int exponent);

  Run lone_block(int top);
  Run dense_run(int top);
  Run cancelling_run(int top);
  Run spilling_run(int top);
  Run carrying_run(int top);
  Run rising_run(int top);
  Run undone(Run run);
  Run pile();
  BasedRun tie_broken_at(int sticky);

  std::vector<Term> terms(int top);
  int far_below(int position);
  Run term_run(std::vector<Term> terms);
  bool add_term(Pair& pair, const Term& term);
  Pair pair_of(const Term& term, int neighbour);

  Config config_;
  Random& random_;
  int origin_ = 0;  // the exponent of position 0
  int target_ = 0;  // a position
};

}  // namespace mxhw::tb
