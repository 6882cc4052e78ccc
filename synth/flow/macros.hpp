// A process's SRAM macros, as their liberty files describe them. Times are in ns, loads in pF, energies in
// pJ.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mxhw::synth {

struct MacroPin {
  // The engine drives one port. Any other, and any test port, is tied off.
  enum class Role { clock, address, write_data, read_data, is_enabled, writes, reads, low, high };

  std::string name;
  Role role = Role::low;
  bool is_active_low = false;
  int width = 1;
  double capacitance = 0;  // of a bit
  double time = 0;         // the worst in its tables: an input's setup, or the output's access
};

struct Macro {
  std::string name;
  int width = 0;
  int depth = 0;
  double area = 0;
  double read_pj = 0;
  double write_pj = 0;
  double leakage_mw = 0;
  std::vector<MacroPin> pins{};

  // Null if it has none.
  const MacroPin* pin(MacroPin::Role role) const;
};

struct MacroLibrary {
  std::vector<Macro> macros;
  std::vector<std::string> texts;  // of the files
};

// Each path is a liberty file, plain or gzipped, or a folder of them. Throws Error for one without a usable
// RAM.
MacroLibrary load_macros(const std::vector<std::filesystem::path>& paths);

}  // namespace mxhw::synth
