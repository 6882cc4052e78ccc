#include "model/engine/job.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "model/fast/float_environment.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::detail {
namespace {

namespace at = engine_register;
using Bytes = std::vector<std::uint8_t>;

constexpr std::uint64_t greatest_dimension = 1 << 24;
constexpr std::uint32_t infinity_bits = 0x7F800000;
constexpr std::uint32_t nan_bits = 0x7FC00000;
constexpr std::uint32_t sign_bit = 0x80000000;

float as_float(std::uint32_t bits) {
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

std::uint32_t as_bits(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

int as_index(std::uint64_t format) { return static_cast<int>(std::min<std::uint64_t>(format, 7)); }

void check_base(const Config& operand, std::uint64_t value) {
  if (!operand.format.has_float_scale() && value > 255) throw Error("a base must be 0 to 255");
  if (operand.format.has_float_scale() && (value == 0 || value >= infinity_bits))
    throw Error("a global scale must be the 32 bits of a positive, finite FP32 value");
}

// Memory, with the job's counts.
class Bus {
 public:
  Bus(EngineMemory& memory, EngineRegisters& registers) : memory_(memory), registers_(registers) {}

  Bytes read(std::uint64_t address, std::size_t size) {
    Bytes bytes(size);
    expect(memory_.read(address, bytes.data(), size));
    registers_[at::bytes_read] += size;
    return bytes;
  }

  void write(std::uint64_t address, const Bytes& bytes) {
    expect(memory_.write(address, bytes.data(), bytes.size()));
    registers_[at::bytes_written] += bytes.size();
  }

 private:
  void expect(bool is_answered) {
    if (is_answered) return;
    registers_[at::status] = engine_status::bus_error;
    throw Error("the memory answered with an error");
  }

  EngineMemory& memory_;
  EngineRegisters& registers_;
};

struct Operand {
  Operand(const StoredTensor& stored, std::uint64_t base_register, Bus& bus)
      : elements(bus.read(stored.elements, stored.element_bytes())), scales(stored.blocks()) {
    const Bytes packed = bus.read(stored.scales, stored.scale_bytes());
    const auto width = static_cast<std::size_t>(stored.config.scale_bits);
    for (std::size_t bit = 0; bit < scales.size() * width; ++bit)
      scales[bit / width] |= static_cast<std::uint8_t>((packed[bit / 8] >> (bit % 8) & 1) << (bit % width));
    view = {elements.data(), scales.data(), stored.shape};
    if (stored.config.format.has_float_scale()) {
      global_scale = as_float(static_cast<std::uint32_t>(base_register));
    } else {
      view.base = static_cast<int>(base_register);
    }
  }

  Bytes elements, scales;
  TensorView view;  // as the tile sees it, without the global scale
  float global_scale = 1;
};

// Each step has one rounding. Every NaN comes out as the same one.
void finish(const Job& job, const Operand& a, const Operand& b, const Bytes& bias,
            std::vector<float>& results) {
  const fast::DefaultFloatEnvironment environment;
  const float gain = a.global_scale * b.global_scale;
  for (float& sum : results) sum *= gain;
  for (std::size_t i = 0; i < results.size(); ++i) {
    float value = results[i];
    if (job.has(engine_mode::bias)) {
      std::uint32_t bits = 0;
      for (std::size_t byte = 0; byte < 4; ++byte)
        bits |= std::uint32_t{bias[i / job.b.shape.rows * 4 + byte]} << 8 * byte;
      value += as_float(bits);
    }
    const bool is_nan = (as_bits(value) & ~sign_bit) > infinity_bits;
    const bool is_cut = job.has(engine_mode::relu) && as_bits(value) >= sign_bit;
    results[i] = is_nan ? as_float(nan_bits) : is_cut ? 0 : value;
  }
}

Bytes as_floats(const Job& job, const std::vector<float>& results) {
  Bytes bytes;
  for (const float value : results) {
    std::uint32_t bits = as_bits(value);
    if (job.stores(engine_mode::bf16)) bits = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    for (std::size_t byte = 0; byte < job.value_bytes(); ++byte)
      bytes.push_back(static_cast<std::uint8_t>(bits >> 8 * byte));
  }
  return bytes;
}

// Returns the blocks' flags.
std::uint8_t store_blocks(const Job& job, const std::vector<float>& results, int base, Bus& bus) {
  const StoredTensor& out = job.out;
  const auto size = static_cast<std::size_t>(out.config.block_size);
  const auto width = static_cast<std::size_t>(out.config.scale_bits);
  const std::size_t row_blocks = blocks_per_row(out.config, out.shape.cols);
  Bytes elements(out.element_bytes());
  Bytes scales(out.scale_bytes());
  std::vector<float> values(size);
  Bytes codes(size);
  std::uint8_t flags = 0;
  for (std::size_t block = 0; block < out.blocks(); ++block) {
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t row = block % row_blocks * size + i;
      values[i] = row < out.shape.cols ? results[row * out.shape.rows + block / row_blocks] : 0;
    }
    const ScaleResult scale = encode_block(out.config, values.data(), codes.data(), base);
    flags |= scale.flags;
    pack_elements(out.config, codes.data(), &elements[block * block_bytes(out.config)]);
    for (std::size_t bit = 0; bit < width; ++bit)
      scales[(block * width + bit) / 8] |=
          static_cast<std::uint8_t>((scale.scale >> bit & 1) << (block * width + bit) % 8);
  }
  bus.write(out.elements, elements);
  bus.write(out.scales, scales);
  return flags;
}

}  // namespace

Job::Job(const Config& tile, const EngineRegisters& registers)
    : pair(chosen_formats(tile, as_index(registers[at::a_format]), as_index(registers[at::b_format]))),
      mode(registers[at::mode]),
      has_pairs(
          carries_two_blocks(tile, as_index(registers[at::a_format]), as_index(registers[at::b_format]))) {
  for (const std::uint32_t size : {at::a_rows, at::b_rows, at::depth}) {
    if (registers[size] == 0 || registers[size] > greatest_dimension)
      throw Error("rows and depth must be 1 to 2^24");
  }
  if (mode >= 16 || mode % 4 == 3) throw Error("there is no such mode");
  a = {stored_operand(pair),
       {registers[at::a_rows], registers[at::depth]},
       registers[at::a_elements],
       registers[at::a_scales]};
  b = {stored_operand(pair.operand_b()),
       {registers[at::b_rows], registers[at::depth]},
       registers[at::b_elements],
       registers[at::b_scales]};
  out = {b.config, {b.shape.rows, a.shape.rows}, registers[at::output], registers[at::out_scales]};
  check_base(a.config, registers[at::a_base]);
  check_base(b.config, registers[at::b_base]);
  if (stores(engine_mode::mx)) check_base({}, registers[at::out_base]);
}

void clear_counts(EngineRegisters& registers) {
  for (const std::uint32_t count :
       {at::flags, at::compute_cycles, at::stalled_cycles, at::bytes_read, at::bytes_written})
    registers[count] = 0;
  registers[at::status] = engine_status::bad_job;
}

void run_job(const Config& tile, EngineRegisters& registers, EngineMemory& memory) {
  clear_counts(registers);
  const Job job(tile, registers);
  Bus bus(memory, registers);
  const Operand a(job.a, registers[at::a_base], bus);
  const Operand b(job.b, registers[at::b_base], bus);
  const Bytes bias =
      job.has(engine_mode::bias) ? bus.read(registers[at::bias], job.a.shape.rows * 4) : Bytes();

  std::vector<float> results(job.results());
  Bytes flags(results.size());
  matmul(job.pair, a.view, b.view, results.data(), flags.data());
  for (const std::uint8_t raised : flags) registers[at::flags] |= raised;
  finish(job, a, b, bias, results);
  if (job.stores(engine_mode::mx)) {
    registers[at::flags] |= store_blocks(job, results, static_cast<int>(registers[at::out_base]), bus);
  } else {
    bus.write(job.out.elements, as_floats(job, results));
  }
  registers[at::status] = engine_status::done;
}

}  // namespace mxhw::detail
