// A GPU's sum, which takes several terms in a step and never rounds up: see docs/reference/arithmetic.md.
#include <fmt/format.h>

#include <algorithm>

#include "gen/arith/bit_heap.hpp"
#include "gen/arith/greatest.hpp"
#include "gen/arith/shifter.hpp"
#include "gen/units/accumulator.hpp"
#include "gen/units/terms.hpp"
#include "model/spec/accumulator.hpp"

namespace mxhw::gen {
namespace {

constexpr int fp32_fraction_bits = 23;

// What a step adds up.
struct Step {
  Expr start;  // in FP32
  Bundle terms;
};

class SteppingAccumulator : public AccumulatorDesign {
 public:
  explicit SteppingAccumulator(const Config& config)
      : step_(detail::accumulator_of(config).step), shape_(config) {}

  bool holds_fp32() const override { return true; }

  std::string description() const override {
    return "adds terms to an FP32 sum a step at a time, as a GPU does";
  }

  Bundle step(Module& module, const Addend& addend) const override {
    module.explain(
        fmt::format("A step takes the sum so far and {} terms. Each is cut toward zero {} bits below the "
                    "greatest of their "
                    "nominal exponents, and their exact sum is cut toward zero to FP32.",
                    step_.terms, step_.window));
    const Expr total = module.loop_register("acc", 32, "the run's sum, in FP32");
    const Expr so_far =
        module.wire("acc_so_far", addend.start.is_zero() ? total & ~addend.is_first
                                                         : mux(addend.is_first, addend.start, total));
    const Step step = gather(module, addend, so_far);
    const Float c = unpack_float(module, "c", step.start);
    const Expr exponent = common_exponent(module, c, step.terms, addend.scale);
    const Result sum = to_fp32(module, add_cut(module, c, step.terms, addend.scale, exponent), exponent);

    module.comment("An infinity stays in the sum, and a NaN beside it.");
    const Expr is_infinite = module.wire("c_is_infinite", all(c.exponent));
    const Expr positive =
        module.wire("has_pos_inf", addend.status.positive_infinity | (is_infinite & ~c.sign));
    const Expr negative =
        module.wire("has_neg_inf", addend.status.negative_infinity | (is_infinite & c.sign));
    const Expr start = resize(addend.start, 32);
    const Expr starts_from_nan =
        addend.is_first & all(start.slice(fp32_fraction_bits, 8)) & any(start.low(fp32_fraction_bits));
    const Expr infinities_meet = addend.status.positive_infinity.is_zero() ? Expr(0) : positive & negative;
    Addend only_nan = addend;
    only_nan.status = {.nan =
                           module.wire("meets_nan", addend.status.nan | starts_from_nan | infinities_meet)};
    Bundle state = keep_status(module, only_nan);
    const Expr next = float_word(negative | (sum.sign & ~positive), sum.magnitude.bits, 0,
                                 module.wire("is_infinite", positive | negative | sum.magnitude.is_huge));
    state["total"] = module.close(total, module.wire("acc_d", next));
    return state;
  }

  Result read_out(Module& /*module*/, const Bundle& state, const Expr& /*bases*/) const override {
    const Expr& total = state.at("total");
    return {total.top(1), {total.low(31), all(total.slice(fp32_fraction_bits, 8))}};
  }

 private:
  Expr term_count() const { return named("TERMS", step_.terms, "in a step"); }
  int item_width(const Expr& vector) const { return vector.width() / step_.terms; }
  int term_width() const {
    return width_of({0, shape_.greatest_magnitude}) + step_.window - shape_.fraction_bits;
  }
  int floor() const { return step_.floor + e8m0_bias; }

  // A step of several beats is taken again at each of them, with the terms that have come. So the sum is
  // right wherever a run ends.
  Step gather(Module& module, const Addend& addend, const Expr& so_far) const {
    const int beats = step_.terms / shape_.a_beat;
    if (beats == 1) return {so_far, addend.terms};
    module.explain(
        fmt::format("A step has {} beats. Each of them takes the step again from its start, with the terms "
                    "that have come, "
                    "so the sum is right wherever a run ends.",
                    beats));
    RunRegister phase(module, "phase", width_of({0, beats - 1}), addend.is_first,
                      "the beats that this step has had");
    const Expr begins = module.wire("begins_step", ~any(phase.so_far()));
    phase.close(wrapping_add(phase.so_far(), 1));
    const Expr held = module.loop_register("step_start", 32, "the sum before this step, in FP32");
    Step step{module.wire("c", mux(begins, so_far, held)), {}};
    module.close(held, step.start);
    for (const auto& [name, fresh] : addend.terms) {
      const int width = fresh.width() * (beats - 1);
      RunRegister earlier(module, "held_" + name, width, begins, "of the step's earlier terms: " + name);
      const Expr joined =
          module.wire("step_" + name, described(concat({earlier.so_far(), fresh}), meaning_of(fresh)));
      earlier.close(joined.low(width));
      step.terms[name] = joined;
    }
    return step;
  }

  Expr bias() const {
    return named("TERM_BIAS", shape_.bias, "makes a term's nominal exponent an FP32 field");
  }

