#include "explore/sweep/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "explore/metrics.hpp"
#include "explore/sweep/sweep_table.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"

namespace mxhw::explore {
namespace {

double figure(const Result& result, std::string_view key) { return metric(key).of(result).value_or(0); }

std::string shown(const Result& result, std::string_view key) {
  return metric(key).cell(figure(result, key)).shown;
}

std::string described(const std::vector<Result>& results, const Result& result) {
  const std::size_t index = &result - results.data();
  const std::string work =
      result.service
          ? fmt::format("{} tokens a second from {:.2f} mm2, {} mJ a token", shown(result, "tokens_per_s"),
                        figure(result, "timed_area") / 1e6, shown(result, "energy_per_token_mj"))
          : shown(result, "gops_per_mm2") + " GOPS/mm2";
  return fmt::format("point {} ({}){}, with {} and a loss of {}", index + 1, point_names(results)[index],
                     in_mode(result), work, shown(result, "loss_percent"));
}

std::string serving_sentence(const Serving& serving) {
  return fmt::format(
      "The loss is that of the compiled model, with attention and the head, which take an engine's widest "
      "formats. "
      "Tokens are those of a reply of {}, which also bear the time and energy of a prompt of {}. Memory "
      "answers after "
      "{} clocks and takes {:g} pJ a bit, and the host does {:g} billion operations a second.",
      support::grouped(serving.reply_tokens), support::grouped(serving.usage.prompt_tokens),
      serving.usage.latency, serving.system.memory_pj_per_bit, serving.system.host_gops);
}

std::string compile_command(const Workload& workload, const Serving& serving, const Point& point) {
  const std::string options = detail::option_string(Unit::engine, point.config);
  return fmt::format("mxhw compile {}{}{} --text {} --tokens {} --context {} --prompt-tokens {} -o compiled",
                     support::shell_quote(workload.model), options.empty() ? "" : " ", options,
                     support::shell_quote(workload.tuning_text), workload.tuning_tokens,
                     serving.usage.prompt_tokens + serving.reply_tokens, serving.usage.prompt_tokens);
}

void add_service(Result& result, const Workload& workload, const Serving& serving) {
  try {
    result.service = serve(serving, result, support::core_count());
    result.service->command = compile_command(workload, serving, result.point);
  } catch (const Error& error) {
    result.error = error.what();
  }
}

void add_close_calls(std::vector<std::string>& lines, const std::vector<Result>& results, const Result* best,
                     double limit) {
  for (const Result* result : quality_front(results)) {
    if (std::abs(figure(*result, "loss_percent") - limit) < figure(*result, "loss_error_percent")) {
      lines.push_back(
          fmt::format("Point {} is within a standard error of the limit: more tokens could move it across.",
                      result - results.data() + 1));
    }
    if (result == best) break;
  }
}

std::string workload_sentence(const Report& report, const Workload& workload) {
  std::string sentence =
      fmt::format("Loss is the rise in the perplexity of {} on the first {} tokens of {}, in windows of {}",
                  workload.model_name(), support::grouped(workload.tokens),
                  std::filesystem::path(workload.text).filename().string(), workload.context);
  for (const Result& result : report.results) {
    if (!result.quality || !result.quality->reference_perplexity) continue;
    sentence += fmt::format(", over FP32's {:.2f}", *result.quality->reference_perplexity);
    break;
  }
  sentence += ". Its error is one standard error across the windows.";
  if (workload.tuning_text.empty()) return sentence;
  return fmt::format("{} Each arithmetic was tuned on the first {} tokens of {}.", sentence,
                     support::grouped(workload.tuning_tokens),
                     std::filesystem::path(workload.tuning_text).filename().string());
}

}  // namespace

void add_qualities(Report& report, const Workload& workload, const Qualities& qualities) {
  report.workload = workload;
  for (Result& result : report.results) {
    const auto arithmetic = arithmetic_of(result.point);
    if (!arithmetic) continue;
    const Quality& quality = qualities.at(*arithmetic);
    if (quality.error.empty()) {
      result.quality = quality;
      result.warnings.insert(result.warnings.end(), quality.warnings.begin(), quality.warnings.end());
      if (quality.tokens > 0) report.workload->tokens = quality.tokens;
    } else if (!result.failed()) {
      result.error = fmt::format("its quality is unknown: {}", quality.error);
    }
    if (workload.serving && !result.failed()) add_service(result, workload, *workload.serving);
  }
}

std::vector<const Result*> quality_front(const std::vector<Result>& results) {
  return pareto_front(results, work_metric(results), metric("loss_percent"));
}

const Result* cheapest_within(const std::vector<Result>& results, double loss_percent) {
  for (const Result* result : quality_front(results)) {
    if (figure(*result, "loss_percent") <= loss_percent) return result;
  }
  return nullptr;
}

std::vector<std::string> warnings_of(const Report& report) {
  const std::vector<Result>& results = report.results;
  std::vector<std::string> lines;
  const auto warn = [&](std::string_view warning, const std::function<bool(const Result&)>& holds) {
    if (std::ranges::none_of(results, holds)) return;
    const bool is_general = std::ranges::all_of(results, holds);
    lines.push_back(
        fmt::format("Warning{}: {}", is_general ? "" : ", for " + points_where(results, holds), warning));
  };
  std::set<std::string> seen;
  for (const Result& result : results) {
    for (const std::string& warning : result.warnings) {
      if (!seen.insert(warning).second) continue;
      warn(warning, [&](const Result& one) { return std::ranges::count(one.warnings, warning) > 0; });
    }
  }
  if (!report.workload) return lines;
  warn("a design that failed is left out of the choice", &Result::failed);
  warn("mxhw eval does not model --scale-adapter narrow, so such a design is left out of the choice",
       [](const Result& one) { return !one.failed() && !one.quality; });
  warn(
      "the perplexity is not finite, so the design is left out of the choice; if a row of the model has more "
      "blocks than --max-blocks, raise that",
      [](const Result& one) { return !one.failed() && one.quality && !one.quality->perplexity; });
  return lines;
}

std::vector<std::string> quality_advice(const Report& report, double loss_percent) {
  const std::vector<Result>& results = report.results;
  const std::vector<const Result*> front = quality_front(results);
  const Result* best = cheapest_within(results, loss_percent);
  std::vector<std::string> lines;
  if (best != nullptr) {
    lines = {fmt::format("Within a loss of {:g}%, the cheapest design is {}: {}", loss_percent,
                         described(results, *best), best->command())};
  } else if (front.empty()) {
    lines = {"No design of this sweep has both a cost and a finite perplexity."};
  } else {
    lines = {fmt::format("No design of this sweep is within a loss of {:g}%. The nearest is {}: {}",
                         loss_percent, described(results, *front.back()), front.back()->command())};
  }
  add_close_calls(lines, results, best, loss_percent);
  if (best != nullptr) {
    lines.push_back(fmt::format("Cheapest means the most work for the area. Its arithmetic is {}.",
                                arithmetic_of(best->point).value_or("")));
  }
  lines.push_back(workload_sentence(report, report.workload.value_or(Workload{})));
  if (report.workload && report.workload->serving)
    lines.push_back(serving_sentence(*report.workload->serving));
  return lines;
}

}  // namespace mxhw::explore
