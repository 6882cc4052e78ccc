// Every input, where the inputs can be counted.
#include <fmt/format.h>

#include "support/table.hpp"
#include "verify/parts.hpp"

namespace mxhw::tb {
namespace {

constexpr int lanes = 32;
constexpr int bf16_mantissa_bits = 7;

// Each ordered pair of codes as a run, and each code beside each zero block.
Stimulus every_span(const Config& config) {
  const Layout layout(Unit::scale_span, config);
  return numbered_beats(4 << 16, [layout](std::uint64_t number, Word* beat) {
    const bool is_second = number % 2 == 1;
    const std::uint64_t run = number / 2;
    layout.field("in_code").set(beat, is_second ? run : run >> 8);
    layout.field("in_zero").set(beat, is_second && (run >> 16) != 0);
    layout.in_last.set(beat, is_second);
  });
}

// Lane 0 sets the scale, and the others carry every BF16 value that leaves it so. With a scale of one finite
// field the base sets it instead, so every finite value meets every scale, however far it then saturates.
Stimulus every_value_at_every_scale(const Config& config) {
  const Layout layout(Unit::quant, config);
  return [layout, is_narrow = config.is_narrow(), step = 0](Beats& beats) mutable {
    if (step > 255) return false;
    const int exponent = is_narrow ? 254 : step;
    const int ceiling = ((exponent + 1) << bf16_mantissa_bits) - 1;
    const Field in_data = layout.field("in_data");
    for (int count = 0; count <= 2 * ceiling + 1;) {
      Word* beat = beats.add();
      layout.field("base").set(beat, step);
      in_data.set(beat, ceiling, 0);
      for (int lane = 1; lane < lanes && count <= 2 * ceiling + 1; ++lane, ++count) {
        in_data.set(beat, (count % 2) << 15 | count / 2, lane);
      }
    }
    ++step;
    return true;
  };
}

Stimulus everything(const Case& tested) {
  if (tested.unit == Unit::scale_span) return every_span(tested.config);
  if (tested.unit == Unit::quant && tested.config.block_size == lanes)
    return every_value_at_every_scale(tested.config);
  return every_input(Layout(tested.unit, tested.config));
}

Result run(const Case& tested, std::uint64_t seed) {
  VerilatedDevice device(gen::generate(tested.unit, tested.config, design_name),
                         {.is_optimised = tested.unit == Unit::quant}, seed);
  return Bench(device, tested.unit, tested.config, seed, Pace::stream).run(everything(tested));
}

struct Group {
  std::string title;
  std::vector<std::string> designs = {};
};

std::vector<Group> groups() {
  Group products{"dot: every pair of codes, for every pair of formats"};
  Group decoding{"dequant: every element with every scale and base"};
  Group rules{"quant: every BF16 value alone in a block, under each scale rule"};
  Group rounding{"quant: every BF16 value at every scale"};
  for (const Format& format : formats()) {
    const auto with = [&](std::string_view unit, std::string_view options) {
      return fmt::format("{} --stages 0 --format {} {}", unit, format.name, options);
    };
    for (const Format& other : formats()) {
      products.designs.push_back(with("dot", fmt::format("--block-size 1 --format-b {}", other.name)));
    }
    for (const char* type : {"fp32", "bf16"}) {
      for (const int bits : {4, 8}) {
        decoding.designs.push_back(
            with("dequant", fmt::format("--block-size 1 --out-type {} --scale-bits {}", type, bits)));
      }
    }
    for (const char* rule : {"floor", "ceil", "even", "rceil"}) {
      rules.designs.push_back(with("quant", fmt::format("--block-size 1 --scale-rule {}", rule)));
    }
    for (const char* option : {"--rounding ties-even", "--rounding ties-away", "--rounding ties-zero",
                               "--scale-bits 1 --scale-nan"}) {
      rounding.designs.push_back(with("quant", option));
    }
    if (format.specials != Specials::none)
      rounding.designs.push_back(with("quant", "--scale-bits 1 --scale-nan --overflow special"));
  }

  Group fields{"scale-pack, scale-unpack: every code, base and width"};
  Group spans{"scale-span: every pair of codes, at every width"};
  for (int bits = 1; bits <= 8; ++bits) {
    for (const char* nan : {"", "--scale-nan"}) {
      const std::string options = fmt::format("--scale-bits {} {}", bits, nan);
      fields.designs.push_back("scale-pack --stages 0 " + options);
      fields.designs.push_back("scale-unpack --stages 0 " + options);
      spans.designs.push_back("scale-span --anchor top " + options);
      spans.designs.push_back("scale-span --anchor bottom " + options);
    }
  }
  return {products, decoding, rules, rounding, fields, spans};
}

}  // namespace

bool verify_exhaustively(const Plan& plan) {
  support::Table table({"Inputs", "Designs", "Vectors", "Mismatches"});
  bool passed = true;
  for (const Group& group : groups()) {
    const auto is_wanted = [&](const Case& each) { return plan.wants(each); };
    const std::vector<Case> all = parse_cases(group.designs);
    if (std::none_of(all.begin(), all.end(), is_wanted)) continue;
    const std::vector<Case> cases = plan.choose(all, 1);
    const auto results =
        for_each_case(plan, group.title, cases, [&](const Case& each) { return run(each, plan.seed); });
    std::uint64_t vectors = 0;
    int failures = 0;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      vectors += results[i].counts.vectors;
      failures += expect_none(cases[i], results[i].mismatch) ? 0 : 1;
    }
    table.add_row({group.title, cases.size(), vectors, failures});
    passed = passed && failures == 0;
  }
  fmt::print("{}", table.terminal());
  return passed;
}

}  // namespace mxhw::tb
