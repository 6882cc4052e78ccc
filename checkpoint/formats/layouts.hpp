// Decides what each tensor of a safetensors checkpoint is: a float, a quantised weight, or a companion of
// one.
#pragma once

#include "checkpoint/formats/input.hpp"

namespace mxhw::io {

// Replaces the tensors that store each quantised weight with one that has its values. Marks the weights that
// cannot be read, and the companions that remain.
void join_quantised_weights(Input& input);

// For what a packed file passed through, which stays as it is: marks all such tensors as companions.
void mark_quantised_parts(Input& input);

}  // namespace mxhw::io
