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

Expr block_limit(int max_blocks) {
  return named("MAX_BLOCKS", max_blocks, "the longest run whose sum cannot overflow");
}

Expr has_too_many_blocks(Module& module, int max_blocks, const Expr& accepted, const Expr& is_last,
                         const Expr& has_two) {
  const Expr blocks = module.control_register("blocks_q", width_of({0, max_blocks}),
                                              "the blocks of this run so far, up to MAX_BLOCKS");
  const Expr with_these = module.wire("blocks", blocks + concat({has_two, ~has_two}));
  Expr is_over = module.wire("is_over", described(less(block_limit(max_blocks), with_these),
                                                  "the run has more blocks than MAX_BLOCKS"));
  const Expr counted = mux(is_over, block_limit(max_blocks), with_these.low(blocks.width()));
  module.close(blocks, mux(accepted, counted & ~is_last, blocks));
  return is_over;
}

Expr is_too_long(Module& module, const RunShape& shape, const Expr& accepted, const Expr& is_last) {
  const int max_blocks = shape.max_blocks;
  if (max_blocks == 0) return 0;
  if (!shape.has_two_blocks.is_zero()) {
    return has_too_many_blocks(module, max_blocks, accepted, is_last,
                               module.input("has_two_blocks", shape.has_two_blocks));
  }
  const Expr beats = module.control_register("beats_q", width_of({0, max_blocks}),
                                             "the beats of this run so far, up to MAX_BLOCKS");
  const Expr limit = block_limit(max_blocks);
  module.comment("The count never passes the limit, so only the limit's own ones need a test.");
  Expr is_full = module.wire(
      "is_full", described(equal(beats & limit, limit), "the run has more beats than MAX_BLOCKS"));
  module.close(beats, mux(accepted & is_last, 0, (beats + (accepted & ~is_full)).low(beats.width())));
  return is_full;
}

// Where a drain is, at the input.
struct Drain {
  Expr starts;     // its first beat of results starts down the pipeline
  Expr continues;  // a later one does
  Counter group;
  Counter run;
  Expr is_final;
};

// What moves the accumulators' loop, and what is in it.
struct Loop {
  Expr steps;
  Expr occupied;
  Expr is_filled;  // the run whose results start had a beat
  Expr shows = 0;
};

Expr occupancy_register(Module& module, int interleave) {
  return module.control_register(
      "occupied_q", interleave,
      interleave == 1 ? "a run has begun"
                      : "which places in the accumulators' loop hold a sum; the highest is added to next");
}

Expr after_step(Module& module, const Expr& occupied, const Expr& steps, const Expr& accepted) {
  const Expr turned = mux(steps, concat({occupied.low(occupied.width() - 1), accepted}), occupied);
  return module.wire("occupied", occupied.width() > 1 ? turned : accepted | occupied);
}

// The loop also turns during a drain, to bring the next run's sums into the register that is read.
Loop turn_in_drain(Module& module, const RunShape& shape, const Expr& accepted, const Expr& emits,
                   const Drain& drain) {
  const Expr turns = shape.interleave > 1 ? drain.continues & ~any(drain.group.value) : Expr(0);
  const Expr steps = module.wire("is_step", accepted | turns);
  const Expr occupied = occupancy_register(module, shape.interleave);
  const Expr stepped = after_step(module, occupied, steps, accepted);
  module.close(occupied, stepped & ~(emits & drain.is_final));
  return {steps, occupied, shape.interleave > 1 ? stepped.top(1) : Expr(1)};
}

// The finished sums leave the loop one a clock, ahead of the next run's, whether or not its beats come.
Loop flush_ahead(Module& module, const RunShape& shape, const Expr& accepted, const Expr& emits,
                 const Drain& drain) {
  const Expr occupied = occupancy_register(module, shape.interleave);
  const Expr stepped = after_step(module, occupied, accepted, accepted);
  module.close(occupied, stepped & ~drain.starts);
  if (shape.interleave == 1) return {accepted, occupied, 1, drain.starts};

  std::vector<Expr> top_down{drain.starts};
  for (int beat = 1; beat < shape.interleave; ++beat) {
    top_down.insert(top_down.begin(), drain.continues & equal(drain.run.value, beat / shape.groups) &
                                          equal(drain.group.value, beat % shape.groups));
  }
  module.comment(
      "On beat n of a drain the loop's registers above n load, which brings run n's sums to the last. The "
      "next run's beats are all below.");
  const Expr shows = module.wire("drain_beat", concat(top_down));
  std::vector<Expr> steps;
  for (int place = shape.interleave - 1; place >= 0; --place)
    steps.push_back(accepted | any(shows.slice(1, place)));
  const Expr unsent = module.control_register(
      "filled_q", shape.interleave, "which of the draining runs had a beat; the highest leaves next");
  const Expr filled = module.wire("filled_runs", mux(drain.starts, stepped, unsent));
  module.close(unsent,
               mux(emits & drain.group.is_at_end, concat({filled.low(shape.interleave - 1), 0}), filled));
  return {concat(steps), occupied, filled.top(1), shows};
}

}  // namespace

