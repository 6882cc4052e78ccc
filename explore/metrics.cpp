#include "explore/metrics.hpp"

#include <algorithm>

namespace mxhw::explore {
namespace {

using support::Cell;
using Value = Metric::Value;

auto of_quality(Value Quality::*figure) {
  return [=](const Result& result) { return result.quality ? *result.quality.*figure : Value(); };
}

auto percent_of_reference(Value Quality::*figure, double less = 0) {
  return [=](const Result& result) {
    const Value value = of_quality(figure)(result);
    const Value reference = of_quality(&Quality::reference_perplexity)(result);
    return value && reference ? 100 * *value / *reference - less : Value();
  };
}

Cell one_decimal(double number) { return Cell::fixed(number, 1); }
Cell two_decimals(double number) { return Cell::fixed(number, 2); }
Cell three_decimals(double number) { return Cell::fixed(number, 3); }
Cell percentage(double number) { return Cell::fixed(number, 1, "%"); }

}  // namespace

const std::vector<Metric>& quality_metrics() {
  static const std::vector<Metric> all = {
      {"bits_per_weight", "Bits/weight", of_quality(&Quality::bits_per_weight), two_decimals},
      {"perplexity", "Perplexity", of_quality(&Quality::perplexity), two_decimals},
      {"loss_percent", "Loss", percent_of_reference(&Quality::perplexity, 100), percentage},
      {"loss_error_percent", "Its error", percent_of_reference(&Quality::perplexity_error), percentage},
      {"kl", "KL", of_quality(&Quality::kl), three_decimals},
      {"untuned_loss_percent", "Untuned loss", percent_of_reference(&Quality::untuned_perplexity, 100),
       percentage},
      {"untuned_kl", "Untuned KL", of_quality(&Quality::untuned_kl), three_decimals}};
  return all;
}

const std::vector<Metric>& service_metrics() {
  const auto of_service = [](double Service::*figure) {
    return [=](const Result& result) { return result.service ? *result.service.*figure : Value(); };
  };
  const auto for_the_area = [](const Result& result) {
    const std::optional<double> area = result.figures.timed_area;
    return result.service && area ? result.service->tokens_per_s / *area * 1e6 : Value();
  };
  static const std::vector<Metric> all = {
      {"tokens_per_s", "Tokens/s", of_service(&Service::tokens_per_s), one_decimal, Metric::Better::higher},
      {"tokens_per_s_per_mm2", "Tokens/s/mm2", for_the_area, two_decimals, Metric::Better::higher},
      {"energy_per_token_mj", "mJ/token", of_service(&Service::energy_mj), two_decimals}};
  return all;
}

bool serves_a_model(const std::vector<Result>& results) {
  return std::ranges::any_of(results, [](const Result& result) { return result.service.has_value(); });
}

Metric work_metric(const std::vector<Result>& results) {
  return metric(serves_a_model(results) ? "tokens_per_s_per_mm2" : "gops_per_mm2");
}

Metric metric(std::string_view key) {
  for (const std::vector<Metric>* group : {&quality_metrics(), &service_metrics()}) {
    if (const auto own = std::ranges::find(*group, key, &Metric::key); own != group->end()) return *own;
  }
  const synth::Metric& one = synth::metric(key);
  return {one.key, one.heading, [&one](const Result& result) { return one.of(result); }, one.cell,
          one.better};
}

std::vector<const Result*> pareto_front(const std::vector<Result>& results, const Metric& first,
                                        const Metric& second) {
  const auto as_cost = [](const Metric& one, double value) {
    return one.better == Metric::Better::lower ? value : -value;
  };
  std::vector<std::pair<std::pair<double, double>, const Result*>> ranked;
  for (const Result& result : results) {
    const Value a = first.of(result);
    const Value b = second.of(result);
    if (a && b) ranked.push_back({{as_cost(first, *a), as_cost(second, *b)}, &result});
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<const Result*> front;
  std::pair<double, double> last;
  for (const auto& [costs, result] : ranked) {
    if (!front.empty() && costs != last && costs.second >= last.second) continue;
    front.push_back(result);
    last = costs;
  }
  return front;
}

}  // namespace mxhw::explore
