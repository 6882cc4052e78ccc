// Fixed tables of single datapaths: against the best open RTL, and against their own pipelined forms.
#pragma once

#include "explore/report.hpp"

namespace mxhw::explore {

Report peer_table(const Flow& flow, const Study& study, int jobs);
Report pipeline_table(const Flow& flow, const Study& study, int jobs);

// The units in rtl/, with what each is for.
Report ready_table(const Flow& flow, const Study& study, int jobs);

}  // namespace mxhw::explore
