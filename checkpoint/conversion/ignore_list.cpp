#include "checkpoint/conversion/ignore_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>
#include <string_view>
#include <vector>

#include "checkpoint/tensors/names.hpp"

namespace mxhw::io {
namespace {

// A name's parts, with each number joined to the part before it: "layers.0", "mlp", "gate".
using Steps = std::vector<std::string>;

// Loaders add and drop "model" at will, so it tells nothing.
Steps steps_of(const std::string& name) {
  Steps steps;
  std::istringstream parts(name);
  for (std::string part; std::getline(parts, part, '.');) {
    if (is_index(part) && !steps.empty()) {
      steps.back() += '.' + part;
    } else {
      steps.push_back(part);
    }
  }
  std::erase(steps, "model");
  return steps;
}

// As expression_of(wanted) matches: "layers" is also in "layers.0".
bool passes_through(const Steps& name, const Steps& wanted) {
  auto next = wanted.begin();
  for (const std::string& step : name) {
    if (next != wanted.end() && (step == *next || step.starts_with(*next + '.'))) ++next;
  }
  return next == wanted.end();
}

std::string escaped_for_regex(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view(R"(\.^$*+?()[]{}|)").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string expression_of(Steps steps) {
  std::transform(steps.begin(), steps.end(), steps.begin(), escaped_for_regex);
  return fmt::format(R"(re:(.*\.)?{}(\.|$))", fmt::join(steps, R"(\.(.*\.)?)"));
}

class PackedLayers {
 public:
  explicit PackedLayers(const std::set<std::string>& names) {
    std::transform(names.begin(), names.end(), std::back_inserter(layers_), steps_of);
    for (const Steps& layer : layers_) {
      for (std::string step : layer) {
        for (; !step.empty(); step = parent_of(step)) by_step_[step].push_back(&layer);
      }
    }
  }

  // The fewest and outermost of a float layer's steps that no packed layer has; empty if there are none.
  Steps telling_steps(const Steps& layer) const {
    Steps steps;
    for (auto step = layer.begin(); any_has(steps); ++step) {
      if (step == layer.end()) return {};
      steps.push_back(*step);
    }
    for (auto index = std::ssize(steps) - 2; index >= 0; --index) {
      Steps fewer = steps;
      fewer.erase(fewer.begin() + index);
      if (!any_has(fewer)) steps = fewer;
    }
    return steps;
  }

 private:
  bool any_has(const Steps& steps) const {
    const std::vector<const Steps*>* rarest = nullptr;
    for (const std::string& step : steps) {
      const auto found = by_step_.find(step);
      if (found == by_step_.end()) return false;
      if (rarest == nullptr || found->second.size() < rarest->size()) rarest = &found->second;
    }
    return rarest == nullptr || std::any_of(rarest->begin(), rarest->end(), [&](const Steps* layer) {
             return passes_through(*layer, steps);
           });
  }

  std::vector<Steps> layers_;
  std::map<std::string, std::vector<const Steps*>> by_step_;
};

// Whatever lies in no numbered layer and is not packed, which takes in a tied head of any name.
std::string expression_for_heads(const std::set<std::string>& packed) {
  std::set<std::string> leaves;
  for (const std::string& name : packed) {
    const Steps outer = steps_of(parent_of(name));
    const auto is_numbered = [](const std::string& step) { return is_index(leaf_of(step)); };
    if (std::none_of(outer.begin(), outer.end(), is_numbered))
      leaves.insert(escaped_for_regex(leaf_of(name)));
  }
  const std::string unnumbered = R"(re:(?!(.*\.)?\d+\.))";
  return leaves.empty() ? unnumbered
                        : fmt::format(R"({}(?!(.*\.)?({})$))", unnumbered, fmt::join(leaves, "|"));
}

}  // namespace

std::set<std::string> ignore_list(const std::set<std::string>& packed, const std::set<std::string>& floats) {
  std::set<std::string> ignored = floats;
  if (!packed.contains("lm_head")) ignored.insert("lm_head");
  ignored.insert(expression_for_heads(packed));
  const PackedLayers layers(packed);
  for (const std::string& name : floats) {
    if (const Steps steps = layers.telling_steps(steps_of(name)); !steps.empty())
      ignored.insert(expression_of(steps));
  }
  return ignored;
}

}  // namespace mxhw::io
