#include <fmt/format.h>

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
@preamble@

module @name@_tb;
  localparam INPUT_BEATS = @input_beats@;
  localparam INPUT_PORTS = @input_ports@;
  localparam INPUT_WORDS = INPUT_BEATS * INPUT_PORTS;
  localparam OUTPUT_BEATS = @output_beats@;
  localparam OUTPUT_PORTS = @output_ports@;
  localparam OUTPUT_WORDS = OUTPUT_BEATS * OUTPUT_PORTS;

  // One word for each port of each beat, then a 1 that shows the file is whole.
  reg [@input_top@:0] inputs [0:INPUT_WORDS];
  reg [@output_top@:0] outputs [0:OUTPUT_WORDS];
  integer sent = 0;      // input beats that the unit has accepted
  integer received = 0;  // output beats that it has delivered

@signals@
@instance@

  // Ends the run with a non-zero exit status. Verilog-2005 has only $stop for that, on which Icarus would
  // open its prompt.
  task fail;
    begin
`ifdef __ICARUS__
      $finish_and_return(1);
`else
      $stop;
      $finish;
`endif
      #1;  // so that nothing after the failure runs
    end
  endtask

  task load;
    begin
      $readmemh("tb/@name@_inputs.hex", inputs);
      $readmemh("tb/@name@_outputs.hex", outputs);
      if (inputs[INPUT_WORDS] !== 1 || outputs[OUTPUT_WORDS] !== 1) begin
        $display("FAIL: tb/@name@_inputs.hex or tb/@name@_outputs.hex is missing or cut short");
        fail;
      end
    end
  endtask

  // Puts the next beat on the unit's inputs.
  task drive;
    begin
@drive@    end
  endtask

  // Compares the unit's outputs with the next expected beat.
  task check;
@expectations@    begin
@check@    end
  endtask
@run@endmodule

@postamble@
)";

constexpr std::string_view item_check = R"(      expected_@port@ = @word@;
      for (i = 0; i < @items@; i = i + 1)
        if (@port@[@bits@*i +: @bits@] !== expected_@port@[@bits@*i +: @bits@]) begin
          $display("FAIL: result %0d, @port@ item %0d is %h, expected %h", received, i,
                   @port@[@bits@*i +: @bits@], expected_@port@[@bits@*i +: @bits@]);
          fail;
        end
)";

constexpr std::string_view whole_check = R"(      expected_@port@ = @word@;
      if (@condition@@port@ !== expected_@port@) begin@remark@
        $display("FAIL: result %0d, @port@ is %h, expected %h", received, @port@, expected_@port@);
        fail;
      end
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
  localparam PATIENCE = LATENCY + 100;      // clocks with no beat moving, after which the run is over
  localparam UNSTALLED = OUTPUT_BEATS / 4;  // results that come at full speed, to show the latency
  localparam HALF_PERIOD = 5;

  reg [15:0] noise = 16'hace1;  // an LFSR, so that every simulator stalls alike
  reg input_waits = 0;          // the last edge left a beat offered but not accepted
  reg output_waits = 0;         // the same for a result
  integer clocks = 0;
  integer first_due = -1;       // the clock of the first result, once it is known
  integer last_move = 0;        // the last clock on which a beat moved

  // Sets the inputs for the coming edge. After the first results, each stream stalls one clock in four.
  task offer;
    begin
      repeat (4) noise = {noise[14:0], noise[15] ^ noise[13] ^ noise[12] ^ noise[10]};
      if (!input_waits) in_valid = sent < INPUT_BEATS && (received <= UNSTALLED || noise[1:0] != 0);
      if (in_valid) drive;
      out_ready = received <= UNSTALLED || noise[3:2] != 0;
    end
  endtask

  task check_handshake;
    begin
      if (^{in_ready, out_valid} === 1'bx) begin
        $display("FAIL: in_ready or out_valid is unknown");
        fail;
      end
      if (output_waits && !out_valid) begin
        $display("FAIL: result %0d was withdrawn in a stall", received);
        fail;
      end
      if (received == 0 && out_valid != (clocks == first_due)) begin
        $display("FAIL: the first result did not take %0d clocks", LATENCY);
        fail;
      end
      if (out_valid && received == OUTPUT_BEATS) begin
        $display("FAIL: a result came after the last");
        fail;
      end
    end
  endtask

  // Counts the beats that the coming edge moves.
  task count;
    begin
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

  // Inputs change on the falling edge, and outputs are read just before the rising one, so nothing races.
  initial begin
    load;
    drive;
    clk = 0;
    in_valid = 0;
    out_ready = 0;
    @reset@ = @released@;
    #HALF_PERIOD @reset@ = @asserted@;
    #HALF_PERIOD clk = 1;
    #HALF_PERIOD clk = 0;
    @reset@ = @released@;
    while (clocks - last_move < PATIENCE) begin
      offer;
      #(HALF_PERIOD - 1);
      check_handshake;
      if (out_valid) check;
      count;
      #1 clk = 1;
      #HALF_PERIOD clk = 0;
      clocks = clocks + 1;
    end
    if (sent != INPUT_BEATS || received != OUTPUT_BEATS) begin
      $display("FAIL: stuck after %0d beats and %0d of %0d results", sent, received, OUTPUT_BEATS);
      fail;
    end
    $display("PASS: @name@ gave all %0d results", received);
    $finish;
  end
)";

int widest(const std::vector<Port>& beat) { return std::ranges::max(beat, {}, &Port::width).width; }

std::string signals(const gen::Design& design) {
  std::vector<CommentedLine> lines;
  for (const Port& port : design.ports()) {
    if (port.name == detail::test_enable_port) continue;
    lines.push_back({fmt::format("{} {}{};", port.is_input ? "reg " : "wire", range(port.width), port.name),
                     port.description});
  }
  return aligned(lines);
}

std::string expectations(const std::vector<Port>& outputs) {
  std::string text;
  for (const Port& port : outputs)
    text += fmt::format("    reg {}expected_{};\n", range(port.width), port.name);
  return std::ranges::max(outputs, {}, &Port::items).items > 1 ? text + "    integer i;\n" : text;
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
    const bool is_sum = port.name == "out_sum";
    text += fill(port.items > 1 ? item_check : whole_check, design,
                 {{"port", port.name},
                  {"word", fmt::format("outputs[received*OUTPUT_PORTS + {}][{}:0]", i, port.width - 1)},
                  {"condition", is_sum ? "out_flags == 0 && " : ""},
                  {"remark", is_sum ? "  // under a flag the sum is unspecified" : ""},
                  {"items", std::to_string(port.items)},
                  {"bits", std::to_string(port.width / port.items)}});
  }
  return text;
}

std::string run(const gen::Design& design) {
  const detail::ResetSpec reset = detail::reset_of(design.config);
  return fill(is_clocked(design) ? clocked_run : combinational_run, design,
              {{"latency", std::to_string(design.config.stages)},
               {"reset", reset.port()},
               {"asserted", reset.is_active_low ? "0" : "1"},
               {"released", reset.is_active_low ? "1" : "0"},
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
                                 {"expectations", expectations(outputs)},
                                 {"check", check(design, outputs)},
                                 {"run", run(design)}});
  const std::string stem = "tb/" + design.name;
  return {{stem + "_tb.v", text},
          {stem + "_inputs.hex", hex_file(design, inputs, vectors.inputs)},
          {stem + "_outputs.hex", hex_file(design, outputs, vectors.outputs)}};
}

}  // namespace mxhw::package
