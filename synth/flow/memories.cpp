#include "synth/flow/memories.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <map>

namespace mxhw::synth {
namespace {

using Role = MacroPin::Role;

// For each bit of width, within 4% of IHP's one-port macros for SG13G2 of 64 to 1,024 words of 64 bits.
constexpr double gates_for_a_bit = 0.48;
constexpr double gates_for_a_column = 78;
// A flip-flop with a multiplexer on either side, in the same library.
constexpr double gates_for_a_register = 12;

// The same macros' energy to access a bit, in units of C V^2 of the smallest gate's input.
constexpr double charges_for_a_bit = 0.2;
constexpr double charges_for_a_column = 140;

double smallest_charge_pj(const gates::CellLibrary& cells) {
  const gates::Cell* smallest = nullptr;
  for (const auto& [name, cell] : cells.cells) {
    if (cell.is_usable && !cell.storage && cell.inputs > 0 &&
        (smallest == nullptr || cell.area < smallest->area))
      smallest = &cell;
  }
  return smallest == nullptr ? 0 : smallest->pins[0].capacitance[1] * cells.volts * cells.volts;
}

Macro estimated_macro(const detail::Memory& memory, double nand_area, double charge_pj) {
  const double gates =
      std::min(gates_for_a_column + gates_for_a_bit * memory.depth, gates_for_a_register * memory.depth);
  const double pj = memory.width * charge_pj * (charges_for_a_column + charges_for_a_bit * memory.depth);
  return {"estimate", memory.width, memory.depth, nand_area * gates * memory.width, pj, pj};
}

int pieces_of(int count, int size) { return (count + size - 1) / size; }

}  // namespace

MemoryMap::MemoryMap(const std::vector<detail::Memory>& memories, const std::vector<Macro>& macros,
                     double nand_area, const gates::CellLibrary& cells)
    : kinds_(macros), is_estimate_(macros.empty()) {
  for (const detail::Memory& memory : memories) {
    const auto alike = std::ranges::find_if(tilings_, [&](const Tiling& other) {
      return other.memory.width == memory.width && other.memory.depth == memory.depth;
    });
    if (alike != tilings_.end()) {
      tilings_.push_back({memory, alike->columns});
    } else if (is_estimate_) {
      tilings_.push_back({memory, {{kinds_.size(), memory.width}}});
      kinds_.push_back(estimated_macro(memory, nand_area, smallest_charge_pj(cells)));
    } else {
      tilings_.push_back({memory, least_columns(memory)});
    }
  }
}

std::vector<MemoryMap::Column> MemoryMap::least_columns(const detail::Memory& memory) const {
  // For each number of bits: the least area that holds them, and its last column.
  std::vector<std::pair<double, Column>> best(memory.width + 1,
                                              {std::numeric_limits<double>::infinity(), {}});
  best[0].first = 0;
  for (int bits = 1; bits <= memory.width; ++bits) {
    for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
      const Column column{kind, std::min(bits, kinds_[kind].width),
                          pieces_of(memory.depth, kinds_[kind].depth)};
      const double area = best[bits - column.bits].first + column.rows * kinds_[kind].area;
      if (area < best[bits].first) best[bits] = {area, column};
    }
  }
  std::vector<Column> columns;
  for (int bits = memory.width; bits > 0; bits -= columns.back().bits) columns.push_back(best[bits].second);
  return columns;
}

double MemoryMap::sum_over_macros(double Macro::*figure) const {
  double sum = 0;
  for (const Tiling& tiling : tilings_) {
    for (const Column& column : tiling.columns)
      sum += tiling.memory.count * column.rows * (kinds_[column.kind].*figure);
  }
  return sum;
}

double MemoryMap::area() const { return sum_over_macros(&Macro::area); }
double MemoryMap::leakage_mw() const { return sum_over_macros(&Macro::leakage_mw); }

double MemoryMap::access_pj(std::size_t memory, bool writes) const {
  double pj = 0;
  for (const Column& column : tilings_.at(memory).columns)
    pj += writes ? kinds_[column.kind].write_pj : kinds_[column.kind].read_pj;
  return pj;
}

std::vector<std::string> MemoryMap::sentences() const {
  if (tilings_.empty()) return {};
  if (is_estimate_) {
    return {
        fmt::format("Without --sram the memories are an estimate, after IHP's one-port macros: {:g} GE a bit "
                    "and {:g} GE for each bit "
                    "of width, or {:g} GE a bit where flip-flops are smaller. They are taken to answer "
                    "within a clock of their two.",
                    gates_for_a_bit, gates_for_a_column, gates_for_a_register)};
  }
  std::vector<std::string> sentences;
  for (const auto& [memory, columns] : tilings_) {
    std::map<std::string, int> counts;
    for (const Column& column : columns) counts[kinds_[column.kind].name] += memory.count * column.rows;
    std::vector<std::string> macros;
    macros.reserve(counts.size());
    for (const auto& [name, count] : counts) macros.push_back(fmt::format("{} of {}", count, name));
    sentences.push_back(fmt::format("The {} memories of {}, each of {} words of {} bits, take {}.",
                                    memory.count, memory.holds, memory.depth, memory.width,
                                    fmt::join(macros, " and ")));
  }
  return sentences;
}

std::string MemoryMap::cutting_out(const std::string& design) const {
  std::string script = fmt::format("hierarchy -top {}\nproc\nflatten\n", design);
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
    script += fmt::format("rename -hide t:macro_{1}\nrename -enumerate -pattern {0}{1}_% t:macro_{1}\n",
                          memory_port_prefix, kind);
  }
  return script + "expose -evert -sep _ t:macro_*\n";
}

void MemoryMap::constrain(gates::Netlist& netlist) const {
  static const std::map<std::string_view, Role> roles{
      {"_address", Role::address},       {"_write_data", Role::write_data}, {"_read_data", Role::read_data},
      {"_is_enabled", Role::is_enabled}, {"_writes", Role::writes},         {"_reads", Role::reads}};
  for (gates::Bus& port : netlist.ports) {
    if (!port.name.starts_with(memory_port_prefix)) continue;
    const Macro& macro = kinds_.at(std::stoul(port.name.substr(std::string_view(memory_port_prefix).size())));
    for (const auto& [ending, role] : roles) {
      const MacroPin* pin = port.name.ends_with(ending) ? macro.pin(role) : nullptr;
      if (pin == nullptr) continue;
      port.load = static_cast<float>(pin->capacitance);
      port.time = static_cast<float>(pin->time);
    }
  }
}

}  // namespace mxhw::synth
