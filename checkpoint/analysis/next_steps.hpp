// The design that gains from the widths found, as the commands that build and price it.
#pragma once

#include <string>
#include <vector>

#include "checkpoint/analysis/report.hpp"

namespace mxhw::analysis {

struct NextSteps {
  std::vector<std::string> reasons;
  std::vector<std::string> commands;
};

NextSteps next_steps(const Report& report);

}  // namespace mxhw::analysis
