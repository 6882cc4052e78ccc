#include "tb/weights.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <mutex>
#include <mxhw/tensor.hpp>
#include <numbers>

#include "checkpoint/stream.hpp"
#include "model/cycle/beat_model.hpp"
#include "support/parallel.hpp"
#include "support/progress.hpp"
#include "support/table.hpp"
#include "tb/simulate.hpp"

namespace mxhw::tb {
namespace {

Config with_e8m0_scales(Config config) {
  config.scale_bits = 8;
  config.scale_bits_b.reset();
  config.scale_adapter = ScaleAdapter::none;
  return config;
}

struct Matrix {
  std::vector<float> values;
  Shape shape;
};

// The Gaussian vectors' stretch that lies under a chunk.
Matrix gaussian_rows(std::size_t rows, const io::Chunk& chunk, std::uint64_t seed) {
  Random random(Random(seed).next() + chunk.first_column);
  const auto uniform = [&random] { return std::ldexp(static_cast<double>((random.next() >> 11) + 1), -53); };
  Matrix matrix{std::vector<float>(rows * chunk.columns), {rows, chunk.columns}};
  for (float& value : matrix.values) {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    value = static_cast<float>(radius * std::cos(2 * std::numbers::pi * uniform()));
  }
  return matrix;
}

// An encoded matrix, and the ports that it goes to.
class Feed {
 public:
  Feed(const Config& operand, const Matrix& matrix, const Span& span, const Layout& layout,
       const std::string& prefix)
      : config_(operand),
        rows_(matrix.shape.rows),
        blocks_per_row_(blocks_per_row(operand, matrix.shape.cols)),
        elements_(rows_ * blocks_per_row_ * block_bytes(operand)),
        scales_(rows_ * blocks_per_row_),
        base_(span.base(operand)),
        elems_port_(layout.field(prefix + "_elems")),
        scale_port_(layout.field(prefix + "_scale")),
        base_port_(layout.field(prefix == "in" ? "base" : prefix + "_base")) {
    const auto encode_as = [&](Config config) {
      config.scale_adapter = ScaleAdapter::none;
      return encode(config, matrix.values.data(), matrix.shape, elements_.data(), scales_.data(), base_);
    };
    truncated_ = encode_as(operand).truncated();
    if (operand.scale_adapter == ScaleAdapter::narrow) encode_as(with_e8m0_scales(operand));
  }

  std::size_t truncated() const { return truncated_; }

  // A row past the last is all zero.
  void put(Word* beat, int slot, std::size_t row, std::size_t block_in_row) const {
    base_port_.set(beat, base_);
    if (row >= rows_) return;
    const std::size_t block = row * blocks_per_row_ + block_in_row;
    std::array<std::uint8_t, max_block_size> codes;
    unpack_elements(config_, &elements_[block * block_bytes(config_)], codes.data());
    elems_port_.set_items(beat, slot * config_.block_size, config_.block_size, codes.data());
    scale_port_.set(beat, scales_[block], slot);
  }

 private:
  Config config_;
  std::size_t rows_, blocks_per_row_;
  std::vector<std::uint8_t> elements_, scales_;
  int base_;
  Field elems_port_, scale_port_, base_port_;
  std::size_t truncated_ = 0;
};

struct Piece {
  io::Chunk chunk;
  Matrix weights, activations;
  bool ends_rows = false;
};

struct Spans {
  Span weights, activations;
};

// One design on its bench.
class Stream {
 public:
  Stream(const gen::Design& design, const BuildOptions& build, std::uint64_t seed)
      : unit_(design.unit),
        tile_(detail::tile_config(unit_, design.config)),
        layout_(unit_, tile_),
        device_(design, build, seed),
        bench_(device_, unit_, tile_, seed, Pace::stream),
        answers_(layout_.output_beat_words) {
    bench_.on_result(
        [this](const Word* beat) { std::copy_n(beat, layout_.output_beat_words, answers_.add()); });
  }

  void play(const Piece& piece, const Spans& spans) {
    const Feed weights(tile_, piece.weights, spans.weights, layout_, unit_ == Unit::dequant ? "in" : "a");
    const Feed activations(tile_.operand_b(), piece.activations, spans.activations, layout_, "b");
    truncated += weights.truncated();
    if (piece.chunk.first_row == 0) truncated_activations += activations.truncated();

    answers_.clear();
    Beats beats(layout_.input_beat_words);
    const std::size_t blocks = blocks_per_row(tile_, piece.chunk.columns);
    for (std::size_t first = 0; first < piece.chunk.rows; first += tile_.rows * tile_.interleave) {
      for (std::size_t block = 0; block < blocks; ++block) {
        for (int turn = 0; turn < tile_.interleave; ++turn) {
          Word* beat = beats.add();
          for (int row = 0; row < tile_.rows; ++row)
            weights.put(beat, row, first + turn * tile_.rows + row, block);
          for (int column = 0; column < tile_.cols; ++column) activations.put(beat, column, column, block);
          layout_.in_last.set(beat, piece.ends_rows && block + 1 == blocks && turn + 1 == tile_.interleave);
        }
      }
    }
    bench_.play(beats);
  }

