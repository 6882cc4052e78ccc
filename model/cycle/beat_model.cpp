#include "model/cycle/beat_model.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <mxhw/error.hpp>
#include <mxhw/mac.hpp>
#include <mxhw/scale.hpp>
#include <utility>

#include "model/reference/adjust.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::detail {
namespace {

using Codes = std::array<std::uint8_t, max_block_size>;

std::uint8_t get_byte(const Field& field, const Word* beat, int item = 0) {
  return static_cast<std::uint8_t>(field.get(beat, item));
}

// As FP32 bits, of which BF16 is the top half.
std::uint32_t get_float(const Field& field, const Word* beat, int item) {
  return static_cast<std::uint32_t>(field.get(beat, item) << (32 - field.item_width));
}

// What every binding starts from.
class Binding : public BeatModel {
 protected:
  Binding(const Layout& layout, const Config& unit_config, int most_answers = 1)
      : BeatModel(layout, most_answers),
        config(unit_config),
        base(layout.field("base")),
        in_last(layout.in_last),
        out_flags(layout.field("out_flags")),
        a_format_(layout.a_format),
        b_format_(layout.b_format) {
    for (int a = 0; a < 1 << a_format_.width; ++a) {
      for (int b = 0; b < 1 << b_format_.width; ++b)
        pairs.push_back({chosen_formats(config, a, b), carries_two_blocks(config, a, b)});
    }
  }

  struct Pair {
    Config config;
    bool has_two_blocks;
  };

  // Which of the pairs a beat's format ports choose.
  std::size_t pair_index(const Word* beat) const {
    return a_format_.get(beat) << b_format_.width | b_format_.get(beat);
  }
  const Config& chosen(const Word* beat) const { return pairs[pair_index(beat)].config; }

  const Config config;
  const Field base, in_last, out_flags;
  std::vector<Pair> pairs;

 private:
  Field a_format_, b_format_;
};

class ScalePack : public Binding {
 public:
  ScalePack(const Layout& layout, const Config& unit_config)
      : Binding(layout, unit_config),
        in_code_(layout.field("in_code")),
        in_zero_(layout.field("in_zero")),
        out_scale_(layout.field("out_scale")) {}

  int accept(const Word* beat) override {
    const ScaleResult result =
        pack_scale(config, get_byte(in_code_, beat), in_zero_.get(beat) != 0, get_byte(base, beat));
    out_scale_.set(output(), result.scale);
    out_flags.set(output(), result.flags);
    return 1;
  }

 private:
  Field in_code_, in_zero_, out_scale_;
};

class ScaleUnpack : public Binding {
 public:
  ScaleUnpack(const Layout& layout, const Config& unit_config)
      : Binding(layout, unit_config),
        in_scale_(layout.field("in_scale")),
        out_code_(layout.field("out_code")) {}

  int accept(const Word* beat) override {
    const ScaleResult result = unpack_scale(config, get_byte(in_scale_, beat), get_byte(base, beat));
    out_code_.set(output(), result.scale);
    out_flags.set(output(), result.flags);
    return 1;
  }

 private:
  Field in_scale_, out_code_;
};

class ScaleSpan : public Binding {
 public:
  ScaleSpan(const Layout& layout, const Config& unit_config)
      : Binding(layout, unit_config),
        in_code_(layout.field("in_code")),
        in_zero_(layout.field("in_zero")),
        out_base_(layout.field("out_base")),
        out_b_min_(layout.field("out_b_min")),
        out_lo_(layout.field("out_lo")),
        out_hi_(layout.field("out_hi")) {}

  int accept(const Word* beat) override {
    span_.add(get_byte(in_code_, beat), in_zero_.get(beat) != 0);
    if (in_last.get(beat) == 0) return 0;
    out_base_.set(output(), span_.base(config));
    out_b_min_.set(output(), span_.b_min(config));
    out_lo_.set(output(), span_.lo());
    out_hi_.set(output(), span_.hi());
    span_ = {};
    return 1;
  }

  void reset() override { span_ = {}; }

  void visit_state(StateVisitor& visitor) override {
    Binding::visit_state(visitor);
    visitor.visit(span_);
  }

 private:
  Field in_code_, in_zero_, out_base_, out_b_min_, out_lo_, out_hi_;
  Span span_;
};

class Adjust : public Binding {
 public:
  Adjust(const Layout& layout, const Config& unit_config)
      : Binding(layout, unit_config),
        in_data_(layout.field("in_data")),
        in_offset_(layout.field("in_offset")),
        in_gain_(layout.field("in_gain")),
        out_data_(layout.field("out_data")) {}

