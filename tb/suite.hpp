// Co-simulations by the list, and the list that `make sim` runs.
#pragma once

#include "tb/simulate.hpp"

namespace mxhw::tb {

struct Case {
  Unit unit = Unit::dot;
  Config config;
  bool is_from_quant = false;  // a mac fed by a quant
  std::string top = {};        // the top module of the user's own Verilog

  // As the command line spells it.
  std::string words() const;
  // With no sources, if they are the user's.
  gen::Design design() const;
};

// From a unit's name and its options.
Case parse_case(std::string_view words);

struct Verdict {
  Case tested;
  Result result;
  bool is_exhaustive = false;
  std::string repeat;  // the command
};

Verdict run_case(const Case& tested, const SimOptions& options);

// In the same order. Shows progress.
std::vector<Verdict> run_cases(const std::vector<Case>& cases, const SimOptions& options, int jobs);

std::vector<Case> standard_suite();

}  // namespace mxhw::tb
