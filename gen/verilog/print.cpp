#include "gen/verilog/print.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gen/verilog/text.hpp"

namespace mxhw::gen {
namespace {

using Lines = std::vector<std::string>;

std::string comma_separated(int depth, const Lines& items) {
  std::string text;
  for (const std::string& item : items) text += code_line(depth, item + (&item == &items.back() ? "" : ","));
  return text;
}

class ModulePrinter {
 public:
  explicit ModulePrinter(const Netlist& netlist)
      : netlist_(netlist), declared_(netlist.nets.size()), is_register_(netlist.nets.size()) {
    for (const int port : netlist.ports) declared_[port] = true;
    for (const Statement& statement : netlist.statements) {
      if (const auto* registers = std::get_if<Registers>(&statement)) {
        for (const Registers::Load& load : registers->loads) is_register_[load.net] = true;
      }
    }
  }

  std::string print(bool is_top) {
    for (const Statement& statement : netlist_.statements)
      std::visit([this](const auto& each) { print(each); }, statement);
    sink_unused_bits();
    std::string text = comment_line(0, netlist_.name + ": " + netlist_.description);
    for (const std::string& line : netlist_.notes) text += (line.empty() ? "//" : "// ") + line + "\n";
    text += fmt::format("\n`default_nettype none\n\nmodule {} (\n{});\n", netlist_.name, ports(is_top));
    if (has_loops_) text += "\n  genvar i;\n";
    return text + body_ + "\nendmodule\n\n`default_nettype wire\n";
  }

 private:
  std::string select(int index, int lsb, int width) const {
    const Net& net = netlist_.nets[index];
    if (width == net.width && net.name != "valid") return net.name;
    lsb += net.lsb;
    if (net.name == "valid" && width < net.width && lsb == 1) return fmt::format("valid[{}:1]", width);
    return width == 1 ? fmt::format("{}[{}]", net.name, lsb)
                      : fmt::format("{}[{}:{}]", net.name, lsb + width - 1, lsb);
  }

  std::string text(const Expr& x) const {
    return expression_text(x, [this](int net, int lsb, int width) { return select(net, lsb, width); });
  }

  std::string declaration(int index) {
    declared_[index] = true;
    const Net& net = netlist_.nets[index];
    return range_text(net.width, net.lsb) + net.name;
  }

  void paragraph() {
    if (!body_.ends_with("\n\n") && body_ != "\n") body_ += "\n";
  }

  void comment(int net, bool starts_paragraph = true) {
    if (netlist_.nets[net].comment.empty()) return;
    if (starts_paragraph) paragraph();
    body_ += comment_line(1, netlist_.nets[net].comment);
  }

  std::string ports(bool is_top) const {
    std::string text;
    for (const int index : netlist_.ports) {
      const Net& port = netlist_.nets[index];
      const std::string declaration =
          fmt::format("{} wire {}{}{}{}", port.direction == Direction::input ? "input " : "output",
                      port.is_signed ? "signed " : "", range_text(port.width), port.name,
                      index == netlist_.ports.back() ? "" : ",");
      text +=
          is_top ? fmt::format("  {:<34}  // {}\n", declaration, port.comment) : code_line(1, declaration);
    }
    return text;
  }

  void print(const Heading& heading) {
    paragraph();
    if (!heading.text.empty()) body_ += comment_line(1, "---- " + heading.text + " ----");
  }

  void print(const Declare& declare) {
    if (declare.starts_paragraph) paragraph();
    comment(declare.net, false);
    body_ += code_line(
        1, fmt::format("{} {};", is_register_[declare.net] ? "reg" : "wire", declaration(declare.net)));
  }

  void print(const Assign& assign) {
    if (!declared_[assign.net]) comment(assign.net);
    const std::string target = declared_[assign.net] ? "assign " + netlist_.nets[assign.net].name
                                                     : "wire " + declaration(assign.net);
    body_ += code_line(1, fmt::format("{} = {};", target, text(assign.value)));
  }

