// mx_skid_buffer: gives a stream a ready signal that comes from a register
//
// A beat passes straight through while the buffer is empty. If it is not taken it is kept, and
// in_ready falls a clock later.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_skid_buffer #(
  parameter integer WIDTH = 1
) (
  input  wire             clk,        // clock
  input  wire             rst_n,      // reset, active low
  input  wire             in_valid,   // a beat is offered
  output reg              in_ready,   // it is accepted on this edge; low in reset
  input  wire [WIDTH-1:0] in_data,    // that beat
  output wire             out_valid,  // a beat is offered
  input  wire             out_ready,  // it is taken on this edge
  output wire [WIDTH-1:0] out_data    // that beat
);

  reg is_full;
  reg [WIDTH-1:0] kept;

  assign out_valid = is_full | (in_valid & in_ready);
  assign out_data = is_full ? kept : in_data;

  wire stalls = out_valid & ~out_ready;

  always @(posedge clk `MXHW_OR_RESET) begin
    if (!rst_n) begin
      is_full <= 1'b0;
      in_ready <= 1'b0;
    end else begin
      is_full <= stalls;
      in_ready <= ~stalls;
    end
  end

  always @(posedge clk) begin
    if (in_ready) kept <= in_data;
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
