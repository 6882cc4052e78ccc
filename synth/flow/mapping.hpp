// Verilog to standard cells, with Yosys and ABC.
#pragma once

#include <map>
#include <mxhw/config.hpp>
#include <string>

#include "synth/flow/tools.hpp"

namespace mxhw::synth {

// The Verilog of modules, by their names.
using Modules = std::map<std::string, std::string>;

// Logic that is flattened and mapped in one run.
struct Block {
  std::string top;
  Modules sources;
  Modules black_boxes = {};   // modules that it instantiates but does not include
  bool is_submodule = false;  // in the netlist to time, its inputs are buffered
  Mapping mapping = Mapping::area;
  std::string preparation = {};  // Yosys commands, before synthesis
  bool buffers_inputs = false;   // and registers, in the netlist to time, as a submodule's are
};

struct Mapped {
  double area = 0;
  double flip_flop_area = 0;
  int flip_flops = 0;
  double abc_delay_ns = 0;               // of the buffered logic between ports and flip-flops
  std::map<std::string, int> instances;  // by cell or black box
  std::string netlist;                   // the one that has this area
  std::string buffered_netlist;          // the one to time
};

// An order other than 0 shuffles the logic's inputs, outputs and gates first, which leaves its function as it
// is.
Mapped map_block(const Tools& tools, const Block& block, int order = 0);

// The module through which a submodule's one-bit inputs pass. ABC buffers no net between modules, so without
// it an array's enable would drive ten gates in every cell.
std::string control_buffer(const Tools& tools);

// The instances by type in the output of Yosys's `stat -json`, for a flat design.
std::map<std::string, int> instance_counts(const Files& outputs, const std::string& file,
                                           const std::string& top);

}  // namespace mxhw::synth
