#include "checkpoint/conversion/side_files.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace mxhw::io {
namespace {

// Named one by one, since the folder may also hold what its owner would not pass on.
constexpr std::array side_patterns{"tokenizer*.json",
                                   "*.model",
                                   "*.model.v[0-9]*",
                                   "*.spm",
                                   "*.tiktoken",
                                   "tekken.json",
                                   "*vocab*.json",
                                   "vocab*.txt",
                                   "merges.txt",
                                   "bpe.codes",
                                   "dict.txt",
                                   "added_tokens.json",
                                   "special_tokens_map.json",
                                   "normalizer.json",
                                   "emoji.json",
                                   "word_*.json",
                                   "*.tokenizer",
                                   "generation_config.json",
                                   "*processor_config.json",
                                   "chat_template.*",
                                   "*.jinja",
                                   "LICEN[CS]E*",
                                   "NOTICE*",
                                   "modules.json",
                                   "sentence_*_config.json",
                                   "config_sentence_transformers.json"};

// More chat templates, a second tokenizer, and the stages of sentence-transformers.
constexpr std::array side_folders{"additional_chat_templates", "*_tokenizer", "[0-9]_Pooling", "[0-9]_Dense"};

template <typename Patterns>
bool fits_any(const Patterns& patterns, const std::string& name) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const char* pattern) { return ::fnmatch(pattern, name.c_str(), FNM_PERIOD) == 0; });
}

}  // namespace

std::vector<std::string> side_files(const ModelConfig& model) {
  if (model.type.empty()) return {};
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(model.folder / ".")) {
    const std::string name = entry.path().filename();
    if (entry.is_directory() && fits_any(side_folders, name)) {
      for (const auto& inner : std::filesystem::directory_iterator(entry)) {
        if (inner.is_regular_file()) names.push_back(name / inner.path().filename());
      }
    }
    const bool is_needed = fits_any(side_patterns, name) || (model.has_own_code && name.ends_with(".py"));
    if (is_needed && entry.is_regular_file()) names.push_back(name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace mxhw::io
