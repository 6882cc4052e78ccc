#include "export/engine/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "export/numerics.hpp"
#include "export/parts.hpp"
#include "model/spec/accumulator.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/engine_shape.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/options.hpp"
#include "tb/engine/layers.hpp"

namespace mxhw::package {
namespace {

using Values = std::map<std::string, std::string>;

std::string upper_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::toupper(letter));
  return text;
}

std::string from_template(const std::string& file, const gen::Design& design, Values values = {}) {
  static const Values templates{
#include "engine_templates.inc"
  };
  values["NAME"] = upper_case(design.name);
  return fill(templates.at(file), design, std::move(values));
}

std::string memory_model(const gen::Design& design) {
  const Config& config = design.config;
  std::vector<CommentedLine> lines{{"input  wire clk,", "clock"},
                                   {"input  wire is_in_reset,", "synchronous"}};
  for (const Port& port : design.ports()) {
    if (!port.name.starts_with("m_axi_")) continue;
    const char* kind = !port.is_input                 ? "input  wire"
                       : port.name.ends_with("ready") ? "output wire"
                                                      : "output reg ";
    lines.push_back({fmt::format("{} {}{},", kind, range(port.width), port.name), port.description});
  }
  lines.back().code.pop_back();
  return from_template(
      "memory.v", design,
      {{"memory_ports", aligned(lines)}, {"bus_bytes", std::to_string(config.bus_bits / 8)}});
}

// A job that is a little more than one tile and one block in every way.
Files bench_files(const gen::Design& design) {
  const Config& config = design.config;
  const auto rows =
      static_cast<std::size_t>(std::max(config.block_size, config.rows * config.interleave) + 1);
  const auto tokens = static_cast<std::size_t>(config.cols) + 1;
  const auto depth =
      static_cast<std::size_t>(config.block_size) + (detail::accumulator_of(config).is_too_long(2) ? 0 : 1);
  tb::Random random(1);
  const tb::Layer layer{tb::gaussian_matrix({rows, depth}, 1), tb::gaussian_matrix({tokens, depth}, 2),
                        tb::gaussian_matrix({rows, 1}, 3).values, engine_mode::mx | engine_mode::relu};
  const tb::Setup setup = tb::lay_out(config, {layer}, random, false);
  const tb::JobOutcome outcome = tb::expected_outcome(config, setup);

  std::string writes;
  const auto add_write = [&](std::uint32_t offset, std::uint64_t value) {
    const auto all = detail::engine_registers(config);
    writes += fmt::format("    write(8'h{:02X}, 32'h{:08X});  // {}\n", offset, value,
                          std::ranges::find(all, offset, &detail::RegisterInfo::offset)->name);
  };
  for (const auto& [offset, value] : setup.registers) add_write(offset, value);
  add_write(engine_register::interrupt_enable, 1);
  add_write(engine_register::start, 1);

  const detail::ResetSpec reset = detail::reset_of(config);
  std::string signals =
      fmt::format("  wire {} = {}is_in_reset;\n", reset.port(), reset.is_active_low ? "~" : "");
  std::vector<std::string> connections{"    .clk(clk)", "    .is_in_reset(is_in_reset)"};
  for (const Port& port : design.ports()) {
    if (port.is_control) continue;
    signals += fmt::format("  {} {}{};\n", port.is_input && port.name.starts_with("s_") ? "reg" : "wire",
                           range(port.width), port.name);
    if (port.name.starts_with("m_axi_")) connections.push_back(fmt::format("    .{0}({0})", port.name));
  }
  const std::string prefix = "tb/" + design.name;
  const std::string origin = fill("// @origin@\n", design, {});
  return {
      {prefix + "_memory.v", memory_model(design)},
      {prefix + "_inputs.hex", fmt::format("{}{:02x}\n", origin, fmt::join(setup.memory, "\n"))},
      {prefix + "_outputs.hex", fmt::format("{}{:02x}\n01\n", origin, fmt::join(outcome.memory, "\n"))},
      {prefix + "_tb.v", from_template("bench.v", design,
                                       {{"bytes", std::to_string(setup.memory.size())},
                                        {"deadline", std::to_string(30 * outcome.cycles() + 1000)},
                                        {"signals", signals},
                                        {"instance", instance(design)},
                                        {"memory_connections", fmt::to_string(fmt::join(connections, ",\n"))},
                                        {"writes", writes},
                                        {"shape", fmt::format("{}x{}x{}", rows, tokens, depth)}})}};
}

