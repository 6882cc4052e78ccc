// An approximately timed TLM-2.0 model of the `engine` unit. It has the hardware's bursts in flight, and
// waits for their answers.
#pragma once

#include <tlm_utils/peq_with_cb_and_phase.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <mxhw/engine.hpp>
#include <mxhw/systemc/register_access.hpp>
#include <utility>

namespace mxhw::systemc {

/// Its registers take blocking accesses, at the offsets of engine_register. Its memory socket follows the
/// base protocol's four phases. A read's response says when its first word has come, and the rest follow one
/// a clock.
class TimedTarget : public sc_core::sc_module, private tlm::tlm_mm_interface {
 public:
  tlm_utils::simple_target_socket<TimedTarget> registers{"registers"};
  tlm_utils::simple_initiator_socket<TimedTarget> memory{"memory"};
  /// It may be left unbound.
  sc_core::sc_port<sc_core::sc_signal_inout_if<bool>, 1, sc_core::SC_ZERO_OR_MORE_BOUND> irq{"irq"};

  /// Throws Error if the engine cannot be built.
  TimedTarget(const sc_core::sc_module_name& name, const sc_core::sc_time& period, const EngineConfig& config)
      : sc_module(name), engine_(config), period_(period) {
    registers.register_b_transport(this, &TimedTarget::access);
    memory.register_nb_transport_bw(this, &TimedTarget::respond);
    SC_THREAD(run);
    SC_METHOD(drive_irq);
    sensitive << changes_;
  }

 private:
  using SC_CURRENT_USER_MODULE = TimedTarget;

  struct Transaction : tlm::tlm_generic_payload {
    Transaction(tlm::tlm_mm_interface* owner, Burst taken)
        : tlm_generic_payload(owner), burst(std::move(taken)) {
      burst.bytes.resize(burst.size);
      detail::describe(*this, burst.is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND, burst.address,
                       burst.bytes.data(), burst.size);
    }

    Burst burst;
  };

  void free(tlm::tlm_generic_payload* payload) override { delete payload; }

  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    payload.set_response_status(detail::check_access(payload, engine_));
    if (payload.is_response_error()) return;
    // The engine must have reached the initiator's own time.
    if (delay > sc_core::SC_ZERO_TIME) sc_core::wait(delay);
    delay = period_;
    detail::access_halves(payload, engine_, [&](std::uint32_t offset, std::uint32_t half) {
      return engine_.write(offset, half) ? tlm::TLM_OK_RESPONSE : tlm::TLM_COMMAND_ERROR_RESPONSE;
    });
    detail::notify_soon(changes_);
  }

  void run() {
    for (;;) {
      while (!engine_.is_busy()) wait(changes_);
      while (engine_.is_busy()) {
        send_bursts();
        // The answers that are due now come first, in this delta cycle.
        wait(sc_core::SC_ZERO_TIME);
        engine_.advance();
        wait(period_);
      }
      if (!engine_.failure().empty()) SC_REPORT_WARNING("mxhw", engine_.failure().c_str());
      changes_.notify();
    }
  }

  // The base protocol allows one request at a time, until its END_REQ.
  void send_bursts() {
    while (requesting_ == nullptr) {
      std::optional<Burst> burst = engine_.take_burst();
      if (!burst) return;
      requesting_ = new Transaction(this, std::move(*burst));
      requesting_->acquire();
      tlm::tlm_phase phase = tlm::BEGIN_REQ;
      sc_core::sc_time delay;
      const tlm::tlm_sync_enum result = memory->nb_transport_fw(*requesting_, phase, delay);
      if (result == tlm::TLM_ACCEPTED) return;
      phases_.notify(*requesting_, result == tlm::TLM_COMPLETED ? tlm::END_RESP : phase, delay);
      if (result == tlm::TLM_COMPLETED) requesting_ = nullptr;
      if (result == tlm::TLM_UPDATED) return;
    }
  }

  tlm::tlm_sync_enum respond(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                             sc_core::sc_time& delay) {
    phases_.notify(payload, phase, delay);
    return tlm::TLM_ACCEPTED;
  }

  // END_RESP stands for a transaction that the memory completed at once.
  void follow(tlm::tlm_generic_payload& payload, const tlm::tlm_phase& phase) {
    if (&payload == requesting_) requesting_ = nullptr;
    if (phase == tlm::END_REQ) return;
    if (phase == tlm::BEGIN_RESP) {
      tlm::tlm_phase end = tlm::END_RESP;
      sc_core::sc_time delay;
      memory->nb_transport_fw(payload, end, delay);
    }
    answer(static_cast<Transaction&>(payload));
  }

  void answer(Transaction& transaction) {
    if (transaction.is_response_error()) {
      engine_.answer_with_error(transaction.burst.id);
    } else {
      engine_.answer(transaction.burst.id, transaction.burst.bytes.data());
    }
    transaction.release();
  }

  void drive_irq() {
    if (irq.size() > 0) irq->write(engine_.interrupt());
  }

  TimedEngine engine_;
  sc_core::sc_time period_;
  sc_core::sc_event changes_;
  tlm_utils::peq_with_cb_and_phase<TimedTarget> phases_{this, &TimedTarget::follow};
  Transaction* requesting_ = nullptr;
};

}  // namespace mxhw::systemc
