// mx_outbox: holds a beat on its way to memory, so that the quantiser can make the next
//
// Floats are asked for only when their beat has somewhere to wait, so this halves a cache's wait for memory.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_outbox #(
  parameter integer WIDTH = 1
) (
  input  wire             clk,          // clock
  input  wire             test_enable,  // opens every clock gate
  input  wire             clear,        // no job is under way, so start afresh
  input  wire             is_offered,   // a beat waits
  input  wire [WIDTH-1:0] offered,      // that beat
  output reg              is_taking,    // it is taken on this edge
  output reg              is_full,      // one is held
  output wire [WIDTH-1:0] held,         // that one
  input  wire             releases      // it is not needed after this edge
);

  always @(posedge clk) begin
    is_taking <= ~clear & is_offered & ~is_taking & ~is_full;
    is_full <= ~clear & (is_taking | (is_full & ~releases));
  end

  mx_register #(.WIDTH(WIDTH)) u_held (.clk(clk), .test_enable(test_enable), .loads(is_taking), .d(offered), .q(held));

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
