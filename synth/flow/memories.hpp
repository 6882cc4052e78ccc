// A design's memories, built from the platform's macros or, where it has none, from estimated ones. The
// macros are left out of the netlist, whose ports their pins become, with the macros' loads and times.
#pragma once

#include <string>
#include <vector>

#include "model/spec/signature.hpp"
#include "synth/flow/macros.hpp"
#include "synth/gates/netlist.hpp"

namespace mxhw::synth {

// The pin `read_data` of macro 7, of kind 2, becomes the port "memory_2_7_read_data".
inline constexpr const char* memory_port_prefix = "memory_";

// An access takes so many clocks.
inline constexpr int memory_clocks = 2;

class MemoryMap {
 public:
  MemoryMap() = default;
  // Takes the macros with the least area. `nand_area` and `cells` scale the estimates.
  MemoryMap(const std::vector<detail::Memory>& memories, const std::vector<Macro>& macros, double nand_area,
            const gates::CellLibrary& cells);

  double area() const;
  double leakage_mw() const;
  // Of one access to one of the memories of that index.
  double access_pj(std::size_t memory, bool writes) const;
  // A sentence for each memory; or one, that gives the estimate.
  std::vector<std::string> sentences() const;

  // The module NAME_ram, on the macros themselves.
  std::string wrapper(const std::string& design) const { return print_wrapper(design, false); }
  // The same on stand-ins for them, and the Yosys commands that then make those into ports.
  std::string wrapper_for_synthesis(const std::string& design) const { return print_wrapper(design, true); }
  std::string cutting_out(const std::string& design) const;

  // Gives those ports their macros' loads and times.
  void constrain(gates::Netlist& netlist) const;

 private:
  // Some of a memory's bits, in a stack of one kind of macro.
  struct Column {
    std::size_t kind = 0;
    int bits = 0;
    int rows = 1;
  };
  struct Tiling {
    detail::Memory memory;
    std::vector<Column> columns;
  };

  std::vector<Column> least_columns(const detail::Memory& memory) const;
  double sum_over_macros(double Macro::*figure) const;
  std::string print_wrapper(const std::string& design, bool stands_in) const;
  std::string print_column(const Tiling& tiling, std::size_t index, int lsb, bool stands_in) const;

  std::vector<Macro> kinds_;
  std::vector<Tiling> tilings_;
  bool is_estimate_ = false;
};

}  // namespace mxhw::synth
