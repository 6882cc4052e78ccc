// Planned lists, run on the engine's model. The values are small integers, so plain arithmetic says what each
// step must give.
#include <cstring>
#include <mxhw/program.hpp>
#include <random>

#include "tests/catch.hpp"

using namespace mxhw;
using Catch::Contains;

namespace {

using program::Kind;
using Rows = std::vector<std::vector<float>>;  // of each token

class ProgramHost : EngineMemory {
 public:
  ProgramHost(const Config& config, const program::Network& network)
      : planned(program::plan(config, network)), bytes_(planned.memory_bytes), engine_({config}, *this) {}

  void give(const program::View& view, std::size_t head, std::size_t token,
            const std::vector<float>& values) {
    for (std::size_t i = 0; i < values.size(); ++i)
      std::memcpy(&bytes_.at(view.addresses.at(head) + token * view.token_stride + i * view.value_stride),
                  &values[i], 4);
  }

  float result(const program::View& view, std::size_t head, std::size_t token, std::size_t i,
               std::size_t tokens) {
    float value = 0;
    std::memcpy(
        &value,
        &bytes_.at(view.addresses.at(head) + token * view.token_stride + i * view.value_stride * tokens), 4);
    return value;
  }

  void run(std::size_t step, program::Pass pass) {
    const std::vector<program::Job> jobs = program::jobs_of(planned, step, pass);
    const std::uint64_t address = planned.steps[step].list(pass).address;
    std::memcpy(&bytes_.at(address), jobs.data(), jobs.size() * engine_entry_bytes);
    engine_.write(engine_register::list, static_cast<std::uint32_t>(address));
    engine_.write(engine_register::list_length, static_cast<std::uint32_t>(jobs.size()));
    engine_.write(engine_register::start, 1);
    REQUIRE(engine_.failure().empty());
  }

  const program::Program planned;

 private:
  bool read(std::uint64_t address, std::uint8_t* to, std::size_t size) override {
    if (address + size <= bytes_.size()) std::memcpy(to, &bytes_[address], size);
    return address + size <= bytes_.size();
  }
  bool write(std::uint64_t address, const std::uint8_t* from, std::size_t size) override {
    if (address + size <= bytes_.size()) std::memcpy(&bytes_[address], from, size);
    return address + size <= bytes_.size();
  }

  std::vector<std::uint8_t> bytes_;
  EngineModel engine_;
};

std::vector<float> small_integers(std::mt19937& random, std::size_t count) {
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random() % 15) - 7;
  return values;
}

// Returns how many results are wrong.
int run_attention(ProgramHost& host, const program::Step& step, program::Pass pass, std::vector<Rows>& cache,
                  std::mt19937& random) {
  const bool is_scores = step.kind == Kind::scores;
  const std::size_t number = is_scores ? 0 : 1, length = pass.past + pass.tokens;
  const program::PlannedStep& planned = host.planned.steps[number];
  const program::List& list = planned.list(pass);
  const std::size_t first = pass.past - pass.past % planned.unit;
  for (std::size_t head = 0; head < cache.size(); ++head) {
    while (cache[head].size() < length) cache[head].push_back(small_integers(random, step.depth));
    for (std::size_t token = first; token < length; ++token)
      host.give(planned.open, head, token - first, cache[head][token]);
  }
  Rows inputs;
  for (std::size_t row = 0; row < std::size_t{step.heads} * pass.tokens; ++row)
    host.give(list.input, row / pass.tokens, row % pass.tokens,
              inputs.emplace_back(small_integers(random, is_scores ? step.depth : length)));
  host.run(number, pass);

  int wrong = 0;
  for (std::size_t row = 0; row < inputs.size(); ++row) {
    const std::size_t head = row / pass.tokens;
    const Rows& own = cache[head / (step.heads / step.cache_heads)];
    for (std::size_t i = 0; i < (is_scores ? length : step.depth); ++i) {
      float sum = 0;
      for (std::size_t j = 0; j < inputs[row].size(); ++j)
        sum += inputs[row][j] * (is_scores ? own[i][j] : own[j][i]);
      wrong += host.result(list.output, head, row % pass.tokens, i, pass.tokens) != sum ? 1 : 0;
    }
  }
  return wrong;
}

// One block of SmolLM2-135M, and its head.
program::Network small_llama() {
  return {{{Kind::layers, {{"q", 576, {}, {}}, {"k", 192, {}, {}}, {"v", 192, {}, {}}}, 576},
           {Kind::layers, {{"o", 576, {}, {}}}, 576},
           {Kind::layers, {{"gate", 1536, {}, {}}, {"up", 1536, {}, {}}}, 576},
           {Kind::layers, {{"down", 576, {}, {}}}, 1536},
           {Kind::scores, {{"qk", 0, {}, {}}}, 64, 9, 3},
           {Kind::mixture, {{"pv", 0, {}, {}}}, 64, 9, 3},
           {Kind::layers, {{"head", 49152, {}, {}}}, 576, 1, 1, true}},
          {},
          513,
          128};
}

}  // namespace

