// After a reset, a MAC's run of one product is that product times any two scales, rounded once. The bases are any, or
// both 120.
`include "nearest.v"
`include "product.v"
`include "scale.v"

module scaled (
  input wire clk,
  input wire [`A_BITS-1:0] a_elems,
  input wire [`B_BITS-1:0] b_elems,
  input wire [`A_SCALE_BITS-1:0] a_scale,
  input wire [`B_SCALE_BITS-1:0] b_scale,
  input wire [7:0] any_a_base, any_b_base,
  output wire violated
);
  // A clock of reset, a clock for the beat, and a clock for its result.
  reg [1:0] clocks = 0;
  always @(posedge clk) clocks <= {clocks[0], 1'b1};
  wire rst_n = clocks[0], in_valid = clocks == 1, in_last = 1, out_ready = 1;
  wire [7:0] a_base = `FIXES_BASES ? 120 : any_a_base, b_base = `FIXES_BASES ? 120 : any_b_base;
  wire in_ready, out_valid;
  wire [31:0] out_data;
  wire [7:0] out_flags;
  dut unit (.*);

  wire signed [`VALUE_BITS-1:0] value;
  wire [7:0] unused_flags;
  product elements (a_elems, b_elems, value, unused_flags);
  wire [`A_MANTISSA_BITS:0] a_significand;
  wire [`B_MANTISSA_BITS:0] b_significand;
  wire signed [10:0] a_exponent, b_exponent;
  wire a_is_nan, b_is_nan;
  scale #(`A_SCALE) a_meaning (a_scale, a_base, a_significand, a_exponent, a_is_nan);
  scale #(`B_SCALE) b_meaning (b_scale, b_base, b_significand, b_exponent, b_is_nan);

  wire [`VALUE_BITS-1:0] size = value < 0 ? -value : value;
  wire [31:0] magnitude = size * (a_significand * b_significand);
  wire signed [11:0] exponent = a_exponent + b_exponent + `A_UNIT + `B_UNIT;
  wire [30:0] rounded;
  nearest rounder (magnitude, exponent, rounded);

  // A zero term is +0, and so is a truncating sum below the normal range.
  wire is_zero = magnitude == 0 || (`FLUSHES && rounded[30:23] == 0);
  wire [7:0] flags = rounded[30:23] != 255 ? 0 : value < 0 ? 4 : 2;
  reg [39:0] expected = 0;
  always @(posedge clk)
    expected <= a_is_nan || b_is_nan ? {8'd1, 32'h7FC00000} : is_zero ? 0 : {flags, value < 0, rounded};

  assign violated = in_valid ? !in_ready : clocks[1] && (!out_valid || {out_flags, out_data} != expected);
endmodule
