// dequant_nvfp4_lane: multiplies one element by the block's scale
//
// Made by mxhw as part of dequant_nvfp4; see dequant_nvfp4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module dequant_nvfp4_lane (
  input  wire [3:0]  code,            // nvfp4 elements
  input  wire [7:0]  block_exponent,  // the biased exponent that the scale gives; the element adds
                                      // its own
  input  wire        block_is_nan,    // the scale is NaN
  input  wire        scale_leading,   // the leading bit of the scale's significand
  input  wire [2:0]  scale_fraction,  // the fraction of the scale's significand
  output wire [31:0] value            // the element times the scale
);

  wire is_normal = |code[2:1];
  wire [1:0] binade = {code[2], code[1] | ~is_normal};
  wire [1:0] significand = {is_normal, code[0]};
  wire normal_shift1 = ~significand[1];
  wire [1:0] normal_by1 = normal_shift1 ? {significand[0], 1'b0} : significand;
  wire [1:0] own_exponent = binade - {1'b0, normal_shift1};

  // product: the sum of the partial products. productC_lL adds bits of weight 2^C, which are active
  // low where C is odd.
  wire [3:0] partial0 = {scale_leading, scale_fraction} & {4{normal_by1[0]}};
  wire [3:0] partial1 = {scale_leading, scale_fraction} & {4{normal_by1[1]}};
  wire product1_l1_half_sum = ~(partial0[1] ^ partial1[0]);
  wire product1_l1_half_carry = partial0[1] & partial1[0];
  wire product2_l2_sum, product2_l2_carry;
  dequant_nvfp4_full_adders #(.N(1)) u_product2_l2 (.terms({product1_l1_half_carry, partial1[1],
      partial0[2]}), .sum(product2_l2_sum), .carry_n(product2_l2_carry));
  wire product3_l3_sum, product3_l3_carry;
  dequant_nvfp4_full_adders #(.N(1)) u_product3_l3 (.terms({product2_l2_carry, ~partial1[2],
      ~partial0[3]}), .sum(product3_l3_sum), .carry_n(product3_l3_carry));
  wire product4_l4_half_sum = partial1[3] ^ product3_l3_carry;
  wire product4_l4_half_carry = ~(partial1[3] & product3_l3_carry);
  wire [5:0] product = {~product4_l4_half_carry, product4_l4_half_sum, ~product3_l3_sum,
      product2_l2_sum, ~product1_l1_half_sum, partial0[0]};
  wire scaled_shift1 = ~product[5];
  wire [5:0] scaled_by1 = scaled_shift1 ? {product[4:0], 1'b0} : product;
  wire [2:0] scaled_exponent = {1'b0, own_exponent} - {2'd0, scaled_shift1};
  wire [7:0] exponent = block_exponent + {{5{scaled_exponent[2]}}, scaled_exponent};
  wire [7:0] field = scaled_by1[5] ? exponent : 8'd0;
  wire [30:0] rounded = {field, scaled_by1[4:0], 18'd0};
  wire is_infinite = &rounded[30:23];
  assign value = {code[3] & ~block_is_nan, rounded[30:23] | {8{block_is_nan | is_infinite}},
      (rounded[22] & ~(block_is_nan | is_infinite)) | block_is_nan,
      rounded[21:0] & {22{~(block_is_nan | is_infinite)}}};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
