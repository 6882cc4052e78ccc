#include "explore/sweep/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "explore/metrics.hpp"
#include "explore/sweep/sweep_table.hpp"

namespace mxhw::explore {
namespace {

double figure(const Result& result, std::string_view key) { return metric(key).of(result).value_or(0); }

std::string shown(const Result& result, std::string_view key) {
  return metric(key).cell(figure(result, key)).shown;
}

std::string described(const std::vector<Result>& results, const Result& result) {
  const std::size_t index = &result - results.data();
  return fmt::format("point {} ({}), with {} GOPS/mm2 and a loss of {}", index + 1,
                     point_names(results)[index], shown(result, "gops_per_mm2"),
                     shown(result, "loss_percent"));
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
                  workload.model, support::grouped(workload.tokens),
                  std::filesystem::path(workload.text).filename().string(), workload.context);
  for (const Result& result : report.results) {
    if (!result.quality || !result.quality->reference_perplexity) continue;
    sentence += fmt::format(", over FP32's {:.2f}", *result.quality->reference_perplexity);
    break;
  }
  return sentence + ". Its error is one standard error across the windows.";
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
    } else if (!result.failed()) {
      result.error = fmt::format("its quality is unknown: {}", quality.error);
    }
  }
}

std::vector<const Result*> quality_front(const std::vector<Result>& results) {
  return pareto_front(results, metric("gops_per_mm2"), metric("loss_percent"));
}

const Result* cheapest_within(const std::vector<Result>& results, double loss_percent) {
  for (const Result* result : quality_front(results)) {
    if (figure(*result, "loss_percent") <= loss_percent) return result;
  }
  return nullptr;
}

std::vector<std::string> quality_advice(const Report& report, double loss_percent) {
  const std::vector<Result>& results = report.results;
  const std::vector<const Result*> front = quality_front(results);
  const Result* best = cheapest_within(results, loss_percent);
  std::vector<std::string> lines;
  if (best != nullptr) {
    lines = {fmt::format("Within a loss of {:g}%, the cheapest design is {}: {}", loss_percent,
                         described(results, *best), best->point.gen_command()),
             fmt::format("Cheapest means the most work for the area. Its arithmetic is {}.",
                         arithmetic_of(best->point).value_or(""))};
  } else if (front.empty()) {
    lines = {"No design of this sweep has both a cost and a finite perplexity."};
  } else {
    lines = {fmt::format("No design of this sweep is within a loss of {:g}%. The nearest is {}: {}",
                         loss_percent, described(results, *front.back()), front.back()->point.gen_command())};
  }
  add_close_calls(lines, results, best, loss_percent);
  lines.push_back(workload_sentence(report, report.workload.value_or(Workload{})));

  const auto leave_out = [&](std::string_view reason, const auto& holds) {
    const auto count =
        std::ranges::count_if(results, [&](const Result& one) { return !one.failed() && holds(one); });
    if (count > 0) lines.push_back(fmt::format("Left out, as {}: {} of the points.", reason, count));
  };
  leave_out("mxhw eval does not model --scale-adapter narrow",
            [](const Result& one) { return !one.quality; });
  leave_out("the perplexity is not finite, as when a row has more blocks than --max-blocks",
            [](const Result& one) { return one.quality && !one.quality->perplexity; });
  return lines;
}

}  // namespace mxhw::explore
