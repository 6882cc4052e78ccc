#include "synth/flow/memories.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mxhw::synth {
namespace {

// Within 2% of IHP's two-port macros for SG13G2, of 64, 256 and 512 words of 32 bits.
constexpr double gates_for_a_bit = 0.94;
constexpr double gates_for_a_column = 170;

// A flip-flop with a multiplexer on either side, in the same library.
constexpr double gates_for_a_register = 12;

}  // namespace

std::string cutting_out_memories(const std::string& name) {
  return fmt::format(R"(hierarchy -top {0}
blackbox *{0}_ram*
proc
flatten
rename -hide t:*{0}_ram*
rename -enumerate -pattern {1}% t:*{0}_ram*
expose -evert -sep _ t:*{0}_ram*
delete -output w:{1}*_clk
)",
                     name, memory_port_prefix);
}

double estimated_gate_equivalents(const std::vector<detail::Memory>& memories) {
  double gates = 0;
  for (const detail::Memory& memory : memories) {
    gates +=
        memory.count * memory.width *
        std::min(gates_for_a_column + gates_for_a_bit * memory.depth, gates_for_a_register * memory.depth);
  }
  return gates;
}

std::string memories_sentence() {
  return fmt::format(
      "The memories' area is an estimate: {:g} GE a bit and {:g} GE for each bit of width, as in IHP's "
      "two-port "
      "macros, or {:g} GE a bit where flip-flops are smaller. Their access time is left out, so a slow macro "
      "may "
      "lower the clock.",
      gates_for_a_bit, gates_for_a_column, gates_for_a_register);
}

}  // namespace mxhw::synth
