#include "checkpoint/conversion/loaders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mxhw/error.hpp>
#include <set>
#include <utility>

#include "checkpoint/formats/json.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/names.hpp"
#include "checkpoint/weights/weight_kind.hpp"

namespace mxhw::io {
namespace {

const Json& loader_facts() {
  static const std::pair<const char*, const char*> file[] = {
#include "loaders.inc"
  };
  static const Json facts = Json::parse(file[0].second);
  return facts;
}

// Of "mlp.experts.3.w1.weight": "mlp.experts". Empty for a tensor of no numbered expert.
std::string experts_of(const Tensor& tensor) {
  const std::string expert = parent_of(layer_of(tensor.name));
  const std::string list = parent_of(expert);
  return leaf_of(list) == "experts" && is_index(leaf_of(expert)) ? list : "";
}

// Names the matrix that a runtime makes of a layer and its siblings.
class Fusion {
 public:
  explicit Fusion(const Input& input) {
    for (const Json& group : loader_facts().at("fused")) {
      for (const Json& role : group) first_roles_.emplace(role, group.front());
    }
    for (const Tensor& tensor : input.tensors) {
      if (role_of(tensor.name) == "w3") with_w3_.insert(parent_of(layer_of(tensor.name)));
    }
  }

  // Matrices that differ in their input's length are not joined, as in cross-attention.
  std::pair<std::string, std::uint64_t> of(const Tensor& tensor) const {
    const std::string layer = layer_of(tensor.name);
    std::string role = leaf_of(layer);
    // The first Qwen calls its gate w2, which is elsewhere the matrix after w1 and w3.
    if (role == "w2" && !with_w3_.contains(parent_of(layer))) role = "w1";
    if (first_roles_.contains(role)) role = first_roles_.at(role);
    return {module_of(layer) + role, tensor.shape.back()};
  }

