#include "gen/arith/greatest.hpp"

#include <fmt/format.h>

namespace mxhw::gen {

// One bit at a time from the top, over all items at once: a few gates a bit, where a tree needs a comparator
// and a mux.
Greatest find_greatest(Module& module, const std::string& name, const Expr& vector, const Expr& items,
                       const Expr& entrants, int lsb, int width) {
  if (count_of(items) == 1) return {module.wire("greatest", vector.slice(lsb, width) & entrants), entrants};
  std::vector<Expr> columns;
  columns.reserve(width);
  for (int bit = 0; bit < width; ++bit)
    columns.push_back(module.column(fmt::format("{}_bit{}", name, bit), vector, items, lsb + bit));
  module.comment(
      "Find the greatest a bit at a time, from the top: racingN marks the values that equal it down to bit "
      "N.");
  Expr racing = entrants;
  std::vector<Expr> top_down;
  for (int bit = width - 1; bit >= 0; --bit) {
    const Expr has_one = module.wire(fmt::format("greatest{}", bit), any(racing & columns[bit]));
    racing = module.wire(fmt::format("racing{}", bit), racing & (columns[bit] | ~has_one));
    top_down.push_back(has_one);
  }
  return {module.wire("greatest", concat(top_down)), racing};
}

}  // namespace mxhw::gen
