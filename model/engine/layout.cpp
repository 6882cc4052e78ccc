#include <mxhw/block.hpp>
#include <mxhw/engine_layout.hpp>
#include <mxhw/unit.hpp>

#include "model/engine/beats.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/operand.hpp"

namespace mxhw {
namespace {

class Tiling {
 public:
  Tiling(const Config& engine, Operand operand, Shape shape, int format) : rows_(shape.rows) {
    validate(Unit::array, engine);
    detail::validate_bus(engine);
    if (format < 0) throw Error("a format's index must be 0 or more");
    const detail::EngineShape whole(engine);
    const Config pair = detail::chosen_formats(engine, format, format);
    const bool is_weights = operand == Operand::weights;
    const Config own = is_weights ? pair : pair.operand_b();
    side = is_weights ? whole.a : whole.b;
    block_bytes = mxhw::block_bytes(own);
    turns_ = is_weights ? whole.turns : 1;
    blocks_ = blocks_per_row(own, shape.cols);
    pitch_ = side.element_pitch(own.format.bits);
    const std::size_t panel_rows = static_cast<std::size_t>(side.lanes) * turns_;
    panels_ = (rows_ + panel_rows - 1) / panel_rows;
    layout.scales = in_words(blocks_ * turns_ * pitch_);
    layout.stride = layout.scales + in_words(blocks_ * turns_ * side.scale_pitch());
    layout.bytes = panels_ * layout.stride;
  }

  // Calls visit(blocks, the offset of their elements, and of their scales).
  template <typename Visit>
  void for_each_beat(const Visit& visit) const {
    for (std::size_t panel = 0; panel < panels_; ++panel) {
      const std::size_t start = panel * layout.stride;
      for (std::size_t beat = 0; beat < blocks_ * turns_; ++beat) {
        visit(detail::blocks_of_beat(side.lanes, turns_, panel, beat, rows_, blocks_), start + beat * pitch_,
              start + layout.scales + beat * side.scale_pitch());
      }
    }
  }

  detail::OperandShape side;
  std::size_t block_bytes = 0;
  TiledLayout layout;

 private:
  std::size_t in_words(std::size_t bytes) const {
    return (bytes + side.word_bytes - 1) / side.word_bytes * side.word_bytes;
  }

  std::size_t rows_;
  std::size_t blocks_ = 0;
  std::size_t panels_ = 0;
  std::size_t pitch_ = 0;
  int turns_ = 1;
};

}  // namespace

TiledLayout tiled_layout(const Config& engine, Operand operand, Shape shape, int format) {
  return Tiling(engine, operand, shape, format).layout;
}

std::vector<std::uint8_t> tile(const Config& engine, Operand operand, const TensorView& tensor, int format) {
  const Tiling tiling(engine, operand, tensor.shape, format);
  std::vector<std::uint8_t> tiled(tiling.layout.bytes);
  if (!tiled.empty() && (tensor.elements == nullptr || tensor.scales == nullptr))
    throw Error("the tensor is null");
  tiling.for_each_beat([&](const detail::BeatBlocks& blocks, std::size_t elements, std::size_t scales) {
    detail::put_elements(blocks, tiling.block_bytes, tensor.elements, &tiled[elements]);
    detail::put_scales(blocks, tiling.side.scale_bits, tensor.scales, &tiled[scales]);
  });
  return tiled;
}

void untile(const Config& engine, Operand operand, const std::uint8_t* tiled, Shape shape,
            std::uint8_t* elements, std::uint8_t* scales, int format) {
  const Tiling tiling(engine, operand, shape, format);
  if (tiling.layout.bytes > 0 && (tiled == nullptr || elements == nullptr || scales == nullptr))
    throw Error("the tensor is null");
  tiling.for_each_beat([&](const detail::BeatBlocks& blocks, std::size_t of_elements, std::size_t of_scales) {
    detail::get_elements(blocks, tiling.block_bytes, tiled + of_elements, elements);
    detail::get_scales(blocks, tiling.side.scale_bits, tiled + of_scales, scales);
  });
}

}  // namespace mxhw