  int accept(const Word* beat) override {
    for (int i = 0; i < config.block_size; ++i) {
      const std::uint32_t bits =
          reference::adjusted(config.in_type, get_float(in_data_, beat, i), get_float(in_offset_, beat, i),
                              get_byte(in_gain_, beat, i));
      out_data_.set(output(), bits >> (32 - out_data_.item_width), i);
    }
    return 1;
  }

 private:
  Field in_data_, in_offset_, in_gain_, out_data_;
};

class Quant : public Binding {
 public:
  Quant(const Layout& layout, const Config& unit_config)
      : Binding(layout, unit_config),
        in_data_(layout.field("in_data")),
        out_elems_(layout.field("out_elems")),
        out_scale_(layout.field("out_scale")) {}

  int accept(const Word* beat) override {
    for (int i = 0; i < config.block_size; ++i)
      reference::store_bits(get_float(in_data_, beat, i), &values_[i]);
    const ScaleResult result =
        encode_block(chosen(beat), values_.data(), codes_.data(), get_byte(base, beat));
    out_elems_.set_items(output(), 0, config.block_size, codes_.data());
    out_scale_.set(output(), result.scale);
    out_flags.set(output(), result.flags);
    return 1;
  }

 private:
  Field in_data_, out_elems_, out_scale_;
  std::array<float, max_block_size> values_{};
  Codes codes_{};
};

class Dequant : public Binding {
 public:
  Dequant(const Layout& layout, const Config& unit_config)
      : Binding(layout, unit_config),
        in_elems_(layout.field("in_elems")),
        in_scale_(layout.field("in_scale")),
        out_data_(layout.field("out_data")) {}

  int accept(const Word* beat) override {
    in_elems_.get_items(beat, 0, config.block_size, codes_.data());
    const BlockView block{codes_.data(), get_byte(in_scale_, beat), get_byte(base, beat)};
    if (config.out_type == FloatType::fp32) {
      decode_block(chosen(beat), block, fp32_.data());
      std::memcpy(output() + out_data_.first_word, fp32_.data(), config.block_size * sizeof(float));
    } else {
      decode_block(chosen(beat), block, bf16_.data());
      for (int i = 0; i < config.block_size; ++i) out_data_.set(output(), bf16_[i], i);
    }
    return 1;
  }

 private:
  Field in_elems_, in_scale_, out_data_;
  Codes codes_{};
  std::array<float, max_block_size> fp32_{};
  std::array<std::uint16_t, max_block_size> bf16_{};
};

class Dot : public Binding {
 public:
  Dot(const Layout& layout, const Config& unit_config)
      : Binding(layout, unit_config),
        a_elems_(layout.field("a_elems")),
        b_elems_(layout.field("b_elems")),
        out_sum_(layout.field("out_sum")) {}

  int accept(const Word* beat) override {
    a_elems_.get_items(beat, 0, config.block_size, a_.data());
    b_elems_.get_items(beat, 0, config.block_size, b_.data());
    const DotResult result = dot(chosen(beat), a_.data(), b_.data());
    out_sum_.set_bits(output(), 0, std::min(out_sum_.width, 64), result.low);
    out_sum_.set_bits(output(), 64, out_sum_.width - 64, static_cast<std::uint64_t>(result.high));
    out_flags.set(output(), result.flags);
    return 1;
  }

 private:
  Field a_elems_, b_elems_, out_sum_;
  Codes a_{}, b_{};
};

// The blocks that one beat brings to one edge of a tile.
class Edge {
 public:
  Edge(const Layout& layout, const std::string& prefix, int blocks, int block_size)
      : elems_(layout.field(prefix + "_elems")),
        scale_(layout.field(prefix + "_scale")),
        second_scale_(layout.field(prefix + "_second_scale")),
        base_(layout.field(prefix + "_base")),
        block_size_(block_size),
        codes_(blocks * block_size),
        blocks_(blocks) {}

  const std::vector<BlockView>& read(const Word* beat) {
    elems_.get_items(beat, 0, static_cast<int>(codes_.size()), codes_.data());
    for (int i = 0; i < static_cast<int>(blocks_.size()); ++i) {
      blocks_[i] = {&codes_[i * block_size_], get_byte(scale_, beat, i), get_byte(base_, beat)};
    }
    return blocks_;
  }

  // After read(): the MXFP4 blocks in the upper halves of the same elements.
  const std::vector<BlockView>& read_second(const Word* beat) {
    for (std::uint8_t& code : codes_) code >>= mxfp4.bits;
    for (int i = 0; i < static_cast<int>(blocks_.size()); ++i)
      blocks_[i].scale = get_byte(second_scale_, beat, i);
    return blocks_;
  }

