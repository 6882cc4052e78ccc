#include "gen/pipeline/target.hpp"

#include <algorithm>
#include <cmath>

namespace mxhw::gen {
namespace {

constexpr DelayModel for_timing{
    .gate = 0.11, .xor_gate = 0.16, .mux_gate = 0.17, .buffer = 0.05, .carries_ripple = false};

double levels(int inputs) { return std::log2(std::max(inputs, 1)); }

}  // namespace

// Mapped for area, an incrementer is as slow as an adder, and a long adder partly ripples.
double DelayModel::adder(int width) const {
  if (!carries_ripple) return 0.2 + 0.22 * levels(width);
  return xor_gate + 0.7 * std::max(levels(width) - 1.5, 0.0) + 0.29 * std::sqrt(std::max(width - 14, 0));
}

double DelayModel::through(const Expr& operation, std::size_t operand) const {
  const int inputs = operation->operands[operand].width();
  switch (operation->op) {
    case Op::bit_or: {
      // Mapped for timing, it often shares a cell with the gate before.
      const Op before = operation->operands[operand]->op;
      return !carries_ripple && (before == Op::bit_and || before == Op::bit_or) ? 0.6 * gate : gate;
    }
    case Op::bit_and:
      return gate;
    case Op::bit_xor:
      return xor_gate;
    case Op::any:
    case Op::all:
      return gate * (0.5 + 0.7 * levels(inputs));
    case Op::mux:
      return mux_gate;
    case Op::add:
    case Op::subtract:
      return !carries_ripple && width_of(operation->operands[1].range()) == 1
                 ? xor_gate + 0.1 * levels(inputs)
                 : adder(inputs);
    case Op::less:
      return gate * (1 + 1.5 * levels(inputs));
    case Op::equal:
      return xor_gate + 0.5 * gate * levels(inputs);
    case Op::constant:
    case Op::wire:
    case Op::concat:
    case Op::repeat:
    case Op::invert:
      break;
  }
  return 0;
}

double DelayModel::fanout(int loads) const { return buffer * std::max(levels(loads) - 1.5, 0.0); }
// Mapped for timing, a reader with few loads of its own does not wait behind the others.
double DelayModel::load(int all_loads, int own_loads) const {
  return buffer * levels(carries_ripple ? all_loads : std::min(all_loads, 2 * own_loads));
}

double gates_of(const Expr& operation) {
  const int inputs = operation->operands.empty() ? 0 : operation->operands.back().width();
  switch (operation->op) {
    case Op::bit_and:
    case Op::bit_or:
    case Op::any:
    case Op::all:
      return 0.6 * inputs;
    case Op::bit_xor:
    case Op::equal:
      return 1.5 * inputs;
    case Op::mux:
    case Op::less:
      return 2.5 * inputs;
    case Op::add:
    case Op::subtract:
      return (width_of(operation->operands[1].range()) == 1 ? 3.5 : 5 + levels(inputs)) * inputs;
    case Op::constant:
    case Op::wire:
    case Op::concat:
    case Op::repeat:
    case Op::invert:
      break;
  }
  return 0;
}

double gates_of_flip_flop(bool has_enable) { return has_enable ? 9 : 6.75; }

std::vector<Target> targets_for(Mapping mapping, int stages, int loop_steps) {
  const DelayModel delays = mapping == Mapping::area ? DelayModel{} : for_timing;
  if (stages <= 2 && loop_steps <= 2)
    return {{delays, mapping == Mapping::area ? AdderStyle::compact : AdderStyle::quick}};
  return {{delays, AdderStyle::quick}, {delays, AdderStyle::segmented}};
}

}  // namespace mxhw::gen