  std::string mismatch() const {
    const Result result = bench_.result();
    return result.passed() ? "" : fmt::format("with {}, {}", design_words(unit_, tile_), result.mismatch);
  }

  // Of the last piece played.
  std::size_t results() const { return answers_.size(); }
  std::size_t results_unlike(const Stream& other) const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < results(); ++i) {
      count += std::equal(answers_[i], answers_[i] + layout_.output_beat_words, other.answers_[i]) ? 0 : 1;
    }
    return count;
  }

  std::uint64_t truncated = 0;
  std::uint64_t truncated_activations = 0;

 private:
  Unit unit_;
  Config tile_;
  Layout layout_;
  VerilatedDevice device_;
  Bench bench_;
  Beats answers_;
};

// The designs, at the configured width and then, if that is narrow, at 8 bits.
struct Job {
  std::vector<gen::Design> designs;
  BuildOptions build;
};

Piece read_piece(const gen::Design& design, const io::BlockedTensor& tensor, const io::Chunk& chunk,
                 std::uint64_t seed) {
  const int vectors = design.unit == Unit::dequant ? 0 : detail::tile_config(design.unit, design.config).cols;
  Piece piece{chunk,
              {{}, {chunk.rows, chunk.columns}},
              gaussian_rows(vectors, chunk, seed),
              chunk.first_column + chunk.columns == tensor.row_length()};
  io::read_values(tensor, chunk, piece.weights.values);
  return piece;
}

WeightsResult stream_tensor(const Job& job, const io::BlockedTensor& tensor, std::uint64_t seed,
                            support::Progress& progress) {
  const gen::Design& design = job.designs.front();
  const Config& config = design.config;
  const io::Chunks chunks(tensor, config.block_size);
  Spans spans;
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    const Piece piece = read_piece(design, tensor, chunks[i], seed);
    spans.weights.add(scan(config, piece.weights.values.data(), piece.weights.shape));
    spans.activations.add(scan(config.operand_b(), piece.activations.values.data(), piece.activations.shape));
  }

  std::deque<Stream> streams;
  for (const gen::Design& each : job.designs) streams.emplace_back(each, job.build, seed);
  WeightsResult result;
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    const Piece piece = read_piece(design, tensor, chunks[i], seed);
    for (Stream& stream : streams) {
      stream.play(piece, spans);
      result.mismatch = stream.mismatch();
      if (!result.mismatch.empty()) return result;
    }
    result.blocks += piece.chunk.blocks(config.block_size);
    result.results += streams.front().results();
    result.differing += streams.front().results_unlike(streams.back());
    progress.advance(piece.chunk.blocks(config.block_size));
  }
  result.truncated = streams.front().truncated;
  result.truncated_activations = streams.front().truncated_activations;
  return result;
}

Job build_designs(Unit unit, const Config& config, std::uint64_t blocks, int jobs) {
  Job job{{gen::generate(unit, config, design_name)}, {.is_optimised = is_worth_optimising(blocks)}};
  if (config.is_narrow() || (unit != Unit::dequant && config.operand_b().is_narrow())) {
    job.designs.push_back(gen::generate(unit, with_e8m0_scales(config), design_name));
  }
  // Every tensor then finds them in the cache.
  support::parallel_for(
      job.designs.size(), [&](std::size_t i, int) { VerilatedDevice(job.designs[i], job.build, 0).close(); },
      jobs);
  return job;
}

}  // namespace

WeightsResult stream_weights(Unit unit, const Config& config, const std::vector<io::BlockedTensor>& tensors,
                             std::uint64_t seed, int jobs) {
  if (unit != Unit::dequant && unit != Unit::mac && unit != Unit::array) {
    throw Error(fmt::format("--weights is for dequant, mac and array, not {}", unit_name(unit)));
  }
  std::uint64_t blocks = 0;
  for (const io::BlockedTensor& tensor : tensors) blocks += tensor.blocks(config.block_size);
  const Job job = build_designs(unit, config, blocks, jobs);

  support::Progress progress(fmt::format("Streaming weights through {}", unit_name(unit)), blocks);
  WeightsResult total;
  total.is_compared = job.designs.size() > 1;
  std::mutex mutex;
  const auto stream = [&](std::size_t i, int) {
    const std::string place = "in tensor " + support::printable(tensors[i].name);
    WeightsResult part;
    try {
      part = stream_tensor(job, tensors[i], seed + i, progress);
    } catch (const NonFiniteBlock&) {
      throw Error(place + " there is a NaN or an infinity, which a narrow scale holds only with --scale-nan");
    }
    const std::scoped_lock lock(mutex);
    total.blocks += part.blocks;
    total.truncated += part.truncated;
    total.truncated_activations += part.truncated_activations;
    total.results += part.results;
    total.differing += part.differing;
    if (!part.mismatch.empty()) throw Mismatch(place + " " + part.mismatch);
  };
  try {
    support::parallel_for(tensors.size(), stream, std::min(jobs, io::reader_count()));
  } catch (const Mismatch& mismatch) {
    total.mismatch = mismatch.what();
  }
  return total;
}

}  // namespace mxhw::tb
