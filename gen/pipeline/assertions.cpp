#include "gen/pipeline/assertions.hpp"

#include "gen/netlist/library.hpp"

namespace mxhw::gen {
namespace {

// What the checks remember of the clock before, under one enable.
struct Memory {
  Registers flags;  // are reset
  Registers data;
};

class Checks {
 public:
  explicit Checks(Netlist& top) : top_(top), assertions_{net("clk"), {}} {}

  void offers_stay(const std::vector<Port>& ports) {
    add(Comment{"On each stream an offered beat stays, unchanged, until it is taken."});
    Memory memory = memory_under(1);
    for (const std::string side : {"in", "out"}) {
      std::vector<Expr> data;
      for (const Port& port : ports) {
        if (!port.is_control && port.is_input == (side == "in")) data.push_back(net(port.name));
      }
      const Expr valid = net(side + "_valid");
      const Expr beat = wire(side + "_beat", concat(data));
      const Expr waited = remember(memory.flags, side + "_waited", valid & ~net(side + "_ready"));
      const Expr before = remember(memory.data, side + "_beat_before", beat);
      forbid(waited & ~valid, side + "_valid fell before its beat was taken");
      forbid(waited & valid & ~equal(beat, before), "an " + side + "put beat changed before it was taken");
    }
    add(memory.flags);
    add(memory.data);
  }

  void hold_through_run(const std::vector<std::string>& inputs) {
    add(Comment{"Some inputs are equal on every beat of a run."});
    const Expr accepted = wire("beat_is_accepted", net("in_valid") & net("in_ready"));
    Memory memory = memory_under(accepted);
    const Expr is_within_run = remember(memory.flags, "run_has_begun", ~net("in_last"));
    for (const std::string& input : inputs) {
      const Expr before = remember(memory.data, input + "_before", net(input));
      forbid(accepted & is_within_run & ~equal(net(input), before), input + " changed within a run");
    }
    add(memory.flags);
    add(memory.data);
  }

  void finish() { add(assertions_); }

 private:
  Expr net(const std::string& name) const { return top_.read(name); }
  void add(Statement statement) { top_.checks.push_back(std::move(statement)); }
  int add_net(const std::string& name, int width) {
    return top_.add({name == top_.name ? name + "_" : name, width});
  }
  Memory memory_under(const Expr& enable) const {
    return {{net("clk"), net(top_.reset.port()), enable, {}}, {net("clk"), {}, enable, {}}};
  }

  // A reset may clear what is remembered only on the clock's edge, when the other side has already let go.
  void forbid(const Expr& is_broken, const std::string& message) {
    assertions_.rules.push_back({active_low_reset(top_) & is_broken, message});
  }

  Expr wire(const std::string& name, const Expr& value) {
    if (whole_net(top_, value) >= 0) return value;
    const int index = add_net(name, value.width());
    add(Assign{index, value});
    return top_.read(index);
  }

  Expr remember(Registers& registers, const std::string& name, const Expr& value) {
    registers.loads.push_back({add_net(name, value.width()), value});
    return top_.read(registers.loads.back().net);
  }

  Netlist& top_;
  Assertions assertions_;
};

}  // namespace

void add_assertions(Netlist& top, const std::vector<Port>& ports, const std::vector<std::string>& held) {
  Checks checks(top);
  checks.offers_stay(ports);
  if (!held.empty()) checks.hold_through_run(held);
  checks.finish();
}

}  // namespace mxhw::gen