  // Biased as FP32's is.
  Expr common_exponent(Module& module, const Float& c, const Bundle& terms, const Expr& shared) const {
    const Expr& exponents = terms.at("exponent");
    const Expr greatest = find_greatest(module, "exponent", exponents, term_count(), terms.at("takes_part"),
                                        0, item_width(exponents))
                              .value;
    const Expr biased = module.wire("terms_exponent", greatest + shared + bias());
    const Expr least = named("FLOOR", floor(), "the least exponent of a step, as an FP32 field");
    const Expr floored =
        module.wire("floored", within(mux(any(terms.at("takes_part")) & less(least, biased), biased, least),
                                      {floor(), std::max<std::int64_t>(biased.range().hi, floor())}));
    const Expr c_leads = module.wire("c_leads", any(c.significand) & less(floored, c.exponent));
    return module.wire("step_exponent", mux(c_leads, c.exponent, floored));
  }

  // In units of the window's last bit.
  Expr add_cut(Module& module, const Float& c, const Bundle& terms, const Expr& shared,
               const Expr& exponent) const {
    const std::int64_t greatest_sum =
        (step_.terms * shape_.greatest_magnitude << (step_.window - shape_.fraction_bits)) +
        (std::int64_t{2} << step_.window);
    BitHeap heap(module, "col", width_of({-greatest_sum, greatest_sum}));
    explain_heaps(module, "col");
    const auto add_signs = [&](const Expr& signs, int width) {
      heap.add(signs, 0);
      heap.subtract(signs, width);
    };

    const Expr words = cut_terms(module, terms, reach_of(module, terms, shared, exponent));
    for (int bit = 0; bit < term_width(); ++bit)
      heap.add(module.column(fmt::format("term_bit{}", bit), words, term_count(), bit), bit);
    add_signs(terms.at("sign"), term_width());

    const Expr c_shift = module.wire("c_distance", within(exponent - c.exponent, {0, exponent.range().hi}));
    const Expr c_word = module.wire(
        "c_word", shift_right(module, "c_cut", c.significand, c_shift, step_.window + 1).value ^ c.sign);
    for (int bit = 0; bit < c_word.width(); ++bit) heap.add(c_word[bit], bit);
    add_signs(c.sign, c_word.width());
    return module.wire("step_sum", as_signed(heap.prefix_sum()));
  }

  // The step's exponent, counted as the terms count their own. It stops where nothing would be left of any.
  Expr reach_of(Module& module, const Bundle& terms, const Expr& shared, const Expr& exponent) const {
    const Expr whole = module.wire("whole_reach", exponent - shared - bias());
    const Expr magnitude = whole.low(width_of({0, whole.range().hi}));
    const int width = std::min(width_of({0, (1 << item_width(terms.at("exponent"))) - 1 + term_width()}),
                               magnitude.width());
    return module.wire("reach", described(magnitude.low(width) | any(magnitude.from(width)),
                                          "the step's exponent, counted as the terms count theirs"));
  }

  Expr cut_terms(Module& module, const Bundle& terms, const Expr& reach) const {
    Module align = module.instantiate("align", "cuts one term toward zero at the end of the window",
                                      Part::accumulator, term_count());
    const Expr sign = align.input_item("sign", terms.at("sign"));
    const Expr magnitude =
        align.input_item("magnitude", terms.at("magnitude")).low(width_of({0, shape_.greatest_magnitude}));
    const Expr exponent = align.input_item("exponent", terms.at("exponent"));
    const Expr distance = align.wire("distance", (align.input("reach", reach) - exponent).low(reach.width()));
    const Expr kept = shift_right(align, "cut", magnitude, distance, term_width()).value;
    return align.output("word",
                        described(kept ^ sign, "what is left of the magnitude, inverted if negative"));
  }

  // Only `is_huge` tells of an overflow.
  Result to_fp32(Module& module, const Expr& sum, const Expr& exponent) const {
    const Expr sign = sum.is_negative();
    const Expr magnitude = module.wire("magnitude", wrapping_add(sum.low(sum.width() - 1) ^ sign, sign));
    // Zeros above it keep its top bit out of the subnormals, so that it only ever moves left.
    const int width = std::max(magnitude.width(), step_.window + 2 - floor());
    const Expr limit = module.wire("longest_shift", exponent + (width - 2 - step_.window));
    const Normalised normal =
        normalise(module, "normal", resize(magnitude, width), fp32_fraction_bits + 1, limit);
    const Expr is_normal = normal.value.top(1);
    const Expr top_field = module.wire("top_field", limit + 1);
    const Expr field = module.wire("field", (top_field - normal.shift).low(top_field.width()));
    const Expr is_huge = module.wire("overflows", is_normal & (any(field.from(8)) | all(field.low(8))));
    return {module.wire("is_negative", sign & any(normal.value)),
            {concat({field.low(8) & is_normal, normal.value.low(fp32_fraction_bits)}), 0, is_huge}};
  }

  detail::StepSpec step_;
  TermShape shape_;
};

}  // namespace

std::unique_ptr<AccumulatorDesign> stepping_accumulator(const Config& config) {
  return std::make_unique<SteppingAccumulator>(config);
}

}  // namespace mxhw::gen
