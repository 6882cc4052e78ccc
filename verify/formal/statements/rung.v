// The float at a place in its format's order: digits * 2^binade times the format's least step.
module rung #(parameter MANTISSA_BITS = 23, HAS_SUBNORMALS = 1) (
  input wire [30:0] place,
  output wire [MANTISSA_BITS:0] digits,
  output wire [8:0] binade
);
  wire [8:0] field = place >> MANTISSA_BITS;
  assign digits = {!HAS_SUBNORMALS || field != 0, place[MANTISSA_BITS-1:0]};
  assign binade = field - (HAS_SUBNORMALS && field != 0);
endmodule
