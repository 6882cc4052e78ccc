#include "explore/quality.hpp"

#include <fmt/format.h>

#include <deque>
#include <filesystem>
#include <mxhw/version.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "model/spec/operand.hpp"
#include "model/spec/options.hpp"
#include "support/cache.hpp"
#include "support/process.hpp"
#include "support/progress.hpp"

namespace mxhw::explore {
namespace fs = std::filesystem;
namespace {

constexpr const char* quality_cache = "quality";

// A call pays once for its start and the FP32 reference, but an interrupted one leaves nothing.
constexpr std::size_t most_in_a_call = 6;

using Arithmetics = std::vector<std::string>;

Quality read_quality(const std::string& entry) {
  const nlohmann::json json = nlohmann::json::parse(entry);
  const auto figure = [&](const char* key) {
    return json.contains(key) && json[key].is_number() ? json[key].get<double>() : std::optional<double>();
  };
  return {figure("reference_perplexity"), figure("perplexity"),
          figure("perplexity_error"),     figure("kl"),
          figure("bits_per_weight"),      ""};
}

std::string last_line(std::string_view log) {
  log = log.substr(0, log.find_last_not_of('\n') + 1);
  log.remove_prefix(log.rfind('\n') + 1);
  if (log.starts_with("mxhw: ")) log.remove_prefix(6);
  return std::string(log);
}

// One entry of the cache for each arithmetic.
std::vector<std::string> run_eval(const Workload& workload, const Arithmetics& arithmetics, int threads) {
  const support::ScratchFolder scratch;
  const fs::path answer = scratch.path() / "answer.json";
  support::Command command{{"sh", "-c", R"(exec "$@" >"$0")", answer, fs::read_symlink("/proc/self/exe"),
                            "eval", "--json", "--jobs", std::to_string(threads), "--text", workload.text,
                            "--tokens", std::to_string(workload.tokens), "--context",
                            std::to_string(workload.context)}};
  for (const std::string& arithmetic : arithmetics) command.arguments.push_back("--config=" + arithmetic);
  command.arguments.insert(command.arguments.end(), {"--", workload.model});
  command.time_limit = std::chrono::weeks(1);

  const support::Outcome outcome = support::run(command);
  if (outcome.end == support::Outcome::End::exited && outcome.code == 2) throw Error(last_line(outcome.log));
  if (!outcome.succeeded()) throw support::ToolError("mxhw eval failed", outcome.log);
  try {
    const nlohmann::json json = nlohmann::json::parse(support::read_text(answer));
    std::vector<std::string> entries;
    for (std::size_t i = 0; i < arithmetics.size(); ++i) {
      nlohmann::json entry = json.at("results").at(i);
      entry["reference_perplexity"] = json.at("reference").at("perplexity");
      entries.push_back(entry.dump());
    }
    return entries;
  } catch (const nlohmann::json::exception&) {
    throw support::ToolError("mxhw eval left no figures", outcome.log);
  }
}

std::deque<Arithmetics> in_calls(const Arithmetics& arithmetics) {
  std::deque<Arithmetics> calls;
  for (const std::string& arithmetic : arithmetics) {
    if (calls.empty() || calls.back().size() == most_in_a_call) calls.emplace_back();
    calls.back().push_back(arithmetic);
  }
  return calls;
}

}  // namespace

Workload Workload::anchored() const {
  if (fs::exists(text) && !fs::is_regular_file(text)) {
    throw Error(fmt::format("--text {} must be a plain file, since each job reads it again", text));
  }
  support::read_text(text);
  return {fs::exists(model) ? fs::absolute(model).string() : model, fs::absolute(text), tokens, context};
}

std::string Workload::hash() const {
  std::set<std::string> files;
  if (fs::is_directory(model)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(model)) {
      if (!entry.is_regular_file()) continue;
      files.insert(fmt::format("{} {} {}\n", entry.path().filename().string(), entry.file_size(),
                               entry.last_write_time().time_since_epoch().count()));
    }
  }
  const std::string numbers = fmt::format("{} {}", tokens, context);
  const std::string words = support::read_text(text);
  std::vector<std::string_view> parts = {model, numbers, words};
  parts.insert(parts.end(), files.begin(), files.end());
  return support::content_hash(parts);
}

std::optional<std::string> arithmetic_of(const Point& point) {
  Config config = point.config;
  // A unit with a list of formats is judged by the first of each.
  config.more_formats = config.more_formats_b = {};
  if (!point.accumulates() || !point.is_possible() || config.scale_adapter == ScaleAdapter::narrow)
    return std::nullopt;
  const detail::ScaleSpec a = detail::operand_a(config).scale;
  const detail::ScaleSpec b = detail::operand_b(config).scale;
  const Config usual;
  if (config.acc != Accumulator::exact) config.max_blocks = usual.max_blocks;
  if (!a.has_base() && !b.has_base()) {
    config.scale_nan = usual.scale_nan;
    config.anchor = usual.anchor;
  }
  if (!a.is_power_of_two() && !b.is_power_of_two()) {
    // Such a scale is rounded either upward or to nearest.
    const bool rounds_up = config.scale_rule == ScaleRule::ceil || config.scale_rule == ScaleRule::rceil;
    config.scale_rule = rounds_up ? ScaleRule::ceil : usual.scale_rule;
  }

  std::string text = fmt::format("--format {}", config.format.name);
  detail::TypedOptions written = detail::split_options(text);
  for (const std::string_view option : arithmetic_options) {
    const std::string value = get_option(config, option);
    if (value == get_option(detail::with_options(written), option)) continue;
    written.emplace_back(option, value);
    text += value == "true" ? fmt::format(" --{}", option) : fmt::format(" --{} {}", option, value);
  }
  return text;
}

Qualities measure_qualities(const Workload& workload, const Arithmetics& arithmetics, int threads) {
  const std::string hash = workload.hash();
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

  support::Progress progress(fmt::format("Evaluating {} arithmetics", missing.size()), missing.size());
  std::set<std::string> errors;
  for (std::deque<Arithmetics> calls = in_calls(missing); !calls.empty();) {
    const Arithmetics call = calls.front();
    calls.pop_front();
    for (const std::string& arithmetic : call) progress.note(fmt::format("Evaluating {}", arithmetic));
    try {
      const std::vector<std::string> entries = run_eval(workload, call, threads);
      for (std::size_t i = 0; i < call.size(); ++i) {
        qualities[call[i]] =
            read_quality(support::remembered(quality_cache, key(call[i]), [&] { return entries[i]; }));
      }
      progress.advance(call.size());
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
    }
  }
  return qualities;
}

}  // namespace mxhw::explore
