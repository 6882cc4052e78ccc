#include "checkpoint/weights/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "checkpoint/formats/foreign_weights.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/names.hpp"
#include "checkpoint/weights/reduction_axis.hpp"

namespace mxhw::io {
namespace {

constexpr const char* other_type = "of type ";
constexpr const char* wrong_rank = "not 2-D";
constexpr const char* in_no_product = "in no matrix product";
constexpr const char* kept_as_floats = "kept as floats by this ";

bool holds_weights(const Input& input) { return input.is_checkpoint && !holds_activations(input); }

Error unreadable_error(const std::string& place, const std::string& quantisation) {
  return Error{
      fmt::format("{}: is stored in {}, which mxhw does not read; use the model's float checkpoint, or "
                  "choose other tensors "
                  "with --include",
                  place, quantisation)};
}

// Decides which tensors are taken.
class Filter {
 public:
  Filter(const Input& input, const SelectionOptions& options)
      : options_(options), kinds_(input), weights_(holds_weights(input)) {
    for (const Tensor& tensor : input.tensors) {
      if (tensor.encoding) stored_kind_ = tensor.encoding->config.format.has_float_scale() ? "NVFP4" : "MX";
    }
    for (const std::string& pattern : options.include) {
      bool matched = false;
      bool matched_weight = false;
      for (const Tensor& tensor : input.tensors) {
        if (!matches(pattern, tensor.name)) continue;
        matched = true;
        matched_weight = matched_weight ||
                         (tensor.has_values() && !tensor.is_companion && feeds_a_product(kinds_.of(tensor)));
      }
      if (!matched) {
        throw Error(fmt::format("--include {} matches no tensor of {}; its names are like {}", quote(pattern),
                                input.path, quote(input.tensors.front().name)));
      }
      if (!matched_weight) any_kind_.push_back(pattern);
    }
  }

  // Empty if the tensor is taken. Throws Error for a weight that is wanted and cannot be read.
  std::string reason_to_leave(const Tensor& tensor) const {
    if (matches_any(options_.exclude, tensor.name)) return "excluded";
    if (!options_.include.empty() && !matches_any(options_.include, tensor.name)) return "not included";
    if (!tensor.unreadable.empty()) throw unreadable_error(place_of(tensor), tensor.unreadable);
    if (!tensor.has_values()) return other_type + tensor.dtype;
    if (tensor.is_companion) return "companion of a quantised weight";
    if (tensor.size() == 0) return "empty";
    if (!weights_ || tensor.encoding || matches_any(any_kind_, tensor.name)) return "";
    switch (kinds_.of(tensor)) {
      case WeightKind::other_rank:
        return wrong_rank;
      case WeightKind::parameter:
        return in_no_product;
      case WeightKind::one_channel:
        return "convolution within one channel";
      case WeightKind::matrix:
      case WeightKind::experts:
      case WeightKind::convolution:
        break;
    }
    if (!options_.include.empty()) return "";
    if (kinds_.is_head(tensor)) return "head";
    if (kinds_.is_embedding(tensor)) return "embedding";
    return stored_kind_.empty() || tensor.is_quantised() ? "" : kept_as_floats + stored_kind_ + " checkpoint";
  }

