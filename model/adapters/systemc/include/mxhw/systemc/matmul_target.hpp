// A loosely timed TLM-2.0 matrix-multiply accelerator, with the results and the timing of the `array` unit.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <mxhw/mxhw.hpp>
#include <systemc>
#include <tlm>
#include <vector>

namespace mxhw::systemc {

/// Scales as the accelerator reads them from memory: scale i at bits [i*b +: b] of a little-endian string.
inline std::vector<std::uint8_t> pack_fields(const std::vector<std::uint8_t>& scales, int scale_bits) {
  const auto width = static_cast<std::size_t>(scale_bits);
  std::vector<std::uint8_t> packed((scales.size() * width + 7) / 8);
  for (std::size_t bit = 0; bit < scales.size() * width; ++bit) {
    packed[bit / 8] |= static_cast<std::uint8_t>((scales[bit / width] >> (bit % width) & 1) << (bit % 8));
  }
  return packed;
}

/// Computes A times the transpose of B. Writing `start` fetches each operand once, computes, and stores the
/// results; the three steps do not overlap, and their time is added to that transaction's delay.
class MatmulTarget : public sc_core::sc_module {
 public:
  /// Byte offsets of the 64-bit registers, which are in the host's byte order. Each may be accessed whole
  /// or as two halves of 32 bits; only the first half of `start` runs the job.
  enum Register : std::uint64_t {
    a_elements = 0x00,  ///< Address of the packed elements, as mxhw::encode gives them.
    a_scales = 0x08,    ///< Address of the scales, as pack_fields gives them.
    a_base = 0x10,
    a_rows = 0x18,
    b_elements = 0x20,
    b_scales = 0x28,
    b_base = 0x30,
    b_rows = 0x38,
    depth = 0x40,   ///< Values in a row of A or B.
    output = 0x48,  ///< Address of the a_rows * b_rows FP32 results, row-major.
    start = 0x50,
    flags = 0x58,  ///< Read only, as are those below: the OR of the last job's result flags.
    compute_cycles = 0x60,
    bytes_read = 0x68,
    bytes_written = 0x70,
    a_format = 0x78,  ///< Only with a list of formats, and writable: what the array's format ports take.
    b_format = 0x80,
    a_global_scale = a_base,  ///< An NVFP4 operand has no base: the register holds the FP32 bits of its g.
    b_global_scale = b_base,
  };

  tlm_utils::simple_target_socket<MatmulTarget> registers{"registers"};
  tlm_utils::simple_initiator_socket<MatmulTarget> memory{"memory"};

  /// Throws Error if the configuration is not one of an `array`.
  MatmulTarget(const sc_core::sc_module_name& name, const Config& config, const sc_core::sc_time& period)
      : sc_module(name), config_(config), period_(period) {
    validate(Unit::array, config);
    if (config.scale_adapter != ScaleAdapter::none) throw Error("MatmulTarget takes no --scale-adapter");
    registers.register_b_transport(this, &MatmulTarget::access);
  }

 private:
  static constexpr std::size_t register_bytes = 8;
  static constexpr std::size_t half_bytes = 4;
  static constexpr std::size_t all_bytes = b_format + register_bytes;
  static constexpr std::uint64_t greatest_dimension = 1 << 24;
  static constexpr std::size_t burst_bytes = 1 << 20;

  struct Operand {
    std::vector<std::uint8_t> elements;
    std::vector<std::uint8_t> scales;
    Shape shape;
    int base = 0;
    float global_scale = 1;

    TensorView view() const { return {elements.data(), scales.data(), shape, base, global_scale}; }
  };

  std::uint64_t& at(std::uint64_t offset) { return values_[offset / register_bytes]; }

