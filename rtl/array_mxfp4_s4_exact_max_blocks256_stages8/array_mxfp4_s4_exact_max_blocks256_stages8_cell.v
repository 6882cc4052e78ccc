// array_mxfp4_s4_exact_max_blocks256_stages8_cell: multiplies a row's block by a column's, and
// accumulates
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of array_mxfp4_s4_exact_max_blocks256_stages8; see
// array_mxfp4_s4_exact_max_blocks256_stages8.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module array_mxfp4_s4_exact_max_blocks256_stages8_cell (
  input  wire        clk,                  // clock
  input  wire        advance,              // the pipeline moves on this edge
  input  wire        step,                 // the accumulators take a beat on this edge
  input  wire [95:0] a_binade_one_hot,     // 32 x 3 bits: bit n: its exponent field is n + 1; a
                                           // subnormal's counts as 1
  input  wire [31:0] a_sign,               // 32 x 1 bit: the element's sign
  input  wire [63:0] a_significand,        // 32 x 2 bits: its significand, with the hidden bit
  input  wire [3:0]  a_scale_exponent_s2,  // the scale's exponent, less a constant or a base that
                                           // is applied elsewhere
  input  wire [95:0] b_binade_one_hot,     // 32 x 3 bits: bit n: its exponent field is n + 1; a
                                           // subnormal's counts as 1
  input  wire [31:0] b_sign,               // 32 x 1 bit: the element's sign
  input  wire [63:0] b_significand,        // 32 x 2 bits: its significand, with the hidden bit
  input  wire [3:0]  b_scale_exponent_s2,  // the scale's exponent, less a constant or a base that
                                           // is applied elsewhere
  input  wire        first_s3,             // this beat starts its run
  output wire [51:0] total_s4              // the run's sum, in fixed point and two's complement
);

  localparam integer BLOCK_SIZE = 32;  // elements in a block

  genvar i;

  wire [255:0] lane_product;
  wire [31:0] lane_negative;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_lane
      array_mxfp4_s4_exact_max_blocks256_stages8_lane u_lane (
        .a_binade_one_hot(a_binade_one_hot[i*3 +: 3]),
        .a_sign(a_sign[i]),
        .a_significand(a_significand[i*2 +: 2]),
        .b_binade_one_hot(b_binade_one_hot[i*3 +: 3]),
        .b_sign(b_sign[i]),
        .b_significand(b_significand[i*2 +: 2]),
        .product(lane_product[i*8 +: 8]),
        .negative(lane_negative[i])
      );
    end
  endgenerate

  wire [13:0] tree_sum_s1;
  array_mxfp4_s4_exact_max_blocks256_stages8_tree u_tree (
    .clk(clk),
    .advance(advance),
    .product(lane_product),
    .negative(lane_negative),
    .sum_s1(tree_sum_s1)
  );

  // ---- Stage 2 ----
  reg [13:0] tree_sum_s2;
  always @(posedge clk) begin
    if (advance) begin
      tree_sum_s2 <= tree_sum_s1;
    end
  end

  array_mxfp4_s4_exact_max_blocks256_stages8_accumulate u_accumulate (
    .clk(clk),
    .advance(advance),
    .step(step),
    .sum_s2(tree_sum_s2),
    .a_exponent_s2(a_scale_exponent_s2),
    .b_exponent_s2(b_scale_exponent_s2),
    .first_s3(first_s3),
    .total_s4(total_s4)
  );

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
