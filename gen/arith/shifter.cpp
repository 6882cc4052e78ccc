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

constexpr int placed_levels = 2;
constexpr int group_levels = 3;
constexpr int group_bits = 1 << group_levels;

// Of a word whose width is a power of two. With no one, it is all ones.
Expr leading_zeros(const Expr& x) {
  if (x.width() == 2) return ~x[1];
  const Expr upper = x.top(x.width() / 2);
  return concat({~any(upper), mux(any(upper), leading_zeros(upper), leading_zeros(x.low(x.width() / 2)))});
}

// Every byte counts its own spare bits at once, so no shift waits for the one before.
Normalised normalise_by_bytes(Module& module, const std::string& name, const Expr& x, int keep,
                              const Expr& limit) {
  const int bytes =
      static_cast<int>(std::min<std::int64_t>(x.width() - 1, limit.range().hi) / group_bits) + 1;
  const Expr word = module.wire(name + "_unshifted", as_unsigned(x));
  module.comment(
      fmt::format("Shift out {1}. From the top, {0}_stopsN marks the bits of byte N at which the shift must "
                  "stop. The first byte with a mark moves to the top, and then by its own count.",
                  name, x.is_signed() ? "spare sign bits" : "leading zeros"));
  const Expr significant =
      x.is_signed() ? module.wire(name + "_differs", word ^ concat({word.low(word.width() - 1), 0})) : word;
  const bool can_bind = limit.range().lo < x.width() - 1;
  std::vector<Expr> places;
  for (int place = 0; place < group_bits && can_bind; ++place)
    places.push_back(equal(limit.low(group_levels), place));
  const Expr limit_place = can_bind ? module.wire(name + "_limit_place", concat(places)) : zeros(group_bits);

  const int window = keep + group_bits - 1;
  std::vector<Expr> earlier;
  std::vector<Expr> windows;
  std::vector<Expr> lost;
  std::vector<Expr> shifts;
  for (int byte = 0; byte < bytes; ++byte) {
    const int left = word.width() - byte * group_bits;
    const auto wire = [&](const char* what, const Expr& value) {
      return module.wire(fmt::format("{}_{}{}", name, what, byte), value);
    };
    const Expr own = top_aligned(significant.low(left), group_bits);
    const Expr holds_limit = can_bind ? wire("limit_in", equal(limit.from(group_levels), byte)) : zeros(1);
    const Expr stops = wire("stops", own | (limit_place & holds_limit));
    const Expr has_stop = wire("has_stop", any(own) | holds_limit);
    const Expr is_first = wire("is_first", earlier.empty() ? has_stop : has_stop & ~any(concat(earlier)));
    earlier.push_back(has_stop);
    windows.push_back(top_aligned(word.low(left), window) & is_first);
    lost.push_back(any(left_out(word.low(left), window)) & is_first);
    shifts.push_back(concat({bits(byte, bit_width(bytes - 1)), wire("spare", leading_zeros(stops))}) &
                     is_first);
  }
  const Expr shift = module.wire(name + "_shift", or_tree(shifts));
  Expr moved = module.wire(name + "_by_bytes", or_tree(windows));
  Expr sticky = module.wire(name + "_sticky_by_bytes", or_tree(lost));
  for (int level = group_levels - 1; level >= 0; --level) {
    const int step = 1 << level;
    const int kept = moved.width() - step;
    sticky =
        module.wire(fmt::format("{}_sticky{}", name, step), sticky | (~shift[level] & any(moved.low(step))));
    moved =
        module.wire(fmt::format("{}_by{}", name, step), mux(shift[level], moved.low(kept), moved.top(kept)));
  }
  return {moved, sticky, shift};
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

Expr shift_signed_left(Module& module, const std::string& name, const Expr& x, const Expr& amount,
                       int width) {
  const int fine_bits = bit_width(amount.range().hi) - placed_levels;
  const Expr sign = x.is_negative();
  if (!module.target().is_timed() || fine_bits < placed_levels) {
    module.comment("Move the sum left, one bit of the shift at a time.");
    return shift_left(module, name, x, amount, 0, sign, width);
  }
  module.comment(
      "Move the sum left by the low bits of the shift, and then to one of a few places, under its sign.");
  const int moved_bits = x.width() + (1 << fine_bits) - 2;
  const Expr moved = shift_left(module, name, x, amount.low(fine_bits), 0, sign, moved_bits);
  const Expr coarse = amount.from(fine_bits);
  const int last = static_cast<int>(amount.range().hi >> fine_bits);
  std::vector<Placement> placements;
  std::vector<Expr> signs{zeros(moved_bits)};
  for (int index = 0; index <= last; ++index) {
    const int offset = index << fine_bits;
    placements.push_back({module.wire(fmt::format("at{}", offset), equal(coarse, index)), offset});
    const Expr fill = module.wire(fmt::format("ones_from{}", offset + moved_bits),
                                  index == last ? sign : sign & less(coarse, index + 1));
    signs.insert(signs.begin(), repeat(fill, index == last ? width : 1 << fine_bits));
  }
  return module.wire(name, place(moved, placements, 0, width) | concat(signs).low(width));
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
  if (module.target().is_timed() && levels > group_levels + 1)
    return normalise_by_bytes(module, name, x, keep, limit);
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
