// The engine as a device of Spike's: spike --extlib=./spike_plugin.so --device=mxhw_engine,0x20000000 PROGRAM
// It uses the model's C interface, so it may be built with whichever C++ library ABI Spike was.
#include <mxhw/mxhw.h>
#include <riscv/abstract_device.h>
#include <riscv/sim.h>

#include <cstring>
#include <stdexcept>

#include "engine.h"

// REGISTER_DEVICE asks for this name.
class mxhw_engine_t : public abstract_device_t {
 public:
  explicit mxhw_engine_t(simif_t* simulator) {
    const mxhw_memory memory{read_memory, write_memory, simulator};
    mxhw_config* tile = nullptr;
    mxhw_error error;
    const bool is_made =
        mxhw_config_create(ENGINE_TILE_OPTIONS, &tile, &error) == MXHW_OK &&
        mxhw_engine_create(tile, ENGINE_BUS_BITS, ENGINE_BUFFER_BYTES, &memory, &engine_, &error) == MXHW_OK;
    mxhw_config_destroy(tile);
    if (!is_made) throw std::runtime_error(error.message);
  }
  ~mxhw_engine_t() override { mxhw_engine_destroy(engine_); }

  // An access that the hardware refuses is an access fault.
  bool load(reg_t offset, size_t size, uint8_t* bytes) override {
    uint32_t half = 0;
    if (size != sizeof half || mxhw_engine_read(engine_, offset, &half, nullptr) != MXHW_OK) return false;
    std::memcpy(bytes, &half, size);
    return true;
  }

  bool store(reg_t offset, size_t size, const uint8_t* bytes) override {
    uint32_t half = 0;
    if (size != sizeof half) return false;
    std::memcpy(&half, bytes, size);
    return mxhw_engine_write(engine_, offset, half, nullptr) == MXHW_OK;
  }

  reg_t size() override { return 4096; }

 private:
  // Spike's memory is sparse, so it is reached a byte at a time.
  template <typename Copy>
  static int for_each_byte(void* simulator, uint64_t address, size_t size, const Copy& copy) {
    for (size_t i = 0; i < size; ++i) {
      char* byte = static_cast<simif_t*>(simulator)->addr_to_mem(address + i);
      if (byte == nullptr) return 0;
      copy(*byte, i);
    }
    return 1;
  }

  static int read_memory(void* simulator, uint64_t address, uint8_t* bytes, size_t size) {
    return for_each_byte(simulator, address, size, [&](char& byte, size_t i) { bytes[i] = byte; });
  }

  static int write_memory(void* simulator, uint64_t address, const uint8_t* bytes, size_t size) {
    return for_each_byte(simulator, address, size,
                         [&](char& byte, size_t i) { byte = static_cast<char>(bytes[i]); });
  }

  mxhw_engine* engine_ = nullptr;
};

namespace {

mxhw_engine_t* make_device(const void* /*tree*/, const sim_t* simulator, reg_t* base,
                           const std::vector<std::string>& words) {
  if (words.size() != 1)
    throw std::runtime_error("give the engine's address: --device=mxhw_engine,0x20000000");
  *base = std::stoull(words[0], nullptr, 0);
  return new mxhw_engine_t(const_cast<sim_t*>(simulator));
}

std::string no_tree_node(const sim_t* /*simulator*/, const std::vector<std::string>& /*words*/) { return ""; }

}  // namespace

REGISTER_DEVICE(mxhw_engine, make_device, no_tree_node)
