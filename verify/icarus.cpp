#include "verify/icarus.hpp"

#include <fmt/format.h>

#include "support/output_file.hpp"
#include "tb/bench.hpp"
#include "tb/stimulus/scenarios.hpp"
#include "tb/verilator.hpp"

namespace mxhw::tb {
namespace {

// The cycle-level model, writing down for each clock its inputs, its outputs and which of those count.
class Recorder : public ModelDevice {
 public:
  Recorder(Unit unit, const Config& config)
      : ModelDevice(unit, config), layout_(unit, config), specified_(layout_) {}

  void settle(const Word* inputs, Word* outputs) override {
    ModelDevice::settle(inputs, outputs);
    // Until the first edge of a synchronous reset, every register is unknown.
    const bool is_unknown = text.empty() && layout_.is_clocked() && !layout_.reset_kind.is_asynchronous;
    record(inputs, layout_.input_words);
    record(outputs, layout_.output_words);
    record((is_unknown ? Words(layout_.output_words) : specified_.of_pins(outputs)).data(),
           layout_.output_words);
  }

  std::string text;

 private:
  void record(const Word* words, std::size_t count) {
    while (count-- > 0) text += fmt::format("{:08x}", words[count]);
    text += '\n';
  }

  Layout layout_;
  SpecifiedBits specified_;
};

constexpr const char* bench_template = R"(module replay;
  reg [{inputs_top}:0] line, inputs;
  reg [{outputs_top}:0] expected, specified;
  wire [{outputs_top}:0] outputs;
  reg clk = 0;
  integer file, clocks = 0;
  {top} unit({connections});
  initial begin
    file = $fopen("clocks.hex", "r");
    #1 while ($fscanf(file, "%h %h %h", line, expected, specified) == 3) begin
      {blank_idle_data}
      inputs = line;
      clocks = clocks + 1;
      #1 if ((outputs & specified) !== (expected & specified)) begin
        $display("on clock %0d the outputs are %h, not %h", clocks, outputs & specified, expected & specified);
        $finish;
      end
      clk = 1;
      #1 clk = 0;
    end
    $display("PASS %0d", clocks);
  end
endmodule
)";

std::string bench_source(const Layout& layout, const std::string& top) {
  const auto bits = [](std::size_t words) { return words * detail::word_bits; };
  std::string connections;
  for (std::size_t i = 0; i < layout.ports.size(); ++i) {
    const Port& port = layout.ports[i];
    const std::string pins = fmt::format("{}[{} +: {}]", port.is_input ? "inputs" : "outputs",
                                         bits(layout.fields[i].first_word), port.width);
    connections += fmt::format("{}.{}({})", i == 0 ? "" : ", ", port.name, port.name == "clk" ? "clk" : pins);
  }
  const std::string blank = fmt::format("if (!line[{0}]) line[0 +: {1}] = {{{1}{{1'bx}}}};",
                                        bits(layout.in_valid.first_word), bits(layout.input_beat_words));
  return fmt::format(bench_template, fmt::arg("inputs_top", bits(layout.input_words) - 1),
                     fmt::arg("outputs_top", bits(layout.output_words) - 1), fmt::arg("top", top),
                     fmt::arg("connections", connections),
                     fmt::arg("blank_idle_data", layout.is_clocked() ? blank : ""));
}

}  // namespace

IcarusResult simulate_in_icarus(const gen::Design& design, std::uint64_t seed, std::size_t batch_beats) {
  const Layout layout(design.unit, design.config);
  Recorder recorder(design.unit, design.config);
  Bench bench(recorder, design.unit, design.config, seed);
  const auto scenarios = make_scenarios(design.unit, design.config, seed);
  for (int batch = 0; batch < 2; ++batch) {
    Beats beats(layout.input_beat_words);
    while (beats.size() < batch_beats) scenarios->add_random_run(beats);
    bench.play(beats);
  }

  const support::ScratchFolder scratch;
  support::write_file(scratch.path() / "clocks.hex", recorder.text);
  support::write_file(scratch.path() / "replay.v", bench_source(layout, design.name));
  std::vector<std::string> compile{"iverilog", "-g2005", "-s", "replay", "-o", "replay.vvp", "replay.v"};
  for (const std::string& file : write_sources(design, scratch.path())) compile.push_back(file);
  support::run_checked({compile, scratch.path()});
  const std::string log = support::run_checked({{"vvp", "-n", "replay.vvp"}, scratch.path()});

  const std::uint64_t clocks = bench.result().counts.clocks;
  return {clocks, log == fmt::format("PASS {}\n", clocks) ? bench.result().mismatch : "under Icarus, " + log};
}

}  // namespace mxhw::tb
