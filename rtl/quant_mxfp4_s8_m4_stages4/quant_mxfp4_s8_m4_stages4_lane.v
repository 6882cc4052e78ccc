// quant_mxfp4_s8_m4_stages4_lane: rounds one value to an element
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of quant_mxfp4_s8_m4_stages4; see quant_mxfp4_s8_m4_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module quant_mxfp4_s8_m4_stages4_lane (
  input  wire        clk,                // clock
  input  wire        advance,            // the pipeline moves on this edge
  input  wire [15:0] value_s2,           // BF16 values
  input  wire [8:0]  origin_s3,          // the input exponent field that gives an element the field
                                         // 0
  input  wire        block_is_nan_s3,    // the block has a NaN or an infinity
  input  wire [3:0]  scale_fraction_s2,  // the fraction of the scale's significand
  output wire [3:0]  element_s3          // the nearest element to value / scale
);

  localparam [3:0] LARGEST_CODE = 4'd7;  // of the largest finite element

  // A subnormal input is taken as exponent 0, and normalised only as far as can change the element.
  wire [7:0] significand_s2 = (|value_s2[14:7]) ? {1'b1, value_s2[6:0]} : {value_s2[6:0], 1'b0};

  // Long division: the divisor is taken from the remainder wherever it fits.
  wire [5:0] trial0_s2 = {1'b0, significand_s2[7:3]} - {2'd1, scale_fraction_s2};

  // ---- Stage 3 ----
  reg [15:7] value_s3;
  reg [3:0] scale_fraction_s3;
  reg [7:0] significand_s3;
  reg [5:0] trial0_s3;
  always @(posedge clk) begin
    if (advance) begin
      value_s3 <= value_s2[15:7];
      scale_fraction_s3 <= scale_fraction_s2;
      significand_s3 <= significand_s2;
      trial0_s3 <= trial0_s2;
    end
  end

  wire [9:0] relative_s3 = {2'd0, value_s3[14:7]} - {origin_s3[8], origin_s3};
  wire [4:0] remainder0_s3 = trial0_s3[5] ? significand_s3[7:3] : trial0_s3[4:0];
  wire [6:0] trial1_s3 = {1'b0, remainder0_s3, significand_s3[2]} - {3'd1, scale_fraction_s3};
  wire [4:0] remainder1_s3 = trial1_s3[6] ? {remainder0_s3[3:0], significand_s3[2]} :
      trial1_s3[4:0];
  wire [6:0] trial2_s3 = {1'b0, remainder1_s3, significand_s3[1]} - {3'd1, scale_fraction_s3};
  wire [4:0] remainder2_s3 = trial2_s3[6] ? {remainder1_s3[3:0], significand_s3[1]} :
      trial2_s3[4:0];
  wire [6:0] trial3_s3 = {1'b0, remainder2_s3, significand_s3[0]} - {3'd1, scale_fraction_s3};
  wire [4:0] remainder3_s3 = trial3_s3[6] ? {remainder2_s3[3:0], significand_s3[0]} :
      trial3_s3[4:0];

  // A quotient below 1 moves up a place.
  wire [3:0] quotient_s3 = {~trial0_s3[5], ~trial1_s3[6], ~trial2_s3[6], ~trial3_s3[6]};
  wire [2:0] quotient_significand_s3 = quotient_s3[3] ? quotient_s3[3:1] : quotient_s3[2:0];
  wire is_inexact_s3 = (|remainder3_s3) | (quotient_s3[3] & quotient_s3[0]);
  wire [9:0] quotient_exponent_s3 = relative_s3 - {9'd0, ~quotient_s3[3]};

  // Every exponent far below the element's range gives zero, and every one above it overflows, so
  // few bits are kept.
  wire vanishes_s3 = block_is_nan_s3 | (quotient_exponent_s3[9] & ~(&quotient_exponent_s3[8:2]));
  wire [2:0] exponent_s3 = {quotient_exponent_s3[9], quotient_exponent_s3[1:0]};

  // An exponent below 1 gives a subnormal: the significand moves right by the deficit, and what
  // falls off is kept as a sticky bit.
  wire is_tiny_s3 = $signed(exponent_s3) < $signed(3'd1);
  wire [2:0] deficit_s3 = is_tiny_s3 ? (3'd1 - exponent_s3) : 3'd0;
  wire [1:0] tiny_shift_s3 = deficit_s3[1:0] | {2{deficit_s3[2]}};
  wire tiny_sticky1_s3 = tiny_shift_s3[0] & quotient_significand_s3[0];
  wire [2:0] tiny_by1_s3 = tiny_shift_s3[0] ? {1'b0, quotient_significand_s3[2:1]} :
      quotient_significand_s3;
  wire tiny_sticky2_s3 = tiny_sticky1_s3 | (tiny_shift_s3[1] & (|tiny_by1_s3[1:0]));
  wire [2:0] tiny_by2_s3 = tiny_shift_s3[1] ? {2'd0, tiny_by1_s3[2]} : tiny_by1_s3;
  wire [1:0] field_s3 = (quotient_significand_s3[2] & ~is_tiny_s3) ? exponent_s3[1:0] : 2'd0;

  // Round. A carry out of the mantissa raises the exponent field.
  wire round_up_s3 = tiny_by2_s3[0] & (tiny_sticky2_s3 | is_inexact_s3 | tiny_by2_s3[1]);
  wire [3:0] rounded_s3 = {1'b0, field_s3, tiny_by2_s3[1]} + {3'd0, round_up_s3};
  wire overflows_s3 = (~quotient_exponent_s3[9] & (|quotient_exponent_s3[8:2]) &
      quotient_significand_s3[2]) | (rounded_s3 > LARGEST_CODE);
  wire [2:0] magnitude_s3 = (overflows_s3 ? LARGEST_CODE[2:0] : rounded_s3[2:0]) &
      {3{~vanishes_s3}};
  assign element_s3 = {value_s3[15] & ~block_is_nan_s3, magnitude_s3};

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, trial1_s3[5], trial2_s3[5], trial3_s3[5], tiny_by2_s3[2]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
