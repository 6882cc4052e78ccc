#include "checkpoint/formats/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "checkpoint/formats/foreign_weights.hpp"
#include "checkpoint/formats/quantised_weight.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/names.hpp"

namespace mxhw::io {
namespace {

// How a writer names a weight's tensors: each is the same stem with one of these endings.
struct Layout {
  std::string_view elements;
  std::string_view scales;
  std::string_view weight;
  Writer writer;
};

constexpr std::array layouts{
    Layout{"_blocks", "_scales", "", Writer::gpt_oss},
    Layout{".blocks", ".scales", "", Writer::gpt_oss},
    Layout{"_packed", "_scale", "", Writer::compressed_tensors},
    Layout{"_qdata", "_scale", "", Writer::torchao},
    Layout{"", "_scale", "", Writer::common},         // Model Optimizer, Quark, and FP8 by tensor or row
    Layout{"", "_scale_inv", "", Writer::common},     // FP8 by tile; it multiplies, despite its name
    Layout{"", "_weight_scale", "", Writer::common},  // Model Optimizer's stacked experts
    Layout{"weight", "scales", "weight", Writer::mlx},
    Layout{"weight", "scale", "weight", Writer::common},  // DeepSeek
};

struct GlobalEnding {
  std::string_view ending;
  bool divides;
};

constexpr std::array global_endings{GlobalEnding{"_global_scale", true}, GlobalEnding{"_scale_2", false},
                                    GlobalEnding{"_weight_scale_2", false},
                                    GlobalEnding{"_per_tensor_scale", false}};

// Tensors in a weight's module that change its values in ways that mxhw does not follow.
constexpr std::array unfollowed_leaves{"biases", "global_scale", "weight_g_idx", "weight_offset",
                                       "comfy_quant"};

bool holds_only_zeros(const Tensor& tensor) {
  constexpr std::uint64_t longest = std::uint64_t{1} << 20;
  return tensor.data.size <= longest &&
         tensor.data.file->text(tensor.data.offset, tensor.data.size).find_first_not_of('\0') ==
             std::string::npos;
}

// torchao stores "a.weight" under "a._weight".
std::string weight_name(const Layout& layout, const std::string& stem) {
  const bool is_hidden = layout.writer == Writer::torchao && leaf_of(stem).starts_with('_');
  return is_hidden ? module_of(stem) + leaf_of(stem).substr(1) : stem + std::string(layout.weight);
}

class Joiner {
 public:
  explicit Joiner(Input& input) : input_(input) {
    for (Tensor& tensor : input.tensors) loose_.emplace(tensor.name, &tensor);
  }

  // The weights that were joined. The input keeps its tensors, and `parts` says which went into each.
  std::vector<Tensor> join() {
    for (Tensor& tensor : input_.tensors) {
      if (tensor.has_values() || !loose_.contains(tensor.name) || input_.model.has_foreign_method()) continue;
      const bool has_scales = std::any_of(layouts.begin(), layouts.end(),
                                          [&](const Layout& layout) { return try_layout(layout, tensor); });
      if (has_scales) continue;
      if (const std::optional<Tensor> weight = lone_weight_of(tensor, input_)) add(*weight, {tensor});
    }
    mark_foreign_weights(loose_, joined_, input_);
    return std::move(joined_);
  }

  bool is_loose(const Tensor& tensor) const { return loose_.contains(tensor.name); }

 private:
  const Tensor* find(const std::string& name) const {
    const auto found = loose_.find(name);
    return found == loose_.end() || found->second->encoding ? nullptr : found->second;
  }

  // Whether the names are this layout's, even if the weight then cannot be read.
  bool try_layout(const Layout& layout, Tensor& elements) {
    if (!elements.name.ends_with(layout.elements) || !may_hold_elements(elements)) return false;
    const std::string stem = elements.name.substr(0, elements.name.size() - layout.elements.size());
    const Tensor* scales = find(stem + std::string(layout.scales));
    if (scales == nullptr) return false;

    WeightParts parts{layout.writer, weight_name(layout, stem), elements, *scales, {}};
    std::vector<Tensor> stored{elements, *scales};
    const std::string base = stem + std::string(layout.weight);
    for (const GlobalEnding& global : global_endings) {
      const Tensor* values = find(base + std::string(global.ending));
      if (values != nullptr) parts.global = GlobalScale{stored.emplace_back(*values), global.divides};
    }
    const Tensor* zero_point = find(base + "_zero_point");
    if (zero_point != nullptr) stored.push_back(*zero_point);
    const bool is_followed =
        (zero_point == nullptr || holds_only_zeros(*zero_point)) &&
        std::none_of(unfollowed_leaves.begin(), unfollowed_leaves.end(),
                     [&](const char* leaf) { return find(module_of(elements.name) + leaf) != nullptr; });

    const std::optional<Tensor> weight = is_followed ? weight_of(parts, input_) : std::nullopt;
    if (weight && weight->encoding && !weight->encoding->config.format.has_float_scale() &&
        input_.model.has_shifted_mx_scales()) {
      elements.unreadable = "the MX of compressed-tensors up to 0.13.0, with scales four times too small";
    } else if (weight) {
      add(*weight, std::move(stored));
    } else {
      elements.unreadable = name_of_quantisation(parts, input_);
    }
    return true;
  }

  void add(const Tensor& weight, std::vector<Tensor> stored) {
    for (const Tensor& part : stored) loose_.erase(part.name);
    input_.parts[weight.name] = std::move(stored);
    joined_.push_back(weight);
  }

  Input& input_;
  std::unordered_map<std::string, Tensor*> loose_;
  std::vector<Tensor> joined_;
};

}  // namespace

void join_quantised_weights(Input& input) {
  Joiner joiner(input);
  std::vector<Tensor> tensors = joiner.join();
  const std::size_t weights = tensors.size();
  tensors.reserve(input.tensors.size());
  for (Tensor& tensor : input.tensors) {
    if (joiner.is_loose(tensor)) tensors.push_back(std::move(tensor));
  }
  input.tensors = std::move(tensors);
  if (weights == 0) return;
  std::unordered_set<std::string_view> names;
  for (const Tensor& tensor : input.tensors) {
    if (!names.insert(tensor.name).second)
      throw Error(place_of(tensor) + ": the checkpoint has it twice, once quantised");
  }
}

void mark_quantised_parts(Input& input) {
  Joiner joiner(input);
  joiner.join();
  input.parts.clear();
  for (Tensor& tensor : input.tensors) {
    if (!joiner.is_loose(tensor) || !std::exchange(tensor.unreadable, {}).empty()) tensor.is_companion = true;
  }
}

}  // namespace mxhw::io
