// What designs are compared by: the metrics of one design, and those of its arithmetic's quality.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "explore/result.hpp"
#include "synth/flow/metrics.hpp"

namespace mxhw::explore {

struct Metric {
  using Better = synth::Metric::Better;
  using Value = synth::Metric::Value;

  std::string_view key;  // in JSON
  std::string_view heading;
  std::function<Value(const Result&)> read;
  support::Cell (*cell)(double);
  Better better = Better::lower;

  // Empty for a failed point, and where it was not measured.
  Value of(const Result& result) const { return result.failed() ? Value() : read(result); }
};

const std::vector<Metric>& quality_metrics();

// One of those, or of synth::metrics().
Metric metric(std::string_view key);

// The points that no other beats in one metric without losing in the other, from the best in the first.
std::vector<const Result*> pareto_front(const std::vector<Result>& results, const Metric& first,
                                        const Metric& second);

}  // namespace mxhw::explore
