// mx_beat_sender: hands the quantiser's beat to the bus: its elements at their own width, and then its scales

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_beat_sender #(
  parameter integer ROWS = `MXHW_ROWS,
  parameter integer COLS = `MXHW_COLS,
  parameter integer BLOCK_SIZE = `MXHW_BLOCK_SIZE,
  parameter integer PIECE_BYTES = `MXHW_PIECE_BYTES,   // that are handed over at once
  parameter integer MADE_LANES = `MXHW_MADE_LANES,     // blocks in a beat, at most
  parameter integer MADE_WIDEST = `MXHW_MADE_WIDEST,   // bits of an element
  parameter integer B_SCALE_BITS = `MXHW_B_SCALE_BITS
) (
  input  wire                      clk,                          // clock
  input  wire                      is_sending,                   // the beat is to go
  input  wire                      as_weights,                   // it has a block for each row of the tile, and not for each column
  input  wire [3:0]                bits,                         // of an element
  input  wire [MADE_LANES*BLOCK_SIZE*MADE_WIDEST-1:0] elements,  // of the beat
  input  wire [MADE_LANES*B_SCALE_BITS-1:0] scales,              // likewise
  output wire [15:0]               element_bytes,                // that it takes in memory
  output wire [15:0]               scale_bytes,                  // likewise
  input  wire                      piece_ready,                  // the piece is taken
  output wire [8*PIECE_BYTES-1:0]  piece_data,                   // some bytes
  output wire [15:0]               piece_bytes,                  // how many
  output wire                      piece_ends_run,               // they are the last of the elements, or of the scales
  output wire                      is_sent                       // the last are taken on this edge
);

  localparam integer COUNT = MADE_LANES * BLOCK_SIZE;
  localparam integer PIECE_BITS = 8 * PIECE_BYTES, IN_PIECE = PIECE_BYTES - 1;
  localparam integer PIECES = (COUNT * MADE_WIDEST + PIECE_BITS - 1) / PIECE_BITS;
  localparam integer SCALE_PIECES = (MADE_LANES * B_SCALE_BITS + PIECE_BITS - 1) / PIECE_BITS;
  localparam integer A_QUARTERS = ROWS * BLOCK_SIZE, B_QUARTERS = COLS * BLOCK_SIZE;  // bytes, times 4, for two bits
  localparam integer A_SCALE_BYTES = (ROWS * B_SCALE_BITS + 7) / 8, B_SCALE_BYTES = (COLS * B_SCALE_BITS + 7) / 8;

  function [15:0] bytes_of(input [15:0] quarters, input [3:0] width);
    bytes_of = width == 4'd4 ? quarters >> 1 : width == 4'd6 ? quarters - (quarters >> 2) : quarters;
  endfunction

  reg is_at_scales;

  wire [4*COUNT-1:0] of_4_bits;
  wire [6*COUNT-1:0] of_6_bits;
  wire [PIECES*PIECE_BITS-1:0] as_4_bits, as_6_bits, as_widest;
  wire [SCALE_PIECES*PIECE_BITS-1:0] all_scales;
  wire [PIECE_BITS-1:0] some_elements, some_scales;
  wire [15:0] piece;
  wire unused_end;
  wire [15:0] last_byte = (is_at_scales ? scale_bytes : element_bytes) - 16'd1;

  assign element_bytes = as_weights ? bytes_of(A_QUARTERS[15:0], bits) : bytes_of(B_QUARTERS[15:0], bits);
  assign scale_bytes = as_weights ? A_SCALE_BYTES[15:0] : B_SCALE_BYTES[15:0];
  assign piece_ends_run = piece == last_byte >> $clog2(PIECE_BYTES);
  assign piece_bytes = piece_ends_run ? (last_byte & IN_PIECE[15:0]) + 16'd1 : PIECE_BYTES[15:0];
  assign piece_data = is_at_scales ? some_scales : some_elements;
  assign is_sent = is_sending & is_at_scales & piece_ready & piece_ends_run;

  always @(posedge clk) is_at_scales <= is_sending & (is_at_scales | (piece_ready & piece_ends_run));

  mx_counter #(.COUNT(PIECES > SCALE_PIECES ? PIECES : SCALE_PIECES)) u_piece (
    .clk(clk), .clear(~is_sending | (piece_ready & piece_ends_run)), .steps(piece_ready), .value(piece), .is_last(unused_end)
  );
  mx_respace #(.COUNT(COUNT), .FROM(MADE_WIDEST), .TO(4)) u_4_bits (.items(elements), .spaced(of_4_bits));
  mx_respace #(.COUNT(COUNT), .FROM(MADE_WIDEST), .TO(6)) u_6_bits (.items(elements), .spaced(of_6_bits));
  mx_respace #(.FROM(4 * COUNT), .TO(PIECES * PIECE_BITS)) u_as_4_bits (.items(of_4_bits), .spaced(as_4_bits));
  mx_respace #(.FROM(6 * COUNT), .TO(PIECES * PIECE_BITS)) u_as_6_bits (.items(of_6_bits), .spaced(as_6_bits));
  mx_respace #(.FROM(MADE_WIDEST * COUNT), .TO(PIECES * PIECE_BITS)) u_as_widest (.items(elements), .spaced(as_widest));
  mx_respace #(.FROM(MADE_LANES * B_SCALE_BITS), .TO(SCALE_PIECES * PIECE_BITS)) u_scales (.items(scales), .spaced(all_scales));
  mx_select #(.WIDTH(PIECE_BITS), .COUNT(PIECES)) u_some_elements (
    .items(bits == MADE_WIDEST[3:0] ? as_widest : bits == 4'd6 ? as_6_bits : as_4_bits), .index(piece), .item(some_elements)
  );
  mx_select #(.WIDTH(PIECE_BITS), .COUNT(SCALE_PIECES)) u_some_scales (.items(all_scales), .index(piece), .item(some_scales));

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
