#include "gen/engine/macros.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "gen/engine/pipelines.hpp"
#include "model/spec/accumulator.hpp"
#include "model/spec/encoder.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/engine_shape.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::gen {
namespace {

using detail::EngineShape;
using detail::OperandShape;
using detail::ReadKind;

class Definitions {
 public:
  explicit Definitions(const Config& engine) : macros(reset_macros(detail::reset_of(engine))) {}

  void text(std::string_view name, const std::string& value) {
    std::string macro = fmt::format("MXHW_{}", name);
    for (char& letter : macro) letter = static_cast<char>(std::toupper(letter));
    macros[macro] = value;
  }
  void numbers(const std::string& prefix, const std::vector<std::pair<std::string_view, int>>& values) {
    for (const auto& [name, value] : values) text(prefix + std::string(name), std::to_string(value));
  }
  void mask(std::string_view name, int bits, std::uint32_t value) {
    text(name, fmt::format("{}'h{:X}", bits, value));
  }

  Macros macros;
};

// A field of `bits` bits for each format, the first lowest.
template <typename Field>
std::uint32_t for_each_format(const detail::OperandSpec& operand, int bits, const Field& field) {
  std::uint32_t all = 0;
  for (int index = 0; index < operand.format_count(); ++index)
    all |= static_cast<std::uint32_t>(field(operand.format_at(index))) << bits * index;
  return all;
}

void define_registers(Definitions& define, const Config& engine) {
  for (const detail::RegisterInfo& one : detail::all_engine_registers())
    define.text(one.name, std::to_string(one.offset / 8));
  for (const auto& [name, code] : detail::engine_codes()) define.text(name, std::to_string(code));
  std::uint32_t present = 0;
  std::uint32_t settings = 0;
  std::uint32_t addresses = 0;
  for (const detail::RegisterInfo& one : detail::engine_registers(engine)) {
    const std::uint32_t bit = 1U << one.offset / 8;
    present |= bit;
    if (one.is_setting()) settings |= bit;
    if (one.access == detail::Access::address) addresses |= bit;
  }
  define.mask("registers", 32, present);
  define.mask("settings", 32, settings);
  define.mask("addresses", 32, addresses);
  for (const auto& [name, kind] : {std::pair{"read_a_scales", ReadKind::a_scales},
                                   {"read_a_elements", ReadKind::a_elements},
                                   {"read_b_scales", ReadKind::b_scales},
                                   {"read_b_elements", ReadKind::b_elements},
                                   {"read_bias", ReadKind::bias},
                                   {"read_offsets", ReadKind::offsets},
                                   {"read_gains", ReadKind::gains},
                                   {"read_floats", ReadKind::floats},
                                   {"read_last_floats", ReadKind::last_floats},
                                   {"read_entry", ReadKind::entry}})
    define.mask(name, 4, static_cast<std::uint32_t>(kind));
}

void define_operand(Definitions& define, const std::string& side, const Config& operand,
                    const OperandShape& shape) {
  const detail::OperandSpec stored = detail::operand_a(detail::stored_operand(operand));
  define.numbers(side, {{"slots", shape.slots},
                        {"slot_bits", shape.slot_bits},
                        {"banks", shape.banks},
                        {"widest", shape.widest},
                        {"scale_bits", shape.scale_bits},
                        {"pitch_4", shape.element_pitch(4)},
                        {"pitch_6", shape.element_pitch(6)},
                        {"pitch_8", shape.element_pitch(8)},
                        {"scale_pitch", shape.scale_pitch()},
                        {"segment", shape.segment()},
                        {"chunk", shape.element_chunk()},
                        {"scale_chunk", shape.scale_chunk()},
                        {"formats", stored.format_count()},
                        {"is_nvfp4", stored.format.has_float_scale()},
                        {"has_6_bits",
                         for_each_format(stored, 1, [](const Format& one) { return one.bits == 6; }) != 0}});
  define.mask(side + "bits", 32, for_each_format(stored, 4, [](const Format& one) { return one.bits; }));
  define.mask(side + "pairs", 8, for_each_format(stored, 1, [&](const Format& one) {
                return operand.double_rate && one == mxfp4;
              }));
}

void define_loading(Definitions& define, const EngineShape& shape) {
  const auto slot_bytes = [&](const OperandShape& side) {
    return std::max(side.element_pitch(side.widest), shape.has_pairs ? 2 * side.element_pitch(4) : 0);
  };
  const auto segment_scales = [](const OperandShape& side) { return side.segment() * side.scale_pitch(); };
  define.numbers(
      "", {{"bias_chunk", shape.bias_chunk()},
           {"offset_chunk", shape.offset_chunk()},
           {"gain_chunk", shape.gain_chunk()},
           {"entry_chunk", shape.entry_chunk()},
           {"bf16_alignment", shape.alignment_of(2 * shape.block_size)},
           {"fp32_alignment", shape.alignment_of(4 * shape.block_size)},
           {"least_chunk", std::min({shape.a.element_chunk(), shape.a.scale_chunk(), shape.b.element_chunk(),
                                     shape.b.scale_chunk(), shape.bias_chunk(), shape.gain_chunk()})},
           {"record_bytes", std::max({slot_bytes(shape.a), slot_bytes(shape.b), 4 * shape.a.lanes})},
           {"scales_bytes", std::max(segment_scales(shape.a), segment_scales(shape.b))},
           {"a_width", shape.a.lanes * std::max(shape.block_size * shape.a.widest, 32)}});
}

void define_quantiser(Definitions& define, const Config& engine, const EngineShape& shape) {
  const detail::OperandSpec made = detail::operand_a(detail::engine_quant(engine));
  const std::vector<Format> formats = made.formats();
  define.numbers("", {{"quant_lanes", shape.quant_lanes},
                      {"pieces", shape.pieces()},
                      {"value_bytes", shape.value_bytes},
                      {"fixed_bits", detail::rotation_bits + 1},
                      {"kept_bits", kept_float_bits(engine)},
                      {"choice_bits", scale_choice_bits(engine)},
                      {"makes_weights", shape.makes_weights},
                      {"made_lanes", std::max(shape.b.lanes, shape.makes_weights ? shape.a.lanes : 0)},
                      {"made_widest", made.element_bits()},
                      {"adjust_stages", shape.adjust_stages},
                      {"scale_stages", shape.scale_stages},
                      {"quant_clocks", shape.quant_clocks}});
  define.mask("a_in_quantiser", 32, for_each_format(detail::operand_a(engine), 4, [&](const Format& one) {
                return shape.makes_weights ? std::ranges::find(formats, one) - formats.begin() : 0;
              }));
}

// The connections of those of the tile's ports that not every tile has.
std::string optional_tile_ports(const Config& engine) {
  std::vector<std::string> connections;
  for (const Port& port : ports(Unit::array, detail::engine_tile(engine))) {
    if (port.name.ends_with("_base") || port.name.ends_with("_format"))
      connections.push_back(fmt::format(".{0}({0}[{1}:0]),", port.name, port.width - 1));
    if (port.name.ends_with("_second_scale")) {
      const char side = port.name[0];
      connections.push_back(fmt::format(".{}({}_slot[{}_SLOT_BITS-1 -: {}]),", port.name, side,
                                        static_cast<char>(std::toupper(side)), port.width));
    }
  }
  return fmt::to_string(fmt::join(connections, " "));
}

}  // namespace

