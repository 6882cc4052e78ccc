#include "checkpoint/formats/model_config.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <string_view>

#include "checkpoint/formats/json.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/limits.hpp"

namespace mxhw::io {
namespace {

// Python writes these, though JSON lacks them. They are read as strings that no file would hold.
constexpr std::array<std::string_view, 3> python_numbers{"-Infinity", "Infinity", "NaN"};

std::string disguise_of(std::string_view number) { return fmt::format(R"("\u0000{}")", number); }

Json parse_python_json(std::string_view text, const std::string& place) {
  if (text.size() > max_config_bytes)
    throw Error(fmt::format("{} is over the limit of {} bytes", place, max_config_bytes));
  std::string json;
  bool is_in_string = false;
  while (!text.empty()) {
    const auto* number = std::find_if(python_numbers.begin(), python_numbers.end(),
                                      [&](std::string_view word) { return text.starts_with(word); });
    const bool is_number = !is_in_string && number != python_numbers.end();
    const std::string_view piece = is_number ? *number : text.substr(0, text.front() == '\\' ? 2 : 1);
    json += is_number ? disguise_of(piece) : std::string(piece);
    is_in_string = is_in_string != (piece == "\"");
    text.remove_prefix(piece.size());
  }
  return parse_object(json, place, RepeatedKeys::last_counts);
}

// Null if it is missing. Writers differ too much for a wrong type to be an error.
const Json& optional_member(const Json& parent, const char* key) {
  static const Json none;
  const auto found = parent.find(key);
  return found == parent.end() ? none : *found;
}

const Json& first_member(const Json& parent, std::initializer_list<const char*> keys) {
  const auto* key = std::find_if(keys.begin(), keys.end() - 1,
                                 [&](const char* name) { return !optional_member(parent, name).is_null(); });
  return optional_member(parent, *key);
}

std::string lower_text(const Json& value) {
  std::string text = value.is_string() ? value.get<std::string>() : "";
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

Shape tile_in(const Json& value) {
  const auto is_length = [](const Json& item) {
    return item.is_number_unsigned() && item > 0 && item <= max_tensor_size;
  };
  const bool is_tile =
      value.is_array() && value.size() == 2 && std::all_of(value.begin(), value.end(), is_length);
  return is_tile ? value.get<Shape>() : Shape{};
}

// A weight that Quark quantises in stages has a list, with the elements first.
const Json& quark_weight(const Json& layer) {
  const Json& weight = optional_member(layer, "weight");
  return weight.is_array() && !weight.empty() ? weight.front() : weight;
}

void read_element_types(const Json& block, ModelConfig& config) {
  const auto add = [&](const std::string& pattern, const Json& layer) {
    std::string type = lower_text(first_member(quark_weight(layer), {"mx_element_dtype", "dtype"}));
    if (pattern.find_first_of("*?[") == std::string::npos) {
      config.named_element_types.emplace(pattern, std::move(type));
    } else {
      config.element_types.emplace_back(pattern, std::move(type));
    }
  };
  for (const auto& item : optional_member(block, "layer_quant_config").items()) add(item.key(), item.value());
  if (config.element_types.size() > max_layer_patterns)
    throw Error(fmt::format("its layer_quant_config is over the limit of {} patterns", max_layer_patterns));
  add("*", optional_member(block, "global_quant_config"));
}

void read_quantisation(const Json& block, ModelConfig& config) {
  if (!block.is_object() || block.empty()) return;
  config.is_quantised = true;
  config.method = lower_text(optional_member(block, "quant_method"));
  config.variant = lower_text(first_member(block, {"quant_algo", "format", "mode"}));
  config.version = lower_text(optional_member(block, "version"));
  config.tile = tile_in(optional_member(block, "weight_block_size"));
  if (config.tile.empty())
    config.tile =
        tile_in(optional_member(quark_weight(optional_member(block, "global_quant_config")), "block_size"));
  for (const Json& group : optional_member(block, "config_groups")) {
    if (config.tile.empty())
      config.tile = tile_in(optional_member(optional_member(group, "weights"), "block_structure"));
  }
  read_element_types(block, config);
}

void collect_types(const Json& part, std::set<std::string>& types) {
  if (!part.is_object()) return;
  types.insert(lower_text(optional_member(part, "model_type")));
  for (const Json& inner : part) collect_types(inner, types);
}

constexpr std::array quantisation_keys{"quantization_config", "compression_config", "quantization"};

const Json& quantisation_in(const Json& document) {
  return first_member(document, {quantisation_keys[0], quantisation_keys[1], quantisation_keys[2]});
}

std::string text_if_present(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::exists(path, error) ? InputFile::open(path)->text(0, max_config_bytes + 1) : "{}";
}

}  // namespace

bool ModelConfig::has_foreign_method() const {
  static const std::set<std::string> known{"",
                                           "compressed-tensors",
                                           "compressed_tensors",
                                           "fbgemm_fp8",
                                           "fp8",
                                           "mlx",
                                           "mxfp4",
                                           "mxfp8",
                                           "nvfp4",
                                           "quark",
                                           "torchao"};
  return !known.contains(method) && !method.starts_with("modelopt");
}

bool ModelConfig::has_shifted_mx_scales() const {
  const bool is_early = version.starts_with("0.12.") || version.starts_with("0.13.0") ||
                        (version.starts_with("0.13.1.a") && version < "0.13.1.a20260113");
  return method.starts_with("compressed") && is_early;
}

std::string ModelConfig::element_type_of(const std::string& tensor) const {
  const std::string module = tensor.substr(0, tensor.rfind('.'));
  if (named_element_types.contains(module)) return named_element_types.at(module);
  for (const auto& [pattern, element_type] : element_types) {
    if (::fnmatch(pattern.c_str(), module.c_str(), 0) == 0) return element_type;
  }
  return "";
}

ModelConfig read_model_config(const std::filesystem::path& folder) {
  ModelConfig config;
  config.text = text_if_present(folder / model_config_files[0]);
  const Json document = parse_python_json(config.text, folder / model_config_files[0]);
  const Json& language_model = optional_member(document, "text_config");
  config.type = lower_text(optional_member(document, "model_type"));
  config.folder = folder;
  config.has_own_code = document.contains("auto_map");
  collect_types(document, config.types);
  for (const Json* part : {&document, &language_model}) {
    const Json& size = optional_member(*part, "hidden_size");
    if (size.is_number_unsigned()) config.hidden_size = size.get<std::uint64_t>();
    if (!config.is_quantised) read_quantisation(quantisation_in(*part), config);
  }
  if (!config.is_quantised) {
    const std::filesystem::path path = folder / model_config_files[1];
    read_quantisation(quantisation_in(parse_python_json(text_if_present(path), path)), config);
  }
  return config;
}

std::string with_quantisation(const ModelConfig& config, const Json& quantisation) {
  Json document = parse_python_json(config.text, "config.json");
  for (const char* key : quantisation_keys) {
    document.erase(key);
    if (optional_member(document, "text_config").is_object()) document["text_config"].erase(key);
  }
  document.erase("transformers_weights");  // names the source's file
  document[quantisation_keys[0]] = quantisation;
  std::string text = json_text(document, 2) + '\n';
  for (const std::string_view number : python_numbers) {
    const std::string disguise = disguise_of(number);
    for (std::size_t at = text.find(disguise); at != std::string::npos; at = text.find(disguise, at))
      text.replace(at, disguise.size(), number);
  }
  return text;
}

}  // namespace mxhw::io
