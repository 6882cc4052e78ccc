// A unit as one graph of named wires, each in a module. A module is described once, however many times it is
// instantiated. There are no pipeline registers here: the schedule places them.
#pragma once

#include <mxhw/unit.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "gen/netlist/netlist.hpp"
#include "gen/pipeline/reads.hpp"

namespace mxhw::gen {

enum class Kind {
  input,        // a top-level port
  logic,        // `value`, given a name
  column,       // one bit of each item of `value`
  shared_port,  // a module's input, which gives every instance the parent's `value`
  item_port,    // a module's input, which gives instance i item i of the parent's `value`
  gathered,     // in the parent: the child's `value` from every instance
  control,      // a register of the input side; the only kind that is reset
  loop,         // an accumulator's register, as the next beat sees it
  settled,      // the same register, as the read-out sees it
  handoff,      // a register of the read-out, such as one that passes a value by the accumulators
  sink,         // `value`, as a register or a top-level port takes it
};

// Where in the pipeline a wire must be.
enum class Anchorage { anywhere, entry, loop_start, loop_end, read_out, exit };

struct Wire {
  Kind kind = Kind::logic;
  std::string name{};
  int module = 0;
  int width = 0;
  Expr value{};
  Anchorage anchorage = Anchorage::anywhere;
  std::string comment{};                       // on the statements from here on
  std::string meaning{};                       // of a port or a register
  std::string port{};                          // gathered: the child's output
  int child = -1;                              // gathered: the child
  int bit = 0;                                 // column: which bit of each item
  Expr items{};                                // column: how many
  Instance::Item which = Instance::Item::own;  // item_port
  Expr terms{};     // the sum of a row of full adders: their inputs, with the carries in the next wire
  Expr item{};      // a vector's innermost item, whose range its items get back
  int next = -1;    // a register's sink; settled: the register
  int enable = -1;  // handoff: the sink that enables it, if any
  std::vector<Read> reads{};
  double arrival = 0;  // with no pipeline registers

  bool is_state() const { return kind == Kind::control || kind == Kind::loop || kind == Kind::handoff; }
};

struct ModuleInfo {
  std::string name;
  std::string description;
  Part part = Part::control;
  int parent = -1;
  Expr count = 1;  // in its parent
  Expr row_length = 1;
  std::vector<std::string> notes{};
  std::set<std::string> names{};
  std::string pending_comment{};
};

struct Circuit {
  std::string name;
  std::vector<Port> ports;
  int stages = 0;
  int loop_steps = 0;  // registers round an accumulator's loop; 0 in a stateless unit
  Target target{};
  detail::ResetSpec reset{};
  detail::BufferSpec buffer{};
  bool gates_clocks = false;
  bool gates_inputs = false;
  std::vector<ModuleInfo> modules{};
  std::vector<Wire> wires{};  // each after those it reads
  std::vector<int> outputs{};

  // Sinks that drive the handshake of a unit with state.
  int emits = -1;  // what enters now will come out as a result
  int busy = -1;   // no beat can be accepted
  int steps = -1;  // the accumulators take a step

  std::vector<std::string> held_through_run{};  // inputs that must be equal on every beat of a run

  // One enable for all the registers round the accumulators' loop, or one for each.
  int step_bits() const { return wires[steps].width; }
  std::string step_meaning() const;

  int instances(int module) const;
  // Within "a_block", the module "a_decode" is just "decode", so that "b_block" can print alike.
  std::string instance_name(int module) const;
  // The wires that an output depends on.
  std::vector<bool> live_wires() const;
  // An estimate in NAND gates, with so many flip-flops between the stages.
  double area(std::int64_t flip_flops) const;
  // Once the circuit is complete: a bit that drives many gates is late for every one of its readers.
  void add_fanout_delays();
};

// Names that the printer gives to the clock, the handshake and its loops.
const std::set<std::string>& reserved_names();

// A handle for describing one module. Wires belong to their module, and cross only through ports.
class Module {
 public:
  // The top module.
  Module(Circuit& circuit, const std::string& description, Part part);

  // Names a value. A constant stays a constant, and a name that is taken gets a number.
  Expr wire(const std::string& name, const Expr& value);
  // Bit `bit` of each of the `items` equal items of a wire.
  Expr column(const std::string& name, const Expr& vector, const Expr& items, int bit);
  // The sums and inverted carries of N full adders, of which adder n takes bit n of each third of `terms`.
  std::pair<Expr, Expr> full_adders(const std::string& name, const Expr& terms);
  // Adds a paragraph to the module's header.
  void explain(const std::string& text) { info().notes.push_back(text); }
  // Explains the next wire, in the Verilog.
  void comment(const std::string& text);
  double arrival(const Expr& value) const;
  const Target& target() const { return circuit_->target; }

  // Counts are constants, which may be named. A port's comment is the meaning of the value that it carries.
  Module instantiate(const std::string& name, const std::string& description, Part part,
                     const Expr& count = 1, const Expr& row_length = 1);
  Expr input(const std::string& name, const Expr& parent_value);
  // The vector has an item for each instance, or for each of their rows or columns.
  Expr input_item(const std::string& name, const Expr& parent_vector,
                  Instance::Item which = Instance::Item::own);
  // Returns the parent's view: every instance's value, the first lowest.
  Expr output(const std::string& name, const Expr& value);

  Expr top_input(const std::string& name) const;
  // The same, but still while no beat is offered, if the unit gates its inputs.
  Expr top_data(const std::string& name);
  void top_output(const std::string& name, const Expr& value);

  // Counts beats on the input side. It resets to zero, and loads whenever the pipeline moves.
  Expr control_register(const std::string& name, int width, const std::string& meaning);
  // Loads when the accumulators step.
  Expr loop_register(const std::string& name, int width, const std::string& meaning);
  // Gives a register its next value. For a loop register, returns the read-out's view of it.
  Expr close(const Expr& state, const Expr& next);
  // Passes a value to the read-out, in time with the accumulators.
  Expr hand_off(const std::string& name, const Expr& value, const Expr& enable = 1);
  // Keeps a value of the read-out's, from an edge at which `enable` is high.
  Expr keep(const std::string& name, const Expr& value, const Expr& enable);
  // Whether a beat or a result may start now. It is 1 unless the pipeline runs on credits.
  Expr has_credit() const;
  void drive_handshake(const Expr& emits, const Expr& busy, const Expr& steps);
  // A top-level input that must be equal on every beat of a run.
  void expect_held(const std::string& port) { circuit_->held_through_run.push_back(port); }

 private:
  Module(Circuit* circuit, int index) : circuit_(circuit), index_(index) {}

  ModuleInfo& info() const { return circuit_->modules[index_]; }
  Module parent() const { return {circuit_, info().parent}; }
  std::string claim(const std::string& name);
  bool is_whole_wire(const Expr& value) const;
  Expr item_of(const Expr& vector) const;
  Expr add(Wire wire, Range range, int reads_from);
  int sink(const Expr& value, Anchorage anchorage, const std::string& name = "");
  Expr hold_from(Anchorage from, const std::string& name, const Expr& value, const Expr& enable);
  Expr add_register(Kind kind, const std::string& name, int width, Anchorage anchorage,
                    const std::string& meaning);

  Circuit* circuit_;
  int index_;
};

}  // namespace mxhw::gen
