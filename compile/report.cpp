#include "compile/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "model/spec/options.hpp"
#include "support/config_json.hpp"
#include "synth/reports/json.hpp"

namespace mxhw::compile {
namespace {

using support::Cell;
using synth::Json;

// Shares of the engine's cycles.
struct Shares {
  Shares(const Cost& cost, const Config& engine) {
    const double cycles = std::max(static_cast<double>(cost.engine.cycles), 1.0),
                 word = engine.bus_bits / 8.0;
    tile = 100 * static_cast<double>(cost.engine.compute_cycles) / cycles;
    bus = 100 * static_cast<double>(cost.engine.bytes_read) / word / cycles;
    operands = 100 * cost.operand_bytes / word / cycles;
  }

  double tile, bus, operands;
};

// A count stays an integer where it is one.
Json for_each_token(std::uint64_t count, std::uint64_t tokens) {
  return count % tokens == 0 ? Json(count / tokens)
                             : Json(static_cast<double>(count) / static_cast<double>(tokens));
}

std::vector<std::string> on_host(const Trace& trace) {
  std::vector<std::string> names;
  for (const TracedStep& step : trace.steps) {
    if (!step.on_engine) names.push_back(step.products[0].name);
  }
  return names;
}

std::string in_brief(const std::vector<std::string>& names) {
  std::vector<std::string> patterns;
  for (const std::string& name : names) {
    if (std::ranges::count(patterns, name_pattern(name)) == 0) patterns.push_back(name_pattern(name));
  }
  return fmt::to_string(fmt::join(patterns, ", "));
}

double square_millimetres(const synth::Result& engine) { return engine.figures.timed_area.value() / 1e6; }

}  // namespace

std::string name_pattern(const std::string& name) {
  std::string pattern;
  for (std::size_t start = 0; start <= name.size();) {
    const std::size_t end = std::min(name.find('.', start), name.size());
    const bool is_number = end > start && name.find_first_not_of("0123456789", start) >= end;
    pattern.append(start == 0 ? "" : ".").append(is_number ? "*" : name.substr(start, end - start));
    start = end + 1;
  }
  return pattern.ends_with(".weight") ? pattern.substr(0, pattern.rfind('.')) : pattern;
}

std::vector<Line> Phase::lines() const {
  std::vector<Line> all;
  for (const KindName& name : kind_names) {
    const Cost own = cost.of(name.kind);
    if (own.host_operations > 0) all.push_back({name.key, name.words, own});
  }
  all.insert(all.end(),
             {{"rest", "Norms and the rest", cost.between_steps}, {"total", "Total", cost.total()}});
  return all;
}

Report::Report(const Compilation& compiled, std::string model_name, System beyond, int threads)
    : compilation(compiled),
      model(std::move(model_name)),
      system(beyond),
      phases{
          {{"decode", fmt::format("A new token, after {} others", support::grouped(compiled.usage.context)),
            PassCost(compiled, {compiled.usage.context, 1}, threads)},
           {"prefill",
            fmt::format("Each token of a prompt of {}", support::grouped(compiled.usage.prompt_tokens)),
            PassCost(compiled, {0, compiled.usage.prompt_tokens}, threads)}}} {}

std::string Report::headline() const {
  const auto& [decode, prefill] = phases;
  if (!measured) {
    const auto cycles = [](const Phase& phase) {
      return support::grouped(
          std::llround(static_cast<double>(phase.cost.total().engine.cycles) / phase.tokens()));
    };
    return fmt::format("A new token takes {} of the engine's cycles, and a token of the prompt {}.",
                       cycles(decode), cycles(prefill));
  }
  const Price one = price(decode.cost.total()), prompt = price(prefill.cost.total());
  return fmt::format(
      "It makes {:.1f} tokens a second at {:.3g} mJ each, and reads {:.0f} of a prompt at {:.3g} mJ each. "
      "The engine "
      "has {:.2f} mm2 and a clock of {:.2f} ns.",
      1 / one.seconds(), 1e3 * one.joules(), prefill.tokens() / prompt.seconds(),
      1e3 * prompt.joules() / prefill.tokens(), square_millimetres(measured->engine),
      measured->engine.figures.path.delay_ns);
}

support::Table Report::table(const Phase& phase) const {
  std::vector<std::string> header{
      "", "Cycles", "Bytes", "Tile busy", "Bus busy", "Weights and cache", "Host's operations"};
  if (measured) header.insert(header.end(), {"Engine, ms", "Host, ms", "mJ"});
  support::Table table(header);
  const auto each = [&](auto count) {
    return Cell(std::llround(static_cast<double>(count) / phase.tokens()));
  };
  for (const auto& [key, words, cost] : phase.lines()) {
    const Shares shares(cost, compilation.engine);
    const auto percent = [is_used = cost.engine.cycles > 0](double share) {
      return is_used ? Cell::fixed(share, 1, "%") : Cell();
    };
    std::vector<Cell> row{words,
                          each(cost.engine.cycles),
                          each(cost.engine.bytes()),
                          percent(shares.tile),
                          percent(shares.bus),
                          percent(shares.operands),
                          each(cost.host_operations)};
    if (measured) {
      const Price own = price(cost);
      for (const double figure : {own.engine_s, own.host_s, own.joules()})
        row.push_back(Cell::fixed(1e3 * figure / phase.tokens(), 3));
    }
    table.add_row(row);
  }
  return table;
}

std::vector<std::string> Report::notes() const {
  const Trace& trace = compilation.trace;
  std::vector<std::string> all;
  if (const std::vector<std::string> names = on_host(trace); !names.empty())
    all.push_back(
        fmt::format("These products stay on the host, and count among its operations: {}.", in_brief(names)));
  if (!trace.idle.empty())
    all.push_back(fmt::format("These matrices met no product, and cost nothing: {}.", in_brief(trace.idle)));
  if (std::ranges::count(trace.steps, LayerKind::experts, &TracedStep::kind) > 0)
    all.emplace_back("The experts count as evenly used.");
  all.push_back(fmt::format(
      "Memory answers a burst after {} clocks. The engine's weights, caches and lists take {} bytes of it.",
      compilation.usage.latency,
      support::grouped(static_cast<std::int64_t>(compilation.program.memory_bytes))));
  all.emplace_back(
      "\"Bus busy\" is the share of the clocks that read a word, and \"Weights and cache\" the share that "
      "one pass "
      "over those would fill.");
  if (!measured) {
    all.emplace_back("--liberty adds tokens a second, area and energy.");
    return all;
  }
  all.push_back(fmt::format(
      "The host does {:g} billion operations a second while the engine waits, and the memory takes {:g} pJ a "
      "bit. "
      "The area is the engine's with its buffers. The energy also has the memory's, and not the host's.",
      system.host_gops, system.memory_pj_per_bit));
  all.insert(all.end(), measured->engine.figures.memory_sentences.begin(),
             measured->engine.figures.memory_sentences.end());
  all.push_back(measured->provenance.sentence());
  return all;
}

std::string Report::terminal() const {
  std::string text = fmt::format("{} on {}\n{}\n", support::printable(model),
                                 detail::design_words(Unit::engine, compilation.engine), headline());
  for (const Phase& phase : phases) text += fmt::format("\n{}:\n{}", phase.title, table(phase).terminal());
  text += '\n';
  for (const std::string& note : notes()) text += support::printable(note) + '\n';
  return text;
}

std::string Report::json() const {
  Json json{{"model", model},
            {"configuration", support::config_to_json(Unit::engine, compilation.engine)},
            {"context", compilation.usage.context},
            {"prompt_tokens", compilation.usage.prompt_tokens},
            {"latency", compilation.usage.latency},
            {"bits_per_weight", synth::or_null(compilation.bits_per_weight())},
            {"memory_bytes", compilation.program.memory_bytes},
            {"on_host", on_host(compilation.trace)},
            {"idle", compilation.trace.idle}};
  for (const Phase& phase : phases) {
    Json kinds;
    for (const auto& [key, words, cost] : phase.lines()) {
      const Shares shares(cost, compilation.engine);
      Json& line = key == "total" ? json[phase.key] : kinds[key];
      line = {{"cycles", for_each_token(cost.engine.cycles, phase.cost.pass.tokens)},
              {"bytes", for_each_token(cost.engine.bytes(), phase.cost.pass.tokens)},
              {"products", cost.products / phase.tokens()},
              {"tile_busy_percent", shares.tile},
              {"bus_busy_percent", shares.bus},
              {"weights_and_cache_percent", shares.operands},
              {"host_operations", cost.host_operations / phase.tokens()}};
      if (!measured) continue;
      const Price own = price(cost);
      const double milli = 1e3 / phase.tokens();
      line.update({{"engine_ms", milli * own.engine_s},
                   {"host_ms", milli * own.host_s},
                   {"energy_mj", milli * own.joules()}});
      line["energy_parts_mj"] = {{"logic", milli * own.logic_j},
                                 {"buffers", milli * own.buffers_j},
                                 {"leakage", milli * own.leakage_j},
                                 {"memory", milli * own.memory_j}};
      if (key == "total") line["tokens_per_s"] = phase.tokens() / own.seconds();
    }
    json[phase.key]["kinds"] = kinds;
  }
  if (measured) {
    json.update({{"area", measured->engine.figures.timed_area.value()},
                 {"delay_ns", measured->engine.figures.path.delay_ns},
                 {"energy_rates", Json(measured->engine).at("energy_rates")},
                 {"host_gops", system.host_gops},
                 {"memory_pj_per_bit", system.memory_pj_per_bit}});
    json.update(Json(measured->provenance));
  }
  json["notes"] = notes();
  return synth::json_text(json);
}

}  // namespace mxhw::compile
