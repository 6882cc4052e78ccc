// Builds runs of block pairs from terms, and aims their sums at a part of FP32's range.
//
// Random blocks almost never tie or cancel, but terms, which are powers of two, can be made to. A term's
// position counts bits from the smallest product at fields 0; the scales' fractions reach below that.
#pragma once

#include "tb/stimulus/pair_composer.hpp"

namespace mxhw::tb {

using Run = std::vector<Pair>;

inline void append(Run& run, const Run& more) { run.insert(run.end(), more.begin(), more.end()); }

struct Bases {
  int a = 0;
  int b = 0;
};

class TermComposer {
 public:
  TermComposer(const Config& config, Random& random)
      : pairs(config, random), config_(config), random_(random) {}

  // Chooses bases that put some sums in FP32's normal range or at one of its ends. The runs that follow aim
  // there.
  Bases aim();
  int reach() const;  // the highest position of a term
  int lowest_position() const;

  Pair zero_pair() { return pairs.zero_pair(random_.between(0, pairs.top_field_sum())); }

  PairComposer pairs;

 protected:
  static constexpr int fp32_precision = 24;
  static constexpr int fp32_least_exponent = -149;

  struct Term {
    int position;
    bool is_negative;
  };

  int top_position() const { return pairs.top_field_sum() + pairs.top_block_power(); }
  int highest_finite_position() const;
  int half_place(int top) const;
  int far_below(int position);
  int draw_exponent();
  Bases aim(int position, int exponent);

  Run opposites(const Run& run);
  Run term_run(std::vector<Term> terms);
  bool add_term(Pair& pair, const Term& term);
  Pair pair_of(const Term& term, int neighbour);

  Config config_;
  Random& random_;
  int origin_ = 0;  // the exponent of position 0
  int target_ = 0;  // a position

 private:
  int exponent_of_position_0(const Bases& bases) const;
  Run in_parts(const Pair& pair);
  Run below_position_0(const Term& term);
};

}  // namespace mxhw::tb
