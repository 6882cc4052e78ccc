// The options that choose tensors, for every subcommand that reads them.
#pragma once

#include "checkpoint/weights/selection.hpp"
#include "cli/command.hpp"

namespace mxhw::cli {

// --include, --exclude and --axis.
void declare_selection_options(Command& command);
io::SelectionOptions selection_options(const Arguments& arguments);

// The one tensor of --activations. A file of several layers' is narrowed down as the weights are.
io::BlockedTensor read_activations(const Arguments& arguments);

}  // namespace mxhw::cli
