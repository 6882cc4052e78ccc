#include "tb/engine/far_jobs.hpp"

#include <fmt/format.h>

#include <bit>

#include "model/spec/engine.hpp"
#include "model/spec/engine_shape.hpp"
#include "tb/engine/layers.hpp"

namespace mxhw::tb {
namespace {

namespace at = engine_register;
namespace mode = engine_mode;

constexpr int stride_bits = 32;
constexpr int most_tries_a_job = 16;

// Of that many bits, in runs of ones and zeros. Reaching such a sum takes a long carry, or just misses one.
std::uint64_t in_runs(int bits, Random& random) {
  const int mean_run = random.pick({2, 5, 12, 30});
  std::uint64_t number = 1;
  for (int bit = 1; bit < bits; ++bit) number = 2 * number + (number % 2 ^ (random.one_in(mean_run) ? 1 : 0));
  return number ^ (random.one_in(2) ? (std::uint64_t{1} << (bits - 1)) - 1 : 0);
}

// The registers that place a tensor. It takes `steps` strides.
struct Tensor {
  std::uint32_t elements, scales, stride;
  std::uint64_t steps, alignment;
};

// Some row's offset is a number in runs, and so is some row's address.
void scatter(Registers& job, const Tensor& tensor, Random& random) {
  const auto aligned = [&](std::uint64_t number) { return number / tensor.alignment * tensor.alignment; };
  const auto any_step = [&] { return static_cast<std::uint64_t>(random.between(1, tensor.steps)); };
  const std::uint64_t step = std::max(any_step(), any_step());
  const int most_bits = stride_bits - 1 + static_cast<int>(std::bit_width(step));
  const std::uint64_t offset = in_runs(most_bits - random.pick({0, random.below(stride_bits - 8)}), random);
  const std::uint64_t stride = aligned(offset / step) + random.below(2) * tensor.alignment;
  job[tensor.stride] = std::max(job[tensor.stride], stride);

  const std::uint64_t address = in_runs(detail::engine_address_bits + 1, random);
  const std::uint64_t first = aligned((address - any_step() * job[tensor.stride]) %
                                      (std::uint64_t{1} << detail::engine_address_bits));
  job[tensor.scales] += first - job[tensor.elements];
  job[tensor.elements] = first;
}

// A few are long enough in one direction that their offsets pass 2^32.
Layer small_layer(Random& random) {
  const auto few = [&random](int most) { return static_cast<std::size_t>(random.between(1, most)); };
  std::size_t rows = few(8), tokens = few(8), depth = few(6);
  if (random.one_in(4)) {
    rows = tokens = depth = 1;
    (random.one_in(2) ? rows : tokens) = random.any_magnitude(511);
  }
  Layer layer{gaussian_matrix({rows, depth}, random.next()), gaussian_matrix({tokens, depth}, random.next())};
  layer.mode = random.pick({mode::fp32, mode::bf16, mode::mx});
  if (random.one_in(3)) layer.mode |= mode::load_bf16;
  return layer;
}

Setup far_job(const Config& config, Random& random) {
  const detail::EngineShape shape(config);
  const Layer layer = small_layer(random);
  Setup setup = lay_out(config, {layer}, random, false);
  setup.period = std::max(std::bit_ceil(setup.memory.size()), page_bytes);  // so no burst wraps
  setup.memory.resize(setup.period);
  setup.keeps_writes = false;
  setup.outputs = {{0, ~std::uint64_t{0}}};

  const std::uint64_t rows = layer.weights.shape.rows, tokens = layer.activations.shape.rows;
  const std::uint64_t word = shape.word_bytes, b_panels = (tokens + config.cols - 1) / config.cols;
  const bool loads_floats = (layer.mode & mode::load_bf16) != 0, stores_blocks = (layer.mode & mode::mx) != 0;
  const std::uint64_t result_bytes = (layer.mode & mode::bf16) != 0 ? 2 : 4;
  for (const Tensor& tensor :
       {Tensor{at::a_elements, at::a_scales, at::a_stride, (rows + shape.panel_rows - 1) / shape.panel_rows,
               word},
        Tensor{at::b_elements, at::b_scales, at::b_stride, loads_floats ? tokens : b_panels, word},
        Tensor{at::output, at::out_scales, at::out_stride, stores_blocks ? b_panels : rows,
               stores_blocks ? word : result_bytes}})
    scatter(setup.registers, tensor, random);
  return setup;
}

}  // namespace

void run_far_jobs(EngineHost& host, const Config& config, Random& random, int count) {
  // Some reach past the last address, or overlap. The model must agree, but they do not count.
  for (int number = 1, done = 0; done < count; ++number) {
    if (number > most_tries_a_job * count)
      throw Mismatch(fmt::format("only {} of {} jobs at far addresses ended as done", done, number - 1));
    try {
      if (host.run(far_job(config, random), {}).registers.at(at::status) == engine_status::done) ++done;
    } catch (const Mismatch& mismatch) {
      throw Mismatch(fmt::format("in job {} of those at far addresses: {}", number, mismatch.what()));
    }
  }
}

}  // namespace mxhw::tb
