// Tensors' names, whose parts lie between dots.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

namespace mxhw::io {

// Of "h.0.mlp.weight": "h.0.mlp." and "weight".
std::string module_of(const std::string& name);
std::string leaf_of(const std::string& name);

// Of the same: "h.0.mlp". Empty for a name of one part.
std::string parent_of(const std::string& name);

// The name less any ".weight".
std::string layer_of(const std::string& name);

// What says which parameter it is: "mlp" for "h.0.mlp.weight", and "A_log" for "h.0.A_log".
std::string role_of(const std::string& name);

// Whether a part is a number, as that of a layer is.
bool is_index(std::string_view part);

bool contains_any(std::string_view text, std::initializer_list<std::string_view> pieces);

// Whether the shell pattern matches the name, or any run of its parts.
bool matches(const std::string& pattern, const std::string& name);

// Whether it matches the name's last parts, part for part.
bool matches_end(const std::string& pattern, const std::string& name);

template <typename Patterns>
bool matches_any(const Patterns& patterns, const std::string& name) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const auto& pattern) { return matches(pattern, name); });
}

}  // namespace mxhw::io
