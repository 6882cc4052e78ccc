#include "gen/units/sequencer.hpp"

namespace mxhw::gen {
namespace {

struct Counter {
  Expr value;
  Expr is_at_end;
};

// Counts from 0 to `last` and round again.
Counter counter(Module& module, const std::string& name, const Expr& last, const Expr& enable,
                const std::string& meaning) {
  const int count = count_of(last) + 1;
  if (count == 1) return {0, 1};
  const Expr value = module.control_register(name + "_q", width_of({0, count - 1}), meaning);
  const Expr is_at_end = module.wire("is_last_" + name, equal(value, last));
  module.close(value, mux(enable, mux(is_at_end, 0, (value + 1).low(value.width())), value));
  return {value, is_at_end};
}

Expr is_too_long(Module& module, int max_blocks, const Expr& accepted, const Expr& is_last) {
  if (max_blocks == 0) return 0;
  const Expr beats = module.control_register("beats_q", width_of({0, max_blocks}),
                                             "the beats of this run so far, up to MAX_BLOCKS");
  const Expr limit = named("MAX_BLOCKS", max_blocks, "the longest run whose sum cannot overflow");
  module.comment("The count never passes the limit, so only the limit's own ones need a test.");
  Expr is_full = module.wire(
      "is_full", described(equal(beats & limit, limit), "the run has more beats than MAX_BLOCKS"));
  module.close(beats, mux(accepted & is_last, 0, (beats + (accepted & ~is_full)).low(beats.width())));
  return is_full;
}

}  // namespace

Sequence sequence_runs(Module& top, const RunShape& shape) {
  Module module =
      top.instantiate("sequencer", "tells a run's first beat, and paces its results", Part::control);
  const Expr is_valid = module.input("in_valid", top.top_input("in_valid"));
  const Expr is_last = module.input("in_last", top.top_input("in_last"));
  const bool drains = shape.groups * shape.interleave > 1;

  if (drains)
    module.explain(
        "After a run's last beat it takes no input, and sends an empty beat down the pipeline for each "
        "further beat of results.");
  const Expr draining =
      drains ? module.control_register("draining_q", 1, "results of the last run are still to start")
             : Expr(0);
  const Expr accepted = module.wire("accepted", is_valid & ~draining);
  const Expr emits = module.wire("has_result", (accepted & is_last) | draining);
  const Counter group = counter(
      module, "group", named("LAST_GROUP", shape.groups - 1, "a group is the cells that leave in one beat"),
      emits, "the group of cells whose results start next");
  const Counter run =
      counter(module, "run", named("LAST_RUN", shape.interleave - 1, "of those that take turns"),
              emits & group.is_at_end, "the interleaved run whose results start next");
  const Expr is_final = module.wire("is_final", group.is_at_end & run.is_at_end);
  if (drains) module.close(draining, emits & ~is_final);

  // The loop also turns during a drain, to bring the next run's sums into the register that is read.
  const Expr turns = shape.interleave > 1 ? draining & ~any(group.value) : Expr(0);
  const Expr steps = module.wire("is_step", accepted | turns);
  const Expr occupied = module.control_register(
      "occupied_q", shape.interleave,
      shape.interleave == 1
          ? "a run has begun"
          : "which places in the accumulators' loop hold a sum; the highest is added to next");
  const Expr turned = mux(steps, concat({occupied.low(shape.interleave - 1), accepted}), occupied);
  const Expr stepped = module.wire("occupied", shape.interleave > 1 ? turned : accepted | occupied);
  module.close(occupied, stepped & ~(emits & is_final));
  const Expr too_long = is_too_long(module, shape.max_blocks, accepted, is_last);

  Sequence sequence;
  sequence.is_first = module.output("first", described(~occupied.top(1), "this beat starts its run"));
  sequence.holds =
      drains ? module.output("beat", described(accepted, "this is a beat of input, not of the drain"))
             : Expr(1);
  sequence.group = top.hand_off(
      "group", module.output("group", described(group.value, "the group of cells whose results leave")));
  sequence.is_occupied = top.hand_off(
      "filled", module.output("filled", shape.interleave > 1
                                            ? described(stepped.top(1), "the run that leaves had a beat")
                                            : Expr(1)));
  sequence.is_final = top.hand_off(
      "is_final", module.output("ends", described(is_final, "this is the last beat of results")));
  sequence.too_long = top.hand_off("too_long", module.output("too_long", too_long), sequence.holds);
  const Expr emitted = module.output("emits", described(emits, "a beat of results starts down the pipeline"));
  const Expr busy = module.output("busy", described(draining, "no input can be accepted"));
  top.drive_handshake(emitted, busy,
                      module.output("steps", described(steps, "the accumulators take this beat")));
  return sequence;
}

}  // namespace mxhw::gen
