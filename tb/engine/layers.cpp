#include "tb/engine/layers.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <mxhw/tuning.hpp>
#include <utility>

#include "model/spec/engine.hpp"
#include "model/spec/engine_shape.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::tb {
namespace {

namespace at = engine_register;
namespace mode = engine_mode;
using Bytes = std::vector<std::uint8_t>;

constexpr std::uint32_t one_bits = 0x3F800000;

std::uint64_t round_up(std::uint64_t number, std::uint64_t step) { return (number + step - 1) / step * step; }

// The registers of the weights, or of the tokens.
struct Side {
  Operand operand;
  std::uint32_t elements, scales, base, rows, stride;
};
constexpr Side of_weights{Operand::weights, at::a_elements, at::a_scales,
                          at::a_base,       at::a_rows,     at::a_stride};
constexpr Side of_tokens{Operand::tokens, at::b_elements, at::b_scales, at::b_base, at::b_rows, at::b_stride};

// FP32, or the nearest BF16.
Bytes as_bytes(const float* values, std::size_t count, int size) {
  Bytes bytes;
  for (std::size_t i = 0; i < count; ++i) {
    auto bits = std::bit_cast<std::uint32_t>(values[i]);
    if (size == 2) bits = (std::isnan(values[i]) ? bits | 0x400000 : bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    for (int byte = 0; byte < size; ++byte) bytes.push_back(static_cast<std::uint8_t>(bits >> 8 * byte));
  }
  return bytes;
}

// The base that some floats call for. Those that are not finite do not count.
int base_for(const Config& operand, const Matrix& matrix) {
  return matrix.scale ? matrix.scale->base : scan(operand, matrix.values.data(), matrix.shape).base(operand);
}

class Placer {
 public:
  Placer(const Config& config, Random& random, bool scatters, std::uint64_t period)
      : config_(config), shape_(config), random_(random), scatters_(scatters) {
    setup.period = period;
    if (scatters && random.one_in(2) && period == 0)
      setup.origin = random.pick<std::uint64_t>({0xFFFFE000, 0x7FFFFFE000, 0xA500000000});
  }

  Registers add(const Layer& layer) {
    const Registers earlier = std::exchange(job_, {});
    pair_ = detail::chosen_formats(config_, layer.a_format, layer.b_format);
    job_[at::mode] = layer.mode | mode::tiled | (layer.bias.empty() ? 0U : mode::bias) |
                     (layer.gains.empty() ? 0U : mode::adjust);
    job_[at::depth] = layer.activations.shape.cols;
    if (detail::operand_a(config_).format_count() + detail::operand_b(config_).format_count() > 2)
      job_.insert({{at::a_format, layer.a_format}, {at::b_format, layer.b_format}});
    if (!has(mode::quantise)) put_blocks(of_weights, pair_, layer.weights, layer.a_format);
    if (has(mode::load_bf16 | mode::load_fp32)) {
      put_floats(layer);
    } else {
      put_blocks(of_tokens, pair_.operand_b(), layer.activations, layer.b_format);
    }
    if (layer.follows) take_output_of(earlier);
    if (has(mode::bias)) {
      job_[at::bias] = put(as_bytes(layer.bias.data(), layer.bias.size(), 4), shape_.word_bytes,
                           std::size_t{4} * shape_.panel_rows);
    }
    if (has(mode::mx)) {
      reserve_blocks(layer);
    } else {
      reserve_floats(layer);
    }
    return job_;
  }

  void put_list(const std::vector<Registers>& jobs) {
    const std::uint64_t list = reserve(jobs.size() * engine_entry_bytes, engine_entry_bytes);
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      for (const auto& [offset, value] : jobs[job]) {
        for (int byte = 0; byte < 8; ++byte)
          setup.at(list + job * engine_entry_bytes + offset + byte) =
              static_cast<std::uint8_t>(value >> 8 * byte);
      }
    }
    setup.registers = {{at::list, list}, {at::list_length, jobs.size()}};
  }

  Setup setup;

 private:
  bool has(std::uint32_t option) const { return (job_.at(at::mode) & option) != 0; }
  std::uint64_t gap(std::uint64_t step) {
    return scatters_ && random_.one_in(2) ? random_.below(4) * step : 0;
  }

  // In a memory that repeats, each tensor has a part of the addresses to itself, and strides reach across it.
  static constexpr int part_bits = 34;
  static constexpr std::uint64_t half_part = std::uint64_t{1} << (part_bits - 1);
  std::uint64_t far_start() {
    return setup.period == 0 ? 0 : (++parts_ * 37 % 64 << part_bits) + periods_below(half_part);
  }
  std::uint64_t far_stride(std::uint64_t stride, std::uint64_t count) {
    if (setup.period == 0 || random_.one_in(3)) return stride;
    return stride + periods_below(std::min(std::uint64_t{1} << 32, half_part / count));
  }
  // Runs of ones make long carries, which random bits almost never do.
  std::uint64_t periods_below(std::uint64_t limit) {
    const std::uint64_t top = std::bit_floor(limit) >> random_.pick({0, 0, random_.between(0, 12)});
    const std::uint64_t run = top - std::max(top >> random_.between(1, 24), std::uint64_t{1});
    return random_.pick({random_.next() % limit, run, setup.period % limit}) / setup.period * setup.period;
  }

  // Some start just below a 4 KiB boundary.
  std::uint64_t reserve(std::uint64_t size, std::uint64_t alignment) {
    Bytes& memory = setup.memory;
    const std::uint64_t skipped = !scatters_ ? 0
                                  : random_.one_in(4)
                                      ? 2 * page_bytes - memory.size() % page_bytes - random_.below(200)
                                      : random_.below(100);
    const std::uint64_t start = round_up(memory.size() + skipped, alignment);
    memory.reserve(round_up(start + size, shape_.word_bytes));
    while (memory.size() < start + size || memory.size() % shape_.word_bytes != 0)
      memory.push_back(static_cast<std::uint8_t>(random_.next()));
    return setup.origin + far_start() + start;
  }

  // Its room is a multiple of `step`.
  std::uint64_t put(const Bytes& bytes, std::uint64_t alignment, std::uint64_t step) {
    const std::uint64_t address = reserve(round_up(bytes.size(), step), alignment);
    setup.write(address, bytes.data(), bytes.size());
    setup.inputs.push_back({address, bytes.size()});
    return address;
  }

  void put_blocks(const Side& side, const Config& operand, const Matrix& matrix, int format) {
    const Config stored = detail::stored_operand(operand);
    TensorRange range;
    range.add(stored, matrix);
    io::PackedBlocks blocks;
    const EncodeResult encoded = encode_matrix(stored, matrix, range.scale(stored), blocks);
    const TiledLayout layout = tiled_layout(config_, side.operand, matrix.shape, format);
    const Bytes tiled =
        tile(config_, side.operand, {blocks.elements.data(), blocks.scales.data(), matrix.shape}, format);
    const std::uint64_t panels = layout.bytes / layout.stride;
    const std::uint64_t pitch = layout.stride + gap(shape_.word_bytes), stride = far_stride(pitch, panels);
    const std::uint64_t address = reserve(panels * pitch, shape_.word_bytes);
    for (std::uint64_t panel = 0; panel < panels; ++panel)
      setup.write(address + panel * stride, &tiled[panel * layout.stride], layout.stride);
    setup.inputs.push_back({address, layout.stride, panels, stride});
    job_.insert({{side.elements, address},
                 {side.scales, address + layout.scales},
                 {side.stride, stride},
                 {side.rows, matrix.shape.rows}});
    job_[side.base] = stored.format.has_float_scale() ? std::bit_cast<std::uint32_t>(encoded.global_scale)
                                                      : matrix.scale.value_or(range.scale(operand)).base;
  }

  void put_floats(const Layer& layer) {
    const auto [tokens, depth] = layer.activations.shape;
    const int size = has(mode::load_fp32) ? 4 : 2;
    const std::uint64_t alignment = shape_.alignment_of(size * shape_.block_size);
    const std::uint64_t pitch = round_up(depth, shape_.block_size) * size + gap(alignment);
    const std::uint64_t stride = far_stride(pitch, tokens), address = reserve(tokens * pitch, alignment);
    for (std::size_t token = 0; token < tokens; ++token)
      setup.write(address + token * stride,
                  as_bytes(&layer.activations.values[token * depth], depth, size).data(), depth * size);
    setup.inputs.push_back({address, depth * size, tokens, stride});
    job_.insert({{at::b_elements, address}, {at::b_stride, stride}, {at::b_rows, tokens}});

    Matrix adjusted = layer.activations;
    if (has(mode::adjust)) {
      job_[at::offsets] =
          put(as_bytes(layer.offsets.data(), depth, shape_.value_bytes), shape_.offset_chunk(),
              std::uint64_t{1} * shape_.block_size * shape_.value_bytes);
      job_[at::gains] = put(layer.gains, shape_.gain_chunk(), shape_.block_size);
      adjust(pair_, adjusted.values.data(), adjusted.shape, layer.offsets.data(), layer.gains.data(),
             adjusted.values.data());
    }
    const Config made = has(mode::as_weights) ? pair_ : pair_.operand_b();
    job_[has(mode::quantise) ? at::out_base : at::b_base] =
        made.format.has_float_scale() ? 0 : base_for(made, adjusted);
    if (made.format.has_float_scale())
      job_[at::b_base] = std::bit_cast<std::uint32_t>(adjusted.scale.value_or(TensorScale{}).global_scale);
  }

  void take_output_of(const Registers& earlier) {
    const bool is_weights = (earlier.at(at::mode) & mode::as_weights) != 0;
    const Side& side = is_weights ? of_weights : of_tokens;
    job_[side.elements] = earlier.at(at::output);
    job_[side.scales] = earlier.at(at::out_scales);
    job_[side.stride] = earlier.at(at::out_stride);
    job_[side.base] = (is_weights ? pair_ : pair_.operand_b()).format.has_float_scale()
                          ? one_bits
                          : earlier.at(at::out_base);
  }

  void reserve_floats(const Layer& layer) {
    const std::uint64_t size = has(mode::bf16) ? 2 : 4;
    const std::uint64_t row_bytes = layer.activations.shape.rows * size;
    const std::uint64_t pitch = row_bytes + gap(size);
    const std::uint64_t stride = job_[at::out_stride] = far_stride(pitch, layer.weights.shape.rows);
    job_[at::output] = reserve(layer.weights.shape.rows * pitch, size);
    setup.outputs.push_back({job_[at::output], row_bytes, layer.weights.shape.rows, stride});
  }

  void reserve_blocks(const Layer& layer) {
    const Shape shape = has(mode::quantise) ? layer.activations.shape
                                            : Shape{layer.activations.shape.rows, layer.weights.shape.rows};
    if (!has(mode::quantise)) job_[at::out_base] = base_of_results(shape);
    const TiledLayout layout = has(mode::as_weights)
                                   ? tiled_layout(config_, Operand::weights, shape, layer.a_format)
                                   : tiled_layout(config_, Operand::tokens, shape, layer.b_format);
    const std::uint64_t panels = layout.bytes / layout.stride;
    const std::uint64_t pitch = layout.stride + gap(shape_.word_bytes);
    const std::uint64_t stride = job_[at::out_stride] = far_stride(pitch, panels);
    job_[at::output] = reserve(panels * pitch, shape_.word_bytes);
    job_[at::out_scales] = job_[at::output] + layout.scales;
    setup.outputs.push_back({job_[at::output], layout.stride, panels, stride});
  }

  // From a run with FP32 output, as a user would calibrate it.
  int base_of_results(Shape by_token) const {
    Setup trial = setup;
    const std::size_t first = trial.memory.size();
    trial.memory.resize(first + 4 * by_token.rows * by_token.cols);
    trial.registers = job_;
    trial.registers[at::mode] -= mode::mx;
    trial.registers[at::output] = trial.origin + first;
    trial.registers[at::out_stride] = 4 * by_token.rows;
    const Bytes memory = expected_outcome(config_, std::move(trial)).memory;
    Matrix results{std::vector<float>(by_token.rows * by_token.cols), by_token};
    for (std::size_t i = 0; i < results.values.size(); ++i)
      std::memcpy(&results.values[i % by_token.rows * by_token.cols + i / by_token.rows],
                  &memory[first + 4 * i], 4);
    const Config made = detail::stored_operand(pair_.operand_b());
    return made.format.has_float_scale() ? 0 : base_for(made, results);
  }

  const Config& config_;
  detail::EngineShape shape_;
  Random& random_;
  bool scatters_;
  Config pair_;
  Registers job_;
  std::uint64_t parts_ = 0;
};

Setup placed(Placer placer, const std::vector<Layer>& layers) {
  std::vector<Registers> jobs;
  jobs.reserve(layers.size());
  for (const Layer& layer : layers) jobs.push_back(placer.add(layer));
  placer.setup.registers = jobs.front();
  if (jobs.size() > 1) placer.put_list(jobs);
  return std::move(placer.setup);
}

}  // namespace

Setup lay_out(const Config& config, const std::vector<Layer>& layers, Random& random, bool scatters) {
  return placed({config, random, scatters, 0}, layers);
}

Setup lay_out_far(const Config& config, const std::vector<Layer>& layers, Random& random) {
  // With room for other gaps, and for the trial that finds a base.
  const std::uint64_t room =
      16 * lay_out(config, layers, random, false).memory.size() + layers.size() * 32 * page_bytes;
  return placed({config, random, true, std::bit_ceil(room)}, layers);
}

Setup lay_out_repeated(const Config& config, const Layer& layer, std::size_t times, Random& random) {
  Placer placer(config, random, true, 0);
  placer.put_list(std::vector<Registers>(times, placer.add(layer)));
  return std::move(placer.setup);
}

}  // namespace mxhw::tb
