// A netlist as an and-inverter graph. Clock and reset are inputs like any other, and a latch is a delay of
// one step, as Yosys's clk2fflogic leaves them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "synth/flow/flow.hpp"

namespace mxhw::tb {

// Twice a node's number, plus 1 if inverted. Node 0 is false; then come the inputs, the latches and the
// gates.
using Literal = std::uint32_t;

struct Aig {
  struct Gate {
    Literal a, b;
  };

  std::size_t inputs = 0;
  std::vector<Literal> latches;                       // the next value of each
  std::vector<Gate> gates;                            // each after those it reads
  std::map<std::string, std::vector<Literal>> ports;  // by bit
  std::vector<std::string> latch_names;               // the shortest of each
  bool steps_whole_clocks = false;

  std::size_t first_latch() const { return 1 + inputs; }
  std::size_t first_gate() const { return first_latch() + latches.size(); }
  std::size_t nodes() const { return first_gate() + gates.size(); }
};

// The input that chooses a mutant, counted from 1. With 0 the netlist is unchanged.
inline const std::string mutant_port = "mutant";

// Gates from elsewhere than the cell library's netlist.
struct GateSource {
  synth::Files files;
  std::string reading;             // Yosys's commands that leave one module of gates
  std::string mutable_cells = {};  // a selection; if empty, all
};

// Registers that are only ever loaded with one value. Synthesis drops them.
enum class ConstantRegisters : std::uint8_t { kept, dropped };

// A design's own Verilog as plain gates, with no library.
GateSource design_gates(const gen::Design& design, ConstantRegisters constants);

// `count` of Yosys's `mutate` commands for the design's netlist, each possible one as likely as the next; all
// of them, if there are fewer.
std::vector<std::string> draw_mutations(const synth::Flow& flow, const gen::Design& design, std::size_t count,
                                        std::uint64_t seed);
std::vector<std::string> draw_mutations(const synth::Flow& flow, const GateSource& gates, std::size_t count,
                                        std::uint64_t seed);

// The design's netlist with its library cells expanded, and with every mutation built in.
Aig netlist_aig(const synth::Flow& flow, const gen::Design& design,
                const std::vector<std::string>& mutations = {});

// For a design with one clock, which no gate reads: a step of this graph is a whole clock.
Aig clocked_aig(const synth::Flow& flow, const GateSource& gates,
                const std::vector<std::string>& mutations = {});

}  // namespace mxhw::tb
