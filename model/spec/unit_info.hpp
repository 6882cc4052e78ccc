// What the rest of the program needs to know of each unit, so that it need not name them.
#pragma once

#include <mxhw/unit.hpp>
#include <string_view>

namespace mxhw::detail {

enum class UnitKind {
  scale,       // E8M0 codes and narrow fields, with no elements
  floats,      // a block of them, with no elements or scales
  conversion,  // between floats and one operand's blocks
  product,     // of two operands' blocks
};

struct UnitInfo {
  std::string_view name;
  std::string_view purpose;
  UnitKind kind = UnitKind::scale;
  bool has_state = false;  // it answers once a run, which `in_last` ends
  bool is_tiled = false;   // it has rows and columns of cells
  bool has_bus = false;    // it runs jobs from memory, round a tile and a quantiser of its own

  bool has_elements() const { return kind == UnitKind::conversion || kind == UnitKind::product; }
  bool accumulates() const { return kind == UnitKind::product && has_state; }
};

UnitInfo unit_info(Unit unit);

// Those that take beats at their pins, and so have a CycleModel.
std::vector<Unit> units_without_bus();

// The configuration with the array's shape as the unit has it: one that is not tiled is one cell.
Config tile_config(Unit unit, Config config);

// How many output beats answer a run, or a stateless unit's one beat. All but the first are the drain.
int result_beats(Unit unit, const Config& config);

}  // namespace mxhw::detail
