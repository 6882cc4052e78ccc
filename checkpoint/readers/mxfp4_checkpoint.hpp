// Checkpoints that are MXFP4 already, in the layouts of gpt-oss and compressed-tensors.
#pragma once

#include "checkpoint/input.hpp"

namespace mxhw::io {

// Replaces each pair of element and scale tensors with one tensor that has an encoding.
void join_mxfp4_pairs(Input& input);

}  // namespace mxhw::io
