#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "export/parts.hpp"

namespace mxhw::package {
namespace {

constexpr std::string_view wrapper =
    R"(// @name@ behind AXI4-Stream, with no added latency and no buffer: s_axis_tready @ready_path@
// No beat moves while aresetn is low.
// @origin@
@preamble@

module @name@_axis (
@ports@);

  // The fields of an input beat, each from a byte boundary.
@input_fields@
  // Those of an output beat.
@output_fields@@ready@
@instance@

@packing@@handshake@
endmodule

@postamble@
)";

constexpr std::string_view pass_through = R"(
  // The unit is combinational, so a beat passes straight through.
  assign s_axis_tready = aresetn & m_axis_tready;
  assign m_axis_tvalid = aresetn & s_axis_tvalid;
  assign m_axis_tlast = s_axis_tlast;
  wire unused_aclk = aclk;
)";

constexpr std::string_view gated_ready = R"(
  // In reset the unit may be ready, but drops what it is offered.
  wire in_ready;
  assign s_axis_tready = aresetn & in_ready;
)";

constexpr std::string_view gated_valid = R"(
  // A synchronous reset withdraws a result only on the edge.
  wire out_valid;
  assign m_axis_tvalid = aresetn & out_valid;
)";

constexpr std::string_view queued_last = R"(
  // tlast waits here while its beat is in the unit, the newest lowest. Bit n of `inside_q` says that n beats are.
  localparam MOST_INSIDE = @most@;
  reg [MOST_INSIDE-1:0] last_q;
  reg [MOST_INSIDE:0] inside_q;
  wire enters = s_axis_tvalid & s_axis_tready;
  wire leaves = m_axis_tvalid & m_axis_tready;
  always @(posedge aclk) if (enters) last_q <= {last_q[MOST_INSIDE-2:0], s_axis_tlast};
  always @(posedge aclk@reset_event@) begin
    if (!aresetn) inside_q <= 1;
    else if (enters != leaves) inside_q <= enters ? inside_q << 1 : inside_q >> 1;
  end
  assign m_axis_tlast = |(last_q & inside_q[MOST_INSIDE:1]);
)";

constexpr std::string_view one_beat_packets = R"(
  // A run's result is a packet of one beat.
  assign m_axis_tlast = 1'b1;
)";

constexpr std::string_view one_stage_last = R"(
  // tlast travels beside its beat, and like the unit's data it needs no reset.
  reg last_q;
  always @(posedge aclk) if (in_ready) last_q <= s_axis_tlast;
  assign m_axis_tlast = last_q;
)";

constexpr std::string_view delayed_last = R"(
  // tlast travels beside its beat, and like the unit's data it needs no reset. The whole pipeline moves
  // whenever it is ready.
  localparam LATENCY = @latency@;
  reg [LATENCY-1:0] last_q;
  always @(posedge aclk) if (in_ready) last_q <= {last_q[LATENCY-2:0], s_axis_tlast};
  assign m_axis_tlast = last_q[LATENCY-1];
)";

std::string tdata_bits(bool is_input, int offset, int width) {
  return fmt::format("{}_axis_tdata[{} +: {}]", is_input ? 's' : 'm', offset, width);
}

std::string wrapper_ports(const gen::Design& design) {
  const bool has_runs = has_port(design, "in_last");
  const int input_width = axis_width(axis_fields(design, Side::input));
  const int output_width = axis_width(axis_fields(design, Side::output));
  const std::size_t column = range(std::max(input_width, output_width)).size();
  std::vector<CommentedLine> lines;
  const auto add = [&](std::string_view direction, int width, std::string_view name,
                       const std::string& comment) {
    lines.push_back({fmt::format("{:<6} wire {:>{}}{},", direction, range(width), column, name), comment});
  };
  add("input", 1, "aclk", is_clocked(design) ? "clock" : "clock of both streams; the unit needs none");
  add("input", 1, "aresetn", "active low; release it in step with aclk");
  add("input", input_width, "s_axis_tdata", "an input beat");
  add("input", 1, "s_axis_tlast", has_runs ? "the last beat of a run" : "passed on with its beat");
  add("input", 1, "s_axis_tvalid", "an input beat is offered");
  add("output", 1, "s_axis_tready", "an offered beat is accepted on this edge");
  add("output", output_width, "m_axis_tdata", "an output beat");
  add("output", 1, "m_axis_tlast", has_runs ? "the last beat of a run's results" : "the input beat's tlast");
  add("output", 1, "m_axis_tvalid", "an output beat is offered");
  add("input", 1, "m_axis_tready", "an offered result is taken on this edge");
  lines.back().code.pop_back();
  return aligned(lines);
}

