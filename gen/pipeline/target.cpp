#include "gen/pipeline/target.hpp"

#include <algorithm>
#include <cmath>

namespace mxhw::gen {
namespace {

double levels(int inputs) { return std::log2(std::max(inputs, 1)); }

}  // namespace

// Mapped for area, an incrementer is as slow as an adder, and a long adder partly ripples.
double DelayModel::adder(int width) const {
  return xor_gate + 0.7 * std::max(levels(width) - 1.5, 0.0) + 0.29 * std::sqrt(std::max(width - 14, 0));
}

double DelayModel::through(const Expr& operation, std::size_t operand) const {
  const int inputs = operation->operands[operand].width();
  switch (operation->op) {
    case Op::bit_and:
    case Op::bit_or:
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
      return adder(inputs);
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
double DelayModel::load(int loads) const { return buffer * levels(loads); }

Target target_for(int stages, int loop_steps) {
  if (stages > 5 || loop_steps > 2) return {.adder = AdderStyle::segmented};
  return {.adder = stages > 2 ? AdderStyle::carry_select : AdderStyle::compact};
}

}  // namespace mxhw::gen