TEST_CASE("attention's caches grow by any number of tokens, on any engine") {
  std::mt19937 random(1);
  const auto up_to = [&](std::uint32_t greatest) {
    return static_cast<std::uint32_t>(1 + random() % greatest);
  };
  for (int trial = 0; trial < 60; ++trial) {
    Config config = parse_config("--format mxint8 --in-type fp32");
    config.block_size = 1 << up_to(4);
    config.rows = static_cast<int>(up_to(8));
    config.cols = static_cast<int>(up_to(8));
    config.bus_bits = 16 << up_to(5);
    const std::uint32_t cache_heads = up_to(4), heads = cache_heads * up_to(3), most = up_to(20);
    const program::Network network{{{Kind::scores, {{"qk", 0, {}, {}}}, up_to(20), heads, cache_heads},
                                    {Kind::mixture, {{"pv", 0, {}, {}}}, up_to(20), heads, cache_heads}},
                                   {},
                                   most + up_to(40),
                                   most};
    ProgramHost host(config, network);
    std::vector<Rows> keys(cache_heads), values(cache_heads);
    for (program::Pass pass; pass.past < network.capacity; pass.past += pass.tokens) {
      pass.tokens = random() % 2 == 0 ? 1 : up_to(std::min(most, network.capacity - pass.past));
      CAPTURE(trial, pass.past, pass.tokens);
      REQUIRE(run_attention(host, network.steps[0], pass, keys, random) == 0);
      REQUIRE(run_attention(host, network.steps[1], pass, values, random) == 0);
    }
  }
}

TEST_CASE("a program's regions do not overlap, and the image ends with its lists") {
  program::Network network = small_llama();
  network.host_regions = {{"embeddings", 1001}};
  const program::Program planned = program::plan(parse_config("--preset engine-int4"), network);
  std::uint64_t end = 0;
  for (const program::Region& region : planned.regions) {
    CHECK(region.address >= end);
    end = region.address + region.size;
    if (region.name == "embeddings") CHECK(end <= planned.lists_address);
    if (region.name == "lists of jobs") CHECK(end == planned.image_bytes());
  }
  CHECK(end <= planned.memory_bytes);
}

TEST_CASE("engine-int4 keeps its bus full on one token, and its tile busy on a prompt") {
  const Config config = parse_config("--preset engine-int4");
  const program::Program planned = program::plan(config, small_llama());
  const auto cycles = [&](std::size_t steps, program::Pass pass) {
    program::Activity sum;
    for (std::size_t step = 0; step < steps; ++step)
      sum += program::activity_of(config, program::jobs_of(planned, step, pass), 100);
    return static_cast<double>(sum.cycles);
  };
  constexpr double in_a_block = 576 * (576 + 192 + 192 + 576 + 3 * 1536), cached = 2 * 192 * 513;
  const double words = (30 * (in_a_block + cached) + 49152 * 576) * 4.25 / 256;
  CHECK(words / (29 * cycles(6, {512, 1}) + cycles(7, {512, 1})) >= 0.85);
  CHECK(128 * in_a_block / 2048 / cycles(4, {0, 128}) >= 0.75);
}

TEST_CASE("a list's activity is counted") {
  const Config config = parse_config("--rows 2 --cols 4 --bus-bits 128");
  const program::Program planned =
      program::plan(config, {{{Kind::layers, {{"layer", 6, {}, {}}}, 64}}, {}, 5, 5});
  const program::Activity activity = program::activity_of(config, program::jobs_of(planned, 0, {0, 5}), 0);
  CHECK(activity.compute_cycles == 3 * 2 * 2);  // panels of weights, panels of tokens, and blocks
  CHECK(activity.token_beats == 3 * 5 * 2);
  CHECK(activity.results == 6 * 8);
  CHECK(activity.floats == 5 * 64);
  CHECK(activity.bytes_written == 6 * 5 * 4);
}

TEST_CASE("a product that the engine cannot take is named") {
  const auto plan_on = [](const char* options) {
    return program::plan(parse_config(options), small_llama());
  };
  CHECK_THROWS_WITH(plan_on("--acc exact --scale-bits 4 --max-blocks 47"),
                    Contains("down sums 1536 values") && Contains("--max-blocks 48"));
  CHECK_THROWS_WITH(plan_on("--scale-bits-b 4"), Contains("qk needs a cache"));
}
