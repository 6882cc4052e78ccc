#include "gen/arith/shifter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace mxhw::gen {
namespace {

int bit_width(std::int64_t value) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(value)));
}

// The top `width` bits of x, with zeros below if it is shorter.
Expr top_aligned(const Expr& x, int width) {
  return concat({x, zeros(std::max(width - x.width(), 0))}).top(width);
}

// The bits of x that top_aligned leaves out.
Expr left_out(const Expr& x, int width) { return x.low(std::max(x.width() - width, 0)); }

// Whether the next `step` bits are spare after the shifts so far. Every place that they could have led to is
// tested beforehand, so the answer does not wait for the wide word.
Expr foresee_spare(Module& module, const std::string& name, const Expr& significant, int step,
                   const std::vector<Expr>& shifts) {
  std::vector<Expr> places;
  for (int start = 0; start < significant.width() && places.size() < 1U << shifts.size(); start += 2 * step) {
    const Expr rest = significant.low(significant.width() - start);
    places.push_back(any(rest.top(std::min(step, rest.width()))));
  }
  Expr is_needed = module.wire(fmt::format("{}_needed{}", name, step), concat(places));
  int half = 1 << shifts.size();
  for (const Expr& shift : shifts) {
    half /= 2;
    const Expr both = top_aligned(is_needed, 2 * half);
    is_needed = module.wire(fmt::format("{}_needed{}_after{}", name, step, 2 * half * step),
                            mux(shift, both.low(half), both.top(half)));
  }
  return ~is_needed;
}

std::string explain_normaliser(const std::string& name, bool is_signed, bool has_limit, bool foresees) {
  std::string text = fmt::format(
      "Shift out {1} by powers of two: {0}_shiftN says whether to move N places, and {0}_byN is the word "
      "after that choice.",
      name, is_signed ? "spare sign bits" : "leading zeros");
  if (has_limit)
    text += fmt::format(" {}_at_limitN says that the shift so far equals the upper bits of its limit.", name);
  if (foresees)
    text += fmt::format(
        " For speed, {}_neededN tests each place where N bits could be the next to go, before the longer "
        "shifts are known.",
        name);
  return text;
}

}  // namespace

Expr or_tree(const std::vector<Expr>& words) {
  if (words.size() < 2) return words.empty() ? zeros(1) : words[0];
  const auto middle = words.begin() + static_cast<std::ptrdiff_t>((words.size() + 1) / 2);
  return or_tree({words.begin(), middle}) | or_tree({middle, words.end()});
}

Expr shift_left(Module& module, const std::string& name, const Expr& x, const Expr& amount, const Expr& below,
                const Expr& above, int width) {
  Expr word = x.low(std::min(x.width(), width));
  for (int level = 0; level < bit_width(amount.range().hi); ++level) {
    const int step = 1 << level;
    const int kept = std::min(word.width() + step, width);
    const Expr moved = concat({word, repeat(below, step)}).low(kept);
    const Expr still = concat({repeat(above, kept - word.width()), word});
    word = module.wire(fmt::format("{}_by{}", name, step), mux(amount[level], moved, still));
  }
  return concat({repeat(above, width - word.width()), word});
}

Expr place(const Expr& x, const std::vector<Placement>& placements, const Expr& fill, int width) {
  std::set<int> edges{0, width};
  for (const Placement& placement : placements) {
    edges.insert(
        {std::clamp(placement.offset, 0, width), std::clamp(placement.offset + x.width(), 0, width)});
  }
  std::vector<Expr> top_down;
  for (auto start = edges.begin(), end = std::next(start); end != edges.end(); start = end++) {
    std::vector<Expr> terms;
    std::vector<Expr> selects;
    for (const Placement& placement : placements) {
      const int lsb = *start - placement.offset;
      if (lsb < 0 || lsb >= x.width()) continue;
      terms.push_back(x.slice(lsb, *end - *start) & placement.select);
      selects.push_back(placement.select);
    }
    const Expr filler = repeat(fill & ~or_tree(selects), *end - *start);
    top_down.insert(top_down.begin(), or_tree(terms) | filler);
  }
  return concat(top_down);
}

Shifted shift_right(Module& module, const std::string& name, const Expr& x, const Expr& amount, int width,
                    const Expr& above) {
  // A shift that clears the window stands for all longer ones.
  const int levels = std::min(bit_width(amount.range().hi), bit_width(width));
  const Expr steps = module.wire(name + "_shift", amount.low(levels) | any(amount.from(levels)));
  Expr word = x.top(std::min(x.width(), width));
  Expr sticky = any(left_out(x, width));
  for (int level = 0; level < levels; ++level) {
    const int step = 1 << level;
    const Expr moved = concat({repeat(above, step), word});
    const int kept = std::min(moved.width(), width);
    sticky = module.wire(fmt::format("{}_sticky{}", name, step),
                         sticky | (steps[level] & any(left_out(moved, kept))));
    word = module.wire(fmt::format("{}_by{}", name, step),
                       mux(steps[level], moved.top(kept), top_aligned(word, kept)));
  }
  return {top_aligned(word, width), sticky};
}

Normalised normalise(Module& module, const std::string& name, const Expr& x, int keep, const Expr& limit) {
  const int levels = bit_width(std::min<std::int64_t>(x.width() - 1, limit.range().hi));
  // The limit binds only while the shift so far equals its upper bits.
  const bool can_bind = limit.range().lo < (1 << levels) - 1;
  Expr binds = can_bind ? ~any(limit.from(levels)) : zeros(1);
  Expr word = as_unsigned(x);
  Expr sticky = 0;
  std::vector<Expr> shift;
  const bool foresees = module.target().prefers_speed() && levels > 3;
  if (levels > 2) module.comment(explain_normaliser(name, x.is_signed(), can_bind, foresees));
  const Expr significant =
      foresees && x.is_signed()
          ? module.wire(name + "_differs", word ^ concat({word.low(word.width() - 1), 0}))
          : word;
  for (int level = levels - 1; level >= 0; --level) {
    const int step = 1 << level;
    const Expr is_spare = foresees && step > 1 ? foresee_spare(module, name, significant, step, shift)
                          : x.is_signed()      ? all(word.top(step + 1)) | ~any(word.top(step + 1))
                                               : ~any(word.top(step));
    const Expr go = module.wire(fmt::format("{}_shift{}", name, step), is_spare & (~binds | limit[level]));
    binds = module.wire(fmt::format("{}_at_limit{}", name, step), binds & (go | ~limit[level]));
    // Bits that the remaining levels cannot bring up are only sticky.
    const int kept = std::min(word.width(), keep + step - 1);
    const Expr moved = concat({word, zeros(step)}).low(word.width());
    const Expr lost = any(left_out(moved, kept)) |
                      (~go & any(left_out(word, kept).top(std::min(step, word.width() - kept))));
    sticky = module.wire(fmt::format("{}_sticky{}", name, step), sticky | lost);
    word = module.wire(fmt::format("{}_by{}", name, step), mux(go, moved.top(kept), word.top(kept)));
    shift.push_back(go);
  }
  return {top_aligned(word, keep), sticky | any(left_out(word, keep)), levels > 0 ? concat(shift) : zeros(1)};
}

}  // namespace mxhw::gen
