#include "checkpoint/weights/reduction_axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "checkpoint/tensors/names.hpp"

namespace mxhw::io {
namespace {

using Words = std::set<std::string>;

const Words conv1d_roles{"c_attn", "q_attn", "c_proj", "c_fc", "c_fc2"};
const Words conv1d_models{"gpt2", "gpt-sw3", "openai-gpt", "imagegpt", "btlm", "jais"};

const Words in_out_models{"gpt_oss",   "llama4",       "llama4_text",      "aria",
                          "aria_text", "qwen3_vl_moe", "qwen3_vl_moe_text"};
const Words out_in_models{"mixtral", "qwen3_5_moe", "granitemoe"};

// An expert's first matrix, which holds both the gate and the up projection, and its second.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> fused_pairs{
    {{"gate_up_proj", "down_proj"},
     {"input_linear", "output_linear"},
     {"fc1", "fc2"},
     {"w13_weight", "w2_weight"}}};
const Words up_roles{"gate_up_proj", "gate_proj", "up_proj", "input_linear", "fc1", "w1", "w3", "w13_weight"};
const Words down_roles{"down_proj", "output_linear", "fc2", "w2", "w2_weight"};

// An adapter wraps the layer that it adapts.
std::string layer_role(const std::string& name) {
  constexpr std::string_view wrapped = ".base_layer.weight";
  return name.ends_with(wrapped) ? leaf_of(name.substr(0, name.size() - wrapped.size())) : role_of(name);
}

// The name up to its layer's number.
std::string stack_of(const std::string& name) {
  for (std::size_t start = 0, end = 0; (end = name.find('.', start)) != std::string::npos; start = end + 1) {
    if (is_index(std::string_view(name).substr(start, end - start))) return name.substr(0, start);
  }
  return "";
}

// Which of a stack's two matrix axes has this length, if just one does.
std::optional<int> axis_of_length(const Tensor& stack, std::uint64_t length) {
  if (length == 0 || (stack.shape[1] == length) == (stack.shape[2] == length)) return std::nullopt;
  return stack.shape[1] == length ? 1 : 2;
}

}  // namespace

AxisChoice last_axis(const Tensor& tensor) {
  const int last = std::max(tensor.rank() - 1, 0);
  const bool is_column = last == 1 && tensor.shape[1] == 1 && tensor.shape[0] > 1;
  return {last,
          is_column ? "the last axis, whose length is 1 (--axis 0 blocks down the column)" : "the last axis"};
}

ReductionAxes::ReductionAxes(const Input& input) : input_(input), kinds_(input) {
  for (const Tensor& tensor : input.tensors) by_name_.emplace(tensor.name, &tensor);
  for (const Tensor& tensor : input.tensors) {
    if (!tensor.has_values() || tensor.encoding || tensor.is_companion) continue;
    const WeightKind kind = kinds_.of(tensor);
    if (kind == WeightKind::matrix && !kinds_.is_head(tensor) && !kinds_.is_embedding(tensor))
      look_at_matrix(tensor);
    if (kind == WeightKind::experts && !expert_axis_) expert_axis_ = expert_axis_by_shapes(tensor);
  }
}

// Other architectures borrow GPT-2's names for Linear layers. A c_attn has more outputs than inputs.
void ReductionAxes::look_at_matrix(const Tensor& tensor) {
  const std::string role = layer_role(tensor.name);
  Stack& stack = stacks_[stack_of(tensor.name)];
  stack.has_other_names = stack.has_other_names || !conv1d_roles.contains(role);
  if (role != "c_attn" || tensor.shape[0] == tensor.shape[1] || stack.is_conv1d) return;
  stack.is_conv1d = tensor.shape[0] < tensor.shape[1];
  if (!is_conv1d_) is_conv1d_ = stack.is_conv1d;
}

