#include "gen/engine/pipelines.hpp"

#include <bit>

#include "gen/build.hpp"
#include "gen/engine/finish.hpp"
#include "gen/generate.hpp"
#include "gen/units/quant.hpp"
#include "model/spec/encoder.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/engine_shape.hpp"

namespace mxhw::gen {
namespace {

using detail::EngineShape;
using detail::rotation_bits;

constexpr int sign_and_exponent = 9;
constexpr int flag_bits = 8;
constexpr int format_bits = 3;

int levels_of(int values) { return std::countr_zero(static_cast<unsigned>(values)); }

Port input(const std::string& name, int bits, const std::string& meaning, int items = 1) {
  return {name, bits * items, true, false, false, items, meaning};
}

Port output(const std::string& name, int bits, const std::string& meaning, int items = 1) {
  return {name, bits * items, false, false, false, items, meaning};
}

// In the recipes below, `block_size` is the values that come at once.
void describe_align(Module& top, const Config& quant) {
  const Expr top_field = top.top_input("in_top");
  top.top_output("out_words", align_and_add(top, {top.top_input("in_values"), rotation_bits - 1},
                                            quant.block_size, top_field));
  top.top_output("out_top", top_field);
}

void describe_refloat(Module& top, const Config& quant) {
  const FloatBlock exact = sums_to_floats(top, top.top_input("in_words"), quant.block_size,
                                          top.top_input("in_top"), top.top_input("in_as_weights"));
  const int dropped = std::max(exact.fraction_bits - deciding_fraction_bits(quant), 0);
  top.comment("The bits that can change neither an element nor the scale become one sticky bit.");
  const int width = exact.fraction_bits + sign_and_exponent;
  std::vector<Expr> top_down;
  for (int lane = quant.block_size - 1; lane >= 0; --lane) {
    const Expr value = exact.values.slice(lane * width, width);
    top_down.push_back(top.wire("kept" + std::to_string(lane),
                                concat({value.from(dropped + 1), any(value.low(dropped + 1))})));
  }
  top.top_output("out_values", concat(top_down));
}

void describe_scale(Module& top, const Config& quant) {
  const Expr greatest = top.top_input("in_greatest");
  const FormatChoice choice(top, detail::operand_a(quant), "");
  const ChosenScale scale = choose_scale(
      top, quant, choice,
      {described(concat({zeros(1), greatest}), "the block's greatest magnitude"), greatest.width() - 8});
  top.top_output("out_choice",
                 concat({scale.stored.status.flags(),
                         as_unsigned(resize(scale.stored.value, detail::scale_of(quant).bits())),
                         as_unsigned(resize(scale.code, 8)), scale.fraction}));
}

void describe_round(Module& top, const Config& quant) {
  const detail::ScaleSpec spec = detail::scale_of(quant);
  const Expr told = top.top_input("in_choice");
  const Expr flags = told.top(flag_bits);
  const Expr stored = told.slice(spec.mantissa_bits + 8, spec.bits());
  const ChosenScale scale{{stored, {.nan = described(flags[0], "the block's scale is NaN")}},
                          told.slice(spec.mantissa_bits, 8),
                          told.low(spec.mantissa_bits)};
  const FormatChoice choice(top, detail::operand_a(quant), "");
  top.top_output("out_elems", round_values(top, quant, choice, top.top_input("in_values"), scale));
  top.top_output("out_scale", stored);
  top.top_output("out_flags", flags);
}

Config clocked_as(const Config& other, int stages) {
  Config config;
  config.stages = stages;
  config.reset = other.reset;
  config.clock_gating = other.clock_gating;
  config.mapping = other.mapping;
  return config;
}

Hierarchy pipeline(Blueprint blueprint, Config config, int stages, int values) {
  config.stages = stages;
  config.idle_gating = false;
  std::vector<Port> control = ports(Unit::adjust, clocked_as(config, stages));
  std::erase_if(control, [](const Port& port) { return !port.is_control; });
  blueprint.ports.insert(blueprint.ports.begin(), control.begin(), control.end());
  config.block_size = values;
  return build_pipeline(blueprint, config);
}

}  // namespace

int kept_float_bits(const Config& engine) {
  const int exact = engine.rotate ? rotation_bits + levels_of(engine.block_size) - 1 : 23;
  return sign_and_exponent + std::min(exact, deciding_fraction_bits(detail::engine_quant(engine)));
}

int scale_choice_bits(const Config& engine) {
  const detail::ScaleSpec scale = detail::scale_of(detail::engine_quant(engine));
  return flag_bits + scale.bits() + 8 + scale.mantissa_bits;
}

std::vector<Hierarchy> build_engine_pipelines(const Config& engine, const std::string& name) {
  const EngineShape shape(engine);
  const Config tile = detail::engine_tile(engine);
  const Config quant = detail::engine_quant(engine);
  const detail::OperandSpec made = detail::operand_a(quant);
  const int lanes = shape.quant_lanes;
  const int kept = kept_float_bits(engine);
  const Port format =
      input("format", format_bits, "the index of the elements' format among " + made.format_names());
  const std::string choice = "the block's flags, its stored scale, that scale's E8M0 code and its fraction";
  Config adjust = clocked_as(tile, shape.adjust_stages);
  adjust.block_size = lanes;
  adjust.in_type = engine.in_type;

  std::vector<Hierarchy> all{build_netlists(Unit::array, tile, name + "_tile"),
                             build_netlists(Unit::adjust, adjust, name + "_adjust")};
  all.push_back(pipeline(
      {name + "_finish",
       "applies the global scales, the bias and the ReLU to sums",
       {input("in_sums", 32, "of one row, in FP32", tile.ports), input("in_bias", 32, "in FP32; -0 for none"),
        input("a_global_scale", 32, "in FP32, if the weights are NVFP4"),
        input("b_global_scale", 32, "the same for the tokens"),
        input("in_relu", 1, "a negative result is to be 0"),
        input("in_bf16", 1, "the results are to be rounded to BF16"),
        output("out_data", 32, "FP32, or BF16 in the lower half", tile.ports)},
       Part::conversion,
       describe_finish},
      tile, shape.finish_stages, engine.block_size));
  all.push_back(pipeline(
      {name + "_scale",
       "chooses a block's scale",
       {input("in_greatest", kept - 1, "the block's greatest magnitude: an exponent field over a fraction"),
        input("base", 8, "the E8M0 code of field 0, if the scale has one"), format,
        output("out_choice", scale_choice_bits(engine), choice)},
       Part::scale_path,
       describe_scale},
      quant, shape.scale_stages, 1));
  all.push_back(pipeline(
      {name + "_round",
       "rounds some of a block's values to elements",
       {input("in_values", kept, "floats", lanes), input("in_choice", scale_choice_bits(engine), choice),
        format, output("out_elems", made.element_bits(), "their elements", lanes),
        output("out_scale", made.scale.bits(), "the block's stored scale"),
        output("out_flags", flag_bits, "the block's flags")},
       Part::conversion,
       describe_round},
      quant, shape.round_stages, lanes));
  if (!engine.rotate) return all;

  const std::string top_field = "the block's greatest exponent field";
  all.push_back(pipeline(
      {name + "_align",
       "puts some of a block's values on its fixed point, and transforms them",
       {input("in_values", sign_and_exponent + rotation_bits - 1, "floats", lanes),
        input("in_top", 8, top_field),
        output("out_words", rotation_bits + 1 + levels_of(lanes), "sums, in two's complement", lanes),
        output("out_top", 8, top_field)},
       Part::conversion,
       describe_align},
      quant, shape.align_stages, lanes));
  all.push_back(pipeline(
      {name + "_refloat",
       "makes floats of some of a rotated block's sums",
       {input("in_words", rotation_bits + 1 + levels_of(engine.block_size), "sums, in two's complement",
              lanes),
        input("in_top", 8, top_field), input("in_as_weights", 1, "they are divided by the block's size"),
        output("out_values", kept, "floats, whose last bit is sticky", lanes)},
       Part::conversion,
       describe_refloat},
      quant, shape.refloat_stages, lanes));
  return all;
}

}  // namespace mxhw::gen
