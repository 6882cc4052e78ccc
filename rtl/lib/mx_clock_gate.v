// mx_clock_gate: passes a rising clock edge only if `enable` was high before it
//
// Replace the body with your library's integrated clock gate, and tie its test input to your scan
// enable. Every gated clock of the unit comes from this module.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_clock_gate (
  input  wire clk,       // clock
  input  wire enable,    // the next rising edge is wanted
  output wire gated_clk  // low, but for the pulses that were wanted
);

  // Closed while the clock is high, so that `enable` cannot cut a pulse short.
  reg is_wanted;
  // verilator lint_off LATCH
  always @* begin
    if (!clk) is_wanted = enable;
  end
  // verilator lint_on LATCH

  assign gated_clk = clk & is_wanted;

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
