#include "synth/gates/variants.hpp"

#include <algorithm>
#include <numeric>

namespace mxhw::synth::gates {
namespace {

constexpr int most_reordered_inputs = 5;

bool computes_the_same(const Cell& old, const Variant& variant) {
  for (unsigned levels = 0; levels < 2U << old.pin_count(); ++levels) {
    unsigned moved = levels & (1U << old.pin_count());
    for (int pin = 0; pin < old.pin_count(); ++pin) moved |= (levels >> variant.old_pins[pin] & 1) << pin;
    for (int pin = old.inputs; pin < old.pin_count(); ++pin) {
      if (old.pins[pin].function[levels] != variant.cell->pins[pin].function[moved]) return false;
    }
  }
  return true;
}

bool stores_alike(const std::optional<Storage>& a, const std::optional<Storage>& b) {
  if (!a || !b) return !a && !b;
  return a->is_latch == b->is_latch && a->clock == b->clock && a->data == b->data && a->clear == b->clear &&
         a->preset == b->preset;
}

}  // namespace

std::vector<Variant> variants_of(const Cell& cell, const CellLibrary& library) {
  std::vector<int> in_order(cell.pins.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  std::vector<Variant> variants{{&cell, in_order}};
  const bool may_reorder = !cell.storage && cell.inputs <= most_reordered_inputs;
  for (const auto& [name, other] : library.cells) {
    if (!other.is_usable || other.inputs != cell.inputs || other.pins.size() != cell.pins.size() ||
        !stores_alike(cell.storage, other.storage))
      continue;
    Variant variant{&other, in_order};
    do {
      if ((&other != &cell || variant.old_pins != in_order) && computes_the_same(cell, variant))
        variants.push_back(variant);
    } while (may_reorder &&
             std::next_permutation(variant.old_pins.begin(), variant.old_pins.begin() + cell.inputs));
  }
  return variants;
}

}  // namespace mxhw::synth::gates
