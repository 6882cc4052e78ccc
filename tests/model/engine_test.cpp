// The engine's model, on small integers whose sums are exact, so that plain arithmetic says what it must
// give.
#include <algorithm>
#include <cstring>
#include <map>
#include <mxhw/engine.hpp>

#include "tests/catch.hpp"
#include "tests/model/data.hpp"

using namespace mxhw;
using namespace mxhw::test;
using Catch::Contains;

namespace {

namespace at = engine_register;
namespace mode = engine_mode;
using Registers = std::map<std::uint32_t, std::uint64_t>;

constexpr std::uint64_t origin = std::uint64_t{5} << 32;
constexpr std::uint64_t weights_at = origin, tokens_at = origin + 4096, floats_at = origin + 8192;
constexpr std::uint64_t output_at = origin + 12288, list_at = origin + 16384;
constexpr std::size_t rows = 5, tokens = 3, depth = 12;

const Config config = parse_config(
    "--block-size 4 --rows 2 --cols 2 --acc exact --max-blocks 8 --bus-bits 32 --buffer-bytes 600");

struct Memory : EngineMemory {
  bool holds(std::uint64_t address, std::size_t size) const {
    return address >= origin && address - origin + size <= bytes.size();
  }
  bool read(std::uint64_t address, std::uint8_t* to, std::size_t size) override {
    if (holds(address, size)) std::memcpy(to, &bytes[address - origin], size);
    return holds(address, size);
  }
  bool write(std::uint64_t address, const std::uint8_t* from, std::size_t size) override {
    if (holds(address, size)) std::memcpy(&bytes[address - origin], from, size);
    return holds(address, size);
  }
  template <typename Item>
  void put(std::uint64_t address, const std::vector<Item>& items) {
    std::memcpy(&bytes[address - origin], items.data(), items.size() * sizeof(Item));
  }
  Floats floats(std::uint64_t address, std::size_t count) const {
    Floats values(count);
    std::memcpy(values.data(), &bytes[address - origin], 4 * count);
    return values;
  }

  Bytes bytes = Bytes(20000, 0xEE);
};

// Every block of four starts with a 4, so MXFP4 holds them all exactly.
Floats integers(std::size_t count, unsigned seed) {
  Random random(seed);
  Floats values(count * depth);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(i % 4 == 0 ? 4 : random.between(-4, 4));
  return values;
}

struct Product {
  Product() {
    memory.put(weights_at, tile(config, Operand::weights, encoded(config, weights, {rows, depth}).view()));
    memory.put(tokens_at, tile(config, Operand::tokens, encoded(config, values, {tokens, depth}).view()));
    memory.put(floats_at, values);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      for (std::size_t k = 0; k < depth; ++k)
        expected[i] += weights[i / tokens * depth + k] * values[i % tokens * depth + k];
    }
  }

  Floats results() const { return memory.floats(output_at, expected.size()); }

  Floats weights = integers(rows, 1), values = integers(tokens, 2), expected = Floats(rows * tokens);
  Memory memory;
  // A beat has 4 bytes of elements and 2 of scales, and a panel's three beats of scales fill two words.
  Registers job{{at::a_elements, weights_at}, {at::a_scales, weights_at + 12},
                {at::a_stride, 20},           {at::a_rows, rows},
                {at::b_elements, tokens_at},  {at::b_scales, tokens_at + 12},
                {at::b_stride, 20},           {at::b_rows, tokens},
                {at::depth, depth},           {at::output, output_at},
                {at::out_stride, 4 * tokens}, {at::mode, mode::tiled}};
};

void start(TimedEngine& engine, const Registers& job) {
  for (const auto& [offset, value] : job) {
    engine.write(offset, static_cast<std::uint32_t>(value));
    engine.write(offset + 4, static_cast<std::uint32_t>(value >> 32));
  }
  engine.write(at::start, 1);
}

TimedEngine finished(const Registers& job, Memory* memory, std::uint64_t latency = 0) {
  TimedEngine engine({config}, memory != nullptr);
  start(engine, job);
  engine.finish(memory, latency);
  return engine;
}

Registers list_of(const std::vector<Registers>& jobs, Memory& memory) {
  std::vector<std::uint64_t> entries(jobs.size() * engine_entry_bytes / 8);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    for (const auto& [offset, value] : jobs[i]) entries[(i * engine_entry_bytes + offset) / 8] = value;
  }
  memory.put(list_at, entries);
  return {{at::list, list_at}, {at::list_length, jobs.size()}};
}

Registers with(Registers changes, const Registers& job) {
  changes.insert(job.begin(), job.end());
  return changes;
}

}  // namespace

