// A sweep's advice, its plots and its page.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "explore/report.hpp"
#include "explore/sweep/advice.hpp"

namespace mxhw::explore {

// What the user wants the sweep to choose by.
struct Criteria {
  Analysis analysis;
  double loss_percent = 0;  // used if the report has a workload
};

// What a sweep found out besides area and delay.
struct Measured {
  bool quality = false;
  bool energy = false;
  bool service = false;  // of a model, by engines
};

// Marks the chosen points, and adds the advice to the notes of a tabulated report.
void add_advice(Report& report, const Criteria& criteria);

// By file name: sweep.html, and each of its plots as an SVG file.
std::map<std::string, std::string> sweep_page(const Report& report, const Criteria& criteria);

// The plots that a page will have.
std::vector<std::string> plot_names(const Analysis& analysis, Measured measured);

}  // namespace mxhw::explore
