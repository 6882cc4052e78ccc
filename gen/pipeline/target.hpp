// What the generator assumes of the cells that a design will be mapped to.
#pragma once

#include <mxhw/config.hpp>
#include <vector>

#include "gen/expr/expr.hpp"

namespace mxhw::gen {

// Rough nanoseconds of a 130 nm library. Only their ratios matter.
struct DelayModel {
  double gate = 0.10;
  double xor_gate = 0.13;
  double mux_gate = 0.16;
  double buffer = 0.06;        // for each doubling of the load
  double flip_flop = 0.5;      // its own delay, its set-up time and its enable
  bool carries_ripple = true;  // as they do when mapped for area

  double full_adder() const { return 2 * xor_gate; }
  double adder(int width) const;
  // From an operand of an operation to its result.
  double through(const Expr& operation, std::size_t operand) const;
  // Of the buffers alone, which a few loads do not need, and of the buffers with the wires.
  double fanout(int loads) const;
  double load(int all_loads, int own_loads) const;
};

// Rough areas, in NAND gates.
double gates_of(const Expr& operation);
double gates_of_flip_flop(bool has_enable);

enum class AdderStyle {
  compact,    // the least area
  quick,      // a little more, for a shorter path
  segmented,  // in pieces that registers can stand between
};

struct Target {
  DelayModel delays{};
  AdderStyle adder = AdderStyle::compact;

  bool is_timed() const { return !delays.carries_ripple; }
  bool prefers_speed() const { return adder != AdderStyle::compact; }
};

// Those worth scheduling, the smallest first. A deep pipeline was asked for its clock rate, so it may spend
// area on faster logic.
std::vector<Target> targets_for(Mapping mapping, int stages, int loop_steps);

}  // namespace mxhw::gen
