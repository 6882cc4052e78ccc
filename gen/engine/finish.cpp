#include "gen/engine/finish.hpp"

#include "gen/build.hpp"
#include "gen/units/float_words.hpp"
#include "gen/units/status.hpp"

namespace mxhw::gen {
namespace {

bool has_gain(const Config& tile) {
  return tile.format.has_float_scale() || tile.operand_b().format.has_float_scale();
}

Expr times_gain(Module& top, const Expr& any_sum) {
  Module module = top.instantiate("multiply", "multiplies two FP32 values", Part::conversion);
  const Expr sum = module.input("sum", any_sum);
  const Expr gain = module.input("gain", top.top_data("in_gain"));
  const Kinds of_sum(module, "sum", sum);
  const Kinds of_gain(module, "gain", gain);
  const Float first = unpack_float(module, "sum", sum);
  const Result product = multiply_floats(module, first, unpack_float(module, "gain", gain));
  const Expr is_nan =
      module.wire("is_nan", of_sum.is_nan | of_gain.is_nan | (of_sum.is_special & of_gain.is_zero) |
                                (of_sum.is_zero & of_gain.is_special));
  const Expr is_infinite =
      module.wire("is_infinite", of_sum.is_special | of_gain.is_special |
                                     (product.magnitude.is_huge & ~of_sum.is_zero & ~of_gain.is_zero));
  return module.output("scaled",
                       described(float_word(product.sign, product.magnitude.bits, is_nan, is_infinite),
                                 "the sum times the gain, in FP32"));
}

Expr plus_bias(Module& top, const Expr& any_value) {
  Module module = top.instantiate("add", "adds two FP32 values", Part::conversion);
  const Expr value = module.input("value", any_value);
  const Expr bias = module.input("bias", top.top_data("in_bias"));
  return module.output("biased", described(add_words(module, "value", value, "bias", bias),
                                           "the value plus the bias, in FP32"));
}

void describe_finish(Module& top, const Config& tile) {
  top.explain(has_gain(tile) ? "out_data = in_sum * in_gain + in_bias. Each step is rounded to nearest even."
                             : "out_data = in_sum + in_bias, rounded to nearest even.");
  const Expr sum = top.top_data("in_sum");
  const Expr biased = plus_bias(top, has_gain(tile) ? times_gain(top, sum) : sum);
  top.comment("The one NaN is positive, so a ReLU passes it.");
  const Expr value = top.wire("value", biased & ~(biased[31] & top.top_input("in_relu")));
  const Expr rounds_up = top.wire("rounds_up", value[15] & (any(value.low(15)) | value[16]));
  top.top_output("out_data", value);
  top.top_output("out_bf16", wrapping_add(value.top(16), rounds_up));
}

}  // namespace

std::vector<Port> finish_ports(const Config& tile) {
  std::vector<Port> ports = mxhw::ports(Unit::array, tile);
  std::erase_if(ports, [](const Port& port) { return !port.is_control; });
  const auto add = [&](const std::string& name, int width, const std::string& meaning) {
    ports.push_back(
        {.name = name, .width = width, .is_input = name.starts_with("in_"), .description = meaning});
  };
  add("in_sum", 32, "a sum of the tile's, in FP32");
  if (has_gain(tile)) add("in_gain", 32, "the product of the global scales, in FP32");
  add("in_bias", 32, "in FP32; -0 for none");
  add("in_relu", 1, "a negative result is to be 0");
  add("out_data", 32, "the result, in FP32");
  add("out_bf16", 16, "that, rounded to BF16");
  return ports;
}

Hierarchy build_finish(const Config& tile, const std::string& name) {
  return build_pipeline({.name = name,
                         .purpose = "applies the global scales, the bias and the ReLU to a sum",
                         .ports = finish_ports(tile),
                         .part = Part::conversion,
                         .describe = describe_finish},
                        tile);
}

}  // namespace mxhw::gen