Macros engine_macros(const Config& engine) {
  const EngineShape shape(engine);
  Definitions define(engine);
  define_registers(define, engine);
  define_operand(define, "a_", engine, shape.a);
  define_operand(define, "b_", engine.operand_b(), shape.b);
  define_loading(define, shape);
  define_quantiser(define, engine, shape);
  define.numbers("", {{"word_bytes", shape.word_bytes},
                      {"rows", engine.rows},
                      {"cols", engine.cols},
                      {"turns", shape.turns},
                      {"block_size", shape.block_size},
                      {"has_pairs", shape.has_pairs},
                      {"max_blocks", detail::accumulator_of(engine).max_blocks},
                      {"result_lanes", shape.result_lanes},
                      {"piece_bytes", 4 * shape.result_lanes},
                      {"band_rows", shape.band_rows},
                      {"most_passes", shape.most_passes},
                      {"page_depth", shape.page_depth},
                      {"drain_clocks", shape.drain_clocks()},
                      {"plan_clocks", shape.plan_clocks},
                      {"reads_in_flight", EngineShape::reads_in_flight},
                      {"writes_in_flight", EngineShape::writes_in_flight}});
  define.text("test_port", engine.clock_gating ? ".test_enable(test_enable)," : "");
  define.text("tile_ports", optional_tile_ports(engine));
  return define.macros;
}

}  // namespace mxhw::gen
