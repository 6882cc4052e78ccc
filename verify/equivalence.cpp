#include "verify/equivalence.hpp"

#include <fmt/format.h>

#include <csignal>
#include <sstream>
#include <unordered_map>

#include "support/cache.hpp"
#include "support/output_file.hpp"
#include "support/process.hpp"

namespace mxhw::tb {
namespace {

using Literals = std::vector<Literal>;
constexpr Literal zero = 0;
constexpr Literal one = 1;

// Nearly every proof takes a few seconds at most. The limit is on processor time, so a busy machine proves as
// much.
constexpr const char* time_limit = "--cpu=20";

constexpr Literal inverse(Literal literal) { return literal ^ 1; }

// Builds a graph in which equal gates are one gate, so two copies share all that the mutation does not reach.
class Builder {
 public:
  Builder(std::size_t inputs, std::size_t latches) {
    graph_.inputs = inputs;
    graph_.latches.resize(latches);
  }

  static Literal input(std::size_t index) { return static_cast<Literal>(2 * (1 + index)); }
  Literal latch(std::size_t index) const { return input(graph_.inputs + index); }
  void set_next(std::size_t index, Literal next) { graph_.latches[index] = next; }

  Literal both(Literal a, Literal b) {
    if (a < b) std::swap(a, b);
    if (b == zero || a == inverse(b)) return zero;
    if (b == one || a == b) return a;
    const auto [place, is_new] =
        known_.try_emplace(std::uint64_t{a} << 32 | b, static_cast<Literal>(2 * graph_.nodes()));
    if (is_new) graph_.gates.push_back({a, b});
    return place->second;
  }
  Literal either(Literal a, Literal b) { return inverse(both(inverse(a), inverse(b))); }
  Literal choose(Literal when, Literal a, Literal otherwise) {
    return either(both(when, a), both(inverse(when), otherwise));
  }
  Literal differ(Literal a, Literal b) { return choose(a, inverse(b), b); }

  // Binary AIGER, with one output.
  std::string file(Literal output) const {
    std::string bytes = fmt::format("aig {} {} {} 1 {}\n", graph_.nodes() - 1, graph_.inputs,
                                    graph_.latches.size(), graph_.gates.size());
    for (const Literal next : graph_.latches) bytes += fmt::format("{}\n", next);
    bytes += fmt::format("{}\n", output);
    auto defined = static_cast<Literal>(2 * graph_.first_gate());
    for (const Aig::Gate& gate : graph_.gates) {
      for (Literal delta : {defined - gate.a, gate.a - gate.b}) {
        for (; delta >= 0x80; delta >>= 7) bytes += static_cast<char>(delta | 0x80);
        bytes += static_cast<char>(delta);
      }
      defined += 2;
    }
    return bytes;
  }

 private:
  Aig graph_;
  std::unordered_map<std::uint64_t, Literal> known_;
};

Literal value(const Literals& nodes, Literal literal) { return nodes[literal / 2] ^ literal % 2; }

// `nodes` holds the inputs and the latches, and gains the gates.
Literals settled(Builder& builder, const Aig& aig, Literals nodes) {
  std::size_t node = aig.first_gate();
  for (const Aig::Gate& gate : aig.gates)
    nodes[node++] = builder.both(value(nodes, gate.a), value(nodes, gate.b));
  return nodes;
}

// The netlist's first `free` inputs and latches are the builder's inputs, but for those that choose the
// mutant.
Literals nodes_of(const Aig& aig, std::size_t free, int mutant) {
  Literals nodes(aig.nodes());
  for (std::size_t i = 0; i < free; ++i) nodes[1 + i] = Builder::input(i);
  for (const Literal bit : aig.ports.at(mutant_port)) {
    nodes[bit / 2] = mutant % 2;
    mutant /= 2;
  }
  return nodes;
}

// One frame of the miter is a whole clock cycle of both copies. Its inputs are the netlist's, then the
// initial state; its latches are each copy's, then one that is low only in the first frame.
class Miter {
 public:
  Miter(const Aig& aig, const Layout& layout)
      : aig_(aig),
        layout_(layout),
        builder_(aig.inputs + aig.latches.size(), 2 * aig.latches.size() + 1),
        has_started_(builder_.latch(2 * aig.latches.size())) {
    builder_.set_next(2 * aig.latches.size(), one);
  }

  std::string file(int mutant) {
    const Literals original = add_copy(0, 0);
    const Literals mutated = add_copy(mutant, aig_.latches.size());
    const auto any_bit = [&](const std::string& port, const auto& of_bit) {
      Literal any = zero;
      for (const Literal bit : aig_.ports.at(port)) any = builder_.either(any, of_bit(bit));
      return any;
    };
    const auto is_set = [&](Literal bit) { return value(original, bit); };
    const auto differs = [&](Literal bit) {
      return builder_.differ(value(original, bit), value(mutated, bit));
    };

    Literal exposed = zero;
    for (const Port& port : layout_.ports) {
      if (port.is_input) continue;
      Literal counts = layout_.is_clocked() && !port.is_control ? any_bit("out_valid", is_set) : one;
      if (port.name == "out_sum") counts = builder_.both(counts, inverse(any_bit("out_flags", is_set)));
      exposed = builder_.either(exposed, builder_.both(counts, any_bit(port.name, differs)));
    }
    return builder_.file(exposed);
  }

