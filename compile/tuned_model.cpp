#include "compile/tuned_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mxhw/tuning.hpp>
#include <mxhw/version.hpp>
#include <nlohmann/json.hpp>

#include "checkpoint/tensors/stream.hpp"
#include "compile/torch.hpp"
#include "support/cache.hpp"
#include "support/folder_hash.hpp"
#include "support/output_file.hpp"
#include "support/process.hpp"

namespace mxhw::compile {
namespace fs = std::filesystem;
namespace {

// The nearest power of two by which these gains can all be divided, and stay gains.
float within_gains(float global_scale, std::uint8_t least, std::uint8_t greatest) {
  constexpr int steps = 8, octaves = 32;  // of a gain's byte
  return std::clamp(global_scale, std::ldexp(1.F, greatest / steps - (octaves - 1)),
                    std::ldexp(1.F, least / steps));
}

}  // namespace

TunedModel::TunedModel(const fs::path& path) : folder(path), layers_(io::read_tuned_folder(path).tensors) {
  for (const io::Tensor& layer : layers_) numbers_.emplace(layer.name, numbers_.size());
}

detail::TypedOptions TunedModel::options() const {
  std::vector<Format> weights, tokens;
  for (const io::Tensor& layer : layers_) {
    const Config& config = layer.tuning->config;
    if (std::ranges::count(weights, config.format) == 0) weights.push_back(config.format);
    if (std::ranges::count(tokens, config.operand_b().format) == 0)
      tokens.push_back(config.operand_b().format);
  }
  const auto joined = [](const std::vector<Format>& formats) {
    std::string names;
    for (const Format& format : formats) names.append(names.empty() ? "" : "+").append(format.name);
    return names;
  };
  detail::TypedOptions all{{"format", joined(weights)}};
  if (tokens != weights) all.emplace_back("format-b", joined(tokens));
  for (const auto& option : detail::result_options(layers_.front().tuning->config)) {
    if (!option.first.starts_with("format")) all.push_back(option);
  }
  return all;
}

const io::Tensor& TunedModel::weights(const std::string& name) const {
  if (!numbers_.contains(name))
    throw Error(
        fmt::format("{} holds no tuning of {}; exclude it, or tune again with it", folder.string(), name));
  return layers_[numbers_.at(name)];
}

program::Encoding TunedModel::operand(const Formats& formats, const std::string& name, FormatPair pair,
                                      bool is_cache) const {
  const int index = is_cache ? pair.weights : pair.tokens;
  if (!attention) return {index};
  if (!attention->contains(name))
    throw Error(fmt::format("{} has no calibration of {}; exclude qk and pv", folder.string(), name));
  const Calibration& found = attention->at(name);
  formats.as_tuned(found.config, name);
  const auto side = [&](const Config& config) { return is_cache ? config : config.operand_b(); };
  const Config now = side(formats.config(pair));
  // In another format, the same values have scales that differ by the largest elements' ratio.
  const int base = found.base + side(found.config).format.emax() - now.format.emax();
  const auto factor = static_cast<float>(is_cache && now.rotate ? now.block_size : 1);
  const std::uint8_t one = nearest_gain(1);
  return {index, std::clamp(base, 0, io::greatest_base(now)),
          factor * within_gains(found.global_scale / factor, one, one)};
}

program::Product TunedModel::product(const Formats& formats, const TracedStep& step,
                                     const TracedProduct& traced) const {
  const FormatPair wanted = formats.of(step, traced);
  if (step.is_attention()) {
    const bool is_scores = step.kind == LayerKind::scores;
    return {traced.name, 0, operand(formats, traced.name + (is_scores ? ".key" : ".value"), wanted, true),
            operand(formats, traced.name + (is_scores ? ".query" : ".softmax"), wanted, false)};
  }
  const io::Tensor& layer = weights(traced.name);
  const io::Encoding& encoding = layer.encoding.value();
  if (layer.shape[encoding.axis] != step.depth || layer.shape[1 - encoding.axis] != traced.rows)
    throw Error(
        fmt::format("{} has changed its shape since it was tuned; tune the model again", traced.name));
  const FormatPair pair = formats.as_tuned(layer.tuning->config, traced.name);
  if (traced.rule >= 0 && pair != wanted)
    throw Error(
        fmt::format("{} was tuned for other formats than --layer gives it; tune the model with that "
                    "--layer, or compile the float model",
                    traced.name));
  float global_scale = 1;
  if (formats.engine().operand_b().format.has_float_scale()) {
    const auto [least, greatest] = std::ranges::minmax(io::TunedVectors(*layer.tuning).gains);
    global_scale = within_gains(layer.tuning->global_scale, least, greatest);
  }
  return {traced.name,
          traced.rows,
          {pair.weights, encoding.base, static_cast<float>(io::global_scale_at(layer, 0))},
          {pair.tokens, layer.tuning->base, global_scale}};
}

io::TunedVectors TunedModel::vectors(const program::Product& layer) const {
  io::TunedVectors vectors(*weights(layer.name).tuning);
  for (std::uint8_t& gain : vectors.gains) gain = nearest_gain(gain_value(gain) / layer.tokens.global_scale);
  return vectors;
}

fs::path tune_for(const Formats& formats, const Trace& trace, const std::vector<std::string>& exclude,
                  const TuningText& text, int threads) {
  std::vector<std::string> words{fmt::format("--tokens={}", text.tokens)};
  for (const auto& [name, value] : detail::result_options(formats.config({})))
    words.push_back(fmt::format("--{}={}", name, value));
  const auto add_rule = [&](const std::string& pattern, FormatPair pair) {
    words.push_back(fmt::format("--layer={}={}", pattern, detail::result_string(formats.config(pair))));
  };
  if (formats.widest() != FormatPair{}) {
    for (const std::string& pattern : {trace.head, std::string("qk"), std::string("pv")}) {
      if (!pattern.empty()) add_rule(pattern, formats.widest());
    }
  }
  for (std::size_t rule = 0; rule < formats.patterns().size(); ++rule)
    add_rule(formats.patterns()[rule], formats.of_rule(rule));
  for (const std::string& pattern : exclude) words.push_back("--exclude=" + pattern);

  // The text may be a pipe, which can be read only once.
  const std::string contents = support::read_text(text.file);
  const std::string revision =
      trace.revision.empty() ? support::model_folder_hash(trace.model) : trace.revision;
  std::vector<std::string_view> key{version(), trace.model, revision, contents};
  key.insert(key.end(), words.begin(), words.end());
  fs::path folder = support::cache_folder("tuned") / support::content_hash(key);
  if (support::recall("tuned", {folder.string()}) && fs::exists(folder)) return folder;

  const support::ScratchFolder scratch;
  fs::path file = text.file;
  if (!fs::is_regular_file(file) || file.string().starts_with("/dev/"))
    support::write_file(file = scratch.path() / file.filename(), contents);
  words.insert(words.end(), {"--text=" + file.string(), "--output=" + folder.string(),
                             fmt::format("--jobs={}", threads), "--", trace.model});
  ask_torch({{"action", "tune"}, {"words", words}});
  support::remembered("tuned", {folder.string()}, [] { return "finished"; });
  return folder;
}

}  // namespace mxhw::compile
