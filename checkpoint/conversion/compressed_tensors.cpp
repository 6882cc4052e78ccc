#include "checkpoint/conversion/compressed_tensors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>
#include <utility>

#include "checkpoint/formats/json.hpp"
#include "checkpoint/formats/safetensors.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/limits.hpp"
#include "checkpoint/weights/weight_kind.hpp"

namespace mxhw::io {
namespace {

constexpr const char* weights_file = compressed_tensors_files[0];
constexpr const char* config_file = compressed_tensors_files[1];

constexpr std::string_view weight_ending = ".weight";

bool is_module_matrix(const Tensor& tensor) {
  return tensor.rank() == 2 && tensor.name.ends_with(weight_ending);
}

std::string module_name(const Tensor& tensor) {
  return tensor.name.substr(0, tensor.name.size() - weight_ending.size());
}

PackedParts compressed_tensors_parts(const Config& config, const PackedEntry& entry) {
  const BlockedTensor& tensor = entry.tensor;
  const bool is_nvfp4 = config.format.has_e4m3_scale;
  PackedParts parts{planned_tensor(tensor.name + "_packed", "U8", {tensor.rows(), tensor.row_length() / 2}),
                    planned_tensor(tensor.name + "_scale", is_nvfp4 ? "F8_E4M3" : "U8",
                                   {tensor.rows(), tensor.blocks_per_row(config.block_size)}),
                    {}};
  if (!is_nvfp4) return parts;
  const std::vector<float> divisors = entry.global_scales(true);
  if (divisors.size() != 1 || !std::isfinite(divisors.front())) {
    throw Error(place_of(tensor) +
                ": compressed-tensors stores one 1 / g in FP32, which cannot hold its global scale; leave it "
                "out with --exclude");
  }
  parts.global = GlobalScale{planned_tensor(tensor.name + "_global_scale", "F32", {1}), true};
  return parts;
}

Json quantisation_of(const Config& config, const std::vector<PackedEntry>& entries,
                     const std::vector<Tensor>& unchanged) {
  std::set<std::string> ignored{"lm_head"};  // a tied head is not in the file
  for (const Tensor& tensor : unchanged) {
    if (is_module_matrix(tensor)) ignored.insert(module_name(tensor));
  }
  for (const PackedEntry& entry : entries) ignored.erase(module_name(entry.tensor));

  const bool is_nvfp4 = config.format.has_e4m3_scale;
  const std::string format = fmt::format("{}-pack-quantized", config.format.name);
  const Json weights{{"num_bits", 4},
                     {"type", "float"},
                     {"symmetric", true},
                     {"dynamic", false},
                     {"strategy", is_nvfp4 ? "tensor_group" : "group"},
                     {"group_size", config.block_size},
                     {"scale_dtype", is_nvfp4 ? "torch.float8_e4m3fn" : "torch.uint8"}};
  const Json group{{"targets", Json::array({"Linear"})}, {"format", format}, {"weights", weights}};
  return {{"quant_method", "compressed-tensors"},
          {"format", format},
          {"quantization_status", "compressed"},
          {"config_groups", {{"group_0", group}}},
          {"ignore", ignored}};
}

}  // namespace

void check_compressed_tensors_config(const Config& config) {
  const auto refuse = [&](const char* option) {
    throw Error(
        fmt::format("--compressed-tensors does not go with --{} {}: it holds mxfp4 in blocks of 32 with E8M0 "
                    "scales, or nvfp4 in blocks of 16",
                    option, get_option(config, option)));
  };
  if (config.format != mxfp4 && config.format != nvfp4) refuse("format");
  if (config.block_size != (config.format == nvfp4 ? 16 : 32)) refuse("block-size");
  if (config.scale_mantissa != 0) refuse("scale-mantissa");
  if (config.scale_bits != 8) refuse("scale-bits");
}

void keep_linear_layers(const Config& config, const Input& input, Selection& selection) {
  const WeightKinds kinds(input);
  const std::string first = place_of(selection.taken.front());
  std::vector<BlockedTensor> linear;
  for (BlockedTensor& tensor : selection.taken) {
    if (!is_module_matrix(tensor) || tensor.axis != 1 ||
        (kinds.is_embedding(tensor) && !kinds.is_head(tensor))) {
      selection.left_out.push_back({tensor, fmt::format("{}no Linear layer's weight", not_in_layout)});
    } else if (tensor.row_length() % config.block_size != 0) {
      selection.left_out.push_back({tensor, fmt::format("{}not in whole blocks", not_in_layout)});
    } else {
      linear.push_back(std::move(tensor));
    }
  }
  if (linear.empty()) {
    throw Error(
        fmt::format("{}: --compressed-tensors holds the weights of Linear layers, named NAME.weight and of "
                    "[out, in] with {} dividing in, and no tensor taken is one",
                    first, config.block_size));
  }
  selection.taken = std::move(linear);
  selection.axis_note = "the last axis";
  for (const LeftOut& tensor : selection.left_out) {
    if (tensor.is_quantised() || !tensor.unreadable.empty() || dtype_bits(tensor.dtype) == 0) {
      throw Error(
          fmt::format("{}: is quantised and left out ({}), which --compressed-tensors cannot describe; "
                      "decode the model first",
                      place_of(tensor), tensor.reason));
    }
  }
  note_if_partial(selection);
}

CompressedTensorsWriter::CompressedTensorsWriter(const std::filesystem::path& folder, const Config& config,
                                                 const ModelConfig& model,
                                                 const std::vector<PackedEntry>& entries,
                                                 const std::vector<Tensor>& unchanged)
    : folder_(folder),
      weights_(folder / weights_file, config, compressed_tensors_parts, entries, unchanged,
               {{"format", "pt"}}) {
  folder_.add(compressed_tensors_set, weights_.file());
  folder_.add(compressed_tensors_set, config_file)
      .write(with_quantisation(model, quantisation_of(config, entries, unchanged)));
}

}  // namespace mxhw::io
