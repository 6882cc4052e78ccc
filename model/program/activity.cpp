#include <mxhw/program.hpp>

#include "model/engine/core.hpp"

namespace mxhw::program {
namespace {

namespace at = engine_register;

// Holds the list, past everything else, and nothing that keeping time has no use for.
class ListMemory : public EngineMemory {
 public:
  explicit ListMemory(const std::vector<Job>& jobs)
      : address((std::uint64_t{1} << detail::engine_address_bits) - (jobs.size() + 1) * engine_entry_bytes),
        jobs_(jobs) {}

  bool read(std::uint64_t from, std::uint8_t* bytes, std::size_t size) override {
    for (std::uint64_t byte = from - address; from >= address && size > 0; ++byte, --size)
      *bytes++ = static_cast<std::uint8_t>(jobs_[byte / engine_entry_bytes][byte % engine_entry_bytes / 8] >>
                                           byte % 8 * 8);
    return true;
  }
  bool write(std::uint64_t /*to*/, const std::uint8_t* /*bytes*/, std::size_t /*size*/) override {
    return true;
  }

  const std::uint64_t address;

 private:
  const std::vector<Job>& jobs_;
};

void count_values(Activity& activity, const Config& engine, const detail::EngineShape& shape,
                  const Job& job) {
  detail::EngineRegisters registers(engine, detail::engine_address_bits);
  for (std::uint32_t offset = 0; offset < at::list; offset += 8) registers[offset] = job[offset / 8];
  const detail::Plan plan(engine, shape, registers);
  const std::uint64_t tokens = plan.tokens, rows = std::uint64_t{plan.a_panels} * shape.panel_rows;
  if (plan.loads_floats())
    activity.floats += tokens * plan.blocks * shape.block_size * (plan.keeps_b ? 1 : plan.a_panels);
  if (plan.has(engine_mode::quantise)) return;
  activity.token_beats += tokens * plan.a_panels * shape.turns * plan.beats;
  activity.results += rows * plan.b_panels * shape.b.lanes;
  activity.writes[2] += rows * plan.b_panels * shape.b.lanes;
  activity.reads[2] +=
      plan.rows * ((tokens + shape.result_lanes - 1) / shape.result_lanes * shape.result_lanes);
}

}  // namespace

Activity& Activity::operator+=(const Activity& other) {
  for (const auto count :
       {&Activity::cycles, &Activity::compute_cycles, &Activity::bytes_read, &Activity::bytes_written,
        &Activity::token_beats, &Activity::floats, &Activity::results})
    this->*count += other.*count;
  for (std::size_t memory = 0; memory < reads.size(); ++memory) {
    reads[memory] += other.reads[memory];
    writes[memory] += other.writes[memory];
  }
  return *this;
}

Activity activity_of(const Config& engine, const std::vector<Job>& jobs, std::uint64_t latency) {
  TimedEngine timed({engine}, false);
  ListMemory memory(jobs);
  timed.write(at::list, static_cast<std::uint32_t>(memory.address));
  timed.write(at::list + 4, static_cast<std::uint32_t>(memory.address >> 32));
  timed.write(at::list_length, static_cast<std::uint32_t>(jobs.size()));
  timed.write(at::start, 1);
  timed.finish(&memory, latency);
  if (!timed.failure().empty()) throw Error(timed.failure());

  const detail::EngineCore& core = core_of(timed);
  Activity activity{timed.clock(), core.registers[at::compute_cycles], core.registers[at::bytes_read],
                    core.registers[at::bytes_written]};
  for (std::size_t buffer = 0; buffer < core.accesses.size(); ++buffer) {
    activity.reads[buffer] = core.accesses[buffer].reads;
    activity.writes[buffer] = core.accesses[buffer].writes;
  }
  const detail::EngineShape shape(engine);
  for (const Job& job : jobs) count_values(activity, engine, shape, job);
  return activity;
}

}  // namespace mxhw::program
