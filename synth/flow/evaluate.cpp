#include "synth/flow/evaluate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mxhw/version.hpp>

#include "support/cache.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/progress.hpp"
#include "synth/flow/clock.hpp"

namespace mxhw::synth {
namespace {

std::uint64_t simulate_once(const gen::Design& design, const Study& study) {
  std::vector<std::string_view> key = {version()};
  for (const gen::Source& source : design.sources) key.push_back(source.text);
  return std::stoull(
      support::remembered("checked", key, [&] { return std::to_string(study.simulate(design)); }));
}

Noise measure_noise(const Flow& flow, const gen::Design& design, const Figures& given, int reorderings) {
  Noise noise{given.area, given.area, given.path.delay_ns, given.path.delay_ns};
  for (int order = 1; order <= reorderings; ++order) {
    const Figures figures = flow.measure(design, order);
    noise.least_area = std::min(noise.least_area, figures.area);
    noise.greatest_area = std::max(noise.greatest_area, figures.area);
    noise.least_delay_ns = std::min(noise.least_delay_ns, figures.path.delay_ns);
    noise.greatest_delay_ns = std::max(noise.greatest_delay_ns, figures.path.delay_ns);
  }
  return noise;
}

void fill(Result& result, const Flow& flow, const Study& study) {
  Point& point = result.point;
  if (result.clock_mhz) point.config.stages = fewest_stages(flow, point, *result.clock_mhz, study.by_module);
  const gen::Design design = point.design();
  if (study.simulate) result.vectors = simulate_once(design, study);
  result.by_module = study.by_module;
  result.figures = study.by_module ? flow.measure_by_module(point) : flow.measure(design);
  if (study.parts) result.parts = flow.parts(point, result.figures);
  if (study.reorderings > 0) result.noise = measure_noise(flow, design, result.figures, study.reorderings);
  if (study.fpga) result.fpga = fpga_counts(flow.tools(), design);
}

}  // namespace

Result evaluate(const Flow& flow, const Request& request, const Study& study) {
  Result result{request.point, request.clock_mhz};
  try {
    fill(result, flow, study);
    return result;
  } catch (const support::ToolError& error) {
    return {result.point, request.clock_mhz, error.what(), error.log()};
  } catch (const std::exception& error) {
    return {result.point, request.clock_mhz, error.what()};
  }
}

std::vector<Result> evaluate_all(const Flow& flow, const std::vector<Request>& requests, const Study& study,
                                 int jobs) {
  std::vector<Result> results(requests.size());
  support::Progress progress(fmt::format("Synthesising {} designs", requests.size()), requests.size());
  const auto work = [&](std::size_t index, int /*worker*/) {
    const Result& result = results[index] = evaluate(flow, requests[index], study);
    if (result.failed()) progress.note(fmt::format("{} failed: {}", result.point.arguments(), result.error));
    progress.advance();
  };
  support::parallel_for(requests.size(), work, jobs);
  return results;
}

std::vector<Result> evaluate_all(const Flow& flow, const std::vector<Point>& points, const Study& study,
                                 int jobs) {
  std::vector<Request> requests;
  requests.reserve(points.size());
  for (const Point& point : points) requests.push_back({point});
  return evaluate_all(flow, requests, study, jobs);
}

bool within_noise(const Result& a, const Result& b) {
  if (!a.noise || !b.noise) return false;
  const auto spread = [](const Noise& noise) { return noise.greatest_area - noise.least_area; };
  return std::abs(a.figures.area - b.figures.area) <= std::max(spread(*a.noise), spread(*b.noise));
}

}  // namespace mxhw::synth
