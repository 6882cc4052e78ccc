#include <fmt/format.h>

#include "export/parts.hpp"
#include "gen/verilog/print.hpp"

namespace mxhw::package {
namespace {

using gen::Assign;
using gen::Comment;
using gen::Direction;
using gen::Expr;

const std::map<std::string, std::string>& control_signals() {
  static const std::map<std::string, std::string> signals{
      {"clk", "aclk"},
      {"rst_n", "aresetn"},
      {"rst", "~aresetn"},
      {detail::test_enable_port, detail::test_enable_port},
      {"in_valid", "s_axis_tvalid"},
      {"in_ready", "s_axis_tready"},
      {"in_last", "s_axis_tlast"},
      {"out_valid", "m_axis_tvalid"},
      {"out_ready", "m_axis_tready"},
      {"out_last", "m_axis_tlast"}};
  return signals;
}

class Wrapper {
 public:
  explicit Wrapper(const gen::Design& design)
      : design_(design), top_{design.name + "_axis", design.name + " behind AXI4-Stream"} {
    top_.reset.is_asynchronous = detail::reset_of(design.config).is_asynchronous;
    top_.notes = {
        fmt::format("It adds no latency and no buffer: s_axis_tready {}. No beat moves while aresetn "
                    "is low.",
                    is_registered() ? "does not depend on m_axis_tready"
                                    : "follows m_axis_tready through logic alone"),
        fill("// @origin@\n", design, {})};
  }

  gen::Netlist build() {
    add_ports();
    add_unit();
    pack_outputs();
    if (!is_clocked(design_)) {
      pass_through();
    } else if (!has_port(design_, "in_last")) {
      is_registered() ? queue_last() : delay_last();
    } else if (!has_port(design_, "out_last")) {
      add(Comment{"A run's result is a packet of one beat."});
      drive("m_axis_tlast", 1);
    }
    return top_;
  }

 private:
  bool is_registered() const { return design_.config.handshake == HandshakeStyle::registered; }
  Expr net(const std::string& name) const { return top_.read(name); }
  void add(gen::Statement statement) { top_.statements.push_back(std::move(statement)); }
  void drive(const std::string& port, const Expr& value) { add(Assign{top_.find(port), value}); }
  Expr wire(const std::string& name, const Expr& value) {
    add(Assign{top_.add({name, value.width()}), value});
    return net(name);
  }

  void add_ports() {
    const bool has_runs = has_port(design_, "in_last");
    const auto port = [&](Direction direction, const char* name, const char* meaning, int width = 1) {
      top_.ports.push_back(top_.add({name, width, meaning, direction}));
    };
    const Direction in = Direction::input;
    const Direction out = Direction::output;
    port(in, "aclk", is_clocked(design_) ? "clock" : "clock of both streams; the unit needs none");
    port(in, "aresetn", "active low; release it in step with aclk");
    if (has_port(design_, detail::test_enable_port))
      port(in, detail::test_enable_port, "opens every clock gate, for scan; otherwise 0");
    port(in, "s_axis_tdata", "an input beat", axis_width(axis_fields(design_, Side::input)));
    port(in, "s_axis_tlast", has_runs ? "the last beat of a run" : "passed on with its beat");
    port(in, "s_axis_tvalid", "an input beat is offered");
    port(out, "s_axis_tready", "an offered beat is accepted on this edge");
    port(out, "m_axis_tdata", "an output beat", axis_width(axis_fields(design_, Side::output)));
    port(out, "m_axis_tlast", has_runs ? "the last beat of a run's results" : "the input beat's tlast");
    port(out, "m_axis_tvalid", "an output beat is offered");
    port(in, "m_axis_tready", "an offered result is taken on this edge");
  }

  Expr input_for(const Port& port) const {
    for (const Field& field : axis_fields(design_, Side::input)) {
      if (field.port.name == port.name) return net("s_axis_tdata").slice(field.offset, port.width);
    }
    if (port.name == "rst") return ~net("aresetn");
    return net(control_signals().at(port.name));
  }

