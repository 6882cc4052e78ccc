// Runs that each expose one bit of an accumulator or its rounding, which random runs meet too seldom.
#pragma once

#include "tb/stimulus/term_composer.hpp"

namespace mxhw::tb {

struct BasedRun {
  Run run;
  Bases bases;
};

class DirectedComposer : public TermComposer {
 public:
  using TermComposer::TermComposer;

  // A few runs in which one bit of an exact sum breaks a tie, leads, stops a carry and is added to.
  std::vector<BasedRun> visit(int position);
  // The greatest power of two that a block can give, 2^doublings times over; then perhaps a little less.
  BasedRun tall_term(int doublings, bool is_negative, bool is_lowered);
  // Large blocks at the top fields.
  BasedRun long_run(int length);
  Run tie_in_last_block();

 private:
  BasedRun tie_broken_at(int sticky);
  Run carrying_run(int top);
  Run undone(Run run);
  Run tie_in_filled_block();
  Run tie_in_scaled_block();
  std::vector<Term> tie(int top, bool is_negative) const;
  int sticky_below(int half);
};

}  // namespace mxhw::tb