  tlm::tlm_response_status check(const tlm::tlm_generic_payload& payload) const {
    const bool has_lists =
        config_.more_formats[0] != nullptr || config_.operand_b().more_formats[0] != nullptr;
    const std::uint64_t offset = payload.get_address();
    const unsigned length = payload.get_data_length();
    const std::uint64_t alignment = length == half_bytes ? half_bytes : register_bytes;
    if (offset >= (has_lists ? all_bytes : std::size_t{a_format}) || offset % alignment != 0)
      return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    // An initiator that never sets the streaming width leaves it 0, and means a plain access.
    const bool is_stream = payload.get_streaming_width() != 0 && payload.get_streaming_width() < length;
    if (length != alignment || is_stream) return tlm::TLM_BURST_ERROR_RESPONSE;
    if (payload.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    if (payload.is_write() && offset >= flags && offset < a_format) return tlm::TLM_COMMAND_ERROR_RESPONSE;
    return tlm::TLM_OK_RESPONSE;
  }

  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    payload.set_response_status(check(payload));
    if (payload.is_response_error()) return;
    delay += period_;
    unsigned char* const place = reinterpret_cast<unsigned char*>(values_.data()) + payload.get_address();
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), place, payload.get_data_length());
    if (payload.is_write()) std::memcpy(place, payload.get_data_ptr(), payload.get_data_length());
    if (!payload.is_write() || payload.get_address() != start) return;
    try {
      run_job(delay);
    } catch (const std::exception& error) {
      SC_REPORT_WARNING("mxhw", error.what());
      payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
    }
  }

  // An index past the list chooses the last format.
  static Format chosen_format(const Config& operand, std::uint64_t index) {
    Format format = operand.format;
    for (std::size_t i = 0;
         i < index && i < operand.more_formats.size() && operand.more_formats[i] != nullptr; ++i)
      format = *operand.more_formats[i];
    return format;
  }

  Config chosen_config() {
    Config chosen = config_;
    chosen.format = chosen_format(config_, at(a_format));
    chosen.format_b = chosen_format(config_.operand_b(), at(b_format));
    chosen.more_formats = chosen.more_formats_b = {};
    return chosen;
  }

  void run_job(sc_core::sc_time& delay) {
    at(flags) = at(compute_cycles) = at(bytes_read) = at(bytes_written) = 0;
    for (const Register size : {a_rows, b_rows, depth}) {
      if (at(size) == 0 || at(size) > greatest_dimension) throw Error("rows and depth must be 1 to 2^24");
    }
    const Config chosen = chosen_config();
    const Operand a = fetch(chosen, {a_elements, a_scales, a_base, a_rows}, delay);
    const Operand b = fetch(chosen.operand_b(), {b_elements, b_scales, b_base, b_rows}, delay);

    std::vector<float> results(a.shape.rows * b.shape.rows);
    std::vector<std::uint8_t> result_flags(results.size());
    matmul(chosen, a.view(), b.view(), results.data(), result_flags.data());
    for (const std::uint8_t raised : result_flags) at(flags) |= raised;
    at(compute_cycles) = cycles(chosen, a.shape, b.shape);
    delay += period_ * static_cast<double>(at(compute_cycles));

    transfer(tlm::TLM_WRITE_COMMAND, at(output), reinterpret_cast<std::uint8_t*>(results.data()),
             results.size() * sizeof(float), delay);
  }

  struct OperandRegisters {
    Register elements, scales, base, rows;
  };

  Operand fetch(const Config& config, const OperandRegisters& from, sc_core::sc_time& delay) {
    Operand operand;
    operand.shape = {at(from.rows), at(depth)};
    if (config.format.has_e4m3_scale) {
      const auto bits = static_cast<std::uint32_t>(at(from.base));
      if (bits != at(from.base)) throw Error("a global scale must be the 32 bits of an FP32 value");
      std::memcpy(&operand.global_scale, &bits, sizeof bits);
    } else {
      if (at(from.base) > 255) throw Error("a base must be 0 to 255");
      operand.base = static_cast<int>(at(from.base));
    }
    const std::size_t blocks = block_count(config, operand.shape);
    operand.elements = read(at(from.elements), blocks * block_bytes(config), delay);

    const auto width = static_cast<std::size_t>(config.scale_bits);
    const std::vector<std::uint8_t> packed = read(at(from.scales), (blocks * width + 7) / 8, delay);
    operand.scales.resize(blocks);
    for (std::size_t bit = 0; bit < blocks * width; ++bit) {
      operand.scales[bit / width] |=
          static_cast<std::uint8_t>((packed[bit / 8] >> (bit % 8) & 1) << (bit % width));
    }
    return operand;
  }

  std::vector<std::uint8_t> read(std::uint64_t address, std::size_t size, sc_core::sc_time& delay) {
    std::vector<std::uint8_t> bytes(size);
    transfer(tlm::TLM_READ_COMMAND, address, bytes.data(), size, delay);
    return bytes;
  }

  void transfer(tlm::tlm_command command, std::uint64_t address, std::uint8_t* bytes, std::size_t size,
                sc_core::sc_time& delay) {
    for (std::size_t done = 0; done < size; done += burst_bytes) {
      const auto length = static_cast<unsigned>(std::min(burst_bytes, size - done));
      tlm::tlm_generic_payload payload;
      payload.set_command(command);
      payload.set_address(address + done);
      payload.set_data_ptr(bytes + done);
      payload.set_data_length(length);
      payload.set_streaming_width(length);
      memory->b_transport(payload, delay);
      if (payload.is_response_error()) throw Error("the memory answered " + payload.get_response_string());
      at(payload.is_read() ? bytes_read : bytes_written) += length;
    }
  }

  // Edges from the one that accepts the first beat to the one that takes the last result, both counted.
  std::uint64_t cycles(const Config& chosen, Shape a, Shape b) const {
    const auto divide_up = [](std::uint64_t count, int size) { return (count + size - 1) / size; };
    const std::uint64_t tiles = divide_up(a.rows, config_.rows) * divide_up(b.rows, config_.cols);
    const bool has_two_blocks = config_.double_rate && chosen.format == mxfp4 && chosen.format_b == mxfp4;
    const std::uint64_t beats =
        config_.interleave * divide_up(blocks_per_row(config_, a.cols), has_two_blocks ? 2 : 1);
    const std::uint64_t drain = config_.interleave * config_.rows * config_.cols / config_.ports;
    const std::uint64_t between_runs = config_.double_buffer ? std::max(beats, drain) : beats + drain - 1;
    return (divide_up(tiles, config_.interleave) - 1) * between_runs + beats + drain - 1 + config_.stages;
  }

  Config config_;
  sc_core::sc_time period_;
  std::array<std::uint64_t, all_bytes / register_bytes> values_{};
};

}  // namespace mxhw::systemc
