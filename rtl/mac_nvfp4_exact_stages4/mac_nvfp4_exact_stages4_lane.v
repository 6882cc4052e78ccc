// mac_nvfp4_exact_stages4_lane: multiplies one pair of elements
//
// An element is significand * 2^(binade - 1) times its format's smallest value. The product is
// exact, in units of the two smallest values, and in one's complement: the adder tree completes the
// negation.
//
// Made by mxhw as part of mac_nvfp4_exact_stages4; see mac_nvfp4_exact_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_nvfp4_exact_stages4_lane (
  input  wire [2:0] a_binade_one_hot,  // bit n: its exponent field is n + 1; a subnormal's counts
                                       // as 1
  input  wire       a_sign,            // the element's sign
  input  wire [1:0] a_significand,     // its significand, with the hidden bit
  input  wire [2:0] b_binade_one_hot,  // bit n: its exponent field is n + 1; a subnormal's counts
                                       // as 1
  input  wire       b_sign,            // the element's sign
  input  wire [1:0] b_significand,     // its significand, with the hidden bit
  output wire [7:0] product,           // the product's magnitude, inverted if negative
  output wire       negative           // the product's sign
);

  assign negative = a_sign ^ b_sign;

  // unshifted: the sum of the partial products. unshiftedC_lL adds bits of weight 2^C, which are
  // active low where C is odd.
  wire [1:0] partial0 = a_significand & {2{b_significand[0]}};
  wire [1:0] partial1 = a_significand & {2{b_significand[1]}};
  wire unshifted1_l1_half_sum = ~(partial0[1] ^ partial1[0]);
  wire unshifted1_l1_half_carry = partial0[1] & partial1[0];
  wire unshifted2_l2_half_sum = partial1[1] ^ unshifted1_l1_half_carry;
  wire unshifted2_l2_half_carry = ~(partial1[1] & unshifted1_l1_half_carry);
  wire [3:0] unshifted = {~unshifted2_l2_half_carry, unshifted2_l2_half_sum,
      ~unshifted1_l1_half_sum, partial0[0]};

  // The binades move the product up by 0 to 4 places: by 0 or 1, and then by 0, 2 or 4.
  wire is_odd = a_binade_one_hot[1] ^ b_binade_one_hot[1];
  wire [4:0] fine_by1 = is_odd ? {unshifted, 1'b0} : {1'b0, unshifted};
  wire at0 = (a_binade_one_hot[0] | b_binade_one_hot[0]) &
      ~(a_binade_one_hot[2] | b_binade_one_hot[2]);
  wire at4 = a_binade_one_hot[2] & b_binade_one_hot[2];
  wire at2 = ~(at0 | at4);
  wire [7:0] shifted = {fine_by1[3] & at4, (fine_by1[4:3] & {2{at2}}) | (fine_by1[2:1] & {2{at4}}),
      (fine_by1[4] & at0) | (fine_by1[2] & at2) | (fine_by1[0] & at4),
      (fine_by1[3:2] & {2{at0}}) | (fine_by1[1:0] & {2{at2}}), fine_by1[1:0] & {2{at0}}};
  assign product = shifted ^ {8{negative}};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
