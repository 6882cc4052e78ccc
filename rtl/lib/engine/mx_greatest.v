// mx_greatest: finds the greatest of a block's keys, which come a few at a time

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_greatest #(
  parameter integer QUANT_LANES = `MXHW_QUANT_LANES,  // keys that come at once; a power of two
  parameter integer PIECES = `MXHW_PIECES,            // times that they come, for a block
  parameter integer BITS = 1                          // of a key
) (
  input  wire                      clk,          // clock
  input  wire                      test_enable,  // opens every clock gate
  input  wire                      clear,        // no job is under way, so start afresh
  input  wire                      in_valid,     // some keys come
  input  wire [QUANT_LANES*BITS-1:0] keys,       // those
  output wire                      finishes,     // `greatest` changes on this edge
  output wire [BITS-1:0]           greatest      // of the last whole block
);

  // A tree with a register at each node. Node n is the greater of nodes 2 n and 2 n + 1.
  localparam integer LEAVES = QUANT_LANES > 1 ? QUANT_LANES : 2;
  localparam integer LEVELS = $clog2(LEAVES);

  reg [LEVELS-1:0] valid;

  wire [LEVELS:0] line = {valid, in_valid};
  wire [2*LEAVES*BITS-1:BITS] nodes;
  wire [BITS-1:0] so_far;
  wire [15:0] piece;
  wire is_last_piece;
  wire [BITS-1:0] best = piece == 16'd0 || nodes[BITS +: BITS] > so_far ? nodes[BITS +: BITS] : so_far;

  assign nodes[LEAVES*BITS +: LEAVES*BITS] = {(LEAVES / QUANT_LANES){keys}};
  assign finishes = line[LEVELS] & is_last_piece;

  always @(posedge clk) valid <= clear ? {LEVELS{1'b0}} : line[LEVELS-1:0];

  genvar n;
  generate
    for (n = 1; n < LEAVES; n = n + 1) begin : g_node
      wire [BITS-1:0] left = nodes[2*n*BITS +: BITS], right = nodes[(2*n+1)*BITS +: BITS];

      mx_register #(.WIDTH(BITS)) u_node (
        .clk(clk), .test_enable(test_enable), .loads(line[LEVELS - $clog2(n + 1)]), .d(left > right ? left : right),
        .q(nodes[n*BITS +: BITS])
      );
    end
  endgenerate

  mx_counter #(.COUNT(PIECES)) u_piece (.clk(clk), .clear(clear), .steps(line[LEVELS]), .value(piece), .is_last(is_last_piece));
  mx_register #(.WIDTH(BITS)) u_so_far (.clk(clk), .test_enable(test_enable), .loads(line[LEVELS]), .d(best), .q(so_far));
  mx_register #(.WIDTH(BITS)) u_greatest (.clk(clk), .test_enable(test_enable), .loads(finishes), .d(best), .q(greatest));

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