std::string input_fields(const gen::Design& design) {
  std::vector<CommentedLine> lines;
  std::vector<std::string> spare_bits;
  int spare_width = 0;
  for (const Field& field : axis_fields(design, Side::input)) {
    const Port& port = field.port;
    lines.push_back({fmt::format("wire {}{} = {};", range(port.width), port.name,
                                 tdata_bits(true, field.offset, port.width)),
                     port.description});
    if (field.spare() > 0) spare_bits.push_back(tdata_bits(true, field.offset + port.width, field.spare()));
    spare_width += field.spare();
  }
  if (spare_bits.empty()) return aligned(lines);
  const std::string spare = fmt::to_string(fmt::join(spare_bits, ", "));
  return fmt::format("{}  wire {}unused_padding = {};\n", aligned(lines), range(spare_width),
                     spare_bits.size() > 1 ? "{" + spare + "}" : spare);
}

std::string output_fields(const gen::Design& design) {
  std::vector<CommentedLine> lines;
  for (const Field& field : axis_fields(design, Side::output))
    lines.push_back(
        {fmt::format("wire {}{};", range(field.port.width), field.port.name), field.port.description});
  return aligned(lines);
}

std::string extended(const Field& field) {
  const Port& port = field.port;
  if (field.spare() == 0) return port.name;
  if (!port.is_signed) return fmt::format("{{{}'d0, {}}}", field.spare(), port.name);
  return fmt::format("{{{{{0}{{{1}[{2}]}}}}, {1}}}", field.spare(), port.name, port.width - 1);
}

std::string packing(const gen::Design& design) {
  std::string text;
  for (const Field& field : axis_fields(design, Side::output))
    text += fmt::format("  assign {} = {};\n", tdata_bits(false, field.offset, field.padded_width()),
                        extended(field));
  return text;
}

std::string handshake(const gen::Design& design) {
  if (!is_clocked(design)) return std::string(pass_through);
  if (has_port(design, "out_last")) return "";
  if (has_port(design, "in_last")) return std::string(one_beat_packets);
  if (design.config.handshake == HandshakeStyle::registered) {
    return fill(
        queued_last, design,
        {{"most", std::to_string(design.config.stages + 1)},
         {"reset_event", detail::reset_of(design.config).is_asynchronous ? " or negedge aresetn" : ""}});
  }
  return fill(design.config.stages == 1 ? one_stage_last : delayed_last, design,
              {{"latency", std::to_string(design.config.stages)}});
}

std::map<std::string, std::string> control_signals() {
  return {{"clk", "aclk"},
          {"rst_n", "aresetn"},
          {"rst", "~aresetn"},
          {"in_valid", "s_axis_tvalid"},
          {"in_ready", "s_axis_tready"},
          {"in_last", "s_axis_tlast"},
          {"out_valid", "m_axis_tvalid"},
          {"out_ready", "m_axis_tready"},
          {"out_last", "m_axis_tlast"}};
}

}  // namespace

std::map<std::string, std::string> axis_signals(const gen::Design& design) {
  std::map<std::string, std::string> signals = control_signals();
  for (const Side side : {Side::input, Side::output}) {
    for (const Field& field : axis_fields(design, side)) {
      signals[field.port.name] = tdata_bits(field.port.is_input, field.offset, field.port.width);
    }
  }
  return signals;
}

std::string axis_wrapper(const gen::Design& design) {
  std::map<std::string, std::string> signals = control_signals();
  const bool is_registered = design.config.handshake == HandshakeStyle::registered;
  const bool is_late = is_clocked(design) && !detail::reset_of(design.config).is_asynchronous;
  const bool gates_ready = is_late || (is_clocked(design) && !is_registered);
  if (gates_ready) signals.erase("in_ready");
  if (is_late) signals.erase("out_valid");
  return fill(wrapper, design,
              {{"ports", wrapper_ports(design)},
               {"input_fields", input_fields(design)},
               {"output_fields", output_fields(design)},
               {"ready_path", is_registered ? "does not\n// depend on m_axis_tready."
                                            : "follows\n// m_axis_tready through logic alone."},
               {"ready", fmt::format("{}{}", gates_ready ? gated_ready : "", is_late ? gated_valid : "")},
               {"instance", instance(design, signals)},
               {"packing", packing(design)},
               {"handshake", handshake(design)}});
}

}  // namespace mxhw::package
