// The bench, on the cycle-level model with one fault added at a time.
#include "tb/bench.hpp"

#include <utility>

#include "model/spec/unit_info.hpp"
#include "tb/suite.hpp"
#include "tests/catch.hpp"

using namespace mxhw;
using namespace mxhw::tb;
using Catch::Contains;

namespace {

struct Pins {
  const Layout& layout;
  Word* inputs;
  Word* outputs;

  bool in(std::string_view port) const { return layout.field(port).get(inputs) != 0; }
  bool out(std::string_view port) const { return layout.field(port).get(outputs) != 0; }
  void force_in(std::string_view port, int value) const { layout.field(port).set(inputs, value); }
  void force_out(std::string_view port, int value) const { layout.field(port).set(outputs, value); }
  void flip(std::string_view port, int bit) const {
    const Field field = layout.field(port);
    field.set_bits(outputs, bit, 1, ~field.get_bits(outputs, bit, 1));
  }
};

using Fault = std::function<void(const Pins&)>;
void no_fault(const Pins&) {}

class FaultyDevice : public ModelDevice {
 public:
  FaultyDevice(const Case& built, Fault on_inputs, Fault on_outputs)
      : ModelDevice(built.unit, built.config),
        layout_(built.unit, built.config),
        on_inputs_(std::move(on_inputs)),
        on_outputs_(std::move(on_outputs)) {}

  void settle(const Word* inputs, Word* outputs) override {
    Words seen(inputs, inputs + layout_.input_words);
    on_inputs_({layout_, seen.data(), outputs});
    ModelDevice::settle(seen.data(), outputs);
    on_outputs_({layout_, seen.data(), outputs});
  }

 private:
  Layout layout_;
  Fault on_inputs_, on_outputs_;
};

Result run(Device&& device, const Case& claimed) {
  return Bench(device, claimed.unit, claimed.config, 1)
      .run(standard_stimulus(claimed.unit, claimed.config, 1, 2000));
}

std::string with_fault(const std::string& words, const Fault& on_inputs, const Fault& on_outputs) {
  return run(FaultyDevice(parse_case(words), on_inputs, on_outputs), parse_case(words)).mismatch;
}

// The device has the options `built`, and the bench expects `claimed`.
std::string mistaken(const std::string& unit, const std::string& built, const std::string& claimed) {
  return run(FaultyDevice(parse_case(unit + " " + built), no_fault, no_fault),
             parse_case(unit + " " + claimed))
      .mismatch;
}

const std::string mac = "mac --block-size 4 --scale-bits 4 --stages 2";

}  // namespace

TEST_CASE("A sound device passes, having been stalled and reset in mid-run") {
  const Result result = run(FaultyDevice(parse_case(mac), no_fault, no_fault), parse_case(mac));
  CHECK_THAT(result.mismatch, Catch::Equals(""));
  CHECK(result.counts.vectors >= 2000);
  CHECK(result.counts.stalls > 100);
  CHECK(result.counts.resets > 3);
}

TEST_CASE("Every output bit is compared") {
  const Case tested =
      parse_case(GENERATE("array --block-size 2 --ports 2", "quant --block-size 9 --stages 0"));
  for (const Port& port : ports(tested.unit, tested.config)) {
    for (int bit = 0; !port.is_input && bit < port.width; ++bit) {
      CAPTURE(port.name, bit);
      CHECK_FALSE(
          with_fault(tested.words(), no_fault, [&](const Pins& pins) { pins.flip(port.name, bit); }).empty());
    }
  }
}

TEST_CASE("Bits that the contract leaves open are not compared") {
  CHECK(with_fault(mac, no_fault, [](const Pins& pins) {
          if (!pins.out("out_valid")) pins.flip("out_data", 3);
        }).empty());
  CHECK(with_fault("dot --format mxfp8 --stages 0", no_fault, [](const Pins& pins) {
          if (pins.out("out_flags")) pins.flip("out_sum", 3);
        }).empty());
}

TEST_CASE("A wrong latency is named") {
  CHECK_THAT(mistaken("dot", "--stages 2", "--stages 3"), Contains("rose before the stated latency of 3"));
  CHECK_THAT(mistaken("dot", "--stages 3", "--stages 2"), Contains("still low at the stated latency of 2"));
}