 private:
  Field elems_, scale_, second_scale_, base_;
  int block_size_;
  std::vector<std::uint8_t> codes_;
  std::vector<BlockView> blocks_;
};

class Tile : public Binding {
 public:
  Tile(const Layout& layout, const Config& tile)
      : Binding(layout, tile, result_beats(Unit::array, tile)),
        a_(layout, "a", tile.rows, tile.block_size),
        b_(layout, "b", tile.cols, tile.block_size),
        in_c_(layout.field("in_c")),
        out_data_(layout.field("out_data")),
        out_last_(layout.field("out_last")),
        runs_(tile.interleave, std::vector<Mac>(tile.rows * tile.cols, Mac(pairs[0].config))) {
    for (const Pair& pair : pairs) fresh_.emplace_back(pair.config);
  }

  int accept(const Word* beat) override {
    take_formats(pair_index(beat));
    std::vector<Mac>& cells = next_turn();
    if (in_c_.exists() && is_first_) cells[0].start(static_cast<std::uint32_t>(in_c_.get(beat)));
    is_first_ = in_last.get(beat) != 0;
    add(cells, a_.read(beat), b_.read(beat));
    if (pairs[pair_].has_two_blocks) add(cells, a_.read_second(beat), b_.read_second(beat));
    return in_last.get(beat) != 0 ? drain() : 0;
  }

  void reset() override {
    is_first_ = true;
    for (std::vector<Mac>& cells : runs_) {
      for (Mac& cell : cells) cell.finish();
    }
  }

  void visit_state(StateVisitor& visitor) override {
    Binding::visit_state(visitor);
    std::size_t pair = pair_;
    visitor.visit(pair);
    take_formats(pair);
    visitor.visit(runs_);
    visitor.visit(turn_);
    visitor.visit(is_first_);
  }

 private:
  // The formats change only between runs, when the cells hold nothing.
  void take_formats(std::size_t pair) {
    if (std::exchange(pair_, pair) == pair) return;
    for (std::vector<Mac>& cells : runs_) std::fill(cells.begin(), cells.end(), fresh_[pair]);
  }

  static void add(std::vector<Mac>& cells, const std::vector<BlockView>& rows,
                  const std::vector<BlockView>& columns) {
    auto cell = cells.begin();
    for (const BlockView& row : rows) {
      for (const BlockView& column : columns) (cell++)->add(row, column);
    }
  }

  // The runs are alike when empty, so which of them takes a beat 0 does not matter.
  std::vector<Mac>& next_turn() {
    turn_ = (turn_ + 1) % runs_.size();
    return runs_[turn_];
  }

  int drain() {
    int count = 0;
    for (int run = 0; run < config.interleave; ++run) {
      for (Mac& cell : next_turn()) {
        const MacResult result = cell.finish();
        Word* beat = output(count / config.ports);
        out_data_.set(beat, result.bits, count % config.ports);
        out_flags.set(beat, result.flags, count % config.ports);
        ++count;
      }
    }
    const int beats = count / config.ports;
    out_last_.set(output(beats - 1), 1);
    return beats;
  }

  Edge a_, b_;
  Field in_c_, out_data_, out_last_;
  std::vector<std::vector<Mac>> runs_;
  std::vector<Mac> fresh_;  // one for each pair of formats
  std::size_t pair_ = 0;
  std::size_t turn_ = 0;
  bool is_first_ = true;
};

}  // namespace

std::unique_ptr<BeatModel> make_beat_model(Unit unit, const Config& config) {
  const Layout layout(unit, config);
  switch (unit) {
    case Unit::scale_pack:
      return std::make_unique<ScalePack>(layout, config);
    case Unit::scale_unpack:
      return std::make_unique<ScaleUnpack>(layout, config);
    case Unit::scale_span:
      return std::make_unique<ScaleSpan>(layout, config);
    case Unit::quant:
      return std::make_unique<Quant>(layout, config);
    case Unit::adjust:
      return std::make_unique<Adjust>(layout, config);
    case Unit::dequant:
      return std::make_unique<Dequant>(layout, config);
    case Unit::dot:
      return std::make_unique<Dot>(layout, config);
    case Unit::engine:
      throw Error("an engine has no model at its pins; EngineModel is its model at its registers");
    case Unit::mac:
    case Unit::array:
      break;
  }
  return std::make_unique<Tile>(layout, tile_config(unit, config));
}

}  // namespace mxhw::detail
