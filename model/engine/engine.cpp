#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <deque>
#include <mxhw/engine.hpp>

#include "model/engine/core.hpp"

namespace mxhw {
namespace {

namespace at = engine_register;

Config checked(Unit unit, const Config& config) {
  validate(unit, config);
  detail::validate_bus(config);
  return config;
}

void serve(TimedEngine& engine, EngineMemory* memory, Burst& burst) {
  if (memory == nullptr) return engine.answer(burst.id);
  if (!burst.is_write) burst.bytes.resize(burst.size);
  const bool is_good =
      burst.is_write ? burst.bytes.empty() || memory->write(burst.address, burst.bytes.data(), burst.size)
                     : memory->read(burst.address, burst.bytes.data(), burst.size);
  return is_good ? engine.answer(burst.id, burst.bytes.data()) : engine.answer_with_error(burst.id);
}

}  // namespace

TimedEngine::TimedEngine(std::unique_ptr<detail::EngineCore> core) : core_(std::move(core)) {}
TimedEngine::TimedEngine(const EngineConfig& config, bool computes)
    : TimedEngine(std::make_unique<detail::EngineCore>(checked(Unit::engine, config.whole()),
                                                       detail::engine_address_bits, computes)) {}
TimedEngine::TimedEngine(TimedEngine&&) noexcept = default;
TimedEngine& TimedEngine::operator=(TimedEngine&&) noexcept = default;
TimedEngine::~TimedEngine() = default;

std::optional<std::uint32_t> TimedEngine::read(std::uint32_t offset) const {
  if (!core_->registers.at(offset)) return std::nullopt;
  return static_cast<std::uint32_t>(core_->registers[offset] >> (offset & 4) * 8);
}

bool TimedEngine::write(std::uint32_t offset, std::uint32_t value) {
  detail::EngineRegisters& registers = core_->registers;
  const std::optional<detail::RegisterInfo> target = registers.at(offset);
  if (!target || !target->is_writable() ||
      (is_busy() && (target->is_setting() || target->offset == at::start)))
    return false;
  if (target->is_setting()) registers.set_half(offset, value);
  if (target->is_setting() || (offset & 4) != 0) return true;
  if (target->offset == at::start) core_->start();
  if (target->offset == at::interrupt_enable) registers[offset] = value % 2;
  if (target->offset == at::interrupt && value % 2 == 1) registers[offset] = 0;
  return true;
}

bool TimedEngine::interrupt() const {
  return core_->registers[at::interrupt] != 0 && core_->registers[at::interrupt_enable] != 0;
}
bool TimedEngine::is_busy() const { return core_->is_busy(); }
const std::string& TimedEngine::failure() const { return core_->failure; }
std::uint64_t TimedEngine::clock() const { return core_->clock; }
std::optional<Burst> TimedEngine::take_burst() { return core_->take_burst(); }
void TimedEngine::answer(std::uint64_t id, const std::uint8_t* bytes) { core_->answer(id, bytes, false); }
void TimedEngine::answer_with_error(std::uint64_t id) { core_->answer(id, nullptr, true); }

std::uint64_t TimedEngine::advance(std::uint64_t clocks) {
  if (!is_busy()) {
    core_->clock += clocks;
    return clocks;
  }
  for (std::uint64_t done = 0; done < clocks;) {
    ++done;
    if (core_->tick()) return done;
  }
  return clocks;
}

void TimedEngine::finish(EngineMemory* memory, std::uint64_t latency,
                         const std::function<void(const Burst&)>& watch) {
  std::deque<Burst> waiting;
  const auto due = [&] { return waiting.front().clock + 1 + latency; };
  while (is_busy()) {
    for (; !waiting.empty() && due() <= clock(); waiting.pop_front()) serve(*this, memory, waiting.front());
    while (std::optional<Burst> burst = take_burst()) {
      if (watch) watch(*burst);
      burst->clock = clock();
      waiting.push_back(std::move(*burst));
    }
    advance(waiting.empty() ? ~std::uint64_t{0} : due() - clock());
  }
}

std::string trace_lines(const Burst& burst, DramTrace format) {
  constexpr std::uint64_t line_bytes = 64;
  std::string lines;
  for (std::uint64_t line = burst.address / line_bytes; line * line_bytes < burst.address + burst.size;
       ++line) {
    std::array<char, 24> address{};
    std::snprintf(address.data(), address.size(), "0x%" PRIX64, line * line_bytes);
    if (format == DramTrace::ramulator2) lines += burst.is_write ? "ST " : "LD ";
    lines += address.data();
    if (format == DramTrace::ramulator) lines += burst.is_write ? " W" : " R";
    if (format == DramTrace::dramsim3)
      lines += (burst.is_write ? " WRITE " : " READ ") + std::to_string(burst.clock);
    lines += '\n';
  }
  return lines;
}

EngineModel::EngineModel(EngineMemory& memory, const Config& config)
    : engine_(std::make_unique<detail::EngineCore>(checked(Unit::array, config), 64, true)),
      memory_(&memory) {}

bool EngineModel::write(std::uint32_t offset, std::uint32_t value) {
  const bool is_taken = engine_.write(offset, value);
  engine_.finish(memory_);
  return is_taken;
}

}  // namespace mxhw
