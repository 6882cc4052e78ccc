// --clock-mhz, for the commands that build one design.
#pragma once

#include <optional>

#include "cli/command.hpp"
#include "export/package.hpp"

namespace mxhw::cli {

// --clock-mhz and the options of the flow.
void add_clock_options(Command& command);

// Empty without --clock-mhz. Throws Error if --stages was given too.
std::optional<double> read_clock_mhz(const Arguments& arguments);

struct Clocked {
  Config config;
  std::optional<package::Clock> clock = {};
};

// arguments.config(), with the stages that --clock-mhz asks for, if it was given. Says which on standard
// error.
Clocked clocked(const Arguments& arguments);
inline Config clocked_config(const Arguments& arguments) { return clocked(arguments).config; }

}  // namespace mxhw::cli
