#include "checkpoint/analysis/next_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "model/spec/operand.hpp"

namespace mxhw::analysis {
namespace {

// The most that any model of docs/results/model-scales.md needs, for an operand that was not analysed.
constexpr int assumed_weight_exponent_bits = 4;
constexpr int assumed_activation_exponent_bits = 5;

// An exact sum has a bit for each code of both scales. Past 4 and 6 exponent bits, FP32's is the cheaper.
constexpr int most_exact_codes = (1 << 4) + (1 << 6);

Config operand_of(const Report& report, bool is_activations, std::vector<std::string>& reasons) {
  const char* option = is_activations ? "--scale-bits-b" : "--scale-bits";
  if (const Survey* survey = is_activations ? report.activations() : report.weights()) {
    if (is_activations && !survey->main_result().is_nvfp4())
      reasons.push_back(fmt::format("{} comes from the activations, and is a lower bound.", option));
    return survey->main_result().fitted();
  }
  SurveyOptions options = report.surveys.front().options;
  options.is_activations = is_activations;
  Config operand = options.operand();
  operand.block_size = report.surveys.front().main_result().config.block_size;
  if (operand.format.has_float_scale()) return operand;
  const int exponent_bits = is_activations ? assumed_activation_exponent_bits : assumed_weight_exponent_bits;
  operand.scale_bits = std::min(exponent_bits + operand.scale_mantissa, e8m0_bits);
  reasons.push_back(fmt::format("{} {} is an assumption, {}", option, operand.scale_bits,
                                is_activations
                                    ? "because weights say nothing about activations, which often need "
                                      "more bits. To measure them, add --activations FILE."
                                    : "because no weights were analysed."));
  return operand;
}

std::string operand_options(const Config& a, const Config& b) {
  std::string options = fmt::format("--format {}", a.format.name);
  if (b.format != a.format) options += fmt::format(" --format-b {}", b.format.name);
  options += fmt::format(" --block-size {}", a.block_size);
  if (!a.format.has_float_scale()) options += fmt::format(" --scale-bits {}", a.scale_bits);
  if (!b.format.has_float_scale()) options += fmt::format(" --scale-bits-b {}", b.scale_bits);
  if (a.scale_mantissa > 0) options += fmt::format(" --scale-mantissa {}", a.scale_mantissa);
  if (!b.format.has_float_scale() && b.scale_mantissa != a.scale_mantissa)
    options += fmt::format(" --scale-mantissa-b {}", b.scale_mantissa);
  const bool has_mx = !a.format.has_float_scale() || !b.format.has_float_scale();
  return a.scale_nan && has_mx ? options + " --scale-nan" : options;
}

// Empty unless some row is longer than the exact accumulator's default run.
std::string run_length_option(const Report& report, int block_size) {
  constexpr std::uint64_t most_blocks = 1 << 30;
  std::uint64_t longest = 0;
  for (const Survey& survey : report.surveys) {
    for (const io::BlockedTensor& tensor : survey.selection.taken)
      longest = std::max(longest, tensor.blocks_per_row(block_size));
  }
  if (longest <= static_cast<std::uint64_t>(Config{}.max_blocks)) return "";
  return fmt::format(" --max-blocks {}", std::bit_ceil(std::min(longest, most_blocks)));
}

}  // namespace

NextSteps next_steps(const Report& report) {
  std::vector<std::string> assumptions;
  const Config a = operand_of(report, false, assumptions);
  const Config b = operand_of(report, true, assumptions);
  const std::string operands = operand_options(a, b);

  NextSteps steps;
  std::string design = operands;
  if (codes_held(a) + codes_held(b) <= most_exact_codes) {
    steps.reasons.emplace_back(
        "A short exponent makes an exact accumulator small, and a tile of those does more work for its area "
        "than "
        "one that sums in FP32.");
    design += " --acc exact" + run_length_option(report, a.block_size);
  } else {
    steps.reasons.emplace_back(
        "These scales range too widely for an exact accumulator to pay, so this tile sums in FP32, where a "
        "narrow "
        "scale saves storage but no area.");
  }
  steps.reasons.insert(steps.reasons.end(), assumptions.begin(), assumptions.end());

  // `compare` sets narrow powers of two against E8M0.
  const bool is_comparable = detail::scale_of(a).is_power_of_two() && detail::scale_of(b).is_power_of_two();
  steps.commands = {fmt::format("mxhw gen array {} --name mx_tile -o mx_tile", design),
                    is_comparable ? "mxhw compare " + operands : "mxhw synth array " + design};
  return steps;
}

}  // namespace mxhw::analysis
