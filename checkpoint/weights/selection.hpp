// Which of an input's tensors are taken, and along which axis.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checkpoint/formats/input.hpp"

namespace mxhw::io {

struct SelectionOptions {
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  std::optional<int> axis;  // a negative one counts from the end
};

struct LeftOut : Tensor {
  std::string reason;  // such as "embedding" or "not 2-D"
};

// Starts the reason of a weight that a writer has no place for.
inline constexpr const char* not_in_layout = "not for this layout, being ";

struct Selection {
  std::vector<BlockedTensor> taken;
  std::vector<LeftOut> left_out;
  std::string axis_note;  // such as "axis 0 (Conv1D weights, known from config.json)"
  std::string input_note;

  // Whether the tensors left out for their type or rank outweigh those taken, as in a GGUF file of other
  // block types. The input_note says so too.
  bool misses_most_values() const;
};

// Whether its metadata has "content": "activations".
bool holds_activations(const Input& input);

// From a checkpoint, by default, the weights of matrix products other than embeddings and the head. A file of
// activations gives all its tensors, along the last axis. Throws Error if nothing is taken, or if a weight
// that would be cannot be read.
Selection select_tensors(const Input& input, const SelectionOptions& options);

// Adds to the input_note if it misses most values. For whoever leaves more out.
void note_if_partial(Selection& selection);

// A few lines for a report: what was taken and along which axis, and what was left out and why.
std::string describe(const Selection& selection);

}  // namespace mxhw::io
