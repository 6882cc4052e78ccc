#include <algorithm>
#include <mxhw/engine.hpp>

#include "model/adapters/c/handles.hpp"

using namespace mxhw::detail;

struct mxhw_timed {
  mxhw::TimedEngine value;
  mxhw::Burst taken{};
};

namespace {

mxhw::Operand operand_of(mxhw_operand operand) {
  if (operand != MXHW_WEIGHTS && operand != MXHW_TOKENS) throw mxhw::Error("there is no such operand");
  return operand == MXHW_WEIGHTS ? mxhw::Operand::weights : mxhw::Operand::tokens;
}

class FlatMemory : public mxhw::EngineMemory {
 public:
  FlatMemory(std::uint8_t* bytes, std::size_t size) : bytes_(bytes), size_(size) {}

  bool read(std::uint64_t address, std::uint8_t* bytes, std::size_t size) override {
    if (address + size <= size_) std::copy_n(bytes_ + address, size, bytes);
    return address + size <= size_;
  }
  bool write(std::uint64_t address, const std::uint8_t* bytes, std::size_t size) override {
    if (address + size <= size_) std::copy_n(bytes, size, bytes_ + address);
    return address + size <= size_;
  }

 private:
  std::uint8_t* bytes_;
  std::size_t size_;
};

}  // namespace

mxhw_status mxhw_tiled_layout(const mxhw_config* engine, mxhw_operand operand, size_t rows, size_t cols,
                              int format, mxhw_tiling* layout, mxhw_error* error) {
  return guarded(error, [&] {
    const mxhw::TiledLayout found =
        mxhw::tiled_layout(any_config_of(engine), operand_of(operand), {rows, cols}, format);
    *non_null(layout, "layout") = {found.scales, found.stride, found.bytes};
  });
}

mxhw_status mxhw_tile(const mxhw_config* engine, mxhw_operand operand, const mxhw_tensor* tensor, int format,
                      uint8_t* tiled, mxhw_error* error) {
  return guarded(error, [&] {
    const mxhw::TensorView view{
        non_null(tensor, "tensor")->elements, tensor->scales, {tensor->rows, tensor->cols}};
    const std::vector<std::uint8_t> bytes =
        mxhw::tile(any_config_of(engine), operand_of(operand), view, format);
    std::copy(bytes.begin(), bytes.end(), non_null(tiled, "tiled"));
  });
}

mxhw_status mxhw_untile(const mxhw_config* engine, mxhw_operand operand, const uint8_t* tiled, size_t rows,
                        size_t cols, int format, uint8_t* elements, uint8_t* scales, mxhw_error* error) {
  return guarded(error, [&] {
    mxhw::untile(any_config_of(engine), operand_of(operand), tiled, {rows, cols}, elements, scales, format);
  });
}

mxhw_status mxhw_timed_create(const mxhw_config* engine, int computes, mxhw_timed** timed,
                              mxhw_error* error) {
  return create(timed, error, [&] { return mxhw::TimedEngine({any_config_of(engine)}, computes != 0); });
}

void mxhw_timed_destroy(mxhw_timed* timed) { delete timed; }

mxhw_status mxhw_timed_read(const mxhw_timed* timed, uint32_t offset, uint32_t* value, mxhw_error* error) {
  return guarded(error,
                 [&] { *non_null(value, "value") = read_register(non_null(timed, "timed")->value, offset); });
}

mxhw_status mxhw_timed_write(mxhw_timed* timed, uint32_t offset, uint32_t value, mxhw_error* error) {
  return guarded(error, [&] { write_register(non_null(timed, "timed")->value, offset, value); });
}

int mxhw_timed_interrupt(const mxhw_timed* timed) {
  return timed != nullptr && timed->value.interrupt() ? 1 : 0;
}
int mxhw_timed_is_busy(const mxhw_timed* timed) { return timed != nullptr && timed->value.is_busy() ? 1 : 0; }
uint64_t mxhw_timed_clock(const mxhw_timed* timed) { return timed == nullptr ? 0 : timed->value.clock(); }
const char* mxhw_timed_failure(const mxhw_timed* timed) {
  return timed == nullptr ? "" : timed->value.failure().c_str();
}

mxhw_status mxhw_timed_advance(mxhw_timed* timed, uint64_t clocks, mxhw_error* error) {
  return guarded(error, [&] { non_null(timed, "timed")->value.advance(clocks); });
}

mxhw_status mxhw_timed_take_burst(mxhw_timed* timed, mxhw_burst* burst, mxhw_error* error) {
  return guarded(error, [&] {
    non_null(burst, "burst");
    mxhw::Burst& taken = non_null(timed, "timed")->taken;
    taken = timed->value.take_burst().value_or(mxhw::Burst());
    *burst = {taken.id,      taken.clock, taken.is_write ? 1 : 0,
              taken.address, taken.size,  taken.bytes.empty() ? nullptr : taken.bytes.data()};
  });
}

mxhw_status mxhw_timed_answer(mxhw_timed* timed, uint64_t id, const uint8_t* bytes, int is_error,
                              mxhw_error* error) {
  return guarded(error, [&] {
    mxhw::TimedEngine& engine = non_null(timed, "timed")->value;
    return is_error != 0 ? engine.answer_with_error(id) : engine.answer(id, bytes);
  });
}

mxhw_status mxhw_timed_finish(mxhw_timed* timed, uint8_t* memory, size_t size, uint64_t latency,
                              mxhw_error* error) {
  return guarded(error, [&] {
    FlatMemory flat(non_null(memory, "memory"), size);
    non_null(timed, "timed")->value.finish(&flat, latency);
  });
}

mxhw_status mxhw_trace_lines(const mxhw_burst* burst, mxhw_dram_trace format, char* text, size_t* size,
                             mxhw_error* error) {
  return guarded(error, [&] {
    if (format != MXHW_DRAMSIM3 && format != MXHW_RAMULATOR && format != MXHW_RAMULATOR2)
      throw mxhw::Error("there is no such trace");
    const mxhw::Burst own{
        non_null(burst, "burst")->id, burst->clock, burst->is_write != 0, burst->address, burst->size, {}};
    give_saved(mxhw::trace_lines(own, static_cast<mxhw::DramTrace>(format)), text, size);
  });
}
