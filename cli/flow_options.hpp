// Options that the commands which synthesise have in common.
#pragma once

#include "cli/command.hpp"
#include "synth/flow/evaluate.hpp"

namespace mxhw::cli {

// --liberty, --add-liberty and --time-limit.
void add_flow_options(Command& command);
synth::Platform read_platform(const Arguments& arguments);
std::chrono::seconds read_time_limit(const Arguments& arguments);
synth::Flow read_flow(const Arguments& arguments);

// --noise, --fpga, --by-module, --run-length, and --energy with its data.
void add_study_options(Command& command);
synth::Study read_study(const Arguments& arguments);
int read_run_length(const Arguments& arguments);

}  // namespace mxhw::cli
