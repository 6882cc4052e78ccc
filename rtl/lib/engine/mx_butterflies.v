// mx_butterflies: one level of a Hadamard transform, between pieces of a block that come DISTANCE clocks apart
//
// The earlier piece waits in a line of registers. When the later one comes, their sum goes on, and their
// difference takes the line in its turn. A block's pieces must come without a gap.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_butterflies #(
  parameter integer QUANT_LANES = `MXHW_QUANT_LANES,
  parameter integer BITS = 2,                         // of a value, in two's complement; it gains one
  parameter integer DISTANCE = 1                      // a power of two
) (
  input  wire                      clk,              // clock
  input  wire                      test_enable,      // opens every clock gate
  input  wire                      clear,            // no job is under way, so start afresh
  input  wire                      in_valid,         // a piece comes
  input  wire [QUANT_LANES*BITS-1:0] in_words,       // its values
  input  wire [7:0]                in_top,           // its block's greatest exponent field
  output wire                      out_valid,        // a piece is given
  output wire [QUANT_LANES*(BITS+1)-1:0] out_words,  // its values
  output wire [7:0]                out_top           // its block's greatest exponent field
);

  localparam integer WIDTH = QUANT_LANES * (BITS + 1);

  reg [DISTANCE:0] valid;

  wire [15:0] piece;
  wire unused_end;
  wire [DISTANCE*WIDTH-1:0] line;
  wire [WIDTH-1:0] entering, leaving;
  wire [(DISTANCE+1)*WIDTH-1:0] moved = {line, entering};
  wire is_later = piece[$clog2(DISTANCE)];

  assign out_valid = valid[DISTANCE];

  always @(posedge clk) valid <= clear ? {(DISTANCE + 1){1'b0}} : {valid[DISTANCE-1:0], in_valid};

  genvar i;
  generate
    for (i = 0; i < QUANT_LANES; i = i + 1) begin : g_lane
      wire [BITS:0] earlier = line[(DISTANCE-1)*WIDTH + i*(BITS+1) +: BITS+1];
      wire [BITS:0] later = {in_words[(i+1)*BITS-1], in_words[i*BITS +: BITS]};

      assign entering[i*(BITS+1) +: BITS+1] = is_later ? earlier - later : later;
      assign leaving[i*(BITS+1) +: BITS+1] = is_later ? earlier + later : earlier;
    end
  endgenerate

  mx_counter #(.COUNT(2 * DISTANCE)) u_piece (.clk(clk), .clear(clear), .steps(in_valid), .value(piece), .is_last(unused_end));
  mx_register #(.WIDTH((DISTANCE + 1) * WIDTH)) u_line (
    .clk(clk), .test_enable(test_enable), .loads(in_valid || valid[DISTANCE-1:0] != 0), .d({leaving, moved[DISTANCE*WIDTH-1:0]}),
    .q({out_words, line})
  );
  mx_register #(.WIDTH(8)) u_top (.clk(clk), .test_enable(test_enable), .loads(is_later), .d(in_top), .q(out_top));

  wire unused_bits = &{1'b0, piece, moved};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
