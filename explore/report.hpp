// Results as one table with notes under it, in every output format.
#pragma once

#include <string>
#include <vector>

#include "explore/metrics.hpp"
#include "synth/reports/report.hpp"

namespace mxhw::explore {

using synth::Provenance;
using synth::Row;

struct Report {
  Provenance provenance;
  std::vector<Result> results;
  std::vector<Row> rows = {};  // one for each result
  std::vector<std::string> notes = {};
  std::optional<Workload> workload = {};
  std::string legend = {};  // what the columns mean, for people

  bool any_failed() const;
  support::Table table() const;

  std::string terminal() const;
  std::string markdown() const;
  std::string csv() const;  // each row with its command, tools and library
  std::string json() const;
};

}  // namespace mxhw::explore
