#include "gen/pipeline/reads.hpp"

namespace mxhw::gen {
namespace {

void collect(const DelayModel& delays, const Expr& x, double delay, int loads, std::vector<Read>& reads) {
  if (x->op == Op::wire) reads.push_back({static_cast<int>(x->value), x->lsb, x.width(), delay, loads});
  for (std::size_t i = 0; i < x->operands.size(); ++i) {
    const bool spreads = x->op == Op::repeat || (x->op == Op::mux && i == 0);
    const Expr& operand = x->operands[i];
    const int spread = spreads ? x.width() * (x->op == Op::mux ? 2 : 1) : 1;
    const bool passes_loads = operand->op == Op::wire || operand->op == Op::invert;
    collect(delays, operand, delay + delays.through(x, i) + (passes_loads ? 0 : delays.fanout(spread)),
            passes_loads ? loads * spread : 1, reads);
  }
}

}  // namespace

std::vector<Read> reads_of(const Expr& x, const DelayModel& delays) {
  std::vector<Read> reads;
  if (x) collect(delays, x, 0, 1, reads);
  return reads;
}

}  // namespace mxhw::gen
