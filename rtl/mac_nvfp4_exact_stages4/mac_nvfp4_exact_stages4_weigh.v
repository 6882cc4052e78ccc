// mac_nvfp4_exact_stages4_weigh: multiplies a block's sum by the significands of its two scales
//
// Bits of equal weight are added by full adders, level by level: colC_lL are those of weight 2^C at
// level L. Odd columns are active low, which saves an inverter on every carry.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of mac_nvfp4_exact_stages4; see mac_nvfp4_exact_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_nvfp4_exact_stages4_weigh (
  input  wire        clk,         // clock
  input  wire        advance,     // the pipeline moves on this edge
  input  wire        a_leading,   // the leading bit of the scale's significand
  input  wire [2:0]  a_fraction,  // the fraction of the scale's significand
  input  wire        b_leading,   // the leading bit of the scale's significand
  input  wire [2:0]  b_fraction,  // the fraction of the scale's significand
  input  wire [12:0] sum_s1,      // the sum of the block's products, in two's complement
  output reg  [20:0] weighed_s2   // the block's sum times the significands, in two's complement
);

  // factor: the sum of the partial products. factorC_lL adds bits of weight 2^C, which are active
  // low where C is odd.
  wire [3:0] partial0 = {a_leading, a_fraction} & {4{b_fraction[0]}};
  wire [3:0] partial1 = {a_leading, a_fraction} & {4{b_fraction[1]}};
  wire [3:0] partial2 = {a_leading, a_fraction} & {4{b_fraction[2]}};
  wire [3:0] partial3 = {a_leading, a_fraction} & {4{b_leading}};
  wire factor1_l1_half_sum = ~(partial0[1] ^ partial1[0]);
  wire factor1_l1_half_carry = partial0[1] & partial1[0];
  wire factor2_l1_sum, factor2_l1_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_factor2_l1 (.terms({partial2[0], partial1[1],
      partial0[2]}), .sum(factor2_l1_sum), .carry_n(factor2_l1_carry));
  wire factor3_l1_sum, factor3_l1_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_factor3_l1 (.terms({~partial2[1], ~partial1[2],
      ~partial0[3]}), .sum(factor3_l1_sum), .carry_n(factor3_l1_carry));
  wire factor4_l1_sum, factor4_l1_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_factor4_l1 (.terms({partial3[1], partial2[2],
      partial1[3]}), .sum(factor4_l1_sum), .carry_n(factor4_l1_carry));
  wire factor2_l2_half_sum = factor1_l1_half_carry ^ factor2_l1_sum;
  wire factor2_l2_half_carry = ~(factor1_l1_half_carry & factor2_l1_sum);
  wire factor3_l2_sum, factor3_l2_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_factor3_l2 (.terms({factor3_l1_sum,
      factor2_l1_carry, ~partial3[0]}), .sum(factor3_l2_sum), .carry_n(factor3_l2_carry));
  wire factor5_l2_sum, factor5_l2_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_factor5_l2 (.terms({factor4_l1_carry, ~partial3[2],
      ~partial2[3]}), .sum(factor5_l2_sum), .carry_n(factor5_l2_carry));
  wire factor3_l3_half_sum = ~(factor2_l2_half_carry ^ factor3_l2_sum);
  wire factor3_l3_half_carry = ~(factor2_l2_half_carry | factor3_l2_sum);
  wire factor4_l3_sum, factor4_l3_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_factor4_l3 (.terms({factor3_l2_carry,
      factor4_l1_sum, factor3_l1_carry}), .sum(factor4_l3_sum), .carry_n(factor4_l3_carry));
  wire factor4_l4_half_sum = factor3_l3_half_carry ^ factor4_l3_sum;
  wire factor4_l4_half_carry = ~(factor3_l3_half_carry & factor4_l3_sum);
  wire factor5_l5_sum, factor5_l5_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_factor5_l5 (.terms({factor4_l4_half_carry,
      factor4_l3_carry, factor5_l2_sum}), .sum(factor5_l5_sum), .carry_n(factor5_l5_carry));
  wire factor6_l6_sum, factor6_l6_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_factor6_l6 (.terms({factor5_l5_carry,
      factor5_l2_carry, partial3[3]}), .sum(factor6_l6_sum), .carry_n(factor6_l6_carry));

  // ---- Stage 1 ----
  reg partial0_bit0_s1;
  reg factor1_l1_half_sum_s1;
  reg factor2_l2_half_sum_s1;
  reg factor3_l3_half_sum_s1;
  reg factor4_l4_half_sum_s1;
  reg factor5_l5_sum_s1;
  reg factor6_l6_sum_s1;
  reg factor6_l6_carry_s1;
  always @(posedge clk) begin
    if (advance) begin
      partial0_bit0_s1 <= partial0[0];
      factor1_l1_half_sum_s1 <= factor1_l1_half_sum;
      factor2_l2_half_sum_s1 <= factor2_l2_half_sum;
      factor3_l3_half_sum_s1 <= factor3_l3_half_sum;
      factor4_l4_half_sum_s1 <= factor4_l4_half_sum;
      factor5_l5_sum_s1 <= factor5_l5_sum;
      factor6_l6_sum_s1 <= factor6_l6_sum;
      factor6_l6_carry_s1 <= factor6_l6_carry;
    end
  end

  wire [7:0] factor_s1 = {~factor6_l6_carry_s1, factor6_l6_sum_s1, ~factor5_l5_sum_s1,
      factor4_l4_half_sum_s1, ~factor3_l3_half_sum_s1, factor2_l2_half_sum_s1,
      ~factor1_l1_half_sum_s1, partial0_bit0_s1};

  // Radix-4 Booth digits: each takes the factor once, twice or not at all, and may negate it.
  wire [6:0] once_s1 = {sum_s1[11], sum_s1[9], sum_s1[7], sum_s1[5], sum_s1[3], sum_s1[1], 1'b0} ^
      {sum_s1[12], sum_s1[10], sum_s1[8], sum_s1[6], sum_s1[4], sum_s1[2], sum_s1[0]};
  wire [6:0] twice_s1 = ({sum_s1[12:11], sum_s1[9], sum_s1[7], sum_s1[5], sum_s1[3], sum_s1[1]} ^
      {sum_s1[12], sum_s1[10], sum_s1[8], sum_s1[6], sum_s1[4], sum_s1[2], sum_s1[0]}) &
      ~({sum_s1[11], sum_s1[9], sum_s1[7], sum_s1[5], sum_s1[3], sum_s1[1], 1'b0} ^
      {sum_s1[12], sum_s1[10], sum_s1[8], sum_s1[6], sum_s1[4], sum_s1[2], sum_s1[0]});
  wire [6:0] minus_s1 = {sum_s1[12:11], sum_s1[9], sum_s1[7], sum_s1[5], sum_s1[3], sum_s1[1]};
  wire [8:0] multiple0_s1 = (({1'b0, factor_s1} & {9{once_s1[0]}}) |
      ({factor_s1, 1'b0} & {9{twice_s1[0]}})) ^ {9{minus_s1[0]}};
  wire [8:0] multiple1_s1 = (({1'b0, factor_s1} & {9{once_s1[1]}}) |
      ({factor_s1, 1'b0} & {9{twice_s1[1]}})) ^ {9{minus_s1[1]}};
  wire [8:0] multiple2_s1 = (({1'b0, factor_s1} & {9{once_s1[2]}}) |
      ({factor_s1, 1'b0} & {9{twice_s1[2]}})) ^ {9{minus_s1[2]}};
  wire [8:0] multiple3_s1 = (({1'b0, factor_s1} & {9{once_s1[3]}}) |
      ({factor_s1, 1'b0} & {9{twice_s1[3]}})) ^ {9{minus_s1[3]}};
  wire [8:0] multiple4_s1 = (({1'b0, factor_s1} & {9{once_s1[4]}}) |
      ({factor_s1, 1'b0} & {9{twice_s1[4]}})) ^ {9{minus_s1[4]}};
  wire [8:0] multiple5_s1 = (({1'b0, factor_s1} & {9{once_s1[5]}}) |
      ({factor_s1, 1'b0} & {9{twice_s1[5]}})) ^ {9{minus_s1[5]}};
  wire [8:0] multiple6_s1 = (({1'b0, factor_s1} & {9{once_s1[6]}}) |
      ({factor_s1, 1'b0} & {9{twice_s1[6]}})) ^ {9{minus_s1[6]}};

  // Level 1: the tallest column has 7 bits.
  wire col0_l1_half_sum_s1 = multiple0_s1[0] ^ minus_s1[0];
  wire col0_l1_half_carry_s1 = ~(multiple0_s1[0] & minus_s1[0]);
  wire col2_l1_sum_s1, col2_l1_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col2_l1 (.terms({minus_s1[1], multiple1_s1[0],
      multiple0_s1[2]}), .sum(col2_l1_sum_s1), .carry_n(col2_l1_carry_s1));
  wire col4_l1_sum_s1, col4_l1_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col4_l1 (.terms({multiple2_s1[0], multiple1_s1[2],
      multiple0_s1[4]}), .sum(col4_l1_sum_s1), .carry_n(col4_l1_carry_s1));
  wire col5_l1_sum_s1, col5_l1_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col5_l1 (.terms({~multiple2_s1[1],
      ~multiple1_s1[3], ~multiple0_s1[5]}), .sum(col5_l1_sum_s1), .carry_n(col5_l1_carry_s1));
  wire col6_l1_sum_s1, col6_l1_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col6_l1 (.terms({multiple2_s1[2], multiple1_s1[4],
      multiple0_s1[6]}), .sum(col6_l1_sum_s1), .carry_n(col6_l1_carry_s1));
  wire col7_l1_sum_s1, col7_l1_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col7_l1 (.terms({~multiple2_s1[3],
      ~multiple1_s1[5], ~multiple0_s1[7]}), .sum(col7_l1_sum_s1), .carry_n(col7_l1_carry_s1));
  wire [5:0] col8_l1_s1 = {minus_s1[4], multiple4_s1[0], multiple3_s1[2], multiple2_s1[4],
      multiple1_s1[6], multiple0_s1[8]};
  wire [1:0] col8_l1_sum_s1, col8_l1_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col8_l1 (.terms(col8_l1_s1), .sum(col8_l1_sum_s1),
      .carry_n(col8_l1_carry_s1));
  wire [5:0] col9_l1_s1 = {~multiple4_s1[1], ~multiple3_s1[3], ~multiple2_s1[5], ~multiple1_s1[7],
      minus_s1[0], 1'b0};
  wire [1:0] col9_l1_sum_s1, col9_l1_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col9_l1 (.terms(col9_l1_s1), .sum(col9_l1_sum_s1),
      .carry_n(col9_l1_carry_s1));
  wire [5:0] col10_l1_s1 = {multiple5_s1[0], multiple4_s1[2], multiple3_s1[4], multiple2_s1[6],
      multiple1_s1[8], 1'b1};
  wire [1:0] col10_l1_sum_s1, col10_l1_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col10_l1 (.terms(col10_l1_s1),
      .sum(col10_l1_sum_s1), .carry_n(col10_l1_carry_s1));
  wire col11_l1_sum_s1, col11_l1_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col11_l1 (.terms({~multiple3_s1[5],
      ~multiple2_s1[7], minus_s1[1]}), .sum(col11_l1_sum_s1), .carry_n(col11_l1_carry_s1));
  wire [5:0] col12_l1_s1 = {multiple6_s1[0], multiple5_s1[2], multiple4_s1[4], multiple3_s1[6],
      multiple2_s1[8], 1'b1};
  wire [1:0] col12_l1_sum_s1, col12_l1_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col12_l1 (.terms(col12_l1_s1),
      .sum(col12_l1_sum_s1), .carry_n(col12_l1_carry_s1));
  wire col13_l1_sum_s1, col13_l1_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col13_l1 (.terms({~multiple4_s1[5],
      ~multiple3_s1[7], minus_s1[2]}), .sum(col13_l1_sum_s1), .carry_n(col13_l1_carry_s1));
  wire col14_l1_sum_s1 = ~multiple3_s1[8] ^ multiple4_s1[6];
  wire col14_l1_carry_s1 = ~(multiple3_s1[8] | (~multiple3_s1[8] & multiple4_s1[6]));
  wire col15_l1_sum_s1, col15_l1_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col15_l1 (.terms({~multiple5_s1[5],
      ~multiple4_s1[7], minus_s1[3]}), .sum(col15_l1_sum_s1), .carry_n(col15_l1_carry_s1));
  wire col16_l1_sum_s1 = ~multiple4_s1[8] ^ multiple5_s1[6];
  wire col16_l1_carry_s1 = ~(multiple4_s1[8] | (~multiple4_s1[8] & multiple5_s1[6]));
  wire col17_l1_sum_s1, col17_l1_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col17_l1 (.terms({~multiple6_s1[5],
      ~multiple5_s1[7], minus_s1[4]}), .sum(col17_l1_sum_s1), .carry_n(col17_l1_carry_s1));
  wire col18_l1_sum_s1 = ~multiple5_s1[8] ^ multiple6_s1[6];
  wire col18_l1_carry_s1 = ~(multiple5_s1[8] | (~multiple5_s1[8] & multiple6_s1[6]));

  // Level 2: the tallest column has 5 bits.
  wire col1_l2_half_sum_s1 = ~(~multiple0_s1[1] ^ col0_l1_half_carry_s1);
  wire col1_l2_half_carry_s1 = ~(~multiple0_s1[1] | col0_l1_half_carry_s1);
  wire col3_l2_sum_s1, col3_l2_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col3_l2 (.terms({col2_l1_carry_s1,
      ~multiple1_s1[1], ~multiple0_s1[3]}), .sum(col3_l2_sum_s1), .carry_n(col3_l2_carry_s1));
  wire col6_l2_sum_s1, col6_l2_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col6_l2 (.terms({col5_l1_carry_s1, minus_s1[3],
      multiple3_s1[0]}), .sum(col6_l2_sum_s1), .carry_n(col6_l2_carry_s1));
  wire col7_l2_sum_s1, col7_l2_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col7_l2 (.terms({col7_l1_sum_s1, col6_l1_carry_s1,
      ~multiple3_s1[1]}), .sum(col7_l2_sum_s1), .carry_n(col7_l2_carry_s1));
  wire col8_l2_sum_s1, col8_l2_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col8_l2 (.terms({col8_l1_sum_s1,
      col7_l1_carry_s1}), .sum(col8_l2_sum_s1), .carry_n(col8_l2_carry_s1));
  wire col9_l2_sum_s1, col9_l2_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col9_l2 (.terms({col9_l1_sum_s1[0],
      col8_l1_carry_s1}), .sum(col9_l2_sum_s1), .carry_n(col9_l2_carry_s1));
  wire col10_l2_sum_s1, col10_l2_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col10_l2 (.terms({col9_l1_carry_s1, minus_s1[5]}),
      .sum(col10_l2_sum_s1), .carry_n(col10_l2_carry_s1));
  wire col11_l2_sum_s1, col11_l2_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col11_l2 (.terms({col10_l1_carry_s1[0],
      ~multiple5_s1[1], ~multiple4_s1[3]}), .sum(col11_l2_sum_s1), .carry_n(col11_l2_carry_s1));
  wire col12_l2_sum_s1, col12_l2_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col12_l2 (.terms({col12_l1_sum_s1[0],
      col11_l1_carry_s1, minus_s1[6]}), .sum(col12_l2_sum_s1), .carry_n(col12_l2_carry_s1));
  wire col13_l2_sum_s1, col13_l2_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col13_l2 (.terms({col12_l1_carry_s1[0],
      ~multiple6_s1[1], ~multiple5_s1[3]}), .sum(col13_l2_sum_s1), .carry_n(col13_l2_carry_s1));
  wire col14_l2_sum_s1, col14_l2_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col14_l2 (.terms({col13_l1_carry_s1,
      multiple6_s1[2], multiple5_s1[4]}), .sum(col14_l2_sum_s1), .carry_n(col14_l2_carry_s1));
  wire col15_l2_sum_s1, col15_l2_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col15_l2 (.terms({col15_l1_sum_s1,
      col14_l1_carry_s1, ~multiple6_s1[3]}), .sum(col15_l2_sum_s1), .carry_n(col15_l2_carry_s1));
  wire col16_l2_sum_s1, col16_l2_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col16_l2 (.terms({col16_l1_sum_s1,
      col15_l1_carry_s1, multiple6_s1[4]}), .sum(col16_l2_sum_s1), .carry_n(col16_l2_carry_s1));
  wire col19_l2_sum_s1, col19_l2_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col19_l2 (.terms({col18_l1_carry_s1,
      ~multiple6_s1[7], minus_s1[5]}), .sum(col19_l2_sum_s1), .carry_n(col19_l2_carry_s1));

  // Level 3: the tallest column has 4 bits.
  wire col2_l3_half_sum_s1 = col2_l1_sum_s1 ^ col1_l2_half_carry_s1;
  wire col2_l3_half_carry_s1 = ~(col2_l1_sum_s1 & col1_l2_half_carry_s1);
  wire col4_l3_sum_s1, col4_l3_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col4_l3 (.terms({col3_l2_carry_s1, col4_l1_sum_s1,
      minus_s1[2]}), .sum(col4_l3_sum_s1), .carry_n(col4_l3_carry_s1));
  wire col9_l3_sum_s1, col9_l3_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col9_l3 (.terms({col9_l2_sum_s1, col8_l2_carry_s1,
      col9_l1_sum_s1[1]}), .sum(col9_l3_sum_s1), .carry_n(col9_l3_carry_s1));
  wire col10_l3_sum_s1, col10_l3_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col10_l3 (.terms({col9_l2_carry_s1,
      col10_l1_sum_s1}), .sum(col10_l3_sum_s1), .carry_n(col10_l3_carry_s1));
  wire col11_l3_sum_s1, col11_l3_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col11_l3 (.terms({col10_l2_carry_s1,
      col11_l1_sum_s1, col10_l1_carry_s1[1]}), .sum(col11_l3_sum_s1), .carry_n(col11_l3_carry_s1));
  wire col12_l3_sum_s1, col12_l3_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col12_l3 (.terms({col12_l2_sum_s1,
      col11_l2_carry_s1, col12_l1_sum_s1[1]}), .sum(col12_l3_sum_s1), .carry_n(col12_l3_carry_s1));
  wire col13_l3_sum_s1, col13_l3_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col13_l3 (.terms({col12_l2_carry_s1,
      col13_l1_sum_s1, col12_l1_carry_s1[1]}), .sum(col13_l3_sum_s1), .carry_n(col13_l3_carry_s1));
  wire col14_l3_sum_s1, col14_l3_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col14_l3 (.terms({col14_l2_sum_s1,
      col13_l2_carry_s1, col14_l1_sum_s1}), .sum(col14_l3_sum_s1), .carry_n(col14_l3_carry_s1));
  wire col17_l3_sum_s1, col17_l3_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col17_l3 (.terms({col16_l2_carry_s1,
      col17_l1_sum_s1, col16_l1_carry_s1}), .sum(col17_l3_sum_s1), .carry_n(col17_l3_carry_s1));
  wire col20_l3_sum_s1 = ~multiple6_s1[8] ^ col19_l2_carry_s1;

  // Level 4: the tallest column has 3 bits.
  wire col3_l4_half_sum_s1 = ~(col3_l2_sum_s1 ^ col2_l3_half_carry_s1);
  wire col3_l4_half_carry_s1 = ~(col3_l2_sum_s1 | col2_l3_half_carry_s1);
  wire col5_l4_sum_s1, col5_l4_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col5_l4 (.terms({col4_l3_carry_s1, col5_l1_sum_s1,
      col4_l1_carry_s1}), .sum(col5_l4_sum_s1), .carry_n(col5_l4_carry_s1));
  wire col6_l4_half_sum_s1 = col6_l1_sum_s1 ^ col6_l2_sum_s1;
  wire col6_l4_half_carry_s1 = ~(col6_l1_sum_s1 & col6_l2_sum_s1);
  wire col7_l4_half_sum_s1 = ~(col6_l2_carry_s1 ^ col7_l2_sum_s1);
  wire col7_l4_half_carry_s1 = ~(col6_l2_carry_s1 | col7_l2_sum_s1);
  wire col8_l4_half_sum_s1 = col7_l2_carry_s1 ^ col8_l2_sum_s1;
  wire col8_l4_half_carry_s1 = ~(col7_l2_carry_s1 & col8_l2_sum_s1);
  wire col10_l4_sum_s1, col10_l4_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col10_l4 (.terms({col10_l3_sum_s1,
      col9_l3_carry_s1, col10_l2_sum_s1}), .sum(col10_l4_sum_s1), .carry_n(col10_l4_carry_s1));
  wire col11_l4_sum_s1, col11_l4_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col11_l4 (.terms({col11_l3_sum_s1,
      col10_l3_carry_s1, col11_l2_sum_s1}), .sum(col11_l4_sum_s1), .carry_n(col11_l4_carry_s1));
  wire col12_l4_half_sum_s1 = col11_l3_carry_s1 ^ col12_l3_sum_s1;
  wire col12_l4_half_carry_s1 = ~(col11_l3_carry_s1 & col12_l3_sum_s1);
  wire col13_l4_sum_s1, col13_l4_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col13_l4 (.terms({col13_l3_sum_s1,
      col12_l3_carry_s1, col13_l2_sum_s1}), .sum(col13_l4_sum_s1), .carry_n(col13_l4_carry_s1));
  wire col14_l4_half_sum_s1 = col13_l3_carry_s1 ^ col14_l3_sum_s1;
  wire col14_l4_half_carry_s1 = ~(col13_l3_carry_s1 & col14_l3_sum_s1);
  wire col15_l4_sum_s1, col15_l4_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col15_l4 (.terms({col14_l3_carry_s1,
      col15_l2_sum_s1, col14_l2_carry_s1}), .sum(col15_l4_sum_s1), .carry_n(col15_l4_carry_s1));
  wire col16_l4_half_sum_s1 = col15_l2_carry_s1 ^ col16_l2_sum_s1;
  wire col16_l4_half_carry_s1 = ~(col15_l2_carry_s1 & col16_l2_sum_s1);
  wire col18_l4_sum_s1, col18_l4_carry_s1;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col18_l4 (.terms({col17_l3_carry_s1,
      col18_l1_sum_s1, col17_l1_carry_s1}), .sum(col18_l4_sum_s1), .carry_n(col18_l4_carry_s1));

  // Two rows are left, which one adder joins.
  wire [20:0] row0_s1 = {col20_l3_sum_s1, ~col19_l2_sum_s1, col18_l4_sum_s1, ~col17_l3_sum_s1,
      col16_l4_half_sum_s1, ~col15_l4_sum_s1, col14_l4_half_sum_s1, ~col13_l4_sum_s1,
      col12_l4_half_sum_s1, ~col11_l4_sum_s1, col10_l4_sum_s1, ~col9_l3_sum_s1, col8_l4_half_sum_s1,
      ~col7_l4_half_sum_s1, col6_l4_half_sum_s1, ~col5_l4_sum_s1, col4_l3_sum_s1,
      ~col3_l4_half_sum_s1, col2_l3_half_sum_s1, ~col1_l2_half_sum_s1, col0_l1_half_sum_s1};
  wire [20:0] row1_s1 = {1'b0, ~col18_l4_carry_s1, 1'b0, ~col16_l4_half_carry_s1, col15_l4_carry_s1,
      ~col14_l4_half_carry_s1, col13_l4_carry_s1, ~col12_l4_half_carry_s1, col11_l4_carry_s1,
      ~col10_l4_carry_s1, 1'b0, ~col8_l4_half_carry_s1, col7_l4_half_carry_s1,
      ~col6_l4_half_carry_s1, col5_l4_carry_s1, 1'b0, col3_l4_half_carry_s1, 4'd0};
  wire [20:0] product_s1 = row0_s1 + row1_s1;

  // ---- Stage 2 ----
  always @(posedge clk) begin
    if (advance) begin
      weighed_s2 <= product_s1;
    end
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
