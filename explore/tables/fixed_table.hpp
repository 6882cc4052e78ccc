// The tables of `mxhw compare --table NAME`. Each is data/NAME.json, which the program carries:
//
//   labels      The headings of the cells that name a row. label_keys gives any of them a key in the JSON.
//   rows        Lists of partial rows, of which every combination is a row; or "ready", for the units in
//   rtl/.
//               A row has its labels, a unit, options, and perhaps by_module, quoted figures, and a tuning
//               that is its "own" or "borrowed" (see tuning.hpp).
//   all         What every row starts from. Options add up, and anything else is replaced.
//   quoted_for  The library and the mapping that the quoted figures hold for.
//   columns     Each has a heading, the quantity that it is `of`, and perhaps a JSON key, decimals (3) and a
//               run_length. It is a ratio if it is `over` another quantity, or over the same one in the row
//               that differs by the labels given.
//   notes       Each has a text, and may be for one mapping. It may be about the first `row` with some labels
//               in which a column's key is `below_one`. Braces then give a label, or a quantity's ratio to
//               the row that it is `over`.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "explore/json.hpp"

namespace mxhw::explore {

class FixedTable {
 public:
  static std::vector<std::string> names();
  explicit FixedTable(const std::string& name);

  // The designs, which for a tuned table mapped for area are only where the search starts.
  std::vector<Point> points(Mapping mapping) const;
  bool searches(Mapping mapping) const;

  Report measure(const Flow& flow, Mapping mapping, const Study& study, int jobs) const;

  // Adds the rows and notes to a report that has a result for each design.
  void tabulate(Report& report) const;

 private:
  std::optional<std::size_t> rival(std::size_t row, const Json& labels) const;
  Metric::Value value(const Report& report, std::size_t row, const Json& column) const;
  std::optional<std::string> sentence(const Report& report, const Json& note) const;

  Json table_;
  std::vector<Json> rows_;
};

}  // namespace mxhw::explore