 private:
  std::map<std::string, std::string> first_roles_;
  std::set<std::string> with_w3_;
};

std::vector<std::string> layers_listed(const char* table, const ModelConfig& model) {
  std::vector<std::string> patterns;
  for (const auto& [type, layers] : loader_facts().at(table).items()) {
    if (model.types.contains(type)) patterns.insert(patterns.end(), layers.begin(), layers.end());
  }
  return patterns;
}

void keep_linear_layers(int block_size, const Input& input, Selection& selection) {
  const WeightKinds kinds(input);
  const std::vector<std::string> rearranged = layers_listed("floats", input.model);
  const std::vector<std::string> unloadable = layers_listed("unloadable", input.model);
  const auto obstacle = [&](const BlockedTensor& tensor) -> std::string {
    if (!is_layer_matrix(tensor) || tensor.axis != 1 ||
        (kinds.is_embedding(tensor) && !kinds.is_head(tensor)))
      return "no Linear layer's weight";
    if (kinds.is_router(tensor)) return "a router";
    if (matches_any(rearranged, tensor.name) || matches_any(unloadable, tensor.name))
      return "rearranged as transformers loads it";
    return tensor.row_length() % block_size == 0 ? "" : "not in whole blocks";
  };
  const std::string first = place_of(selection.taken.front());
  for (BlockedTensor& tensor : std::exchange(selection.taken, {})) {
    if (const std::string reason = obstacle(tensor); reason.empty()) {
      selection.taken.push_back(std::move(tensor));
    } else {
      selection.left_out.push_back({tensor, not_in_layout + reason});
    }
  }
  if (selection.taken.empty()) {
    throw Error(
        fmt::format("{}: --compressed-tensors holds the weights of Linear layers, named NAME.weight and of "
                    "[out, in] with {} dividing in, and no tensor taken is one",
                    first, block_size));
  }
  selection.axis_note = "the last axis";
}

void check_left_out(const LeftOut& tensor) {
  if (tensor.is_quantised() || !tensor.unreadable.empty() || dtype_bits(tensor.dtype) == 0) {
    throw Error(
        fmt::format("{}: is quantised and left out ({}), which --compressed-tensors cannot describe; "
                    "decode the model first",
                    place_of(tensor), tensor.reason));
  }
  if (is_layer_matrix(tensor) && !experts_of(tensor).empty()) {
    throw Error(fmt::format(
        "{}: is an expert that would stay floats ({}), and transformers loads the experts of a "
        "compressed-tensors model only if all are packed; take them all, or write a packed file with -o",
        place_of(tensor), tensor.reason));
  }
}

void note_half_fused(const Input& input, Selection& selection) {
  const Fusion fusion(input);
  std::set<std::pair<std::string, std::uint64_t>> packed;
  for (const Tensor& tensor : selection.taken) packed.insert(fusion.of(tensor));
  std::vector<std::string> names;
  for (const Tensor& tensor : selection.left_out) {
    if (is_layer_matrix(tensor) && packed.contains(fusion.of(tensor))) names.push_back(tensor.name);
  }
  if (names.empty()) return;
  add_sentence(selection.input_note,
               fmt::format("vLLM will not load this model: it joins layers that are packed with {}, which "
                           "stay floats.",
                           first_few(names)));
}

void check_architecture(const Input& input, Selection& selection) {
  const ModelConfig& model = input.model;
  for (const auto& [type, reason] : loader_facts().at("refused").items()) {
    if (!model.types.contains(type)) continue;
    throw Error(
        fmt::format("{}: transformers will not load a {} model from --compressed-tensors, as {}; write a "
                    "packed file with -o",
                    input.path, type, reason.get<std::string>()));
  }
  const Json& checked = loader_facts().at("checked");
  const std::vector<std::string> unloadable = layers_listed("unloadable", model);
  const auto obstacle = std::find_if(input.tensors.begin(), input.tensors.end(), [&](const Tensor& tensor) {
    return matches_any(unloadable, tensor.name);
  });
  if (obstacle != input.tensors.end()) {
    add_sentence(
        selection.input_note,
        fmt::format("transformers 5.27 will not load this model: it rearranges {}, which it cannot do "
                    "under compressed-tensors.",
                    quote(obstacle->name)));
  } else if (model.type.empty()) {
    add_sentence(selection.input_note,
                 "No config.json gives the model's type, so transformers and vLLM will not load the folder.");
  } else if (std::find(checked.begin(), checked.end(), model.type) == checked.end()) {
    add_sentence(
        selection.input_note,
        fmt::format("Exports of the architecture {} have not been checked, and may not load, or load "
                    "wrongly; compare the loaded weights with those of `mxhw decode`.",
                    quote(model.type)));
  }
}

}  // namespace

void fit_to_loaders(int block_size, const Input& input, Selection& selection) {
  check_architecture(input, selection);
  keep_linear_layers(block_size, input, selection);
  for (const LeftOut& tensor : selection.left_out) check_left_out(tensor);
  note_half_fused(input, selection);
  note_if_partial(selection);
}

std::vector<std::vector<std::size_t>> fused_groups(const Input& input, const Selection& selection) {
  const Fusion fusion(input);
  std::map<std::pair<std::string, std::uint64_t>, std::size_t> numbers;
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t index = 0; index < selection.taken.size(); ++index) {
    const auto [entry, is_new] = numbers.emplace(fusion.of(selection.taken[index]), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(index);
  }
  return groups;
}

void check_global_scale(const PackedEntry& entry, const PackedEntry& first_of_its_group) {
  const std::vector<float> divisors = entry.global_scales(true);
  if (!experts_of(entry.tensor).empty() && divisors != std::vector{1.0F}) {
    throw Error(
        place_of(entry.tensor) +
        ": transformers ignores the global scale of an expert in NVFP4, and would load it wrongly; use "
        "--format mxfp4, or --global-scale 1 at a cost in precision");
  }
  if (divisors != first_of_its_group.global_scales(true)) {
    throw Error(
        fmt::format("{}: is NVFP4 already, with another global scale than {}, and vLLM gives both the "
                    "same; export the float model, or decode this one first",
                    place_of(entry.tensor), quote(first_of_its_group.tensor.name)));
  }
}

}  // namespace mxhw::io
