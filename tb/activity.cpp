#include "tb/activity.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <mxhw/tuning.hpp>

#include "checkpoint/formats/input.hpp"
#include "model/spec/accumulator.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/unit_info.hpp"
#include "tb/feed.hpp"
#include "tb/random.hpp"

namespace mxhw::tb {
namespace {

constexpr std::size_t least_beats = 256;
constexpr std::size_t least_layers = 8;
constexpr std::size_t longest_run = 1024;  // in blocks

// A run's rows of each operand.
struct Operands {
  Matrix a, b;
};

struct Source {
  io::BlockedTensor weights;
  std::optional<io::BlockedTensor> activations;
};

// Activations go with the weight of their name, or with every weight that they fit if they are one tensor.
std::vector<Source> read_layers(const Activity& activity) {
  std::vector<io::BlockedTensor> recorded;
  if (!activity.activations.empty())
    recorded = io::select_tensors(io::open_input(activity.activations), {{"*"}, {}, -1}).taken;
  const io::Selection weights = io::select_tensors(io::open_input(activity.data), activity.selection);
  std::vector<Source> layers;
  for (const io::BlockedTensor& tensor : weights.taken) {
    const auto own = std::ranges::find_if(recorded, [&](const io::BlockedTensor& input) {
      const std::string layer = tensor.name.substr(0, tensor.name.rfind(".weight"));
      const bool is_named = recorded.size() == 1 || ("." + input.name).ends_with("." + layer);
      return is_named && input.row_length() == tensor.row_length() && input.size() > 0;
    });
    if (tensor.size() == 0 || (!recorded.empty() && own == recorded.end())) continue;
    layers.push_back({tensor, recorded.empty() ? std::nullopt : std::optional(*own)});
  }
  if (layers.empty()) {
    throw Error(
        recorded.empty()
            ? fmt::format("{} has only empty tensors", activity.data)
            : fmt::format("no tensor of --activations {} has the name and the row length of a weight of {}",
                          activity.activations, activity.data));
  }
  return layers;
}

// Rows drawn at random, cut to a length.
Matrix sample_rows(const io::BlockedTensor& tensor, Shape shape, Random& random) {
  Matrix sample{{}, shape};
  for (std::size_t row = 0; row < shape.rows; ++row) {
    const Matrix one = read_matrix(tensor, {random.next() % tensor.rows(), 1, 0, shape.cols});
    sample.values.insert(sample.values.end(), one.values.begin(), one.values.end());
  }
  return sample;
}

class Composer {
 public:
  Composer(Unit unit, const Config& config, const Activity& activity)
      : unit_(unit),
        tile_(detail::tile_config(unit, config)),
        pair_(detail::chosen_formats(tile_, 0, 0)),
        layout_(unit, tile_),
        activity_(activity),
        layers_(activity.is_checkpoint() ? read_layers(activity) : std::vector<Source>()) {}

  Work compose(int run_length) {
    std::size_t blocks = std::min(blocks_per_row(pair_, run_length), longest_run);
    if (detail::unit_info(unit_).accumulates() && detail::accumulator_of(tile_).limits_runs())
      blocks = std::min<std::size_t>(blocks, tile_.max_blocks);
    Work work{Beats(layout_.input_beat_words)};
    add_run(work.beats, draw(0, std::min<std::size_t>(blocks, tile_.stages + 1)));
    work.warm_up = work.beats.size();
    const std::size_t layers = std::min(layers_.size(), least_layers);
    for (std::size_t run = 0; run < layers || work.beats.size() < work.warm_up + least_beats; ++run)
      add_run(work.beats, draw(run, blocks));
    return work;
  }

 private:
  Operands draw(std::size_t run, std::size_t blocks) {
    Shape a{static_cast<std::size_t>(tile_.rows * tile_.interleave), blocks * tile_.block_size};
    Shape b{static_cast<std::size_t>(tile_.cols * tile_.interleave), a.cols};
    if (activity_.data == "zeros")
      return {{std::vector<float>(a.rows * a.cols), a}, {std::vector<float>(b.rows * b.cols), b}};
    if (layers_.empty()) return {gaussian_matrix(a, random_.next()), gaussian_matrix(b, random_.next())};
    // The layers come in repeating groups, of which an even stride might see only one kind.
    const Source& layer =
        layers_[layers_.size() <= least_layers ? run % layers_.size() : random_.below(layers_.size())];
    a.cols = b.cols = std::min<std::size_t>(a.cols, layer.weights.row_length());
    return {sample_rows(layer.weights, a, random_), layer.activations
                                                        ? sample_rows(*layer.activations, b, random_)
                                                        : gaussian_matrix(b, random_.next())};
  }

