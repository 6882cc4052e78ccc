#include "tb/engine/jobs.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "model/spec/accumulator.hpp"
#include "model/spec/engine_shape.hpp"
#include "tb/engine/layers.hpp"

namespace mxhw::tb {
namespace {

namespace at = engine_register;
namespace mode = engine_mode;

constexpr int most_beats = 3000;  // of a job
constexpr std::uint64_t past_32_bits = std::uint64_t{1} << 32;
constexpr std::uint64_t address_space = std::uint64_t{1} << 40;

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

// Few bits make ties, and powers of two far apart fill every place of the quantiser's shifters.
void load_as_floats(Layer& layer, int exponent, Random& random) {
  layer.mode |= random.pick({mode::load_bf16, mode::load_fp32});
  const std::uint32_t kept = ~0U << random.pick({0, 0, 15, 19, 21});
  const int spread = random.pick({0, 4, 14});
  for (float& value : layer.activations.values)
    value = std::bit_cast<float>(std::bit_cast<std::uint32_t>(std::ldexp(value, -random.between(0, spread))) &
                                 kept);
  if (random.one_in(2)) return;
  layer.offsets = scaled_gaussian({layer.activations.shape.cols, 1}, exponent - 2, random).values;
  for (std::size_t i = 0; i < layer.offsets.size(); ++i)
    layer.gains.push_back(static_cast<std::uint8_t>(random.between(100, 140)));
}

// Rows of a few blocks, or a part of a buffer or a whole one, where the engine changes its ways.
Layer random_layer(const Config& tile, int beats, Random& random) {
  const detail::EngineShape shape(tile);
  const int slots = random.pick({shape.a.slots / shape.turns, shape.b.slots});
  const int edge = random.pick({slots / 4, slots / 2, slots, 2 * slots}) + random.between(-1, 1);
  const int max_blocks = detail::accumulator_of(tile).max_blocks;
  const int longest = max_blocks > 0 && !random.one_in(10) ? std::min(max_blocks, beats / 4) : beats / 4;
  const int blocks = std::clamp(random.one_in(2) ? random.between(1, 5) : edge, 1, longest);
  const int runs = std::max(beats / std::max(blocks * shape.turns, shape.drain_clocks()), 1);
  const int panels =
      random.any_magnitude(std::min(runs, std::max(20, 3 * shape.band_rows / shape.panel_rows)));
  const int columns = random.any_magnitude(std::clamp(runs / panels, 1, 20));
  const auto size = [&](int pieces, int piece) {
    return static_cast<std::size_t>(random.favouring_ends((pieces - 1) * piece + 1, pieces * piece));
  };
  const std::size_t depth = size(blocks, tile.block_size);
  const int a_exponent = random.pick({0, 0, 0, -66, 62});
  const int b_exponent = a_exponent + random.between(-6, 3);
  Layer layer{scaled_gaussian({size(panels, shape.panel_rows), depth}, a_exponent, random),
              scaled_gaussian({size(columns, tile.cols), depth}, b_exponent, random)};
  layer.a_format = random.one_in(3) ? 0 : random.below(8);
  layer.b_format = random.one_in(3) ? 0 : random.below(8);
  // Floats are far slower to come than blocks.
  const bool loads_floats = random.one_in(2) && layer.activations.values.size() / shape.quant_lanes *
                                                        (blocks > shape.b.slots ? panels : 1) <
                                                    4U * beats;
  if (loads_floats) load_as_floats(layer, b_exponent, random);
  if (loads_floats && random.one_in(3)) {
    layer.mode |=
        mode::quantise | mode::mx | (shape.makes_weights && random.one_in(2) ? mode::as_weights : 0U);
    return layer;
  }
  if (random.one_in(2)) layer.bias = random_bias(layer.weights.shape.rows, a_exponent + b_exponent, random);
  layer.mode |= random.below(3) | (random.one_in(2) ? mode::relu : 0U);
  return layer;
}

// It multiplies the blocks that the earlier layer stores.
Layer following(const Layer& earlier, Random& random) {
  const Shape stored = (earlier.mode & mode::quantise) != 0
                           ? earlier.activations.shape
                           : Shape{earlier.activations.shape.rows, earlier.weights.shape.rows};
  const Shape fresh{static_cast<std::size_t>(random.between(1, 9)), stored.cols};
  const bool stores_weights = (earlier.mode & mode::as_weights) != 0;
  Layer layer{scaled_gaussian(stores_weights ? stored : fresh, 0, random),
              scaled_gaussian(stores_weights ? fresh : stored, 0, random)};
  layer.a_format = earlier.a_format;
  layer.b_format = earlier.b_format;
  layer.follows = true;
  return layer;
}

std::vector<Layer> random_layers(const Config& tile, bool is_list, Random& random) {
  std::vector<Layer> layers{random_layer(tile, is_list ? most_beats / 4 : most_beats, random)};
  // Most lists start with a job that another can follow.
  if (is_list && !random.one_in(4)) layers[0].mode = (layers[0].mode & ~mode::bf16) | mode::mx;
  for (int more = is_list ? random.between(1, 4) : 0; more > 0; --more) {
    const bool can_follow = (layers.back().mode & mode::mx) != 0;
    layers.push_back(can_follow && !random.one_in(3) ? following(layers.back(), random)
                                                     : random_layer(tile, most_beats / 4, random));
  }
  return layers;
}

std::uint64_t any_byte_of(const Region& region, Random& random) {
  return region.address + random.below(region.count) * region.stride + random.below(region.size);
}

void add_noise(Setup& setup, Random& random) {
  const Region region = random.pick(setup.inputs);
  for (int count = random.any_magnitude(static_cast<int>(region.size * region.count)); count > 0; --count)
    setup.at(any_byte_of(region, random)) =
        static_cast<std::uint8_t>(random.one_in(3) ? 0xFF : random.next());
}

// One register gets a value that may be wrong for it.
void spoil(Setup& setup, Random& random) {
  using Change = std::pair<std::uint32_t, std::uint64_t>;
  Registers& registers = setup.registers;
  const auto size = random.pick<std::uint32_t>({at::a_rows, at::b_rows, at::depth});
  const auto input = random.pick<std::uint32_t>(
      {at::a_elements, at::a_scales, at::b_elements, at::b_scales, at::bias, at::offsets, at::gains});
  const auto output = random.pick<std::uint32_t>({at::output, at::out_scales});
  const auto stride = random.pick<std::uint32_t>({at::a_stride, at::b_stride, at::out_stride});
  const auto base = random.pick<std::uint32_t>({at::a_base, at::b_base, at::out_base});
  const std::uint64_t step = 1U << random.below(8);
  const std::uint64_t in_output = any_byte_of(setup.outputs.front(), random);
  const Change change = random.pick<Change>(
      {{size, random.pick<std::uint64_t>({0, (1 << 24) + 1, past_32_bits + 1})},
       {base, random.pick<std::uint64_t>({0, 255, 256, 0x7F7FFFFF, 0x7F800000, past_32_bits})},
       {at::mode, registers[at::mode] ^
                      random.pick<std::uint64_t>({1U << random.below(11), mode::tiled, past_32_bits})},
       {input, random.pick<std::uint64_t>({address_space - 64, address_space,
                                           setup.origin + setup.memory.size(), registers[input] + step})},
       {input, (in_output - random.below(2) * step) & ~std::uint64_t{63}},
       {stride, random.pick<std::uint64_t>({0, registers[stride] - step, past_32_bits, past_32_bits - 64})},
       {output, random.pick<std::uint64_t>({address_space - 4, address_space, registers[output] + step,
                                            any_byte_of(random.pick(setup.inputs), random)})},
       {at::list_length, random.pick<std::uint64_t>({1, (1 << 24) + 1})}});
  registers[change.first] = change.second;
  // The job may still be good, with another output. Then the model says where that is.
  setup.outputs = {{0, address_space}};
}

std::string describe(const std::vector<Layer>& layers) {
  std::string text;
  for (const Layer& layer : layers) {
    text += fmt::format(
        "{}{}x{}x{} in mode {}", text.empty() ? "" : ", then ", layer.weights.shape.rows,
        layer.activations.shape.rows, layer.weights.shape.cols,
        layer.mode | (layer.bias.empty() ? 0U : mode::bias) | (layer.gains.empty() ? 0U : mode::adjust));
  }
  return text;
}

}  // namespace

JobCounts run_random_jobs(EngineHost& host, const Config& config, std::uint64_t seed, int count) {
  Random random(seed);
  JobCounts counts;
  host.check_register_map();
  for (int number = 0; number < count; ++number) {
    const int turn = number % 8;
    const bool is_spoilt = turn == 2 || turn == 6;
    const std::vector<Layer> layers =
        random_layers(config, turn == 5 || (!is_spoilt && random.one_in(4)), random);
    Setup setup = !is_spoilt && random.one_in(2) ? lay_out_far(config, layers, random)
                                                 : lay_out(config, layers, random, true);
    if (turn == 1) add_noise(setup, random);
    if (is_spoilt) spoil(setup, random);
    if (turn == 4)
      setup.fault = any_byte_of(random.pick(random.one_in(3) ? setup.outputs : setup.inputs), random);
    BusPace pace{random.pick<std::uint64_t>({0, 0, 3, 30, 100}), random.one_in(2)};
    // Fetching and planning a list's next job takes so long that only slow writes show if it fails to wait.
    if (number % 16 == 5) pace = {.latency = 0, .stalls = true, .write_delay = 1000};
    try {
      if (turn == 7) {
        host.interrupt_with_reset(setup, random.any_magnitude(600));
        ++counts.resets;
      }
      const std::uint64_t status = host.run(setup, pace).registers.at(at::status);
      ++(status == engine_status::done      ? counts.done
         : status == engine_status::bad_job ? counts.bad
                                            : counts.bus_errors);
    } catch (const Mismatch& mismatch) {
      throw Mismatch(fmt::format("in job {}, of {}: {}", number + 1, describe(layers), mismatch.what()));
    }
  }
  return counts;
}

}  // namespace mxhw::tb
