#include "engine.hpp"

#include <mxhw/error.hpp>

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
constexpr int least_slots = 2;

// Two bands of FP32 results.
Memory staging(const Config& config) { return {"MX output", config.block_size, 32, 2 * config.cols}; }

// Each row and each column of the tile has a memory of elements and one of scales.
std::vector<Memory> operand_memories(const Config& config, int slots) {
  const OperandSpec a = operand_a(stored_operand(config));
  const OperandSpec b = operand_a(stored_operand(config.operand_b()));
  const int scales = config.double_rate ? 2 : 1;
  return {{"A's elements", config.rows, a.block_size * a.element_bits(), slots * config.interleave},
          {"A's scales", config.rows, scales * a.scale.bits(), slots * config.interleave},
          {"B's elements", config.cols, b.block_size * b.element_bits(), slots},
          {"B's scales", config.cols, scales * b.scale.bits(), slots}};
}

long long slot_bits(const Config& config) {
  long long bits = 0;
  for (const Memory& memory : operand_memories(config, 1)) bits += memory.bits();
  return bits;
}

}  // namespace

void validate_bus_and_buffers(const Config& config) {
  const int bus = config.bus_bits;
  if (bus < 32 || bus > 512 || (bus & (bus - 1)) != 0)
    throw Error("--bus-bits takes 32, 64, 128, 256 or 512, not " + std::to_string(bus));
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
  const int least = least_buffer_bytes(config);
  if (config.buffer_bytes < least || config.buffer_bytes > most_buffer_bytes) {
    throw Error("--buffer-bytes must be " + std::to_string(least) + " to " +
                std::to_string(most_buffer_bytes) + " for this tile, not " +
                std::to_string(config.buffer_bytes));
  }
}

Config engine_tile(Config config) {
  config.double_buffer = true;
  return config;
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
  Config quant = stored_operand(config.operand_b());
  quant.in_type = FloatType::fp32;
  quant.handshake = HandshakeStyle::lockstep;
  return quant;
}

int least_buffer_bytes(const Config& config) {
  return static_cast<int>((staging(config).bits() + least_slots * slot_bits(config) + 7) / 8);
}

int buffer_slots(const Config& config) {
  return static_cast<int>((8LL * config.buffer_bytes - staging(config).bits()) / slot_bits(config));
}

std::vector<Memory> engine_memories(const Config& config) {
  std::vector<Memory> memories = operand_memories(config, buffer_slots(config));
  memories.push_back(staging(config));
  return memories;
}

}  // namespace detail
}  // namespace mxhw
