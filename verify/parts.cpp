#include "verify/parts.hpp"

#include <fmt/format.h>

#include "explore/tables/scale_designs.hpp"

namespace mxhw::tb {

std::vector<Case> Plan::choose(std::vector<Case> cases, std::size_t quick_count) const {
  std::erase_if(cases, [this](const Case& each) { return !wants(each); });
  if (cases.empty()) throw Error("no design's options contain '" + only + "'");
  if (is_quick) {
    Random(seed).shuffle(cases);
    cases.resize(std::min(cases.size(), quick_count));
  }
  return cases;
}

std::vector<Case> parse_cases(const std::vector<std::string>& lines) {
  std::vector<Case> cases(lines.size());
  std::transform(lines.begin(), lines.end(), cases.begin(), parse_case);
  return cases;
}

std::vector<Case> preset_cases(const Plan& plan) {
  if (plan.is_quick) return parse_cases({"scale-span --scale-bits 4", "mac --scale-bits 4 --acc exact"});
  std::vector<Case> cases;
  for (const synth::Point& point : explore::tracked_designs()) cases.push_back({point.unit, point.config});
  return cases;
}

gen::Design named_design(const Case& tested) { return synth::Point{tested.unit, tested.config}.design(); }

bool expect_none(const Case& tested, const std::string& problem) {
  if (!problem.empty()) fmt::print("FAIL {}: {}\n", tested.words(), problem);
  return problem.empty();
}

}  // namespace mxhw::tb
