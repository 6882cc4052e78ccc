// dot_mxfp4_stages4_tree: adds a block's products exactly
//
// Bits of equal weight are added by full adders, level by level: colC_lL are those of weight 2^C at
// level L. Odd columns are active low, which saves an inverter on every carry.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of dot_mxfp4_stages4; see dot_mxfp4_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module dot_mxfp4_stages4_tree (
  input  wire         clk,         // clock
  input  wire         advance,     // the pipeline moves on this edge
  input  wire [255:0] product_s1,  // 32 x 8 bits: the product's magnitude, inverted if negative
  input  wire [31:0]  negative,    // 32 x 1 bit: the product's sign
  output wire [13:0]  sum_s3       // the sum of the block's products, in two's complement
);

  localparam integer BLOCK_SIZE = 32;  // elements in a block

  // Count the negative products. Each lacks a 1 at the bottom and its sign at the top, so the count
  // is added at the one and subtracted at the other.
  wire [9:0] signs0_l1_sum, signs0_l1_carry;
  dot_mxfp4_stages4_full_adders #(.N(10)) u_signs0_l1 (.terms(negative[29:0]), .sum(signs0_l1_sum),
      .carry_n(signs0_l1_carry));
  wire [11:0] signs0_l2 = {signs0_l1_sum, negative[31:30]};
  wire [3:0] signs0_l2_sum, signs0_l2_carry;
  dot_mxfp4_stages4_full_adders #(.N(4)) u_signs0_l2 (.terms(signs0_l2), .sum(signs0_l2_sum),
      .carry_n(signs0_l2_carry));
  wire [2:0] signs1_l2_sum, signs1_l2_carry;
  dot_mxfp4_stages4_full_adders #(.N(3)) u_signs1_l2 (.terms(signs0_l1_carry[8:0]),
      .sum(signs1_l2_sum), .carry_n(signs1_l2_carry));
  wire signs0_l3_sum, signs0_l3_carry;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_signs0_l3 (.terms(signs0_l2_sum[2:0]),
      .sum(signs0_l3_sum), .carry_n(signs0_l3_carry));
  wire [5:0] signs1_l3 = {signs1_l2_sum[0], signs0_l2_carry, signs0_l1_carry[9]};
  wire [1:0] signs1_l3_sum, signs1_l3_carry;
  dot_mxfp4_stages4_full_adders #(.N(2)) u_signs1_l3 (.terms(signs1_l3), .sum(signs1_l3_sum),
      .carry_n(signs1_l3_carry));
  wire signs2_l3_sum, signs2_l3_carry;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_signs2_l3 (.terms(signs1_l2_carry), .sum(signs2_l3_sum),
      .carry_n(signs2_l3_carry));
  wire signs0_l4_half_sum = signs0_l2_sum[3] ^ signs0_l3_sum;
  wire signs0_l4_half_carry = ~(signs0_l2_sum[3] & signs0_l3_sum);
  wire signs1_l4_sum, signs1_l4_carry;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_signs1_l4 (.terms({signs0_l3_carry, signs1_l2_sum[2:1]}),
      .sum(signs1_l4_sum), .carry_n(signs1_l4_carry));
  wire signs1_l5_sum = signs1_l3_sum[0] ^ signs1_l3_sum[1] ^ signs0_l4_half_carry;

  // ---- Stage 1 ----
  reg [1:0] signs1_l3_sum_s1;
  reg [1:0] signs1_l3_carry_s1;
  reg signs2_l3_sum_s1;
  reg signs2_l3_carry_s1;
  reg signs0_l4_half_sum_s1;
  reg signs0_l4_half_carry_s1;
  reg signs1_l4_sum_s1;
  reg signs1_l4_carry_s1;
  reg signs1_l5_sum_s1;
  always @(posedge clk) begin
    if (advance) begin
      signs1_l3_sum_s1 <= signs1_l3_sum;
      signs1_l3_carry_s1 <= signs1_l3_carry;
      signs2_l3_sum_s1 <= signs2_l3_sum;
      signs2_l3_carry_s1 <= signs2_l3_carry;
      signs0_l4_half_sum_s1 <= signs0_l4_half_sum;
      signs0_l4_half_carry_s1 <= signs0_l4_half_carry;
      signs1_l4_sum_s1 <= signs1_l4_sum;
      signs1_l4_carry_s1 <= signs1_l4_carry;
      signs1_l5_sum_s1 <= signs1_l5_sum;
    end
  end

  reg [31:0] product_bit0_s1;
  reg [31:0] product_bit1_s1;
  reg [31:0] product_bit2_s1;
  reg [31:0] product_bit3_s1;
  reg [31:0] product_bit4_s1;
  reg [31:0] product_bit5_s1;
  reg [31:0] product_bit6_s1;
  reg [31:0] product_bit7_s1;
  always @* begin : each_product_bit0_s1
    integer item;
    for (item = 0; item < BLOCK_SIZE; item = item + 1) begin
      product_bit0_s1[item] = product_s1[item*8];
      product_bit1_s1[item] = product_s1[item*8 + 1];
      product_bit2_s1[item] = product_s1[item*8 + 2];
      product_bit3_s1[item] = product_s1[item*8 + 3];
      product_bit4_s1[item] = product_s1[item*8 + 4];
      product_bit5_s1[item] = product_s1[item*8 + 5];
      product_bit6_s1[item] = product_s1[item*8 + 6];
      product_bit7_s1[item] = product_s1[item*8 + 7];
    end
  end

  wire signs2_l4_sum_s1, signs2_l4_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_signs2_l4 (.terms({signs2_l3_sum_s1,
      signs1_l3_carry_s1}), .sum(signs2_l4_sum_s1), .carry_n(signs2_l4_carry_s1));
  wire signs1_l5_carry_s1 = ~((signs1_l3_sum_s1[0] & signs1_l3_sum_s1[1]) |
      ((signs1_l3_sum_s1[0] ^ signs1_l3_sum_s1[1]) & signs0_l4_half_carry_s1));
  wire signs1_l6_half_sum_s1 = ~(signs1_l4_sum_s1 ^ signs1_l5_sum_s1);
  wire signs1_l6_half_carry_s1 = ~(signs1_l4_sum_s1 | signs1_l5_sum_s1);
  wire signs2_l6_sum_s1, signs2_l6_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_signs2_l6 (.terms({signs1_l5_carry_s1, signs2_l4_sum_s1,
      signs1_l4_carry_s1}), .sum(signs2_l6_sum_s1), .carry_n(signs2_l6_carry_s1));
  wire signs2_l7_half_sum_s1 = signs1_l6_half_carry_s1 ^ signs2_l6_sum_s1;
  wire signs2_l7_half_carry_s1 = ~(signs1_l6_half_carry_s1 & signs2_l6_sum_s1);
  wire signs3_l7_sum_s1, signs3_l7_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_signs3_l7 (.terms({signs2_l6_carry_s1,
      signs2_l4_carry_s1, signs2_l3_carry_s1}), .sum(signs3_l7_sum_s1),
      .carry_n(signs3_l7_carry_s1));
  wire signs3_l8_half_sum_s1 = ~(signs2_l7_half_carry_s1 ^ signs3_l7_sum_s1);
  wire signs3_l8_half_carry_s1 = ~(signs2_l7_half_carry_s1 | signs3_l7_sum_s1);
  wire signs4_l9_half_sum_s1 = signs3_l7_carry_s1 ^ signs3_l8_half_carry_s1;
  wire signs4_l9_half_carry_s1 = ~(signs3_l7_carry_s1 & signs3_l8_half_carry_s1);

  // Level 1: the tallest column has 33 bits.
  wire [32:0] col0_l1_s1 = {signs0_l4_half_sum_s1, product_bit0_s1};
  wire [10:0] col0_l1_sum_s1, col0_l1_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(11)) u_col0_l1 (.terms(col0_l1_s1), .sum(col0_l1_sum_s1),
      .carry_n(col0_l1_carry_s1));
  wire [29:0] col1_l1_s1 = ~product_bit1_s1[29:0];
  wire [9:0] col1_l1_sum_s1, col1_l1_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(10)) u_col1_l1 (.terms(col1_l1_s1), .sum(col1_l1_sum_s1),
      .carry_n(col1_l1_carry_s1));
  wire [9:0] col2_l1_sum_s1, col2_l1_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(10)) u_col2_l1 (.terms(product_bit2_s1[29:0]),
      .sum(col2_l1_sum_s1), .carry_n(col2_l1_carry_s1));
  wire [29:0] col3_l1_s1 = ~product_bit3_s1[29:0];
  wire [9:0] col3_l1_sum_s1, col3_l1_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(10)) u_col3_l1 (.terms(col3_l1_s1), .sum(col3_l1_sum_s1),
      .carry_n(col3_l1_carry_s1));
  wire [9:0] col4_l1_sum_s1, col4_l1_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(10)) u_col4_l1 (.terms(product_bit4_s1[29:0]),
      .sum(col4_l1_sum_s1), .carry_n(col4_l1_carry_s1));
  wire [29:0] col5_l1_s1 = ~product_bit5_s1[29:0];
  wire [9:0] col5_l1_sum_s1, col5_l1_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(10)) u_col5_l1 (.terms(col5_l1_s1), .sum(col5_l1_sum_s1),
      .carry_n(col5_l1_carry_s1));
  wire [9:0] col6_l1_sum_s1, col6_l1_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(10)) u_col6_l1 (.terms(product_bit6_s1[29:0]),
      .sum(col6_l1_sum_s1), .carry_n(col6_l1_carry_s1));
  wire [29:0] col7_l1_s1 = ~product_bit7_s1[29:0];
  wire [9:0] col7_l1_sum_s1, col7_l1_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(10)) u_col7_l1 (.terms(col7_l1_s1), .sum(col7_l1_sum_s1),
      .carry_n(col7_l1_carry_s1));

  // Level 2: the tallest column has 24 bits.
  wire [2:0] col0_l2_sum_s1, col0_l2_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(3)) u_col0_l2 (.terms(col0_l1_sum_s1[8:0]),
      .sum(col0_l2_sum_s1), .carry_n(col0_l2_carry_s1));
  wire [23:0] col1_l2_s1 = {signs1_l6_half_sum_s1, col1_l1_sum_s1, col0_l1_carry_s1,
      ~product_bit1_s1[31:30]};
  wire [7:0] col1_l2_sum_s1, col1_l2_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(8)) u_col1_l2 (.terms(col1_l2_s1), .sum(col1_l2_sum_s1),
      .carry_n(col1_l2_carry_s1));
  wire [20:0] col2_l2_s1 = {col2_l1_sum_s1[8:0], col1_l1_carry_s1, product_bit2_s1[31:30]};
  wire [6:0] col2_l2_sum_s1, col2_l2_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(7)) u_col2_l2 (.terms(col2_l2_s1), .sum(col2_l2_sum_s1),
      .carry_n(col2_l2_carry_s1));
  wire [20:0] col3_l2_s1 = {col3_l1_sum_s1[8:0], col2_l1_carry_s1, ~product_bit3_s1[31:30]};
  wire [6:0] col3_l2_sum_s1, col3_l2_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(7)) u_col3_l2 (.terms(col3_l2_s1), .sum(col3_l2_sum_s1),
      .carry_n(col3_l2_carry_s1));
  wire [20:0] col4_l2_s1 = {col4_l1_sum_s1[8:0], col3_l1_carry_s1, product_bit4_s1[31:30]};
  wire [6:0] col4_l2_sum_s1, col4_l2_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(7)) u_col4_l2 (.terms(col4_l2_s1), .sum(col4_l2_sum_s1),
      .carry_n(col4_l2_carry_s1));
  wire [20:0] col5_l2_s1 = {col5_l1_sum_s1[8:0], col4_l1_carry_s1, ~product_bit5_s1[31:30]};
  wire [6:0] col5_l2_sum_s1, col5_l2_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(7)) u_col5_l2 (.terms(col5_l2_s1), .sum(col5_l2_sum_s1),
      .carry_n(col5_l2_carry_s1));
  wire [20:0] col6_l2_s1 = {col6_l1_sum_s1[8:0], col5_l1_carry_s1, product_bit6_s1[31:30]};
  wire [6:0] col6_l2_sum_s1, col6_l2_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(7)) u_col6_l2 (.terms(col6_l2_s1), .sum(col6_l2_sum_s1),
      .carry_n(col6_l2_carry_s1));
  wire [20:0] col7_l2_s1 = {col7_l1_sum_s1[8:0], col6_l1_carry_s1, ~product_bit7_s1[31:30]};
  wire [6:0] col7_l2_sum_s1, col7_l2_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(7)) u_col7_l2 (.terms(col7_l2_s1), .sum(col7_l2_sum_s1),
      .carry_n(col7_l2_carry_s1));
  wire [11:0] col8_l2_s1 = {col7_l1_carry_s1, ~signs0_l4_half_sum_s1, 1'b1};
  wire [3:0] col8_l2_sum_s1, col8_l2_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(4)) u_col8_l2 (.terms(col8_l2_s1), .sum(col8_l2_sum_s1),
      .carry_n(col8_l2_carry_s1));

  // Level 3: the tallest column has 17 bits.
  wire col0_l3_sum_s1, col0_l3_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col0_l3 (.terms({col0_l2_sum_s1[0],
      col0_l1_sum_s1[10:9]}), .sum(col0_l3_sum_s1), .carry_n(col0_l3_carry_s1));
  wire [8:0] col1_l3_s1 = {col1_l2_sum_s1[5:0], col0_l2_carry_s1};
  wire [2:0] col1_l3_sum_s1, col1_l3_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(3)) u_col1_l3 (.terms(col1_l3_s1), .sum(col1_l3_sum_s1),
      .carry_n(col1_l3_carry_s1));
  wire [14:0] col2_l3_s1 = {col2_l2_sum_s1[5:0], col1_l2_carry_s1, col2_l1_sum_s1[9]};
  wire [4:0] col2_l3_sum_s1, col2_l3_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(5)) u_col2_l3 (.terms(col2_l3_s1), .sum(col2_l3_sum_s1),
      .carry_n(col2_l3_carry_s1));
  wire [14:0] col3_l3_s1 = {col3_l2_sum_s1, col2_l2_carry_s1, col3_l1_sum_s1[9]};
  wire [4:0] col3_l3_sum_s1, col3_l3_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(5)) u_col3_l3 (.terms(col3_l3_s1), .sum(col3_l3_sum_s1),
      .carry_n(col3_l3_carry_s1));
  wire [14:0] col4_l3_s1 = {col4_l2_sum_s1, col3_l2_carry_s1, col4_l1_sum_s1[9]};
  wire [4:0] col4_l3_sum_s1, col4_l3_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(5)) u_col4_l3 (.terms(col4_l3_s1), .sum(col4_l3_sum_s1),
      .carry_n(col4_l3_carry_s1));
  wire [14:0] col5_l3_s1 = {col5_l2_sum_s1, col4_l2_carry_s1, col5_l1_sum_s1[9]};
  wire [4:0] col5_l3_sum_s1, col5_l3_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(5)) u_col5_l3 (.terms(col5_l3_s1), .sum(col5_l3_sum_s1),
      .carry_n(col5_l3_carry_s1));
  wire [14:0] col6_l3_s1 = {col6_l2_sum_s1, col5_l2_carry_s1, col6_l1_sum_s1[9]};
  wire [4:0] col6_l3_sum_s1, col6_l3_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(5)) u_col6_l3 (.terms(col6_l3_s1), .sum(col6_l3_sum_s1),
      .carry_n(col6_l3_carry_s1));
  wire [14:0] col7_l3_s1 = {col7_l2_sum_s1, col6_l2_carry_s1, col7_l1_sum_s1[9]};
  wire [4:0] col7_l3_sum_s1, col7_l3_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(5)) u_col7_l3 (.terms(col7_l3_s1), .sum(col7_l3_sum_s1),
      .carry_n(col7_l3_carry_s1));
  wire [8:0] col8_l3_s1 = {col8_l2_sum_s1[1:0], col7_l2_carry_s1};
  wire [2:0] col8_l3_sum_s1, col8_l3_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(3)) u_col8_l3 (.terms(col8_l3_s1), .sum(col8_l3_sum_s1),
      .carry_n(col8_l3_carry_s1));
  wire col9_l3_sum_s1, col9_l3_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col9_l3 (.terms({col8_l2_carry_s1[1:0],
      ~signs1_l6_half_sum_s1}), .sum(col9_l3_sum_s1), .carry_n(col9_l3_carry_s1));

  // Level 4: the tallest column has 11 bits.
  wire col0_l4_sum_s1, col0_l4_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col0_l4 (.terms({col0_l3_sum_s1, col0_l2_sum_s1[2:1]}),
      .sum(col0_l4_sum_s1), .carry_n(col0_l4_carry_s1));
  wire [5:0] col1_l4_s1 = {col1_l3_sum_s1, col0_l3_carry_s1, col1_l2_sum_s1[7:6]};
  wire [1:0] col1_l4_sum_s1, col1_l4_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(2)) u_col1_l4 (.terms(col1_l4_s1), .sum(col1_l4_sum_s1),
      .carry_n(col1_l4_carry_s1));
  wire [8:0] col2_l4_s1 = {col2_l3_sum_s1[3:0], col1_l3_carry_s1, signs2_l7_half_sum_s1,
      col2_l2_sum_s1[6]};
  wire [2:0] col2_l4_sum_s1, col2_l4_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(3)) u_col2_l4 (.terms(col2_l4_s1), .sum(col2_l4_sum_s1),
      .carry_n(col2_l4_carry_s1));
  wire [8:0] col3_l4_s1 = {col3_l3_sum_s1[3:0], col2_l3_carry_s1};
  wire [2:0] col3_l4_sum_s1, col3_l4_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(3)) u_col3_l4 (.terms(col3_l4_s1), .sum(col3_l4_sum_s1),
      .carry_n(col3_l4_carry_s1));
  wire [8:0] col4_l4_s1 = {col4_l3_sum_s1[3:0], col3_l3_carry_s1};
  wire [2:0] col4_l4_sum_s1, col4_l4_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(3)) u_col4_l4 (.terms(col4_l4_s1), .sum(col4_l4_sum_s1),
      .carry_n(col4_l4_carry_s1));
  wire [8:0] col5_l4_s1 = {col5_l3_sum_s1[3:0], col4_l3_carry_s1};
  wire [2:0] col5_l4_sum_s1, col5_l4_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(3)) u_col5_l4 (.terms(col5_l4_s1), .sum(col5_l4_sum_s1),
      .carry_n(col5_l4_carry_s1));
  wire [8:0] col6_l4_s1 = {col6_l3_sum_s1[3:0], col5_l3_carry_s1};
  wire [2:0] col6_l4_sum_s1, col6_l4_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(3)) u_col6_l4 (.terms(col6_l4_s1), .sum(col6_l4_sum_s1),
      .carry_n(col6_l4_carry_s1));
  wire [8:0] col7_l4_s1 = {col7_l3_sum_s1[3:0], col6_l3_carry_s1};
  wire [2:0] col7_l4_sum_s1, col7_l4_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(3)) u_col7_l4 (.terms(col7_l4_s1), .sum(col7_l4_sum_s1),
      .carry_n(col7_l4_carry_s1));
  wire [8:0] col8_l4_s1 = {col8_l3_sum_s1[1:0], col7_l3_carry_s1, col8_l2_sum_s1[3:2]};
  wire [2:0] col8_l4_sum_s1, col8_l4_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(3)) u_col8_l4 (.terms(col8_l4_s1), .sum(col8_l4_sum_s1),
      .carry_n(col8_l4_carry_s1));
  wire [5:0] col9_l4_s1 = {col9_l3_sum_s1, col8_l3_carry_s1, col8_l2_carry_s1[3:2]};
  wire [1:0] col9_l4_sum_s1, col9_l4_carry_s1;
  dot_mxfp4_stages4_full_adders #(.N(2)) u_col9_l4 (.terms(col9_l4_s1), .sum(col9_l4_sum_s1),
      .carry_n(col9_l4_carry_s1));

  // ---- Stage 2 ----
  reg signs2_l7_half_sum_s2;
  reg signs3_l8_half_sum_s2;
  reg signs4_l9_half_sum_s2;
  reg signs4_l9_half_carry_s2;
  reg col2_l3_sum_bit4_s2;
  reg col3_l3_sum_bit4_s2;
  reg col4_l3_sum_bit4_s2;
  reg col5_l3_sum_bit4_s2;
  reg col6_l3_sum_bit4_s2;
  reg col7_l3_sum_bit4_s2;
  reg col8_l3_sum_bit2_s2;
  reg col9_l3_carry_s2;
  reg col0_l4_sum_s2;
  reg col0_l4_carry_s2;
  reg [1:0] col1_l4_sum_s2;
  reg [1:0] col1_l4_carry_s2;
  reg [2:0] col2_l4_sum_s2;
  reg [2:0] col2_l4_carry_s2;
  reg [2:0] col3_l4_sum_s2;
  reg [2:0] col3_l4_carry_s2;
  reg [2:0] col4_l4_sum_s2;
  reg [2:0] col4_l4_carry_s2;
  reg [2:0] col5_l4_sum_s2;
  reg [2:0] col5_l4_carry_s2;
  reg [2:0] col6_l4_sum_s2;
  reg [2:0] col6_l4_carry_s2;
  reg [2:0] col7_l4_sum_s2;
  reg [2:0] col7_l4_carry_s2;
  reg [2:0] col8_l4_sum_s2;
  reg [2:0] col8_l4_carry_s2;
  reg [1:0] col9_l4_sum_s2;
  reg [1:0] col9_l4_carry_s2;
  always @(posedge clk) begin
    if (advance) begin
      signs2_l7_half_sum_s2 <= signs2_l7_half_sum_s1;
      signs3_l8_half_sum_s2 <= signs3_l8_half_sum_s1;
      signs4_l9_half_sum_s2 <= signs4_l9_half_sum_s1;
      signs4_l9_half_carry_s2 <= signs4_l9_half_carry_s1;
      col2_l3_sum_bit4_s2 <= col2_l3_sum_s1[4];
      col3_l3_sum_bit4_s2 <= col3_l3_sum_s1[4];
      col4_l3_sum_bit4_s2 <= col4_l3_sum_s1[4];
      col5_l3_sum_bit4_s2 <= col5_l3_sum_s1[4];
      col6_l3_sum_bit4_s2 <= col6_l3_sum_s1[4];
      col7_l3_sum_bit4_s2 <= col7_l3_sum_s1[4];
      col8_l3_sum_bit2_s2 <= col8_l3_sum_s1[2];
      col9_l3_carry_s2 <= col9_l3_carry_s1;
      col0_l4_sum_s2 <= col0_l4_sum_s1;
      col0_l4_carry_s2 <= col0_l4_carry_s1;
      col1_l4_sum_s2 <= col1_l4_sum_s1;
      col1_l4_carry_s2 <= col1_l4_carry_s1;
      col2_l4_sum_s2 <= col2_l4_sum_s1;
      col2_l4_carry_s2 <= col2_l4_carry_s1;
      col3_l4_sum_s2 <= col3_l4_sum_s1;
      col3_l4_carry_s2 <= col3_l4_carry_s1;
      col4_l4_sum_s2 <= col4_l4_sum_s1;
      col4_l4_carry_s2 <= col4_l4_carry_s1;
      col5_l4_sum_s2 <= col5_l4_sum_s1;
      col5_l4_carry_s2 <= col5_l4_carry_s1;
      col6_l4_sum_s2 <= col6_l4_sum_s1;
      col6_l4_carry_s2 <= col6_l4_carry_s1;
      col7_l4_sum_s2 <= col7_l4_sum_s1;
      col7_l4_carry_s2 <= col7_l4_carry_s1;
      col8_l4_sum_s2 <= col8_l4_sum_s1;
      col8_l4_carry_s2 <= col8_l4_carry_s1;
      col9_l4_sum_s2 <= col9_l4_sum_s1;
      col9_l4_carry_s2 <= col9_l4_carry_s1;
    end
  end

  // Level 5: the tallest column has 8 bits.
  wire col1_l5_sum_s2, col1_l5_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col1_l5 (.terms({col1_l4_sum_s2, col0_l4_carry_s2}),
      .sum(col1_l5_sum_s2), .carry_n(col1_l5_carry_s2));
  wire [5:0] col2_l5_s2 = {col2_l4_sum_s2, col1_l4_carry_s2, col2_l3_sum_bit4_s2};
  wire [1:0] col2_l5_sum_s2, col2_l5_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(2)) u_col2_l5 (.terms(col2_l5_s2), .sum(col2_l5_sum_s2),
      .carry_n(col2_l5_carry_s2));
  wire [5:0] col3_l5_s2 = {col3_l4_sum_s2[0], col2_l4_carry_s2, signs3_l8_half_sum_s2,
      col3_l3_sum_bit4_s2};
  wire [1:0] col3_l5_sum_s2, col3_l5_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(2)) u_col3_l5 (.terms(col3_l5_s2), .sum(col3_l5_sum_s2),
      .carry_n(col3_l5_carry_s2));
  wire [5:0] col4_l5_s2 = {col4_l4_sum_s2[0], col3_l4_carry_s2, signs4_l9_half_sum_s2,
      col4_l3_sum_bit4_s2};
  wire [1:0] col4_l5_sum_s2, col4_l5_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(2)) u_col4_l5 (.terms(col4_l5_s2), .sum(col4_l5_sum_s2),
      .carry_n(col4_l5_carry_s2));
  wire [5:0] col5_l5_s2 = {col5_l4_sum_s2[0], col4_l4_carry_s2, signs4_l9_half_carry_s2,
      col5_l3_sum_bit4_s2};
  wire [1:0] col5_l5_sum_s2, col5_l5_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(2)) u_col5_l5 (.terms(col5_l5_s2), .sum(col5_l5_sum_s2),
      .carry_n(col5_l5_carry_s2));
  wire [5:0] col6_l5_s2 = {col6_l4_sum_s2[1:0], col5_l4_carry_s2, col6_l3_sum_bit4_s2};
  wire [1:0] col6_l5_sum_s2, col6_l5_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(2)) u_col6_l5 (.terms(col6_l5_s2), .sum(col6_l5_sum_s2),
      .carry_n(col6_l5_carry_s2));
  wire [5:0] col7_l5_s2 = {col7_l4_sum_s2[1:0], col6_l4_carry_s2, col7_l3_sum_bit4_s2};
  wire [1:0] col7_l5_sum_s2, col7_l5_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(2)) u_col7_l5 (.terms(col7_l5_s2), .sum(col7_l5_sum_s2),
      .carry_n(col7_l5_carry_s2));
  wire [5:0] col8_l5_s2 = {col8_l4_sum_s2[1:0], col7_l4_carry_s2, col8_l3_sum_bit2_s2};
  wire [1:0] col8_l5_sum_s2, col8_l5_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(2)) u_col8_l5 (.terms(col8_l5_s2), .sum(col8_l5_sum_s2),
      .carry_n(col8_l5_carry_s2));
  wire col9_l5_sum_s2, col9_l5_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col9_l5 (.terms(col8_l4_carry_s2), .sum(col9_l5_sum_s2),
      .carry_n(col9_l5_carry_s2));
  wire col10_l5_sum_s2, col10_l5_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col10_l5 (.terms({col9_l4_carry_s2[0], col9_l3_carry_s2,
      ~signs2_l7_half_sum_s2}), .sum(col10_l5_sum_s2), .carry_n(col10_l5_carry_s2));

  // Level 6: the tallest column has 6 bits.
  wire col2_l6_sum_s2, col2_l6_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col2_l6 (.terms({col2_l5_sum_s2, col1_l5_carry_s2}),
      .sum(col2_l6_sum_s2), .carry_n(col2_l6_carry_s2));
  wire [5:0] col3_l6_s2 = {col3_l5_sum_s2, col2_l5_carry_s2, col3_l4_sum_s2[2:1]};
  wire [1:0] col3_l6_sum_s2, col3_l6_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(2)) u_col3_l6 (.terms(col3_l6_s2), .sum(col3_l6_sum_s2),
      .carry_n(col3_l6_carry_s2));
  wire [5:0] col4_l6_s2 = {col4_l5_sum_s2, col3_l5_carry_s2, col4_l4_sum_s2[2:1]};
  wire [1:0] col4_l6_sum_s2, col4_l6_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(2)) u_col4_l6 (.terms(col4_l6_s2), .sum(col4_l6_sum_s2),
      .carry_n(col4_l6_carry_s2));
  wire [5:0] col5_l6_s2 = {col5_l5_sum_s2, col4_l5_carry_s2, col5_l4_sum_s2[2:1]};
  wire [1:0] col5_l6_sum_s2, col5_l6_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(2)) u_col5_l6 (.terms(col5_l6_s2), .sum(col5_l6_sum_s2),
      .carry_n(col5_l6_carry_s2));
  wire col6_l6_sum_s2, col6_l6_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col6_l6 (.terms({col5_l5_carry_s2, col6_l4_sum_s2[2]}),
      .sum(col6_l6_sum_s2), .carry_n(col6_l6_carry_s2));
  wire col6_l6_half_sum_s2 = col6_l5_sum_s2[0] ^ col6_l5_sum_s2[1];
  wire col6_l6_half_carry_s2 = ~(col6_l5_sum_s2[0] & col6_l5_sum_s2[1]);
  wire col7_l6_sum_s2, col7_l6_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col7_l6 (.terms({col6_l5_carry_s2, col7_l4_sum_s2[2]}),
      .sum(col7_l6_sum_s2), .carry_n(col7_l6_carry_s2));
  wire col7_l6_half_sum_s2 = ~(col7_l5_sum_s2[0] ^ col7_l5_sum_s2[1]);
  wire col7_l6_half_carry_s2 = ~(col7_l5_sum_s2[0] | col7_l5_sum_s2[1]);
  wire col8_l6_sum_s2, col8_l6_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col8_l6 (.terms({col7_l5_carry_s2, col8_l4_sum_s2[2]}),
      .sum(col8_l6_sum_s2), .carry_n(col8_l6_carry_s2));
  wire col8_l6_half_sum_s2 = col8_l5_sum_s2[0] ^ col8_l5_sum_s2[1];
  wire col8_l6_half_carry_s2 = ~(col8_l5_sum_s2[0] & col8_l5_sum_s2[1]);
  wire col9_l6_sum_s2, col9_l6_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col9_l6 (.terms({col8_l5_carry_s2[0], col9_l4_sum_s2}),
      .sum(col9_l6_sum_s2), .carry_n(col9_l6_carry_s2));
  wire col9_l6_half_sum_s2 = ~(col8_l5_carry_s2[1] ^ col9_l5_sum_s2);
  wire col9_l6_half_carry_s2 = ~(col8_l5_carry_s2[1] | col9_l5_sum_s2);
  wire col10_l6_sum_s2, col10_l6_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col10_l6 (.terms({col10_l5_sum_s2, col9_l5_carry_s2,
      col9_l4_carry_s2[1]}), .sum(col10_l6_sum_s2), .carry_n(col10_l6_carry_s2));

  // Level 7: the tallest column has 4 bits.
  wire col3_l7_sum_s2, col3_l7_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col3_l7 (.terms({col3_l6_sum_s2, col2_l6_carry_s2}),
      .sum(col3_l7_sum_s2), .carry_n(col3_l7_carry_s2));
  wire col4_l7_sum_s2, col4_l7_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col4_l7 (.terms({col4_l6_sum_s2[0], col3_l6_carry_s2}),
      .sum(col4_l7_sum_s2), .carry_n(col4_l7_carry_s2));
  wire col5_l7_sum_s2, col5_l7_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col5_l7 (.terms({col5_l6_sum_s2[0], col4_l6_carry_s2}),
      .sum(col5_l7_sum_s2), .carry_n(col5_l7_carry_s2));
  wire col6_l7_sum_s2, col6_l7_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col6_l7 (.terms({col6_l6_sum_s2, col5_l6_carry_s2}),
      .sum(col6_l7_sum_s2), .carry_n(col6_l7_carry_s2));
  wire col7_l7_sum_s2, col7_l7_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col7_l7 (.terms({col7_l6_sum_s2, col6_l6_half_carry_s2,
      col6_l6_carry_s2}), .sum(col7_l7_sum_s2), .carry_n(col7_l7_carry_s2));
  wire col8_l7_sum_s2, col8_l7_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col8_l7 (.terms({col8_l6_sum_s2, col7_l6_half_carry_s2,
      col7_l6_carry_s2}), .sum(col8_l7_sum_s2), .carry_n(col8_l7_carry_s2));
  wire col9_l7_sum_s2, col9_l7_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col9_l7 (.terms({col9_l6_sum_s2, col8_l6_half_carry_s2,
      col8_l6_carry_s2}), .sum(col9_l7_sum_s2), .carry_n(col9_l7_carry_s2));
  wire col10_l7_sum_s2, col10_l7_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col10_l7 (.terms({col10_l6_sum_s2, col9_l6_half_carry_s2,
      col9_l6_carry_s2}), .sum(col10_l7_sum_s2), .carry_n(col10_l7_carry_s2));
  wire col11_l7_sum_s2, col11_l7_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col11_l7 (.terms({col10_l6_carry_s2, col10_l5_carry_s2,
      ~signs3_l8_half_sum_s2}), .sum(col11_l7_sum_s2), .carry_n(col11_l7_carry_s2));

  // Level 8: the tallest column has 3 bits.
  wire col4_l8_sum_s2, col4_l8_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col4_l8 (.terms({col4_l7_sum_s2, col3_l7_carry_s2,
      col4_l6_sum_s2[1]}), .sum(col4_l8_sum_s2), .carry_n(col4_l8_carry_s2));
  wire col5_l8_sum_s2, col5_l8_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col5_l8 (.terms({col5_l7_sum_s2, col4_l7_carry_s2,
      col5_l6_sum_s2[1]}), .sum(col5_l8_sum_s2), .carry_n(col5_l8_carry_s2));
  wire col6_l8_sum_s2, col6_l8_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col6_l8 (.terms({col6_l7_sum_s2, col5_l7_carry_s2,
      col6_l6_half_sum_s2}), .sum(col6_l8_sum_s2), .carry_n(col6_l8_carry_s2));
  wire col7_l8_sum_s2, col7_l8_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col7_l8 (.terms({col7_l7_sum_s2, col6_l7_carry_s2,
      col7_l6_half_sum_s2}), .sum(col7_l8_sum_s2), .carry_n(col7_l8_carry_s2));
  wire col8_l8_sum_s2, col8_l8_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col8_l8 (.terms({col8_l7_sum_s2, col7_l7_carry_s2,
      col8_l6_half_sum_s2}), .sum(col8_l8_sum_s2), .carry_n(col8_l8_carry_s2));
  wire col9_l8_sum_s2, col9_l8_carry_s2;
  dot_mxfp4_stages4_full_adders #(.N(1)) u_col9_l8 (.terms({col9_l7_sum_s2, col8_l7_carry_s2,
      col9_l6_half_sum_s2}), .sum(col9_l8_sum_s2), .carry_n(col9_l8_carry_s2));
  wire col10_l8_half_sum_s2 = col9_l7_carry_s2 ^ col10_l7_sum_s2;
  wire col10_l8_half_carry_s2 = ~(col9_l7_carry_s2 & col10_l7_sum_s2);
  wire col11_l8_half_sum_s2 = ~(col10_l7_carry_s2 ^ col11_l7_sum_s2);
  wire col11_l8_half_carry_s2 = ~(col10_l7_carry_s2 | col11_l7_sum_s2);
  wire col12_l8_half_sum_s2 = ~signs4_l9_half_sum_s2 ^ col11_l7_carry_s2;
  wire col12_l8_half_carry_s2 = ~(~signs4_l9_half_sum_s2 & col11_l7_carry_s2);

  // ---- Stage 3 ----
  reg signs4_l9_half_carry_s3;
  reg col0_l4_sum_s3;
  reg col1_l5_sum_s3;
  reg col2_l6_sum_s3;
  reg col3_l7_sum_s3;
  reg col4_l8_sum_s3;
  reg col4_l8_carry_s3;
  reg col5_l8_sum_s3;
  reg col5_l8_carry_s3;
  reg col6_l8_sum_s3;
  reg col6_l8_carry_s3;
  reg col7_l8_sum_s3;
  reg col7_l8_carry_s3;
  reg col8_l8_sum_s3;
  reg col8_l8_carry_s3;
  reg col9_l8_sum_s3;
  reg col9_l8_carry_s3;
  reg col10_l8_half_sum_s3;
  reg col10_l8_half_carry_s3;
  reg col11_l8_half_sum_s3;
  reg col11_l8_half_carry_s3;
  reg col12_l8_half_sum_s3;
  reg col12_l8_half_carry_s3;
  always @(posedge clk) begin
    if (advance) begin
      signs4_l9_half_carry_s3 <= signs4_l9_half_carry_s2;
      col0_l4_sum_s3 <= col0_l4_sum_s2;
      col1_l5_sum_s3 <= col1_l5_sum_s2;
      col2_l6_sum_s3 <= col2_l6_sum_s2;
      col3_l7_sum_s3 <= col3_l7_sum_s2;
      col4_l8_sum_s3 <= col4_l8_sum_s2;
      col4_l8_carry_s3 <= col4_l8_carry_s2;
      col5_l8_sum_s3 <= col5_l8_sum_s2;
      col5_l8_carry_s3 <= col5_l8_carry_s2;
      col6_l8_sum_s3 <= col6_l8_sum_s2;
      col6_l8_carry_s3 <= col6_l8_carry_s2;
      col7_l8_sum_s3 <= col7_l8_sum_s2;
      col7_l8_carry_s3 <= col7_l8_carry_s2;
      col8_l8_sum_s3 <= col8_l8_sum_s2;
      col8_l8_carry_s3 <= col8_l8_carry_s2;
      col9_l8_sum_s3 <= col9_l8_sum_s2;
      col9_l8_carry_s3 <= col9_l8_carry_s2;
      col10_l8_half_sum_s3 <= col10_l8_half_sum_s2;
      col10_l8_half_carry_s3 <= col10_l8_half_carry_s2;
      col11_l8_half_sum_s3 <= col11_l8_half_sum_s2;
      col11_l8_half_carry_s3 <= col11_l8_half_carry_s2;
      col12_l8_half_sum_s3 <= col12_l8_half_sum_s2;
      col12_l8_half_carry_s3 <= col12_l8_half_carry_s2;
    end
  end

  // Two rows are left, which one adder joins.
  wire [13:0] row0_s3 = {signs4_l9_half_carry_s3, col12_l8_half_sum_s3, ~col11_l8_half_sum_s3,
      col10_l8_half_sum_s3, ~col9_l8_sum_s3, col8_l8_sum_s3, ~col7_l8_sum_s3, col6_l8_sum_s3,
      ~col5_l8_sum_s3, col4_l8_sum_s3, ~col3_l7_sum_s3, col2_l6_sum_s3, ~col1_l5_sum_s3,
      col0_l4_sum_s3};
  wire [13:0] row1_s3 = {~col12_l8_half_carry_s3, col11_l8_half_carry_s3, ~col10_l8_half_carry_s3,
      col9_l8_carry_s3, ~col8_l8_carry_s3, col7_l8_carry_s3, ~col6_l8_carry_s3, col5_l8_carry_s3,
      ~col4_l8_carry_s3, 5'd0};
  assign sum_s3 = row0_s3 + row1_s3;

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
