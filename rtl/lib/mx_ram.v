// mx_ram: a memory with one port, which takes two clocks for each access
//
// Replace the body with your memory compiler's; generating again keeps your edit.
// An access comes at most every second edge, and a word is taken on the second edge after its read,
// or later. The word must stay until the next access.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_ram #(
  parameter integer WIDTH = 1,
  parameter integer DEPTH = 2   // at least 2
) (
  input  wire                     clk,         // clock
  input  wire                     is_enabled,  // a word is read or written on this edge
  input  wire                     writes,      // it is written
  input  wire [$clog2(DEPTH)-1:0] address,     // which word
  input  wire [WIDTH-1:0]         write_data,  // its new value
  output wire [WIDTH-1:0]         read_data    // the word that was read
);

  reg [WIDTH-1:0] words[0:DEPTH-1];
  reg [WIDTH-1:0] word;

  always @(posedge clk) begin
    if (is_enabled & writes) words[address] <= write_data;
    if (is_enabled & ~writes) word <= words[address];
  end

`ifdef SYNTHESIS
  assign read_data = word;
`else
  // A simulation must not get a word sooner than a macro would give it, nor after a write.
  reg is_settling, has_written;

  always @(posedge clk) begin
    is_settling <= is_enabled;
    if (is_enabled) has_written <= writes;
  end

  assign read_data = is_settling | has_written ? {WIDTH{1'bx}} : word;
`endif

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
