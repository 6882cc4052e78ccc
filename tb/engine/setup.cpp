#include "tb/engine/setup.hpp"

#include <bit>
#include <cstring>

#include "model/spec/engine.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::tb {
namespace {

namespace at = engine_register;
using Bytes = std::vector<std::uint8_t>;

constexpr std::size_t widest_word = 64;

class Placer {
 public:
  Placer(Setup& setup, Random& random, bool scatters) : setup_(setup), random_(random), scatters_(scatters) {}

  Region reserve(std::uint32_t offset, std::size_t size, std::size_t alignment = 1) {
    // Some start just below a 4 KiB boundary.
    const std::size_t gap = !scatters_ ? 0
                            : random_.one_in(4)
                                ? 4096 - setup_.memory.size() % 4096 - random_.below(widest_word)
                                : random_.below(100);
    const Region region{(setup_.memory.size() + gap) / alignment * alignment, size};
    while (setup_.memory.size() < region.address + size || setup_.memory.size() % widest_word != 0)
      setup_.memory.push_back(static_cast<std::uint8_t>(random_.next()));
    setup_.registers[offset] = region.address;
    return region;
  }

  void put(std::uint32_t offset, const void* bytes, std::size_t size, std::size_t alignment = 1) {
    std::memcpy(&setup_.memory[setup_.inputs.emplace_back(reserve(offset, size, alignment)).address], bytes,
                size);
  }

  // B's registers are in the order of A's, `bank` bytes further on.
  void put_operand(const Config& operand, const Matrix& matrix, std::uint32_t bank) {
    const Config stored = detail::stored_operand(operand);
    TensorRange range;
    range.add(stored, matrix);
    io::PackedBlocks blocks;
    const EncodeResult encoded = encode_matrix(stored, matrix, range.scale(stored), blocks);
    const auto& [elements, scales] = blocks;
    const std::size_t width = stored.scale_bits;
    Bytes packed((scales.size() * width + 7) / 8);
    for (std::size_t bit = 0; bit < scales.size() * width; ++bit)
      packed[bit / 8] |= (scales[bit / width] >> bit % width & 1) << bit % 8;
    put(bank + at::a_elements, elements.data(), elements.size());
    put(bank + at::a_scales, packed.data(), packed.size());
    setup_.registers[bank + at::a_rows] = matrix.shape.rows;
    setup_.registers[bank + at::a_base] = stored.format.has_float_scale()
                                              ? std::bit_cast<std::uint32_t>(encoded.global_scale)
                                              : matrix.scale.value_or(range.scale(operand)).base;
  }

 private:
  Setup& setup_;
  Random& random_;
  bool scatters_;
};

// From a run with FP32 output, as a user would calibrate it.
int base_of_output(const Config& config, Setup setup, const Config& format, Shape results) {
  setup.registers[at::mode] &= ~std::uint64_t{engine_mode::mx};
  const std::size_t address = setup.registers[at::output] = setup.memory.size();
  setup.memory.resize(address + 4 * results.rows * results.cols);
  const Bytes memory = expected_outcome(config, setup).memory;
  std::vector<float> by_token(results.rows * results.cols);
  for (std::size_t i = 0; i < by_token.size(); ++i)
    std::memcpy(&by_token[i % results.cols * results.rows + i / results.cols], &memory[address + 4 * i], 4);
  return scan(format, by_token.data(), {results.cols, results.rows}).base(format);
}

}  // namespace

bool Setup::read(std::uint64_t address, std::uint8_t* bytes, std::size_t size) {
  if (address + size > memory.size() || is_faulty(address, size)) return false;
  std::memcpy(bytes, &memory[address], size);
  return true;
}

bool Setup::write(std::uint64_t address, const std::uint8_t* bytes, std::size_t size) {
  if (address + size > memory.size() || is_faulty(address, size)) return false;
  std::memcpy(&memory[address], bytes, size);
  return true;
}

Setup lay_out(const Config& config, const Layer& layer, Random& random, bool scatters) {
  const Config pair = detail::chosen_formats(config, layer.a_format, layer.b_format);
  const Shape results{layer.weights.shape.rows, layer.activations.shape.rows};
  Setup setup;
  Placer placer(setup, random, scatters);
  placer.put_operand(pair, layer.weights, 0);
  placer.put_operand(pair.operand_b(), layer.activations, at::b_elements - at::a_elements);
  setup.registers[at::depth] = layer.weights.shape.cols;
  setup.registers[at::mode] = layer.mode | (layer.bias.empty() ? 0U : engine_mode::bias);
  if (detail::operand_a(config).format_count() + detail::operand_b(config).format_count() > 2)
    setup.registers.insert({{at::a_format, layer.a_format}, {at::b_format, layer.b_format}});
  if (!layer.bias.empty()) placer.put(at::bias, layer.bias.data(), 4 * layer.bias.size(), 4);
  if ((layer.mode & engine_mode::mx) == 0) {
    const std::size_t size = (layer.mode & engine_mode::bf16) != 0 ? 2 : 4;
    setup.output = placer.reserve(at::output, results.rows * results.cols * size, size);
    return setup;
  }
  const Config format = detail::stored_operand(pair.operand_b());
  const std::size_t blocks = block_count(format, {results.cols, results.rows});
  setup.registers[at::out_base] = base_of_output(config, setup, format, results);
  setup.output = placer.reserve(at::output, blocks * block_bytes(format));
  setup.out_scales = placer.reserve(at::out_scales, (blocks * format.scale_bits + 7) / 8);
  return setup;
}

JobOutcome expected_outcome(const Config& config, Setup setup) {
  EngineModel model({config}, setup);
  for (const auto& [offset, value] : setup.registers) {
    model.write(offset, static_cast<std::uint32_t>(value));
    model.write(offset + 4, static_cast<std::uint32_t>(value >> 32));
  }
  model.write(at::interrupt_enable, 1);
  model.write(at::start, 1);
  JobOutcome outcome{std::move(setup.memory), {}};
  for (const detail::RegisterInfo& one : detail::engine_registers(config))
    outcome.registers[one.offset] =
        model.read(one.offset).value_or(0) | std::uint64_t{model.read(one.offset + 4).value_or(0)} << 32;
  return outcome;
}

}  // namespace mxhw::tb
