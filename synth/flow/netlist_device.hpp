// A mapped netlist on the bench.
#pragma once

#include <map>
#include <vector>

#include "synth/gates/simulator.hpp"
#include "tb/device.hpp"

namespace mxhw::synth {

class NetlistDevice : public tb::Device {
 public:
  NetlistDevice(const gates::Netlist& netlist, const gates::CellLibrary& library, const tb::Layout& layout,
                std::optional<std::uint64_t> seed = {});

  void settle(const tb::Word* inputs, tb::Word* outputs) override;
  void raise_clock() override;

  // A whole clock whose new inputs come just after the rising edge, as they would from registers.
  void clock_in(const tb::Word* inputs, tb::Word* outputs);
  gates::Simulator& simulator() { return simulator_; }

 private:
  struct Joint {
    std::size_t word;
    int bit;
    int net;
  };

  // One that was cut out of the netlist.
  struct Memory {
    const gates::Bus *writes, *reads, *address, *write_data, *read_data;
    std::map<std::vector<bool>, std::vector<bool>> words = {};
  };

  void clock_memory(Memory& memory);
  void set_clock(bool level);
  void set_inputs(const tb::Word* inputs);

  gates::Simulator simulator_;
  std::vector<Joint> inputs_, outputs_;
  std::vector<Memory> memories_;
  const gates::Bus* clock_;
};

// Plays random runs, with stalls and resets, and returns how many beats agreed with the model; or on an
// engine two small jobs, and returns their clocks. Throws ToolError for a difference.
std::uint64_t check_against_model(const gates::Netlist& netlist, const gates::CellLibrary& library, Unit unit,
                                  const Config& config);

}  // namespace mxhw::synth
