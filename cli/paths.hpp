#pragma once

#include "cli/command.hpp"
#include "support/file_guard.hpp"

namespace mxhw::cli {

// Tells the guard of every path on the command line. Throws Error if an output would replace an input or
// another output.
void guard_paths(const Command& command, const Arguments& arguments, support::FileGuard& guard);

}  // namespace mxhw::cli
