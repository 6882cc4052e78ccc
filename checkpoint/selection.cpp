#include "checkpoint/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "checkpoint/input_file.hpp"

namespace mxhw::io {
namespace {

using Patterns = std::vector<std::string>;

constexpr const char* other_type = "of type ";
constexpr const char* wrong_rank = "not 2-D";

const Patterns embedding_names{
    "*embed*", "*_emb", "emb", "wte", "wpe", "shared.weight", "relative_attention_bias"};
const Patterns head_names{"*lm_head",   "embed_out", "head.weight",
                          "classifier", "score",     "predictions.decoder"};
const Patterns conv1d_names{"c_attn", "q_attn", "c_proj", "c_fc"};
const std::set<std::string> conv1d_models{"gpt2", "gpt-sw3", "openai-gpt", "imagegpt", "btlm", "jais"};

// A pattern matches a name, or any run of its parts between dots.
bool matches(const std::string& pattern, const std::string& name) {
  if (pattern.find_first_of("*?[\\") == std::string::npos && name.find(pattern) == std::string::npos)
    return false;  // the common case, and much the quicker
  return pattern == name || ::fnmatch(("*." + pattern + ".*").c_str(), ("." + name + ".").c_str(), 0) == 0;
}

bool matches_any(const Patterns& patterns, const std::string& name) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const auto& pattern) { return matches(pattern, name); });
}

bool is_head(const Tensor& tensor) {
  return tensor.name == "output.weight" || matches_any(head_names, tensor.name);
}
bool is_embedding(const Tensor& tensor) { return matches_any(embedding_names, tensor.name); }
bool is_matrix(const Tensor& tensor) {
  return tensor.encoding || (tensor.has_values() && tensor.rank() == 2);
}
bool is_layer_weight(const Tensor& tensor) {
  return is_matrix(tensor) && !is_head(tensor) && !is_embedding(tensor);
}

bool holds_weights(const Input& input) { return input.is_checkpoint && !holds_activations(input); }

// Decides which tensors are taken.
class Filter {
 public:
  Filter(const Input& input, const SelectionOptions& options)
      : options_(options), weights_(holds_weights(input)) {
    is_quantised_ = std::any_of(input.tensors.begin(), input.tensors.end(),
                                [](const Tensor& tensor) { return tensor.encoding.has_value(); });
    for (const std::string& pattern : options.include) {
      bool matched = false;
      bool matched_matrix = false;
      for (const Tensor& tensor : input.tensors) {
        if (!matches(pattern, tensor.name)) continue;
        matched = true;
        matched_matrix = matched_matrix || is_matrix(tensor);
      }
      if (!matched) {
        throw Error(fmt::format("--include {} matches no tensor of {}; its names are like {}", quote(pattern),
                                input.path, quote(input.tensors.front().name)));
      }
      if (!matched_matrix) any_rank_.push_back(pattern);
    }
  }

  // Empty if the tensor is taken.
  std::string reason_to_leave(const Tensor& tensor) const {
    if (matches_any(options_.exclude, tensor.name)) return "excluded";
    if (!options_.include.empty() && !matches_any(options_.include, tensor.name)) return "not included";
    if (!tensor.has_values()) return other_type + tensor.dtype;
    if (tensor.size() == 0) return "empty";
    if (!weights_ || tensor.encoding || matches_any(any_rank_, tensor.name)) return "";
    if (!is_matrix(tensor)) return wrong_rank;
    if (!options_.include.empty()) return "";
    if (is_head(tensor)) return "head";
    if (is_embedding(tensor)) return "embedding";
    return is_quantised_ ? "kept as floats by this MX checkpoint" : "";
  }

 private:
  const SelectionOptions& options_;
  bool weights_;
  bool is_quantised_ = false;
  Patterns any_rank_;  // the --include patterns that match no matrix
};

// Other architectures borrow GPT-2's names for Linear layers. They have a c_attn of [3n, n], or none.
bool has_conv1d_names(const Input& input) {
  bool has_other_names = false;
  for (const Tensor& tensor : input.tensors) {
    if (!is_layer_weight(tensor) || tensor.encoding) continue;
    if (matches("c_attn", tensor.name)) return tensor.shape[0] != 3 * tensor.shape[1];
    has_other_names = has_other_names || !matches_any(conv1d_names, tensor.name);
  }
  return !has_other_names;
}

// Decides each tensor's axis.
class AxisRule {
 public:
  AxisRule(const Input& input, std::optional<int> typed) : typed_(typed) {
    if (!holds_weights(input)) return;
    by_config_ = conv1d_models.contains(input.model_type);
    const bool is_undecided = input.model_type.empty() || input.model_type.ends_with("encoder-decoder");
    by_names_ = is_undecided && has_conv1d_names(input);
  }

