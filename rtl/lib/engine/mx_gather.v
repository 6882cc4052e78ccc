// mx_gather: a record that is filled from the bus, a chunk at a time

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_gather #(
  parameter integer WORD_BYTES = `MXHW_WORD_BYTES,
  parameter integer BYTES = 1,                      // of the record
  parameter integer GRANULE = 1                     // its least chunk
) (
  input  wire                    clk,          // clock
  input  wire                    test_enable,  // opens every clock gate
  input  wire                    loads,        // a chunk comes on this edge
  input  wire [15:0]             place,        // where it goes
  input  wire [15:0]             chunk_mask,   // its bytes, less one
  input  wire [8*WORD_BYTES-1:0] spread,       // the chunk, repeated to fill a word
  output wire [8*BYTES-1:0]      record        // what has come
);

  genvar i;
  generate
    for (i = 0; i < BYTES; i = i + GRANULE) begin : g_granule
      localparam integer FIRST = i;

      mx_register #(.WIDTH(8 * GRANULE)) u_granule (
        .clk(clk), .test_enable(test_enable), .loads(loads && (FIRST[15:0] & ~chunk_mask) == place),
        .d(spread[8*(i % WORD_BYTES) +: 8*GRANULE]), .q(record[8*i +: 8*GRANULE])
      );
    end
  endgenerate

  wire unused_bits = &{1'b0, spread};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
