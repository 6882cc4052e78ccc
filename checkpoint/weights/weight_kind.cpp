#include "checkpoint/weights/weight_kind.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "checkpoint/tensors/names.hpp"

namespace mxhw::io {
namespace {

using Names = std::vector<std::string>;

const Names embedding_names{"*embed*",   "*_emb",         "emb",
                            "*_embd",    "token_types",   "wte",
                            "wpe",       "shared.weight", "relative_attention_bias",
                            "attn_rel_b"};
const Names head_names{"*lm_head", "embed_out", "head.weight", "classifier", "score", "predictions.decoder"};

// Modules whose weight is in no matrix product. GGUF flattens depthwise kernels to two axes.
const Names idle_modules{"*norm",       "*norm[0-9]",     "*Norm",         "*norm_[a-z]", "ln",
                         "ln[0-9]",     "ln_[0-9a-z]",    "*_ln",          "*_bias",      "codebook",
                         "ssm_conv1d*", "time_mix_lerp*", "time_mix_first"};

const Names idle_parameters{"*bias*",      "*scale",         "*scales",    "*scale_inv", "*scale_2",
                            "*zero_point", "A_log",          "ssm_[ad]",   "gamma*",     "beta*",
                            "alpha*",      "*_table",        "*_token",    "*_tokens",   "*mask*",
                            "*inv_freq",   "*_cached",       "running_*",  "weight_g",   "time_decay",
                            "time_f*",     "time_mix_[a-z]", "*codebook*", "latents",    "pe"};

bool is_idle(const std::string& name) {
  if (name.ends_with(".weight")) return matches_any(idle_modules, role_of(name));
  return matches_any(idle_parameters, leaf_of(name));
}

bool is_named_as_matrix(const std::string& leaf) {
  return leaf.starts_with('w') || leaf.starts_with('W') || leaf == "v1" ||
         contains_any(leaf, {"weight", "proj", "kernel", "matrix", "linear", "dense", "fc", "lora", "gate",
                             "router", "qkv", "_w"});
}

// Weight normalisation keeps a kernel's direction as weight_v or original1.
bool is_named_as_kernel(const std::string& leaf) {
  return leaf == "weight" || leaf == "weight_v" || leaf == "original1";
}

}  // namespace

WeightKinds::WeightKinds(const Input& input) {
  const auto format = input.metadata.find("format");
  has_channels_last_ = format != input.metadata.end() && format->second == "mlx";
  names_its_weights_ = !input.model.type.empty() &&
                       std::any_of(input.tensors.begin(), input.tensors.end(),
                                   [](const Tensor& tensor) { return tensor.name.ends_with(".weight"); });
}

WeightKind WeightKinds::of(const Tensor& tensor) const {
  if (tensor.encoding) return WeightKind::matrix;
  const std::string& name = tensor.name;
  const std::string leaf = leaf_of(name);
  if (tensor.rank() == 2) {
    if (is_embedding(tensor) || is_head(tensor))
      return is_idle(leaf) ? WeightKind::parameter : WeightKind::matrix;
    const bool is_stranger = names_its_weights_ && leaf != name && !is_named_as_matrix(leaf);
    return is_idle(name) || is_stranger ? WeightKind::parameter : WeightKind::matrix;
  }
  if (tensor.rank() < 2 || tensor.rank() > 5 || is_idle(name)) return WeightKind::other_rank;

  const bool says_convolution = contains_any(name, {"conv", "Conv"});
  if (tensor.rank() == 3 && !says_convolution) {
    constexpr std::uint64_t widest_kernel = 31;
    const bool is_wide = std::min(tensor.shape[1], tensor.shape[2]) > widest_kernel;
    if (contains_any(name, {"expert", "moe", "_exps", "switch_mlp", "gate_up_proj", "input_linear",
                            "output_linear"}) ||
        (is_wide && contains_any(leaf, {"weight", "proj"})))
      return WeightKind::experts;
  }
  if (!is_named_as_kernel(leaf)) return WeightKind::other_rank;
  return tensor.shape[channel_axis(tensor)] == 1 ? WeightKind::one_channel : WeightKind::convolution;
}

bool feeds_a_product(WeightKind kind) {
  return kind == WeightKind::matrix || kind == WeightKind::experts || kind == WeightKind::convolution;
}

bool is_head(const Tensor& tensor) {
  return tensor.name == "output.weight" || matches_any(head_names, tensor.name);
}

bool is_embedding(const Tensor& tensor) { return matches_any(embedding_names, tensor.name); }

}  // namespace mxhw::io
