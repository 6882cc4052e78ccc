// What a liberty file says of its cells: their functions, delays and energies, in ns, pF, pJ and mW.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "synth/gates/function.hpp"
#include "synth/gates/liberty.hpp"
#include "synth/gates/table.hpp"

namespace mxhw::synth::gates {

// For a falling and a rising edge: the index is the level after it.
template <typename T>
using ByEdge = std::array<T, 2>;

// A cell's functions are of its pins, in order, and then of its stored bit.
struct Pin {
  std::string name;
  bool is_output = false;
  ByEdge<float> capacitance{};
  ByEdge<float> worst_capacitance{};  // the top of its range, which static timing takes
  Function function{};
  ByEdge<Table> setup{};  // by the pin's own slew, where it is checked against a clock
};

// The worst of the library's arcs between two edges.
struct Arc {
  int from = 0;
  int to = 0;
  int from_edge = 0;
  int to_edge = 0;
  Table delay{};
  Table slew{};
};

// Spent inside the cell when a pin changes.
struct InternalEnergy {
  int pin = 0;
  int cause = -1;  // of an output's change, if the library names one
  std::optional<Function> when{};
  ByEdge<Table> energy{};
};

struct Storage {
  bool is_latch = false;
  Function clock{};
  Function data{};
  Function clear{};
  Function preset{};
};

struct ClockGatePins {
  std::string clock, enable, test, output;  // `test` is empty if it has none
};

struct Cell {
  std::string name;
  double area = 0;
  double leakage = 0;
  bool is_usable = true;
  int inputs = 0;  // which come first among the pins
  std::vector<Pin> pins{};
  std::vector<Arc> arcs{};  // of a cell with storage, only those from its clock
  std::vector<InternalEnergy> energies{};
  std::optional<Storage> storage{};
  std::optional<ClockGatePins> clock_gate{};  // of an integrated gate for a rising clock

  int pin_count() const { return static_cast<int>(pins.size()); }
  // -1 if it has none of that name.
  int pin(std::string_view pin_name) const;
  bool is_flip_flop() const { return storage && !storage->is_latch; }
  bool is_buffer() const {
    return !storage && inputs == 1 && pin_count() == 2 && pins[1].function == variable(0);
  }
};

struct CellLibrary {
  CellLibrary() = default;
  // Takes what liberty::merge gives. Leaves out the cells that it cannot model, such as those with buses.
  explicit CellLibrary(const liberty::Statement& library);

  // The usable ones, the smallest first.
  std::vector<const Cell*> buffers() const;

  // Of the default wire-load model; 0 if there is none.
  float wire_capacitance(std::size_t fanout) const { return wire_load(0, static_cast<float>(fanout)); }

  std::map<std::string, Cell, std::less<>> cells;
  double volts = 0;
  bool knows_leakage = false;  // it has a unit for it
  Table wire_load;
};

}  // namespace mxhw::synth::gates
