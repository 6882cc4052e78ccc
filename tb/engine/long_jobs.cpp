#include "tb/engine/long_jobs.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

#include "tb/engine/far_jobs.hpp"
#include "tb/engine/layers.hpp"

namespace mxhw::tb {
namespace {

namespace at = engine_register;
namespace mode = engine_mode;

struct Direction {
  std::uint32_t size;  // the register that is large
  std::uint32_t modes;
  const char* name;
};

constexpr int most_far_job_bits = 16;

constexpr std::uint32_t only_quantised = mode::load_bf16 | mode::quantise | mode::mx;
constexpr std::array directions{
    Direction{at::a_rows, mode::fp32 | mode::bias, "rows with a bias, to FP32"},
    Direction{at::a_rows, mode::mx, "rows, to MX blocks"},
    Direction{at::b_rows, mode::bf16, "tokens, to BF16"},
    Direction{at::b_rows, only_quantised, "tokens, only quantised"},
    Direction{at::depth, mode::fp32, "values in a row, to FP32"},
    Direction{at::depth, only_quantised | mode::adjust, "values in a row, only adjusted and quantised"},
    Direction{at::list_length, mode::fp32, "jobs in a list"}};

// A job takes far longer than a row, so lists are shorter.
std::size_t length_of(const Direction& direction, int bits) {
  return std::size_t{1} << (direction.size == at::list_length ? bits - 6 : bits);
}

Setup job_along(const Config& config, const Direction& direction, std::size_t length, Random& random) {
  const auto size = [&](std::uint32_t which) { return which == direction.size ? length : 1; };
  const std::size_t rows = size(at::a_rows), depth = size(at::depth);
  Layer layer{gaussian_matrix({rows, depth}, random.next()),
              gaussian_matrix({size(at::b_rows), depth}, random.next())};
  layer.mode = direction.modes & ~(mode::bias | mode::adjust);
  if ((direction.modes & mode::bias) != 0) layer.bias = gaussian_matrix({rows, 1}, random.next()).values;
  if ((direction.modes & mode::adjust) != 0) {
    layer.offsets = gaussian_matrix({depth, 1}, random.next()).values;
    for (std::size_t i = 0; i < depth; ++i)
      layer.gains.push_back(static_cast<std::uint8_t>(random.between(100, 140)));
  }
  return direction.size == at::list_length ? lay_out_repeated(config, layer, length, random)
                                           : lay_out(config, {layer}, random, false);
}

// The job claims more than its memory holds. That memory repeats, so the tensors can lie too far apart to
// overlap.
Setup overstated(Setup job, const Direction& direction, std::uint64_t claimed) {
  constexpr std::uint64_t far_apart = std::uint64_t{1} << 30;
  job.period = 2 * std::bit_ceil(job.memory.size());
  job.outputs = {{0, ~std::uint64_t{0}}};
  job.registers[direction.size] = claimed;
  if (direction.size == at::list_length) return job;
  job.registers[at::output] += far_apart;
  // A panel's scales follow its elements, which grow unless the tokens do.
  job.registers[at::out_scales] += direction.size == at::b_rows ? far_apart : 2 * far_apart;
  return job;
}

void expect_status(EngineHost& host, const Setup& job, std::uint64_t expected, const std::string& name) {
  try {
    const std::uint64_t status = host.run(job, {}).registers.at(at::status);
    if (status != expected) throw Mismatch(fmt::format("its status is {}, and not {}", status, expected));
  } catch (const Mismatch& mismatch) {
    throw Mismatch(fmt::format("in the job of {}: {}", name, mismatch.what()));
  }
}

// A counter that loses its one high bit ends such a job, or hangs, before memory does.
void run_cut_short(const Config& config, EngineHost& host, Random& random) {
  constexpr int backed_bits = 8;
  for (const Direction& direction : directions) {
    const std::size_t backed = length_of(direction, backed_bits);
    for (int bit = std::bit_width(backed); bit < most_size_bits; ++bit) {
      const std::uint64_t claimed = (std::uint64_t{1} << bit) + 1 + random.below(4);
      expect_status(host, overstated(job_along(config, direction, backed, random), direction, claimed),
                    engine_status::bus_error, fmt::format("{} {}", claimed, direction.name));
    }
  }
}

}  // namespace

std::vector<LongRun> long_runs(const Config& config, int bits) {
  std::vector<LongRun> runs;
  for (const Direction& direction : directions) {
    const std::size_t length = length_of(direction, bits);
    const std::string name = fmt::format("{} {}", length, direction.name);
    runs.push_back({name, [=](EngineHost& host, Random& random) {
                      expect_status(host, job_along(config, direction, length, random), engine_status::done,
                                    name);
                    }});
  }
  runs.push_back({"Each of those at many sizes, cut short by memory",
                  [=](EngineHost& host, Random& random) { run_cut_short(config, host, random); }});
  const int far_jobs = 1 << std::min(bits - 4, most_far_job_bits);
  runs.push_back({fmt::format("{} small jobs at far addresses", far_jobs),
                  [=](EngineHost& host, Random& random) { run_far_jobs(host, config, random, far_jobs); }});
  return runs;
}

}  // namespace mxhw::tb
