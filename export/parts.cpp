#include "export/parts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/spec/options.hpp"

namespace mxhw::package {

std::vector<Port> data_ports(const gen::Design& design, Side side) {
  std::vector<Port> chosen = design.ports();
  std::erase_if(chosen,
                [&](const Port& port) { return port.is_control || port.is_input != (side == Side::input); });
  return chosen;
}

std::vector<Field> axis_fields(const gen::Design& design, Side side) {
  std::vector<Field> fields;
  for (const Port& port : data_ports(design, side)) {
    if (!port.name.ends_with("_last")) fields.push_back({port, axis_width(fields)});
  }
  return fields;
}

int axis_width(const std::vector<Field>& fields) {
  return fields.empty() ? 0 : fields.back().offset + fields.back().padded_width();
}

std::vector<Rate> rates(const gen::Design& design) {
  std::vector<Rate> found;
  for (const int beats : {1, 4, 16, 64, 256}) {
    found.push_back(
        {beats, static_cast<double>(beats) / detail::clocks_for_run(design.unit, design.config, beats)});
  }
  return found;
}

bool is_clocked(const gen::Design& design) { return design.interface() != detail::Interface::combinational; }

bool has_bus(const gen::Design& design) { return design.interface() == detail::Interface::bus; }

bool has_port(const gen::Design& design, const std::string& name) {
  return std::ranges::any_of(design.ports(), [&](const Port& port) { return port.name == name; });
}

std::vector<std::string> verilog_files(const gen::Design& design) {
  std::vector<std::string> names;
  names.reserve(design.sources.size());
  for (const gen::Source& source : design.sources) names.push_back(source.name + ".v");
  return names;
}

std::string command_line(const gen::Design& design) {
  return fmt::format("mxhw gen {} --name {}", detail::design_words(design.unit, design.config), design.name);
}

std::string range(int width) { return width == 1 ? "" : fmt::format("[{}:0] ", width - 1); }

std::string aligned(const std::vector<CommentedLine>& lines) {
  std::size_t column = 0;
  for (const CommentedLine& line : lines) column = std::max(column, line.code.size());
  std::string text;
  for (const CommentedLine& line : lines)
    text += fmt::format("  {:<{}}  // {}\n", line.code, column, line.comment);
  return text;
}

std::string instance(const gen::Design& design) {
  std::string connections;
  for (const Port& port : design.ports()) {
    connections += fmt::format("{}    .{}({})", connections.empty() ? "" : ",\n", port.name,
                               port.name == detail::test_enable_port ? "1'b0" : port.name);
  }
  return fmt::format("  {} u_unit (\n{}\n  );", design.name, connections);
}

std::string fill(std::string_view text, const gen::Design& design,
                 std::map<std::string, std::string> values) {
  values["name"] = design.name;
  values["origin"] = fmt::format("Made for: {} -o DIR", command_line(design));
  values["preamble"] = "// verilator lint_off TIMESCALEMOD\n`default_nettype none";
  values["postamble"] = "`default_nettype wire\n// verilator lint_on TIMESCALEMOD";
  std::string filled(text);
  for (const auto& [key, value] : values) {
    const std::string marker = fmt::format("@{}@", key);
    for (auto at = filled.find(marker); at != std::string::npos;
         at = filled.find(marker, at + value.size())) {
      filled.replace(at, marker.size(), value);
    }
  }
  return filled;
}

}  // namespace mxhw::package
