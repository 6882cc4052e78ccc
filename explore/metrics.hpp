// What designs are compared by: the metrics of one design, and those of a model on it.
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
const std::vector<Metric>& service_metrics();

bool serves_a_model(const std::vector<Result>& results);

// Work for the area: tokens where engines serve a model, and otherwise operations.
Metric work_metric(const std::vector<Result>& results);

// One of those, or of synth::metrics().
Metric metric(std::string_view key);

// The points that no other beats in one metric without losing in the other, from the best in the first.
std::vector<const Result*> pareto_front(const std::vector<Result>& results, const Metric& first,
                                        const Metric& second);

}  // namespace mxhw::explore
