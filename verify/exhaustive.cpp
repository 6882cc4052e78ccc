// Every input, where the inputs can be counted.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <mxhw/block.hpp>

#include "support/table.hpp"
#include "tb/stimulus/pair_composer.hpp"
#include "verify/parts.hpp"

namespace mxhw::tb {
namespace {

constexpr int lanes = 32;
constexpr int bf16_mantissa_bits = 7;
constexpr int bf16_infinity = 255 << bf16_mantissa_bits;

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

// Lane 0 holds the ceiling, and so sets the scale. The others carry every BF16 value that leaves it so.
void add_values_up_to(int ceiling, int base, const Layout& layout, Beats& beats) {
  const Field in_data = layout.field("in_data");
  for (int count = 0; count <= 2 * ceiling + 1;) {
    Word* beat = beats.add();
    layout.field("base").set(beat, base);
    in_data.set(beat, ceiling, 0);
    for (int lane = 1; lane < lanes && count <= 2 * ceiling + 1; ++lane, ++count) {
      in_data.set(beat, (count % 2) << 15 | count / 2, lane);
    }
  }
}

// With a scale of one finite field the base sets it, so every finite value meets every scale, however far it
// then saturates.
Stimulus every_value_at_every_power(const Config& config) {
  return [layout = Layout(Unit::quant, config), step = 0](Beats& beats) mutable {
    if (step > 255) return false;
    const int exponent = layout.field("base").exists() ? 254 : step;
    add_values_up_to(((exponent + 1) << bf16_mantissa_bits) - 1, step++, layout, beats);
    return true;
  };
}

// Each ceiling is the greatest value that the model gives one field. The base is 0, which puts the subnormal
// inputs in range.
Stimulus every_value_at_every_field(Config config) {
  const Layout layout(Unit::quant, config);
  config.block_size = 1;
  std::map<int, int> ceilings;
  for (int bits = 0; bits < bf16_infinity; ++bits) {
    const auto value = std::bit_cast<float>(static_cast<Word>(bits) << 16);
    std::uint8_t element = 0;
    ceilings[encode_block(config, &value, &element).scale] = bits;
  }
  return [layout, ceilings](Beats& beats) mutable {
    if (ceilings.empty()) return false;
    add_values_up_to(ceilings.extract(ceilings.begin()).mapped(), 0, layout, beats);
    return true;
  };
}

// A base that is as low as can be, one that is usual, and one that is limited.
Stimulus every_value_at_three_bases(const Config& config) {
  return numbered_beats(3 << 16, [layout = Layout(Unit::quant, config)](std::uint64_t number, Word* beat) {
    layout.field("in_data").set(beat, number);
    layout.field("base").set(beat, std::array{0, 120, 255}.at(number >> 16));
  });
}

// Each pair of scale ports' values weighs a random block twice: alone, and after a block under other scales.
Stimulus every_scale_pair(const Config& config, std::uint64_t seed) {
  const Layout layout(Unit::mac, config);
  const int a_bits = layout.field("a_scale").width;
  const std::uint64_t pairs = std::uint64_t{1} << (a_bits + layout.field("b_scale").width);
  return [=, random = Random(seed), next = std::uint64_t{0}](Beats& beats) mutable {
    PairComposer composer(config, random);
    const auto add = [&](std::uint64_t scales, bool is_last) {
      const Pair pair = composer.dense_pair(0);
      Word* beat = beats.add();
      layout.field("a_elems").set_items(beat, 0, config.block_size, pair.a.codes.data());
      layout.field("b_elems").set_items(beat, 0, config.block_size, pair.b.codes.data());
      layout.field("a_scale").set(beat, scales);
      layout.field("b_scale").set(beat, scales >> a_bits);
      layout.field("a_base").set(beat, e8m0_bias - composer.a.top_field() / 2);
      layout.field("b_base").set(beat, e8m0_bias - composer.b.top_field() / 2);
      layout.in_last.set(beat, is_last);
    };
    for (; next < pairs && beats.size() < batch_beats; ++next) {
      add(next, true);
      add(random.next(), false);
      add(next, true);
    }
    return beats.size() > 0;
  };
}

// Each pair of codes in each cell of a 2 by 2 tile with blocks of 1, beside every pair in the opposite cell.
Stimulus every_tile_product(const Config& config) {
  return numbered_beats(1 << 16, [layout = Layout(Unit::array, config)](std::uint64_t number, Word* beat) {
    layout.field("a_elems").set(beat, number);
    layout.field("b_elems").set(beat, number >> 8);
    layout.field("a_base").set(beat, e8m0_bias);
    layout.field("b_base").set(beat, e8m0_bias);
    layout.in_last.set(beat, 1);
  });
}

// Each BF16 value beside a partner at every distance that the rotation's fixed point can tell, in both
// orders.
Stimulus every_value_with_partners(const Config& config, std::uint64_t seed) {
  return numbered_beats(32 << 16, [layout = Layout(Unit::quant, config), random = Random(seed)](
                                      std::uint64_t number, Word* beat) mutable {
    const int field =
        std::max(static_cast<int>(number >> bf16_mantissa_bits & 255) - static_cast<int>(number >> 17), 0);
    const int lane = static_cast<int>(number >> 16 & 1);
    layout.field("in_data").set(beat, number, lane);
    layout.field("in_data").set(beat, (random.next() & ~bf16_infinity) | field << bf16_mantissa_bits,
                                1 - lane);
  });
}

// Each BF16 value under each gain, with no offset; and less an offset at each distance, above and below it.
Stimulus every_value_with_every_gain(const Config& config, std::uint64_t seed) {
  return numbered_beats(16 << 16, [layout = Layout(Unit::adjust, config), random = Random(seed)](
                                      std::uint64_t number, Word* beat) mutable {
    const int own_field = static_cast<int>(number >> bf16_mantissa_bits & 255);
    for (int lane = 0; lane < lanes; ++lane) {
      const int turn = static_cast<int>(number >> 16) * 16 + lane / 2;
      const int field = std::clamp(own_field + turn % 32 - 16, 0, 255);
      layout.field("in_data").set(beat, number, lane);
      layout.field("in_offset")
          .set(beat, lane % 2 == 0 ? 0 : (random.next() & ~bf16_infinity) | field << bf16_mantissa_bits,
               lane);
      layout.field("in_gain").set(beat, turn, lane);
    }
  });
}

Stimulus every_quant_input(const Config& config) {
  const detail::ScaleSpec scale = detail::scale_of(config);
  if (config.block_size == lanes)
    return scale.is_power_of_two() ? every_value_at_every_power(config) : every_value_at_every_field(config);
  return scale.has_base() ? every_value_at_three_bases(config) : every_input(Layout(Unit::quant, config));
}

Stimulus everything(const Case& tested, std::uint64_t seed) {
  if (tested.unit == Unit::scale_span) return every_span(tested.config);
  if (tested.unit == Unit::adjust) return every_value_with_every_gain(tested.config, seed);
  if (tested.config.rotate) return every_value_with_partners(tested.config, seed);
  if (tested.unit == Unit::quant) return every_quant_input(tested.config);
  if (tested.unit == Unit::mac) return every_scale_pair(tested.config, seed);
  if (tested.unit == Unit::array) return every_tile_product(tested.config);
  return every_input(Layout(tested.unit, tested.config));
}

Result run(const Case& tested, std::uint64_t seed) {
  VerilatedDevice device(gen::generate(tested.unit, tested.config, design_name),
                         {.is_optimised = tested.unit == Unit::quant || tested.config.block_size > 4}, seed);
  return Bench(device, tested.unit, tested.config, seed, Pace::stream).run(everything(tested, seed));
}

struct Group {
  std::string title;
  std::vector<std::string> designs = {};
};

std::vector<Group> fraction_groups() {
  Group pairs{"mac: every pair of scales",
              {"mac --scale-mantissa 4 --acc exact", "mac --format nvfp4 --acc exact",
               "mac --format mxint4 --scale-mantissa 4 --acc exact",
               "mac --format mxint4 --scale-mantissa 4 --acc exact --mapping timing --stages 14",
               "mac --block-size 2 --scale-mantissa 4 --mapping timing"}};
  for (const char* scales : {"--scale-mantissa 4", "--format nvfp4", "--format-b nvfp4",
                             "--format nvfp4_e5m3", "--scale-mantissa 4 --format-b nvfp4 --scale-nan",
                             "--scale-bits 4 --scale-bits-b 8 --scale-mantissa-b 4",
                             "--format mxfp8_e4m3 --scale-mantissa 2 --scale-mantissa-b 7"}) {
    for (const char* accumulator : {"fp32", "exact", "truncate"})
      pairs.designs.push_back(fmt::format("mac --block-size 2 {} --acc {}", scales, accumulator));
  }

  Group decoding{"dequant, scale with a fraction: every element, scale and base"};
  for (const char* type : {"fp32", "bf16"}) {
    for (const char* scale :
         {"--format nvfp4", "--format nvfp4_e5m3", "--scale-mantissa 4", "--scale-mantissa 7 --scale-nan",
          "--format mxint8 --scale-bits 3 --scale-mantissa 2", "--format mxint4 --scale-mantissa 4"})
      decoding.designs.push_back(
          fmt::format("dequant --stages 0 --block-size 1 --out-type {} {}", type, scale));
  }

  const std::string alone = "quant --stages 0 --block-size 1 ";
  Group rules{"quant, scale with a fraction: every BF16 value alone",
              {alone + "--format nvfp4", alone + "--format nvfp4_e5m3"}};
  for (const Format& format : formats()) {
    for (const char* scale : {"--scale-mantissa 4", "--scale-mantissa 2 --scale-rule ceil"})
      rules.designs.push_back(fmt::format("{}--format {} {}", alone, format.name, scale));
  }

  Group rounding{"quant, scale with a fraction: every BF16 value at every field"};
  for (const char* options :
       {"--format nvfp4", "--format nvfp4_e5m3", "--scale-mantissa 4",
        "--scale-mantissa 4 --rounding ties-away", "--format mxfp8_e4m3 --scale-mantissa 3",
        "--format mxint4 --scale-mantissa 4", "--format mxint6 --scale-mantissa 4"})
    rounding.designs.push_back(fmt::format("quant --stages 0 --block-size {} {}", lanes, options));
  return {pairs, decoding, rules, rounding};
}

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
  const Group rotating{"quant --rotate: every BF16 value beside a partner at each distance",
                       {"quant --stages 0 --block-size 2 --rotate --format mxint6",
                        "quant --stages 0 --block-size 2 --rotate --format mxint8 --scale-mantissa 4"}};
  const Group adjusting{"adjust: every BF16 value with every gain", {"adjust --stages 0"}};
  Group lanes_of_tiles{"array, mapped for timing: every pair of 4-bit codes"};
  for (const char* elements : {"--format mxfp4", "--zero-gating", "--format mxint4",
                               "--format mxint4 --format-b mxfp4", "--format-b mxint4"})
    lanes_of_tiles.designs.push_back(fmt::format(
        "array --block-size 1 --scale-bits 1 --acc exact --ports 4 --mapping timing {}", elements));
  std::vector<Group> all{products, lanes_of_tiles, decoding, rules, rounding,
                         rotating, adjusting,      fields,   spans};
  for (const Group& group : fraction_groups()) all.push_back(group);
  return all;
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
