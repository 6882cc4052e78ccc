#include "tb/weights.hpp"

#include <fmt/format.h>

#include <bit>
#include <deque>
#include <mutex>

#include "checkpoint/formats/npy.hpp"
#include "checkpoint/formats/tuned_folder.hpp"
#include "checkpoint/tensors/stream.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/options.hpp"
#include "model/spec/unit_info.hpp"
#include "support/output_file.hpp"
#include "support/parallel.hpp"
#include "support/progress.hpp"
#include "support/table.hpp"
#include "tb/feed.hpp"
#include "tb/simulate.hpp"

namespace mxhw::tb {
namespace {

bool has_two_operands(Unit unit) { return detail::unit_info(unit).kind == detail::UnitKind::product; }

// The same values, with E8M0 in the place of each narrow scale; nothing if there is none. A scale with a
// fraction has no such twin.
std::optional<Config> with_e8m0_scales(Unit unit, Config config) {
  const detail::ScaleSpec b = detail::operand_b(config).scale;
  const bool widens_a = detail::operand_a(config).scale.kind == detail::ScaleKind::narrow;
  const bool widens_b = b.kind == detail::ScaleKind::narrow;
  if (!widens_a && !(widens_b && has_two_operands(unit))) return std::nullopt;
  if (widens_a) config.scale_bits = 8;
  config.scale_bits_b = widens_b ? 8 : b.bits();
  config.scale_adapter = ScaleAdapter::none;
  return config;
}

// The Gaussian vectors' stretch that lies under a chunk.
Matrix gaussian_rows(std::size_t rows, const io::Chunk& chunk, std::uint64_t seed) {
  return gaussian_matrix({rows, chunk.columns}, Random(seed).next() + chunk.first_column);
}

// Some rows of weights, and the activations that they meet. A "token" is a row of activations.
struct Piece {
  io::Chunk chunk;
  Matrix weights, activations;
  std::uint64_t first_token = 0;
  bool ends_rows = false;
};

struct Ranges {
  TensorRange weights, activations;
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

  void load(const Piece& piece, const Ranges& ranges) {
    feeds_.clear();
    feeds_.emplace_back(tile_, piece.weights, ranges.weights, layout_, has_two_operands(unit_) ? "a" : "in");
    feeds_.emplace_back(tile_.operand_b(), piece.activations, ranges.activations, layout_, "b");
    if (piece.first_token == 0) truncated += weights().truncated();
    if (piece.chunk.first_row == 0) truncated_activations += activations().truncated();
  }

  // All the loaded weights against the tokens from this one on, one for each column. Throws Mismatch.
  void play(const Piece& piece, std::size_t token) {
    answers_.clear();
    Beats beats(layout_.input_beat_words);
    const std::size_t blocks = blocks_per_row(tile_, piece.chunk.columns);
    for (std::size_t first = 0; first < piece.chunk.rows; first += tile_.rows * tile_.interleave) {
      for (std::size_t block = 0; block < blocks; ++block) {
        for (int turn = 0; turn < tile_.interleave; ++turn) {
          Word* beat = beats.add();
          for (int row = 0; row < tile_.rows; ++row)
            weights().put(beat, row, first + turn * tile_.rows + row, block);
          for (int column = 0; column < tile_.cols; ++column)
            activations().put(beat, column, token + column, block);
          layout_.in_last.set(beat, piece.ends_rows && block + 1 == blocks && turn + 1 == tile_.interleave);
        }
      }
    }
    bench_.play(beats);
    const Result result = bench_.result();
    if (!result.passed())
      throw Mismatch(fmt::format("with {}, {}", detail::design_words(unit_, tile_), result.mismatch));
  }

  // These three are of the last play.
  std::size_t results() const { return answers_.size(); }

  std::size_t results_unlike(const Stream& other) const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < results(); ++i) {
      count += std::equal(answers_[i], answers_[i] + layout_.output_beat_words, other.answers_[i]) ? 0 : 1;
    }
    return count;
  }

  // The tensors' product: the unit knows no global scale.
  float product(std::size_t row, std::size_t column) const {
    const std::size_t cell = row * tile_.cols + column;
    const auto bits = static_cast<Word>(
        layout_.field("out_data").get(answers_[cell / tile_.ports], static_cast<int>(cell % tile_.ports)));
    return std::bit_cast<float>(bits) * (weights().global_scale() * activations().global_scale());
  }

