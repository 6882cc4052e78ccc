// Resource counts from Yosys's FPGA flows, before placement.
#pragma once

#include <string>
#include <vector>

#include "gen/generate.hpp"
#include "synth/flow/tools.hpp"

namespace mxhw::synth {

struct FpgaCounts {
  std::string family;  // "xc7" or "ice40"
  int luts = 0;
  int flip_flops = 0;
  int dsps = 0;
};

// For Xilinx 7-series, then iCE40.
std::vector<FpgaCounts> fpga_counts(const Tools& tools, const gen::Design& design);

}  // namespace mxhw::synth
