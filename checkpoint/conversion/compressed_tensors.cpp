#include "checkpoint/conversion/compressed_tensors.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "checkpoint/conversion/ignore_list.hpp"
#include "checkpoint/conversion/side_files.hpp"
#include "checkpoint/formats/json.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/names.hpp"
#include "checkpoint/weights/weight_kind.hpp"

namespace mxhw::io {
namespace {

constexpr const char* weights_file = compressed_tensors_files[0];
constexpr const char* config_file = compressed_tensors_files[1];

PackedParts compressed_tensors_parts(const Config& config, const PackedEntry& entry) {
  const BlockedTensor& tensor = entry.tensor;
  const bool is_nvfp4 = config.format.has_float_scale();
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

Json quantisation_of(const Config& config, const Input& input, const std::vector<PackedEntry>& entries,
                     const std::vector<Tensor>& unchanged) {
  std::set<std::string> packed;
  for (const PackedEntry& entry : entries) packed.insert(layer_of(entry.tensor.name));
  std::set<std::string> floats;
  const WeightKinds kinds(input);
  for (const Tensor& tensor : unchanged) {
    const std::string layer = layer_of(tensor.name);
    if (is_layer_matrix(tensor)) floats.insert(layer);
    // vLLM takes a stack of experts for packed, unless it is told otherwise.
    if (kinds.of(tensor) == WeightKind::experts)
      floats.insert(leaf_of(parent_of(layer)) == "experts" ? parent_of(layer) : layer);
  }

  const bool is_nvfp4 = config.format.has_float_scale();
  const std::string format = fmt::format("{}-pack-quantized", config.format.name);
  const Json weights{{"num_bits", 4},
                     {"type", "float"},
                     {"symmetric", true},
                     {"dynamic", false},
                     {"strategy", is_nvfp4 ? "tensor_group" : "group"},
                     {"group_size", config.block_size},
                     {"scale_dtype", is_nvfp4 ? "torch.float8_e4m3fn" : "torch.uint8"}};
  const Json group{{"targets", Json::array({"Linear"})}, {"format", format}, {"weights", weights}};
  // transformers otherwise unpacks at the first forward pass, and cannot even build the many architectures
  // that touch a layer's weight before that. Other loaders pass over the key.
  return {{"dequantize", true},
          {"quant_method", "compressed-tensors"},
          {"format", format},
          {"quantization_status", "compressed"},
          {"config_groups", {{"group_0", group}}},
          {"ignore", ignore_list(packed, floats)}};
}

void copy_whole(const InputFile& source, support::OutputFile& copy) {
  constexpr std::size_t piece = std::size_t{1} << 22;
  for (std::uint64_t offset = 0; offset < source.size(); offset += piece)
    copy.write(source.text(offset, piece));
  copy.close();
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
  if (config.rotate) refuse("rotate");
}

CompressedTensorsWriter::CompressedTensorsWriter(const std::filesystem::path& folder, const Config& config,
                                                 const Input& input, const std::vector<PackedEntry>& entries,
                                                 const std::vector<Tensor>& unchanged)
    : folder_(folder),
      weights_(folder / weights_file, config, compressed_tensors_parts, entries, unchanged,
               {{"format", "pt"}}) {
  folder_.add(compressed_tensors_set, weights_.file());
  folder_.add(compressed_tensors_set, config_file)
      .write(with_quantisation(input.model, quantisation_of(config, input, entries, unchanged)));
  for (const std::string& name : side_files(input.model))
    copy_whole(*InputFile::open(input.model.folder / name), folder_.add(compressed_tensors_set, name));
}

}  // namespace mxhw::io
