// The axis that a weight's matrix product sums over, which its blocks must run along.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "checkpoint/weights/weight_kind.hpp"

namespace mxhw::io {

struct AxisChoice {
  int axis = 0;
  std::string note;  // completes "in blocks along", and says what was assumed
};

// For a tensor of which nothing more is known.
AxisChoice last_axis(const Tensor& tensor);

// The input must outlive it.
class ReductionAxes {
 public:
  explicit ReductionAxes(const Input& input);

  AxisChoice of(const Tensor& tensor) const;

 private:
  // The layers of one tower, such as "decoder.h".
  struct Stack {
    std::optional<bool> is_conv1d;  // as its c_attn shows
    bool has_other_names = false;
  };

  void look_at_matrix(const Tensor& tensor);
  AxisChoice of_matrix(const Tensor& tensor) const;
  AxisChoice of_experts(const Tensor& tensor) const;
  AxisChoice of_convolution(const Tensor& tensor) const;
  std::optional<int> expert_axis_by_shapes(const Tensor& tensor) const;
  const Tensor* find(const std::string& name) const;
  std::uint64_t bias_length(const Tensor& tensor) const;

  const Input& input_;
  WeightKinds kinds_;
  std::unordered_map<std::string_view, const Tensor*> by_name_;
  std::unordered_map<std::string, Stack> stacks_;
  std::optional<bool> is_conv1d_;   // as the first c_attn shows
  std::optional<int> expert_axis_;  // as the first shapes that tell show
};

}  // namespace mxhw::io
