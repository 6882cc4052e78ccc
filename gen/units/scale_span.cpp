// scale-span: the least and greatest code of a run, and the base and width that follow from them.
#include "gen/units/scale.hpp"
#include "gen/units/sequencer.hpp"
#include "gen/units/units.hpp"

namespace mxhw::gen {
namespace {

// The bits needed to write x, but at least one.
Expr bit_length(const Expr& x) {
  Expr length = 1;
  for (int bit = 1; bit < x.width(); ++bit) length = mux(x[bit], bit + 1, length);
  return length;
}

}  // namespace

void build_scale_span(Module& top, const Config& config) {
  const ScaleSpec scale = detail::scale_of(config);
  const Sequence sequence = sequence_runs(top, {});
  const Expr code = top.top_data("in_code");
  top.comment("Zero blocks and NaNs are no part of the span.");
  const Expr counts = top.wire("is_in_span", ~top.top_data("in_zero") & ~all(code));

  const Expr lo_register = top.loop_register("lo", 8, "the least code so far, or 255");
  const Expr hi_register = top.loop_register("hi", 8, "the greatest code so far, or 0");
  top.comment("A run starts from lo = 255 and hi = 0, which its first code replaces.");
  const Expr lo_so_far = top.wire("lo_so_far", lo_register | sequence.is_first);
  const Expr hi_so_far = top.wire("hi_so_far", hi_register & ~sequence.is_first);
  const Expr lo_or_none =
      top.close(lo_register, top.wire("lo_d", mux(counts & less(code, lo_so_far), code, lo_so_far)));
  const Expr hi =
      top.close(hi_register, top.wire("hi_d", mux(counts & less(hi_so_far, code), code, hi_so_far)));

  top.comment(
      "With no such block, lo reads as 0. b_min is the length of the greatest field that the span needs.");
  const Expr lo = top.wire("least", lo_or_none & ~all(lo_or_none));
  const Expr needed = top.wire("needed_field", within(hi - lo + (config.scale_nan ? 1 : 0), {0, 255}));
  Expr base = 0;
  if (scale.has_base()) {
    base = config.anchor == Anchor::top ? maximum(lo, top.wire("from_top", hi - top_field(scale))) : lo;
    base = limited_base(top, "limited_base", top.wire("anchored", base), scale);
  }
  top.top_output("out_base", base);
  top.top_output("out_b_min", top.wire("b_min", bit_length(needed)));
  top.top_output("out_lo", lo);
  top.top_output("out_hi", hi);
}

}  // namespace mxhw::gen
