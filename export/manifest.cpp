// NAME.json, which describes a design to the programs around it.
#include <mxhw/version.hpp>
#include <nlohmann/json.hpp>

#include "export/parts.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/unit_info.hpp"
#include "support/config_json.hpp"

namespace mxhw::package {
namespace {

using Json = nlohmann::ordered_json;

Json port_list(const gen::Design& design) {
  Json list = Json::array();
  for (const Port& port : design.ports()) {
    list.push_back({{"name", port.name},
                    {"direction", port.is_input ? "input" : "output"},
                    {"width", port.width},
                    {"items", port.items},
                    {"signed", port.is_signed},
                    {"description", port.description}});
  }
  return list;
}

std::string_view kind_name(detail::ScaleKind kind) {
  switch (kind) {
    case detail::ScaleKind::e8m0:
      return "e8m0";
    case detail::ScaleKind::narrow:
      return "narrow";
    case detail::ScaleKind::mantissa:
      return "mantissa";
    case detail::ScaleKind::floating:
      break;
  }
  return "nvfp4";
}

// What each scale port carries, so that a driver need not work it out from the options.
Json scale_ports(const gen::Design& design) {
  Json scales = Json::object();
  for (const Port& port : design.ports()) {
    if (!port.name.ends_with("_scale")) continue;
    const bool is_b = port.name.starts_with("b_");
    const detail::OperandSpec operand =
        is_b ? detail::operand_b(design.config) : detail::operand_a(design.config);
    const bool is_narrowed = (is_b || port.name.starts_with("a_")) && operand.adapter == ScaleAdapter::narrow;
    const detail::ScaleSpec scale = is_narrowed ? detail::ScaleSpec{} : operand.scale;
    scales[port.name] = {{"kind", kind_name(scale.kind)},
                         {"exponent_bits", scale.exponent_bits},
                         {"mantissa_bits", scale.mantissa_bits},
                         {"has_base", scale.has_base()},
                         {"has_nan", scale.has_nan}};
  }
  return scales;
}

Json axis_layout(const gen::Design& design, Side side) {
  const std::vector<Field> fields = axis_fields(design, side);
  Json offsets = Json::object();
  for (const Field& field : fields) offsets[field.port.name] = field.offset;
  return {{"width", axis_width(fields)}, {"offsets", offsets}};
}

void describe_bus(Json& json, const gen::Design& design) {
  json.update({{"bus_bits", design.config.bus_bits}, {"buffer_bytes", design.config.buffer_bytes}});
  for (const detail::RegisterInfo& one : detail::engine_registers(design.config))
    json["registers"][std::string(one.name)] = one.offset;
}

void describe_memories(Json& json, const detail::Signature& signature) {
  for (const auto& [holds, count, width, depth] : signature.memories) {
    json["memories"].push_back({{"holds", holds}, {"count", count}, {"width", width}, {"depth", depth}});
    json["memory_bits"] = signature.memory_bits();
  }
}

}  // namespace

std::string manifest(const gen::Design& design, const Extras& extras, const Files& files) {
  Json json{{"generator", "mxhw"},
            {"version", version()},
            {"command", command_line(design)},
            {"name", design.name},
            {"unit", unit_name(design.unit)},
            {"configuration", support::config_to_json(design.unit, design.config)},
            {"ports", port_list(design)},
            {"sources", verilog_files(design)}};
  if (has_bus(design)) {
    describe_bus(json, design);
  } else {
    json.update({{"latency", design.config.stages}, {"scales", scale_ports(design)}});
  }
  describe_memories(json, design.signature());
  if (has_port(design, "in_last")) {
    json["drain"] = detail::result_beats(design.unit, design.config);
    for (const Rate& rate : rates(design))
      json["beats_per_clock"][std::to_string(rate.run_beats)] = rate.beats_a_clock;
  }
  if (const std::optional<Clock>& clock = extras.clock) {
    json["measured"] = {{"library", clock->library},
                        {"area", clock->area},
                        {"delay_ns", clock->delay_ns},
                        {"clock_mhz", clock->mhz}};
  }
  if (extras.for_chip && !has_bus(design)) {
    json["axis"] = {{"s_axis_tdata", axis_layout(design, Side::input)},
                    {"m_axis_tdata", axis_layout(design, Side::output)}};
  }
  for (const auto& file : files) json["files"].push_back(file.first);
  return json.dump(2) + "\n";
}

}  // namespace mxhw::package
