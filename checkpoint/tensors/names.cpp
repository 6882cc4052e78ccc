#include "checkpoint/tensors/names.hpp"

#include <fnmatch.h>

namespace mxhw::io {

std::string module_of(const std::string& name) { return name.substr(0, name.rfind('.') + 1); }

std::string leaf_of(const std::string& name) { return name.substr(name.rfind('.') + 1); }

std::string parent_of(const std::string& name) {
  const std::size_t dot = name.rfind('.');
  return name.substr(0, dot == std::string::npos ? 0 : dot);
}

std::string layer_of(const std::string& name) {
  constexpr std::string_view ending = ".weight";
  return name.ends_with(ending) ? name.substr(0, name.size() - ending.size()) : name;
}

std::string role_of(const std::string& name) { return leaf_of(layer_of(name)); }

bool is_index(std::string_view part) {
  return !part.empty() && part.find_first_not_of("0123456789") == std::string_view::npos;
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> pieces) {
  return std::any_of(pieces.begin(), pieces.end(),
                     [&](std::string_view piece) { return text.find(piece) != std::string_view::npos; });
}

bool matches(const std::string& pattern, const std::string& name) {
  // Most names lack the pattern's first letters, and that is much the quicker to see.
  const std::size_t start = std::min(pattern.find_first_not_of('*'), pattern.size());
  const std::string_view letters =
      std::string_view(pattern).substr(start, pattern.find_first_of("*?[\\.", start) - start);
  if (name.find(letters) == std::string::npos) return false;
  return pattern == name || ::fnmatch(("*." + pattern + ".*").c_str(), ("." + name + ".").c_str(), 0) == 0;
}

bool matches_end(const std::string& pattern, const std::string& name) {
  auto dots = std::count(pattern.begin(), pattern.end(), '.');
  std::size_t start = name.size();
  while (start > 0 && (name[start - 1] != '.' || dots-- > 0)) --start;
  return ::fnmatch(pattern.c_str(), name.c_str() + start, 0) == 0;
}

}  // namespace mxhw::io
