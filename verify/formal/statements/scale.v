// What a scale port and its base mean: significand * 2^exponent, or NaN. NVFP4's byte has no base,
// and FLOAT_BITS exponent bits.
module scale #(parameter BITS = 8, MANTISSA_BITS = 4, HAS_NAN = 0, FLOAT_BITS = 0) (
  input wire [BITS-1:0] port,
  input wire [7:0] base,
  output wire [MANTISSA_BITS:0] significand,
  output wire signed [10:0] exponent,
  output wire is_nan
);
  localparam ALL_ONES = 2 ** (FLOAT_BITS + MANTISSA_BITS) - 1, BIAS = 2 ** FLOAT_BITS / 2 - 1;

  wire [7:0] stored = FLOAT_BITS ? port & ALL_ONES : port;
  wire [7:0] field = stored >> MANTISSA_BITS;
  wire is_subnormal = FLOAT_BITS && field == 0;

  assign significand = (stored & 2 ** MANTISSA_BITS - 1) + (is_subnormal ? 0 : 2 ** MANTISSA_BITS);
  assign exponent = (FLOAT_BITS ? field + is_subnormal - BIAS : base + field - 127) - MANTISSA_BITS;
  assign is_nan = FLOAT_BITS ? stored == ALL_ONES : HAS_NAN && field == 2 ** (BITS - MANTISSA_BITS) - 1;
endmodule
