#include "synth/gates/netlist.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <mxhw/error.hpp>
#include <numeric>
#include <sstream>
#include <unordered_map>

namespace mxhw::synth::gates {
namespace {

using Words = std::vector<std::string>;

std::vector<Words> lines_of(std::string_view text) {
  std::vector<Words> lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) {
    std::istringstream words(line);
    lines.emplace_back(std::istream_iterator<std::string>(words), std::istream_iterator<std::string>());
    if (lines.back().size() < 2) lines.pop_back();
  }
  return lines;
}

class BlifReader {
 public:
  explicit BlifReader(const CellLibrary& library) : library_(library) {}

  Netlist read(const std::vector<Words>& lines) {
    for (const Words& line : lines) {
      if (line[0] == ".conn" && line.size() == 3) sources_[line[2]] = line[1];
    }
    for (const Words& line : lines) {
      if (line[0] == ".model") netlist_.name = line[1];
      if (line[0] == ".inputs" || line[0] == ".outputs") add_ports(line);
      if (line[0] == ".subckt") add_gate(line);
      if (line[0] == ".attr" && line[1] == "group")
        netlist_.gates.back().group = std::stoi(line.at(2), nullptr, 2);
    }
    return netlist_;
  }

 private:
  int net(std::string name) {
    while (sources_.contains(name)) name = sources_[name];
    const auto [found, is_new] = nets_.try_emplace(name);
    if (is_new) found->second = netlist_.add_net(name[0] == '$' || name[0] == '_' ? "" : name);
    return found->second;
  }

  // A port's bits come in order, as "name[0]" and on.
  void add_ports(const Words& line) {
    for (auto bit = line.begin() + 1; bit != line.end(); ++bit) {
      const std::string name = bit->substr(0, bit->find('['));
      if (netlist_.port(name) == nullptr) netlist_.ports.push_back({name, line[0] == ".inputs"});
      netlist_.ports.back().nets.push_back(net(*bit));
    }
  }

  void add_gate(const Words& line) {
    const auto cell = library_.cells.find(line[1]);
    if (cell == library_.cells.end())
      throw Error(fmt::format("the library's cell {} has no function that mxhw can model", line[1]));
    Gate gate{&cell->second, std::vector<int>(cell->second.pins.size())};
    for (auto joint = line.begin() + 2; joint != line.end(); ++joint) {
      const std::size_t equals = joint->find('=');
      gate.nets.at(gate.cell->pin(joint->substr(0, equals))) = net(joint->substr(equals + 1));
    }
    for (int pin = gate.cell->inputs; pin < gate.cell->pin_count(); ++pin) {
      if (gate.nets[pin] < Netlist::constants) gate.nets[pin] = netlist_.add_net();
    }
    netlist_.gates.push_back(std::move(gate));
  }

  const CellLibrary& library_;
  Netlist netlist_;
  std::unordered_map<std::string, std::string> sources_;  // of the nets that only rename another
  std::unordered_map<std::string, int> nets_{{"$false", 0}, {"$undef", 0}, {"$true", 1}};
};

std::string identifier(const std::string& name) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return std::ranges::all_of(name, is_plain) ? name : fmt::format("\\{} ", name);
}

}  // namespace

int Netlist::add_net(std::string net_name) {
  net_names.push_back(std::move(net_name));
  return static_cast<int>(net_names.size()) - 1;
}

const Bus* Netlist::port(std::string_view port_name) const {
  const auto found = std::ranges::find(ports, port_name, &Bus::name);
  return found == ports.end() ? nullptr : &*found;
}

double Netlist::area() const {
  return std::accumulate(gates.begin(), gates.end(), 0.0,
                         [](double sum, const Gate& gate) { return sum + gate.cell->area; });
}

Netlist read_blif(std::string_view text, const CellLibrary& library) {
  return BlifReader(library).read(lines_of(text));
}

std::string print_verilog(const Netlist& netlist) {
  Words names(netlist.net_names.size());
  std::copy_n(netlist.net_names.begin(), Netlist::constants, names.begin());
  Words port_names;
  std::string declarations;
  std::string body;
  for (const Bus& port : netlist.ports) {
    port_names.push_back(port.name);
    const bool is_vector = port.nets.size() > 1;
    declarations += fmt::format("  {} {}{};\n", port.is_input ? "input" : "output",
                                is_vector ? fmt::format("[{}:0] ", port.nets.size() - 1) : "", port.name);
  }
  for (const bool inputs : {true, false}) {
    for (const Bus& port : netlist.ports) {
      for (std::size_t bit = 0; port.is_input == inputs && bit < port.nets.size(); ++bit) {
        const std::string own = port.nets.size() > 1 ? fmt::format("{}[{}]", port.name, bit) : port.name;
        std::string& name = names[port.nets[bit]];
        if (name.empty()) {
          name = own;
        } else {
          body += fmt::format("  assign {} = {};\n", own, name);
        }
      }
    }
  }
  for (const Gate& gate : netlist.gates) {
    Words joints;
    for (int pin = 0; pin < gate.cell->pin_count(); ++pin) {
      const int net = gate.nets[pin];
      if (names[net].empty()) {
        const std::string& given = netlist.net_names[net];
        const bool is_of_a_port = netlist.port(given.substr(0, given.find('['))) != nullptr;
        names[net] = given.empty() || is_of_a_port ? fmt::format("_n{}_", net) : identifier(given);
        declarations += fmt::format("  wire {};\n", names[net]);
      }
      joints.push_back(fmt::format(".{}({})", identifier(gate.cell->pins[pin].name), names[net]));
    }
    body += fmt::format("  {} _g{}_ ({});\n", identifier(gate.cell->name), &gate - netlist.gates.data(),
                        fmt::join(joints, ", "));
  }
  return fmt::format("module {}({});\n{}{}endmodule\n", netlist.name, fmt::join(port_names, ", "),
                     declarations, body);
}

}  // namespace mxhw::synth::gates
