#include <fmt/format.h>

#include "export/numerics.hpp"
#include "export/parts.hpp"
#include "export/timing_diagram.hpp"
#include "model/spec/unit_info.hpp"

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
@measured@
## Numerical behaviour

@numerics@
## Checking it

`@name@.f` lists the sources, and `@name@.sdc` constrains them. From this folder, either of these runs the bench:

    iverilog -g2005 -o bench -f @name@.f tb/@name@_tb.v && vvp bench
    fusesoc --cores-root . run --target sim @name@
)";

constexpr std::string_view clocked_timing =
    R"(Latency: @latency@ from @beat@ to `out_valid`, without stalls. A beat moves on a rising edge
with valid and ready both high. @handshake@

@reset@
@runs@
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
  for (const Port& port : design.ports()) {
    rows += fmt::format("| `{}` | {} | {} | {} | `{}` | {} |\n", port.name, port.is_input ? "in" : "out",
                        port.width, layout(port), signals.at(port.name), port.description);
  }
  return rows;
}

std::string describe_handshake(const gen::Design& design) {
  const detail::BufferSpec buffer = detail::buffer_of(design.unit, design.config);
  const std::string registered =
      "No input reaches an output through logic alone. A result that is not taken waits in ";
  switch (buffer.kind) {
    case detail::BufferKind::none:
      return "`in_ready` depends combinationally on `out_ready`.";
    case detail::BufferKind::skid:
      return registered + "a skid buffer, and the pipeline holds from the next clock.";
    case detail::BufferKind::credits:
      break;
  }
  return registered +
         fmt::format("a FIFO of {}, and the input stops while that many have started and not left.",
                     buffer.depth);
}

std::string describe_reset(const gen::Design& design) {
  const detail::ResetSpec reset = detail::reset_of(design.config);
  const bool is_registered = design.config.handshake == HandshakeStyle::registered;
  return fmt::format("`{}` is active {}, {}. It drops any work in progress. {}", reset.port(),
                     reset.is_active_low ? "low" : "high",
                     reset.is_asynchronous ? "asserts asynchronously, and must be released in step with `clk`"
                                           : "and acts on a rising edge of `clk`",
                     is_registered ? "`in_ready` is then low until the first edge after its release."
                                   : "`in_ready` is low in reset, so no beat is lost.");
}

std::string describe_runs(const gen::Design& design) {
  if (!has_port(design, "in_last")) return "";
  const int drain = detail::result_beats(design.unit, design.config);
  if (drain == 1)
    return "\nA run's result is one beat, so the unit takes a beat on every clock, whatever the runs' "
           "length.\n";
  std::string lengths = "| Beats in a run |";
  std::string rule = "|---|";
  std::string shares = "| Beats a clock |";
  for (const Rate& rate : rates(design)) {
    lengths += fmt::format(" {} |", rate.run_beats);
    rule += "--:|";
    shares += fmt::format(" {:.2f} |", rate.beats_a_clock);
  }
  return fmt::format("\nA run's results drain in {} beats, {}.\n\n{}\n{}\n{}\n", drain,
                     design.config.double_buffer
                         ? "while the next run is taken"
                         : "and the input waits meanwhile; with `--double-buffer` it would not",
                     lengths, rule, shares);
}

std::string describe_figures(const std::optional<Clock>& clock) {
  if (!clock) return "";
  return fmt::format(
      "\nOn the library `{}`, from synthesis alone, its area is {:.0f} and its longest path takes {:.2f} ns, "
      "which meets {:g} MHz.\n",
      clock->library, clock->area, clock->delay_ns, clock->mhz);
}

std::string timing(const gen::Design& design) {
  if (!is_clocked(design)) return std::string(combinational_timing);
  const int stages = design.config.stages;
  return fill(clocked_timing, design,
              {{"latency", fmt::format("{} clock{}", stages, stages == 1 ? "" : "s")},
               {"beat", has_port(design, "in_last") ? "a run's last accepted beat" : "an accepted beat"},
               {"handshake", describe_handshake(design)},
               {"reset", describe_reset(design)},
               {"runs", describe_runs(design)},
               {"diagram", timing_diagram(design)}});
}

}  // namespace

std::string data_sheet(const gen::Design& design, const std::optional<Clock>& clock) {
  return fill(sheet, design,
              {{"summary", summary(design)},
               {"ports", port_rows(design)},
               {"tlast", has_port(design, "in_last") ? "A run is one packet, and so is its answer."
                                                     : "`tlast` passes through with its beat."},
               {"timing", timing(design)},
               {"measured", describe_figures(clock)},
               {"numerics", describe_numerics(design)}});
}

}  // namespace mxhw::package
