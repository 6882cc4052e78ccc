// A library's flip-flops, described again for Yosys's dfflibmap. Left to itself it skips those with an enable
// or a scan input, and gives one that stores the inverse of D the wrong level in reset.
#pragma once

#include <string>
#include <vector>

#include "synth/gates/cell_library.hpp"

namespace mxhw::synth {

struct FlipFlops {
  // Each cell stores D itself there. One whose other inputs must be tied is a stand-in that lacks them.
  std::string liberty;
  std::string stand_ins;  // the Verilog that turns those into the real cells; mostly there are none
  bool has_any = false;
  bool has_reset = false;  // an asynchronous one
};

// Takes all the cells, in the order of their files, by which dfflibmap breaks ties.
FlipFlops describe_flip_flops(const std::vector<const gates::Cell*>& cells);

}  // namespace mxhw::synth
