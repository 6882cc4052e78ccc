#include <mxhw/engine.hpp>

#include "model/adapters/c/handles.hpp"

using namespace mxhw::detail;

struct mxhw_engine : mxhw::EngineMemory {
  mxhw_engine(const mxhw::EngineConfig& config, const mxhw_memory& calls)
      : memory(calls), value(config, *this) {
    non_null(memory.read, "the memory's read");
    non_null(memory.write, "the memory's write");
  }

  bool read(std::uint64_t address, std::uint8_t* bytes, std::size_t size) override {
    return memory.read(memory.context, address, bytes, size) != 0;
  }
  bool write(std::uint64_t address, const std::uint8_t* bytes, std::size_t size) override {
    return memory.write(memory.context, address, bytes, size) != 0;
  }

  mxhw_memory memory;
  mxhw::EngineModel value;
};

mxhw_status mxhw_engine_create(const mxhw_config* tile, int bus_bits, int buffer_bytes,
                               const mxhw_memory* memory, mxhw_engine** engine, mxhw_error* error) {
  return create(engine, error, [&] {
    return mxhw_engine({any_config_of(tile), bus_bits, buffer_bytes}, *non_null(memory, "memory"));
  });
}

void mxhw_engine_destroy(mxhw_engine* engine) { delete engine; }

mxhw_status mxhw_engine_read(const mxhw_engine* engine, uint32_t offset, uint32_t* value, mxhw_error* error) {
  return guarded(
      error, [&] { *non_null(value, "value") = read_register(non_null(engine, "engine")->value, offset); });
}

mxhw_status mxhw_engine_write(mxhw_engine* engine, uint32_t offset, uint32_t value, mxhw_error* error) {
  return guarded(error, [&] { write_register(non_null(engine, "engine")->value, offset, value); });
}

int mxhw_engine_interrupt(const mxhw_engine* engine) {
  return engine != nullptr && engine->value.interrupt() ? 1 : 0;
}
