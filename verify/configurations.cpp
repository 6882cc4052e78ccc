// Lint and co-simulation, of random configurations and of the presets.
#include <fmt/format.h>

#include <bit>
#include <map>
#include <set>

#include "model/spec/accumulator.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/options.hpp"
#include "model/spec/unit_info.hpp"
#include "support/table.hpp"
#include "verify/lint.hpp"
#include "verify/parts.hpp"

namespace mxhw::tb {
namespace {

constexpr std::size_t random_count = 500;
constexpr std::uint64_t random_vectors = 3000;

// The Verilog must also be right in a user's own Verilator bench, with every default pass on.
const BuildOptions as_users_build{.is_cached = false, .merges_bit_operations = true};

void draw_tile(Config& config, Random& random) {
  config.rows = random.between(1, 3);
  config.cols = random.between(1, 3);
  do {
    config.ports = random.between(1, config.rows * config.cols);
  } while (config.rows * config.cols % config.ports != 0);
  if (!detail::accumulator_of(config).is_exact && random.one_in(2))
    config.interleave = random.any_magnitude(16);
}

// Gives each operand NVFP4's scale or, where it has the bits, most often a mantissa.
void draw_fractions(Config& config, Random& random) {
  config.scale_adapter = ScaleAdapter::none;
  const auto drawn = [&random](Config operand) {
    if (random.one_in(3)) operand.format = random.pick(float_scaled_formats());
    if (operand.format.has_float_scale() || random.one_in(4)) operand.scale_bits = 8;
    if (!operand.format.has_float_scale()) operand.scale_mantissa = random.below(operand.scale_bits);
    return operand;
  };
  const Config b = drawn(config.operand_b());
  config = drawn(config);
  if (!config.format_b && !config.scale_bits_b) return;
  config.format_b = b.format;
  config.scale_bits_b = b.scale_bits;
  config.scale_mantissa_b = b.scale_mantissa;
}

// A GPU's sums take only what its instructions do.
void draw_gpu(Config& config, Random& random) {
  const auto draw_float = [&] {
    return random.pick({mxfp4, mxfp6_e2m3, mxfp6_e3m2, mxfp8_e4m3, mxfp8_e5m2});
  };
  const Config usual;
  config.acc = Accumulator::blackwell;
  config.format = random.one_in(2) ? random.pick({mxfp4, nvfp4}) : draw_float();
  config.format_b = config.format.bits == 4 && (config.format == nvfp4 || random.percent(70)) ? config.format
                                                                                              : draw_float();
  const bool is_fp4 = config.format.bits + config.format_b->bits == 8;
  config.block_size = config.format == nvfp4 || (is_fp4 && random.one_in(2)) ? 16 : 32;
  config.scale_bits_b = config.scale_bits = usual.scale_bits;
  config.scale_mantissa_b = config.scale_mantissa = usual.scale_mantissa;
  config.scale_rule = usual.scale_rule;
  config.scale_adapter = usual.scale_adapter;
  config.more_formats = config.more_formats_b = usual.more_formats;
  config.double_rate = false;
}

// Lists some more formats after an operand's first.
MoreFormats draw_list(const Format& first, Random& random) {
  MoreFormats more{};
  std::size_t count = 0;
  for (const Format& format : formats()) {
    if (!first.has_float_scale() && format != first && random.one_in(2)) more[count++] = &format;
  }
  return more;
}

void draw_interface(Config& config, Random& random) {
  if (config.stages > 0 && random.one_in(2)) config.handshake = HandshakeStyle::registered;
  config.reset = random.pick(
      {ResetStyle::async_low, ResetStyle::async_high, ResetStyle::sync_low, ResetStyle::sync_high});
  config.double_buffer = random.one_in(2);
  config.clock_gating = random.one_in(3);
  config.idle_gating = random.one_in(3);
  config.zero_gating = random.one_in(3);
  config.mapping = random.pick({Mapping::area, Mapping::timing});
  if (random.one_in(2)) return;
  config.more_formats = draw_list(config.format, random);
  if (config.format_b) config.more_formats_b = draw_list(*config.format_b, random);
  const auto has_room = [](const detail::OperandSpec& operand) {
    return operand.element_bits() == 8 && std::ranges::count(operand.formats(), mxfp4) > 0;
  };
  config.double_rate = detail::accumulator_of(config).is_exact && has_room(detail::operand_a(config)) &&
                       has_room(detail::operand_b(config));
}

}  // namespace

Config random_config(Unit unit, Random& random) {
  const bool has_state = detail::unit_info(unit).has_state;
  Config config;
  config.format = random.pick(formats());
  if (random.one_in(2)) config.format_b = random.pick(formats());
  config.block_size = random.any_magnitude(max_block_size);
  config.scale_bits = random.one_in(5) ? 8 : random.between(1, 7);
  if (random.one_in(2)) config.scale_bits_b = random.between(1, 8);
  config.scale_nan = random.one_in(3);
  config.scale_rule = random.pick({ScaleRule::floor, ScaleRule::ceil, ScaleRule::even, ScaleRule::rceil});
  config.rounding = random.pick({Rounding::ties_even, Rounding::ties_away, Rounding::ties_zero});
  config.overflow = random.pick({Overflow::saturate, Overflow::special});
  config.anchor = random.pick({Anchor::top, Anchor::bottom});
  config.in_type = random.pick({FloatType::fp32, FloatType::bf16});
  config.out_type = random.pick({FloatType::fp32, FloatType::bf16});
  config.acc = random.pick({Accumulator::fp32, Accumulator::exact, Accumulator::truncate});
  config.max_blocks = random.any_magnitude(random.one_in(10) ? 1 << 30 : 600);
  if (random.one_in(3))
    config.scale_adapter = has_state && random.one_in(2) ? ScaleAdapter::narrow : ScaleAdapter::widen;
  config.stages = random.any_magnitude(random.one_in(20) ? 64 : 9) - (has_state ? 0 : 1);
  if (detail::unit_info(unit).has_elements() && random.percent(40)) draw_fractions(config, random);
  if (config.format.has_float_scale()) config.scale_rule = Config{}.scale_rule;
  if (unit == Unit::array) draw_tile(config, random);
  if (random.percent(40)) draw_interface(config, random);
  if (unit == Unit::quant && random.one_in(3)) {
    config.rotate = true;
    config.block_size = static_cast<int>(std::bit_floor(static_cast<unsigned>(config.block_size)));
  }
  if (detail::unit_info(unit).accumulates() && random.one_in(8)) draw_gpu(config, random);
  return config;
}

namespace {

// Roughly the bits of logic, and so the time to build it.
int size(Unit unit, const Config& config) {
  const int cells = unit == Unit::array ? config.rows * config.cols : 1;
  return cells * (config.block_size + config.interleave + config.stages / 4) * detail::term_bits(config);
}

// Most are small: a large design takes ten times as long, and differs only in the size of its trees.
Case random_case(Random& random) {
  const Unit unit = random.one_in(2) ? random.pick(detail::units_without_bus())
                                     : random.pick({Unit::quant, Unit::mac, Unit::mac, Unit::array});
  const int largest = random.one_in(10) ? 5000 : 500;
  Config config;
  do {
    config = random_config(unit, random);
  } while (size(unit, config) > largest);
  // Through its words, so that the options which do not apply are those of the repeat command.
  return parse_case(detail::design_words(unit, config));
}

struct Outcome {
  std::string complaints;
  Verdict verdict;
};

Outcome lint_and_simulate(const Case& tested, const std::string& yosys_pass, const SimOptions& options) {
  try {
    return {lint(gen::generate(tested.unit, tested.config, design_name), yosys_pass),
            run_case(tested, options)};
  } catch (const std::exception& error) {
    return {error.what(),
            {.tested = tested,
             .result = {{}, "not simulated\n"},
             .repeat = repeat_command(tested.words(), options)}};
  }
}

bool verify(const Plan& plan, const std::vector<Case>& cases, const std::string& yosys_pass,
            const SimOptions& options) {
  const auto outcomes = for_each_case(plan, "Linting and co-simulating", cases, [&](const Case& each) {
    return lint_and_simulate(each, yosys_pass, options);
  });
  struct Tally {
    int designs = 0, clean = 0, equal = 0;
    std::uint64_t vectors = 0;
  };
  std::map<Unit, Tally> tallies;
  Tally total;
  for (const auto& [complaints, verdict] : outcomes) {
    const bool is_clean = expect_none(verdict.tested, complaints);
    const bool is_equal = verdict.result.passed();
    if (!is_equal) expect_none(verdict.tested, verdict.result.mismatch + "To repeat it: " + verdict.repeat);
    for (Tally* tally : {&tallies[verdict.tested.unit], &total}) {
      ++tally->designs;
      tally->clean += is_clean ? 1 : 0;
      tally->equal += is_equal ? 1 : 0;
      tally->vectors += verdict.result.counts.vectors;
    }
  }

  support::Table table({"Unit", "Designs", "Lint clean", "Equal to the model", "Vectors"});
  const auto add_row = [&](std::string_view name, const Tally& tally) {
    table.add_row({name, tally.designs, tally.clean, tally.equal, tally.vectors});
  };
  for (const auto& [unit, tally] : tallies) add_row(unit_name(unit), tally);
  add_row("all", total);
  fmt::print("{}{}; {}", table.terminal(), verilator_version(), support::run_checked({{"yosys", "-V"}}));
  return total.clean == total.designs && total.equal == total.designs;
}

}  // namespace

bool verify_random_configurations(const Plan& plan) {
  Random random(plan.seed);
  std::vector<Case> cases;
  for (std::set<std::string> seen; cases.size() < random_count;) {
    const Case drawn = random_case(random);
    if (seen.insert(drawn.words()).second) cases.push_back(drawn);
  }
  return verify(plan, plan.choose(cases, 8), "proc",
                {.seed = plan.seed, .vectors = random_vectors, .build = as_users_build});
}

bool verify_presets(const Plan& plan) {
  return verify(plan, plan.choose(preset_cases(plan), 2), "synth -noabc",
                {.seed = plan.seed, .build = as_users_build});
}

}  // namespace mxhw::tb
