#include "model/engine/job.hpp"

#include <algorithm>
#include <cstring>
#include <mxhw/block.hpp>
#include <mxhw/tuning.hpp>

#include "model/engine/beats.hpp"
#include "model/fast/float_environment.hpp"
#include "model/reference/rotation.hpp"
#include "model/spec/encoder.hpp"

namespace mxhw::detail {
namespace {

namespace at = engine_register;

constexpr std::uint32_t infinity_bits = 0x7F800000;
constexpr std::uint32_t nan_bits = 0x7FC00000;
constexpr std::uint32_t sign_bit = 0x80000000;

float as_float(std::uint64_t word) {
  const auto bits = static_cast<std::uint32_t>(word);
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

std::uint32_t as_bits(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

// From little-endian FP32 or BF16.
void read_floats(const std::uint8_t* bytes, int size, std::size_t count, float* values) {
  for (std::size_t i = 0; i < count; ++i) {
    std::uint32_t bits = 0;
    for (int byte = 0; byte < size; ++byte) bits = bits >> 8 | std::uint32_t{*bytes++} << 24;
    values[i] = as_float(bits);
  }
}

}  // namespace

void Job::Blocks::hold(std::size_t count, std::size_t block_bytes) {
  if (count <= scales.size()) return;
  elements.resize(count * block_bytes);
  scales.resize(count);
}

void Job::receive(const Run& run, const std::uint8_t* bytes) {
  const auto size = static_cast<std::size_t>(shape_.block_size);
  const auto panel_rows = static_cast<std::size_t>(shape_.panel_rows);
  switch (run.kind) {
    case ReadKind::bias:
      bias_.resize(std::max(bias_.size(), (run.panel + 1) * panel_rows));
      return read_floats(bytes, 4, panel_rows, &bias_[run.panel * panel_rows]);
    case ReadKind::offsets:
      offsets_.resize(size);
      return read_floats(bytes, shape_.value_bytes, size, offsets_.data());
    case ReadKind::gains:
      return gains_.assign(bytes, bytes + size);
    case ReadKind::floats:
    case ReadKind::last_floats:
      return receive_floats(run, bytes);
    default:
      return receive_beats(run, bytes);
  }
}

void Job::receive_beats(const Run& run, const std::uint8_t* bytes) {
  const bool is_of_a = run.kind == ReadKind::a_scales || run.kind == ReadKind::a_elements;
  const bool is_scales = run.kind == ReadKind::a_scales || run.kind == ReadKind::b_scales;
  const OperandShape& side = is_of_a ? shape_.a : shape_.b;
  const int bits = is_of_a ? plan.a_bits : plan.b_bits;
  const int turns = is_of_a ? shape_.turns : 1;
  const std::size_t block_bytes = side.element_bytes(bits) / side.lanes;
  const std::size_t rows = (run.panel + std::size_t{1}) * side.lanes * turns;
  const std::size_t pitch = is_scales ? side.scale_pitch() : side.element_pitch(bits);
  Blocks& held = is_of_a ? a_ : b_;
  held.hold(rows * plan.blocks, block_bytes);
  for (std::size_t beat = 0; beat < run.bytes / pitch; ++beat, bytes += pitch) {
    const BeatBlocks blocks =
        blocks_of_beat(side.lanes, turns, run.panel, run.beat + beat, rows, plan.blocks);
    if (is_scales) get_scales(blocks, side.scale_bits, bytes, held.scales.data());
    if (!is_scales) get_elements(blocks, block_bytes, bytes, held.elements.data());
  }
}

void Job::receive_floats(const Run& run, const std::uint8_t* bytes) {
  const auto size = static_cast<std::size_t>(shape_.block_size);
  const std::size_t count = std::min(size, plan.depth - run.beat * size);
  const bool adjusts = plan.has(engine_mode::adjust);
  std::array<float, max_block_size> values{};
  read_floats(bytes, plan.float_bytes(), count, values.data());
  adjust(plan.made, values.data(), {1, count}, adjusts ? offsets_.data() : nullptr,
         adjusts ? gains_.data() : nullptr, values.data());
  quantise(values.data(), plan.settings[plan.has(engine_mode::quantise) ? at::out_base : at::b_base], b_,
           std::size_t{run.panel} * plan.blocks + run.beat);
}

void Job::quantise(const float* values, std::uint64_t base, Blocks& blocks, std::size_t index) {
  const Config& made = plan.made;
  std::array<float, max_block_size> rotated{};
  if (made.rotate) rotated = reference::rotated_block(made, values, plan.has(engine_mode::as_weights));
  std::array<std::uint8_t, max_block_size> codes{};
  const ScaleResult scale = encode_block(without_rotation(made), made.rotate ? rotated.data() : values,
                                         codes.data(), static_cast<int>(base % 256));
  flags |= scale.flags;
  blocks.hold(index + 1, block_bytes(made));
  blocks.scales[index] = scale.scale;
  pack_elements(made, codes.data(), &blocks.elements[index * block_bytes(made)]);
}

// Each step has one rounding. Every NaN comes out as the same one.
void Job::compute(const Patch& patch) {
  const fast::DefaultFloatEnvironment environment;
  float gain = 1;
  const auto view = [&](const Blocks& blocks, const Config& operand, std::uint32_t base, std::size_t first,
                        std::size_t count) {
    const bool has_global_scale = operand.format.has_float_scale();
    if (has_global_scale) gain *= as_float(plan.settings[base]);
    return TensorView{&blocks.elements[first * plan.blocks * block_bytes(operand)],
                      &blocks.scales[first * plan.blocks],
                      {count, std::size_t{plan.blocks} * shape_.block_size},
                      has_global_scale ? 0 : static_cast<int>(plan.settings[base])};
  };
  patch_ = patch;
  results_.resize(std::size_t{patch.rows} * patch.tokens);
  Bytes raised(results_.size());
  const TensorView a = view(a_, plan.pair, at::a_base, patch.first_row, patch.rows);
  const TensorView b = view(b_, plan.pair.operand_b(), at::b_base, patch.first_token, patch.tokens);
  matmul(plan.pair, a, b, results_.data(), raised.data());
  for (const std::uint8_t each : raised) flags |= each;

  const bool rectifies = plan.has(engine_mode::relu);
  for (std::size_t row = 0; row < patch.rows; ++row) {
    const float bias = plan.has(engine_mode::bias) ? bias_[patch.first_row + row] : -0.0F;
    for (float* result = &results_[row * patch.tokens]; result != results_.data() + (row + 1) * patch.tokens;
         ++result) {
      const std::uint32_t bits = as_bits(*result * gain + bias);
      *result = as_float((bits & ~sign_bit) > infinity_bits ? nan_bits
                         : rectifies && bits >= sign_bit    ? 0
                                                            : bits);
    }
  }
}

void Job::give_floats(Bytes& output) const {
  const int size = plan.result_bytes();
  std::size_t next = output.size();
  output.resize(next + results_.size() * size);
  for (const float value : results_) {
    std::uint32_t bits = as_bits(value);
    if (size == 2) bits = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    for (int byte = 0; byte < size; ++byte) output[next++] = static_cast<std::uint8_t>(bits >> 8 * byte);
  }
}

void Job::give_beat_of_results(std::uint32_t row, std::uint32_t token, Bytes& output) {
  const std::size_t count = std::min<std::size_t>(shape_.b.lanes, patch_.tokens - token);
  const std::size_t rows = std::min<std::size_t>(shape_.block_size, patch_.rows - row);
  Blocks beat;
  std::array<float, max_block_size> values{};
  for (std::size_t lane = 0; lane < count; ++lane) {
    for (std::size_t i = 0; i < rows; ++i) values[i] = results_[(row + i) * patch_.tokens + token + lane];
    quantise(values.data(), plan.settings[at::out_base], beat, lane);
  }
  give_beat(beat, 0, 1, count, output);
}

void Job::give_beat_of_tokens(std::uint32_t panel, std::uint32_t block, Bytes& output) const {
  const BeatBlocks blocks = blocks_of_beat(plan.made_shape.lanes, 1, panel, block, plan.tokens, plan.blocks);
  give_beat(b_, blocks.first, blocks.step, blocks.count, output);
}

void Job::give_beat(const Blocks& blocks, std::size_t first, std::size_t step, std::size_t count,
                    Bytes& output) const {
  const OperandShape& side = plan.made_shape;
  const std::size_t elements = output.size();
  const std::size_t scales = elements + side.element_bytes(plan.made.format.bits);
  output.resize(scales + side.scale_bytes());
  put_elements({first, step, count}, block_bytes(plan.made), blocks.elements.data(), &output[elements]);
  put_scales({first, step, count}, side.scale_bits, blocks.scales.data(), &output[scales]);
}

}  // namespace mxhw::detail
