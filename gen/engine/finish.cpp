#include "gen/engine/finish.hpp"

#include "gen/units/float_words.hpp"
#include "gen/units/status.hpp"

namespace mxhw::gen {
namespace {

Expr multiply_words(Module& parent, const std::string& name, const Expr& any_value, const Expr& any_gain) {
  Module module = parent.instantiate(name, "multiplies two FP32 values", Part::conversion);
  const Expr value = module.input("value", any_value);
  const Expr gain = module.input("gain", any_gain);
  const Kinds of_value(module, "value", value);
  const Kinds of_gain(module, "gain", gain);
  const Float first = unpack_float(module, "value", value);
  const Result product = multiply_floats(module, first, unpack_float(module, "gain", gain));
  const Expr is_nan =
      module.wire("is_nan", of_value.is_nan | of_gain.is_nan | (of_value.is_special & of_gain.is_zero) |
                                (of_value.is_zero & of_gain.is_special));
  const Expr is_infinite =
      module.wire("is_infinite", of_value.is_special | of_gain.is_special |
                                     (product.magnitude.is_huge & ~of_value.is_zero & ~of_gain.is_zero));
  return module.output("scaled",
                       described(float_word(product.sign, product.magnitude.bits, is_nan, is_infinite),
                                 "the value times the gain, in FP32"));
}

// Empty if neither operand has a global scale.
Expr global_scale(Module& top, const Config& tile) {
  const bool of_a = tile.format.has_float_scale();
  const bool of_b = tile.operand_b().format.has_float_scale();
  if (of_a && of_b)
    return multiply_words(top, "gain", top.top_input("a_global_scale"), top.top_input("b_global_scale"));
  return of_a || of_b ? top.top_input(of_a ? "a_global_scale" : "b_global_scale") : Expr();
}

Expr plus_bias(Module& lane, const Expr& any_value, const Expr& any_bias) {
  Module module = lane.instantiate("add", "adds two FP32 values", Part::conversion);
  const Expr value = module.input("value", any_value);
  const Expr bias = module.input("bias", any_bias);
  return module.output("biased", described(add_words(module, "value", value, "bias", bias),
                                           "the value plus the bias, in FP32"));
}

}  // namespace

void describe_finish(Module& top, const Config& tile) {
  const Expr gain = global_scale(top, tile);
  top.explain(
      gain
          ? "A result is its sum times the global scales, plus in_bias. Each step is rounded to nearest even."
          : "A result is its sum plus in_bias, rounded to nearest even.");
  Module lane = top.instantiate("lane", "finishes one sum", Part::conversion,
                                named("LANES", tile.ports, "sums at once"));
  Expr sum = lane.input_item("sum", top.top_input("in_sums"));
  if (gain) sum = multiply_words(lane, "multiply", sum, lane.input("gain", gain));
  const Expr biased = plus_bias(lane, sum, lane.input("bias", top.top_input("in_bias")));
  lane.comment("The one NaN is positive, so a ReLU passes it.");
  const Expr value =
      lane.wire("value", biased & ~(biased[31] & lane.input("relu", top.top_input("in_relu"))));
  const Expr rounds_up = lane.wire("rounds_up", value[15] & (any(value.low(15)) | value[16]));
  const Expr lower = mux(lane.input("bf16", top.top_input("in_bf16")), wrapping_add(value.top(16), rounds_up),
                         value.low(16));
  top.top_output("out_data", lane.output("result", described(concat({value.top(16), lower}),
                                                             "FP32, or BF16 in the lower half")));
}

}  // namespace mxhw::gen
