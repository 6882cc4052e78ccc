// An engine's figures, for the terminal and as JSON.
#pragma once

#include "synth/flow/engine.hpp"
#include "synth/reports/report.hpp"

namespace mxhw::synth {

std::string describe(const Config& config, const EngineFigures& figures, const Provenance& provenance);
std::string json_text(const Config& config, const EngineFigures& figures, const Provenance& provenance);

}  // namespace mxhw::synth
