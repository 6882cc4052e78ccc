#include "gen/verilog/print.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gen/verilog/text.hpp"

namespace mxhw::gen {
namespace {

// The linter's remarks let the user's own files have a timescale or not.
constexpr const char* file_layout = R"({header}
// verilator lint_off TIMESCALEMOD
`default_nettype none

module {name} (
{ports});
{body}
endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
)";

// Which bits of each net are read.
std::vector<std::vector<bool>> used_bits(const Netlist& netlist) {
  std::vector<std::vector<bool>> used;
  used.reserve(netlist.nets.size());
  for (const Net& net : netlist.nets) used.emplace_back(net.width, net.direction == Direction::output);
  for (const Statement& statement : netlist.statements) {
    for_each_read(statement,
                  [&](int net, int lsb, int width) { std::fill_n(used[net].begin() + lsb, width, true); });
  }
  return used;
}

// Of the many small instances in a tree.
bool fits_a_line(const Instance& instance) {
  return !instance.parameters.empty() && instance.connections.size() <= 3;
}

class ModulePrinter {
 public:
  ModulePrinter(const Netlist& netlist, const std::string& top, Detail detail)
      : netlist_(netlist), detail_(detail), constants_(top), is_variable_(netlist.nets.size()) {
    for (const auto* statements : {&netlist.statements, &netlist.checks}) {
      for (const Statement& statement : *statements) {
        const bool is_procedure =
            std::holds_alternative<Registers>(statement) || std::holds_alternative<ForEach>(statement);
        for (const int net : driven_nets(statement)) is_variable_[net] = is_procedure;
      }
    }
  }

  std::string print() {
    std::string body;
    if (detail_ != Detail::ports) {
      print_body();  // learns the constants
      print_body();
      const std::string constants = constants_.declarations(has_comments());
      body = (constants.empty() ? "" : "\n") + constants + (has_loops_ ? "\n  genvar i;\n" : "") + body_;
    }
    return fmt::format(file_layout, fmt::arg("header", header()), fmt::arg("name", netlist_.name),
                       fmt::arg("ports", ports()), fmt::arg("body", body));
  }

 private:
  bool has_comments() const { return detail_ == Detail::whole; }
  const std::string& name(int net) const { return netlist_.nets[net].name; }

  std::string header() const {
    if (!has_comments()) return "";
    std::string text = comment_line(0, netlist_.name + ": " + netlist_.description);
    for (const std::string& note : netlist_.notes)
      text += "//\n" + (note.starts_with("//") ? note : comment_line(0, note));
    return text;
  }

  std::string ports() const {
    const auto range = [](const Net& port) {
      return (port.is_signed ? "signed " : "") + range_text(port.width);
    };
    std::size_t width = 0;
    for (const int index : netlist_.ports) width = std::max(width, range(netlist_.nets[index]).size());
    std::vector<Remarked> lines;
    for (const int index : netlist_.ports) {
      const Net& port = netlist_.nets[index];
      lines.push_back(
          {fmt::format("{} {} {:{}}{}{}", port.direction == Direction::input ? "input " : "output",
                       is_variable_[index] ? "reg " : "wire", range(port), width, port.name,
                       index == netlist_.ports.back() ? "" : ","),
           has_comments() ? port.comment : ""});
    }
    return remarked_lines(lines);
  }

  void print_body() {
    body_ = "\n";
    declared_.assign(netlist_.nets.size(), false);
    for (const int port : netlist_.ports) declared_[port] = true;
    print_all(netlist_.statements);
    sink_unused_bits();
    if (has_comments() && !netlist_.checks.empty()) {
      paragraph();
      body_ += "`ifdef MXHW_ASSERTIONS\n";
      print_all(netlist_.checks);
      body_ += "`endif\n";
    }
    if (body_.ends_with("\n\n")) body_.pop_back();
  }

  void print_all(const std::vector<Statement>& statements) {
    declare_state(statements);
    for (const Statement& statement : statements) {
      std::vector<int> needed;
      for_each_read(statement, [&](int net, int, int) { needed.push_back(net); });
      if (!std::holds_alternative<Assign>(statement))
        std::ranges::copy(driven_nets(statement), std::back_inserter(needed));
      const auto* instance = std::get_if<Instance>(&statement);
      const bool is_brief = instance != nullptr && fits_a_line(*instance);
      if (!is_brief && !std::holds_alternative<Assign>(statement) && !follows_comment_) paragraph();
      declare(needed, is_brief);
      std::visit([this](const auto& each) { print(each); }, statement);
      follows_comment_ = std::holds_alternative<Comment>(statement);
    }
  }

  void paragraph() {
    if (!body_.ends_with("\n\n") && body_ != "\n" && !body_.ends_with("ASSERTIONS\n")) body_ += "\n";
  }

  std::string declaration(int index) {
    declared_[index] = true;
    const Net& net = netlist_.nets[index];
    return fmt::format("{} {}{}", is_variable_[index] ? "reg" : "wire",
                       net.width > 1 ? range_text(net.width, net.lsb) : "", net.name);
  }

  // Nets that are alike may share a line.
  void declare(const std::vector<int>& nets, bool share_lines) {
    std::string line;
    int last = -1;
    for (const int net : nets) {
      if (declared_[net]) continue;
      const std::string alone = declaration(net);
      const bool joins = share_lines && last >= 0 && netlist_.nets[last].width == netlist_.nets[net].width;
      if (!joins && last >= 0) body_ += code_line(1, line + ";");
      line = joins ? fmt::format("{}, {}", line, name(net)) : alone;
      last = net;
    }
    if (last >= 0) body_ += code_line(1, line + ";");
  }

  void declare_state(const std::vector<Statement>& statements) {
    std::vector<Remarked> lines;
    for (const Statement& statement : statements) {
      for (const int net : driven_nets(statement)) {
        const std::string& comment = netlist_.nets[net].comment;
        if (!declared_[net] && !comment.empty())
          lines.push_back({declaration(net) + ";", has_comments() ? comment : ""});
      }
    }
    if (!lines.empty()) body_ += remarked_lines(lines) + "\n";
  }

  std::string select(int index, int lsb, int width) const {
    const Net& net = netlist_.nets[index];
    if (width == net.width) return net.name;
    lsb += net.lsb;
    return width == 1 ? fmt::format("{}[{}]", net.name, lsb)
                      : fmt::format("{}[{}:{}]", net.name, lsb + width - 1, lsb);
  }

  static std::string item_select(const std::string& vector, const std::string& item, int stride, int lsb,
                                 int width) {
    return fmt::format("{}[{}{}{}{}]", vector, item, stride > 1 ? fmt::format("*{}", stride) : "",
                       lsb > 0 ? fmt::format(" + {}", lsb) : "",
                       width > 1 ? fmt::format(" +: {}", width) : "");
  }

  std::string text(const Expr& x) {
    return expression_text(
        x, [this](int net, int lsb, int width) { return select(net, lsb, width); }, constants_);
  }

  void print(const Comment& comment) {
    if (has_comments())
      body_ += comment_line(1, comment.is_heading ? "---- " + comment.text + " ----" : comment.text);
  }

  void print(const Assign& assign) {
    const std::string target = declared_[assign.net] ? "assign " + name(assign.net) : declaration(assign.net);
    body_ += code_line(1, fmt::format("{} = {};", target, text(assign.value)));
  }

  // A procedure runs once when many items change together; under Icarus, assignments would run for each.
  void print(const ForEach& loop) {
    const auto spell = [&](int net, int lsb, int width) {
      if (!loop.strides.contains(net)) return select(net, lsb, width);
      return item_select(name(net), "item", loop.strides.at(net), lsb + netlist_.nets[net].lsb, width);
    };
    body_ +=
        code_line(1, "always @* begin : each_" + name(loop.assigns[0].net)) + code_line(2, "integer item;") +
        code_line(
            2, fmt::format("for (item = 0; item < {}; item = item + 1) begin", constants_.count(loop.count)));
    for (const auto& [net, value] : loop.assigns) {
      body_ += code_line(
          3, fmt::format("{} = {};", item_select(name(net), "item", value.width(), 0, value.width()),
                         expression_text(value, spell, constants_)));
    }
    body_ += code_line(2, "end") + code_line(1, "end") + "\n";
  }

  // What follows the clock in a block's list of events.
  std::string reset_event(const Expr& reset) {
    if (!netlist_.reset.is_asynchronous) return "";
    return fmt::format(" or {}edge {}", netlist_.reset.is_active_low ? "neg" : "pos", text(reset));
  }

  void print(const Registers& registers) {
    const Expr& reset = registers.reset;
    const auto print_loads = [&](int depth, bool as_reset) {
      for (const auto& [net, value] : registers.loads) {
        body_ += code_line(
            depth, fmt::format("{} <= {};", name(net), text(as_reset ? zeros(value.width()) : value)));
      }
    };
    body_ += code_line(1, fmt::format("always @(posedge {}{}) begin", text(registers.clock),
                                      reset ? reset_event(reset) : ""));
    if (reset) {
      body_ +=
          code_line(2, fmt::format("if ({}{}) begin", netlist_.reset.is_active_low ? "!" : "", text(reset)));
      print_loads(3, true);
    }
    const std::string condition =
        registers.enable.is_ones() ? "" : fmt::format("if ({}) ", text(registers.enable));
    const bool is_nested = reset || !condition.empty();
    if (is_nested) body_ += code_line(2, fmt::format("{}{}begin", reset ? "end else " : "", condition));
    print_loads(is_nested ? 3 : 2, false);
    body_ += (is_nested ? code_line(2, "end") : "") + code_line(1, "end") + "\n";
  }

  std::string connected(const Instance& instance, const Instance::Connection& connection) {
    const std::string value = text(connection.value);
    if (connection.value.width() == connection.width) return fmt::format(".{}({})", connection.port, value);
    const std::string item =
        connection.item == Instance::Item::own
            ? "i"
            : fmt::format("(i {} {})", connection.item == Instance::Item::of_row ? '/' : '%',
                          constants_.count(instance.row_length));
    return fmt::format(".{}({})", connection.port,
                       item_select(value, item, connection.width, 0, connection.width));
  }

  void print(const Instance& instance) {
    std::vector<std::string> connections;
    for (const Instance::Connection& connection : instance.connections)
      connections.push_back(connected(instance, connection));
    std::vector<std::string> parameters;
    for (const auto& [parameter, value] : instance.parameters)
      parameters.push_back(fmt::format(".{}({})", parameter, value));
    std::string head = fmt::format(
        "{} {}u_{} (", instance.module,
        parameters.empty() ? "" : fmt::format("#({}) ", fmt::join(parameters, ", ")), instance.name);
    if (parameters.size() > 3) {
      body_ +=
          code_line(1, instance.module + " #(") + fmt::format("    {}\n", fmt::join(parameters, ",\n    "));
      head = fmt::format(") u_{} (", instance.name);
    }
    if (fits_a_line(instance)) {
      body_ += code_line(1, fmt::format("{}{});", head, fmt::join(connections, ", ")));
      return;
    }
    const bool is_loop = count_of(instance.count) > 1;
    const int depth = is_loop ? 3 : 1;
    if (is_loop) {
      has_loops_ = true;
      body_ += code_line(1, "generate") +
               code_line(2, fmt::format("for (i = 0; i < {}; i = i + 1) begin : g_{}",
                                        constants_.count(instance.count), instance.name));
    }
    body_ += code_line(depth, head);
    for (const std::string& connection : connections)
      body_ += code_line(depth + 1, connection + (&connection == &connections.back() ? "" : ","));
    body_ +=
        code_line(depth, ");") + (is_loop ? code_line(2, "end") + code_line(1, "endgenerate") : "") + "\n";
  }

  void print(const Assertions& assertions) {
    // The rules read the reset, and lint objects if a block takes an asynchronous one as synchronous.
    body_ += code_line(1, fmt::format("always @(posedge {}{}) begin", text(assertions.clock),
                                      reset_event(netlist_.read(netlist_.reset.port()))));
    for (const auto& [is_broken, message] : assertions.rules) {
      body_ += code_line(2, fmt::format("if ({}) begin", text(is_broken))) +
               fmt::format("      $display(\"ASSERTION FAILED in %m: {}\");\n", message) +
               code_line(3, "$stop;") + code_line(2, "end");
    }
    body_ += code_line(1, "end");
  }

  void sink_unused_bits() {
    const std::vector<std::vector<bool>> used = used_bits(netlist_);
    std::string list;
    for (int net = 0; net < std::ssize(used); ++net) {
      const auto first = used[net].begin();
      const auto end = declared_[net] ? used[net].end() : first;
      for (auto run = first; (run = std::find(run, end, false)) != end;) {
        const auto after = std::find(run, end, true);
        list += ", " + select(net, static_cast<int>(run - first), static_cast<int>(after - run));
        run = after;
      }
    }
    if (list.empty()) return;
    paragraph();
    print(Comment{"Bits that nothing needs, named so that linters know it."});
    body_ += code_line(1, "wire unused_bits = &{1'b0" + list + "};");
  }

  const Netlist& netlist_;
  Detail detail_;
  Constants constants_;
  std::vector<bool> is_variable_;
  std::vector<bool> declared_;
  std::string body_;
  bool follows_comment_ = false;
  bool has_loops_ = false;
};

}  // namespace

std::string print_verilog(const Netlist& netlist, const std::string& top, Detail detail) {
  return netlist.hand_written.empty() ? ModulePrinter(netlist, top, detail).print() : netlist.hand_written;
}

}  // namespace mxhw::gen