TEST_CASE("A broken handshake is named") {
  const auto forcing = [](const char* port, int value) {
    return [=](const Pins& pins) { pins.force_out(port, value); };
  };
  const auto ready_out_of_reset = [](const Pins& pins) { pins.force_out("in_ready", pins.in("rst_n")); };
  CHECK_THAT(with_fault(mac, no_fault, forcing("in_ready", 1)), Contains("in_ready is high in reset"));
  CHECK_THAT(with_fault(mac, no_fault, ready_out_of_reset), Contains("high while a result waits"));
  CHECK_THAT(with_fault(mac, no_fault, forcing("in_ready", 0)), Contains("nothing holds the pipeline"));
  CHECK_THAT(with_fault(mac, no_fault, forcing("out_valid", 1)), Contains("while rst_n is low"));

  const auto takes_one_at_a_time = [](const Pins& pins) {
    pins.force_out("in_ready", pins.in("rst_n") && !pins.out("out_valid"));
  };
  CHECK_THAT(with_fault(mac, no_fault, takes_one_at_a_time), Contains("nothing holds the pipeline"));

  const auto waits_for_ready = [](const Pins& pins) {
    if (!pins.in("out_ready")) pins.force_out("out_valid", 0);
  };
  CHECK_THAT(with_fault(mac, no_fault, waits_for_ready), Contains("still low at the stated latency"));

  const auto ready_unless_stalled = [](const Pins& pins) {
    pins.force_out("in_ready", pins.in("rst_n") && (!pins.out("out_valid") || pins.in("out_ready")));
  };
  CHECK_THAT(with_fault("array --block-size 2", no_fault, ready_unless_stalled),
             Contains("the array drains"));

  const auto takes_idle_beats = [](const Pins& pins) { pins.force_in("in_valid", 1); };
  CHECK_THAT(with_fault("dot", takes_idle_beats, no_fault), Contains("no result is owed"));
}

TEST_CASE("A result must hold while it is stalled") {
  const auto after_a_stall = [](const Fault& fault) {
    return [fault, was_stalled = false](const Pins& pins) mutable {
      const bool is_stalled = pins.out("out_valid") && !pins.in("out_ready");
      if (std::exchange(was_stalled, is_stalled)) fault(pins);
    };
  };
  CHECK_THAT(with_fault(mac, no_fault, after_a_stall([](const Pins& pins) { pins.flip("out_data", 0); })),
             Contains("changed while it waited"));
  CHECK_THAT(
      with_fault(mac, no_fault, after_a_stall([](const Pins& pins) { pins.force_out("out_valid", 0); })),
      Contains("fell before out_ready"));
}

TEST_CASE("A device that ignores a reset in mid-run is caught") {
  const auto resets_once = [clocks = 0](const Pins& pins) mutable {
    if (clocks++ > 0) pins.force_in("rst_n", 1);
  };
  CHECK_FALSE(with_fault(mac, resets_once, no_fault).empty());
}

// Each pair differs only on rare inputs: ties, specials, the ends of a range, or a run of one exact length.
TEST_CASE("The stimulus tells neighbouring designs apart") {
  const auto [unit, built, claimed] = GENERATE(table<std::string, std::string, std::string>({
      {"quant --in-type fp32", "--rounding ties-away", "--rounding ties-even"},
      {"quant --in-type fp32", "--rounding ties-zero", "--rounding ties-even"},
      {"quant --format mxint8", "--scale-rule even", "--scale-rule floor"},
      {"quant --format mxfp8_e5m2", "--overflow special", "--overflow saturate"},
      {"quant --scale-mantissa 4 --in-type fp32", "--rounding ties-away", "--rounding ties-even"},
      {"quant --scale-mantissa 4 --format mxfp8", "--rounding ties-zero", "--rounding ties-even"},
      {"quant --scale-mantissa 7", "--scale-rule ceil", "--scale-rule floor"},
      {"quant --format nvfp4 --in-type fp32", "--rounding ties-zero", "--rounding ties-even"},
      {"dequant --scale-mantissa 2", "--scale-nan", ""},
      {"mac --scale-mantissa 4", "--acc exact", "--acc fp32"},
      {"mac --format nvfp4", "--acc exact", "--acc fp32"},
      {"dequant --scale-bits 7", "--scale-nan", ""},
      {"dequant --scale-bits 2", "--scale-adapter widen", ""},
      {"mac --scale-bits 4", "--acc exact", "--acc fp32"},
      {"mac --acc exact", "--max-blocks 1001", "--max-blocks 1000"},
      {"mac --acc exact", "--max-blocks 999", "--max-blocks 1000"},
      {"scale-span --scale-bits 4", "--anchor bottom", "--anchor top"},
  }));
  CAPTURE(unit, built);
  CHECK_THAT(mistaken(unit, built, claimed), Contains("differs from the model"));
}

TEST_CASE("The standard suite has every unit, format, accumulator and kind of scale") {
  std::string all;
  for (const Case& each : standard_suite()) {
    all += each.words() + " --format " + std::string(each.config.format.name) + " \n";
  }
  for (const Unit unit : detail::units_without_bus())
    CHECK_THAT(all, Contains(std::string(unit_name(unit)) + " "));
  for (const Format& format : formats())
    CHECK_THAT(all, Contains("--format " + std::string(format.name) + " "));
  CHECK_THAT(all, Contains(GENERATE("--scale-bits 4 ", "--scale-bits 5 ", "--acc exact", "--acc truncate",
                                    "--block-size 1 ", "--block-size 7 ", "--block-size 256 ",
                                    "--out-type bf16", "--scale-mantissa 4", "--format nvfp4",
                                    "--format-b nvfp4", "--scale-nan", "--from-quant", "--interleave",
                                    "--format-b mxfp8_e4m3 --scale-bits 4 --scale-bits-b 5")));
}
