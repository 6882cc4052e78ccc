// dequant gives any element times any scale over any base, rounded once.
`include "element.v"
`include "nearest.v"
`include "scale.v"

module decoded (
  input wire [`A_BITS-1:0] in_elems,
  input wire [`A_SCALE_BITS-1:0] in_scale,
  input wire [7:0] base,
  output wire violated
);
  localparam [`OUT_BITS-1:0] INFINITY = 255 << (`OUT_BITS - 9), NAN = 511 << (`OUT_BITS - 10);

  wire [`OUT_BITS-1:0] out_data;
  dut unit (.*);

  wire is_negative, is_nan, is_infinite, scale_is_nan;
  wire [7:0] significand;
  wire [`A_MANTISSA_BITS:0] scale_significand;
  wire [4:0] shift;
  wire signed [10:0] scale_exponent;
  element #(`A_FORMAT) fields (in_elems, is_negative, is_nan, is_infinite, significand, shift);
  scale #(`A_SCALE) meaning (in_scale, base, scale_significand, scale_exponent, scale_is_nan);

  wire [31:0] magnitude = significand * scale_significand;
  wire signed [11:0] exponent = scale_exponent + $signed({1'b0, shift}) + `A_UNIT;
  wire [`OUT_BITS-2:0] rounded;
  nearest #(`OUT_BITS - 9) rounder (magnitude, exponent, rounded);

  wire [`OUT_BITS-2:0] size = is_infinite ? INFINITY : rounded;
  assign violated = out_data != (is_nan || scale_is_nan ? NAN : {is_negative, size});
endmodule