TEST_CASE("A tiled tensor has a beat's blocks side by side, and each panel's scales after its elements") {
  const Bytes elements{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, scales{21, 22, 23, 24, 25, 26};
  const Bytes tiled = tile(config, Operand::weights, {elements.data(), scales.data(), {3, 8}});
  CHECK(tiled == Bytes{1, 2, 5, 6, 3, 4, 7, 8, 21, 23, 22, 24, 9, 10, 0, 0, 11, 12, 0, 0, 25, 0, 26, 0});
  Bytes elements_again(12), scales_again(6);
  untile(config, Operand::weights, tiled.data(), {3, 8}, elements_again.data(), scales_again.data());
  CHECK((elements_again == elements && scales_again == scales));
}

TEST_CASE_METHOD(Product, "The timed engine takes its answers late and in any order") {
  TimedEngine engine({config});
  start(engine, job);
  std::vector<Burst> waiting;
  while (engine.is_busy()) {
    const bool is_stuck = engine.advance(50) == 50;
    while (std::optional<Burst> burst = engine.take_burst()) waiting.push_back(*burst);
    for (; is_stuck && !waiting.empty(); waiting.pop_back()) {
      const Burst& burst = waiting.back();
      if (burst.is_write) memory.put(burst.address, burst.bytes);
      engine.answer(burst.id, &memory.bytes[burst.address - origin]);
    }
  }
  CHECK(engine.read(at::status) == engine_status::done);
  CHECK(results() == expected);
  CHECK_THROWS_AS(engine.answer(0), Error);
}

TEST_CASE_METHOD(Product, "Keeping time alone gives the same clocks, and latency adds to them") {
  const std::uint64_t clocks = finished(job, &memory, 100).clock();
  CHECK(finished(job, nullptr, 100).clock() == clocks);
  // The first read, and the last write, each wait in full.
  CHECK(clocks >= finished(job, nullptr).clock() + 200);
}

TEST_CASE_METHOD(Product, "Floats get their offsets and gains, and are quantised") {
  for (float& value : values) value = value / 2 + 3;
  memory.put(floats_at, values);
  memory.put(floats_at + 1024, std::vector<std::uint16_t>(depth, 0x4040));  // 3
  memory.put(floats_at + 2048, Bytes(depth, 128));                          // 2
  finished(with({{at::mode, mode::tiled | mode::load_fp32 | mode::adjust},
                 {at::b_elements, floats_at},
                 {at::b_stride, 4 * depth},
                 {at::offsets, floats_at + 1024},
                 {at::gains, floats_at + 2048}},
                job),
           &memory);
  CHECK(results() == expected);
}

TEST_CASE_METHOD(Product, "A list appends keys to a cache, a panel at a time, and then multiplies by it") {
  constexpr std::uint64_t cache = origin + 2048, stride = 64;
  memory.put(floats_at, weights);
  const auto append = [&](std::uint64_t panel, std::uint64_t count) {
    return Registers{{at::mode, mode::tiled | mode::load_fp32 | mode::quantise | mode::as_weights | mode::mx},
                     {at::b_elements, floats_at + panel * 8 * depth},
                     {at::b_stride, 4 * depth},
                     {at::b_rows, count},
                     {at::depth, depth},
                     {at::output, cache + panel * stride},
                     {at::out_scales, cache + panel * stride + 32},
                     {at::out_stride, stride}};
  };
  const Registers product =
      with({{at::a_elements, cache}, {at::a_scales, cache + 32}, {at::a_stride, stride}}, job);
  // The second job stores the last key of the first again, with the one that joins its panel.
  const TimedEngine engine =
      finished(list_of({append(0, 3), append(1, 2), append(2, 1), product}, memory), &memory, 30);
  CHECK(engine.read(at::start) == 4);
  CHECK(results() == expected);
}

TEST_CASE_METHOD(Product, "A job that cannot be right is bad, and touches nothing") {
  const auto [change, cause] = GENERATE(table<Registers, const char*>({
      {{{at::mode, mode::fp32}}, "lacks `tiled`"},
      {{{at::depth, 33}}, "--max-blocks"},
      {{{at::b_rows, 0}}, "1 to 2^24"},
      {{{at::output, tokens_at + 36}}, "overlaps"},
      {{{at::out_stride, 8}}, "stride"},
      {{{at::a_elements, weights_at + 2}}, "multiples of 4"},
      {{{at::output, (std::uint64_t{1} << 40) - 16}}, "past the bus's addresses"},
  }));
  const Bytes before = memory.bytes;
  const TimedEngine engine = finished(with(change, job), &memory);
  CHECK(engine.read(at::status) == engine_status::bad_job);
  CHECK_THAT(engine.failure(), Contains(cause));
  CHECK(memory.bytes == before);
}

TEST_CASE_METHOD(Product, "A list stops at its bad job, and says how many were done") {
  const TimedEngine engine = finished(list_of({job, with({{at::depth, 0}}, job), job}, memory), &memory);
  CHECK(engine.read(at::status) == engine_status::bad_job);
  CHECK(engine.read(at::start) == 1);
  CHECK(results() == expected);
}

TEST_CASE("A trace has a line for each 64 bytes that a burst touches") {
  const Burst burst{0, 7, true, 0x7C, 8, {}};
  CHECK(trace_lines(burst, DramTrace::dramsim3) == "0x40 WRITE 7\n0x80 WRITE 7\n");
  CHECK(trace_lines(burst, DramTrace::ramulator) == "0x40 W\n0x80 W\n");
  CHECK(trace_lines(burst, DramTrace::ramulator2) == "ST 0x40\nST 0x80\n");
}
