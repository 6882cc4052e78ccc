#include "gen/units/terms.hpp"

#include "gen/arith/bit_heap.hpp"
#include "gen/units/accumulator.hpp"
#include "gen/units/counts.hpp"
#include "model/spec/accumulator.hpp"

namespace mxhw::gen {
namespace {

std::int64_t greatest_significand(int mantissa_bits) { return (2 << mantissa_bits) - 1; }

Bundle described_term(const Expr& sign, const Expr& magnitude, const Expr& exponent, const Expr& takes_part) {
  return {{"sign", described(sign, "the term's sign")},
          {"magnitude", described(magnitude, "its magnitude, not normalised")},
          {"exponent", described(exponent, "its nominal exponent, less what all the terms share")},
          {"takes_part", described(takes_part, "its exponent counts")}};
}

Expr add_scale_exponents(Module& cell, const ScaleValue& a, const ScaleValue& b) {
  return cell.wire("scale_exponent", described(a.exponent + b.exponent, "the sum of the scales' exponents"));
}

Terms product_terms(Module& cell, const Config& config, Feed a, Feed b) {
  const Expr has_nan = a.elements.extract("nan").mapped() | b.elements.extract("nan").mapped();
  Module lane =
      cell.instantiate("lane", "multiplies one pair of elements' significands, and adds their binades",
                       Part::multipliers, block_size(config.block_size));
  const Bundle x = input_items(lane, "a_", a.elements);
  const Bundle y = input_items(lane, "b_", b.elements);
  const Expr sign = lane.wire("is_negative", (x.at("sign") ^ y.at("sign")) & sign_counts(config, x, y));
  const Expr magnitude = multiply(lane, "product", x.at("significand"), y.at("significand"));
  const Expr exponent = lane.wire("binades", x.at("binade") + y.at("binade"));
  const Product specials = special_product(lane, x, y, sign);
  return {outputs(lane, described_term(sign, magnitude, exponent, are_nonzero(x) & are_nonzero(y))),
          add_scale_exponents(cell, ScaleValue::from(a.scale), ScaleValue::from(b.scale)),
          block_status(cell, lane, specials, has_nan)};
}

Terms group_terms(Module& cell, const Config& config, const Feed& a, const Feed& b) {
  const TermShape shape(config);
  Config of_group = config;
  of_group.block_size = detail::accumulator_of(config).step.group;
  const Expr scale_exponent = add_scale_exponents(cell, ScaleValue::from(a.scale), ScaleValue::from(b.scale));
  Module group = cell.instantiate("part", "makes one term from a group of a block's products", Part::tree,
                                  named("GROUPS", shape.a_beat, "of products in a block"));
  const auto take = [&](const std::string& prefix, Bundle elements) {
    elements.erase("nan");
    elements = input_items(group, prefix, elements);
    elements["nan"] = 0;  // FP4 has none
    return elements;
  };
  const Bundle x = take("a_", a.elements);
  const Bundle y = take("b_", b.elements);
  const ScaleValue a_scale = ScaleValue::from(inputs(group, "a_scale_", a.scale));
  const ScaleValue b_scale = ScaleValue::from(inputs(group, "b_scale_", b.scale));
  const Expr sum =
      times_significands(group, "weigh", of_group, sum_products(group, of_group, x, y).sum, a_scale, b_scale);
  const Expr sign = sum.is_negative();
  const Expr magnitude =
      group.wire("absolute", wrapping_add(sum.low(width_of({0, shape.greatest_magnitude})) ^ sign, sign));
  group.comment("A group whose products cancel still takes part.");
  const Expr takes_part =
      group.wire("has_product", any(are_nonzero(x) & are_nonzero(y)) & any(a_scale.significand()) &
                                    any(b_scale.significand()));
  return {outputs(group,
                  described_term(sign, magnitude, group.input("scale_exponent", scale_exponent), takes_part)),
          0,
          {}};
}

}  // namespace

TermShape::TermShape(const Config& config) {
  const detail::StepSpec step = detail::accumulator_of(config).step;
  a_beat = config.block_size / step.group;
  greatest_magnitude = step.group;
  bias = unit_exponent_at_code_zero(config);
  for (const OperandSpec& operand : {detail::operand_a(config), detail::operand_b(config)}) {
    const Format& format = operand.format;
    greatest_magnitude *= greatest_significand(format.mantissa_bits);
    if (step.counts_elements()) {
      fraction_bits += format.mantissa_bits;
      --bias;  // a binade counts from 1
    } else {
      greatest_magnitude <<= format.emax() - format.mantissa_bits - format.unit_exponent();
      greatest_magnitude *= greatest_significand(operand.scale.mantissa_bits);
      fraction_bits += operand.scale.mantissa_bits - format.unit_exponent();
    }
  }
  bias += fraction_bits;
}

Terms make_terms(Module& cell, const Config& config, const Feed& a, const Feed& b) {
  return detail::accumulator_of(config).step.counts_elements() ? product_terms(cell, config, a, b)
                                                               : group_terms(cell, config, a, b);
}

}  // namespace mxhw::gen
