// What lies round an engine that runs a model: options that `compile` and `sweep` share.
#pragma once

#include "cli/command.hpp"
#include "compile/cost.hpp"

namespace mxhw::cli {

inline constexpr int most_model_tokens = 1 << 24;

// --prompt-tokens, --latency, --memory-pj-per-bit and --host-gops.
void add_system_options(Command& command);
compile::System read_system(const Arguments& arguments);
// With no context.
compile::Usage read_usage(const Arguments& arguments);

}  // namespace mxhw::cli
