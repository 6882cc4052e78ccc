// An element's value, in units of its format's smallest. A format with no exponent is two's complement.
module element #(parameter BITS = 4, EXPONENT_BITS = 2, SPECIALS = "none") (
  input wire [BITS-1:0] code,
  output wire is_negative, is_nan, is_infinite,
  output wire [7:0] significand,
  output wire [4:0] shift
);
  localparam MANTISSA_BITS = BITS - 1 - EXPONENT_BITS;

  wire [4:0] exponent = code[BITS-2:0] >> MANTISSA_BITS;
  wire [MANTISSA_BITS-1:0] mantissa = code[MANTISSA_BITS-1:0];
  wire is_top = exponent == 2 ** EXPONENT_BITS - 1;

  assign is_negative = code[BITS-1];
  assign significand = EXPONENT_BITS == 0 ? (is_negative ? -code : code) : {exponent != 0, mantissa};
  assign shift = exponent == 0 ? 0 : exponent - 1;
  assign is_nan = is_top && (SPECIALS == "ieee" ? mantissa != 0 : SPECIALS == "nan" && &mantissa);
  assign is_infinite = is_top && SPECIALS == "ieee" && mantissa == 0;
endmodule
