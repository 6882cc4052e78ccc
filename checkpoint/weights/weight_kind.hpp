// What a checkpoint's tensor is for, as far as its name and shape tell.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "checkpoint/formats/input.hpp"

namespace mxhw::io {

enum class WeightKind {
  matrix,
  experts,      // a stack of matrices
  convolution,  // [out, in, kernel...]
  one_channel,  // a convolution that sums over no channels
  parameter,    // 2-D, but in no matrix product: a bias, a norm, a table
  other_rank,
};

class WeightKinds {
 public:
  explicit WeightKinds(const Input& input);

  WeightKind of(const Tensor& tensor) const;

  // By the lists of layer_names.json.
  bool is_head(const Tensor& tensor) const;
  bool is_embedding(const Tensor& tensor) const;
  bool is_router(const Tensor& tensor) const;

  // The axis of a convolution's input channels, unless it is transposed.
  int channel_axis(const Tensor& tensor) const { return has_channels_last_ ? tensor.rank() - 1 : 1; }

 private:
  bool is_named(const std::vector<std::string>& patterns, const Tensor& tensor) const;

  std::unordered_map<std::string, int> matrices_in_;  // by module
  bool has_experts_ = false;
  bool has_channels_last_ = false;
  bool names_its_weights_ = false;  // as PyTorch's layers do, so a matrix of another name is something else
};

bool feeds_a_product(WeightKind kind);

// Whether it is 2-D and named NAME.weight, as the weight of a Linear layer is.
bool is_layer_matrix(const Tensor& tensor);

}  // namespace mxhw::io
