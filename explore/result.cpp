#include "explore/result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/parallel.hpp"
#include "support/progress.hpp"

namespace mxhw::explore {

std::vector<std::string> distinct_arithmetics(const std::vector<Request>& requests) {
  std::vector<std::string> all;
  for (const Request& request : requests) {
    const auto arithmetic = arithmetic_of(request.point);
    if (arithmetic && std::ranges::count(all, *arithmetic) == 0) all.push_back(*arithmetic);
  }
  return all;
}

std::vector<Result> evaluate_all(const Flow& flow, const std::vector<Request>& requests, const Study& study,
                                 int jobs) {
  std::vector<Result> results(requests.size());
  support::Progress progress(fmt::format("Synthesising {} designs", requests.size()), requests.size());
  const auto work = [&](std::size_t index, int /*worker*/) {
    Study own = study;
    if (requests[index].by_module) {
      own.by_module = true;
      own.reorderings = 0;
    }
    const Result& result = results[index] = {evaluate(flow, requests[index], own), requests[index].label};
    if (result.failed()) progress.note(fmt::format("{} failed: {}", result.point.arguments(), result.error));
    progress.advance();
  };
  support::parallel_for(requests.size(), work, jobs);
  return results;
}

bool within_noise(const Result& a, const Result& b) {
  if (a.noise.empty() || b.noise.empty()) return false;
  const auto spread = [](const synth::Noise& noise) {
    return noise.at("area").greatest - noise.at("area").least;
  };
  return std::abs(a.figures.area - b.figures.area) <= std::max(spread(a.noise), spread(b.noise));
}

}  // namespace mxhw::explore
