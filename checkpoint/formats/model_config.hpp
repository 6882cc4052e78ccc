// What the configuration beside a checkpoint says of its weights.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "checkpoint/tensors/tensor.hpp"

namespace mxhw::io {

struct ModelConfig {
  std::string text = "{}";  // all of config.json
  std::filesystem::path folder;
  std::string type;
  std::set<std::string> types;  // its own and those of its parts, such as a vision tower
  bool has_own_code = false;    // its classes are in Python files beside it
  std::uint64_t hidden_size = 0;

  bool is_quantised = false;
  std::string method;   // such as "gptq" or "compressed-tensors", in lower case
  std::string variant;  // such as "nvfp4-pack-quantized" or "int4_awq"
  std::string version;  // of the library that wrote it
  Shape tile;           // the rows and columns that an FP8 scale covers, if it says

  // Quark's type of element, by a module's name or else by the first pattern that matches it.
  std::map<std::string, std::string> named_element_types;
  std::vector<std::pair<std::string, std::string>> element_types;

  // Whether the method is one of which mxhw reads no layout.
  bool has_foreign_method() const;

  // Whether compressed-tensors wrote it before 13 January 2026, when it stored MX scales four times too
  // small.
  bool has_shifted_mx_scales() const;

  std::string element_type_of(const std::string& tensor) const;
};

inline constexpr std::array model_config_files{"config.json", "hf_quant_config.json"};

// From config.json, and failing that from a quantiser's own file. Throws Error for one that cannot be read.
ModelConfig read_model_config(const std::filesystem::path& folder);

// The text of config.json with this as its only quantisation.
std::string with_quantisation(const ModelConfig& config, const nlohmann::json& quantisation);

}  // namespace mxhw::io
