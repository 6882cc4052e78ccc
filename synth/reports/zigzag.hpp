// A measured MAC or tile, as an accelerator for ZigZag, KU Leuven's explorer of architectures and mappings.
#pragma once

#include <map>
#include <string>

#include "synth/reports/report.hpp"

namespace mxhw::synth {

// hardware.yaml and mapping.yaml. The result has its energy, on data that is not idle.
std::map<std::string, std::string> zigzag_files(const Result& result, const Provenance& provenance);

// Whether a file of that name is from zigzag_files().
}  // namespace mxhw::synth
