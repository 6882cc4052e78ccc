#include "tb/engine/setup.hpp"

#include <algorithm>
#include <cstring>

#include "model/spec/engine.hpp"

namespace mxhw::tb {

bool Setup::is_output(std::uint64_t address) const {
  return std::ranges::any_of(outputs, [&](const Region& region) { return region.holds(address); });
}

bool Setup::answers(std::uint64_t address, std::uint64_t size) const {
  return address >= origin && offset_of(address) + size <= memory.size() &&
         !(fault && Region{address, size}.holds(*fault));
}

bool Setup::read(std::uint64_t address, std::uint8_t* bytes, std::size_t size) {
  if (!answers(address, size)) return false;
  std::memcpy(bytes, &at(address), size);
  return true;
}

bool Setup::write(std::uint64_t address, const std::uint8_t* bytes, std::size_t size) {
  if (!answers(address, size)) return false;
  if (keeps_writes) std::memcpy(&at(address), bytes, size);
  return true;
}

program::Job as_job(const Registers& registers) {
  program::Job job{};
  for (const auto& [offset, value] : registers) job[offset / 8] = value;
  return job;
}

void start(TimedEngine& engine, const Registers& registers) {
  for (const auto& [offset, value] : registers) {
    engine.write(offset, static_cast<std::uint32_t>(value));
    engine.write(offset + 4, static_cast<std::uint32_t>(value >> 32));
  }
  engine.write(engine_register::interrupt_enable, 1);
  engine.write(engine_register::start, 1);
}

std::uint64_t read_whole(const TimedEngine& engine, std::uint32_t offset) {
  return engine.read(offset).value_or(0) | std::uint64_t{engine.read(offset + 4).value_or(0)} << 32;
}

JobOutcome expected_outcome(const Config& config, Setup setup, std::uint64_t latency,
                            const std::function<void(const Burst&)>& watch) {
  const std::uint64_t word = config.bus_bits / 8;
  JobOutcome outcome;
  TimedEngine model({config});
  start(model, setup.registers);
  model.finish(&setup, latency, [&](const Burst& burst) {
    const std::uint64_t first = burst.address / word;
    outcome.bursts.push_back(
        {burst.is_write, first * word, (burst.address + burst.size - 1) / word - first + 1});
    if (watch) watch(burst);
  });
  outcome.memory = std::move(setup.memory);
  outcome.failure = model.failure();
  for (const detail::RegisterInfo& one : detail::engine_registers(config))
    outcome.registers[one.offset] = read_whole(model, one.offset);
  return outcome;
}

}  // namespace mxhw::tb
