#include "gen/pipeline/handshake.hpp"

#include <algorithm>

#include "gen/netlist/library.hpp"
#include "gen/pipeline/clocking.hpp"

namespace mxhw::gen {
namespace {

using detail::BufferKind;

std::string unbuffered(const std::string& port) { return "piped" + port.substr(port.find('_')); }

// Between the last stage and the output ports.
void add_buffer(Netlist& top, const Circuit& circuit, const Expr& starts, const Expr& arrives,
                Hierarchy& modules) {
  std::vector<Port> outputs;
  std::vector<Expr> piped;
  for (const Port& port : circuit.ports) {
    if (port.is_input || port.is_control) continue;
    outputs.push_back(port);
    piped.insert(piped.begin(), top.read(unbuffered(port.name)));
  }
  const Expr results = concat(piped);
  const Expr buffered = top.read(top.add({"buffered", results.width()}));
  const bool has_credits = circuit.buffer.kind == BufferKind::credits;
  Instance buffer{use_library_module(modules, circuit.name, has_credits ? "credit_fifo" : "skid_buffer",
                                     reset_macros(top.reset)),
                  "buffer",
                  {},
                  {{"WIDTH", results.width()}}};
  const auto connect = [&](const std::string& port, Direction direction, const Expr& value) {
    buffer.connections.push_back({port, direction, value, value.width()});
  };
  connect("clk", Direction::input, top.read("clk"));
  connect("rst_n", Direction::input, active_low_reset(top));
  if (has_credits) {
    buffer.parameters.emplace_back("DEPTH", circuit.buffer.depth);
    connect("has_credit", Direction::output, top.read("has_credit"));
    connect("starts", Direction::input, starts);
  } else {
    connect("in_ready", Direction::output, top.read("advance"));
  }
  connect("in_valid", Direction::input, arrives);
  connect("in_data", Direction::input, results);
  connect("out_valid", Direction::output, top.read("out_valid"));
  connect("out_ready", Direction::input, top.read("out_ready"));
  connect("out_data", Direction::output, buffered);
  top.statements.emplace_back(buffer);
  int lsb = 0;
  for (const Port& port : outputs) {
    top.statements.emplace_back(Assign{top.find(port.name), buffered.slice(lsb, port.width)});
    lsb += port.width;
  }
}

}  // namespace

void open_handshake(Netlist& top, const Circuit& circuit) {
  switch (circuit.buffer.kind) {
    case BufferKind::none:
      top.statements.emplace_back(
          Comment{"Every stage moves at once, unless a result is waiting to be taken."});
      top.statements.emplace_back(
          Assign{top.add({"advance"}), ~top.read("out_valid") | top.read("out_ready")});
      break;
    case BufferKind::skid:
      top.add({"advance", 1, "every stage moves at once, unless the skid buffer is full"});
      break;
    case BufferKind::credits:
      top.nets[top.find("has_credit")].comment =
          "the FIFO has room for another result, so the stages need never hold";
      break;
  }
  if (circuit.steps >= 0 && !circuit.gates_clocks)
    top.add({"step", circuit.step_bits(), circuit.step_meaning()});
}

int result_net(Netlist& top, const Circuit& circuit, const std::string& port) {
  const int outside = top.find(port);
  return circuit.buffer.kind == BufferKind::none ? outside
                                                 : top.add({unbuffered(port), top.nets[outside].width});
}

void close_handshake(Netlist& top, const Circuit& circuit, const Schedule& schedule, const Pace& pace,
                     Hierarchy& modules) {
  const int stages = circuit.stages;
  const bool has_credits = circuit.buffer.kind == BufferKind::credits;
  const Expr advance = has_credits ? Expr(1) : top.read("advance");
  const Expr credit = has_credits ? top.read("has_credit") : Expr(1);
  const Expr starts = pace.emits ? pace.emits : top.read("in_valid") & credit;
  const Expr valid = top.read(top.add(
      {"valid", stages, stages == 1 ? "stage 1 holds a result" : "bit n: stage n + 1 holds a result"}));
  const Assign shift{top.find("valid"), concat({valid.low(stages - 1), starts})};
  // A buffer's own ready is a register, which the reset clears.
  const Expr is_running = circuit.buffer.kind == BufferKind::none ? active_low_reset(top) : Expr(1);
  top.statements.insert(
      top.statements.end(),
      {Comment{"Handshake", true}, Registers{top.read("clk"), top.read(top.reset.port()), advance, {shift}},
       Assign{top.find("in_ready"), is_running & advance & credit & ~pace.busy}});
  if (circuit.buffer.kind == BufferKind::none)
    top.statements.emplace_back(Assign{top.find("out_valid"), valid.top(1)});
  if (pace.steps && !circuit.gates_clocks)
    top.statements.emplace_back(Assign{top.find("step"), advance & pace.steps});
  if (circuit.buffer.kind != BufferKind::none) add_buffer(top, circuit, starts, valid.top(1), modules);
  if (!circuit.gates_clocks) return;
  const Expr accepted = top.read("in_valid") & credit & ~pace.busy;
  add_clock_gates(top, circuit, schedule,
                  {advance, pace.emits ? accepted | starts : accepted, valid, pace.steps}, modules);
}

}  // namespace mxhw::gen