  // A procedure runs once when many items change together; under Icarus, assignments would run for each.
  void print(const Gather& gather) {
    std::string assignments;
    for (const Gather::Column& column : gather.columns) {
      comment(column.net);
      body_ += code_line(1, fmt::format("reg {};", declaration(column.net)));
      assignments +=
          code_line(3, fmt::format("{}[item] = {}[item*{} + {}];", netlist_.nets[column.net].name,
                                   netlist_.nets[column.vector].name, column.item_width, column.bit));
    }
    const Net& first = netlist_.nets[gather.columns[0].net];
    body_ += code_line(1, "always @* begin : gather_" + first.name) + code_line(2, "integer item;") +
             code_line(2, fmt::format("for (item = 0; item < {}; item = item + 1) begin", first.width)) +
             assignments + code_line(2, "end") + code_line(1, "end") + "\n";
  }

  void print(const Registers& registers) {
    paragraph();
    const Expr& reset = registers.reset_n;
    body_ += code_line(1, fmt::format("always @(posedge {}{}) begin", text(registers.clock),
                                      reset ? " or negedge " + text(reset) : ""));
    if (reset) {
      body_ += code_line(2, fmt::format("if (!{}) begin", text(reset)));
      for (const Registers::Load& load : registers.loads) {
        body_ += code_line(3, fmt::format("{} <= {}'d0;", netlist_.nets[load.net].name, load.value.width()));
      }
    }
    body_ += code_line(2, fmt::format("{}if ({}) begin", reset ? "end else " : "", text(registers.enable)));
    for (const Registers::Load& load : registers.loads) {
      body_ += code_line(3, fmt::format("{} <= {};", netlist_.nets[load.net].name, text(load.value)));
    }
    body_ += code_line(2, "end") + code_line(1, "end");
  }

  std::string connected(const Instance::Connection& connection, int count) const {
    const int items = connection.value.width() / connection.width;
    if (items == 1) return text(connection.value);
    const std::string item = connection.stride > 1 ? fmt::format("(i / {})", connection.stride)
                             : items < count       ? fmt::format("(i % {})", items)
                                                   : "i";
    return connection.width == 1
               ? fmt::format("{}[{}]", text(connection.value), item)
               : fmt::format("{0}[{1}*{2} +: {2}]", text(connection.value), item, connection.width);
  }

  void print(const Instance& instance) {
    Lines connections;
    for (const Instance::Connection& connection : instance.connections) {
      connections.push_back(fmt::format(".{}({})", connection.port, connected(connection, instance.count)));
    }
    const int depth = instance.count > 1 ? 3 : 1;
    std::string lines = code_line(depth, fmt::format("{} u_{} (", instance.module, instance.name)) +
                        comma_separated(depth + 1, connections) + code_line(depth, ");");
    if (instance.count > 1) {
      has_loops_ = true;
      lines = code_line(1, "generate") +
              code_line(2, fmt::format("for (i = 0; i < {}; i = i + 1) begin : g_{}", instance.count,
                                       instance.name)) +
              lines + code_line(2, "end") + code_line(1, "endgenerate");
    }
    body_ += lines + "\n";
  }

  void sink_unused_bits() {
    std::vector<std::vector<bool>> used;
    for (const Net& net : netlist_.nets) used.emplace_back(net.width, net.direction == Direction::output);
    for (const Statement& statement : netlist_.statements) {
      for_each_read(netlist_, statement,
                    [&](int net, int lsb, int width) { std::fill_n(used[net].begin() + lsb, width, true); });
    }
    std::string list;
    for (int net = 0; net < std::ssize(used); ++net) {
      const auto first = used[net].begin();
      const auto end = used[net].end();
      for (auto run = first; (run = std::find(run, end, false)) != end;) {
        const auto after = std::find(run, end, true);
        list += ", " + select(net, static_cast<int>(run - first), static_cast<int>(after - run));
        run = after;
      }
    }
    if (!list.empty()) {
      paragraph();
      body_ += code_line(1, "wire unused_bits = &{1'b0" + list + "};");
    }
    if (body_.ends_with("\n\n")) body_.pop_back();
  }

  const Netlist& netlist_;
  std::vector<bool> declared_;
  std::vector<bool> is_register_;
  std::string body_ = "\n";
  bool has_loops_ = false;
};

}  // namespace

std::string print_verilog(const Netlist& netlist, bool is_top) {
  return ModulePrinter(netlist).print(is_top);
}

}  // namespace mxhw::gen
