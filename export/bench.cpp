#include <fmt/core.h>

#include <algorithm>

#include "export/parts.hpp"
#include "export/vectors.hpp"

namespace mxhw::package {
namespace {

constexpr std::string_view frame =
    R"(// Checks @name@ against vectors from the bit-accurate model, and exits non-zero on any difference.
// @origin@
//
// Run it from the folder above this one:
//   iverilog -g2005 -o bench -f @name@.f tb/@name@_tb.v && vvp bench
// or with: verilator --binary -f @name@.f tb/@name@_tb.v --top-module @name@_tb && obj_dir/V@name@_tb
`default_nettype none

module @name@_tb;
  localparam INPUT_BEATS = @input_beats@, INPUT_PORTS = @input_ports@;
  localparam OUTPUT_BEATS = @output_beats@, OUTPUT_PORTS = @output_ports@;

  // One word for each port of each beat, then a 1 that shows the file is whole.
  reg [@input_top@:0] inputs [0:INPUT_BEATS*INPUT_PORTS];
  reg [@output_top@:0] outputs [0:OUTPUT_BEATS*OUTPUT_PORTS];
  integer sent = 0;
  integer received = 0;

@signals@
@instance@

  task load;
    begin
      $readmemh("tb/@name@_inputs.hex", inputs);
      $readmemh("tb/@name@_outputs.hex", outputs);
      if (inputs[INPUT_BEATS*INPUT_PORTS] !== 1 || outputs[OUTPUT_BEATS*OUTPUT_PORTS] !== 1)
        $fatal(1, "FAIL: tb/@name@_inputs.hex or tb/@name@_outputs.hex is missing or cut short");
    end
  endtask

  task drive;
    begin
@drive@    end
  endtask

  task check;
@counter@    begin
@check@    end
  endtask
@run@endmodule

`default_nettype wire
)";

constexpr std::string_view item_check = R"(      for (i = 0; i < @items@; i = i + 1)
        if (@port@[@bits@*i +: @bits@] !== @word@[@bits@*i +: @bits@])
          $fatal(1, "FAIL: result %0d, @port@ item %0d is %h, expected %h", received, i,
                 @port@[@bits@*i +: @bits@], @word@[@bits@*i +: @bits@]);
)";

constexpr std::string_view whole_check = R"(      if (@condition@@port@ !== @word@[@top@:0])
        $fatal(1, "FAIL: result %0d, @port@ is %h, expected %h", received, @port@,
               @word@[@top@:0]);
)";

constexpr std::string_view combinational_run = R"(
  initial begin
    load;
    for (sent = 0; sent < INPUT_BEATS; sent = sent + 1) begin
      drive;
      #1 check;
      received = received + 1;
    end
    $display("PASS: @name@ gave all %0d results", received);
    $finish;
  end
)";

constexpr std::string_view clocked_run = R"(
  localparam LATENCY = @latency@;
  localparam PATIENCE = LATENCY + 100;  // clocks with no beat moving, after which the unit is stuck

  reg [15:0] noise = 16'hace1;
  reg input_waits = 0;
  reg output_waits = 0;
  integer clocks = 0;
  integer first_due = -1;
  integer last_move = 0;

  // The first results come at full speed, to show the latency. Then both streams stall at random.
  task offer;
    begin
      repeat (4) noise = {noise[14:0], noise[15] ^ noise[13] ^ noise[12] ^ noise[10]};
      if (!input_waits) in_valid = sent < INPUT_BEATS && (received <= OUTPUT_BEATS / 4 || noise[1:0] != 0);
      if (in_valid) drive;
      out_ready = received <= OUTPUT_BEATS / 4 || noise[3:2] != 0;
    end
  endtask

  task observe;
    begin
      if (^{in_ready, out_valid} === 1'bx) $fatal(1, "FAIL: in_ready or out_valid is unknown");
      if (output_waits && !out_valid) $fatal(1, "FAIL: result %0d was withdrawn in a stall", received);
      if (received == 0 && out_valid != (clocks == first_due))
        $fatal(1, "FAIL: the first result did not take %0d clocks", LATENCY);
      if (out_valid && received == OUTPUT_BEATS) $fatal(1, "FAIL: a result came after the last");
      if (out_valid) check;

      if (in_valid && in_ready) begin
        if (@ends_run@first_due < 0) first_due = clocks + LATENCY;
        sent = sent + 1;
        last_move = clocks;
      end
      if (out_valid && out_ready) begin
        received = received + 1;
        last_move = clocks;
      end
      input_waits = in_valid && !in_ready;
      output_waits = out_valid && !out_ready;
    end
  endtask

  initial begin
    load;
    drive;
    {clk, rst_n, in_valid, out_ready} = 4'b0100;
    #5 rst_n = 0;
    #5 rst_n = 1;
    while (clocks - last_move < PATIENCE) begin
      offer;
      #4 observe;
      #1 clk = 1;
      #5 clk = 0;
      clocks = clocks + 1;
    end
    if (sent != INPUT_BEATS || received != OUTPUT_BEATS)
      $fatal(1, "FAIL: stuck after %0d beats and %0d of %0d results", sent, received, OUTPUT_BEATS);
    $display("PASS: @name@ gave all %0d results", received);
    $finish;
  end
)";

