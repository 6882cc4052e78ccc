// What each option of a tile's interface costs, and what it gives.
#pragma once

#include "explore/report.hpp"

namespace mxhw::explore {

// On a 4 by 4 exact tile, by module, with its sustained work on short and long runs.
Report option_table(const Flow& flow, const Study& study, int jobs);

}  // namespace mxhw::explore
