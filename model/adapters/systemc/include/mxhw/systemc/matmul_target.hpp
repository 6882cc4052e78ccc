// A loosely timed TLM-2.0 matrix-multiply accelerator, with the registers, the results and the timing of the
// `engine` unit.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <mxhw/engine.hpp>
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

/// Computes A times the transpose of B. Writing `start` runs the job, and adds its time to that transaction's
/// delay: the cycles that the engine takes on a memory that never waits, or the memory's own time if longer.
class MatmulTarget : public sc_core::sc_module, private EngineMemory {
 public:
  /// Byte offsets of the 64-bit registers, which are in the host's byte order. Each may be accessed whole
  /// or as two halves of 32 bits; only the first half of `start` runs the job.
  enum Register : std::uint64_t {
    MXHW_ENGINE_REGISTERS(MXHW_REGISTER_OFFSET) a_global_scale =
        a_base,  ///< An NVFP4 operand has no base: the register holds the FP32 bits of its g.
    b_global_scale = b_base,
  };

  tlm_utils::simple_target_socket<MatmulTarget> registers{"registers"};
  tlm_utils::simple_initiator_socket<MatmulTarget> memory{"memory"};
  /// It may be left unbound. It changes in the delta cycle after the access that changes it, ahead of that
  /// access's delay.
  sc_core::sc_port<sc_core::sc_signal_inout_if<bool>, 1, sc_core::SC_ZERO_OR_MORE_BOUND> irq{"irq"};

  /// Throws Error if the configuration is not one of an `array`.
  MatmulTarget(const sc_core::sc_module_name& name, const Config& config, const sc_core::sc_time& period)
      : sc_module(name), engine_(*this, config), period_(period) {
    if (config.scale_adapter != ScaleAdapter::none) throw Error("MatmulTarget takes no --scale-adapter");
    registers.register_b_transport(this, &MatmulTarget::access);
    SC_METHOD(drive_irq);
    sensitive << irq_changes_;
  }

  /// Throws Error if the engine cannot be built.
  MatmulTarget(const sc_core::sc_module_name& name, const sc_core::sc_time& period,
               const EngineConfig& engine)
      : MatmulTarget(name, engine.whole(), period) {
    validate_engine(engine);
  }

 private:
  using SC_CURRENT_USER_MODULE = MatmulTarget;
  static constexpr unsigned register_bytes = 8;
  static constexpr unsigned half_bytes = 4;
  static constexpr std::size_t burst_bytes = 1 << 20;

  struct WideEngine : EngineModel {
    WideEngine(EngineMemory& bus, const Config& config) : EngineModel(bus, config) {}
  };

  bool read(std::uint64_t address, std::uint8_t* bytes, std::size_t size) override {
    return transfer(tlm::TLM_READ_COMMAND, address, bytes, size);
  }

  bool write(std::uint64_t address, const std::uint8_t* bytes, std::size_t size) override {
    return transfer(tlm::TLM_WRITE_COMMAND, address, const_cast<std::uint8_t*>(bytes), size);
  }

  bool transfer(tlm::tlm_command command, std::uint64_t address, std::uint8_t* bytes, std::size_t size) {
    for (std::size_t done = 0; done < size; done += burst_bytes) {
      const auto length = static_cast<unsigned>(std::min(burst_bytes, size - done));
      tlm::tlm_generic_payload payload;
      payload.set_command(command);
      payload.set_address(address + done);
      payload.set_data_ptr(bytes + done);
      payload.set_data_length(length);
      payload.set_streaming_width(length);
      memory->b_transport(payload, job_delay_);
      if (payload.is_response_error()) return false;
    }
    return true;
  }

  tlm::tlm_response_status check(const tlm::tlm_generic_payload& payload) const {
    const std::uint64_t offset = payload.get_address();
    const unsigned length = payload.get_data_length();
    const std::uint64_t alignment = length == half_bytes ? half_bytes : register_bytes;
    if (offset > UINT32_MAX || !engine_.read(static_cast<std::uint32_t>(offset)) || offset % alignment != 0)
      return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    // An initiator that never sets the streaming width leaves it 0, and means a plain access.
    const bool is_stream = payload.get_streaming_width() != 0 && payload.get_streaming_width() < length;
    if (length != alignment || is_stream) return tlm::TLM_BURST_ERROR_RESPONSE;
    return payload.get_byte_enable_ptr() != nullptr ? tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE
                                                    : tlm::TLM_OK_RESPONSE;
  }

  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    payload.set_response_status(check(payload));
    if (payload.is_response_error()) return;
    delay += period_;
    for (unsigned done = 0; done < payload.get_data_length(); done += half_bytes) {
      const auto offset = static_cast<std::uint32_t>(payload.get_address() + done);
      std::uint32_t half = engine_.read(offset).value_or(0);
      if (payload.is_read()) std::memcpy(payload.get_data_ptr() + done, &half, half_bytes);
      if (!payload.is_write()) continue;
      std::memcpy(&half, payload.get_data_ptr() + done, half_bytes);
      if (offset == start ? !run_job(delay) : !engine_.write(offset, half)) {
        payload.set_response_status(offset == start ? tlm::TLM_GENERIC_ERROR_RESPONSE
                                                    : tlm::TLM_COMMAND_ERROR_RESPONSE);
      }
    }
    // Any process may make an access, and a signal may have only one writer.
    if (sc_core::sc_get_status() == sc_core::SC_RUNNING) {
      irq_changes_.notify();
    } else {
      irq_changes_.notify(sc_core::SC_ZERO_TIME);
    }
  }

  bool run_job(sc_core::sc_time& delay) {
    const sc_core::sc_time started = sc_core::sc_time_stamp() + delay;
    job_delay_ = delay;
    engine_.write(start, 1);
    const std::uint64_t cycles = value_of(compute_cycles) + value_of(stalled_cycles);
    const sc_core::sc_time& now = sc_core::sc_time_stamp();
    delay = std::max(started + period_ * static_cast<double>(cycles), now + job_delay_) - now;
    if (!engine_.failure().empty()) SC_REPORT_WARNING("mxhw", engine_.failure().c_str());
    return engine_.failure().empty();
  }

  std::uint64_t value_of(Register whole) const {
    const auto offset = static_cast<std::uint32_t>(whole);
    return engine_.read(offset).value_or(0) | std::uint64_t{engine_.read(offset + half_bytes).value_or(0)}
                                                  << 32;
  }

  void drive_irq() {
    if (irq.size() > 0) irq->write(engine_.interrupt());
  }

  WideEngine engine_;
  sc_core::sc_time period_;
  sc_core::sc_time job_delay_;  // what the memory has added so far
  sc_core::sc_event irq_changes_;
};

}  // namespace mxhw::systemc
