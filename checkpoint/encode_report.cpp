#include "checkpoint/encode_report.hpp"

#include <fmt/format.h>

#include "checkpoint/chunk_encoder.hpp"
#include "checkpoint/json.hpp"
#include "support/table.hpp"

namespace mxhw::io {
namespace {

using Codes = std::vector<std::uint8_t>;

Codes scale_fields(const Config&, const BlockRun& run) { return {run.scales.begin(), run.scales.end()}; }

Codes element_codes(const Config& config, const BlockRun& run) {
  Codes codes(run.scales.size() * config.block_size);
  for (std::size_t block = 0; block < run.scales.size(); ++block) {
    unpack_elements(config, &run.elements[block * block_bytes(config)], &codes[block * config.block_size]);
  }
  return codes;
}

void print_list(std::FILE* out, const char* key, const Config& config, const PackedEntry& entry,
                Codes (*pick)(const Config&, const BlockRun&)) {
  ChunkEncoder encoder;
  const Chunks chunks(entry.tensor, config.block_size);
  fmt::print(out, ",\"{}\":[", key);
  for (std::size_t index = 0; index < chunks.size(); ++index) {
    const Codes codes =
        pick(config, encoder.encode(config, entry.tensor, entry.base, chunks[index]).runs.front());
    fmt::print(out, "{}{}", index == 0 ? "" : ",", fmt::join(codes, ","));
  }
  fmt::print(out, "]");
}

// An object's text without its closing brace, so that more members may follow.
std::string left_open(const Json& object) {
  std::string text = json_text(object);
  text.pop_back();
  return text;
}

std::string truncation_line(const Clamped& clamped) {
  if (clamped.total() == 0) return "No block was truncated.\n";
  return fmt::format(
      "Truncated blocks: {} ({} clamped up, which lose precision; {} clamped down, which are clipped). "
      "A truncated tensor is not OCP MX.\n",
      support::grouped(clamped.total()), support::grouped(clamped.up), support::grouped(clamped.down));
}

}  // namespace

std::string encode_report(const Selection& selection, const Encoded& encoded) {
  const Config& config = encoded.config;
  support::Table table({"Tensor", "Shape", "Axis", "Blocks", "Base", "Clamped up", "Clamped down"});
  std::uint64_t blocks = 0;
  Clamped total;
  for (std::size_t i = 0; i < encoded.entries.size(); ++i) {
    const auto& [tensor, base] = encoded.entries[i];
    const Clamped& clamped = encoded.clamped[i];
    table.add_row({tensor.name, shape_text(tensor.shape), tensor.axis, tensor.blocks(config.block_size),
                   config.is_narrow() ? support::Cell(base) : support::Cell("-"), clamped.up, clamped.down});
    blocks += tensor.blocks(config.block_size);
    total.up += clamped.up;
    total.down += clamped.down;
  }
  return fmt::format("{}\n{}{} in blocks of {} with {}-bit scales: {} block{} of {} bits.\n{}",
                     table.terminal(), describe(selection), config.format.name, config.block_size,
                     config.scale_bits, support::grouped(blocks), blocks == 1 ? "" : "s",
                     element_bits(config) + config.scale_bits, truncation_line(total));
}

void print_encode_json(std::FILE* out, const Selection& selection, const Encoded& encoded) {
  const Config& config = encoded.config;
  Json summary{{"format", config.format.name},     {"block_size", config.block_size},
               {"scale_bits", config.scale_bits},  {"scale_nan", config.scale_nan},
               {"axis_note", selection.axis_note}, {"input_note", selection.input_note},
               {"left_out", Json::array()}};
  for (const LeftOut& tensor : selection.left_out) {
    summary["left_out"].push_back({{"name", tensor.name}, {"reason", tensor.reason}});
  }
  fmt::print(out, "{},\"tensors\":[", left_open(summary));
  for (std::size_t i = 0; i < encoded.entries.size(); ++i) {
    const PackedEntry& entry = encoded.entries[i];
    const Clamped& clamped = encoded.clamped[i];
    const Json tensor{{"name", entry.tensor.name},    {"shape", entry.tensor.shape},
                      {"axis", entry.tensor.axis},    {"base", entry.base},
                      {"truncated", clamped.total()}, {"clamped_up", clamped.up},
                      {"clamped_down", clamped.down}};
    fmt::print(out, "{}\n{}", i == 0 ? "" : ",", left_open(tensor));
    print_list(out, "scales", config, entry, scale_fields);
    print_list(out, "elements", config, entry, element_codes);
    fmt::print(out, "}}");
  }
  fmt::print(out, "\n]}}\n");
}

}  // namespace mxhw::io
