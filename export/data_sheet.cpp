#include <fmt/format.h>

#include "export/numerics.hpp"
#include "export/parts.hpp"
#include "export/timing_diagram.hpp"

namespace mxhw::package {
namespace {

constexpr std::string_view sheet = R"(# `@name@`

@summary@ It is Verilog-2005, and yours to use under any terms.

    @origin@

## Ports and bit layout

| Port | Direction | Bits | Layout | In `@name@_axis` | Meaning |
|---|---|---|---|---|---|
@ports@
In the AXI4-Stream wrapper, spare input bits are ignored, and outputs are extended to whole bytes by their sign or
with zeros. No beat moves while `aresetn` is low. @tlast@

## Timing

@timing@

## Numerical behaviour

@numerics@
## Checking it

`@name@.f` lists the sources, and `@name@.sdc` constrains them. From this folder, either of these runs the bench:

    iverilog -g2005 -o bench -f @name@.f tb/@name@_tb.v && vvp bench
    fusesoc --cores-root . run --target sim @name@
)";

constexpr std::string_view clocked_timing =
    R"(Latency: @latency@ from @beat@ to `out_valid`, without stalls. A beat moves on a rising edge
with valid and ready both high. `in_ready` depends combinationally on `out_ready`. `rst_n` asserts asynchronously,
drops any work in progress, and must be released in step with `clk`. `in_ready` is high in reset, when a beat
would be lost, so the source must share the reset.

Three beats go in, and the first result is held up for a clock. Each level is the one that the numbered edge samples.

```text
@diagram@
```)";

constexpr std::string_view combinational_timing =
    R"(Latency: 0 clocks. The unit is combinational, with no clock, reset or handshake.

```text
inputs   X=== A =======X=== B =======
outputs  ????X= f(A) ==????X= f(B) ==
```)";

std::string layout(const Port& port) {
  const int item_bits = port.width / port.items;
  if (port.items > 1) return fmt::format("{0} items, i at `[{1}*i +: {1}]`", port.items, item_bits);
  return port.is_signed ? "signed" : "";
}

std::string port_rows(const gen::Design& design) {
  const std::map<std::string, std::string> signals = axis_signals(design);
  std::string rows;
  for (const Port& port : ports(design.unit, design.config)) {
    rows += fmt::format("| `{}` | {} | {} | {} | `{}` | {} |\n", port.name, port.is_input ? "in" : "out",
                        port.width, layout(port), signals.at(port.name), port.description);
  }
  return rows;
}

std::string timing(const gen::Design& design) {
  if (!is_clocked(design)) return std::string(combinational_timing);
  const int stages = design.config.stages;
  return fill(clocked_timing, design,
              {{"latency", fmt::format("{} clock{}", stages, stages == 1 ? "" : "s")},
               {"beat", has_port(design, "in_last") ? "a run's last accepted beat" : "an accepted beat"},
               {"diagram", timing_diagram(design)}});
}

}  // namespace

std::string data_sheet(const gen::Design& design) {
  return fill(sheet, design,
              {{"summary", summary(design)},
               {"ports", port_rows(design)},
               {"tlast", has_port(design, "in_last") ? "A run is one packet, and so is its answer."
                                                     : "`tlast` passes through with its beat."},
               {"timing", timing(design)},
               {"numerics", describe_numerics(design)}});
}

}  // namespace mxhw::package
