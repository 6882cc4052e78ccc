#include "engine.hpp"

#include <algorithm>
#include <mxhw/error.hpp>

#include "operand.hpp"
#include "options.hpp"
#include "timing.hpp"

namespace mxhw {
namespace {

constexpr int most_buffer_bytes = 1 << 24;
constexpr int least_slots = 2;

// The bits that one beat takes in an operand's buffer.
long long slot_bits(const Config& operand, int rows) {
  const detail::OperandSpec stored = detail::operand_a(detail::stored_operand(operand));
  return static_cast<long long>(rows) *
         (stored.block_size * stored.element_bits() + stored.scale.bits() * (operand.double_rate ? 2 : 1));
}

long long a_slot_bits(const Config& tile) { return slot_bits(tile, tile.rows * tile.interleave); }
long long b_slot_bits(const Config& tile) { return slot_bits(tile.operand_b(), tile.cols); }

void add_option(std::string& text, std::string_view name, const std::string& value,
                const std::string& usual) {
  if (value != usual) text += (text.empty() ? "--" : " --") + std::string(name) + " " + value;
}

// Two bands of FP32 results.
long long staging_bits(const Config& tile) { return 2LL * tile.cols * tile.block_size * 32; }

}  // namespace

void validate_engine(const EngineConfig& config) {
  const Config tile = detail::engine_tile(config);
  validate(Unit::array, tile);
  const int bus = config.bus_bits;
  if (bus < 32 || bus > 512 || (bus & (bus - 1)) != 0)
    throw Error("--bus-bits takes 32, 64, 128, 256 or 512, not " + std::to_string(bus));
  for (const detail::OperandSpec& operand : {detail::operand_a(tile), detail::operand_b(tile)}) {
    for (const Format& format : operand.formats()) {
      if (tile.block_size * format.bits % 8 == 0) continue;
      throw Error("an engine needs blocks of whole bytes, which --block-size " +
                  std::to_string(tile.block_size) + " does not give with --format " +
                  std::string(format.name));
    }
  }
  if (tile.double_rate && tile.max_blocks % 2 == 1)
    throw Error(
        "an engine with --double-rate needs an even --max-blocks, since it pads an odd row with a block");
  const long long least =
      (staging_bits(tile) + least_slots * (a_slot_bits(tile) + b_slot_bits(tile)) + 7) / 8;
  if (config.buffer_bytes < least || config.buffer_bytes > most_buffer_bytes) {
    throw Error("--buffer-bytes must be " + std::to_string(least) + " to " +
                std::to_string(most_buffer_bytes) + " for this tile, not " +
                std::to_string(config.buffer_bytes));
  }
}

namespace detail {

Config engine_tile(const EngineConfig& config) {
  Config tile = config.tile;
  tile.double_buffer = true;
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

Config engine_quant(const EngineConfig& config) {
  Config quant = stored_operand(config.tile.operand_b());
  quant.in_type = FloatType::fp32;
  quant.handshake = HandshakeStyle::lockstep;
  return quant;
}

EngineBuffers engine_buffers(const EngineConfig& config) {
  const Config& tile = config.tile;
  const long long beat = a_slot_bits(tile) + b_slot_bits(tile);
  const long long slots = (8LL * config.buffer_bytes - staging_bits(tile)) / beat;
  return {static_cast<int>(slots), staging_bits(tile) + slots * beat};
}

std::vector<Port> engine_ports(const EngineConfig& config) {
  const ResetSpec reset = reset_of(config.tile);
  std::vector<Port> ports{
      {"clk", 1, true, true, false, 1, "clock"},
      {reset.port(), 1, true, true, false, 1, reset.description()},
      {"irq", 1, false, false, false, 1, "a job has ended, and the interrupt is enabled"}};
  struct Signal {
    const char* name;
    int width;
    const char* meaning;
  };
  const auto add_channel = [&](const std::string& prefix, bool is_input, const std::string& what,
                               const std::vector<Signal>& signals) {
    ports.push_back({prefix + "valid", 1, is_input, false, false, 1, what + " is offered"});
    ports.push_back({prefix + "ready", 1, !is_input, false, false, 1, "it is taken on this edge"});
    for (const Signal& signal : signals)
      ports.push_back({prefix + signal.name, signal.width, is_input, false, false, 1, signal.meaning});
  };
  const Signal offset{"addr", 8, "its offset"};
  const Signal response{"resp", 2, "OKAY, or else an error"};
  const Signal id{"id", 3, "its ID"};
  add_channel("s_axil_aw", true, "AXI4-Lite: a register to write", {offset});
  add_channel("s_axil_w", true, "its new half",
              {{"data", 32, "that half"}, {"strb", 4, "its bytes to write"}});
  add_channel("s_axil_b", false, "the write's response", {response});
  add_channel("s_axil_ar", true, "a register to read", {offset});
  add_channel("s_axil_r", false, "its half", {{"data", 32, "that half"}, response});
  const std::vector<Signal> burst{id,
                                  {"addr", 32, "its address, which is that of a whole word"},
                                  {"len", 8, "its words, less one"},
                                  {"size", 3, "always the whole bus"},
                                  {"burst", 2, "always INCR"},
                                  {"cache", 4, "always normal, non-cacheable and bufferable"},
                                  {"prot", 3, "always unprivileged, non-secure data"}};
  const Signal word{"data", config.bus_bits, "that word"};
  const Signal last{"last", 1, "it ends its burst"};
  add_channel("m_axi_aw", false, "AXI4: a burst to write", burst);
  add_channel("m_axi_w", false, "a word of it",
              {word, {"strb", config.bus_bits / 8, "its bytes to write"}, last});
  add_channel("m_axi_b", true, "the write's response", {id, response});
  add_channel("m_axi_ar", false, "a burst to read", burst);
  add_channel("m_axi_r", true, "a word of it", {id, word, response, last});
  return ports;
}

std::string engine_tile_options(const EngineConfig& config) {
  Config tile = config.tile;
  tile.double_buffer = false;
  std::string text = option_string(Unit::array, tile);
  for (const std::string_view name : {"scale-rule", "rounding", "overflow"})
    add_option(text, name, get_option(tile, name), get_option({}, name));
  return text;
}

std::string engine_options(const EngineConfig& config) {
  std::string text = engine_tile_options(config);
  add_option(text, "bus-bits", std::to_string(config.bus_bits), std::to_string(EngineConfig{}.bus_bits));
  add_option(text, "buffer-bytes", std::to_string(config.buffer_bytes),
             std::to_string(EngineConfig{}.buffer_bytes));
  return text;
}

std::vector<RegisterInfo> engine_registers(const Config& tile) {
  namespace at = engine_register;
  std::vector<RegisterInfo> all{
      {"a_elements", at::a_elements, true, "address of A's packed elements"},
      {"a_scales", at::a_scales, true, "address of A's packed scales"},
      {"a_base", at::a_base, true, "A's base; for NVFP4, the FP32 bits of its global scale"},
      {"a_rows", at::a_rows, true, "M, the rows of A: 1 to 2^24"},
      {"b_elements", at::b_elements, true, "address of B's packed elements"},
      {"b_scales", at::b_scales, true, "address of B's packed scales"},
      {"b_base", at::b_base, true, "B's base; for NVFP4, the FP32 bits of its global scale"},
      {"b_rows", at::b_rows, true, "N, the rows of B: 1 to 2^24"},
      {"depth", at::depth, true, "K, the values in a row: 1 to 2^24"},
      {"output", at::output, true, "address of the results, or of MX output's elements"},
      {"start", at::start, true, "a write to its lower half starts the job"},
      {"flags", at::flags, false, "the OR of the flags of the job's sums and blocks"},
      {"compute_cycles", at::compute_cycles, false, "clocks of the job in which the tile took a beat"},
      {"bytes_read", at::bytes_read, false, "bytes that the job read, in whole words of the bus"},
      {"bytes_written", at::bytes_written, false, "bytes that the job wrote"},
      {"a_format", at::a_format, true, "the index of A's format in its list"},
      {"b_format", at::b_format, true, "the index of B's format in its list"},
      {"mode", at::mode, true, "0 FP32, 1 BF16 or 2 MX output; plus 4 for a ReLU, and 8 for a bias"},
      {"bias", at::bias, true, "address of an FP32 value for each row of A"},
      {"out_scales", at::out_scales, true, "address of MX output's packed scales"},
      {"out_base", at::out_base, true, "MX output's base"},
      {"status", at::status, false, "0 idle, 1 busy, 2 done, 3 bad job, 4 bus error"},
      {"stalled_cycles", at::stalled_cycles, false, "the job's other clocks"},
      {"interrupt_enable", at::interrupt_enable, true, "1 lets `interrupt` raise irq"},
      {"interrupt", at::interrupt, true, "1 once a job has ended, until 1 is written or another starts"}};
  if (operand_a(tile).format_count() + operand_b(tile).format_count() == 2) {
    all.erase(std::remove_if(all.begin(), all.end(),
                             [](const RegisterInfo& one) {
                               return one.offset == at::a_format || one.offset == at::b_format;
                             }),
              all.end());
  }
  return all;
}

}  // namespace detail
}  // namespace mxhw
