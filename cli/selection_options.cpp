#include "cli/selection_options.hpp"

#include <fmt/format.h>

#include <mxhw/error.hpp>

#include "checkpoint/tensors/limits.hpp"

namespace mxhw::cli {

void declare_selection_options(Command& command) {
  command.option("include", "PATTERN",
                 "Take only the tensors that match, such as 'mlp' or 'h.1?'; may be repeated");
  command.option("exclude", "PATTERN", "Leave out the tensors that match; may be repeated");
  command.option("axis", "N",
                 "The axis that blocks run along (default: each weight's input axis, or else the last)");
}

io::SelectionOptions selection_options(const Arguments& arguments) {
  constexpr auto rank = static_cast<std::int64_t>(io::max_rank);
  io::SelectionOptions options{arguments.all("include"), arguments.all("exclude"), {}};
  if (arguments.has("axis")) options.axis = static_cast<int>(arguments.integer("axis", -rank, rank - 1));
  return options;
}

io::BlockedTensor read_activations(const Arguments& arguments) {
  const io::Input input = io::open_input(arguments.text("activations"));
  io::SelectionOptions options =
      input.tensors.size() > 1 ? selection_options(arguments) : io::SelectionOptions{};
  if (options.include.empty()) options.include = {"*"};
  options.axis = -1;
  const std::vector<io::BlockedTensor> taken = io::select_tensors(input, options).taken;
  if (taken.size() == 1) return taken.front();
  throw Error(fmt::format("--activations {} has {} tensors; choose one with --include",
                          arguments.text("activations"), taken.size()));
}

}  // namespace mxhw::cli
