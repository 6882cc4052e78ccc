// `mxhw sim engine`.
#pragma once

#include "cli/command.hpp"
#include "tb/simulate.hpp"

namespace mxhw::cli {

void add_job_options(Command& command);

// Returns the exit status.
int simulate_engine(const Arguments& arguments, const tb::SimOptions& options);

}  // namespace mxhw::cli
