#include "model/spec/engine.hpp"

#include <algorithm>
#include <mxhw/engine.hpp>

#include "model/engine/job.hpp"

namespace mxhw {
namespace {

namespace at = engine_register;

constexpr std::uint64_t address_space = std::uint64_t{1} << 32;

std::optional<detail::RegisterInfo> register_at(const Config& tile, std::uint32_t offset) {
  for (const detail::RegisterInfo& one : detail::engine_registers(tile)) {
    if (one.offset == offset / 8 * 8) return one;
  }
  return std::nullopt;
}

bool is_aligned(const detail::Job& job, const detail::EngineRegisters& registers) {
  return (job.stores(engine_mode::mx) || job.out.elements % job.value_bytes() == 0) &&
         (!job.has(engine_mode::bias) || registers[at::bias] % 4 == 0);
}

bool is_in_reach(const detail::Job& job, const detail::EngineRegisters& registers) {
  const bool is_mx = job.stores(engine_mode::mx);
  const bool has_bias = job.has(engine_mode::bias);
  const auto fits = [](const detail::StoredTensor& tensor) {
    return tensor.elements + tensor.element_bytes() <= address_space &&
           tensor.scales + tensor.scale_bytes() <= address_space;
  };
  return fits(job.a) && fits(job.b) &&
         (is_mx ? fits(job.out) : job.out.elements + job.results() * job.value_bytes() <= address_space) &&
         (!has_bias || registers[at::bias] + job.a.shape.rows * 4 <= address_space);
}

}  // namespace

EngineModel::EngineModel(const EngineConfig& config, EngineMemory& memory)
    : config_(config.whole()), memory_(&memory) {
  validate(Unit::engine, config_);
}

EngineModel::EngineModel(EngineMemory& memory, const Config& config)
    : config_(config), takes_any_address_(true), memory_(&memory) {
  validate(Unit::array, config);
  config_.buffer_bytes = std::max(config.buffer_bytes, detail::least_buffer_bytes(config));
}

std::optional<std::uint32_t> EngineModel::read(std::uint32_t offset) const {
  if (!register_at(config_, offset)) return std::nullopt;
  return static_cast<std::uint32_t>(registers_[offset] >> (offset & 4) * 8);
}

bool EngineModel::write(std::uint32_t offset, std::uint32_t value) {
  const std::optional<detail::RegisterInfo> target = register_at(config_, offset);
  if (!target || !target->is_writable()) return false;
  const bool is_upper = (offset & 4) != 0;
  std::uint64_t& held = registers_[offset];
  switch (target->offset) {
    case at::start:
      if (!is_upper) run();
      break;
    case at::interrupt_enable:
      if (!is_upper) held = value % 2;
      break;
    case at::interrupt:
      if (!is_upper && value % 2 == 1) held = 0;
      break;
    default: {  // With 32-bit addresses, the hardware keeps of the upper half only whether it is 0.
      const std::uint64_t upper = takes_any_address_ ? value : std::min(value, 1U);
      held = is_upper ? held % address_space + upper * address_space : held - held % address_space + value;
    }
  }
  return true;
}

bool EngineModel::interrupt() const {
  return registers_[at::interrupt] != 0 && registers_[at::interrupt_enable] != 0;
}

void EngineModel::run() {
  registers_[at::interrupt] = 1;
  detail::clear_counts(registers_);
  failure_.clear();
  try {
    const detail::Job job(config_, registers_);
    if (!takes_any_address_ && !is_aligned(job, registers_))
      throw Error("the output or the bias is not aligned to its values' size");
    if (!takes_any_address_ && !is_in_reach(job, registers_)) {
      registers_[at::status] = engine_status::bus_error;
      throw Error("an address is past 4 GiB");
    }
    detail::run_job(config_, registers_, *memory_);
    detail::count_as_hardware(config_, registers_);
  } catch (const Error& error) {
    failure_ = error.what();
  }
}

}  // namespace mxhw
