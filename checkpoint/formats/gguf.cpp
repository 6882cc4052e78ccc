#include "checkpoint/formats/gguf.hpp"

#include <fmt/format.h>

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "checkpoint/formats/gguf_header.hpp"
#include "checkpoint/formats/quantised_weight.hpp"
#include "checkpoint/formats/shard_name.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/names.hpp"

namespace mxhw::io {
namespace {

using GgufTensors = std::map<std::string, Tensor>;

std::uint64_t key_or(const GgufHeader& header, const std::string& key, std::uint64_t absent) {
  return header.numbers.contains(key) ? header.numbers.at(key) : absent;
}

void add_gguf_shard(GgufHeader& header, GgufTensors& tensors, Input& input) {
  if (input.model.type.empty()) input.model.type = header.architecture;
  for (Tensor& tensor : header.tensors) {
    check_tensor_count(tensors.size() + 1, tensor.data.file->name() + " and the shards before it");
    if (tensors.contains(tensor.name))
      throw Error(place_of(tensor) + ": the model has it twice; download it again");
    tensors.emplace(tensor.name, std::move(tensor));
  }
}

GgufTensors read_gguf_shards(const std::shared_ptr<const InputFile>& file, Input& input) {
  GgufHeader header = read_gguf_header(file);
  const std::optional<ShardName> name = shard_name_of(file->name());
  const std::uint64_t count = key_or(header, "split.count", name ? name->count : 1);
  GgufTensors tensors;
  if (count <= 1) {  // a merged file has 0
    add_gguf_shard(header, tensors, input);
    return tensors;
  }
  if (!name || name->count != count) {
    throw file->error(fmt::format(
        "is one of {} shards; name them as model-00001-of-{:05}.gguf, so that the others are found", count,
        count));
  }
  for (unsigned number = 1; number <= count; ++number) {
    std::error_code error;
    if (!std::filesystem::exists(name->path_of(number), error)) throw missing_shard(name->path_of(number));
    const auto shard_file = InputFile::open(name->path_of(number));
    GgufHeader shard = read_gguf_header(shard_file);
    if (key_or(shard, "split.no", number - 1) != number - 1 || key_or(shard, "split.count", count) != count)
      throw shard_file->error("is not the shard that its name says; download the whole model again");
    add_gguf_shard(shard, tensors, input);
  }
  if (const std::uint64_t total = key_or(header, "split.tensors.count", tensors.size());
      total != tensors.size()) {
    throw file->error(fmt::format("its shards hold {} tensors, and not {}; download the whole model again",
                                  tensors.size(), total));
  }
  return tensors;
}

// ggml's blocks as plain bytes, so that safetensors can carry them.
Tensor as_bytes(const Tensor& tensor) {
  Tensor bytes = planned_tensor(tensor.name, "U8", {tensor.data.size});
  bytes.data = tensor.data;
  return bytes;
}

std::optional<Tensor> take_gguf_scale(const Tensor& weight, GgufTensors& tensors) {
  for (const std::string& name : {weight.name + ".scale", module_of(weight.name) + "scale"}) {
    if (name == weight.name) continue;
    if (auto entry = tensors.extract(name)) return std::move(entry.mapped());
  }
  return std::nullopt;
}

void join_gguf_weight(Tensor& weight, GgufTensors& tensors, Input& input) {
  std::vector<Tensor>& parts = input.parts[weight.name] = {as_bytes(weight)};
  const bool is_nvfp4 = weight.dtype == "NVFP4";
  if (!is_nvfp4 && weight.dtype != "MXFP4") return;
  weight = as_blocks(weight, is_nvfp4 ? nvfp4 : mxfp4, is_nvfp4 ? 16 : 32, weight.rank() - 1);
  weight.encoding->storage = is_nvfp4 ? Storage::gguf_nvfp4 : Storage::gguf_mxfp4;
  const std::optional<Tensor> scale = is_nvfp4 ? take_gguf_scale(weight, tensors) : std::nullopt;
  if (!scale) return;
  if (!add_global_scale(weight, *scale, false)) {
    throw Error(fmt::format("{}: is {} {}, and not one float for the NVFP4 tensor or for each of its experts",
                            place_of(*scale), scale->dtype, shape_text(scale->shape)));
  }
  parts.push_back(*scale);
}

}  // namespace

Input read_gguf(const std::shared_ptr<const InputFile>& file) {
  Input input;
  input.is_checkpoint = true;
  input.is_gguf = true;
  GgufTensors tensors = read_gguf_shards(file, input);
  for (auto& [name, tensor] : tensors) {
    if (dtype_bits(tensor.dtype) == 0) join_gguf_weight(tensor, tensors, input);
  }
  for (auto& [name, tensor] : tensors) {
    tensor.is_companion = name.ends_with(".input_scale");
    input.tensors.push_back(std::move(tensor));
  }
  return input;
}

}  // namespace mxhw::io
