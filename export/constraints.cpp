#include <fmt/core.h>

#include "export/parts.hpp"

namespace mxhw::package {
namespace {

constexpr double placeholder_mhz = 100;

constexpr std::string_view sdc =
    R"(# Timing constraints for @name@. Times are in the library's unit, taken to be ns.
# @origin@

# @period_note@
set period @period@
# The parts of the period that the logic before and after the unit takes. Set them for your chip.
set input_delay 0.0
set output_delay 0.0

@clock@
set_input_delay -clock clk $input_delay [get_ports {@inputs@}]
set_output_delay -clock clk $output_delay [all_outputs]
)";

constexpr std::string_view real_clock = R"(create_clock -name clk -period $period [get_ports clk]
# rst_n may fall at any time but must rise in step with clk, so it is timed like any other input.)";

constexpr std::string_view virtual_clock = R"(# The unit is combinational, so this clock is virtual.
create_clock -name clk -period $period)";

}  // namespace

std::string constraints(const gen::Design& design, std::optional<double> clock_mhz) {
  std::string inputs;
  for (const Port& port : ports(design.unit, design.config)) {
    if (!port.is_input || port.name == "clk") continue;
    inputs += fmt::format("{}{}{}", inputs.empty() ? "" : " ", port.name, port.width > 1 ? "[*]" : "");
  }
  return fill(
      sdc, design,
      {{"period", fmt::format("{:.4f}", 1000 / clock_mhz.value_or(placeholder_mhz))},
       {"period_note", clock_mhz ? fmt::format("{} MHz, from --clock-mhz.", *clock_mhz)
                                 : "A placeholder: set your own period, or generate with --clock-mhz."},
       {"clock", std::string(is_clocked(design) ? real_clock : virtual_clock)},
       {"inputs", inputs}});
}

}  // namespace mxhw::package
