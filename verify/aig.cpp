#include "verify/aig.hpp"

#include <fmt/format.h>

#include <bit>
#include <mxhw/error.hpp>
#include <sstream>

#include "tb/random.hpp"

namespace mxhw::tb {
namespace {

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// A symbol is "clk" or "out_data[3]".
void name_bit(Aig& aig, const std::string& symbol, Literal literal) {
  const std::size_t bracket = symbol.find('[');
  const std::size_t bit = bracket == std::string::npos ? 0 : std::stoul(symbol.substr(bracket + 1));
  std::vector<Literal>& port = aig.ports[symbol.substr(0, bracket)];
  port.resize(std::max(port.size(), bit + 1));
  port[bit] = literal;
}

// Yosys's ASCII AIGER, whose nodes are in order, with lines of symbols such as "o7 out_data[3]".
Aig parse_aig(const std::string& text) {
  std::istringstream stream(text);
  const auto next_line = [&stream] {
    std::string line;
    std::getline(stream, line);
    return std::istringstream(line);
  };
  Aig aig;
  std::string word;
  std::size_t nodes = 0, latches = 0, output_count = 0, gates = 0;
  next_line() >> word >> nodes >> aig.inputs >> latches >> output_count >> gates;
  aig.latches.resize(latches);
  aig.latch_names.resize(latches, "a register with no name");
  aig.gates.resize(gates);
  std::vector<Literal> outputs(output_count);

  Literal defined = 0;
  for (std::size_t i = 0; i < aig.inputs; ++i) next_line();
  for (Literal& latch : aig.latches) next_line() >> defined >> latch;
  for (Literal& output : outputs) next_line() >> output;
  for (Aig::Gate& gate : aig.gates) stream >> defined >> gate.a >> gate.b;
  if (!stream || word != "aag" || aig.nodes() != nodes + 1)
    throw Error("cannot read the AIGER file that Yosys wrote");

  for (char kind = 0; stream >> kind && kind != 'c';) {
    std::istringstream line = next_line();
    std::size_t index = 0;
    line >> index;
    if (kind == 'l') {
      std::string& name = aig.latch_names.at(index);
      line >> name;
      for (std::string symbol; line >> symbol;) {
        if (symbol.size() < name.size()) name = symbol;
      }
      continue;
    }
    const Literal literal = kind == 'i' ? static_cast<Literal>(2 * (index + 1)) : outputs.at(index);
    for (std::string symbol; line >> symbol;) name_bit(aig, symbol, literal);
  }
  return aig;
}

GateSource mapped_gates(const synth::Flow& flow, const gen::Design& design,
                        const std::string& library_option) {
  return {{{"netlist.v", flow.netlist(design)}},
          fmt::format("read_liberty {} {}\nread_verilog netlist.v\nhierarchy -top {}\n", library_option,
                      synth::library_file, design.name)};
}

Aig graph_after(const synth::Flow& flow, const GateSource& gates, const std::vector<std::string>& mutations,
                const std::string& to_latches) {
  std::string script = gates.reading;
  for (std::size_t i = 0; i < mutations.size(); ++i) {
    script += fmt::format("{} -ctrl {} {} {}\n", mutations[i], mutant_port, std::bit_width(mutations.size()),
                          i + 1);
  }
  const synth::Job job{script + to_latches + "techmap\naigmap\nflatten\nwrite_aiger -ascii -symbols graph\n",
                       gates.files,
                       {"graph"}};
  return parse_aig(flow.tools().yosys(job, [](const synth::Files& outputs) { return outputs.at("graph"); }));
}

}  // namespace

GateSource design_gates(const gen::Design& design, ConstantRegisters constants) {
  GateSource gates;
  for (const gen::Source& source : design.sources) gates.files[source.name + ".v"] = source.text;
  // Yosys sees that a register is constant only once it has found its enable. Without `alumacc`, all
  // adders of one width get the source lines of the first.
  gates.reading = fmt::format(
      "read_verilog *.v\nhierarchy -top {0}\nproc\nflatten\nopt -fast "
      "{1}\nwreduce\nalumacc\nmemory\ntechmap\n"
      "setundef -zero\nopt -full {1}\ndffunmap\nopt_clean -purge\n",
      design.name, constants == ConstantRegisters::kept ? "-nodffe -nosdff" : "");
  return gates;
}

// Yosys's own sampling is weighted by wire and source line, so it lists them all and the draw is made here.
std::vector<std::string> draw_mutations(const synth::Flow& flow, const GateSource& gates, std::size_t count,
                                        std::uint64_t seed) {
  const synth::Job job{fmt::format("# {} drawn with seed {}\n{}mutate -list 1000000000 -o all {}\n", count,
                                   seed, gates.reading, gates.mutable_cells),
                       gates.files,
                       {"all"}};
  return lines_of(flow.tools().yosys(job, [&](const synth::Files& outputs) {
    std::vector<std::string> all = lines_of(outputs.at("all"));
    Random(seed).shuffle(all);
    all.resize(std::min(all.size(), count));
    std::string drawn;
    for (const std::string& line : all) drawn += line.substr(0, line.find(" -src")) + "\n";
    return drawn;
  }));
}

std::vector<std::string> draw_mutations(const synth::Flow& flow, const gen::Design& design, std::size_t count,
                                        std::uint64_t seed) {
  return draw_mutations(flow, mapped_gates(flow, design, "-lib"), count, seed);
}

Aig netlist_aig(const synth::Flow& flow, const gen::Design& design,
                const std::vector<std::string>& mutations) {
  return graph_after(flow, mapped_gates(flow, design, "-ignore_miss_func"), mutations, "clk2fflogic\n");
}

Aig clocked_aig(const synth::Flow& flow, const GateSource& gates, const std::vector<std::string>& mutations) {
  // `async2sync` makes registers with a reset, which AIGER lacks.
  Aig aig = graph_after(flow, gates, mutations, "async2sync\ndffunmap\n");
  aig.steps_whole_clocks = true;
  return aig;
}

}  // namespace mxhw::tb