int widest(const std::vector<Port>& beat) { return std::ranges::max(beat, {}, &Port::width).width; }

std::string signals(const gen::Design& design) {
  std::string text;
  for (const Port& port : ports(design.unit, design.config)) {
    text += fmt::format("  {} {}{};\n", port.is_input ? "reg " : "wire", range(port.width), port.name);
  }
  return text;
}

std::string drive(const std::vector<Port>& inputs) {
  std::string text;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    text += fmt::format("      {} = inputs[sent*INPUT_PORTS + {}][{}:0];\n", inputs[i].name, i,
                        inputs[i].width - 1);
  }
  return text;
}

std::string check(const gen::Design& design, const std::vector<Port>& outputs) {
  std::string text;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Port& port = outputs[i];
    // The sum is unspecified under a flag, and the flags are checked next.
    text += fill(port.items > 1 ? item_check : whole_check, design,
                 {{"port", port.name},
                  {"word", fmt::format("outputs[received*OUTPUT_PORTS + {}]", i)},
                  {"condition", port.name == "out_sum" ? "out_flags == 0 && " : ""},
                  {"items", std::to_string(port.items)},
                  {"bits", std::to_string(port.width / port.items)},
                  {"top", std::to_string(port.width - 1)}});
  }
  return text;
}

std::string run(const gen::Design& design) {
  return fill(is_clocked(design) ? clocked_run : combinational_run, design,
              {{"latency", std::to_string(design.config.stages)},
               {"ends_run", has_port(design, "in_last") ? "in_last && " : ""}});
}

std::string hex_file(const gen::Design& design, const std::vector<Port>& beat,
                     const std::vector<std::string>& lines) {
  std::string text = fill("// @origin@\n// One beat a line:", design, {});
  for (const Port& port : beat) text += " " + port.name;
  for (const std::string& line : lines) text += "\n" + line;
  return text + "\n1\n";
}

}  // namespace

Files bench(const gen::Design& design) {
  const Vectors vectors = make_vectors(design);
  const std::vector<Port> inputs = data_ports(design, Side::input);
  const std::vector<Port> outputs = data_ports(design, Side::output);
  const bool has_items = std::ranges::max(outputs, {}, &Port::items).items > 1;
  const std::string text = fill(frame, design,
                                {{"input_beats", std::to_string(vectors.inputs.size())},
                                 {"output_beats", std::to_string(vectors.outputs.size())},
                                 {"input_ports", std::to_string(inputs.size())},
                                 {"output_ports", std::to_string(outputs.size())},
                                 {"input_top", std::to_string(widest(inputs) - 1)},
                                 {"output_top", std::to_string(widest(outputs) - 1)},
                                 {"signals", signals(design)},
                                 {"instance", instance(design)},
                                 {"drive", drive(inputs)},
                                 {"counter", has_items ? "    integer i;\n" : ""},
                                 {"check", check(design, outputs)},
                                 {"run", run(design)}});
  const std::string stem = "tb/" + design.name;
  return {{stem + "_tb.v", text},
          {stem + "_inputs.hex", hex_file(design, inputs, vectors.inputs)},
          {stem + "_outputs.hex", hex_file(design, outputs, vectors.outputs)}};
}

}  // namespace mxhw::package
