#include "gen/arith/booth.hpp"

#include <fmt/format.h>

#include "gen/arith/bit_heap.hpp"

namespace mxhw::gen {

BoothDigits booth_digits(const Expr& word) {
  const Expr padded = concat({resize(as_signed(word), word.width() + word.width() % 2), 0});
  const auto every_other = [&](int first) {
    std::vector<Expr> top_down;
    for (int bit = padded.width() - 3 + first; bit >= 0; bit -= 2) top_down.push_back(padded[bit]);
    return concat(top_down).top(padded.width() / 2);
  };
  const Expr low = every_other(0);
  const Expr middle = every_other(1);
  const Expr high = every_other(2);
  return {low ^ middle, (high ^ middle) & ~(low ^ middle), high};
}

BoothRow booth_row(Module& module, const Expr& value, const BoothDigits& digits, int digit) {
  const Expr once = digits.once[digit];
  const Expr twice = digits.twice[digit];
  const Expr minus = digits.minus[digit];
  const Expr flipped = module.wire(fmt::format("flipped{}", digit), value ^ minus);
  const Expr row = (concat({flipped.top(1), flipped}) & once) | (concat({flipped, minus}) & twice);
  return {as_signed(row), minus & (once | twice)};
}

Expr multiply_signed(Module& module, const std::string& name, const Expr& word, const Expr& factor,
                     int width) {
  const BoothDigits plain = booth_digits(word);
  module.comment("Radix-4 Booth digits: each takes the factor once, twice or not at all, and may negate it.");
  const BoothDigits digits{module.wire("once", plain.once), module.wire("twice", plain.twice),
                           module.wire("minus", plain.minus)};
  BitHeap heap(module, "col", width);
  explain_heaps(module, "col");
  for (int digit = 0; digit < digits.once.width(); ++digit) {
    // The factor is positive, so a row's sign is its digit's, which is also the carry that completes a
    // negation.
    const Expr minus = digits.minus[digit];
    const Expr chosen =
        (concat({0, factor}) & digits.once[digit]) | (concat({factor, 0}) & digits.twice[digit]);
    const Expr row = module.wire(fmt::format("multiple{}", digit), chosen ^ minus);
    for (int bit = 0; bit < row.width(); ++bit) heap.add(row[bit], 2 * digit + bit);
    heap.add(minus, 2 * digit);
    heap.subtract(minus, 2 * digit + row.width());
  }
  return as_signed(module.wire(name, heap.prefix_sum()));
}

}  // namespace mxhw::gen
