// What transformers and vLLM need of a model in the layout of compressed-tensors, by loaders.json.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "checkpoint/formats/packed_format.hpp"
#include "checkpoint/weights/selection.hpp"

namespace mxhw::io {

// Leaves out the tensors that loaders take only as floats, and notes what they may still fail on. Throws
// Error if none is left, or if the model would load wrongly.
void fit_to_loaders(int block_size, const Input& input, Selection& selection);

// The indexes of the tensors taken, in groups that a runtime joins into one matrix. Most hold just one.
std::vector<std::vector<std::size_t>> fused_groups(const Input& input, const Selection& selection);

// Throws Error if a loader would apply another global scale than the one that this entry has.
void check_global_scale(const PackedEntry& entry, const PackedEntry& first_of_its_group);

}  // namespace mxhw::io
