// Works out a quantised weight's format from the types and shapes of the tensors that store it.
#pragma once

#include <optional>
#include <string>

#include "checkpoint/formats/input.hpp"

namespace mxhw::io {

// Where a writer's layout says more than its types and shapes do.
enum class Writer { common, gpt_oss, compressed_tensors, mlx, torchao };

struct WeightParts {
  Writer writer = Writer::common;
  std::string name;
  Tensor elements;
  Tensor scales;
  std::optional<GlobalScale> global;
};

// Nothing if the parts fit no layout. What had to be assumed goes into the input's note.
std::optional<Tensor> weight_of(const WeightParts& parts, Input& input);

// Quark also packs MXFP4 in blocks that hold their own scale.
std::optional<Tensor> lone_weight_of(const Tensor& tensor, const Input& input);

// The tensor, whose shape counts values, with an encoding that has 8-bit scales.
Tensor as_blocks(Tensor tensor, const Format& format, int block_size, int axis);

// False unless `values` are floats, one for the weight or for each index of its first axis.
bool add_global_scale(Tensor& weight, const Tensor& values, bool divides);

// The class that torchao's metadata gives the weight, if any.
std::string torchao_class(const Input& input, const std::string& name);

}  // namespace mxhw::io
