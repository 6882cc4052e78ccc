// The table of narrow against 8-bit scales.
#pragma once

#include "synth/reports/report.hpp"

namespace mxhw::synth {

// Takes the results of comparison_points().
Report scale_table(const Provenance& provenance, std::vector<Result> results);

}  // namespace mxhw::synth
