// What the commands that take `engine` in the place of a unit have in common.
#pragma once

#include <mxhw/engine_config.hpp>

#include "cli/command.hpp"

namespace mxhw::cli {

inline bool is_engine(const Arguments& arguments) { return arguments.text("UNIT") == "engine"; }

// --bus-bits and --buffer-bytes, and the word among the units.
void add_engine_options(Command& command);

// Validated.
EngineConfig read_engine(const Arguments& arguments);

}  // namespace mxhw::cli
