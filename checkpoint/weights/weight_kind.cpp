#include "checkpoint/weights/weight_kind.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "checkpoint/formats/json.hpp"
#include "checkpoint/tensors/names.hpp"

namespace mxhw::io {
namespace {

using Names = std::vector<std::string>;

struct LayerNames {
  Names embeddings, heads, top_heads, routers, idle_modules, idle_parameters;
};

const LayerNames& layer_names() {
  static const LayerNames names = [] {
    const std::pair<const char*, const char*> file[] = {
#include "layer_names.inc"
    };
    const Json lists = Json::parse(file[0].second);
    return LayerNames{lists.at("embeddings"), lists.at("heads"),        lists.at("top_heads"),
                      lists.at("routers"),    lists.at("idle_modules"), lists.at("idle_parameters")};
  }();
  return names;
}

bool ends_as_any(const Names& patterns, const std::string& name) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const std::string& pattern) { return matches_end(pattern, name); });
}

bool is_idle(const std::string& name) {
  const Names& patterns =
      name.ends_with(".weight") ? layer_names().idle_modules : layer_names().idle_parameters;
  return ends_as_any(patterns, layer_of(name));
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
  for (const Tensor& tensor : input.tensors) {
    has_experts_ = has_experts_ || contains_any(tensor.name, {"expert", "moe", "router"});
    if (tensor.rank() < 2 || tensor.is_companion) continue;
    for (std::string name = parent_of(tensor.name); !name.empty(); name = parent_of(name))
      ++matrices_in_[name];
  }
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

bool is_layer_matrix(const Tensor& tensor) { return tensor.rank() == 2 && tensor.name.ends_with(".weight"); }

// A module of several matrices is a network, and its name says nothing of any one of them.
bool WeightKinds::is_named(const Names& patterns, const Tensor& tensor) const {
  for (std::string name = layer_of(tensor.name); !ends_as_any(patterns, name);) {
    name = parent_of(name);
    const auto count = matrices_in_.find(name);
    if (count == matrices_in_.end() || count->second > 1) return false;
  }
  return true;
}

bool WeightKinds::is_head(const Tensor& tensor) const {
  const Names& top = layer_names().top_heads;
  const auto is_its_name = [&](const std::string& head) { return tensor.name == head + ".weight"; };
  return std::any_of(top.begin(), top.end(), is_its_name) || is_named(layer_names().heads, tensor);
}

bool WeightKinds::is_embedding(const Tensor& tensor) const {
  return is_named(layer_names().embeddings, tensor);
}

bool WeightKinds::is_router(const Tensor& tensor) const {
  return has_experts_ && is_named(layer_names().routers, tensor);
}

}  // namespace mxhw::io
