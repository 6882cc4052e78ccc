// A loosely timed TLM-2.0 matrix-multiply accelerator, with the registers, the results and the timing of the
// `engine` unit.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <cstdint>
#include <mxhw/engine.hpp>
#include <mxhw/mxhw.hpp>
#include <mxhw/systemc/register_access.hpp>
#include <systemc>
#include <tlm>
#include <vector>

namespace mxhw::systemc {

/// Scales as a packed file holds them, and as the driver takes them to be tiled: scale i at bits [i*b +: b]
/// of a little-endian string.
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
    tlm::tlm_generic_payload payload;
    detail::describe(payload, command, address, bytes, size);
    memory->b_transport(payload, job_delay_);
    return !payload.is_response_error();
  }

  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const auto write_half = [&](std::uint32_t offset, std::uint32_t half) {
      if (offset == start) return run_job(delay) ? tlm::TLM_OK_RESPONSE : tlm::TLM_GENERIC_ERROR_RESPONSE;
      return engine_.write(offset, half) ? tlm::TLM_OK_RESPONSE : tlm::TLM_COMMAND_ERROR_RESPONSE;
    };
    payload.set_response_status(detail::check_access(payload, engine_));
    if (payload.is_response_error()) return;
    delay += period_;
    detail::access_halves(payload, engine_, write_half);
    detail::notify_soon(irq_changes_);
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
    return engine_.read(offset).value_or(0) | std::uint64_t{engine_.read(offset + 4).value_or(0)} << 32;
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