  std::uint64_t truncated = 0;
  std::uint64_t truncated_activations = 0;

 private:
  const Feed& weights() const { return feeds_.front(); }
  const Feed& activations() const { return feeds_.back(); }

  Unit unit_;
  Config tile_;
  Layout layout_;
  VerilatedDevice device_;
  Bench bench_;
  std::vector<Feed> feeds_;
  Beats answers_;
};

// A .npy file of [rows of weights, tokens].
class ProductFile {
 public:
  ProductFile(const std::filesystem::path& path, const io::BlockedTensor& weights, std::uint64_t tokens)
      : file_(path), header_(io::npy_header({weights.rows(), tokens})), tokens_(tokens) {
    if (weights.tuning) bias_ = io::TunedVectors(*weights.tuning).bias;
    file_.write_at(0, header_);
  }

  void write(const Stream& stream, const Piece& piece, std::size_t token, std::size_t columns) {
    std::vector<float> products(std::min(columns, piece.activations.shape.rows - token));
    for (std::size_t row = 0; row < piece.chunk.rows; ++row) {
      for (std::size_t column = 0; column < products.size(); ++column) {
        products[column] = stream.product(row, column);
        if (!bias_.empty()) products[column] += bias_[piece.chunk.first_row + row];
      }
      const std::uint64_t first = (piece.chunk.first_row + row) * tokens_ + piece.first_token + token;
      file_.write_at(header_.size() + first * sizeof(float),
                     {reinterpret_cast<const char*>(products.data()), products.size() * sizeof(float)});
    }
  }

  void commit() { file_.commit(); }

 private:
  support::OutputFile file_;
  std::string header_;
  std::uint64_t tokens_;
  std::vector<float> bias_;  // a tuned layer's
};

class Streamer {
 public:
  Streamer(Unit unit, const Config& config, const WeightsOptions& options, std::uint64_t blocks)
      : options_(options),
        tile_(detail::tile_config(unit, config)),
        beats_(blocks *
               (options.activations ? (options.activations->rows() + tile_.cols - 1) / tile_.cols : 1)),
        build_{.is_optimised = is_worth_optimising(beats_)},
        designs_{gen::generate(unit, config, design_name)} {
    if (const auto wide = with_e8m0_scales(unit, config))
      designs_.push_back(gen::generate(unit, *wide, design_name));
    // Every tensor then finds them in the cache.
    support::parallel_for(
        designs_.size(), [this](std::size_t i, int) { VerilatedDevice(designs_[i], build_, 0).close(); },
        options.jobs);
  }

  // Of weights, each counted as often as it is played.
  std::uint64_t blocks_to_play() const { return beats_; }
  bool compares_widths() const { return designs_.size() > 1; }

  // Safe from several threads. Throws Mismatch.
  WeightsResult stream(const io::BlockedTensor& tensor, std::uint64_t seed, support::Progress& progress,
                       ProductFile* products) const {
    Ranges ranges;
    for_each_piece(tensor, seed, [&](const Piece& piece) {
      ranges.weights.add(tile_, piece.weights);
      ranges.activations.add(tile_.operand_b(), piece.activations);
    });

    std::deque<Stream> streams;
    for (const gen::Design& design : designs_) streams.emplace_back(design, build_, seed);
    WeightsResult result;
    for_each_piece(tensor, seed, [&](const Piece& piece) {
      for (Stream& each : streams) each.load(piece, ranges);
      const std::size_t tokens = std::max<std::size_t>(piece.activations.shape.rows, 1);
      for (std::size_t token = 0; token < tokens; token += tile_.cols) {
        for (Stream& each : streams) each.play(piece, token);
        result.results += streams.front().results();
        result.differing += streams.front().results_unlike(streams.back());
        if (products != nullptr) products->write(streams.front(), piece, token, tile_.cols);
        progress.advance(piece.chunk.blocks(tile_.block_size));
      }
    });
    result.blocks = tensor.blocks(tile_.block_size);
    result.truncated = streams.front().truncated;
    result.truncated_activations = streams.front().truncated_activations;
    return result;
  }

