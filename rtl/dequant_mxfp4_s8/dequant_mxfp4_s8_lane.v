// dequant_mxfp4_s8_lane: multiplies one element by the block's scale
//
// Made by mxhw as part of dequant_mxfp4_s8; see dequant_mxfp4_s8.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module dequant_mxfp4_s8_lane (
  input  wire [3:0]  code,            // mxfp4 elements
  input  wire [8:0]  block_exponent,  // the biased exponent that the scale gives; the element adds
                                      // its own
  input  wire        block_is_nan,    // the scale is NaN
  output wire [31:0] value            // the element times the scale
);

  wire is_normal = |code[2:1];
  wire [1:0] binade = {code[2], code[1] | ~is_normal};
  wire [1:0] significand = {is_normal, code[0]};
  wire normal_shift1 = ~significand[1];
  wire [1:0] normal_by1 = normal_shift1 ? {significand[0], 1'b0} : significand;
  wire [1:0] own_exponent = binade - {1'b0, normal_shift1};
  wire [9:0] exponent = {block_exponent[8], block_exponent} + {8'd0, own_exponent};

  // An exponent below 1 gives a subnormal: the significand moves right by the deficit, and what
  // falls off is kept as a sticky bit.
  wire is_tiny = $signed(exponent) < $signed(10'd1);
  wire [1:0] deficit = is_tiny ? (2'd1 - exponent[1:0]) : 2'd0;
  wire [2:0] tiny_by1 = deficit[0] ? {1'b0, normal_by1} : {normal_by1, 1'b0};
  wire [4:0] tiny_by2 = deficit[1] ? {2'd0, tiny_by1} : {tiny_by1, 2'd0};
  wire [8:0] field = (normal_by1[1] & ~is_tiny) ? exponent[8:0] : 9'd0;
  wire [31:0] rounded = {field, tiny_by2[3:0], 19'd0};
  wire is_infinite = rounded[31] | (&rounded[30:23]);
  assign value = {code[3] & ~block_is_nan, rounded[30:23] | {8{block_is_nan | is_infinite}},
      (rounded[22] & ~(block_is_nan | is_infinite)) | block_is_nan,
      rounded[21:0] & {22{~(block_is_nan | is_infinite)}}};

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, tiny_by2[4]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