 private:
  // Returns the copy's nodes while the clock is low.
  Literals add_copy(int mutant, std::size_t first_latch) {
    Literals nodes = nodes_of(aig_, aig_.inputs, mutant);
    if (!layout_.is_clocked()) return settled(builder_, aig_, nodes);

    Literal& reset = nodes[aig_.ports.at(layout_.reset_kind.port()).front() / 2];
    const Literal inversion = layout_.reset_kind.is_active_low ? 0 : 1;
    reset = builder_.both(reset ^ inversion, has_started_) ^ inversion;
    for (std::size_t i = 0; i < aig_.latches.size(); ++i) {
      nodes[aig_.first_latch() + i] =
          builder_.choose(has_started_, builder_.latch(first_latch + i), Builder::input(aig_.inputs + i));
    }
    Literal& clk = nodes[aig_.ports.at("clk").front() / 2];
    clk = zero;
    Literals low = settled(builder_, aig_, nodes);
    clk = one;
    for (std::size_t i = 0; i < aig_.latches.size(); ++i)
      nodes[aig_.first_latch() + i] = value(low, aig_.latches[i]);
    const Literals high = settled(builder_, aig_, nodes);
    for (std::size_t i = 0; i < aig_.latches.size(); ++i)
      builder_.set_next(first_latch + i, value(high, aig_.latches[i]));
    return low;
  }

  const Aig& aig_;
  const Layout& layout_;
  Builder builder_;
  Literal has_started_;
};

// ABC writes the initial state on one line, and then a line of input bits for each frame.
std::vector<Words> read_witness(const std::string& text, const Aig& aig, const Layout& layout) {
  std::vector<Words> witness;
  std::istringstream frames(text);
  std::string frame;
  for (std::getline(frames, frame); std::getline(frames, frame) && frame.size() >= aig.inputs;) {
    Words& inputs = witness.emplace_back(layout.input_words);
    for (std::size_t i = 0; i < layout.ports.size(); ++i) {
      for (int bit = 0; layout.ports[i].is_input && bit < layout.ports[i].width; ++bit) {
        const Literal input = aig.ports.at(layout.ports[i].name)[bit];
        layout.fields[i].set_bits(inputs.data(), bit, 1, frame[input / 2 - 1] == '1' ? 1 : 0);
      }
    }
  }
  return witness;
}

// Whether the miter's output is always low. Where ABC finds that it is not, it writes `witness` in the
// folder.
bool proves(const std::string& miter, const std::string& commands, const support::ScratchFolder& scratch) {
  support::write_file(scratch.path() / "miter.aig", miter);
  const std::string script =
      fmt::format("read_aiger miter.aig; {}; print_status; write_cex -a witness", commands);
  const support::Outcome outcome =
      support::run({{"prlimit", time_limit, support::find_tool("yosys-abc"), "-c", script}, scratch.path()});
  const bool ran_out_of_time = outcome.end == support::Outcome::End::crashed && outcome.code == SIGKILL;
  if (!outcome.succeeded() && !ran_out_of_time)
    throw support::ToolError("ABC failed on a miter", outcome.log);
  return outcome.log.find("Status = 1") != std::string::npos;
}

struct Change {
  std::string name;  // of a register or a port
  Literal differs;
};

// The bits whose logic is not the same in the mutant. The builder's inputs are the netlist's, and its state.
std::vector<Change> changes_in_a_step(Builder& builder, const Aig& aig, int mutant) {
  const std::size_t free = aig.inputs + aig.latches.size();
  const Literals original = settled(builder, aig, nodes_of(aig, free, 0));
  const Literals mutated = settled(builder, aig, nodes_of(aig, free, mutant));
  std::vector<Change> changes;
  const auto compare = [&](const std::string& name, Literal bit) {
    const Literal differs = builder.differ(value(original, bit), value(mutated, bit));
    if (differs != zero) changes.push_back({name, differs});
  };
  for (std::size_t i = 0; i < aig.latches.size(); ++i) compare(aig.latch_names[i], aig.latches[i]);
  for (const auto& [name, bits] : aig.ports) {
    if (name == mutant_port) continue;
    for (const Literal bit : bits) compare(name, bit);
  }
  return changes;
}

}  // namespace

Equivalence check_equivalence(const Aig& aig, const Layout& layout, int mutant) {
  const support::ScratchFolder scratch;
  // Most equivalent mutants differ within a few gates, which cheap merging shows before dprove sinks its time
  // into the adder tree. dprove aborts on a hard miter that has no state.
  const std::string commands =
      fmt::format("ifraig -C 100; scleanup; {}", layout.is_clocked() ? "lcorr -C 100; dprove" : "iprove");
  if (proves(Miter(aig, layout).file(mutant), commands, scratch)) return {true, {}};
  if (!std::filesystem::exists(scratch.path() / "witness")) return {};
  return {false, read_witness(support::read_text(scratch.path() / "witness"), aig, layout)};
}

bool changes_no_step(const Aig& aig, int mutant) {
  Builder builder(aig.inputs + aig.latches.size(), 0);
  Literal exposed = zero;
  for (const Change& change : changes_in_a_step(builder, aig, mutant))
    exposed = builder.either(exposed, change.differs);
  return exposed == zero || proves(builder.file(exposed), "cleanup; iprove", support::ScratchFolder());
}

std::string first_reached(const Aig& aig, int mutant) {
  Builder builder(aig.inputs + aig.latches.size(), 0);
  const std::vector<Change> changes = changes_in_a_step(builder, aig, mutant);
  return changes.empty() ? "" : changes.front().name;
}

}  // namespace mxhw::tb
