// What a scale port and its base mean: significand * 2^exponent, or NaN. NVFP4's byte has no base.
module scale #(parameter BITS = 8, MANTISSA_BITS = 4, HAS_NAN = 0, IS_E4M3 = 0) (
  input wire [BITS-1:0] port,
  input wire [7:0] base,
  output wire [MANTISSA_BITS:0] significand,
  output wire signed [10:0] exponent,
  output wire is_nan
);
  wire [7:0] stored = IS_E4M3 ? port & 127 : port;
  wire [7:0] field = stored >> MANTISSA_BITS;
  wire is_subnormal = IS_E4M3 && field == 0;

  assign significand = (stored & 2 ** MANTISSA_BITS - 1) + (is_subnormal ? 0 : 2 ** MANTISSA_BITS);
  assign exponent = (IS_E4M3 ? field + is_subnormal - 7 : base + field - 127) - MANTISSA_BITS;
  assign is_nan = IS_E4M3 ? stored == 127 : HAS_NAN && field == 2 ** (BITS - MANTISSA_BITS) - 1;
endmodule
