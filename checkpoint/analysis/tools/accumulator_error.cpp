// Prints each accumulator's error on a checkpoint's weights, beside that of quantising the operands.
// A run is one weight row against a seeded Gaussian vector. A base or g is that of the rows read together.
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <mxhw/tensor.hpp>
#include <numeric>
#include <random>

#include "checkpoint/analysis/chunk_walk.hpp"
#include "checkpoint/analysis/width_error.hpp"
#include "checkpoint/weights/selection.hpp"
#include "support/table.hpp"

namespace mxhw::analysis {
namespace {

using support::Cell;

constexpr std::array accumulators{Accumulator::truncate, Accumulator::fp32, Accumulator::exact};

struct DotErrors {
  std::uint64_t runs = 0;
  std::uint64_t inexact = 0;
  double signal = 0;
  double noise = 0;
  double sum = 0;
  double largest = 0;

  void add(const DotErrors& other) {
    runs += other.runs;
    inexact += other.inexact;
    signal += other.signal;
    noise += other.noise;
    sum += other.sum;
    largest = std::max(largest, other.largest);
  }

  void add(long double result, long double reference) {
    const auto error = static_cast<double>(result - reference);
    add({1, error != 0 ? 1U : 0U, static_cast<double>(reference * reference), error * error, error,
         std::abs(error)});
  }
};

// Quantisation's first, then each accumulator's.
using AllErrors = std::array<DotErrors, 1 + accumulators.size()>;

class Quantised {
 public:
  Quantised(const Config& config, const float* values, Shape shape)
      : shape_(shape),
        scales_(block_count(config, shape)),
        elements_(scales_.size() * block_bytes(config)),
        decoded_(shape.rows * shape.cols) {
    result_ = encode(config, values, shape, elements_.data(), scales_.data());
    decode(config, view(), decoded_.data());
  }

  TensorView view() const {
    return {elements_.data(), scales_.data(), shape_, result_.base, result_.global_scale};
  }
  const float* decoded() const { return decoded_.data(); }

 private:
  Shape shape_;
  EncodeResult result_;
  std::vector<std::uint8_t> scales_, elements_;
  std::vector<float> decoded_;
};

std::vector<float> gaussian(std::size_t size, std::size_t seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<float> normal;
  std::vector<float> values(size);
  for (float& value : values) value = normal(random);
  return values;
}

long double wide_dot(const float* a, const float* b, std::size_t size) {
  return std::inner_product(a, a + size, b, 0.0L, std::plus(), std::multiplies<long double>());
}

AllErrors measure(Config config, const ChunkOf& piece, const float* weights) {
  const Shape shape{piece.chunk.rows, piece.chunk.columns};
  config.max_blocks = static_cast<int>(blocks_per_row(config, shape.cols));
  const std::vector<float> vector = gaussian(shape.cols, piece.tensor);
  const Quantised a(config, weights, shape);
  const Quantised b(config.operand_b(), vector.data(), {1, shape.cols});

  AllErrors errors;
  std::vector<long double> of_quantised(shape.rows);
  for (std::size_t row = 0; row < shape.rows; ++row) {
    of_quantised[row] = wide_dot(a.decoded() + row * shape.cols, b.decoded(), shape.cols);
    errors[0].add(of_quantised[row], wide_dot(weights + row * shape.cols, vector.data(), shape.cols));
  }
  std::vector<float> results(shape.rows);
  for (std::size_t i = 0; i < accumulators.size(); ++i) {
    config.acc = accumulators[i];
    matmul(config, a.view(), b.view(), results.data());
    for (std::size_t row = 0; row < shape.rows; ++row) errors[1 + i].add(results[row], of_quantised[row]);
  }
  return errors;
}

void add_rows(const io::Selection& selection, Config config, support::Table& table) {
  const auto name = [](const Config& operand) {
    return fmt::format("{}{}", operand.format.name,
                       operand.scale_mantissa > 0 ? " with " + scale_name(operand) : "");
  };
  const std::string operands = fmt::format("{} by {}", name(config), name(config.operand_b()));
  AllErrors total;
  walk_chunks(
      selection.taken, config.block_size, operands,
      [&](const ChunkOf& piece, const float* weights) { return measure(config, piece, weights); },
      [&](std::size_t, const AllErrors& part) {
        for (std::size_t i = 0; i < total.size(); ++i) total[i].add(part[i]);
      },
      io::Cut::in_order);

  const auto add_row = [&](const std::string& source, const DotErrors& errors) {
    const auto runs = static_cast<double>(errors.runs);
    const double rms = std::sqrt(errors.signal / runs);
    table.add_row({operands, source, Cell::general(std::sqrt(errors.noise / runs) / rms, 2),
                   Cell::general(errors.sum / runs / rms, 2), Cell::general(errors.largest / rms, 2),
                   errors.inexact, errors.runs});
  };
  add_row("quantisation", total[0]);
  for (std::size_t i = 0; i < accumulators.size(); ++i) {
    config.acc = accumulators[i];
    add_row("--acc " + get_option(config, "acc"), total[1 + i]);
  }
}

void report(const std::string& path) {
  const io::Selection selection = io::select_tensors(io::open_input(path), {});
  support::Table table({"Operands", "Error of", "RMS", "Mean", "Largest", "Inexact runs", "Runs"});
  for (const char* options :
       {"--format mxfp4", "--format mxfp4 --format-b mxfp8", "--format mxfp8", "--format mxfp8_e5m2",
        "--format mxint8", "--scale-mantissa 4", "--format nvfp4"}) {
    add_rows(selection, parse_config(options), table);
  }
  fmt::print("{}\nErrors are relative to the RMS of the results.\n", table.markdown());
}

}  // namespace
}  // namespace mxhw::analysis

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw mxhw::Error("give one checkpoint");
    mxhw::analysis::report(argv[1]);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "accumulator_error: {}\n", mxhw::support::printable(error.what()));
    return 2;
  }
}
