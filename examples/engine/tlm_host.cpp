// The same driver and network against the TLM target, in the engine's timing.
#include <iostream>
#include <mxhw/systemc/matmul_target.hpp>

#include "network.h"

class System : public sc_core::sc_module {
 public:
  const sc_core::sc_time period{1, sc_core::SC_NS};
  sc_core::sc_time elapsed;
  sc_core::sc_signal<bool> irq{"irq"};
  const engine_device device{this, read, write};

  explicit System(const sc_core::sc_module_name& name) : sc_module(name) {
    host_.bind(engine_.registers);
    engine_.memory.bind(memory_);
    engine_.irq.bind(irq);
    memory_.register_b_transport(this, &System::access_memory);
  }

 private:
  static uint32_t read(void* system, uint32_t offset) {
    return static_cast<System*>(system)->access(tlm::TLM_READ_COMMAND, offset, 0);
  }
  static void write(void* system, uint32_t offset, uint32_t value) {
    static_cast<System*>(system)->access(tlm::TLM_WRITE_COMMAND, offset, value);
  }

  uint32_t access(tlm::tlm_command command, uint32_t offset, uint32_t value) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(offset);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    payload.set_data_length(sizeof value);
    host_->b_transport(payload, elapsed);
    return value;
  }

  // It holds `network` at address 0, and never waits.
  void access_memory(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    const unsigned size = payload.get_data_length();
    if (payload.get_address() + size > sizeof network)
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    unsigned char* const bytes = reinterpret_cast<unsigned char*>(&network) + payload.get_address();
    std::memcpy(payload.is_read() ? payload.get_data_ptr() : bytes,
                payload.is_read() ? bytes : payload.get_data_ptr(), size);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  tlm_utils::simple_initiator_socket<System> host_{"host"};
  tlm_utils::simple_target_socket<System> memory_{"memory"};
  mxhw::systemc::MatmulTarget engine_{
      "engine", period, {mxhw::parse_config(ENGINE_TILE_OPTIONS), ENGINE_BUS_BITS, ENGINE_BUFFER_BYTES}};
};

int sc_main(int, char**) {
  System system("system");
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  load_network(0);
  const uint32_t cycles = run_network(&system.device, 0);
  if (cycles == 0 || !network_is_right()) {
    std::cout << "FAIL: the network differs from the model\n";
    return 1;
  }
  std::cout << "The network equals the model.\nWith the engine: " << system.elapsed / system.period
            << " cycles, with one for each access; the engine counts " << cycles << ".\n";
  return 0;
}