  Feed feed(const Config& operand, const Matrix& matrix, const std::string& prefix) const {
    TensorRange range;
    range.add(operand, matrix);
    return {operand, matrix, range, layout_, prefix};
  }

  void add_run(Beats& beats, const Operands& operands) const {
    const bool is_product = detail::unit_info(unit_).kind == detail::UnitKind::product;
    const Feed a = feed(pair_, operands.a, is_product ? "a" : "in");
    const Feed b = feed(pair_.operand_b(), operands.b, "b");
    const bool has_two_blocks =
        layout_.field("a_second_scale").exists() && detail::carries_two_blocks(tile_, 0, 0);
    const std::size_t blocks = blocks_per_row(pair_, operands.a.shape.cols);
    const std::size_t step = has_two_blocks ? 2 : 1;
    for (std::size_t block = 0; block < blocks; block += step) {
      for (int turn = 0; turn < tile_.interleave; ++turn) {
        Word* beat = beats.add();
        const auto put = [&](Word* into, std::size_t which) {
          for (int row = 0; row < tile_.rows; ++row) a.put(into, row, turn * tile_.rows + row, which);
          for (int column = 0; column < tile_.cols; ++column)
            b.put(into, column, turn * tile_.cols + column, which);
        };
        put(beat, block);
        if (has_two_blocks && block + 1 < blocks) {
          Words second(layout_.input_beat_words);
          put(second.data(), block + 1);
          join_second_block(beat, second);
        }
        if (!is_product) put_values(beat, operands.a, block);
        layout_.in_last.set(beat, block + step >= blocks && turn + 1 == tile_.interleave);
      }
    }
  }

  void join_second_block(Word* beat, const Words& second) const {
    for (const std::string side : {"a", "b"}) {
      const Field elements = layout_.field(side + "_elems");
      for (std::size_t word = elements.first_word; word < elements.first_word + elements.words(); ++word)
        beat[word] |= second[word] << mxfp4.bits;
      const Field scales = layout_.field(side + "_scale");
      std::copy_n(&second[scales.first_word], scales.words(),
                  beat + layout_.field(side + "_second_scale").first_word);
    }
  }

  // What the units that take no encoded block are given of one.
  void put_values(Word* beat, const Matrix& matrix, std::size_t block) const {
    std::vector<float> values(matrix.values.begin() + static_cast<std::ptrdiff_t>(block * tile_.block_size),
                              matrix.values.end());
    values.resize(tile_.block_size);
    const Field data = layout_.field("in_data");
    for (int i = 0; data.exists() && i < tile_.block_size; ++i)
      data.set(beat, std::bit_cast<std::uint32_t>(values[i]) >> (32 - data.item_width), i);
    // A channel's mean is usually well under its values, and its gain anywhere near 1.
    for (int i = 0; layout_.field("in_offset").exists() && i < tile_.block_size; ++i) {
      const float offset = values[(i + 1) % tile_.block_size] / 4;
      layout_.field("in_offset").set(beat, std::bit_cast<std::uint32_t>(offset) >> (32 - data.item_width), i);
      layout_.field("in_gain").set(beat, nearest_gain(1 + std::fmin(std::abs(offset), 1.0F) * 4), i);
    }
    const BlockInfo info = scan_block(pair_, values.data());
    layout_.field("in_code").set(beat, info.code);
    layout_.field("in_zero").set(beat, info.is_zero() ? 1 : 0);
  }

  Unit unit_;
  Config tile_;
  Config pair_;
  Layout layout_;
  const Activity& activity_;
  std::vector<Source> layers_;
  Random random_{1};
};

}  // namespace

Work typical_work(Unit unit, const Config& config, const Activity& activity, int run_length) {
  return Composer(unit, config, activity).compose(run_length);
}

}  // namespace mxhw::tb
