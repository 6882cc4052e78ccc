#include "tb/engine/host.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/spec/engine.hpp"

namespace mxhw::tb {
namespace {

namespace at = engine_register;

constexpr int longest_access = 200;  // clocks

constexpr double cycle_tolerance = 0.03;  // between the model's count and the hardware's

void compare_registers(const Config& tile, const JobOutcome& hardware, const JobOutcome& model) {
  const bool has_error = model.registers.at(at::status) == engine_status::bus_error;
  for (const detail::RegisterInfo& one : detail::engine_registers(tile)) {
    // How far the work came before an error is open.
    const bool is_open = one.offset == at::stalled_cycles || (has_error && one.offset != at::status);
    const std::uint64_t actual = hardware.registers.at(one.offset);
    if (is_open || actual == model.registers.at(one.offset)) continue;
    throw Mismatch(fmt::format("the register {} is {}, and the model's {}{}", one.name, actual,
                               model.registers.at(one.offset),
                               model.failure.empty() ? "" : ": " + model.failure));
  }
}

// The order of the two operands' reads depends on the memory's pace.
void compare_bursts(std::vector<BusRequest> hardware, std::vector<BusRequest> model) {
  std::ranges::sort(hardware);
  std::ranges::sort(model);
  const auto [actual, expected] = std::ranges::mismatch(hardware, model);
  if (actual == hardware.end() && expected == model.end()) return;
  const bool is_missing = actual == hardware.end() || (expected != model.end() && *expected < *actual);
  const BusRequest& odd = is_missing ? *expected : *actual;
  throw Mismatch(fmt::format("only the {} {} {} words at {:#x}", is_missing ? "model" : "hardware",
                             odd.is_write ? "writes" : "reads", odd.words, odd.address));
}

void compare(const Config& tile, const Setup& job, const JobOutcome& hardware, const JobOutcome& model,
             bool is_timed) {
  compare_registers(tile, hardware, model);
  if (model.registers.at(at::status) == engine_status::bus_error) return;
  compare_bursts(hardware.bursts, model.bursts);
  const auto [actual, expected] = std::ranges::mismatch(hardware.memory, model.memory);
  if (actual != hardware.memory.end()) {
    throw Mismatch(fmt::format(
        "the byte at {:#x} is {:#04x}, and the model's {:#04x}; the output starts at {:#x}",
        job.origin + (actual - hardware.memory.begin()), *actual, *expected, job.outputs.front().address));
  }
  const double ratio = static_cast<double>(model.cycles()) / static_cast<double>(hardware.cycles());
  if (is_timed && model.failure.empty() && std::abs(ratio - 1) > cycle_tolerance)
    throw Mismatch(fmt::format("it takes {} cycles, and the model {}", hardware.cycles(), model.cycles()));
}

}  // namespace

EngineHost::EngineHost(Device& device, const Config& config, std::uint64_t seed)
    : device_(device),
      config_(config),
      layout_(Unit::engine, config),
      random_(seed),
      inputs_(layout_.input_words),
      outputs_(layout_.output_words),
      aw_(layout_, "s_axil_aw"),
      w_(layout_, "s_axil_w"),
      b_(layout_, "s_axil_b"),
      ar_(layout_, "s_axil_ar"),
      r_(layout_, "s_axil_r"),
      irq_(layout_.field("irq")) {
  reset();
}

void EngineHost::tick() {
  if (memory_) memory_->drive(inputs_.data());
  device_.settle(inputs_.data(), outputs_.data());
  if (memory_) memory_->sample(inputs_.data(), outputs_.data());
  device_.raise_clock();
  ++clocks_;
}

void EngineHost::reset() {
  memory_.reset();
  std::ranges::fill(inputs_, 0);
  layout_.drive_reset(inputs_.data(), true);
  tick();
  tick();
  for (const Port& port : layout_.ports) {
    const bool must_be_low = !port.is_input && (port.name.ends_with("valid") || port.name == "irq");
    if (must_be_low && layout_.field(port.name).get(outputs_.data()) != 0)
      throw Mismatch(port.name + " is high in reset");
  }
  layout_.drive_reset(inputs_.data(), false);
  memory_.emplace(layout_, job_, random_.next());
}

Words EngineHost::exchange(std::vector<const Channel*> requests, Channel& response) {
  for (int clock = 0; clock < longest_access; ++clock) {
    for (const Channel* request : requests) {
      if (!dawdles()) request->valid.set(inputs_.data(), 1);
    }
    response.ready.set(inputs_.data(), dawdles() ? 0 : 1);
    tick();
    if (!requests.empty() && response.valid.get(outputs_.data()) != 0)
      throw Mismatch("a register answered before it was asked");
    if (response.is_taken(inputs_.data(), outputs_.data())) return outputs_;
    std::erase_if(requests, [&](const Channel* request) {
      const bool is_taken =
          request->valid.get(inputs_.data()) != 0 && request->ready.get(outputs_.data()) != 0;
      if (is_taken) request->valid.set(inputs_.data(), 0);
      return is_taken;
    });
  }
  throw Mismatch("a register does not answer");
}

std::optional<std::uint32_t> EngineHost::read(std::uint32_t offset) {
  ar_.signal("addr").set(inputs_.data(), offset);
  const Words answer = exchange({&ar_}, r_);
  if (r_.signal("resp").get(answer.data()) != 0) return std::nullopt;
  return r_.signal("data").get(answer.data());
}

bool EngineHost::write(std::uint32_t offset, std::uint32_t value) {
  constexpr std::uint32_t all_bytes = 0xF;
  // Some writes come in two parts, with noise in the other bytes.
  const std::uint32_t first =
      pace_.stalls && offset < at::start && offset % 8 == 0 ? random_.below(all_bytes) + 1 : all_bytes;
  bool is_taken = true;
  for (const std::uint32_t strobes : {first, all_bytes - first}) {
    if (strobes == 0) continue;
    aw_.signal("addr").set(inputs_.data(), offset);
    w_.signal("strb").set(inputs_.data(), strobes);
    for (int byte = 0; byte < 4; ++byte)
      w_.signal("data").set_bits(inputs_.data(), 8 * byte, 8,
                                 (strobes >> byte & 1) != 0 ? value >> 8 * byte : random_.next());
    is_taken = b_.signal("resp").get(exchange({&aw_, &w_}, b_).data()) == 0;
  }
  return is_taken;
}

std::uint64_t EngineHost::read_whole(std::uint32_t offset) {
  const std::uint64_t low = read(offset).value_or(0);
  return low | std::uint64_t{read(offset + 4).value_or(0)} << 32;
}

void EngineHost::start(const Setup& job, BusPace pace) {
  job_ = job;
  memory_->contents = &job_;
  memory_->pace = pace_ = pace;
  memory_->requests.clear();
  for (const detail::RegisterInfo& one : detail::engine_registers(config_)) {
    if (!one.is_writable() || one.offset == at::start) continue;
    const bool is_one = one.offset == at::interrupt || one.offset == at::interrupt_enable;
    const std::uint64_t value = is_one                               ? 1
                                : job.registers.contains(one.offset) ? job.registers.at(one.offset)
                                                                     : 0;
    if (!write(one.offset, static_cast<std::uint32_t>(value)) ||
        !write(one.offset + 4, static_cast<std::uint32_t>(value >> 32)))
      throw Mismatch(fmt::format("the register {} refused a write", one.name));
  }
  if (irq_.get(outputs_.data()) != 0) throw Mismatch("irq is high after `interrupt` was cleared");
  write(at::start, 1);
}

JobOutcome EngineHost::run(const Setup& job, BusPace pace, const std::function<void()>& on_clock) {
  const JobOutcome model = expected_outcome(config_, job, pace.latency);
  start(job, pace);
  // A setting must not change under a job.
  if (pace.stalls && model.failure.empty() && model.cycles() > 2 * longest_access && write(at::depth, 1))
    throw Mismatch("a setting was taken in mid-job");
  const std::uint64_t deadline = clocks_ + 100 * model.cycles() + 10 * job.memory.size() + 10'000 +
                                 pace.write_delay * model.bursts.size();
  for (tick(); irq_.get(outputs_.data()) == 0; tick()) {
    if (on_clock) on_clock();
    if (clocks_ > deadline) throw Mismatch("the job does not end");
  }
  if (!memory_->is_quiet()) throw Mismatch("the job ended before memory had answered");
  JobOutcome hardware;
  for (const detail::RegisterInfo& one : detail::engine_registers(config_))
    hardware.registers[one.offset] = read_whole(one.offset);
  hardware.memory = job_.memory;
  hardware.bursts = memory_->requests;
  compare(config_, job, hardware, model, !pace.stalls);
  return hardware;
}

std::uint64_t EngineHost::run_list(BenchMemory& memory, std::uint64_t address, std::uint64_t jobs,
                                   std::uint64_t latency) {
  constexpr std::uint64_t longest_silence = 1 << 24;  // clocks without a burst
  Setup list;
  list.registers = {{at::list, address}, {at::list_length, jobs}};
  start(list, {latency});
  memory_->contents = &memory;
  std::uint64_t deadline = clocks_ + longest_silence;
  for (tick(); irq_.get(outputs_.data()) == 0; tick()) {
    if (!memory_->requests.empty()) deadline = clocks_ + longest_silence;
    memory_->requests.clear();
    if (clocks_ > deadline) throw Mismatch("the list does not end");
  }
  if (const std::uint64_t status = read_whole(at::status); status != engine_status::done)
    throw Mismatch(fmt::format("the list at {:#x} ended with the status {}", address, status));
  return read_whole(at::compute_cycles) + read_whole(at::stalled_cycles);
}

void EngineHost::interrupt_with_reset(const Setup& job, int clocks) {
  start(job, {.stalls = true});
  for (int clock = 0; clock < clocks; ++clock) tick();
  reset();
  check_register_map();
}

void EngineHost::check_register_map() {
  Setup nothing;
  EngineModel model({config_}, nothing);
  for (const bool writes : {false, true}) {
    for (std::uint32_t offset = 0; offset < 256; offset += 4) {
      const auto value = static_cast<std::uint32_t>(random_.next());
      const bool agrees =
          !writes || offset == at::start || write(offset, value) == model.write(offset, value);
      if (!agrees || read(offset) != model.read(offset))
        throw Mismatch(fmt::format("the register at {:#x} is not as the model's", offset));
    }
  }
}

}  // namespace mxhw::tb
