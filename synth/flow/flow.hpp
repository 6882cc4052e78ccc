// Area and delay of a design on a cell library.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "gen/generate.hpp"
#include "synth/flow/mapping.hpp"
#include "synth/flow/memories.hpp"
#include "synth/flow/point.hpp"
#include "synth/flow/timing.hpp"
#include "synth/gates/netlist.hpp"

namespace mxhw::synth {

// Where a design's area or energy goes. The parts add up to it.
struct Parts {
  double multipliers = 0;
  double tree = 0;
  double scale_path = 0;
  double accumulator = 0;
  double conversion = 0;
  double control = 0;
  double registers = 0;
  // An engine has these two, `conversion` for the arithmetic of its bias and its quantiser, and `control` for
  // the rest. Each includes its own registers.
  double tile = 0;
  double memory = 0;

  double& of(gen::Part part);
  // By the group of a gate in an engine's netlist.
  double& of_engine(int group);
  // With these registers, and the logic in the same proportions making up the rest.
  Parts fitted(double total, double all_registers) const;
};

struct Figures {
  // In the library's unit. Under --mapping area it leaves out the buffers of the netlist that was timed.
  double area = 0;
  // With them, so this is the area to set against a delay or a rate. Jobs of release 0.1 stored none.
  std::optional<double> timed_area = {};
  double memory_area = 0;  // which both of those include
  double gate_equivalents = 0;
  int flip_flops = 0;
  double flip_flop_area = 0;
  std::optional<double> abc_delay_ns = {};  // only of a flat design mapped for area
  LongestPath path = {};
  std::string top = {};
  std::string netlist = {};  // the Verilog that was timed
  // Of an engine:
  std::vector<int> groups = {};  // of that netlist's gates
  Parts parts = {};
  std::vector<std::string> memory_sentences = {};
};

// Every call is safe from many threads, is cached, and throws ToolError if a tool fails.
class Flow {
 public:
  // Throws Error for a missing tool or an unusable library.
  explicit Flow(Platform platform = {}, std::chrono::seconds time_limit = std::chrono::hours(1));

  const Tools& tools() const { return tools_; }
  Tools& tools() { return tools_; }
  const gates::CellLibrary& cells() const { return tools_.cells(); }

  // The flat design, in its own mapping. An order other than 0 gives an equivalent reordering of the design.
  Figures measure(const gen::Design& design, int order = 0) const;

  // Maps each module that the top instantiates once, and times them all together. Far quicker for a large
  // array, and the only way for a design with memories.
  Figures measure_by_module(const Point& point) const;

  // Shares out the logic of `whole` in proportion to the areas of the modules, each mapped alone.
  Parts parts(const Point& point, const Figures& whole) const;

  // The cells of the netlist that was timed; and those of the modules, each mapped alone and with its part as
  // their group.
  gates::Netlist gates(const Figures& figures, const MemoryMap& memories = {}) const;
  gates::Netlist gates_by_part(const Point& point) const;

  MemoryMap memories(const Point& point) const;

  // The netlist whose area measure() gives, and Verilog models of the library's cells to simulate it with.
  std::string netlist(const gen::Design& design) const;
  std::string cell_models() const;

 private:
  // From the netlist's Verilog, and for the area mapping its areas.
  Figures finish(Figures figures, Mapping mapping, const MemoryMap& memories = {},
                 const std::string& marks = "") const;

  Tools tools_;
  double nand_area_;
};

}  // namespace mxhw::synth