  int axis_of(const Tensor& tensor) {
    const int last = std::max(tensor.rank() - 1, 0);
    if (typed_) return note(typed_axis(tensor, last), fmt::format("axis {} (set by --axis)", *typed_));
    if (tensor.encoding) return note(tensor.encoding->axis, "the axis of the stored blocks");
    if (by_config_ && is_layer_weight(tensor))
      return note(0, "axis 0 (Conv1D weights, known from config.json)");
    if (by_names_ && is_layer_weight(tensor) && matches_any(conv1d_names, tensor.name)) {
      return note(0, "axis 0 (Conv1D weights, known from the tensors' names)");
    }
    const bool is_column = last == 1 && tensor.shape[1] == 1 && tensor.shape[0] > 1;
    return note(last, is_column ? "the last axis, whose length is 1 (--axis 0 blocks down the column)"
                                : "the last axis");
  }

  std::string notes() const { return fmt::format("{}", fmt::join(notes_, ", or ")); }

 private:
  int typed_axis(const Tensor& tensor, int last) const {
    const int axis = *typed_ < 0 ? *typed_ + last + 1 : *typed_;
    if (axis < 0 || axis > last) {
      throw Error(fmt::format("{}: --axis {} is outside its shape, {}", place_of(tensor), *typed_,
                              shape_text(tensor.shape)));
    }
    if (tensor.encoding && axis != tensor.encoding->axis) {
      throw Error(fmt::format("{}: is stored in blocks along axis {}; drop --axis, or decode it first",
                              place_of(tensor), tensor.encoding->axis));
    }
    return axis;
  }

  int note(int axis, std::string text) {
    notes_.insert(std::move(text));
    return axis;
  }

  std::optional<int> typed_;
  bool by_config_ = false;
  bool by_names_ = false;
  std::set<std::string> notes_;
};

// One item for each reason, with the first few names.
std::vector<std::string> left_out_by_reason(const Selection& selection) {
  constexpr std::size_t names_shown = 3;
  std::map<std::string, std::vector<std::string>> names;
  for (const LeftOut& tensor : selection.left_out) names[tensor.reason].push_back(quote(tensor.name));
  std::vector<std::string> items;
  for (auto& [reason, group] : names) {
    const std::size_t count = group.size();
    group.resize(std::min(count, names_shown));
    items.push_back(fmt::format("{}: {}{}", reason, fmt::join(group, ", "),
                                count > names_shown ? fmt::format(" and {} more", count - names_shown) : ""));
  }
  return items;
}

}  // namespace

bool Selection::misses_most_values() const {
  std::uint64_t missed = 0;
  std::uint64_t seen = 0;
  for (const LeftOut& tensor : left_out) {
    if (tensor.reason.starts_with(other_type) || tensor.reason == wrong_rank) missed += tensor.size();
  }
  for (const Tensor& tensor : taken) seen += tensor.size();
  return missed > seen;
}

bool holds_activations(const Input& input) {
  const auto content = input.metadata.find("content");
  return content != input.metadata.end() && content->second == "activations";
}

Selection select_tensors(const Input& input, const SelectionOptions& options) {
  if (input.tensors.empty()) throw Error(input.path + ": holds no tensors");
  const Filter filter(input, options);
  AxisRule axes(input, options.axis);
  Selection selection;
  for (const Tensor& tensor : input.tensors) {
    if (std::string reason = filter.reason_to_leave(tensor); reason.empty()) {
      selection.taken.push_back({tensor, axes.axis_of(tensor)});
    } else {
      selection.left_out.push_back({tensor, std::move(reason)});
    }
  }
  if (selection.taken.empty()) {
    throw Error(fmt::format("{}: no tensor is taken ({}){}", input.path,
                            fmt::join(left_out_by_reason(selection), "; "),
                            input.is_checkpoint ? "; name float tensors with --include" : ""));
  }
  selection.axis_note = axes.notes();
  selection.input_note = input.note;
  return selection;
}

std::string describe(const Selection& selection) {
  const std::size_t total = selection.taken.size() + selection.left_out.size();
  std::string text = fmt::format("Took {} of {} tensor{}, in blocks along {}.\n", selection.taken.size(),
                                 total, total == 1 ? "" : "s", selection.axis_note);
  for (const std::string& item : left_out_by_reason(selection)) text += fmt::format("Left out, {}.\n", item);
  if (!selection.input_note.empty()) text += selection.input_note + '\n';
  return text;
}

}  // namespace mxhw::io
