// `mxhw sim` of a design with a bus, which is given jobs in place of vectors.
#pragma once

#include "cli/command.hpp"
#include "tb/suite.hpp"

namespace mxhw::cli {

void add_job_options(Command& command);

// Returns the exit status.
int simulate_jobs(const Arguments& arguments, const tb::Case& tested, tb::SimOptions options);

}  // namespace mxhw::cli