 private:
  const SelectionOptions& options_;
  WeightKinds kinds_;
  bool weights_;
  std::string stored_kind_;            // of the tensors that are in blocks already, if any
  std::vector<std::string> any_kind_;  // the --include patterns that match no weight
};

// Under a method that mxhw does not know, even floats may not be the weights that they seem to be.
void check_method(const Input& input, const SelectionOptions& options) {
  if (!holds_weights(input) || !input.model.has_foreign_method() || !options.include.empty()) return;
  const auto is_unreadable = [](const Tensor& tensor) { return !tensor.unreadable.empty(); };
  if (std::none_of(input.tensors.begin(), input.tensors.end(), is_unreadable))
    throw unreadable_error(input.path, name_of_method(input.model) + ", as its config.json says");
}

AxisChoice typed_axis(const Tensor& tensor, int typed) {
  const int last = std::max(tensor.rank() - 1, 0);
  const int axis = typed < 0 ? typed + last + 1 : typed;
  if (axis < 0 || axis > last) {
    throw Error(fmt::format("{}: --axis {} is outside its shape, {}", place_of(tensor), typed,
                            shape_text(tensor.shape)));
  }
  if (tensor.encoding && axis != tensor.encoding->axis) {
    throw Error(fmt::format("{}: is stored in blocks along axis {}; drop --axis, or decode it first",
                            place_of(tensor), tensor.encoding->axis));
  }
  return {axis, fmt::format("axis {} (set by --axis)", typed)};
}

// One item for each reason, with the first few names.
std::vector<std::string> left_out_by_reason(const Selection& selection) {
  std::map<std::string, std::vector<std::string>> names;
  for (const LeftOut& tensor : selection.left_out) names[tensor.reason].push_back(tensor.name);
  std::vector<std::string> items;
  items.reserve(names.size());
  for (const auto& [reason, group] : names) items.push_back(fmt::format("{}: {}", reason, first_few(group)));
  return items;
}

// How the weights that were taken are stored, where that is not plain.
std::string storage_note(const Selection& selection) {
  std::map<std::string, std::size_t> counts;
  for (const Tensor& tensor : selection.taken) {
    if (tensor.tile_scales) ++counts[tensor.dtype + " elements times their scales"];
    if (tensor.encoding && tensor.encoding->config.format.has_float_scale())
      ++counts[tensor.global_scale ? "NVFP4 with its global scale" : "NVFP4 with no global scale"];
  }
  std::vector<std::string> items;
  items.reserve(counts.size());
  for (const auto& [storage, count] : counts) items.push_back(fmt::format("{} as {}", count, storage));
  return items.empty() ? "" : fmt::format("Of the tensors taken, mxhw read {}.", fmt::join(items, ", and "));
}

}  // namespace

bool Selection::misses_most_values() const {
  std::uint64_t missed = 0;
  std::uint64_t seen = 0;
  for (const LeftOut& tensor : left_out) {
    if (tensor.reason.starts_with(other_type) || tensor.reason == wrong_rank ||
        tensor.reason == in_no_product || tensor.reason.starts_with(kept_as_floats) ||
        tensor.reason.starts_with(not_in_layout))
      missed += tensor.size();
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
  check_method(input, options);
  const ReductionAxes axes(input);
  const auto axis_of = [&](const Tensor& tensor) -> AxisChoice {
    if (options.axis) return typed_axis(tensor, *options.axis);
    if (tensor.encoding) return {tensor.encoding->axis, "the axis of the stored blocks"};
    return holds_weights(input) ? axes.of(tensor) : last_axis(tensor);
  };
  std::set<std::string> axis_notes;
  Selection selection;
  for (const Tensor& tensor : input.tensors) {
    if (std::string reason = filter.reason_to_leave(tensor); reason.empty()) {
      AxisChoice choice = axis_of(tensor);
      selection.taken.push_back({tensor, choice.axis});
      axis_notes.insert(std::move(choice.note));
    } else {
      selection.left_out.push_back({tensor, std::move(reason)});
    }
  }
  if (selection.taken.empty()) {
    throw Error(fmt::format("{}: no tensor is taken ({}){}", input.path,
                            fmt::join(left_out_by_reason(selection), "; "),
                            input.is_checkpoint ? "; name float tensors with --include" : ""));
  }
  selection.axis_note = fmt::format("{}", fmt::join(axis_notes, ", or "));
  selection.input_note = input.note;
  add_sentence(selection.input_note, storage_note(selection));
  note_if_partial(selection);
  return selection;
}

void note_if_partial(Selection& selection) {
  if (!selection.misses_most_values()) return;
  add_sentence(
      selection.input_note,
      "The tensors taken are the smaller part of the file, so this is no answer for the whole model.");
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
