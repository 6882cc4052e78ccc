// A floating sum that never rounds, nor normalises to the left: see docs/reference/arithmetic.md.
#include <algorithm>

#include "gen/arith/rounder.hpp"
#include "gen/arith/shifter.hpp"
#include "gen/units/accumulator.hpp"

namespace mxhw::gen {
namespace {

class TruncatingAccumulator : public AccumulatorDesign {
 public:
  explicit TruncatingAccumulator(const Config& config) : config_(config) {}

  std::string description() const override { return "adds a block product to a truncating floating sum"; }

  Bundle step(Module& module, const Addend& addend) const override {
    module.explain(
        "The sum is acc * 2^acc_exponent. Bits that move off the right are dropped, and it is never "
        "normalised to the left, so it is not IEEE.");
    const Expr term = concat({addend.sum, zeros(truncate_bits)}).top(truncate_bits);
    module.comment("A zero product takes the least exponent, and so changes nothing.");
    const Expr term_exponent = module.wire("term_exponent", mux(any(addend.sum), addend.scale, 0));
    // Once the exponent is a whole significand above every term's, nothing is added and it cannot grow.
    const Range exponents{0, addend.scale.range().hi + truncate_bits};
    RunRegister mantissa(module, "acc", truncate_bits, addend.is_first,
                         "the significand of the run's sum, in two's complement");
    RunRegister exponent(module, "acc_exponent", width_of(exponents), addend.is_first,
                         "the exponent of the run's sum, without the bases");

    module.comment(
        "The one with the greater exponent leads, and the other moves right to meet it. A negative gap is "
        "inverted, not negated, which is one short, so a trailing accumulator starts one place down.");
    const Expr gap = module.wire("gap", with_range(exponent.so_far(), exponents) - term_exponent);
    const Expr term_leads = gap.is_negative();
    const Expr distance = module.wire("distance", gap.low(width_of(exponents)) ^ term_leads);
    const Expr halved = concat({mantissa.so_far().top(1), mantissa.so_far().from(1)});
    const Expr leader = module.wire("leader", mux(term_leads, term, mantissa.so_far()));
    const Expr trailer = module.wire("trailer", mux(term_leads, halved, term));
    const Expr longest = named("LONGEST_SHIFT", truncate_bits - 1, "a term that moves further counts as 0");
    const Expr is_lost =
        module.wire("is_lost", less(longest, distance) | (term_leads & equal(distance, longest)));
    const Expr aligned = shift_right(module, "aligned", trailer, distance.low(5) | is_lost, truncate_bits,
                                     trailer.top(1) & ~is_lost)
                             .value;

    module.comment("A sum that outgrows the significand is halved.");
    const Expr sum = module.wire("wide_sum", as_signed(leader) + as_signed(aligned));
    const Expr spills = module.wire("spills", sum[truncate_bits] ^ sum[truncate_bits - 1]);
    const Expr leading = module.wire("leading_exponent", mux(term_leads, term_exponent, exponent.so_far()));
    const Expr raised = module.wire("raised_exponent", (leading + 1).low(leading.width()));
    Bundle state = keep_status(module, addend);
    state["mantissa"] = as_signed(mantissa.close(mux(spills, sum.from(1), sum.low(truncate_bits))));
    state["exponent"] = with_range(exponent.close(mux(spills, raised, leading)), exponents);
    return state;
  }

  Result read_out(Module& module, const Bundle& state, const Expr& bases) const override {
    module.explain(
        "data = mantissa * 2^(exponent + bases + a constant), which is exact. What would be subnormal gives "
        "+0.");
    const Expr mantissa = state.at("mantissa");
    const Expr exponent = module.wire("based_exponent", state.at("exponent") + bases);
    const Expr top_exponent =
        exponent + (unit_exponent_at_code_zero(config_) + detail::term_bits(config_) - 2);
    const FloatMagnitude magnitude = round_to_float(module, mantissa, 0, top_exponent, Underflow::flush);
    const Expr is_kept = any(magnitude.bits.top(8)) | magnitude.overflow;
    return {module.wire("sign", mantissa.is_negative() & is_kept), magnitude};
  }

 private:
  Config config_;
};

}  // namespace

std::unique_ptr<AccumulatorDesign> truncating_accumulator(const Config& config) {
  return std::make_unique<TruncatingAccumulator>(config);
}

}  // namespace mxhw::gen
