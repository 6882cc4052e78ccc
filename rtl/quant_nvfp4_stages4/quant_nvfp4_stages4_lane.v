// quant_nvfp4_stages4_lane: rounds one value to an element
//
// Made by mxhw as part of quant_nvfp4_stages4; see quant_nvfp4_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module quant_nvfp4_stages4_lane (
  input  wire [15:0] value,           // BF16 values
  input  wire [7:0]  origin,          // the input exponent field that gives an element the field 0
  input  wire        block_is_nan,    // the block has a NaN or an infinity
  input  wire [2:0]  scale_fraction,  // the fraction of the scale's significand
  output wire [3:0]  element          // the nearest element to value / scale
);

  localparam [3:0] LARGEST_CODE = 4'd7;  // of the largest finite element

  // A subnormal input is taken as exponent 0, and normalised only as far as can change the element.
  wire [7:0] significand = (|value[14:7]) ? {1'b1, value[6:0]} : {value[6:0], 1'b0};
  wire [8:0] relative = {1'b0, value[14:7]} - {1'b0, origin};

  // Long division: the divisor is taken from the remainder wherever it fits.
  wire [4:0] trial0 = {1'b0, significand[7:4]} - {2'd1, scale_fraction};
  wire [3:0] remainder0 = trial0[4] ? significand[7:4] : trial0[3:0];
  wire [5:0] trial1 = {1'b0, remainder0, significand[3]} - {3'd1, scale_fraction};
  wire [3:0] remainder1 = trial1[5] ? {remainder0[2:0], significand[3]} : trial1[3:0];
  wire [5:0] trial2 = {1'b0, remainder1, significand[2]} - {3'd1, scale_fraction};
  wire [3:0] remainder2 = trial2[5] ? {remainder1[2:0], significand[2]} : trial2[3:0];
  wire [5:0] trial3 = {1'b0, remainder2, significand[1]} - {3'd1, scale_fraction};
  wire [3:0] remainder3 = trial3[5] ? {remainder2[2:0], significand[1]} : trial3[3:0];

  // A quotient below 1 moves up a place.
  wire [3:0] quotient = {~trial0[4], ~trial1[5], ~trial2[5], ~trial3[5]};
  wire [2:0] quotient_significand = quotient[3] ? quotient[3:1] : quotient[2:0];
  wire is_inexact = significand[0] | (|remainder3) | (quotient[3] & quotient[0]);
  wire [8:0] quotient_exponent = relative - {8'd0, ~quotient[3]};

  // Every exponent far below the element's range gives zero, and every one above it overflows, so
  // few bits are kept.
  wire vanishes = block_is_nan | (quotient_exponent[8] & ~(&quotient_exponent[7:2]));
  wire [2:0] exponent = {quotient_exponent[8], quotient_exponent[1:0]};

  // An exponent below 1 gives a subnormal: the significand moves right by the deficit, and what
  // falls off is kept as a sticky bit.
  wire is_tiny = $signed(exponent) < $signed(3'd1);
  wire [2:0] deficit = is_tiny ? (3'd1 - exponent) : 3'd0;
  wire [1:0] tiny_shift = deficit[1:0] | {2{deficit[2]}};
  wire tiny_sticky1 = tiny_shift[0] & quotient_significand[0];
  wire [2:0] tiny_by1 = tiny_shift[0] ? {1'b0, quotient_significand[2:1]} : quotient_significand;
  wire tiny_sticky2 = tiny_sticky1 | (tiny_shift[1] & (|tiny_by1[1:0]));
  wire [2:0] tiny_by2 = tiny_shift[1] ? {2'd0, tiny_by1[2]} : tiny_by1;
  wire [1:0] field = (quotient_significand[2] & ~is_tiny) ? exponent[1:0] : 2'd0;

  // Round. A carry out of the mantissa raises the exponent field.
  wire round_up = tiny_by2[0] & (tiny_sticky2 | is_inexact | tiny_by2[1]);
  wire [3:0] rounded = {1'b0, field, tiny_by2[1]} + {3'd0, round_up};
  wire overflows = (~quotient_exponent[8] & (|quotient_exponent[7:2]) & quotient_significand[2]) |
      (rounded > LARGEST_CODE);
  wire [2:0] magnitude = (overflows ? LARGEST_CODE[2:0] : rounded[2:0]) & {3{~vanishes}};
  assign element = {value[15] & ~block_is_nan, magnitude};

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, trial1[4], trial2[4], trial3[4], tiny_by2[2]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