std::string engine_sheet(const gen::Design& design) {
  const Config& config = design.config;
  std::string registers;
  for (const detail::RegisterInfo& one : detail::engine_registers(config))
    registers += fmt::format("| 0x{:02X} | `{}` | {} | {} |\n", one.offset, one.name,
                             one.is_writable() ? "read, write" : "read", one.meaning);
  std::string ports;
  for (const Port& port : design.ports())
    ports += fmt::format("| `{}` | {} | {} | {} |\n", port.name, port.is_input ? "in" : "out", port.width,
                         port.description);
  std::string memories;
  for (const auto& [holds, count, width, depth] : design.signature().memories)
    memories += fmt::format("| The {} | {} | {} | {} |\n", holds, count, depth, width);
  const detail::ResetSpec reset = detail::reset_of(config);
  return from_template("data_sheet.md", design,
                       {{"tile", fmt::format("{} rows of weights by {} tokens, in blocks of {}", config.rows,
                                             config.cols, config.block_size)},
                        {"bus_bits", std::to_string(config.bus_bits)},
                        {"memory_bits", std::to_string(design.signature().memory_bits())},
                        {"memories", memories},
                        {"weight_panel", std::to_string(config.rows * config.interleave)},
                        {"token_panel", std::to_string(config.cols)},
                        {"reset", reset.port()},
                        {"reset_kind", reset.description()},
                        {"registers", registers},
                        {"numerics", describe_numerics(design)},
                        {"ports", ports}});
}

}  // namespace

std::string engine_header(const gen::Design& design) {
  const Config& config = design.config;
  const std::string prefix = upper_case(design.name);
  std::string text = fill("/* The registers and the configuration of @name@.\n * @origin@ */\n", design, {}) +
                     fmt::format("#ifndef {0}_H\n#define {0}_H\n", prefix);
  const auto define = [&](const std::string& name, const auto& value, std::string_view meaning = "") {
    text += fmt::format("#define {}_{} {}{}\n", prefix, upper_case(name), value,
                        meaning.empty() ? "" : fmt::format(" /* {} */", meaning));
  };
  text += "\n/* Byte offsets. Each register has 64 bits, in two little-endian halves. */\n";
  for (const detail::RegisterInfo& one : detail::engine_registers(config))
    define(std::string(one.name), fmt::format("0x{:02X}u", one.offset),
           fmt::format("{}{}", one.is_writable() ? "" : "read only: ", one.meaning));
  text += "\n";
  for (const auto& [name, value] : detail::engine_codes())
    define(std::string(name), fmt::format("{}u", value));
  text += "\n";
  define("tile_options", fmt::format("\"{}\"", detail::option_string(Unit::engine, config)), "for the model");
  define("bus_bits", config.bus_bits);
  define("buffer_bytes", config.buffer_bytes);
  define("block_size", config.block_size);
  define("entry_bytes", engine_entry_bytes, "of each job in a list");
  define("offset_bytes", detail::EngineShape(config).value_bytes, "2 for BF16, or 4 for FP32");
  define("rows", config.rows, "of weights in a beat");
  define("cols", config.cols, "tokens in a beat");
  define("interleave", config.interleave, "beats of weights for each block of a panel");
  for (const auto& [side, operand] : {std::pair{"a_", config}, {"b_", config.operand_b()}}) {
    const detail::OperandSpec stored = detail::operand_a(detail::stored_operand(operand));
    define(std::string(side) + "scale_bits", stored.scale.bits(), "in memory");
    define(std::string(side) + "is_nvfp4", stored.format.has_float_scale() ? 1 : 0);
    std::vector<int> bits;
    for (const Format& format : stored.formats()) bits.push_back(format.bits);
    define(std::string(side) + "element_bits", fmt::format("{{{}}}", fmt::join(bits, ", ")),
           "in each format");
    for (int index = 0; index < stored.format_count(); ++index)
      define(fmt::format("{}format_{}", side, stored.format_at(index).name), index,
             fmt::format("elements of {} bits", stored.format_at(index).bits));
  }
  return text + "\n#endif\n";
}

Files engine_package(const gen::Design& design) {
  Files files = bench_files(design);
  files[design.name + "_driver.h"] = from_template("driver.h", design);
  files[design.name + "_driver.c"] = from_template("driver.c", design);
  files[design.name + ".md"] = engine_sheet(design);
  return files;
}

}  // namespace mxhw::package
