#include "checkpoint/formats/foreign_weights.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/names.hpp"

namespace mxhw::io {
namespace {

using Loose = std::unordered_map<std::string, Tensor*>;

bool is_scale_name(const std::string& leaf) {
  return contains_any(leaf, {"scale", "zero", "absmax", "codebook", "SCB", "quant_"});
}

bool is_weight_name(const std::string& leaf) {
  return contains_any(leaf, {"weight", "proj", "data", "W_q", "codes", "trellis", "blocks", "bitmask"});
}

std::string unknown_quantisation(const ModelConfig& model, const std::string& details) {
  const std::string& declared = model.variant.empty() ? model.method : model.variant;
  return fmt::format("an unknown quantisation ({}{})", declared.empty() ? "" : quote(declared) + ": ",
                     details);
}

std::string name_of_loose(const Tensor& tensor, const Loose& loose, const ModelConfig& model) {
  if (model.has_foreign_method()) return name_of_method(model);
  const std::string module = module_of(tensor.name);
  if (const auto scales = loose.find(module + "scales");
      leaf_of(tensor.name) == "qweight" && scales != loose.end()) {
    // GPTQ packs along the input axis, and AWQ along the output axis.
    const Shape& shape = scales->second->shape;
    return !shape.empty() && shape.back() == tensor.shape.back() ? "GPTQ" : "AWQ";
  }
  if (loose.contains(tensor.name + ".absmax") || loose.contains(module + "SCB"))
    return "bitsandbytes' quantisation";
  return unknown_quantisation(
      model, fmt::format("{} {}, with no scales that mxhw knows", tensor.dtype, shape_text(tensor.shape)));
}

}  // namespace

bool may_hold_elements(const Tensor& tensor) {
  const std::string leaf = leaf_of(tensor.name);
  const bool is_table =
      contains_any(leaf, {"bias", "mask", "_ids", "idx", "index", "2eid", "shape"}) && leaf != "bitmask";
  return !tensor.has_values() && tensor.dtype != "BOOL" && dtype_bits(tensor.dtype) <= 32 && !is_table &&
         !is_scale_name(leaf);
}

std::string name_of_method(const ModelConfig& model) {
  if (model.method == "gptq") return "GPTQ";
  if (model.method == "awq") return "AWQ";
  return "the quantisation " + quote(model.method);
}

std::string name_of_quantisation(const WeightParts& parts, const Input& input) {
  const Tensor& elements = parts.elements;
  const Tensor& scales = parts.scales;
  const bool has_float_scales = scales.has_values();
  if (parts.writer == Writer::mlx && elements.dtype == "U32" && has_float_scales)
    return "MLX's affine quantisation";
  if (parts.writer == Writer::compressed_tensors && elements.dtype == "I32")
    return "compressed-tensors' packed integers";
  if (contains_any(input.model.variant, {"awq"}) && has_float_scales) return "AWQ";
  const std::string kind = parts.writer == Writer::torchao ? torchao_class(input, parts.name) : "";
  if (kind.starts_with("Int")) return "torchao's " + quote(kind);
  if (elements.dtype == "I8" && has_float_scales) return "INT8 with float scales";
  if (elements.dtype == "U8" && scales.dtype == "F8_E4M3" && !parts.global && parts.writer != Writer::torchao)
    return "NVFP4 without its global scale (is that in another shard?)";
  if (elements.dtype == "U8" && scales.size() > 0 && elements.size() == 24 * scales.size())
    return "MXFP6 with no config.json to say E2M3 or E3M2";
  return unknown_quantisation(
      input.model,
      fmt::format("{} {} with scales of {} {}, which are not those of MXFP4 or any other layout",
                  elements.dtype, shape_text(elements.shape), scales.dtype, shape_text(scales.shape)));
}

void mark_foreign_weights(const Loose& loose, const std::vector<Tensor>& joined, const Input& input) {
  std::unordered_set<std::string> with_scales;  // modules
  for (const auto& [name, tensor] : loose) {
    if (is_scale_name(leaf_of(name))) with_scales.insert(module_of(name));
  }
  std::unordered_set<std::string> quantised;
  for (const Tensor& weight : joined) quantised.insert(module_of(weight.name));
  std::unordered_set<std::string> foreign;
  for (const auto& [name, tensor] : loose) {
    const std::string module = module_of(name);
    if (tensor->unreadable.empty() && tensor->rank() >= 2 && may_hold_elements(*tensor)) {
      const bool has_scales = with_scales.contains(module) || with_scales.contains(name + ".");
      const bool is_quantised = is_weight_name(leaf_of(name))
                                    ? has_scales || input.model.is_quantised || leaf_of(name) == "qweight"
                                    : (has_scales && !module.empty()) || input.model.has_foreign_method();
      if (is_quantised) tensor->unreadable = name_of_loose(*tensor, loose, input.model);
    }
    if (!tensor->unreadable.empty()) foreign.insert(module);
  }

  for (const auto& [name, tensor] : loose) {
    if (!tensor->unreadable.empty() || tensor->encoding) continue;
    const std::string module = module_of(name);
    const std::string leaf = leaf_of(name);
    const bool is_scale = is_scale_name(leaf);
    const bool has_own_use = module.empty() || leaf == "bias" || leaf.ends_with("proj");
    tensor->is_companion =
        foreign.contains(module) ? is_scale || !has_own_use : is_scale && quantised.contains(module);
  }
}

}  // namespace mxhw::io
