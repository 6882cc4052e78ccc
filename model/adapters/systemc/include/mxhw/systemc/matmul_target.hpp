// A loosely timed TLM-2.0 matrix-multiply accelerator, with the registers and the results of the `engine`
// unit.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <mxhw/engine.hpp>
#include <mxhw/mxhw.hpp>
#include <optional>
#include <string>
#include <systemc>
#include <tlm>
#include <utility>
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
/// results, and adds the time to that transaction's delay. Unless it has the engine's timing, the three steps
/// do not overlap.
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
    mode = engine_register::mode,  ///< This and those below are as in the engine.
    bias = engine_register::bias,
    out_scales = engine_register::out_scales,
    out_base = engine_register::out_base,
    status = engine_register::status,
    stalled_cycles = engine_register::stalled_cycles,
    interrupt_enable = engine_register::interrupt_enable,
    interrupt = engine_register::interrupt,
    a_global_scale = a_base,  ///< An NVFP4 operand has no base: the register holds the FP32 bits of its g.
    b_global_scale = b_base,
  };

  tlm_utils::simple_target_socket<MatmulTarget> registers{"registers"};
  tlm_utils::simple_initiator_socket<MatmulTarget> memory{"memory"};
  /// It may be left unbound. It changes within the access that changes it, ahead of that access's delay.
  sc_core::sc_port<sc_core::sc_signal_inout_if<bool>, 1, sc_core::SC_ZERO_OR_MORE_BOUND> irq{"irq"};

  /// Throws Error if the configuration is not one of an `array`.
  MatmulTarget(const sc_core::sc_module_name& name, const Config& config, const sc_core::sc_time& period)
      : sc_module(name), config_(config), period_(period) {
    validate(Unit::array, config);
    if (config.scale_adapter != ScaleAdapter::none) throw Error("MatmulTarget takes no --scale-adapter");
    registers.register_b_transport(this, &MatmulTarget::access);
  }

  /// With the engine's timing: a job takes the cycles that the hardware would on a memory that never waits,
  /// or the memory's own time if that is longer, and the counters read as the hardware's.
  MatmulTarget(const sc_core::sc_module_name& name, const sc_core::sc_time& period,
               const EngineConfig& engine)
      : MatmulTarget(name, engine.tile, period) {
    validate_engine(engine);
    engine_ = engine;
  }

 private:
  static constexpr std::size_t register_bytes = 8;
  static constexpr std::size_t half_bytes = 4;
  static constexpr std::size_t burst_bytes = 1 << 20;

  // The socket, for the length of one job.
  class Bus : public EngineMemory {
   public:
    Bus(MatmulTarget& target, sc_core::sc_time& delay) : target_(target), delay_(delay) {}

    bool read(std::uint64_t address, std::uint8_t* bytes, std::size_t size) override {
      return transfer(tlm::TLM_READ_COMMAND, address, bytes, size);
    }

    // Results exist only once the tile has had its time.
    bool write(std::uint64_t address, const std::uint8_t* bytes, std::size_t size) override {
      std::uint64_t& cycles = target_.values_[compute_cycles];
      if (cycles == 0 && !target_.engine_) {
        cycles = detail::tile_cycles(target_.config_, target_.values_);
        delay_ += target_.period_ * static_cast<double>(cycles);
      }
      return transfer(tlm::TLM_WRITE_COMMAND, address, const_cast<std::uint8_t*>(bytes), size);
    }

    std::string response;  // of the transfer that failed

   private:
    bool transfer(tlm::tlm_command command, std::uint64_t address, std::uint8_t* bytes, std::size_t size) {
      for (std::size_t done = 0; done < size && response.empty(); done += burst_bytes) {
        const auto length = static_cast<unsigned>(std::min(burst_bytes, size - done));
        tlm::tlm_generic_payload payload;
        payload.set_command(command);
        payload.set_address(address + done);
        payload.set_data_ptr(bytes + done);
        payload.set_data_length(length);
        payload.set_streaming_width(length);
        target_.memory->b_transport(payload, delay_);
        if (payload.is_response_error()) response = payload.get_response_string();
      }
      return response.empty();
    }

    MatmulTarget& target_;
    sc_core::sc_time& delay_;
  };

  tlm::tlm_response_status check(const tlm::tlm_generic_payload& payload) const {
    const bool has_lists =
        config_.more_formats[0] != nullptr || config_.operand_b().more_formats[0] != nullptr;
    const std::uint64_t offset = payload.get_address();
    const unsigned length = payload.get_data_length();
    const std::uint64_t alignment = length == half_bytes ? half_bytes : register_bytes;
    const auto is_within = [&](Register first, Register last) {
      return offset >= first && offset < last + register_bytes;
    };
    if (!is_within(a_elements, interrupt) || (is_within(a_format, b_format) && !has_lists) ||
        offset % alignment != 0)
      return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    // An initiator that never sets the streaming width leaves it 0, and means a plain access.
    const bool is_stream = payload.get_streaming_width() != 0 && payload.get_streaming_width() < length;
    if (length != alignment || is_stream) return tlm::TLM_BURST_ERROR_RESPONSE;
    if (payload.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    if (payload.is_write() && (is_within(flags, bytes_written) || is_within(status, stalled_cycles)))
      return tlm::TLM_COMMAND_ERROR_RESPONSE;
    return tlm::TLM_OK_RESPONSE;
  }

  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    payload.set_response_status(check(payload));
    if (payload.is_response_error()) return;
    delay += period_;
    const std::uint64_t offset = payload.get_address();
    unsigned char* const place = reinterpret_cast<unsigned char*>(values_.values.data()) + offset;
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), place, payload.get_data_length());
    if (!payload.is_write()) return;
    const std::uint64_t was_pending = std::exchange(values_[interrupt], 0);
    std::memcpy(place, payload.get_data_ptr(), payload.get_data_length());
    values_[interrupt] = offset == start ? 1 : was_pending & ~values_[interrupt];
    values_[interrupt_enable] %= 2;
    if (offset == start && !run_job(delay)) payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
    if (irq.size() > 0) irq->write((values_[interrupt] & values_[interrupt_enable]) != 0);
  }

  bool run_job(sc_core::sc_time& delay) {
    const sc_core::sc_time started = sc_core::sc_time_stamp() + delay;
    Bus bus(*this, delay);
    try {
      detail::run_job(config_, values_, bus);
    } catch (const std::exception& error) {
      SC_REPORT_WARNING(
          "mxhw", bus.response.empty() ? error.what() : ("the memory answered " + bus.response).c_str());
      return false;
    }
    if (!engine_) return true;
    detail::count_as_hardware(*engine_, values_);
    const sc_core::sc_time ends =
        started + period_ * static_cast<double>(values_[compute_cycles] + values_[stalled_cycles]);
    if (ends > sc_core::sc_time_stamp() + delay) delay = ends - sc_core::sc_time_stamp();
    return true;
  }

  Config config_;
  std::optional<EngineConfig> engine_;
  sc_core::sc_time period_;
  detail::EngineRegisters values_;
};

}  // namespace mxhw::systemc
