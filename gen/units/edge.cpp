#include "gen/units/edge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gen/units/counts.hpp"

namespace mxhw::gen {

Edge::Edge(Module& top, const Config& config, Side side)
    : top_(top),
      config_(config),
      side_(side),
      spec_(side == Side::a ? detail::operand_a(config) : detail::operand_b(config)),
      prefix_(side == Side::a ? "a_" : "b_"),
      blocks_(side == Side::a ? row_count(config.rows) : column_count(config.cols)),
      choice_(top, spec_, prefix_) {
  if (spec_.scale.has_base()) top.expect_held(prefix_ + "base");
  if (!choice_.is_fixed()) top.expect_held(prefix_ + "format");
}

Expr Edge::take_base() {
  base_ = base_port(top_, prefix_ + "base", spec_.scale);
  if (spec_.adapter == ScaleAdapter::narrow)
    base_ = limited_base(top_, prefix_ + "limited_base", base_, spec_.scale);
  return spec_.adapter == ScaleAdapter::widen ? Expr(0) : base_;
}

Feed Edge::feed(const Expr& offset) {
  return {decode_blocks(top_, config_, side_, choice_, elements(), count_of(blocks_)), scales("", 0, offset),
          config_.double_rate ? scales("second_", mxfp4.bits, offset) : Bundle()};
}

// Of the blocks whose elements start at this bit of each item.
Bundle Edge::scales(const std::string& which, int lsb, const Expr& offset) {
  Module module = top_.instantiate(prefix_ + which + "scaler", "splits one block's scale into its fields",
                                   Part::scale_path, blocks_);
  ScaleValue scale =
      adapt(module, module.input_item("stored", top_.top_data(prefix_ + which + "scale")), lsb);
  const int fields = spec_.adapter == ScaleAdapter::widen ? e8m0_nan : spec_.scale.exponent_fields();
  const Range finite{0, std::min<std::int64_t>(fields - 1, scale.exponent.range().hi)};
  scale.exponent =
      (fields == 1 ? Expr(0) : with_range(scale.exponent, finite)) + module.input("scale_offset", offset);
  return outputs(module, scale.bundle());
}

ScaleValue Edge::adapt(Module& module, const Expr& stored, int lsb) {
  if (spec_.adapter == ScaleAdapter::none) return read_scale(module, spec_.scale, stored);
  const Expr base = module.input("base", base_);
  const auto narrow = [&] {
    const Expr is_zero = is_zero_block(module, lsb);
    return pack_scale(module, spec_.scale, stored, module.wire("is_nan", all(stored)), is_zero, base);
  };
  const Scale adapted =
      spec_.adapter == ScaleAdapter::widen ? unpack_scale(module, spec_.scale, stored, base) : narrow();
  return {adapted.value, adapted.status};
}

Expr Edge::is_zero_block(Module& module, int lsb) {
  const Expr codes = module.input_item("codes", elements());
  const FormatChoice choice = lsb == 0 ? choice_.inside(module) : FormatChoice(mxfp4);
  const auto magnitude_bits = [](const Format& format) {
    return format.bits - (format.is_integer() ? 0 : 1);
  };
  std::vector<Expr> columns;
  for (int bit = 0; bit < greatest_of(choice.formats(), magnitude_bits); ++bit) {
    const Expr counts =
        choice.pick([&](const Format& format) { return Expr(bit < magnitude_bits(format) ? 1 : 0); });
    columns.push_back(
        module.column(fmt::format("code_bit{}", bit), codes, block_size(spec_.block_size), lsb + bit) &
        counts);
  }
  return module.wire("is_zero", ~any(concat(columns)));
}

}  // namespace mxhw::gen
