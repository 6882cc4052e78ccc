// Fixed tables of single datapaths: against the best open RTL, and against their own pipelined forms.
#pragma once

#include "synth/reports/report.hpp"

namespace mxhw::synth {

Report peer_table(const Flow& flow, const Study& study, int jobs);
Report pipeline_table(const Flow& flow, const Study& study, int jobs);

// The units in rtl/, with what each is for.
Report ready_table(const Flow& flow, const Study& study, int jobs);

}  // namespace mxhw::synth
