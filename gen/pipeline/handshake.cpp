#include "gen/pipeline/handshake.hpp"

namespace mxhw::gen {

void open_handshake(Netlist& top, bool has_accumulators) {
  const auto port = [&](const char* name) { return top.read(top.find(name)); };
  top.statements.emplace_back(Comment{"Every stage moves at once, unless a result is waiting to be taken."});
  top.statements.emplace_back(Assign{top.add({"advance"}), ~port("out_valid") | port("out_ready")});
  if (has_accumulators) top.add({"step", 1, "the accumulators take a beat on this edge"});
}

void close_handshake(Netlist& top, const Pace& pace) {
  const auto net = [&](const char* name) { return top.read(top.find(name)); };
  const Expr advance = net("advance");
  const int valid =
      top.add({"valid", pace.stages,
               pace.stages == 1 ? "stage 1 holds a result" : "bit n: stage n + 1 holds a result"});
  const Expr shifted = concat({top.read(valid).low(pace.stages - 1), pace.emits});
  top.statements.insert(
      top.statements.end(),
      {Comment{"Handshake", true}, Registers{net("clk"), net("rst_n"), advance, {{valid, shifted}}},
       Assign{top.find("in_ready"), advance & ~pace.busy},
       Assign{top.find("out_valid"), top.read(valid).top(1)}});
  if (pace.steps) top.statements.emplace_back(Assign{top.find("step"), advance & pace.steps});
}

}  // namespace mxhw::gen
