#include "engine.hpp"

#include <mxhw/error.hpp>

#include "engine_shape.hpp"
#include "operand.hpp"

namespace mxhw {

Config EngineConfig::whole() const {
  const Config usual;
  if ((tile.bus_bits != usual.bus_bits && tile.bus_bits != bus_bits) ||
      (tile.buffer_bytes != usual.buffer_bytes && tile.buffer_bytes != buffer_bytes)) {
    throw Error("the tile's --bus-bits or --buffer-bytes differs from the engine's: give each once");
  }
  Config config = tile;
  config.bus_bits = bus_bits;
  config.buffer_bytes = buffer_bytes;
  return config;
}

void validate_engine(const EngineConfig& config) { validate(Unit::engine, config.whole()); }

namespace detail {
namespace {

constexpr int most_buffer_bytes = 1 << 24;
constexpr int most_band_rows = 8192;

}  // namespace

void validate_bus(const Config& config) {
  const int bus = config.bus_bits;
  if (bus < 32 || bus > 512 || (bus & (bus - 1)) != 0)
    throw Error("--bus-bits takes 32, 64, 128, 256 or 512, not " + std::to_string(bus));
}

void validate_bus_and_buffers(const Config& config) {
  validate_bus(config);
  for (const OperandSpec& operand : {operand_a(config), operand_b(config)}) {
    for (const Format& format : operand.formats()) {
      if (config.block_size * format.bits % 8 == 0) continue;
      throw Error("an engine needs blocks of whole bytes, which --block-size " +
                  std::to_string(config.block_size) + " does not give with --format " +
                  std::string(format.name));
    }
  }
  if (config.double_rate && config.max_blocks % 2 == 1)
    throw Error(
        "an engine with --double-rate needs an even --max-blocks, since it pads an odd row with a block");
  const EngineShape shape(config);
  if (shape.band_rows > most_band_rows) {
    throw Error(
        "an engine stages a whole number of both blocks and panels, and --block-size, --rows and "
        "--interleave make that " +
        std::to_string(shape.band_rows) + " rows; the most is " + std::to_string(most_band_rows));
  }
  const int least = shape.least_buffer_bytes;
  if (config.buffer_bytes < least || config.buffer_bytes > most_buffer_bytes) {
    throw Error("--buffer-bytes must be " + std::to_string(least) + " to " +
                std::to_string(most_buffer_bytes) + " for this tile, not " +
                std::to_string(config.buffer_bytes));
  }
}

Config engine_tile(const Config& config) {
  Config tile = config;
  tile.double_buffer = true;
  tile.ports = EngineShape(config).result_lanes;
  tile.handshake = HandshakeStyle::lockstep;
  tile.reset = ResetStyle::sync_low;
  return tile;
}

Config stored_operand(Config operand) {
  if (operand_a(operand).adapter == ScaleAdapter::narrow) operand.scale_bits = 8;
  operand.scale_adapter = ScaleAdapter::none;
  operand.format_b.reset();
  operand.more_formats_b = {};
  operand.scale_bits_b.reset();
  operand.scale_mantissa_b.reset();
  return operand;
}

Config engine_quant(const Config& config) {
  Config quant = stored_operand(engine_tile(config).operand_b());
  quant.idle_gating = false;
  if (!EngineShape(config).makes_weights) return quant;
  for (const Format& format : operand_a(config).formats()) {
    const std::vector<Format> listed = operand_a(quant).formats();
    if (std::find(listed.begin(), listed.end(), format) == listed.end())
      quant.more_formats.at(listed.size() - 1) = &*std::find(formats().begin(), formats().end(), format);
  }
  return quant;
}

std::vector<Memory> engine_memories(const Config& config) {
  const EngineShape shape(config);
  return {{"weights", shape.a.banks, shape.a.slot_bits, shape.a.slots / shape.a.banks},
          {"tokens", shape.b.banks, shape.b.slot_bits, shape.b.slots / shape.b.banks},
          {"results", shape.staging_memories(), 32, shape.page_depth}};
}

}  // namespace detail
}  // namespace mxhw
