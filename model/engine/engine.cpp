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

// What the hardware refuses besides: `done` if nothing.
std::uint32_t refusal(const detail::Job& job, const detail::EngineRegisters& registers) {
  const bool is_mx = job.stores(engine_mode::mx);
  const bool has_bias = job.has(engine_mode::bias);
  if ((!is_mx && job.out.elements % job.value_bytes() != 0) || (has_bias && registers[at::bias] % 4 != 0))
    return engine_status::bad_job;
  const auto fits = [](const detail::StoredTensor& tensor) {
    return tensor.elements + tensor.element_bytes() <= address_space &&
           tensor.scales + tensor.scale_bytes() <= address_space;
  };
  const bool is_in_reach =
      fits(job.a) && fits(job.b) &&
      (is_mx ? fits(job.out) : job.out.elements + job.results() * job.value_bytes() <= address_space) &&
      (!has_bias || registers[at::bias] + job.a.shape.rows * 4 <= address_space);
  return is_in_reach ? engine_status::done : engine_status::bus_error;
}

}  // namespace

EngineModel::EngineModel(const EngineConfig& config, EngineMemory& memory)
    : config_(config), memory_(&memory) {
  validate_engine(config);
}

std::optional<std::uint32_t> EngineModel::read(std::uint32_t offset) const {
  if (!register_at(config_.tile, offset)) return std::nullopt;
  return static_cast<std::uint32_t>(registers_[offset] >> (offset & 4) * 8);
}

bool EngineModel::write(std::uint32_t offset, std::uint32_t value) {
  const std::optional<detail::RegisterInfo> target = register_at(config_.tile, offset);
  if (!target || !target->is_writable) return false;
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
    default:  // Of the upper half, the hardware keeps only whether it is 0.
      held =
          is_upper ? held % address_space + (value != 0 ? address_space : 0) : (held & address_space) + value;
  }
  return true;
}

bool EngineModel::interrupt() const {
  return registers_[at::interrupt] != 0 && registers_[at::interrupt_enable] != 0;
}

void EngineModel::run() {
  registers_[at::interrupt] = 1;
  detail::clear_counts(registers_);
  try {
    const std::uint32_t status = refusal(detail::Job(config_.tile, registers_), registers_);
    if (status != engine_status::done) {
      registers_[at::status] = status;
      return;
    }
    detail::run_job(config_.tile, registers_, *memory_);
    detail::count_as_hardware(config_, registers_);
  } catch (const Error&) {
    return;  // `status` says why
  }
}

}  // namespace mxhw
