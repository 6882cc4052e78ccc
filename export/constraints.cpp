#include <fmt/format.h>

#include "export/parts.hpp"

namespace mxhw::package {
namespace {

const Clock placeholder{.mhz = 100};

constexpr std::string_view sdc =
    R"(# Timing constraints for @name@.
# @origin@

@unit@

# @period_note@
set period @period@
# The parts of the period that the logic before and after the unit takes. Set them for your chip.
set input_delay 0.0
set output_delay 0.0

@clock@
set_input_delay -clock clk $input_delay [get_ports {@inputs@}]
set_output_delay -clock clk $output_delay [all_outputs]
@memories@)";

constexpr std::string_view slow_memories = R"(
# A memory's word is taken on the second edge after its read. Keep the instances' names, u_ram, through synthesis.
set memories [get_cells -quiet -hierarchical *u_ram*]
set words [get_pins -quiet -of_objects $memories -filter "direction == output"]
if {[llength $words] > 0} {
  set_multicycle_path -setup 2 -through $words
  set_multicycle_path -hold 1 -through $words
}
)";

constexpr std::string_view real_clock = R"(create_clock -name clk -period $period [get_ports clk]
@reset_note@)";

constexpr std::string_view virtual_clock = R"(# The unit is combinational, so this clock is virtual.
create_clock -name clk -period $period)";

std::string reset_note(const gen::Design& design) {
  const detail::ResetSpec reset = detail::reset_of(design.config);
  if (!reset.is_asynchronous)
    return fmt::format("# {} is synchronous, and is timed like any other input.", reset.port());
  return fmt::format(
      "# {} may {} at any time but must {} in step with clk, so it is timed like any other input.",
      reset.port(), reset.is_active_low ? "fall" : "rise", reset.is_active_low ? "rise" : "fall");
}

std::string time_unit(const std::optional<Clock>& clock) {
  if (!clock)
    return "# If your cell library has another time unit, change this and the times below.\nset_units -time "
           "ns";
  const std::string picoseconds = fmt::format("{:g}", clock->time_unit_ns * 1000);
  std::string note =
      fmt::format("# Times are in the unit of the cell library that chose the stages: {} ps.", picoseconds);
  if (picoseconds == "1000") return note + "\nset_units -time ns";
  if (picoseconds == "1") return note + "\nset_units -time ps";
  return note;  // OpenSTA refuses a multiple in set_units, and every tool starts from the library's unit
}

}  // namespace

std::string constraints(const gen::Design& design, const std::optional<Clock>& clock) {
  const Clock used = clock.value_or(placeholder);
  std::string inputs;
  for (const Port& port : design.ports()) {
    if (!port.is_input || port.name == "clk") continue;
    inputs += fmt::format("{}{}{}", inputs.empty() ? "" : " ", port.name, port.width > 1 ? "[*]" : "");
  }
  return fill(sdc, design,
              {{"unit", time_unit(clock)},
               {"period", fmt::format("{:.4f}", 1000 / used.mhz / used.time_unit_ns)},
               {"period_note", clock ? fmt::format("{} MHz, from --clock-mhz.", used.mhz)
                                     : "A placeholder: set your own period, or generate with --clock-mhz."},
               {"clock", fill(is_clocked(design) ? real_clock : virtual_clock, design,
                              {{"reset_note", reset_note(design)}})},
               {"memories", design.signature().memories.empty() ? "" : std::string(slow_memories)},
               {"inputs", inputs}});
}

}  // namespace mxhw::package
