// Random runs whose sums land where an accumulator and its rounding are most easily wrong.
#pragma once

#include "tb/stimulus/term_composer.hpp"

namespace mxhw::tb {

class RunComposer : public TermComposer {
 public:
  using TermComposer::TermComposer;

  Run compose();

 private:
  Run lone_block(int top);
  Run dense_run(int top);
  Run cancelling_run(int top);
  Run spilling_run(int top);
  Run rising_run(int top);
  Run pile();
  std::vector<Term> terms(int top);
};

}  // namespace mxhw::tb
