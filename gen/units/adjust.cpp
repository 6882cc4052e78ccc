// adjust: (value - offset) * gain, for the inputs of a tuned layer.
#include "gen/units/counts.hpp"
#include "gen/units/float_words.hpp"
#include "gen/units/status.hpp"
#include "gen/units/units.hpp"
#include "model/spec/encoder.hpp"

namespace mxhw::gen {
namespace {

Expr less_offset(Module& lane, const Expr& any_value, const Expr& any_offset) {
  Module module = lane.instantiate("subtract", "takes the offset from a value", Part::conversion);
  const Expr value = module.input("value", any_value);
  const Expr offset = module.input("offset", any_offset);
  const Expr negated = module.wire("negated", concat({~offset.top(1), offset.low(offset.width() - 1)}));
  return module.output("difference", described(add_words(module, "value", value, "offset", negated),
                                               "the value less the offset, rounded"));
}

Expr times_channel_gain(Module& lane, const Expr& any_difference, const Expr& any_gain) {
  Module module = lane.instantiate("multiply", "multiplies a value by a gain", Part::conversion);
  const Expr difference = module.input("difference", any_difference);
  const Expr gain = module.input("gain", any_gain);
  const Kinds kinds(module, "difference", difference);
  const Expr exponent = module.wire("gain_exponent", gain.from(detail::gain_fraction_bits) +
                                                         named("BIAS_GAP", e8m0_bias - detail::gain_bias,
                                                               "the values' bias less the gain's"));
  const Result product = multiply_floats(module, unpack_float(module, "difference", difference),
                                         {0, exponent, concat({1, gain.low(detail::gain_fraction_bits)})});
  const Expr is_infinite = module.wire("is_infinite", kinds.is_special | product.magnitude.is_huge);
  return module.output("scaled",
                       described(float_word(product.sign, product.magnitude.bits, kinds.is_nan, is_infinite),
                                 "(value - offset) * gain"));
}

}  // namespace

void build_adjust(Module& top, const Config& config) {
  top.explain(
      "out_data[i] = (in_data[i] - in_offset[i]) * in_gain[i]. Each step is rounded to nearest even.");
  Module lane = top.instantiate("lane", "adjusts one value", Part::conversion, block_size(config.block_size));
  const Expr value = lane.input_item("value", top.top_data("in_data"));
  const Expr difference = less_offset(lane, value, lane.input_item("offset", top.top_data("in_offset")));
  const Expr adjusted =
      times_channel_gain(lane, difference, lane.input_item("gain", top.top_data("in_gain")));
  top.top_output("out_data", lane.output("adjusted", adjusted));
}

}  // namespace mxhw::gen