AxisChoice ReductionAxes::of(const Tensor& tensor) const {
  switch (kinds_.of(tensor)) {
    case WeightKind::matrix:
      return of_matrix(tensor);
    case WeightKind::experts:
      return of_experts(tensor);
    case WeightKind::convolution:
      return of_convolution(tensor);
    case WeightKind::one_channel:
    case WeightKind::parameter:
    case WeightKind::other_rank:
      break;
  }
  return last_axis(tensor);
}

AxisChoice ReductionAxes::of_matrix(const Tensor& tensor) const {
  const auto stack = stacks_.find(stack_of(tensor.name));
  if (input_.is_gguf || stack == stacks_.end() || !conv1d_roles.contains(layer_role(tensor.name)))
    return last_axis(tensor);
  const std::string& type = input_.model.type;
  const bool by_config = conv1d_models.contains(type);
  const bool is_undecided = type.empty() || type.ends_with("encoder-decoder");
  const bool by_names = !stack->second.has_other_names && is_conv1d_.value_or(is_undecided);
  if (!stack->second.is_conv1d.value_or(by_config || by_names)) return last_axis(tensor);
  return {0, by_config ? "axis 0 (Conv1D weights, known from config.json)"
                       : "axis 0 (Conv1D weights, known from the tensors' names)"};
}

AxisChoice ReductionAxes::of_experts(const Tensor& tensor) const {
  if (input_.is_gguf) return last_axis(tensor);
  const std::optional<int> own = expert_axis_by_shapes(tensor);
  const std::string& type = input_.model.type;
  int axis = in_out_models.contains(type) ? 1 : 2;
  const char* source = axis == 1 || out_in_models.contains(type) ? "known from config.json" : "assumed";
  if (own || expert_axis_) {
    axis = own ? *own : *expert_axis_;
    source = "known from the shapes";
  }
  return {axis, fmt::format("axis {} (experts as {}, {})", axis, axis == 1 ? "[E, in, out]" : "[E, out, in]",
                            source)};
}

std::optional<int> ReductionAxes::expert_axis_by_shapes(const Tensor& tensor) const {
  if (const std::optional<int> output = axis_of_length(tensor, bias_length(tensor))) return 3 - *output;

  const std::string role = role_of(tensor.name);
  for (const auto& [first, second] : fused_pairs) {
    if (role != first) continue;
    const Tensor* down =
        find(std::string(tensor.name).replace(tensor.name.rfind(first), first.size(), second));
    if (down == nullptr || down->rank() != 3) continue;
    if (tensor.shape[1] == 2 * down->shape[2] && tensor.shape[2] == down->shape[1]) return 2;
    if (tensor.shape[2] == 2 * down->shape[1] && tensor.shape[1] == down->shape[2]) return 1;
  }

  const std::optional<int> hidden = axis_of_length(tensor, input_.model.hidden_size);
  if (hidden && down_roles.contains(role)) return 3 - *hidden;
  return up_roles.contains(role) ? hidden : std::nullopt;
}

// A transposed convolution is [in, out, kernel...], which its bias or its name may show.
AxisChoice ReductionAxes::of_convolution(const Tensor& tensor) const {
  const int axis = kinds_.channel_axis(tensor);
  const std::uint64_t outputs = bias_length(tensor);
  const bool bias_tells = outputs != 0 && tensor.shape[0] != tensor.shape[1];
  const bool is_transposed =
      bias_tells ? outputs != tensor.shape[0]
                 : contains_any(tensor.name, {"deconv", "convtr", "conv_transpose", "transposed_conv"});
  if (axis == 1 && is_transposed) return {0, "axis 0 (the input channels of transposed convolutions)"};
  return {axis, fmt::format("axis {} (the input channels of convolutions)", axis)};
}

const Tensor* ReductionAxes::find(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

// 0 if it has none.
std::uint64_t ReductionAxes::bias_length(const Tensor& tensor) const {
  const Tensor* bias =
      find(leaf_of(tensor.name) == "weight" ? module_of(tensor.name) + "bias" : tensor.name + "_bias");
  return bias == nullptr || bias->shape.empty() ? 0 : bias->shape.back();
}

}  // namespace mxhw::io
