#include "checkpoint/conversion/encode_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "checkpoint/conversion/chunk_encoder.hpp"
#include "checkpoint/formats/json.hpp"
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
    const Codes codes = pick(config, encoder.encode(config, entry, chunks[index]).runs.front());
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

support::Cell base_cell(const Config& config, const PackedEntry& entry) {
  switch (detail::scale_of(config).kind) {
    case detail::ScaleKind::e8m0:
      return "-";
    case detail::ScaleKind::narrow:
    case detail::ScaleKind::mantissa:
      return entry.base;
    case detail::ScaleKind::floating:
      break;
  }
  const std::vector<float> scales = entry.global_scales();
  return scales.size() == 1 ? fmt::format("{}", scales.front()) : fmt::format("{} of them", scales.size());
}

std::string truncation_line(const Clamped& clamped, bool is_mx) {
  if (clamped.total() == 0) return "No block was truncated.\n";
  return fmt::format(
      "Truncated blocks: {} ({} clamped up, which lose precision; {} clamped down, which are clipped).{}\n",
      support::grouped(clamped.total()), support::grouped(clamped.up), support::grouped(clamped.down),
      is_mx ? " A truncated tensor is not OCP MX." : "");
}

}  // namespace

std::string encode_report(const Selection& selection, const Encoded& encoded) {
  const Config& config = encoded.config;
  const detail::ScaleSpec scale = detail::scale_of(config);
  support::Table table({"Tensor", "Shape", "Axis", "Blocks",
                        config.format.has_float_scale() ? "Global scale" : "Base", "Clamped up",
                        "Clamped down"});
  std::uint64_t blocks = 0;
  Clamped total;
  for (std::size_t i = 0; i < encoded.entries.size(); ++i) {
    const BlockedTensor& tensor = encoded.entries[i].tensor;
    const Clamped& clamped = encoded.clamped[i];
    table.add_row({tensor.name, shape_text(tensor.shape), tensor.axis, tensor.blocks(config.block_size),
                   base_cell(config, encoded.entries[i]), clamped.up, clamped.down});
    blocks += tensor.blocks(config.block_size);
    total.up += clamped.up;
    total.down += clamped.down;
  }
  return fmt::format("{}\n{}{} in blocks of {} with {} scales: {} block{} of {} bits.\n{}", table.terminal(),
                     describe(selection), config.format.name, config.block_size,
                     scale.is_power_of_two() ? fmt::format("{}-bit", scale.bits()) : scale.name(),
                     support::grouped(blocks), blocks == 1 ? "" : "s", element_bits(config) + scale.bits(),
                     truncation_line(total, scale.is_power_of_two()));
}

void print_encode_json(std::FILE* out, const Selection& selection, const Encoded& encoded) {
  const Config& config = encoded.config;
  Json summary{{"format", config.format.name},     {"block_size", config.block_size},
               {"scale_bits", config.scale_bits},  {"scale_nan", config.scale_nan},
               {"axis_note", selection.axis_note}, {"input_note", selection.input_note},
               {"left_out", Json::array()},        {"scale_mantissa", config.scale_mantissa}};
  for (const LeftOut& tensor : selection.left_out) {
    summary["left_out"].push_back({{"name", tensor.name}, {"reason", tensor.reason}});
  }
  fmt::print(out, "{},\"tensors\":[", left_open(summary));
  for (std::size_t i = 0; i < encoded.entries.size(); ++i) {
    const PackedEntry& entry = encoded.entries[i];
    const Clamped& clamped = encoded.clamped[i];
    Json tensor{{"name", entry.tensor.name},   {"shape", entry.tensor.shape},  {"axis", entry.tensor.axis},
                {"base", entry.base},          {"truncated", clamped.total()}, {"clamped_up", clamped.up},
                {"clamped_down", clamped.down}};
    if (config.format.has_float_scale()) {
      const std::vector<float> scales = entry.global_scales();
      tensor["global_scale"] = scales.size() == 1 ? Json(scales.front()) : Json(scales);
    }
    fmt::print(out, "{}\n{}", i == 0 ? "" : ",", left_open(tensor));
    print_list(out, "scales", config, entry, scale_fields);
    print_list(out, "elements", config, entry, element_codes);
    fmt::print(out, "}}");
  }
  fmt::print(out, "\n]}}\n");
}

}  // namespace mxhw::io