  void add_unit() {
    add(Comment{"Each field of a beat starts on a byte."});
    gen::Instance unit{design_.name, "unit"};
    std::vector<std::string> late;  // which a synchronous reset lowers only on the edge
    for (const Port& port : design_.ports()) {
      const bool is_late = !top_.reset.is_asynchronous && port.is_control && !port.is_input;
      if (is_late) late.push_back(port.name);
      const bool is_own = is_late || !control_signals().contains(port.name);
      if (is_own && !port.is_input) top_.add({port.name, port.width});
      const Expr value =
          port.is_input ? input_for(port) : net(is_own ? port.name : control_signals().at(port.name));
      unit.connections.push_back(
          {port.name, port.is_input ? Direction::input : Direction::output, value, port.width});
    }
    add(unit);
    if (!late.empty()) add(Comment{"A synchronous reset acts only on the edge."});
    for (const std::string& name : late) drive(control_signals().at(name), net("aresetn") & net(name));
  }

  void pack_outputs() {
    std::vector<Expr> top_down;
    for (const Field& field : axis_fields(design_, Side::output)) {
      const Expr value = net(field.port.name);
      const Expr padding =
          field.port.is_signed ? repeat(value.top(1), field.spare()) : gen::zeros(field.spare());
      top_down.insert(top_down.begin(), {padding, value});
    }
    add(Comment{"The fields of an output beat, the first lowest."});
    drive("m_axis_tdata", concat(top_down));
  }

  void pass_through() {
    add(Comment{"The unit is combinational, so a beat passes straight through."});
    drive("s_axis_tready", net("aresetn") & net("m_axis_tready"));
    drive("m_axis_tvalid", net("aresetn") & net("s_axis_tvalid"));
    drive("m_axis_tlast", net("s_axis_tlast"));
  }

  Expr shift_last(int length, const Expr& moves) {
    const int last = top_.add({"last", length, "tlast of the beats inside, the newest lowest"});
    add(gen::Registers{
        net("aclk"), {}, moves, {{last, gen::concat({net("last").low(length - 1), net("s_axis_tlast")})}}});
    return net("last");
  }

  void delay_last() {
    add(Comment{"tlast travels beside its beat. The whole pipeline moves whenever it is ready."});
    drive("m_axis_tlast", shift_last(design_.config.stages, net("s_axis_tready")).top(1));
  }

  void queue_last() {
    const int most = design_.config.stages + 1;
    add(Comment{"tlast waits here while its beat is in the unit."});
    const Expr enters = wire("enters", net("s_axis_tvalid") & net("s_axis_tready"));
    const Expr leaves = wire("leaves", net("m_axis_tvalid") & net("m_axis_tready"));
    const Expr last = shift_last(most, enters);
    const int place =
        top_.add({"oldest", most, "one-hot: where the oldest beat's tlast is; 0 with none inside"});
    const Expr oldest = top_.read(place);
    const Expr next = mux(enters, gen::concat({oldest.low(most - 1), ~any(oldest)}),
                          gen::concat({gen::zeros(1), oldest.from(1)}));
    add(gen::Registers{net("aclk"), net("aresetn"), enters ^ leaves, {{place, next}}});
    drive("m_axis_tlast", any(last & oldest));
  }

  const gen::Design& design_;
  gen::Netlist top_;
};

}  // namespace

std::map<std::string, std::string> axis_signals(const gen::Design& design) {
  std::map<std::string, std::string> signals = control_signals();
  for (const Side side : {Side::input, Side::output}) {
    for (const Field& field : axis_fields(design, side)) {
      signals[field.port.name] = fmt::format("{}_axis_tdata[{} +: {}]", field.port.is_input ? 's' : 'm',
                                             field.offset, field.port.width);
    }
  }
  return signals;
}

std::string axis_wrapper(const gen::Design& design) {
  return gen::print_verilog(Wrapper(design).build(), design.name + "_axis");
}

}  // namespace mxhw::package
