// Area and delay of a design on a cell library.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "gen/generate.hpp"
#include "synth/flow/point.hpp"
#include "synth/flow/timing.hpp"
#include "synth/flow/tools.hpp"

namespace mxhw::synth {

struct Figures {
  double area = 0;  // in the library's unit
  double gate_equivalents = 0;
  int flip_flops = 0;
  double flip_flop_area = 0;
  double abc_delay_ns = 0;  // 0 if measured by module
  LongestPath path;
};

// Where a design's area goes. The parts add up to it.
struct Parts {
  double multipliers = 0;
  double tree = 0;
  double scale_path = 0;
  double accumulator = 0;
  double conversion = 0;
  double control = 0;
  double registers = 0;
};

// Every call is safe from many threads, is cached, and throws ToolError if a tool fails.
class Flow {
 public:
  // No files mean the default library. Throws Error for a missing tool or an unusable library.
  explicit Flow(const std::vector<std::filesystem::path>& liberty = {},
                std::chrono::seconds time_limit = std::chrono::hours(1));

  const Tools& tools() const { return tools_; }

  // The reference flow. An order other than 0 gives an equivalent reordering of the design.
  Figures measure(const gen::Design& design, int order = 0) const;

  // Maps each module that the top instantiates once, and times them all together. Far quicker for a large
  // array.
  Figures measure_by_module(const Point& point) const;

  // Shares out the logic of `whole` in proportion to the areas of the modules, each mapped alone.
  Parts parts(const Point& point, const Figures& whole) const;

  // The netlist whose area measure() gives, and Verilog models of the library's cells to simulate it with.
  std::string netlist(const gen::Design& design) const;
  std::string cell_models() const;

 private:
  Tools tools_;
  double nand_area_;
};

}  // namespace mxhw::synth
