// The table of a sweep, and what its page and its advice share with it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "explore/report.hpp"

namespace mxhw::explore {

// The options in which the points differ. A -b option that always equals A's is left out, and a swept clock
// is "clock-mhz".
std::vector<std::string> swept_options(const std::vector<Result>& results);

// For each point, its section's label and what tells it from the others there, as in "scale-bits 4, exact".
std::vector<std::string> point_names(const std::vector<Result>& results,
                                     const std::vector<std::string>& ignored = {});

// Such as "points 2, 3 and 7".
std::string points_where(const std::vector<Result>& results, const std::function<bool(const Result&)>& holds);

// " in its mxfp4 mode", for a design that has several.
std::string in_mode(const Result& result);

// The points that no other beats in both area and delay, by rising area.
inline std::vector<const Result*> pareto_front(const std::vector<Result>& results) {
  return pareto_front(results, metric("area"), metric("delay_ns"));
}

// Adds the rows and notes to a report that has only its results.
void tabulate_sweep(Report& report);

}  // namespace mxhw::explore
