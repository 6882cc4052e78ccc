// A flat netlist of library cells.
#pragma once

#include <string>
#include <vector>

#include "synth/gates/cell_library.hpp"

namespace mxhw::synth::gates {

struct Gate {
  const Cell* cell = nullptr;
  std::vector<int> nets;  // of each pin
  int group = 0;          // its attribute `group`, by which area and energy are added up
};

struct Bus {
  std::string name;
  bool is_input = true;
  std::vector<int> nets{};
  // Where it stands for a macro's pin: each bit's load, and an output's setup or an input's access time.
  float load = 0;
  float time = 0;
};

struct Netlist {
  // Nets 0 and 1 are those constants.
  static constexpr int constants = 2;

  std::string name;
  std::vector<Bus> ports{};
  std::vector<std::string> net_names{"1'b0", "1'b1"};  // empty where it has none worth keeping
  std::vector<Gate> gates{};

  int add_net(std::string net_name = "");
  // Null if it has none of that name.
  const Bus* port(std::string_view port_name) const;
  double area() const;
};

// Reads what Yosys's `write_blif -attr -conn` wrote. Throws Error for a cell that the library cannot model.
Netlist read_blif(std::string_view text, const CellLibrary& library);

// Structural Verilog, in the plain form that OpenSTA reads.
std::string print_verilog(const Netlist& netlist);

}  // namespace mxhw::synth::gates
