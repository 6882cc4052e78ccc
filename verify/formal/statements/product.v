// The product of two elements, and its flags: NaN, +Inf and -Inf in bits 0 to 2.
`include "element.v"

module product (
  input wire [`A_BITS-1:0] a,
  input wire [`B_BITS-1:0] b,
  output wire signed [`VALUE_BITS-1:0] value,  // wide enough for any sum, so that an overflow would show
  output wire [7:0] flags
);
  wire a_negative, a_nan, a_infinite, b_negative, b_nan, b_infinite;
  wire [7:0] a_significand, b_significand;
  wire [4:0] a_shift, b_shift;
  element #(`A_FORMAT) a_fields (a, a_negative, a_nan, a_infinite, a_significand, a_shift);
  element #(`B_FORMAT) b_fields (b, b_negative, b_nan, b_infinite, b_significand, b_shift);

  wire is_negative = a_negative != b_negative;
  wire [`VALUE_BITS-1:0] magnitude = a_significand * b_significand << a_shift << b_shift;
  wire is_nan = a_nan || b_nan || (a_infinite && b_significand == 0) || (b_infinite && a_significand == 0);
  assign value = is_negative ? -magnitude : magnitude;
  assign flags = is_nan ? 1 : !(a_infinite || b_infinite) ? 0 : is_negative ? 4 : 2;
endmodule
