// Which design of a sweep is the cheapest for the quality that a user needs.
#pragma once

#include <string>
#include <vector>

#include "explore/report.hpp"

namespace mxhw::explore {

// Gives each point the quality of its arithmetic, and an engine its service of the model.
void add_qualities(Report& report, const Workload& workload, const Qualities& qualities);

// The points that no other beats in both work for the area and loss, from the one that does the most work.
std::vector<const Result*> quality_front(const std::vector<Result>& results);

// Of the points whose perplexity is at most so many percent above FP32's, the one that does the most work for
// its area, or null.
const Result* cheapest_within(const std::vector<Result>& results, double loss_percent);

// What casts doubt on the figures, and which points the choice leaves out. Each line starts with "Warning".
std::vector<std::string> warnings_of(const Report& report);

// Names that point, or says why there is none, and what the choice rests on. The report must have a workload.
std::vector<std::string> quality_advice(const Report& report, double loss_percent);

}  // namespace mxhw::explore
