// mac_nvfp4_exact_stages4_tree: adds a block's products exactly
//
// Bits of equal weight are added by full adders, level by level: colC_lL are those of weight 2^C at
// level L. Odd columns are active low, which saves an inverter on every carry.
//
// Made by mxhw as part of mac_nvfp4_exact_stages4; see mac_nvfp4_exact_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_nvfp4_exact_stages4_tree (
  input  wire [127:0] product,   // 16 x 8 bits: the product's magnitude, inverted if negative
  input  wire [15:0]  negative,  // 16 x 1 bit: the product's sign
  output wire [12:0]  sum        // the sum of the block's products, in two's complement
);

  localparam integer BLOCK_SIZE = 16;  // elements in a block

  reg [15:0] product_bit0;
  reg [15:0] product_bit1;
  reg [15:0] product_bit2;
  reg [15:0] product_bit3;
  reg [15:0] product_bit4;
  reg [15:0] product_bit5;
  reg [15:0] product_bit6;
  reg [15:0] product_bit7;
  always @* begin : each_product_bit0
    integer item;
    for (item = 0; item < BLOCK_SIZE; item = item + 1) begin
      product_bit0[item] = product[item*8];
      product_bit1[item] = product[item*8 + 1];
      product_bit2[item] = product[item*8 + 2];
      product_bit3[item] = product[item*8 + 3];
      product_bit4[item] = product[item*8 + 4];
      product_bit5[item] = product[item*8 + 5];
      product_bit6[item] = product[item*8 + 6];
      product_bit7[item] = product[item*8 + 7];
    end
  end

  // Count the negative products. Each lacks a 1 at the bottom and its sign at the top, so the count
  // is added at the one and subtracted at the other.
  wire [4:0] signs0_l1_sum, signs0_l1_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(5)) u_signs0_l1 (.terms(negative[14:0]),
      .sum(signs0_l1_sum), .carry_n(signs0_l1_carry));
  wire [5:0] signs0_l2 = {signs0_l1_sum, negative[15]};
  wire [1:0] signs0_l2_sum, signs0_l2_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_signs0_l2 (.terms(signs0_l2), .sum(signs0_l2_sum),
      .carry_n(signs0_l2_carry));
  wire signs1_l2_sum, signs1_l2_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_signs1_l2 (.terms(signs0_l1_carry[2:0]),
      .sum(signs1_l2_sum), .carry_n(signs1_l2_carry));
  wire signs0_l3_half_sum = signs0_l2_sum[0] ^ signs0_l2_sum[1];
  wire signs0_l3_half_carry = ~(signs0_l2_sum[0] & signs0_l2_sum[1]);
  wire signs1_l3_sum, signs1_l3_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_signs1_l3 (.terms({signs0_l2_carry[0],
      signs0_l1_carry[4:3]}), .sum(signs1_l3_sum), .carry_n(signs1_l3_carry));
  wire signs1_l4_sum, signs1_l4_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_signs1_l4 (.terms({signs0_l3_half_carry,
      signs1_l2_sum, signs0_l2_carry[1]}), .sum(signs1_l4_sum), .carry_n(signs1_l4_carry));
  wire signs1_l5_half_sum = ~(signs1_l3_sum ^ signs1_l4_sum);
  wire signs1_l5_half_carry = ~(signs1_l3_sum | signs1_l4_sum);
  wire signs2_l5_sum, signs2_l5_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_signs2_l5 (.terms({signs1_l4_carry,
      signs1_l3_carry, signs1_l2_carry}), .sum(signs2_l5_sum), .carry_n(signs2_l5_carry));
  wire signs2_l6_half_sum = signs1_l5_half_carry ^ signs2_l5_sum;
  wire signs2_l6_half_carry = ~(signs1_l5_half_carry & signs2_l5_sum);
  wire signs3_l7_half_sum = ~(signs2_l5_carry ^ signs2_l6_half_carry);
  wire signs3_l7_half_carry = ~(signs2_l5_carry | signs2_l6_half_carry);

  // Level 1: the tallest column has 17 bits.
  wire [4:0] col0_l1_sum, col0_l1_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(5)) u_col0_l1 (.terms(product_bit0[14:0]),
      .sum(col0_l1_sum), .carry_n(col0_l1_carry));
  wire [14:0] col1_l1 = ~product_bit1[14:0];
  wire [4:0] col1_l1_sum, col1_l1_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(5)) u_col1_l1 (.terms(col1_l1), .sum(col1_l1_sum),
      .carry_n(col1_l1_carry));
  wire [4:0] col2_l1_sum, col2_l1_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(5)) u_col2_l1 (.terms(product_bit2[14:0]),
      .sum(col2_l1_sum), .carry_n(col2_l1_carry));
  wire [14:0] col3_l1 = ~product_bit3[14:0];
  wire [4:0] col3_l1_sum, col3_l1_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(5)) u_col3_l1 (.terms(col3_l1), .sum(col3_l1_sum),
      .carry_n(col3_l1_carry));
  wire [4:0] col4_l1_sum, col4_l1_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(5)) u_col4_l1 (.terms(product_bit4[14:0]),
      .sum(col4_l1_sum), .carry_n(col4_l1_carry));
  wire [14:0] col5_l1 = ~product_bit5[14:0];
  wire [4:0] col5_l1_sum, col5_l1_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(5)) u_col5_l1 (.terms(col5_l1), .sum(col5_l1_sum),
      .carry_n(col5_l1_carry));
  wire [4:0] col6_l1_sum, col6_l1_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(5)) u_col6_l1 (.terms(product_bit6[14:0]),
      .sum(col6_l1_sum), .carry_n(col6_l1_carry));
  wire [14:0] col7_l1 = ~product_bit7[14:0];
  wire [4:0] col7_l1_sum, col7_l1_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(5)) u_col7_l1 (.terms(col7_l1), .sum(col7_l1_sum),
      .carry_n(col7_l1_carry));

  // Level 2: the tallest column has 12 bits.
  wire [5:0] col0_l2 = {col0_l1_sum[3:0], signs0_l3_half_sum, product_bit0[15]};
  wire [1:0] col0_l2_sum, col0_l2_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col0_l2 (.terms(col0_l2), .sum(col0_l2_sum),
      .carry_n(col0_l2_carry));
  wire [11:0] col1_l2 = {col1_l1_sum, col0_l1_carry, signs1_l5_half_sum, ~product_bit1[15]};
  wire [3:0] col1_l2_sum, col1_l2_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(4)) u_col1_l2 (.terms(col1_l2), .sum(col1_l2_sum),
      .carry_n(col1_l2_carry));
  wire [11:0] col2_l2 = {signs2_l6_half_sum, col2_l1_sum, col1_l1_carry, product_bit2[15]};
  wire [3:0] col2_l2_sum, col2_l2_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(4)) u_col2_l2 (.terms(col2_l2), .sum(col2_l2_sum),
      .carry_n(col2_l2_carry));
  wire [11:0] col3_l2 = {signs3_l7_half_sum, col3_l1_sum, col2_l1_carry, ~product_bit3[15]};
  wire [3:0] col3_l2_sum, col3_l2_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(4)) u_col3_l2 (.terms(col3_l2), .sum(col3_l2_sum),
      .carry_n(col3_l2_carry));
  wire [11:0] col4_l2 = {signs3_l7_half_carry, col4_l1_sum, col3_l1_carry, product_bit4[15]};
  wire [3:0] col4_l2_sum, col4_l2_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(4)) u_col4_l2 (.terms(col4_l2), .sum(col4_l2_sum),
      .carry_n(col4_l2_carry));
  wire [8:0] col5_l2 = {col5_l1_sum[2:0], col4_l1_carry, ~product_bit5[15]};
  wire [2:0] col5_l2_sum, col5_l2_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(3)) u_col5_l2 (.terms(col5_l2), .sum(col5_l2_sum),
      .carry_n(col5_l2_carry));
  wire [8:0] col6_l2 = {col6_l1_sum[2:0], col5_l1_carry, product_bit6[15]};
  wire [2:0] col6_l2_sum, col6_l2_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(3)) u_col6_l2 (.terms(col6_l2), .sum(col6_l2_sum),
      .carry_n(col6_l2_carry));
  wire [8:0] col7_l2 = {col7_l1_sum[2:0], col6_l1_carry, ~product_bit7[15]};
  wire [2:0] col7_l2_sum, col7_l2_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(3)) u_col7_l2 (.terms(col7_l2), .sum(col7_l2_sum),
      .carry_n(col7_l2_carry));
  wire [5:0] col8_l2 = {col7_l1_carry[3:0], ~signs0_l3_half_sum, 1'b1};
  wire [1:0] col8_l2_sum, col8_l2_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col8_l2 (.terms(col8_l2), .sum(col8_l2_sum),
      .carry_n(col8_l2_carry));

  // Level 3: the tallest column has 9 bits.
  wire col0_l3_sum, col0_l3_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col0_l3 (.terms({col0_l2_sum, col0_l1_sum[4]}),
      .sum(col0_l3_sum), .carry_n(col0_l3_carry));
  wire [5:0] col1_l3 = {col1_l2_sum, col0_l2_carry};
  wire [1:0] col1_l3_sum, col1_l3_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col1_l3 (.terms(col1_l3), .sum(col1_l3_sum),
      .carry_n(col1_l3_carry));
  wire [5:0] col2_l3 = {col2_l2_sum[1:0], col1_l2_carry};
  wire [1:0] col2_l3_sum, col2_l3_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col2_l3 (.terms(col2_l3), .sum(col2_l3_sum),
      .carry_n(col2_l3_carry));
  wire [5:0] col3_l3 = {col3_l2_sum[1:0], col2_l2_carry};
  wire [1:0] col3_l3_sum, col3_l3_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col3_l3 (.terms(col3_l3), .sum(col3_l3_sum),
      .carry_n(col3_l3_carry));
  wire [5:0] col4_l3 = {col4_l2_sum[1:0], col3_l2_carry};
  wire [1:0] col4_l3_sum, col4_l3_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col4_l3 (.terms(col4_l3), .sum(col4_l3_sum),
      .carry_n(col4_l3_carry));
  wire [8:0] col5_l3 = {col5_l2_sum, col4_l2_carry, col5_l1_sum[4:3]};
  wire [2:0] col5_l3_sum, col5_l3_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(3)) u_col5_l3 (.terms(col5_l3), .sum(col5_l3_sum),
      .carry_n(col5_l3_carry));
  wire [5:0] col6_l3 = {col6_l2_sum[0], col5_l2_carry, col6_l1_sum[4:3]};
  wire [1:0] col6_l3_sum, col6_l3_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col6_l3 (.terms(col6_l3), .sum(col6_l3_sum),
      .carry_n(col6_l3_carry));
  wire col6_l3_half_sum = col6_l2_sum[1] ^ col6_l2_sum[2];
  wire col6_l3_half_carry = ~(col6_l2_sum[1] & col6_l2_sum[2]);
  wire [5:0] col7_l3 = {col7_l2_sum[0], col6_l2_carry, col7_l1_sum[4:3]};
  wire [1:0] col7_l3_sum, col7_l3_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col7_l3 (.terms(col7_l3), .sum(col7_l3_sum),
      .carry_n(col7_l3_carry));
  wire col7_l3_half_sum = ~(col7_l2_sum[1] ^ col7_l2_sum[2]);
  wire col7_l3_half_carry = ~(col7_l2_sum[1] | col7_l2_sum[2]);
  wire [5:0] col8_l3 = {col8_l2_sum, col7_l2_carry, col7_l1_carry[4]};
  wire [1:0] col8_l3_sum, col8_l3_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col8_l3 (.terms(col8_l3), .sum(col8_l3_sum),
      .carry_n(col8_l3_carry));
  wire col9_l3_sum, col9_l3_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col9_l3 (.terms({col8_l2_carry,
      ~signs1_l5_half_sum}), .sum(col9_l3_sum), .carry_n(col9_l3_carry));

  // Level 4: the tallest column has 6 bits.
  wire col1_l4_sum, col1_l4_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col1_l4 (.terms({col1_l3_sum, col0_l3_carry}),
      .sum(col1_l4_sum), .carry_n(col1_l4_carry));
  wire [5:0] col2_l4 = {col2_l3_sum, col1_l3_carry, col2_l2_sum[3:2]};
  wire [1:0] col2_l4_sum, col2_l4_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col2_l4 (.terms(col2_l4), .sum(col2_l4_sum),
      .carry_n(col2_l4_carry));
  wire [5:0] col3_l4 = {col3_l3_sum, col2_l3_carry, col3_l2_sum[3:2]};
  wire [1:0] col3_l4_sum, col3_l4_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col3_l4 (.terms(col3_l4), .sum(col3_l4_sum),
      .carry_n(col3_l4_carry));
  wire [5:0] col4_l4 = {col4_l3_sum, col3_l3_carry, col4_l2_sum[3:2]};
  wire [1:0] col4_l4_sum, col4_l4_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col4_l4 (.terms(col4_l4), .sum(col4_l4_sum),
      .carry_n(col4_l4_carry));
  wire col5_l4_sum, col5_l4_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col5_l4 (.terms({col5_l3_sum[0], col4_l3_carry}),
      .sum(col5_l4_sum), .carry_n(col5_l4_carry));
  wire col5_l4_half_sum = ~(col5_l3_sum[1] ^ col5_l3_sum[2]);
  wire col5_l4_half_carry = ~(col5_l3_sum[1] | col5_l3_sum[2]);
  wire [5:0] col6_l4 = {col6_l3_half_sum, col6_l3_sum, col5_l3_carry};
  wire [1:0] col6_l4_sum, col6_l4_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col6_l4 (.terms(col6_l4), .sum(col6_l4_sum),
      .carry_n(col6_l4_carry));
  wire [5:0] col7_l4 = {col7_l3_half_sum, col7_l3_sum, col6_l3_half_carry, col6_l3_carry};
  wire [1:0] col7_l4_sum, col7_l4_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(2)) u_col7_l4 (.terms(col7_l4), .sum(col7_l4_sum),
      .carry_n(col7_l4_carry));
  wire col8_l4_sum, col8_l4_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col8_l4 (.terms({col7_l3_half_carry,
      col7_l3_carry}), .sum(col8_l4_sum), .carry_n(col8_l4_carry));
  wire col8_l4_half_sum = col8_l3_sum[0] ^ col8_l3_sum[1];
  wire col8_l4_half_carry = ~(col8_l3_sum[0] & col8_l3_sum[1]);
  wire col9_l4_sum, col9_l4_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col9_l4 (.terms({col9_l3_sum, col8_l3_carry}),
      .sum(col9_l4_sum), .carry_n(col9_l4_carry));

  // Level 5: the tallest column has 4 bits.
  wire col2_l5_sum, col2_l5_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col2_l5 (.terms({col2_l4_sum, col1_l4_carry}),
      .sum(col2_l5_sum), .carry_n(col2_l5_carry));
  wire col3_l5_sum, col3_l5_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col3_l5 (.terms({col3_l4_sum[0], col2_l4_carry}),
      .sum(col3_l5_sum), .carry_n(col3_l5_carry));
  wire col4_l5_sum, col4_l5_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col4_l5 (.terms({col4_l4_sum[0], col3_l4_carry}),
      .sum(col4_l5_sum), .carry_n(col4_l5_carry));
  wire col5_l5_sum, col5_l5_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col5_l5 (.terms({col5_l4_sum, col4_l4_carry}),
      .sum(col5_l5_sum), .carry_n(col5_l5_carry));
  wire col6_l5_sum, col6_l5_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col6_l5 (.terms({col6_l4_sum[0],
      col5_l4_half_carry, col5_l4_carry}), .sum(col6_l5_sum), .carry_n(col6_l5_carry));
  wire col7_l5_sum, col7_l5_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col7_l5 (.terms({col7_l4_sum[0], col6_l4_carry}),
      .sum(col7_l5_sum), .carry_n(col7_l5_carry));
  wire col8_l5_sum, col8_l5_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col8_l5 (.terms({col8_l4_sum, col7_l4_carry}),
      .sum(col8_l5_sum), .carry_n(col8_l5_carry));
  wire col9_l5_sum, col9_l5_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col9_l5 (.terms({col9_l4_sum, col8_l4_half_carry,
      col8_l4_carry}), .sum(col9_l5_sum), .carry_n(col9_l5_carry));
  wire col10_l5_sum, col10_l5_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col10_l5 (.terms({col9_l4_carry, col9_l3_carry,
      ~signs2_l6_half_sum}), .sum(col10_l5_sum), .carry_n(col10_l5_carry));

  // Level 6: the tallest column has 3 bits.
  wire col3_l6_sum, col3_l6_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col3_l6 (.terms({col3_l5_sum, col2_l5_carry,
      col3_l4_sum[1]}), .sum(col3_l6_sum), .carry_n(col3_l6_carry));
  wire col4_l6_sum, col4_l6_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col4_l6 (.terms({col4_l5_sum, col3_l5_carry,
      col4_l4_sum[1]}), .sum(col4_l6_sum), .carry_n(col4_l6_carry));
  wire col5_l6_sum, col5_l6_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col5_l6 (.terms({col5_l5_sum, col4_l5_carry,
      col5_l4_half_sum}), .sum(col5_l6_sum), .carry_n(col5_l6_carry));
  wire col6_l6_sum, col6_l6_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col6_l6 (.terms({col6_l5_sum, col5_l5_carry,
      col6_l4_sum[1]}), .sum(col6_l6_sum), .carry_n(col6_l6_carry));
  wire col7_l6_sum, col7_l6_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col7_l6 (.terms({col7_l5_sum, col6_l5_carry,
      col7_l4_sum[1]}), .sum(col7_l6_sum), .carry_n(col7_l6_carry));
  wire col8_l6_sum, col8_l6_carry;
  mac_nvfp4_exact_stages4_full_adders #(.N(1)) u_col8_l6 (.terms({col8_l5_sum, col7_l5_carry,
      col8_l4_half_sum}), .sum(col8_l6_sum), .carry_n(col8_l6_carry));
  wire col9_l6_half_sum = ~(col8_l5_carry ^ col9_l5_sum);
  wire col9_l6_half_carry = ~(col8_l5_carry | col9_l5_sum);
  wire col10_l6_half_sum = col9_l5_carry ^ col10_l5_sum;
  wire col10_l6_half_carry = ~(col9_l5_carry & col10_l5_sum);
  wire col11_l6_half_sum = ~(~signs3_l7_half_sum ^ col10_l5_carry);
  wire col11_l6_half_carry = ~(~signs3_l7_half_sum | col10_l5_carry);

  // Two rows are left, which one adder joins.
  wire [12:0] row0 = {~signs3_l7_half_carry, ~col11_l6_half_sum, col10_l6_half_sum,
      ~col9_l6_half_sum, col8_l6_sum, ~col7_l6_sum, col6_l6_sum, ~col5_l6_sum, col4_l6_sum,
      ~col3_l6_sum, col2_l5_sum, ~col1_l4_sum, col0_l3_sum};
  wire [12:0] row1 = {col11_l6_half_carry, ~col10_l6_half_carry, col9_l6_half_carry, ~col8_l6_carry,
      col7_l6_carry, ~col6_l6_carry, col5_l6_carry, ~col4_l6_carry, col3_l6_carry, 4'd0};
  assign sum = row0 + row1;

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
