// mx_ram: a memory with one write port and one registered read port
//
// Replace the body with your memory compiler's; generating again keeps your edit.
// No word is read on the edge that writes it.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_ram #(
  parameter integer WIDTH = 1,
  parameter integer DEPTH = 2  // at least 2
) (
  input  wire                     clk,            // clock
  input  wire                     writes,         // a word is written on this edge
  input  wire [$clog2(DEPTH)-1:0] write_address,  // where
  input  wire [WIDTH-1:0]         write_data,     // that word
  input  wire                     reads,          // a word is read on this edge
  input  wire [$clog2(DEPTH)-1:0] read_address,   // from where
  output reg  [WIDTH-1:0]         read_data       // that word, until the next is read
);

  reg [WIDTH-1:0] words[0:DEPTH-1];

  always @(posedge clk) begin
    if (writes) words[write_address] <= write_data;
    if (reads) read_data <= words[read_address];
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
