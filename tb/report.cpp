#include "tb/report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "model/spec/accumulator.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/unit_info.hpp"
#include "support/config_json.hpp"
#include "support/table.hpp"

namespace mxhw::tb {
namespace {

using Json = nlohmann::ordered_json;

std::string count(std::uint64_t number) { return support::grouped(static_cast<std::int64_t>(number)); }

std::string dump(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string mismatch_text(const std::string& mismatch, const std::string& repeat) {
  return fmt::format("MISMATCH {}To repeat it: {}\n", mismatch, repeat);
}

// As in "4-bit scales" or "4-bit and E4M4 scales".
std::string scales_text(const Case& tested) {
  const auto name = [](const detail::OperandSpec& operand) {
    return operand.scale.is_power_of_two() ? fmt::format("{}-bit", operand.scale.bits())
                                           : operand.scale.name();
  };
  const std::string a = name(detail::operand_a(tested.config));
  const std::string b = name(detail::operand_b(tested.config));
  return !detail::unit_info(tested.unit).accumulates() || a == b ? a : fmt::format("{} and {}", a, b);
}

}  // namespace

std::string report_text(const std::vector<Verdict>& verdicts, const SimOptions& options) {
  support::Table table({"Result", "Vectors", "Inputs", "Stalls", "Resets", "Configuration"});
  std::string details;
  std::uint64_t vectors = 0;
  std::size_t failures = 0;
  for (const Verdict& verdict : verdicts) {
    const Counts& counts = verdict.result.counts;
    table.add_row({verdict.result.passed() ? "pass" : "FAIL", counts.vectors,
                   verdict.is_exhaustive ? "all" : "sampled", counts.stalls, counts.resets,
                   verdict.tested.words()});
    vectors += counts.vectors;
    if (verdict.result.passed()) continue;
    ++failures;
    details += "\n" + mismatch_text(verdict.result.mismatch, verdict.repeat);
  }
  const Case& first = verdicts.front().tested;
  const bool has_limit =
      detail::unit_info(first.unit).accumulates() && detail::accumulator_of(first.config).limits_runs();
  if (has_limit && !reaches_max_blocks(first.config, options.vectors)) {
    details += "\nNo run went past --max-blocks: that takes as many --vectors, and at most 262,144 blocks.\n";
  }
  const std::string summary =
      failures == 0 ? fmt::format("The RTL equals the model on {} vectors in {} configuration{}.",
                                  count(vectors), verdicts.size(), verdicts.size() == 1 ? "" : "s")
                    : fmt::format("The RTL differs from the model in {} of {} configurations.", failures,
                                  verdicts.size());
  return fmt::format("{}{}\n{} Seed {}, {}.\n", table.terminal(), details, summary, options.seed,
                     verilator_version());
}

std::string report_json(const std::vector<Verdict>& verdicts, const SimOptions& options) {
  Json results = Json::array();
  bool passed = true;
  for (const Verdict& verdict : verdicts) {
    const Counts& counts = verdict.result.counts;
    passed = passed && verdict.result.passed();
    results.push_back({{"unit", unit_name(verdict.tested.unit)},
                       {"configuration", support::config_to_json(verdict.tested.unit, verdict.tested.config)},
                       {"from_quant", verdict.tested.is_from_quant},
                       {"passed", verdict.result.passed()},
                       {"vectors", counts.vectors},
                       {"exhaustive", verdict.is_exhaustive},
                       {"clocks", counts.clocks},
                       {"stalls", counts.stalls},
                       {"resets", counts.resets},
                       {"mismatch", text_or_null(verdict.result.mismatch)},
                       {"command", verdict.repeat}});
  }
  return dump(
      {{"passed", passed}, {"seed", options.seed}, {"verilator", verilator_version()}, {"results", results}});
}

std::string report_text(const WeightsReport& report) {
  const WeightsResult& result = report.result;
  std::string text =
      fmt::format("{}, seed {}\n{}", report.tested.words(), report.seed, io::describe(report.selection));
  if (!result.mismatch.empty()) return text + mismatch_text(result.mismatch, report.repeat);

  const std::string width = scales_text(report.tested);
  text += fmt::format("The RTL equals the model on {} weight blocks and {} results, with {}{} scales.\n",
                      count(result.blocks), count(result.results), width,
                      result.is_compared ? " and with 8-bit" : "");
  if (!result.is_compared && result.truncated + result.truncated_activations == 0) return text;
  text += fmt::format("Truncated by {} scales: {} weight blocks", width, count(result.truncated));
  if (detail::unit_info(report.tested.unit).accumulates())
    text += fmt::format(", {} activation blocks", count(result.truncated_activations));
  if (!result.is_compared) return text + ".\n";
  if (result.differing == 0)
    return text + fmt::format(".\n{} scales equal 8-bit scales, bit for bit.\n", width);
  text += fmt::format(".\n{} of {} results differ from those with 8-bit scales.\n", count(result.differing),
                      count(result.results));
  return result.passed()
             ? text
             : text + mismatch_text("between the widths, with no block truncated\n", report.repeat);
}

std::string report_json(const WeightsReport& report) {
  const WeightsResult& result = report.result;
  return dump({{"passed", result.passed()},
               {"seed", report.seed},
               {"verilator", verilator_version()},
               {"unit", unit_name(report.tested.unit)},
               {"configuration", support::config_to_json(report.tested.unit, report.tested.config)},
               {"tensors", report.selection.taken.size()},
               {"axis", report.selection.axis_note},
               {"blocks", result.blocks},
               {"truncated", result.truncated},
               {"truncated_activations", result.truncated_activations},
               {"outputs", result.results},
               {"differing_outputs", result.is_compared ? Json(result.differing) : Json()},
               {"mismatch", text_or_null(result.mismatch)},
               {"command", report.repeat}});
}

}  // namespace mxhw::tb
