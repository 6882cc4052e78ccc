// The table of narrow against 8-bit scales.
#pragma once

#include "explore/report.hpp"

namespace mxhw::explore {

// Takes the results of comparison_points().
Report scale_table(const Provenance& provenance, std::vector<Result> results);

}  // namespace mxhw::explore
