#include "checkpoint/packed_format.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checkpoint/input_file.hpp"
#include "checkpoint/json.hpp"

namespace mxhw::io {
namespace {

constexpr const char* version = "1";
constexpr const char* version_key = "mxhw.format_version";
constexpr const char* config_key = "mxhw.config";
constexpr const char* tensors_key = "mxhw.tensors";

using TensorsByName = std::map<std::string, Tensor>;

Tensor bit_string(const std::string& name, std::uint64_t bits) {
  Tensor tensor;
  tensor.name = name;
  tensor.dtype = "U8";
  tensor.shape = {(bits + 7) / 8};
  return tensor;
}

std::string take_metadata(Input& input, const char* key) {
  auto entry = input.metadata.extract(key);
  if (!entry)
    throw Error(fmt::format("{}: the packed file's metadata lacks {}; encode it again", input.path, key));
  return std::move(entry.mapped());
}

Json take_object(Input& input, const char* key) {
  return parse_object(take_metadata(input, key), fmt::format("{}: the metadata's {}", input.path, key));
}

Region take_data(TensorsByName& stored, const Tensor& expected, const std::string& place) {
  const auto entry = stored.extract(expected.name);
  if (!entry || entry.mapped().dtype != expected.dtype || entry.mapped().shape != expected.shape) {
    throw Error(fmt::format("{}: its shape and configuration call for a tensor {} of U8 {}; encode it again",
                            place, quote(expected.name), shape_text(expected.shape)));
  }
  return entry.mapped().data;
}

Tensor join(TensorsByName& stored, const Config& config, const std::string& name, const Json& entry,
            const std::string& path) {
  const std::string place = fmt::format("{}: tensor {}", path, quote(name));
  BlockedTensor tensor;
  tensor.name = name;
  tensor.dtype = "MX";
  tensor.shape = numbers_at(entry, "shape", place);
  check_shape(tensor.shape, place);
  tensor.axis = static_cast<int>(number_at(entry, "axis", std::max(tensor.rank() - 1, 0), place));
  const int base = static_cast<int>(number_at(entry, "base", greatest_base(config), place));
  tensor.data = take_data(stored, elements_tensor(config, tensor), place);
  tensor.encoding =
      Encoding{config, base, tensor.axis, take_data(stored, scales_tensor(config, tensor), place)};
  return tensor;
}

}  // namespace

Tensor elements_tensor(const Config& config, const BlockedTensor& tensor) {
  return bit_string(tensor.name + ".mx_elements", tensor.blocks(config.block_size) * element_bits(config));
}

Tensor scales_tensor(const Config& config, const BlockedTensor& tensor) {
  return bit_string(tensor.name + ".mx_scales", tensor.blocks(config.block_size) * config.scale_bits);
}

std::map<std::string, std::string> packed_metadata(std::map<std::string, std::string> metadata,
                                                   const Config& config,
                                                   const std::vector<PackedEntry>& entries) {
  Json tensors = Json::object();
  for (const auto& [tensor, base] : entries) {
    tensors[tensor.name] = {{"shape", tensor.shape}, {"axis", tensor.axis}, {"base", base}};
  }
  metadata.insert_or_assign(version_key, std::string(version));
  metadata[config_key] = json_text(config_json(config));
  metadata[tensors_key] = json_text(tensors);
  return metadata;
}

bool is_packed(const Input& input) {
  return input.metadata.contains(version_key) || input.metadata.contains(tensors_key);
}

void join_packed_pairs(Input& input) {
  if (const std::string found = take_metadata(input, version_key); found != version) {
    throw Error(
        fmt::format("{}: is a packed file of format version {}, and this mxhw reads version {}; "
                    "a newer mxhw is needed",
                    input.path, quote(found), version));
  }
  const Config config = config_from(take_object(input, config_key), input.path);
  const Json entries = take_object(input, tensors_key);

  TensorsByName stored;
  for (const Tensor& tensor : input.tensors) stored[tensor.name] = tensor;
  input.tensors.clear();
  for (const auto& item : entries.items()) {
    input.tensors.push_back(join(stored, config, item.key(), item.value(), input.path));
  }
  for (const auto& [name, tensor] : stored) input.tensors.push_back(tensor);
}

}  // namespace mxhw::io
