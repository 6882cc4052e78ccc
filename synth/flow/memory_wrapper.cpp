// The Verilog that builds a design's memories from macros.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <set>

#include "synth/flow/memories.hpp"

namespace mxhw::synth {
namespace {

using Role = MacroPin::Role;

constexpr const char* wrapper_text = R"(// {0}_ram: the memories of {0}, built from SRAM macros
//
// Made by mxhw synth --ram-wrapper. It takes the place of the generated file of this name. Each macro's
// second port and test port are tied off.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module {0}_ram #(
  parameter integer WIDTH = 1,
  parameter integer DEPTH = 2
) (
  input  wire                     clk,         // clock
  input  wire                     is_enabled,  // a word is read or written on this edge
  input  wire                     writes,      // it is written
  input  wire [$clog2(DEPTH)-1:0] address,     // which word
  input  wire [WIDTH-1:0]         write_data,  // its new value
  output wire [WIDTH-1:0]         read_data    // the word that was read
);

  generate
{1}  endgenerate

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
)";

constexpr const char* stand_in_text = R"((* blackbox *)
module macro_{0}(input is_enabled, writes, reads, input [{1}:0] address, input [{2}:0] write_data, output [{2}:0] read_data);
endmodule
)";

int address_bits(int depth) { return static_cast<int>(std::bit_width(static_cast<unsigned>(depth - 1))); }

// Bits of a vector, with zeros above them to make up a width.
std::string part_of(const std::string& vector, int lsb, int bits, int width) {
  const std::string part = fmt::format("{}[{}:{}]", vector, lsb + bits - 1, lsb);
  return bits == width ? part : fmt::format("{{{}'d0, {}}}", width - bits, part);
}

}  // namespace

std::string MemoryMap::print_column(const Tiling& tiling, std::size_t index, int lsb, bool stands_in) const {
  const Column& column = tiling.columns[index];
  const Macro& macro = kinds_[column.kind];
  const int own_bits = address_bits(macro.depth);
  const int all_bits = address_bits(tiling.memory.depth);
  const std::string upper = fmt::format("address[{}:{}]", all_bits - 1, own_bits);
  std::string text =
      fmt::format("      wire [{}:0] words{} [0:{}];\n", macro.width - 1, index, column.rows - 1);
  for (int row = 0; row < column.rows; ++row) {
    const std::string enable =
        column.rows == 1 ? "is_enabled" : fmt::format("is_enabled && {} == {}", upper, row);
    const std::map<Role, std::pair<const char*, std::string>> signals{
        {Role::clock, {nullptr, "clk"}},
        {Role::is_enabled, {"is_enabled", enable}},
        {Role::writes, {"writes", enable + " && writes"}},
        {Role::reads, {"reads", enable + " && !writes"}},
        {Role::address, {"address", part_of("address", 0, std::min(own_bits, all_bits), own_bits)}},
        {Role::write_data, {"write_data", part_of("write_data", lsb, column.bits, macro.width)}},
        {Role::read_data, {"read_data", fmt::format("words{}[{}]", index, row)}}};
    std::vector<std::string> joints;
    for (const auto& [role, signal] : signals) {
      if (stands_in && signal.first != nullptr)
        joints.push_back(fmt::format(".{}({})", signal.first, signal.second));
    }
    for (const MacroPin& pin : stands_in ? std::vector<MacroPin>() : macro.pins) {
      const auto signal = signals.find(pin.role);
      joints.push_back(fmt::format(".{}({})", pin.name,
                                   signal == signals.end()
                                       ? fmt::format("{{{}{{1'b{:d}}}}}", pin.width, pin.role == Role::high)
                                   : pin.is_active_low ? "!(" + signal->second.second + ")"
                                                       : signal->second.second));
    }
    text += fmt::format("      {} u_macro{}_{} (\n        {}\n      );\n",
                        stands_in ? fmt::format("macro_{}", column.kind) : macro.name, index, row,
                        fmt::join(joints, ",\n        "));
  }
  if (column.rows > 1) {
    text +=
        fmt::format("      reg [{0}:0] row{1};\n      always @(posedge clk) if (is_enabled) row{1} <= {2};\n",
                    all_bits - own_bits - 1, index, upper);
  }
  return text + fmt::format("      assign read_data[{}:{}] = words{}[{}][{}:0];\n", lsb + column.bits - 1,
                            lsb, index, column.rows == 1 ? "0" : fmt::format("row{}", index),
                            column.bits - 1);
}

std::string MemoryMap::print_wrapper(const std::string& design, bool stands_in) const {
  std::string body;
  std::set<std::pair<int, int>> shapes;
  for (const Tiling& tiling : tilings_) {
    const auto& [holds, count, width, depth] = tiling.memory;
    if (!shapes.insert({width, depth}).second) continue;
    body += fmt::format("    if (WIDTH == {} && DEPTH == {}) begin : g_{}\n", width, depth, holds);
    for (std::size_t index = 0, lsb = 0; index < tiling.columns.size(); lsb += tiling.columns[index++].bits)
      body += print_column(tiling, index, static_cast<int>(lsb), stands_in);
    body += "    end\n";
  }
  std::string text = fmt::format(wrapper_text, design, body);
  for (std::size_t kind = 0; stands_in && kind < kinds_.size(); ++kind)
    text += fmt::format(stand_in_text, kind, address_bits(kinds_[kind].depth) - 1, kinds_[kind].width - 1);
  return text;
}

}  // namespace mxhw::synth
