// The parts of `make verify`. Each prints its figures, and returns whether it passed.
#pragma once

#include <string>
#include <vector>

#include "support/parallel.hpp"
#include "support/progress.hpp"
#include "tb/random.hpp"
#include "tb/suite.hpp"

namespace mxhw::tb {

struct Plan {
  bool is_quick = false;
  std::uint64_t seed = 1;
  int jobs = 1;
  std::string only;  // keeps the designs whose options contain this

  bool wants(const Case& tested) const { return tested.words().find(only) != std::string::npos; }

  // The full list, or for a quick run `quick_count` of them, drawn by the seed.
  std::vector<Case> choose(std::vector<Case> cases, std::size_t quick_count) const;
};

bool verify_exhaustively(const Plan& plan);
bool verify_mutants(const Plan& plan);
bool verify_coverage(const Plan& plan);
bool verify_netlists(const Plan& plan);
bool verify_random_configurations(const Plan& plan);
bool verify_presets(const Plan& plan);
bool verify_engines(const Plan& plan);
bool verify_jobs(const Plan& plan);
bool verify_limits(const Plan& plan);
bool verify_control(const Plan& plan);

// Any that is valid, of any size.
Config random_config(Unit unit, Random& random);

std::vector<Case> parse_cases(const std::vector<std::string>& lines);
// For a quick run, two small ones.
std::vector<Case> preset_cases(const Plan& plan);

// Under its preset's name, so that a netlist is the one that `make synth` measured.
gen::Design named_design(const Case& tested);

// work(case) for each, side by side, with progress.
template <typename Each, typename Work>
auto for_each_case(const Plan& plan, const std::string& label, const std::vector<Each>& cases,
                   const Work& work) {
  std::vector<decltype(work(cases.front()))> outcomes(cases.size());
  support::Progress progress(label, cases.size());
  support::parallel_for(
      cases.size(),
      [&](std::size_t i, int) {
        outcomes[i] = work(cases[i]);
        progress.advance();
      },
      plan.jobs);
  return outcomes;
}

// Prints a problem, unless it is empty, and returns whether it was.
bool expect_none(const Case& tested, const std::string& problem);

}  // namespace mxhw::tb