 private:
  void for_each_piece(const io::BlockedTensor& tensor, std::uint64_t seed,
                      const std::function<void(const Piece&)>& visit) const {
    const io::Chunks chunks(tensor, tile_.block_size);
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      const io::Chunk chunk = chunks[i];
      Piece piece{chunk,
                  read_matrix(tensor, chunk),
                  {},
                  0,
                  chunk.first_column + chunk.columns == tensor.row_length()};
      if (!options_.activations) {
        piece.activations =
            gaussian_rows(has_two_operands(designs_.front().unit) ? tile_.cols : 0, chunk, seed);
        visit(piece);
        continue;
      }
      // A run cannot wait for the rest of its row while other tokens' runs go by.
      if (chunk.columns != tensor.row_length())
        throw Error(io::place_of(tensor) + ": its rows are too long for --activations");
      const io::Chunks token_chunks(*options_.activations, tile_.block_size);
      for (std::size_t j = 0; j < token_chunks.size(); ++j) {
        piece.activations = read_matrix(*options_.activations, token_chunks[j]);
        if (tensor.tuning) adjust_for(*tensor.tuning, piece.activations);
        piece.first_token = token_chunks[j].first_row;
        visit(piece);
      }
    }
  }

  const WeightsOptions& options_;
  Config tile_;
  std::uint64_t beats_;
  BuildOptions build_;
  std::vector<gen::Design> designs_;  // as configured, and then perhaps with E8M0 scales
};

void check_operands(Unit unit, const std::vector<io::BlockedTensor>& tensors, const WeightsOptions& options) {
  const bool accumulates = detail::unit_info(unit).accumulates();
  if (unit != Unit::dequant && !accumulates)
    throw Error(fmt::format("--weights is for dequant, mac and array, not {}", unit_name(unit)));
  if (!options.activations) return;
  if (!accumulates) throw Error(fmt::format("--activations is for mac and array, not {}", unit_name(unit)));
  for (const io::BlockedTensor& tensor : tensors) {
    if (tensor.row_length() == options.activations->row_length()) continue;
    throw Error(fmt::format(
        "{}: its rows have {} values, but those of --activations have {}; see --include and --axis",
        io::place_of(tensor), tensor.row_length(), options.activations->row_length()));
  }
  if (!options.products.empty() && tensors.size() != 1) {
    throw Error(
        fmt::format("--results holds one product, but --weights has {} tensors; choose one with --include",
                    tensors.size()));
  }
}

}  // namespace

WeightsResult stream_weights(Unit unit, const Config& config, const std::vector<io::BlockedTensor>& tensors,
                             const WeightsOptions& options) {
  check_operands(unit, tensors, options);
  std::optional<ProductFile> file;
  ProductFile* products = nullptr;
  if (options.activations && !options.products.empty())
    products = &file.emplace(options.products, tensors.front(), options.activations->rows());
  std::uint64_t blocks = 0;
  for (const io::BlockedTensor& tensor : tensors) {
    check_tuned_for(config, tensor);
    blocks += tensor.blocks(config.block_size);
  }
  const Streamer streamer(unit, config, options, blocks);

  support::Progress progress(fmt::format("Streaming weights through {}", unit_name(unit)),
                             streamer.blocks_to_play());
  WeightsResult total;
  total.is_compared = streamer.compares_widths();
  std::mutex mutex;
  const auto stream = [&](std::size_t i, int) {
    const std::string place = "in tensor " + support::printable(tensors[i].name);
    WeightsResult part;
    try {
      part = streamer.stream(tensors[i], options.seed + i, progress, products);
    } catch (const NonFiniteBlock&) {
      throw Error(
          fmt::format("{}{} there is a NaN or an infinity, which a narrow scale holds only with --scale-nan",
                      place, options.activations ? " or in --activations" : ""));
    } catch (const Mismatch& mismatch) {
      throw Mismatch(place + " " + mismatch.what());
    }
    const std::scoped_lock lock(mutex);
    total.blocks += part.blocks;
    total.truncated += part.truncated;
    total.truncated_activations += part.truncated_activations;
    total.results += part.results;
    total.differing += part.differing;
  };
  try {
    support::parallel_for(tensors.size(), stream, std::min(options.jobs, io::reader_count()));
    if (products != nullptr) products->commit();
  } catch (const Mismatch& mismatch) {
    total.mismatch = mismatch.what();
  }
  return total;
}

}  // namespace mxhw::tb
