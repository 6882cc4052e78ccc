#include "checkpoint/formats/packed_format.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checkpoint/formats/file_version.hpp"
#include "checkpoint/formats/json.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/limits.hpp"
#include "checkpoint/tensors/stored_values.hpp"

namespace mxhw::io {
namespace {

constexpr const char* version_key = "mxhw.format_version";
constexpr const char* config_key = "mxhw.config";
constexpr const char* tensors_key = "mxhw.tensors";
constexpr const char* divides_key = "global_scale_divides";

using TensorsByName = std::map<std::string, Tensor>;

Tensor bit_string(const std::string& name, std::uint64_t bits) {
  return planned_tensor(name, "U8", {divide_up(bits, 8)});
}

Tensor elements_tensor(const Config& config, const BlockedTensor& tensor) {
  return bit_string(tensor.name + ".mx_elements", tensor.blocks(config.block_size) * element_bits(config));
}

Tensor scales_tensor(const Config& config, const BlockedTensor& tensor) {
  return bit_string(tensor.name + ".mx_scales", tensor.blocks(config.block_size) * config.scale_bits);
}

std::string global_scale_name(const Tensor& tensor) { return tensor.name + ".mx_global_scale"; }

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
    throw Error(fmt::format("{}: its shape and configuration call for a tensor {} of {} {}; encode it again",
                            place, quote(expected.name), expected.dtype, shape_text(expected.shape)));
  }
  return entry.mapped().data;
}

GlobalScale take_global_scale(TensorsByName& stored, const BlockedTensor& tensor, const Json& entry,
                              const std::string& place) {
  Tensor values = planned_tensor(global_scale_name(tensor), "F32", {1});
  const auto found = stored.find(values.name);
  if (tensor.axis > 0 && found != stored.end() && found->second.size() > 1 &&
      tensor.shape[0] <= max_global_scales)
    values.shape = {tensor.shape[0]};
  values.data = take_data(stored, values, place);
  return {values, entry.contains(divides_key) && entry.at(divides_key) == true};
}

int take_version(Input& input) {
  const std::string found = take_metadata(input, version_key);
  for (int version = 1; version <= newest_version; ++version) {
    if (found == std::to_string(version)) return version;
  }
  throw Error(
      fmt::format("{}: is a packed file of format version {}, and this mxhw reads versions 1 to {}; "
                  "a newer mxhw is needed",
                  input.path, quote(found), newest_version));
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
  if (config.format.has_float_scale())
    tensor.global_scale = std::make_shared<GlobalScale>(take_global_scale(stored, tensor, entry, place));
  return tensor;
}

}  // namespace

std::vector<float> PackedEntry::global_scales(bool as_divisors) const {
  std::vector<float> values{global_scale};
  if (const GlobalScale* kept = kept_scale()) {
    values.resize(kept->values.size());
    read_stored(kept->values, 0, values.size(), values.data());
  }
  if (as_divisors != keeps_divisor()) {
    for (float& value : values) value = 1 / value;
  }
  return values;
}

PackedParts packed_parts(const Config& config, const PackedEntry& entry) {
  PackedParts parts{elements_tensor(config, entry.tensor), scales_tensor(config, entry.tensor), {}};
  if (config.format.has_float_scale()) {
    const std::uint64_t count = entry.kept_scale() == nullptr ? 1 : entry.kept_scale()->values.size();
    parts.global =
        GlobalScale{planned_tensor(global_scale_name(entry.tensor), "F32", {count}), entry.keeps_divisor()};
  }
  return parts;
}

std::map<std::string, std::string> packed_metadata(std::map<std::string, std::string> metadata,
                                                   const Config& config,
                                                   const std::vector<PackedEntry>& entries) {
  Json tensors = Json::object();
  for (const PackedEntry& entry : entries) {
    const BlockedTensor& tensor = entry.tensor;
    tensors[tensor.name] = {{"shape", tensor.shape}, {"axis", tensor.axis}, {"base", entry.base}};
    if (entry.keeps_divisor()) tensors[tensor.name][divides_key] = true;
  }
  metadata.insert_or_assign(version_key, std::to_string(version_for(config)));
  metadata[config_key] = json_text(stored_config(config));
  metadata[tensors_key] = json_text(tensors);
  return metadata;
}

bool is_packed(const Input& input) {
  return input.metadata.contains(version_key) || input.metadata.contains(tensors_key);
}

void join_packed_pairs(Input& input) {
  const int version = take_version(input);
  const Config config = read_stored_config(take_object(input, config_key), version, input.path);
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
