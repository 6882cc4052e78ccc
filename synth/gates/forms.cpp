#include "synth/gates/forms.hpp"

#include <algorithm>
#include <set>

namespace mxhw::synth::gates {
namespace {

constexpr std::size_t most_forms = 5;
constexpr int most_plain_inputs = 6;

using Inputs = std::array<int, form_inputs>;

// Calls `visit` with each way to give the cell's pins different ones of so many signals.
template <typename Visit>
void for_each_wiring(const Cell& cell, int signals, const Visit& visit, Inputs inputs = {}, int pin = 0,
                     unsigned used = 0) {
  if (pin >= std::min(cell.inputs, form_inputs)) return visit(inputs, used);
  for (inputs[pin] = 0; inputs[pin] < signals; ++inputs[pin]) {
    if ((used >> inputs[pin] & 1) == 0)
      for_each_wiring(cell, signals, visit, inputs, pin + 1, used | 1U << inputs[pin]);
  }
}

Truth output_of(const Form::Step& step, Truth inner = 0) {
  std::array<Truth, form_inputs> inputs{};
  for (int pin = 0; pin < step.cell->inputs; ++pin)
    inputs[pin] = step.inputs[pin] == form_inputs ? inner : truth_of_variable[step.inputs[pin]];
  return gates::output_of(*step.cell, inputs);
}

}  // namespace

bool is_plain_logic(const Cell& cell) {
  return !cell.storage && !cell.clock_gate && cell.inputs > 0 && cell.inputs <= most_plain_inputs &&
         cell.pin_count() == cell.inputs + 1;
}

Truth output_of(const Cell& cell, std::span<const Truth> inputs) {
  std::array<Truth, 1U << most_plain_inputs>
      rows;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled below
  for (unsigned row = 0; row < 1U << cell.inputs; ++row)
    rows[row] = cell.pins.back().function[row] ? ~Truth{0} : 0;
  for (int pin = cell.inputs - 1; pin >= 0; --pin) {
    for (unsigned row = 0; row < 1U << pin; ++row)
      rows[row] = (rows[row] & ~inputs[pin]) | (rows[row | 1U << pin] & inputs[pin]);
  }
  return rows[0];
}

std::vector<const Cell*> smallest_cells(const CellLibrary& library) {
  std::map<Truth, const Cell*> by_function;
  for (const auto& [name, cell] : library.cells) {
    if (!cell.is_usable || !is_plain_logic(cell)) continue;
    const Cell*& known = by_function[output_of(cell, truth_of_variable)];
    if (known == nullptr || cell.area < known->area) known = &cell;
  }
  std::vector<const Cell*> cells;
  cells.reserve(by_function.size());
  for (const auto& [function, cell] : by_function) cells.push_back(cell);
  return cells;
}

Forms::Forms(const CellLibrary& library) : forms_(1U << (1U << form_inputs)) {
  std::vector<const Cell*> cells = smallest_cells(library);
  std::erase_if(cells, [](const Cell* cell) { return cell->inputs > form_inputs; });
  for (const Cell* first : cells) {
    std::set<Truth> made;
    for_each_wiring(*first, form_inputs, [&](const Inputs& inputs, unsigned used) {
      const Form::Step inner{first, inputs};
      const Truth function = output_of(inner);
      if (!made.insert(function).second) return;
      offer(function, {{}, inner, first->area}, used);
      for (const Cell* second : cells) {
        if (first->is_buffer() || second->is_buffer()) continue;
        std::set<Truth> made_with_it;
        for_each_wiring(*second, form_inputs + 1, [&](const Inputs& outer_inputs, unsigned outer_used) {
          const Form form{inner, {second, outer_inputs}, first->area + second->area};
          if (outer_used >> form_inputs == 0) return;
          const Truth whole = output_of(form.outer, function);
          if (made_with_it.insert(whole).second) offer(whole, form, used | outer_used);
        });
      }
    });
  }
}

void Forms::offer(Truth function, const Form& form, unsigned variables) {
  for (int variable = 0; variable < form_inputs; ++variable) {
    const bool matters = ((function ^ function >> (1U << variable)) & ~truth_of_variable[variable]) != 0;
    if (!matters && (variables >> variable & 1) != 0) return;
  }
  std::vector<Form>& known = forms_[static_cast<std::uint16_t>(function)];
  known.insert(std::ranges::upper_bound(known, form.area, {}, &Form::area), form);
  if (known.size() > most_forms) known.pop_back();
}

}  // namespace mxhw::synth::gates
