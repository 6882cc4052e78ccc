// Verilator's line and toggle coverage of the standard stimulus.
#include <fmt/format.h>

#include <sstream>

#include "support/cache.hpp"
#include "support/table.hpp"
#include "verify/parts.hpp"

namespace mxhw::tb {
namespace {

struct Tally {
  int points = 0;
  int hit = 0;

  void add(const Tally& other) {
    points += other.points;
    hit += other.hit;
  }
  support::Cell percent() const {
    return points == 0 ? "none" : support::Cell::fixed(100.0 * hit / points, 1, "%");
  }
};

struct Coverage {
  Tally lines, toggles;
  std::string mismatch;
};

// A point is a line "C '<keys>' <count>", with its kind among the keys. Branches count as lines.
Coverage measure(const Case& tested, std::uint64_t seed) {
  VerilatedDevice device(gen::generate(tested.unit, tested.config, design_name), {.has_coverage = true},
                         seed);
  Coverage coverage;
  coverage.mismatch = Bench(device, tested.unit, tested.config, seed)
                          .run(standard_stimulus(tested.unit, tested.config, seed, brief_vectors))
                          .mismatch;
  device.close();
  std::istringstream points(support::read_text(device.coverage_file()));
  for (std::string point; std::getline(points, point);) {
    if (!point.starts_with("C '")) continue;
    const std::uint64_t count = std::stoull(point.substr(point.rfind(' ')));
    if (point.find("v_toggle") == std::string::npos) {
      coverage.lines.add({1, count > 0 ? 1 : 0});
    } else {
      // The first change may be only from the random initial value.
      coverage.toggles.add({1, count > 1 ? 1 : 0});
    }
  }
  return coverage;
}

}  // namespace

bool verify_coverage(const Plan& plan) {
  const std::vector<Case> cases = plan.choose(
      parse_cases({"scale-pack --scale-bits 4", "scale-unpack --scale-bits 4", "scale-span --scale-bits 4",
                   "quant --scale-bits 4", "quant --format mxfp8", "dequant --scale-bits 4",
                   "dequant --format mxfp8", "dot", "dot --format mxfp8", "mac",
                   "mac --scale-bits 4 --acc exact", "mac --acc truncate", "quant --format nvfp4",
                   "mac --scale-mantissa 4 --acc exact", "array --scale-bits 4 --acc exact"}),
      1);
  const auto results = for_each_case(plan, "Measuring coverage", cases,
                                     [&](const Case& each) { return measure(each, plan.seed); });

  support::Table table({"Design", "Line points", "Covered", "Toggle points", "Toggled"});
  const auto add_row = [&](const std::string& name, const Coverage& row) {
    table.add_row({name, row.lines.points, row.lines.percent(), row.toggles.points, row.toggles.percent()});
  };
  Coverage total;
  bool passed = true;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    passed = expect_none(cases[i], results[i].mismatch) && passed;
    add_row(cases[i].words(), results[i]);
    total.lines.add(results[i].lines);
    total.toggles.add(results[i].toggles);
  }
  add_row("all", total);
  fmt::print("{}", table.terminal());
  return passed && total.lines.points > 0 && total.lines.hit == total.lines.points;
}

}  // namespace mxhw::tb
