#include "synth/reports/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "model/spec/options.hpp"
#include "support/config_json.hpp"

namespace mxhw::synth {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(EngineJob, rows, tokens, depth, cycles, compute_cycles, bytes,
                                                latency)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Energy, pj, switching_pj, inputs_pj, operations, leakage_mw,
                                   glitch_percent, clocks, data)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EnergyRates, logic_pj, read_pj, write_pj, leakage_mw)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FpgaCounts, family, luts, flip_flops, dsps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LayoutFigures, core_area, cell_area, delay_ns, hold_slack_ns,
                                   clock_latency_ns, clock_tree_pj, violations, wires, netlist_vectors,
                                   openroad)

namespace {

// The library's macros know only its other, unordered, type.
using Plain = nlohmann::json;

// Such as the scale rule of a MAC: it changes no hardware, but it does change what a model loses.
Json options_outside(const Json& configuration, const Config& config) {
  const Config hardware = support::config_from_json(configuration);
  Json others = Json::object();
  for (const detail::OptionInfo& option : detail::options()) {
    const std::string value = get_option(config, option.name);
    if (value != get_option(hardware, option.name)) others[std::string(option.name)] = value;
  }
  return others;
}

std::string key_of(std::string name) {
  std::ranges::replace(name, ' ', '_');
  return name;
}

Json parts_json(const Parts& parts) {
  Json json;
  for (const auto& [name, share] : named_parts(parts)) json[key_of(name)] = share;
  return json;
}

void add_memories(Json& json, const Result& result) {
  const detail::Signature signature = detail::signature_of(result.point.unit, result.point.config);
  if (signature.memories.empty()) return;
  int count = 0;
  for (const detail::Memory& memory : signature.memories) count += memory.count;
  json.update({{"memories", count},
               {"memory_bits", signature.memory_bits()},
               {"memory_notes", result.figures.memory_sentences}});
  if (result.parts)
    json["tile_percent"] = 100 * result.parts->tile / (result.figures.area - result.parts->memory);
}

void add_figures(Json& json, const Result& result) {
  const Figures& figures = result.figures;
  for (const Metric& one : metrics()) {
    const bool is_of_energy = one.group == Metric::Group::energy || one.group == Metric::Group::power;
    if (is_of_energy && !result.energy) continue;
    const Metric::Value value = one.of(result);
    json[std::string(one.key)] = value && one.is_count ? Json(std::llround(*value)) : or_null(value);
  }
  if (!result.point.mode().empty()) json["mode"] = result.point.mode();
  if (result.job) {
    json["job"] = Plain(*result.job);
  } else {
    json["run_length"] = result.run_length;
  }
  add_memories(json, result);
  json["longest_path"] = {{"from", figures.path.from}, {"to", figures.path.to}};
  json["mapping"] = get_option(result.point.config, "mapping");
  json["by_module"] = result.by_module;
  if (figures.abc_delay_ns) json["abc_delay_ns"] = *figures.abc_delay_ns;
  if (result.netlist_vectors > 0) json["netlist_vectors"] = result.netlist_vectors;
  if (result.energy) json["energy"] = Plain(*result.energy);
  if (result.energy && result.energy->parts) json["energy_parts_pj"] = parts_json(*result.energy->parts);
  if (result.rates) json["energy_rates"] = Plain(*result.rates);
  if (result.vectors > 0) json["vectors"] = result.vectors;
  if (result.parts) json["parts"] = parts_json(*result.parts);
  for (const auto& [key, spread] : result.noise) {
    json["noise"]["least_" + key] = spread.least;
    json["noise"]["greatest_" + key] = spread.greatest;
  }
  if (!result.fpga.empty()) json["fpga"] = Plain(result.fpga);
  if (result.layout) json["layout"] = Plain(*result.layout);
}

void read_figures(const Json& json, Result& result) {
  result.figures = {
      .area = json.at("area"),
      .gate_equivalents = json.at("gate_equivalents"),
      .flip_flops = json.at("flip_flops"),
      .path = {json.at("delay_ns"), json.at("longest_path").at("from"), json.at("longest_path").at("to")}};
  if (result.point.config.mapping == Mapping::timing) result.figures.timed_area = result.figures.area;
  if (json.value("timed_area", Json()).is_number())
    result.figures.timed_area = json["timed_area"].get<double>();
  if (json.contains("abc_delay_ns")) result.figures.abc_delay_ns = json["abc_delay_ns"].get<double>();
  if (json.contains("energy")) result.energy = Plain(json["energy"]).get<Energy>();
  if (json.contains("energy_rates")) result.rates = Plain(json["energy_rates"]).get<EnergyRates>();
  result.figures.memory_sentences = json.value("memory_notes", std::vector<std::string>());
  result.netlist_vectors = json.value("netlist_vectors", std::uint64_t{0});
  result.by_module = json.at("by_module");
  result.vectors = json.value("vectors", std::uint64_t{0});
  if (json.contains("job")) result.job = Plain(json["job"]).get<EngineJob>();
  if (json.contains("parts")) {
    Parts& parts = result.parts.emplace();
    for (const auto& [name, share] : part_names) parts.*share = json["parts"].value(key_of(name), 0.0);
  }
  const Json noise = json.value("noise", Json::object());
  for (const Metric& one : metrics()) {
    const std::string key(one.key);
    if (noise.contains("least_" + key))
      result.noise[key] = {noise.at("least_" + key), noise.at("greatest_" + key)};
  }
  if (json.contains("fpga")) Plain(json["fpga"]).get_to(result.fpga);
}

}  // namespace

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

void to_json(Json& json, const Provenance& provenance) {
  json = {{"library", provenance.library}, {"yosys", provenance.yosys}, {"opensta", provenance.opensta}};
}

void from_json(const Json& json, Provenance& provenance) {
  provenance = {json.at("library"), json.at("yosys"), json.at("opensta")};
}

void to_json(Json& json, const Request& request) {
  json = {{"name", request.point.name()},
          {"unit", unit_name(request.point.unit)},
          {"configuration", support::config_to_json(request.point.unit, request.point.config)},
          {"command", request.point.gen_command()}};
  if (request.clock_mhz) json["clock_mhz"] = *request.clock_mhz;
  const Json others = options_outside(json["configuration"], request.point.config);
  if (!others.empty()) json["other_options"] = others;
}

void from_json(const Json& json, Request& request) {
  request.point.unit = parse_unit(json.at("unit").get<std::string>());
  request.point.config = support::config_from_json(json.at("configuration"));
  if (json.contains("clock_mhz")) request.clock_mhz = json["clock_mhz"].get<double>();
  const Json others = json.value("other_options", Json::object());
  for (const auto& option : others.items())
    set_option(request.point.config, option.key(), option.value().get<std::string>());
}

void to_json(Json& json, const Result& result) {
  json = result.request();
  if (result.failed()) {
    json.update({{"area", nullptr}, {"delay_ns", nullptr}, {"error", result.error}, {"log", result.log}});
    return;
  }
  add_figures(json, result);
}

void from_json(const Json& json, Result& result) {
  result = failure(json.get<Request>(), json.value("error", ""), json.value("log", ""));
  if (!result.failed()) read_figures(json, result);
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string json_text(const Result& result, const Provenance& provenance) {
  Json json = result;
  json.update(Json(provenance));
  return json_text(json);
}

}  // namespace mxhw::synth
