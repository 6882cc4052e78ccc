// mx_hold: keeps a block's values until its scale is known, and then gives them without a gap

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_hold #(
  parameter integer PIECES = `MXHW_PIECES,  // of a block
  parameter integer WIDTH = 1,              // of a piece
  parameter integer WAIT = 1                // clocks from a block's last piece to its release
) (
  input  wire             clk,          // clock
  input  wire             test_enable,  // opens every clock gate
  input  wire             clear,        // no job is under way, so start afresh
  input  wire             in_valid,     // a piece comes
  input  wire [WIDTH-1:0] in_data,      // that piece
  input  wire             releases,     // the oldest block's pieces are given from the next clock on
  output reg              out_valid,    // one is given
  output wire [WIDTH-1:0] out_data      // that one
);

  localparam integer DEPTH = PIECES - 1 + WAIT;

  wire [DEPTH*WIDTH-1:0] places;
  wire [WIDTH-1:0] oldest;
  wire [15:0] head, tail, piece;
  wire [2:0] unused_ends;
  wire gives = releases || piece != 16'd0;

  always @(posedge clk) out_valid <= ~clear & gives;

  genvar i;
  generate
    for (i = 0; i < DEPTH; i = i + 1) begin : g_place
      mx_register #(.WIDTH(WIDTH)) u_place (
        .clk(clk), .test_enable(test_enable), .loads(in_valid && tail == i), .d(in_data), .q(places[i*WIDTH +: WIDTH])
      );
    end
  endgenerate

  mx_counter #(.COUNT(DEPTH)) u_tail (.clk(clk), .clear(clear), .steps(in_valid), .value(tail), .is_last(unused_ends[0]));
  mx_counter #(.COUNT(DEPTH)) u_head (.clk(clk), .clear(clear), .steps(gives), .value(head), .is_last(unused_ends[1]));
  mx_counter #(.COUNT(PIECES)) u_piece (.clk(clk), .clear(clear), .steps(gives), .value(piece), .is_last(unused_ends[2]));
  mx_select #(.WIDTH(WIDTH), .COUNT(DEPTH)) u_oldest (.items(places), .index(head), .item(oldest));
  mx_register #(.WIDTH(WIDTH)) u_out (.clk(clk), .test_enable(test_enable), .loads(gives), .d(oldest), .q(out_data));

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
