// An IEEE FP32 sum, to which each exact block product is added with one rounding.
#include "gen/arith/float.hpp"
#include "gen/arith/shifter.hpp"
#include "gen/units/accumulator.hpp"

namespace mxhw::gen {
namespace {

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

class Fp32Accumulator : public AccumulatorDesign {
 public:
  explicit Fp32Accumulator(const Config& config) : config_(config) {}

  bool holds_fp32() const override { return true; }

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
    const Result result = add_floats(module, unpack_float(module, "acc", sum.so_far()), product);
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
