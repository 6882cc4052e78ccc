// From a scheduled circuit to netlists: the pipeline's registers and the handshake become ordinary logic.
#pragma once

#include "gen/netlist/netlist.hpp"
#include "gen/pipeline/schedule.hpp"

namespace mxhw::gen {

Hierarchy lower(const Circuit& circuit, const Schedule& schedule);

}  // namespace mxhw::gen
