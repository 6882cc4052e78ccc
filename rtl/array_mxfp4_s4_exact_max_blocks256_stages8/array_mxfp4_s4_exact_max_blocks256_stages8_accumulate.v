// array_mxfp4_s4_exact_max_blocks256_stages8_accumulate: adds a block product to an exact
// fixed-point sum
//
// acc <= (first ? 0 : acc) + (sum << (a_exponent + b_exponent)). It is wide enough for the longest
// run at any scales, so it never rounds or overflows.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of array_mxfp4_s4_exact_max_blocks256_stages8; see
// array_mxfp4_s4_exact_max_blocks256_stages8.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module array_mxfp4_s4_exact_max_blocks256_stages8_accumulate (
  input  wire        clk,            // clock
  input  wire        advance,        // the pipeline moves on this edge
  input  wire        step,           // the accumulators take a beat on this edge
  input  wire [13:0] sum_s2,         // the sum of the block's products, in two's complement
  input  wire [3:0]  a_exponent_s2,  // the scale's exponent, less a constant or a base that is
                                     // applied elsewhere
  input  wire [3:0]  b_exponent_s2,  // the scale's exponent, less a constant or a base that is
                                     // applied elsewhere
  input  wire        first_s3,       // this beat starts its run
  output wire [51:0] total_s4        // the run's sum, in fixed point and two's complement
);

  reg [51:0] acc_q;  // the run's sum, in fixed point and two's complement

  wire [4:0] exponent_s2 = {1'b0, a_exponent_s2} + {1'b0, b_exponent_s2};

  // Move the sum left, one bit of the shift at a time.
  wire [14:0] term_by1_s2 = exponent_s2[0] ? {sum_s2, 1'b0} : {sum_s2[13], sum_s2};
  wire [16:0] term_by2_s2 = exponent_s2[1] ? {term_by1_s2, 2'd0} : {{2{sum_s2[13]}}, term_by1_s2};
  wire [20:0] term_by4_s2 = exponent_s2[2] ? {term_by2_s2, 4'd0} : {{4{sum_s2[13]}}, term_by2_s2};
  wire [28:0] term_by8_s2 = exponent_s2[3] ? {term_by4_s2, 8'd0} : {{8{sum_s2[13]}}, term_by4_s2};
  wire [43:0] term_by16_s2 = exponent_s2[4] ? {term_by8_s2[27:0], 16'd0} :
      {{15{sum_s2[13]}}, term_by8_s2};

  // ---- Stage 3 ----
  reg [43:0] term_by16_s3;
  always @(posedge clk) begin
    if (advance) begin
      term_by16_s3 <= term_by16_s2;
    end
  end

  // A carry-select adder in three pieces: plainN is x + y, ~inverseN is x + y + 1, and the carry
  // from the piece below chooses.
  wire [17:0] plain0_s3 = {1'b0, acc_q[16:0]} + {1'b0, term_by16_s3[16:0]};
  wire [17:0] plain1_s3 = {1'b0, acc_q[33:17]} + {1'b0, term_by16_s3[33:17]};
  wire [17:0] inverse1_s3 = ~{1'b0, acc_q[33:17]} + ~{1'b0, term_by16_s3[33:17]};
  wire [17:0] piece1_s3 = plain0_s3[17] ? ~inverse1_s3 : plain1_s3;
  wire [18:0] plain2_s3 = {1'b0, acc_q[51:34]} + {1'b0, {8{term_by16_s3[43]}}, term_by16_s3[43:34]};
  wire [18:0] inverse2_s3 = ~{1'b0, acc_q[51:34]} +
      ~{1'b0, {8{term_by16_s3[43]}}, term_by16_s3[43:34]};
  wire [18:0] piece2_s3 = piece1_s3[17] ? ~inverse2_s3 : plain2_s3;

  // A run's first beat replaces the sum. Choosing after the adder keeps `first` off the longest
  // path.
  wire [51:0] acc_d_s3 = first_s3 ? {{8{term_by16_s3[43]}}, term_by16_s3} :
      {piece2_s3[17:0], piece1_s3[16:0], plain0_s3[16:0]};

  always @(posedge clk) begin
    if (step) begin
      acc_q <= acc_d_s3;
    end
  end

  assign total_s4 = acc_q;

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, piece2_s3[18]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
