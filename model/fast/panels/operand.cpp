#include "model/fast/panels/operand.hpp"

#include <algorithm>
#include <new>

#include "model/fast/strip.hpp"
#include "model/reference/scale.hpp"
#include "model/spec/accumulator.hpp"

namespace mxhw::detail::fast {

PanelOperand::PanelOperand(const Kernels& kernels, const PanelKernels& panel_kernels, const Config& config,
                           const TensorView& tensor, const Side& side)
    : kernels_(kernels), panel_kernels_(panel_kernels), config_(config), tensor_(tensor), side_(side) {
  // The reference reads each field, through any adapter, as that of a block that is not zero.
  OperandSpec operand = operand_a(config);
  operand.block_size = 1;
  side_.zero_blocks_clamp = operand.adapter != ScaleAdapter::narrow;
  const std::uint8_t element = 1;
  for (std::size_t field = 0; field < word_of_field_.size(); ++field) {
    const auto [value, flags] =
        reference::block_scale(operand, {&element, static_cast<std::uint8_t>(field), tensor.base});
    word_of_field_[field] =
        scale_word(static_cast<int>(value.significand), value.exponent + config.format.unit_exponent(),
                   flags | reference::flag_of(value));
  }
}

void PanelOperand::reserve(Arena& arena, std::size_t panels) {
  const std::size_t scales = side_.blocks * panel_kernels_.panel_rows;
  const std::size_t elements = scales * side_.groups * codes_a_group;
  codes_ = arena.take<std::uint8_t>(elements);
  scratch_ = arena.take<std::uint8_t>(elements);
  scale_words_ = arena.take<std::int32_t>(scales);
  panels_ = arena.take<Panel>(panels);
  for (std::size_t i = 0; i < panels; ++i) {
    Panel panel{};
    panel.elements = arena.take<std::uint8_t>(elements * element_bytes(side_.storage));
    if (side_.is_broadcast) panel.corrections = arena.take<std::int32_t>(scales);
    panel.float_scales = arena.take<float>(scales);
    panel.scales = arena.take<double>(scales);
    if (detail::accumulator_of(config_).window > 0) panel.last_bits = arena.take<double>(scales);
    if (panels_ != nullptr) new (panels_ + i) Panel(panel);
  }
}

// A panel's worth of rows as the kernel takes them, with each block padded to whole groups.
const std::uint8_t* PanelOperand::codes_of(std::size_t first_row, std::size_t rows) {
  const std::size_t codes_a_byte = side_.has_nibbles ? 2 : 1;
  const Blocks blocks{rows * side_.blocks, config_.block_size / codes_a_byte};
  const std::size_t padded_size = side_.groups * codes_a_group / codes_a_byte;
  const std::size_t panel_bytes = panel_kernels_.panel_rows * side_.blocks * padded_size;
  const bool is_padded = padded_size != blocks.size;
  const std::uint8_t* codes = tensor_.elements + first_row * side_.blocks * block_bytes(config_);
  if (!side_.has_nibbles)
    codes = unpack_blocks(kernels_, config_, codes, blocks, is_padded ? scratch_ : codes_);
  if (blocks.values() == panel_bytes) return codes;

  if (is_padded) {
    std::fill_n(codes_, panel_bytes, 0);
    for (std::size_t i = 0; i < blocks.count; ++i)
      std::copy_n(codes + i * blocks.size, blocks.size, codes_ + i * padded_size);
  } else {
    if (codes != codes_) std::copy_n(codes, blocks.values(), codes_);
    std::fill(codes_ + blocks.values(), codes_ + panel_bytes, 0);
  }
  return codes_;
}

void PanelOperand::pack(std::size_t first_row, std::size_t rows) {
  const std::size_t lanes = panel_kernels_.panel_rows;
  const std::size_t blocks = side_.blocks;
  for (std::size_t done = 0; done < rows; done += lanes) {
    const std::size_t count = std::min(lanes, rows - done);
    if (count < lanes) std::fill_n(scale_words_, blocks * lanes, 0);
    const std::uint8_t* fields = tensor_.scales + (first_row + done) * blocks;
    for (std::size_t row = 0; row < count; ++row) {
      for (std::size_t block = 0; block < blocks; ++block)
        scale_words_[block * lanes + row] = word_of_field_[*fields++];
    }
    panel_kernels_.pack(side_, codes_of(first_row + done, count), scale_words_, scratch_,
                        panels_[done / lanes]);
  }
}

}  // namespace mxhw::detail::fast
