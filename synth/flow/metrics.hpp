// The one table of what is measured of a design. Tables, JSON, plots, fronts and the noise all read it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "support/table.hpp"
#include "synth/flow/evaluate.hpp"

namespace mxhw::synth {

struct Metric {
  enum class Group { cost, work, energy, power };
  enum class Better { lower, higher };
  using Value = std::optional<double>;

  std::string_view key;  // in JSON
  std::string_view heading;
  Group group;
  Better better;
  Value (*read)(const Result&);
  support::Cell (*cell)(double);
  bool is_count = false;
  std::string_view noise_heading = {};  // of those whose spread --noise gives

  // Empty for a failed point, and where it was not measured.
  Value of(const Result& result) const { return result.failed() ? Value() : read(result); }
};

const std::vector<Metric>& metrics();
const Metric& metric(std::string_view key);

}  // namespace mxhw::synth
