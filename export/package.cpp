#include "export/package.hpp"

#include <mxhw/error.hpp>
#include <mxhw/version.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "export/engine/files.hpp"
#include "export/parts.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/unit_info.hpp"
#include "support/cache.hpp"
#include "support/config_json.hpp"
#include "support/output_file.hpp"

namespace mxhw::package {
namespace {

namespace fs = std::filesystem;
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
    case detail::ScaleKind::e4m3:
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

// An engine has registers in the place of a latency and scale ports.
void describe_engine(Json& json, const EngineConfig& config) {
  json["unit"] = "engine";
  json.erase("latency");
  json.erase("scales");
  for (const char* key : {"scale_rule", "rounding", "overflow"})
    json["configuration"][key] = support::config_to_json(Unit::quant, config.tile)[key];
  json.update({{"bus_bits", config.bus_bits},
               {"buffer_bytes", config.buffer_bytes},
               {"memory_bits", detail::engine_buffers(config).bits}});
  for (const detail::RegisterInfo& one : detail::engine_registers(config.tile))
    json["registers"][std::string(one.name)] = one.offset;
}

std::string manifest(const gen::Design& design, const Extras& extras, const Files& files) {
  Json json{{"generator", "mxhw"},
            {"version", version()},
            {"command", command_line(design)},
            {"name", design.name},
            {"unit", unit_name(design.unit)},
            {"latency", design.config.stages},
            {"configuration", support::config_to_json(design.unit, design.config)},
            {"ports", port_list(design)},
            {"scales", scale_ports(design)},
            {"sources", verilog_files(design)}};
  if (design.engine) describe_engine(json, *design.engine);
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
  if (extras.for_chip && !design.engine) {
    json["axis"] = {{"s_axis_tdata", axis_layout(design, Side::input)},
                    {"m_axis_tdata", axis_layout(design, Side::output)}};
  }
  for (const auto& file : files) json["files"].push_back(file.first);
  return json.dump(2) + "\n";
}

// Whatever an edited manifest says, only names that we could have written count as ours.
bool could_be_ours(const fs::path& file, const std::string& design_name) {
  const fs::path parent = file.parent_path();
  return (parent.empty() || parent == "tb" || parent == "systemc") &&
         file.filename().string().starts_with(design_name);
}

// What the folder's manifest lists, and the manifest itself. Empty if there is none of ours.
std::set<std::string> earlier_files(const fs::path& folder, const std::string& design_name) {
  const std::string name = manifest_name(design_name);
  if (!fs::is_regular_file(folder / name)) return {};
  const Json json = Json::parse(support::read_text(folder / name), nullptr, false);
  if (!json.contains("files") || !json.contains("generator") || json["generator"] != "mxhw") return {};
  std::set<std::string> files{name};
  for (const Json& file : json["files"]) {
    if (file.is_string() && could_be_ours(file.get<std::string>(), design_name)) {
      files.insert(file.get<std::string>());
    }
  }
  return files;
}

// Without a manifest, a file is known by its header.
bool has_our_header(const std::string& text, const std::string& design_name) {
  if (text.find("// Made by mxhw as part of " + design_name + ";") != std::string::npos) return true;
  const std::size_t command = text.find("mxhw gen ");
  return command != std::string::npos &&
         text.find("--name " + design_name + " -o DIR\n", command) < text.find('\n', command);
}

}  // namespace

std::string manifest_name(const std::string& design_name) { return design_name + ".json"; }

Files make_files(const gen::Design& design, const Extras& extras) {
  const std::string& name = design.name;
  Files files;
  for (const gen::Source& source : design.sources) {
    files[source.name + ".v"] = source.text;
    files[name + ".f"] += source.name + ".v\n";
  }
  if (extras.for_chip) {
    files[name + ".sdc"] = constraints(design, extras.clock);
    files[name + ".core"] = fusesoc_core(design);
  }
  if (design.engine) {
    files[name + ".h"] = engine_header(design, *design.engine);
    if (extras.for_chip) files.merge(engine_package(design, *design.engine));
  } else if (extras.for_chip) {
    files[name + "_axis.v"] = axis_wrapper(design);
    files[name + ".md"] = data_sheet(design, extras.clock);
    files.merge(bench(design));
  }
  if (extras.systemc) files["systemc/" + name + "_model.hpp"] = systemc_model(design);
  files.emplace(manifest_name(name), manifest(design, extras, files));
  return files;
}

void write_folder(const fs::path& folder, const std::string& design_name, const Files& files) {
  const std::set<std::string> earlier = earlier_files(folder, design_name);
  const auto is_ours = [&](const fs::path& file) {
    const std::string name = file.lexically_relative(folder);
    // A listed name may have become a link to a file of the user's. The manifest was judged by what it holds.
    if (earlier.contains(name) && (!fs::is_symlink(file) || name == manifest_name(design_name))) return true;
    const std::string old = support::read_text(file);
    return (files.contains(name) && old == files.at(name)) || has_our_header(old, design_name);
  };
  support::write_files(folder, files, is_ours);
  const support::OutputFolder written(folder, is_ours);
  for (const std::string& name : earlier) {
    if (files.contains(name)) continue;
    written.remove_stale(name);
    const fs::path parent = (folder / name).parent_path();
    if (fs::is_directory(fs::symlink_status(parent)) && fs::is_empty(parent)) fs::remove(parent);
  }
}

}  // namespace mxhw::package
