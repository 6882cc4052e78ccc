// Chooses a pipeline's depth from a clock frequency.
#pragma once

#include <functional>
#include <string_view>

#include "synth/flow/flow.hpp"

namespace mxhw::synth {

// The fewest stages, 1 or more, whose longest path fits the period. Throws Error, naming that path and ending
// with `advice`, if none does. `estimate_at` is cheap, and roughly in proportion to the path: it rules out
// the hopeless depths.
int fewest_stages(double mhz, const std::function<LongestPath(int stages)>& path_at,
                  const std::function<double(int stages)>& estimate_at, std::string_view advice = "");

// The same for a design, whose own stages are ignored, with every delay from OpenSTA.
int fewest_stages(const Flow& flow, Point point, double mhz, bool by_module = false);

}  // namespace mxhw::synth
