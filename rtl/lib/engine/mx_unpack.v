// mx_unpack: turns a beat as memory holds it into one as the tile takes it
//
// In memory an element has its format's width. At the tile it has the widest format's, and where two
// blocks share a beat, the second's element lies above the first's.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_unpack #(
  parameter integer BYTES = 1,       // of the record
  parameter integer COUNT = 2,       // elements in a beat
  parameter integer WIDEST = 4,      // bits of an element at the tile
  parameter integer HAS_6_BITS = 0,  // some format has
  parameter integer SECOND = 0,      // the byte at which a second beat starts, or 0 if none can
  parameter integer WIDTH = 8        // of the result, at least COUNT * WIDEST
) (
  input  wire [8*BYTES-1:0] record,      // from memory
  input  wire [3:0]         bits,        // of an element there
  input  wire               has_second,  // it holds two beats
  output wire [WIDTH-1:0]   elements     // for the tile
);

  wire [8*BYTES+WIDTH+8*COUNT-1:0] padded;
  wire [COUNT*WIDEST-1:0] of_4_bits, of_6_bits, seconds;

  assign padded = {{WIDTH{1'b0}}, {COUNT{8'd0}}, record};

  mx_respace #(.COUNT(COUNT), .FROM(4), .TO(WIDEST)) u_4_bits (.items(padded[0 +: 4*COUNT]), .spaced(of_4_bits));
  mx_respace #(.COUNT(COUNT), .FROM(6), .TO(WIDEST)) u_6_bits (.items(padded[0 +: 6*COUNT]), .spaced(of_6_bits));
  mx_respace #(.COUNT(COUNT), .FROM(4), .TO(WIDEST)) u_seconds (.items(padded[8*SECOND +: 4*COUNT]), .spaced(seconds));

  wire is_narrow = bits != WIDEST[3:0];
  wire [COUNT*WIDEST-1:0] narrow = HAS_6_BITS != 0 && bits == 4'd6 ? of_6_bits :
      SECOND != 0 && has_second ? of_4_bits | seconds << 4 : of_4_bits;

  assign elements = is_narrow ? {{(WIDTH - COUNT * WIDEST){1'b0}}, narrow} :
      padded[WIDTH-1:0];

  wire unused_bits = &{1'b0, padded};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