Sequence sequence_runs(Module& top, const RunShape& shape) {
  Module module =
      top.instantiate("sequencer", "tells a run's first beat, and paces its results", Part::control);
  const Expr is_valid = module.input("in_valid", top.top_input("in_valid"));
  const Expr is_last = module.input("in_last", top.top_input("in_last"));
  const Expr has_credit = module.input("has_credit", top.has_credit());
  const bool drains = shape.groups * shape.interleave > 1;

  if (drains) {
    module.explain(
        shape.overlaps_drain
            ? "After a run's last beat it starts one beat of results on every clock, beside the next run's "
              "input. A run that ends before they are done waits, and so does the input."
            : "After a run's last beat it takes no input, and sends an empty beat down the pipeline for each "
              "further beat of results.");
  }
  const Expr draining =
      drains ? module.control_register("draining_q", 1, "results of the last run are still to start")
             : Expr(0);
  const Expr waiting = shape.overlaps_drain ? module.control_register(
                                                  "waiting_q", 1, "a whole run waits for that drain to end")
                                            : Expr(0);
  const Expr is_busy = shape.overlaps_drain ? waiting : draining;
  const Expr accepted = module.wire("accepted", is_valid & ~is_busy & has_credit);
  Drain drain{accepted & is_last, draining & has_credit, {}, {}, {}};
  if (shape.overlaps_drain) {
    const Expr has_ended = module.wire("has_ended", drain.starts | waiting);
    drain.starts = module.wire("drain_starts", has_ended & ~draining & has_credit);
    module.close(waiting, has_ended & ~drain.starts);
  }
  const Expr emits = module.wire("has_result", drain.starts | drain.continues);
  drain.group = counter(module, "group",
                        named("LAST_GROUP", shape.groups - 1, "a group is the cells that leave in one beat"),
                        emits, "the group of cells whose results start next");
  drain.run = counter(module, "run", named("LAST_RUN", shape.interleave - 1, "of those that take turns"),
                      emits & drain.group.is_at_end, "the interleaved run whose results start next");
  drain.is_final = module.wire("is_final", drain.group.is_at_end & drain.run.is_at_end);
  if (drains) module.close(draining, (emits & ~drain.is_final) | (draining & ~has_credit));
  const Loop loop =
      (shape.overlaps_drain ? flush_ahead : turn_in_drain)(module, shape, accepted, emits, drain);
  const Expr too_long = is_too_long(module, shape, accepted, is_last);

  Sequence sequence;
  sequence.is_first = module.output("first", described(~loop.occupied.top(1), "this beat starts its run"));
  sequence.holds =
      drains ? module.output("beat", described(accepted, "this is a beat of input, not of the drain"))
             : Expr(1);
  sequence.group = top.hand_off(
      "group",
      module.output("group", described(drain.group.value, "the group of cells whose results leave")));
  sequence.is_occupied = top.hand_off(
      "filled", module.output("filled", shape.hides_sums
                                            ? described(loop.is_filled & emits,
                                                        "results leave, of a run that had a beat")
                                            : described(loop.is_filled, "the run that leaves had a beat")));
  sequence.is_final = top.hand_off(
      "is_final", module.output("ends", described(drain.is_final, "this is the last beat of results")));
  sequence.too_long = top.hand_off("too_long", module.output("too_long", too_long), sequence.holds);
  if (shape.overlaps_drain) {
    sequence.run = top.hand_off(
        "run", module.output("run", described(drain.run.value, "the interleaved run whose results leave")));
    sequence.shows = top.hand_off(
        "shows",
        module.output("shows",
                      described(loop.shows, "bit n: the accumulators show the finished sums of run n")));
  }
  const Expr emitted = module.output("emits", described(emits, "a beat of results starts down the pipeline"));
  const Expr busy = module.output("busy", described(is_busy, "no input can be accepted"));
  top.drive_handshake(emitted, busy,
                      module.output("steps", described(loop.steps, "the accumulators take this beat")));
  return sequence;
}

}  // namespace mxhw::gen
