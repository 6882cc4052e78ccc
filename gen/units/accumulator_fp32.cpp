// An IEEE FP32 sum, to which each exact block product is added with one rounding.
#include <algorithm>

#include "gen/arith/rounder.hpp"
#include "gen/arith/shifter.hpp"
#include "gen/units/accumulator.hpp"

namespace mxhw::gen {
namespace {

// When a subtraction cancels more than one bit the operands are close, and nothing has been shifted out.
// Otherwise the result moves up one place at most. So two guard bits and a sticky bit are enough.
constexpr int guard_bits = 2;

struct Float {
  Expr sign;
  Expr exponent;  // biased, of the significand's top bit
  Expr significand;
};

// None of this depends on the sum, so it stays out of the loop.
Float normalise_product(Module& module, const Addend& addend) {
  const Expr sign = addend.sum.is_negative();
  const int width = addend.sum.width() - 1;
  const Expr magnitude = module.wire("product_magnitude", wrapping_add(addend.sum.low(width) ^ sign, sign));
  const Normalised normal = normalise(module, "product", magnitude, width, 255);
  module.comment("A zero product takes exponent 0, so that it never leads.");
  const Expr exponent = module.wire("product_exponent", mux(any(addend.sum), addend.scale - normal.shift, 0));
  return {sign, exponent, normal.value};
}

Float unpack_sum(Module& module, const Expr& word) {
  const Expr field = word.slice(23, 8);
  const Expr is_normal = module.wire("acc_is_normal", any(field));
  const Expr exponent = with_range(concat({field.from(1), field[0] | ~is_normal}), {1, 255});
  return {word.top(1), module.wire("acc_exponent", exponent), concat({is_normal, word.low(23)})};
}

Result add_floats(Module& module, const Float& sum, const Float& product) {
  const int width = std::max(sum.significand.width(), product.significand.width()) + guard_bits;
  const auto widened = [&](const Float& x) {
    return concat({x.significand, zeros(width - x.significand.width())});
  };
  module.comment(
      "The term with the greater exponent leads, and the other moves right to meet it. A negative gap is "
      "inverted, not negated, which is one short, so a trailing accumulator starts one place down.");
  const Expr gap = module.wire("gap", sum.exponent - product.exponent);
  const Expr product_leads = gap.is_negative();
  const Expr distance = module.wire("distance", gap.low(gap.width() - 1) ^ product_leads);
  const Expr leader =
      module.wire("leader", mux(product_leads, widened(product), widened(sum)).from(guard_bits));
  const Expr trailer = module.wire("trailer", mux(product_leads, widened(sum).from(1), widened(product)));
  const Expr leader_sign = module.wire("leader_sign", mux(product_leads, product.sign, sum.sign));
  const Range exponents{1, std::max(sum.exponent.range().hi, product.exponent.range().hi)};
  const Expr exponent =
      module.wire("leader_exponent", within(mux(product_leads, product.exponent, sum.exponent), exponents));
  const Shifted aligned = shift_right(module, "aligned", trailer, distance, width);

  module.comment(
      "Add or subtract the magnitudes. Where ones fell off a subtracted term, one more is taken away, so "
      "that the sticky bit always stands for a small positive remainder.");
  const Expr subtracts = module.wire("subtracts", sum.sign ^ product.sign);
  const Expr addend = module.wire(
      "addend", concat({resize(aligned.value, width + 2) ^ subtracts, subtracts & ~aligned.sticky}));
  const Expr carried = module.wire("carried", wrapping_add(concat({leader, zeros(guard_bits), 1}), addend));
  const Expr total = as_signed(carried.from(1));
  const Fp32Magnitude magnitude =
      round_to_fp32(module, total, aligned.sticky, exponent + 1, Underflow::gradual);
  const Expr sign = module.wire("sign", (leader_sign ^ total.is_negative()) & (any(total) | aligned.sticky));
  return {sign, magnitude};
}

class Fp32Accumulator : public AccumulatorDesign {
 public:
  explicit Fp32Accumulator(const Config& config) : config_(config) {}

  std::string description() const override { return "adds a block product to an FP32 sum, rounding once"; }

  Expr scale_offset(const Expr& bases) const override {
    return bases + named("EXPONENT_BIAS",
                         unit_exponent_at_code_zero(config_) + detail::term_bits(config_) - 2,
                         "makes the scales' exponents the biased exponent of a block sum's top bit");
  }

  Bundle step(Module& module, const Addend& addend) const override {
    module.explain(
        "acc <= round((first ? 0 : acc) + sum * 2^(a_exponent + b_exponent)), to nearest even, with "
        "subnormals. The exponents hold the bases and the bias.");
    const Float product = normalise_product(module, addend);
    RunRegister sum(module, "acc", 32, addend.is_first, "the run's sum, in FP32");
    const Result result = add_floats(module, unpack_sum(module, sum.so_far()), product);
    Bundle state = keep_status(module, addend, result.magnitude.overflow, result.sign);
    state["total"] = sum.close(concat({result.sign, result.magnitude.bits}));
    return state;
  }

  Result read_out(Module& /*module*/, const Bundle& state, const Expr& /*bases*/) const override {
    return {state.at("total").top(1), {state.at("total").low(31)}};
  }

 private:
  Config config_;
};

}  // namespace

std::unique_ptr<AccumulatorDesign> fp32_accumulator(const Config& config) {
  return std::make_unique<Fp32Accumulator>(config);
}

}  // namespace mxhw::gen
