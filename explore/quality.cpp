#include "explore/quality.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <mxhw/version.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "model/spec/accumulator.hpp"
#include "model/spec/encoder.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/options.hpp"
#include "support/cache.hpp"
#include "support/folder_hash.hpp"
#include "support/process.hpp"
#include "support/progress.hpp"
#include "support/python.hpp"

namespace mxhw::explore {
namespace fs = std::filesystem;
namespace {

constexpr const char* quality_cache = "quality";

// A call pays once for its start and the FP32 reference, but an interrupted one leaves nothing.
constexpr std::size_t most_in_a_call = 8;

using Arithmetics = std::vector<std::string>;

Quality read_quality(const std::string& entry) {
  const nlohmann::json json = nlohmann::json::parse(entry);
  const auto figure = [&](const char* key) {
    return json.contains(key) && json[key].is_number() ? json[key].get<double>() : std::optional<double>();
  };
  return {figure("reference_perplexity"),
          figure("perplexity"),
          figure("perplexity_error"),
          figure("kl"),
          figure("bits_per_weight"),
          {},
          {},
          json.at("tokens"),
          json.at("revision"),
          json.at("warnings")};
}

// What a command of this program prints.
std::string run_own(const char* name, const std::string& model, const std::string& text,
                    const std::vector<std::string>& options) {
  const support::ScratchFolder scratch;
  const fs::path answer = scratch.path() / "answer";
  support::Command command{
      {"sh", "-c", R"(exec "$@" >"$0")", answer, support::own_program(), name, "--text", text}};
  command.arguments.insert(command.arguments.end(), options.begin(), options.end());
  command.arguments.insert(command.arguments.end(), {"--", model});
  command.time_limit = std::chrono::weeks(1);

  support::run_own(command, name);
  return support::read_text(answer);
}

std::vector<std::string> window_options(int tokens, int context, int threads) {
  return {"--json",
          "--jobs",
          std::to_string(threads),
          "--tokens",
          std::to_string(tokens),
          "--context",
          std::to_string(context)};
}

// The folders are in the cache, where an interrupted tuning goes on, and a finished one serves any other
// text.
std::vector<std::string> tune_together(const Workload& workload, const Arithmetics& arithmetics,
                                       int threads) {
  const int context = std::min(workload.context, workload.tuning_tokens);
  const std::string hash = support::content_hash({version(), workload.model, workload.revision,
                                                  fmt::format("{} {}", workload.tuning_tokens, context),
                                                  support::read_text(workload.tuning_text)});
  std::vector<std::string> folders;
  std::vector<std::string> options;
  for (const std::string& arithmetic : arithmetics) {
    const std::string& folder =
        folders.emplace_back(support::cache_folder("tuned") / support::content_hash({hash, arithmetic}));
    if (support::recall("tuned", {folder}) && fs::exists(folder)) continue;
    if (!options.empty()) {
      options.push_back(fmt::format("--also={}={}", folder, arithmetic));
      continue;
    }
    options = window_options(workload.tuning_tokens, context, threads);
    options.push_back("--output=" + folder);
    for (const auto& [name, value] : detail::split_options(arithmetic))
      options.push_back(fmt::format("--{}={}", name, value));
  }
  if (!options.empty()) run_own("tune", workload.model, workload.tuning_text, options);
  for (const std::string& folder : folders) support::remembered("tuned", {folder}, [] { return "finished"; });
  return folders;
}

// Adds an entry of the cache for each of eval's results.
void evaluate(const Workload& workload, const std::string& model, const std::vector<std::string>& options,
              std::vector<std::string>& entries) {
  const std::string answer = run_own("eval", model, workload.text, options);
  try {
    const nlohmann::json json = nlohmann::json::parse(answer);
    for (nlohmann::json entry : json.at("results")) {
      entry.update({{"reference_perplexity", json.at("reference").at("perplexity")},
                    {"tokens", json.value("tokens", workload.tokens)},
                    {"revision", workload.revision},
                    {"warnings", json.value("warnings", nlohmann::json::array())}});
      entries.push_back(entry.dump());
    }
  } catch (const nlohmann::json::exception&) {
    throw support::ToolError("mxhw eval left no figures", answer);
  }
}

// Neither the tile nor the bus changes a result, so the default ones serve.
void evaluate_compiled(const Workload& workload, const std::string& arithmetic, int threads,
                       std::vector<std::string>& entries) {
  const support::ScratchFolder compiled;
  std::vector<std::string> options = window_options(workload.tuning_tokens, workload.context, threads);
  options.insert(options.end(), {"--prompt-tokens=1", "--output=" + compiled.path().string()});
  for (const auto& [name, value] : detail::split_options(arithmetic))
    options.push_back(fmt::format("--{}={}", name, value));
  const nlohmann::json report =
      nlohmann::json::parse(run_own("compile", workload.model, workload.tuning_text, options));
  evaluate(workload, compiled.path(), window_options(workload.tokens, workload.context, threads), entries);
  nlohmann::json entry = nlohmann::json::parse(entries.back());
  entry["bits_per_weight"] = report.at("bits_per_weight");
  if (const nlohmann::json& on_host = report.at("on_host"); !on_host.empty()) {
    entry["warnings"].push_back(fmt::format("{} of the model's products stay on the host, such as {}",
                                            on_host.size(), on_host[0].get<std::string>()));
  }
  entries.back() = entry.dump();
}

// One entry for each arithmetic.
std::vector<std::string> evaluate_together(const Workload& workload, const Arithmetics& arithmetics,
                                           int threads) {
  std::vector<std::string> options = window_options(workload.tokens, workload.context, threads);
  std::vector<std::string> entries;
  if (workload.serving) {
    for (const std::string& arithmetic : arithmetics)
      evaluate_compiled(workload, arithmetic, threads, entries);
  } else if (workload.tuning_text.empty()) {
    for (const std::string& arithmetic : arithmetics) options.push_back("--config=" + arithmetic);
    evaluate(workload, workload.model, options, entries);
  } else {
    for (const std::string& folder : tune_together(workload, arithmetics, threads))
      evaluate(workload, folder, options, entries);
  }
  if (entries.size() != arithmetics.size()) throw support::ToolError("mxhw eval left no figures", "");
  return entries;
}

std::deque<Arithmetics> in_calls(const Arithmetics& arithmetics, std::size_t most) {
  std::deque<Arithmetics> calls;
  for (const std::string& arithmetic : arithmetics) {
    if (calls.empty() || calls.back().size() == most) calls.emplace_back();
    calls.back().push_back(arithmetic);
  }
  return calls;
}

std::string plain_file(const char* option, const std::string& path) {
  if (fs::exists(path) && !fs::is_regular_file(path))
    throw Error(fmt::format("{} {} must be a plain file, since each job reads it again", option, path));
  support::read_text(path);
  return fs::absolute(path);
}

Qualities measure_each(const Workload& workload, const Arithmetics& arithmetics, int threads) {
  const std::string hash = workload.hash();
  const char* work = workload.tuning_text.empty() ? "Evaluating" : "Tuning and evaluating";
  const auto key = [&](const std::string& arithmetic) {
    return std::vector<std::string_view>{version(), hash, arithmetic};
  };
  Qualities qualities;
  Arithmetics missing;
  for (const std::string& arithmetic : arithmetics) {
    if (const auto entry = support::recall(quality_cache, key(arithmetic))) {
      qualities[arithmetic] = read_quality(*entry);
    } else {
      missing.push_back(arithmetic);
    }
  }

  support::Progress progress(fmt::format("{} {} arithmetics", work, missing.size()), missing.size());
  std::set<std::string> errors;
  for (std::deque<Arithmetics> calls = in_calls(missing, workload.serving ? 1 : most_in_a_call);
       !calls.empty();) {
    const Arithmetics call = calls.front();
    calls.pop_front();
    for (const std::string& arithmetic : call) progress.note(fmt::format("{} {}", work, arithmetic));
    std::vector<std::string> entries;
    try {
      entries = evaluate_together(workload, call, threads);
    } catch (const Error& error) {
      // Each is tried alone. The same message from two of them is about the model, the text or the machine.
      if (call.size() > 1) {
        for (auto one = call.rbegin(); one != call.rend(); ++one) calls.push_front({*one});
      } else if (arithmetics.size() == 1 || !errors.insert(error.what()).second) {
        throw;
      } else {
        qualities[call[0]].error = error.what();
        progress.advance();
      }
      continue;
    }
    const bool has_changed = workload.anchored().hash() != hash;
    for (std::size_t i = 0; i < call.size(); ++i) {
      Quality& quality = qualities[call[i]] = read_quality(entries[i]);
      if (has_changed) {
        quality.warnings.emplace_back(
            "the text, the model or a file in its folder changed during the evaluation");
      } else {
        support::remembered(quality_cache, key(call[i]), [&] { return entries[i]; });
      }
    }
    progress.advance(call.size());
  }
  return qualities;
}

}  // namespace

Workload Workload::anchored() const {
  Workload now = *this;
  now.text = plain_file("--text", text);
  if (!tuning_text.empty()) now.tuning_text = plain_file("--tune", tuning_text);
  if (fs::exists(model)) now.model = fs::absolute(model);
  now.revision = fs::is_directory(model) ? support::model_folder_hash(model)
                                         : run_own("eval", now.model, now.text, {"--identify"});
  std::erase(now.revision, '\n');
  return now;
}

std::string Workload::hash() const {
  std::string hash = support::content_hash(
      {model, revision, fmt::format("{} {}", tokens, context), support::read_text(text)});
  if (serving) hash = support::content_hash({hash, "compiled"});
  if (tuning_text.empty()) return hash;
  return support::content_hash({hash, std::to_string(tuning_tokens), support::read_text(tuning_text)});
}

std::string Workload::model_name() const {
  if (!model.starts_with('/')) return model;
  const fs::path folder = (fs::path(model) / "").lexically_normal().parent_path();
  for (const std::string part : folder) {
    constexpr std::string_view prefix = "models--";
    if (!part.starts_with(prefix)) continue;
    std::string name = part.substr(prefix.size());
    const std::size_t owner_end = name.find("--");
    return owner_end == std::string::npos ? name : name.replace(owner_end, 2, "/");
  }
  return folder.filename();
}

std::optional<std::string> arithmetic_of(const Point& point) {
  Config config = point.config;
  // Any other unit with a list of formats is judged by the first of each.
  if (!point.has_bus()) config.more_formats = config.more_formats_b = {};
  if (!point.accumulates() || !point.is_possible() || config.scale_adapter == ScaleAdapter::narrow)
    return std::nullopt;
  const detail::ScaleSpec a = detail::operand_a(config).scale;
  const detail::ScaleSpec b = detail::operand_b(config).scale;
  const Config usual;
  if (!detail::accumulator_of(config).limits_runs()) config.max_blocks = usual.max_blocks;
  if (!a.has_base() && !b.has_base()) {
    config.scale_nan = usual.scale_nan;
    config.anchor = usual.anchor;
  }
  if (!a.is_power_of_two() && !b.is_power_of_two()) {
    config.scale_rule = detail::encoder_of(config).rounds_scale_up() ? ScaleRule::ceil : usual.scale_rule;
  }

  return detail::result_string(config);
}

Qualities measure_qualities(const Workload& workload, const Arithmetics& arithmetics, int threads) {
  Qualities qualities = measure_each(workload, arithmetics, threads);
  if (workload.tuning_text.empty() || workload.serving) return qualities;
  Workload as_it_stands = workload;
  as_it_stands.tuning_text.clear();
  for (const auto& [arithmetic, untuned] : measure_each(as_it_stands, arithmetics, threads)) {
    Quality& quality = qualities.at(arithmetic);
    quality.untuned_perplexity = untuned.perplexity;
    quality.untuned_kl = untuned.kl;
    if (!untuned.error.empty())
      quality.warnings.push_back("its untuned quality is unknown: " + untuned.error);
  }
  return qualities;
}

}  // namespace mxhw::explore
