// The options of `synth --layout`.
#pragma once

#include "cli/command.hpp"
#include "synth/layout/layout.hpp"

namespace mxhw::cli {

void add_layout_options(Command& command);

// Empty without --layout. Adds the process's files to the platform.
std::optional<synth::LayoutOptions> read_layout(const Arguments& arguments, synth::Platform& platform);

}  // namespace mxhw::cli
