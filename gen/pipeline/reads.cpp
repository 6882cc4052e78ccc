#include "gen/pipeline/reads.hpp"

#include <algorithm>
#include <cmath>

namespace mxhw::gen {
namespace {

constexpr double gate = 0.10;
constexpr double xor_gate = full_adder_delay / 2;
constexpr double mux_gate = 0.16;

double levels(int inputs) { return std::log2(std::max(inputs, 1)); }

// Mapped for area, an incrementer is as slow as an adder, and a long adder partly ripples.
double adder_delay(int width) {
  return xor_gate + 0.7 * std::max(levels(width) - 1.5, 0.0) + 0.29 * std::sqrt(std::max(width - 14, 0));
}

double delay_through(const Expr& x, std::size_t operand) {
  const int inputs = x->operands[operand].width();
  switch (x->op) {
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
      return adder_delay(inputs);
    case Op::less:
      return gate * (1 + 1.5 * levels(inputs));
    case Op::equal:
      return xor_gate + 0.5 * gate * levels(inputs);
    default:
      return 0;
  }
}

void collect(const Expr& x, double delay, int loads, std::vector<Read>& reads) {
  if (x->op == Op::wire) reads.push_back({static_cast<int>(x->value), x->lsb, x.width(), delay, loads});
  for (std::size_t i = 0; i < x->operands.size(); ++i) {
    const bool spreads = x->op == Op::repeat || (x->op == Op::mux && i == 0);
    const Expr& operand = x->operands[i];
    const int spread = spreads ? x.width() * (x->op == Op::mux ? 2 : 1) : 1;
    const bool passes_loads = operand->op == Op::wire || operand->op == Op::invert;
    collect(operand, delay + delay_through(x, i) + (passes_loads ? 0 : fanout_delay(spread)),
            passes_loads ? loads * spread : 1, reads);
  }
}

}  // namespace

double load_delay(int loads) { return 0.06 * levels(loads); }
double fanout_delay(int loads) { return 0.06 * std::max(levels(loads) - 1.5, 0.0); }

std::vector<Read> reads_of(const Expr& x) {
  std::vector<Read> reads;
  if (x) collect(x, 0, 1, reads);
  return reads;
}

}  // namespace mxhw::gen
