// Which of an input's tensors are taken, and along which axis.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checkpoint/input.hpp"

namespace mxhw::io {

struct SelectionOptions {
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  std::optional<int> axis;  // a negative one counts from the end
};

struct LeftOut : Tensor {
  std::string reason;  // such as "embedding" or "not 2-D"
};

struct Selection {
  std::vector<BlockedTensor> taken;
  std::vector<LeftOut> left_out;
  std::string axis_note;  // such as "axis 0 (Conv1D weights, known from config.json)"
  std::string input_note;

  // Whether the tensors left out for their type or rank outweigh those taken, as in an FP8 or GPTQ
  // checkpoint.
  bool misses_most_values() const;
};

// Whether its metadata has "content": "activations".
bool holds_activations(const Input& input);

// From a checkpoint, by default, the matrices other than embeddings and the head. A file of activations gives
// all its tensors, along the last axis. Throws Error if nothing is taken.
Selection select_tensors(const Input& input, const SelectionOptions& options);

// A few lines for a report: what was taken and along which axis, and what was left out and why.
std::string describe(const Selection& selection);

}  // namespace mxhw::io
