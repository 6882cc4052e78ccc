// mx_clock_gate: passes a rising clock edge only if `enable` was high before it
//
// Replace the body with your library's integrated clock gate. Every gated clock of the design comes
// from this module, and generating again keeps your edit.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_clock_gate (
  input  wire clk,          // clock
  input  wire enable,       // the next rising edge is wanted
  input  wire test_enable,  // every edge is wanted, as during scan
  output wire gated_clk     // low, but for the pulses that were wanted
);

  // Closed while the clock is high, so that `enable` cannot cut a pulse short.
  reg is_wanted;
  // verilator lint_off LATCH
  always @* begin
    if (!clk) is_wanted = enable | test_enable;
  end
  // verilator lint_on LATCH

  assign gated_clk = clk & is_wanted;

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
