// A sweep's plots and its page.
#pragma once

#include <map>
#include <string>

#include "synth/reports/advice.hpp"
#include "synth/reports/report.hpp"

namespace mxhw::synth {

// By file name: sweep.html, and each of its plots as an SVG file.
std::map<std::string, std::string> sweep_page(const Report& report, const Analysis& analysis);

}  // namespace mxhw::synth
