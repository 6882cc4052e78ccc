// mx_credit_fifo: takes the results of a pipeline that never holds
//
// A result may start down the pipeline only while has_credit is high, which reserves its place
// here until it is taken. A result passes straight through while the FIFO is empty, so one more
// place than the pipeline has stages keeps up a beat a clock.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_credit_fifo #(
  parameter integer WIDTH = 1,
  parameter integer DEPTH = 2  // at least 2
) (
  input  wire             clk,         // clock
  input  wire             rst_n,       // reset, active low
  output reg              has_credit,  // a result may start on this edge; low in reset
  input  wire             starts,      // one does
  input  wire             in_valid,    // a result arrives
  input  wire [WIDTH-1:0] in_data,     // that result
  output wire             out_valid,   // a result is offered
  input  wire             out_ready,   // it is taken on this edge
  output wire [WIDTH-1:0] out_data     // that result
);

  localparam integer INDEX_BITS = $clog2(DEPTH);
  localparam integer LAST = DEPTH - 1;

  // The top bit of a pointer flips on every lap, which tells full from empty.
  function [INDEX_BITS:0] following(input [INDEX_BITS:0] pointer);
    if (pointer[INDEX_BITS-1:0] == LAST[INDEX_BITS-1:0]) begin
      following = {~pointer[INDEX_BITS], {INDEX_BITS{1'b0}}};
    end else begin
      following = pointer + 1'b1;
    end
  endfunction

  reg [WIDTH-1:0] places[0:LAST];
  reg [INDEX_BITS:0] head;      // the oldest result
  reg [INDEX_BITS:0] tail;      // the place of the next to arrive
  reg [INDEX_BITS:0] reserved;  // the place of the next to start

  wire is_empty = head == tail;
  assign out_valid = ~is_empty | in_valid;
  assign out_data = is_empty ? in_data : places[head[INDEX_BITS-1:0]];

  wire [INDEX_BITS:0] next_head = out_valid & out_ready ? following(head) : head;
  wire [INDEX_BITS:0] next_reserved = starts ? following(reserved) : reserved;

  always @(posedge clk `MXHW_OR_RESET) begin
    if (!rst_n) begin
      head <= {INDEX_BITS + 1{1'b0}};
      tail <= {INDEX_BITS + 1{1'b0}};
      reserved <= {INDEX_BITS + 1{1'b0}};
      has_credit <= 1'b0;
    end else begin
      head <= next_head;
      if (in_valid) tail <= following(tail);
      reserved <= next_reserved;
      has_credit <= next_reserved != {~next_head[INDEX_BITS], next_head[INDEX_BITS-1:0]};
    end
  end

  always @(posedge clk) begin
    if (in_valid) places[tail[INDEX_BITS-1:0]] <= in_data;
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
