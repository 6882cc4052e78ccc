#include <fmt/core.h>

#include "export/parts.hpp"

namespace mxhw::package {
namespace {

constexpr std::string_view wrapper =
    R"(// @name@ behind AXI4-Stream. Each field of tdata starts on a byte; @name@.md gives the layout.
// @origin@
`default_nettype none

module @name@_axis (
  input  wire aclk,
  input  wire aresetn,
  input  wire @input_range@s_axis_tdata,
  input  wire s_axis_tlast,
  input  wire s_axis_tvalid,
  output wire s_axis_tready,
  output wire @output_range@m_axis_tdata,
  output wire m_axis_tlast,
  output wire m_axis_tvalid,
  input  wire m_axis_tready
);

@instance@
@padding@@handshake@
endmodule

`default_nettype wire
)";

constexpr std::string_view pass_through = R"(
  // The unit is combinational, so a beat passes straight through.
  assign s_axis_tready = m_axis_tready;
  assign m_axis_tvalid = s_axis_tvalid;
  assign m_axis_tlast = s_axis_tlast;
  wire [1:0] unused_clock = {aclk, aresetn};
)";

constexpr std::string_view one_beat_packets = R"(
  // A run's result is a packet of one beat.
  assign m_axis_tlast = 1'b1;
)";

constexpr std::string_view delayed_last = R"(
  // tlast travels beside its beat: the whole pipeline moves whenever it is ready.
  reg [@top@:0] last;
  always @(posedge aclk) if (s_axis_tready) last <= @next@;
  assign m_axis_tlast = last[@top@];
)";

std::string tdata_bits(bool is_input, int offset, int width) {
  return fmt::format("{}_axis_tdata[{} +: {}]", is_input ? 's' : 'm', offset, width);
}

std::string padding(const Field& field) {
  const Port& port = field.port;
  const int end = field.offset + port.width;
  const int spare = field.padded_width() - port.width;
  if (spare == 0) return "";
  const std::string bits = tdata_bits(port.is_input, end, spare);
  if (port.is_input) return fmt::format("  wire {}unused_{}_padding = {};\n", range(spare), port.name, bits);
  if (port.is_signed) {
    return fmt::format("  assign {} = {{{{{}{{{}[{}]}}}}, {}}};\n",
                       tdata_bits(false, field.offset, field.padded_width()), spare, port.name,
                       port.width - 1, port.name);
  }
  return fmt::format("  assign {} = {}'d0;\n", bits, spare);
}

std::string handshake(const gen::Design& design) {
  if (!is_clocked(design)) return std::string(pass_through);
  if (has_port(design, "out_last")) return "";
  if (has_port(design, "in_last")) return std::string(one_beat_packets);
  const int top = design.config.stages - 1;
  return fill(delayed_last, design,
              {{"top", std::to_string(top)},
               {"next", top == 0 ? "s_axis_tlast" : fmt::format("{{last[{}:0], s_axis_tlast}}", top - 1)}});
}

}  // namespace

std::map<std::string, std::string> axis_signals(const gen::Design& design) {
  std::map<std::string, std::string> signals{{"clk", "aclk"},
                                             {"rst_n", "aresetn"},
                                             {"in_valid", "s_axis_tvalid"},
                                             {"in_ready", "s_axis_tready"},
                                             {"in_last", "s_axis_tlast"},
                                             {"out_valid", "m_axis_tvalid"},
                                             {"out_ready", "m_axis_tready"},
                                             {"out_last", "m_axis_tlast"}};
  for (const Side side : {Side::input, Side::output}) {
    for (const Field& field : axis_fields(design, side)) {
      signals[field.port.name] = tdata_bits(field.port.is_input, field.offset, field.port.width);
    }
  }
  return signals;
}

std::string axis_wrapper(const gen::Design& design) {
  std::map<std::string, std::string> signals = axis_signals(design);
  std::string wires;
  std::string paddings;
  for (const Side side : {Side::input, Side::output}) {
    for (const Field& field : axis_fields(design, side)) {
      paddings += padding(field);
      if (!field.port.is_signed || field.padded_width() == field.port.width) continue;
      // Extending the sign from tdata's own bits would look like a loop to Verilator.
      wires += fmt::format("  wire {}{};\n\n", range(field.port.width), field.port.name);
      signals.erase(field.port.name);
    }
  }
  return fill(wrapper, design,
              {{"input_range", range(axis_width(axis_fields(design, Side::input)))},
               {"output_range", range(axis_width(axis_fields(design, Side::output)))},
               {"instance", wires + instance(design, signals)},
               {"padding", paddings.empty() ? "" : "\n" + paddings},
               {"handshake", handshake(design)}});
}

}  // namespace mxhw::package
