#include "tb/engine/jobs.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "model/spec/engine.hpp"

namespace mxhw::tb {
namespace {

namespace at = engine_register;

constexpr int most_beats = 3000;  // of a job
constexpr std::uint64_t address_space = std::uint64_t{1} << 32;

Matrix scaled_gaussian(Shape shape, int exponent, Random& random) {
  Matrix matrix = gaussian_matrix(shape, random.next());
  for (float& value : matrix.values) value = std::ldexp(value, exponent);
  if (random.one_in(4)) std::fill_n(matrix.values.begin(), shape.cols, 0.F);
  return matrix;
}

// Mostly of the sums' own size, so that they cancel and round; sometimes any bits, or a special value.
std::vector<float> random_bias(std::size_t rows, int exponent, Random& random) {
  std::vector<float> bias =
      scaled_gaussian({rows, 1}, std::clamp(exponent + random.between(-26, 8), -160, 125), random).values;
  for (float& value : bias) {
    const std::uint32_t sign = random.one_in(2) ? 0x80000000 : 0;
    if (random.one_in(5))
      value = std::bit_cast<float>(sign |
                                   random.pick<std::uint32_t>({0, 1, 0x7F7FFFFF, 0x7F800000, 0x7F800001,
                                                               static_cast<std::uint32_t>(random.next())}));
  }
  return bias;
}

// Rows of a few blocks, or about half of a buffer or a whole one, where the engine changes its ways.
Layer random_layer(const Config& tile, Random& random) {
  const int slots = detail::buffer_slots(tile);
  const int edge = random.pick({slots / 4, slots / 2, slots, 2 * slots}) + random.between(-1, 1);
  const int blocks = random.one_in(2) ? random.between(1, 5) : std::clamp(edge, 1, most_beats / 4);
  const int runs = std::max(most_beats / std::max(blocks, tile.rows * tile.cols) / tile.interleave, 1);
  const int panels = random.any_magnitude(std::min(runs, 20));
  const int columns = random.any_magnitude(std::clamp(runs / panels, 1, 20));
  const auto size = [&](int pieces, int piece) {
    return static_cast<std::size_t>(random.favouring_ends((pieces - 1) * piece + 1, pieces * piece));
  };
  const std::size_t depth = size(blocks, tile.block_size);
  const int a_exponent = random.pick({0, 0, 0, -66, 62});
  const int b_exponent = a_exponent + random.between(-6, 3);
  Layer layer{scaled_gaussian({size(panels, tile.rows * tile.interleave), depth}, a_exponent, random),
              scaled_gaussian({size(columns, tile.cols), depth}, b_exponent, random)};
  if (random.one_in(2)) layer.bias = random_bias(layer.weights.shape.rows, a_exponent + b_exponent, random);
  layer.mode = random.below(3) | (random.one_in(2) ? engine_mode::relu : 0U);
  layer.a_format = random.one_in(3) ? 0 : random.below(8);
  layer.b_format = random.one_in(3) ? 0 : random.below(8);
  return layer;
}

void add_noise(Setup& setup, Random& random) {
  const Region region = random.pick(setup.inputs);
  for (int count = random.any_magnitude(static_cast<int>(region.size)); count > 0; --count)
    setup.memory[region.address + random.below(region.size)] =
        static_cast<std::uint8_t>(random.one_in(3) ? 0xFF : random.next());
}

// One register gets a value that may be wrong for it.
void spoil(Setup& setup, Random& random) {
  using Change = std::pair<std::uint32_t, std::uint64_t>;
  const auto size = random.pick<std::uint32_t>({at::a_rows, at::b_rows, at::depth});
  const auto input =
      random.pick<std::uint32_t>({at::a_elements, at::a_scales, at::b_elements, at::b_scales, at::bias});
  const auto base = random.pick<std::uint32_t>({at::a_base, at::b_base, at::out_base});
  const auto [offset, value] = random.pick<Change>(
      {{size, random.pick<std::uint64_t>({0, (1 << 24) + 1, address_space + 1})},
       {base, random.pick<std::uint64_t>({0, 255, 256, 0x7F7FFFFF, 0x7F800000, address_space})},
       {at::mode, random.pick<std::uint64_t>({3, 7, 16, address_space})},
       {input, random.pick<std::uint64_t>({address_space - 4, address_space, setup.memory.size()})},
       {at::bias, 2},
       {at::output, random.pick<std::uint64_t>({address_space - 4, address_space - 3, address_space})}});
  setup.registers[offset] = value;
  if (offset == at::output) setup.output.address = value;
}

}  // namespace

JobCounts run_random_jobs(EngineHost& host, const Config& config, std::uint64_t seed, int count) {
  Random random(seed);
  JobCounts counts;
  host.check_register_map();
  for (int number = 0; number < count; ++number) {
    const Layer layer = random_layer(config, random);
    Setup setup = lay_out(config, layer, random, true);
    const int turn = number % 8;
    if (turn == 1) add_noise(setup, random);
    if (turn == 2 || turn == 6) spoil(setup, random);
    if (turn == 4) {
      const Region region = random.one_in(3) ? setup.output : random.pick(setup.inputs);
      setup.fault = {region.address + random.below(region.size), 1};
    }
    try {
      if (turn == 7) {
        host.interrupt_with_reset(setup, random.any_magnitude(300));
        ++counts.resets;
      }
      const std::uint64_t status = host.run(setup).registers.at(at::status);
      ++(status == engine_status::done      ? counts.done
         : status == engine_status::bad_job ? counts.bad
                                            : counts.bus_errors);
    } catch (const Mismatch& mismatch) {
      throw Mismatch(fmt::format("in job {}, of {}x{}x{} in mode {}: {}", number + 1,
                                 layer.weights.shape.rows, layer.activations.shape.rows,
                                 layer.weights.shape.cols, setup.registers[at::mode], mismatch.what()));
    }
  }
  return counts;
}

}  // namespace mxhw::tb
