#include "synth/reports/json.hpp"

#include <nlohmann/json.hpp>

#include "support/config_json.hpp"

namespace mxhw::synth {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parts, multipliers, tree, scale_path, accumulator, conversion, control,
                                   registers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Noise, least_area, greatest_area, least_delay_ns, greatest_delay_ns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FpgaCounts, family, luts, flip_flops, dsps)

namespace {

// The library's macros know only its other, unordered, type.
using Plain = nlohmann::json;

void add_figures(Json& json, const Result& result) {
  const Figures& figures = result.figures;
  json["area"] = figures.area;
  json["delay_ns"] = figures.path.delay_ns;
  json["gate_equivalents"] = figures.gate_equivalents;
  json["flip_flops"] = figures.flip_flops;
  json["longest_path"] = {{"from", figures.path.from}, {"to", figures.path.to}};
  json["by_module"] = result.by_module;
  if (!result.by_module) json["abc_delay_ns"] = figures.abc_delay_ns;
  if (result.vectors > 0) json["vectors"] = result.vectors;
  if (result.parts) json["parts"] = Plain(*result.parts);
  if (result.noise) json["noise"] = Plain(*result.noise);
  if (!result.fpga.empty()) json["fpga"] = Plain(result.fpga);
}

void read_figures(const Json& json, Result& result) {
  result.figures = {
      .area = json.at("area"),
      .gate_equivalents = json.at("gate_equivalents"),
      .flip_flops = json.at("flip_flops"),
      .abc_delay_ns = json.value("abc_delay_ns", 0.0),
      .path = {json.at("delay_ns"), json.at("longest_path").at("from"), json.at("longest_path").at("to")}};
  result.by_module = json.at("by_module");
  result.vectors = json.value("vectors", std::uint64_t{0});
  if (json.contains("parts")) result.parts = Plain(json["parts"]).get<Parts>();
  if (json.contains("noise")) result.noise = Plain(json["noise"]).get<Noise>();
  if (json.contains("fpga")) Plain(json["fpga"]).get_to(result.fpga);
}

}  // namespace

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
}

void from_json(const Json& json, Request& request) {
  request.point.unit = parse_unit(json.at("unit").get<std::string>());
  request.point.config = support::config_from_json(json.at("configuration"));
  if (json.contains("clock_mhz")) request.clock_mhz = json["clock_mhz"].get<double>();
}

void to_json(Json& json, const Result& result) {
  json = Request{result.point, result.clock_mhz};
  if (result.failed()) {
    json.update({{"area", nullptr}, {"delay_ns", nullptr}, {"error", result.error}, {"log", result.log}});
    return;
  }
  add_figures(json, result);
  for (const auto& entry : result.derived) {
    std::visit([&](const auto& value) { json[entry.first] = value; }, entry.second);
  }
}

void from_json(const Json& json, Result& result) {
  const auto request = json.get<Request>();
  result = {request.point, request.clock_mhz, json.value("error", ""), json.value("log", "")};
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

std::string Report::json() const {
  Json json = provenance;
  json["points"] = results;
  json["notes"] = notes;
  return json_text(json);
}

}  // namespace mxhw::synth
