// The writers of a package's files, and what they share.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "export/package.hpp"
#include "model/spec/timing.hpp"

namespace mxhw::package {

std::string constraints(const gen::Design& design, const std::optional<Clock>& clock);
std::string fusesoc_core(const gen::Design& design);
std::string axis_wrapper(const gen::Design& design);
std::string data_sheet(const gen::Design& design, const std::optional<Clock>& clock);
std::string systemc_model(const gen::Design& design);
std::string manifest(const gen::Design& design, const Extras& extras, const Files& files);
Files bench(const gen::Design& design);

// A data port's place in the AXI4-Stream wrapper's tdata.
struct Field {
  Port port;
  int offset = 0;

  int padded_width() const { return (port.width + 7) / 8 * 8; }
  int spare() const { return padded_width() - port.width; }
};

enum class Side { input, output };

// The ports that carry a beat, in order.
std::vector<Port> data_ports(const gen::Design& design, Side side);
// The same without in_last and out_last, which are tlast.
std::vector<Field> axis_fields(const gen::Design& design, Side side);
int axis_width(const std::vector<Field>& fields);
// What the wrapper connects to each port of the unit.
std::map<std::string, std::string> axis_signals(const gen::Design& design);

// The beats that a unit with runs takes in a clock, on average, in a stream of runs of some lengths.
struct Rate {
  int run_beats = 0;
  double beats_a_clock = 0;
};
std::vector<Rate> rates(const gen::Design& design);

bool is_clocked(const gen::Design& design);
bool has_bus(const gen::Design& design);
bool has_port(const gen::Design& design, const std::string& name);
std::vector<std::string> verilog_files(const gen::Design& design);

// The command that makes this design's Verilog.
std::string command_line(const gen::Design& design);

// "[7:0] ", or nothing for one bit.
std::string range(int width);

struct CommentedLine {
  std::string code;
  std::string comment;
};

// Indented lines of Verilog, with their comments in one column.
std::string aligned(const std::vector<CommentedLine>& lines);

// An instance of the design for a bench: each port on the signal of its name, and no test mode.
std::string instance(const gen::Design& design);

// The text with each @key@ replaced. @name@ and @origin@, a line for the header, come from the design.
// @preamble@ and @postamble@ are the directives round a Verilog module.
std::string fill(std::string_view text, const gen::Design& design, std::map<std::string, std::string> values);

}  // namespace mxhw::package
