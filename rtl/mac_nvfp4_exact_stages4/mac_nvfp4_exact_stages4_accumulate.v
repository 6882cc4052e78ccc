// mac_nvfp4_exact_stages4_accumulate: adds a block product to an exact fixed-point sum
//
// acc <= (first ? 0 : acc) + (sum << (a_exponent + b_exponent)). It is wide enough for the longest
// run at any scales, so it never rounds or overflows.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of mac_nvfp4_exact_stages4; see mac_nvfp4_exact_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_nvfp4_exact_stages4_accumulate (
  input  wire        clk,         // clock
  input  wire        advance,     // the pipeline moves on this edge
  input  wire        step,        // the accumulators take a beat on this edge
  input  wire [20:0] sum_s2,      // the block's sum times the significands, in two's complement
  input  wire [3:0]  a_exponent,  // the scale's exponent, less a constant or a base that is applied
                                  // elsewhere
  input  wire [3:0]  b_exponent,  // the scale's exponent, less a constant or a base that is applied
                                  // elsewhere
  input  wire        in_nan,      // a NaN was met
  input  wire        first_s2,    // this beat starts its run
  output reg         nan_s4,      // a NaN was met in this run
  output wire [58:0] total_s3     // the run's sum, in fixed point and two's complement
);

  reg [58:0] acc_q;  // the run's sum, in fixed point and two's complement
  reg saw_nan_q;     // a NaN was met in this run

  wire [4:0] exponent = {1'b0, a_exponent} + {1'b0, b_exponent};

  // ---- Stage 1 ----
  reg [4:0] exponent_s1;
  reg in_nan_s1;
  always @(posedge clk) begin
    if (advance) begin
      exponent_s1 <= exponent;
      in_nan_s1 <= in_nan;
    end
  end

  // ---- Stage 2 ----
  reg [4:0] exponent_s2;
  reg in_nan_s2;
  always @(posedge clk) begin
    if (advance) begin
      exponent_s2 <= exponent_s1;
      in_nan_s2 <= in_nan_s1;
    end
  end

  // Move the sum left, one bit of the shift at a time.
  wire [21:0] term_by1_s2 = exponent_s2[0] ? {sum_s2, 1'b0} : {sum_s2[20], sum_s2};
  wire [23:0] term_by2_s2 = exponent_s2[1] ? {term_by1_s2, 2'd0} : {{2{sum_s2[20]}}, term_by1_s2};
  wire [27:0] term_by4_s2 = exponent_s2[2] ? {term_by2_s2, 4'd0} : {{4{sum_s2[20]}}, term_by2_s2};
  wire [35:0] term_by8_s2 = exponent_s2[3] ? {term_by4_s2, 8'd0} : {{8{sum_s2[20]}}, term_by4_s2};
  wire [48:0] term_by16_s2 = exponent_s2[4] ? {term_by8_s2[32:0], 16'd0} :
      {{13{sum_s2[20]}}, term_by8_s2};

  // A carry-select adder in three pieces: plainN is x + y, ~inverseN is x + y + 1, and the carry
  // from the piece below chooses.
  wire [19:0] plain0_s2 = {1'b0, acc_q[18:0]} + {1'b0, term_by16_s2[18:0]};
  wire [20:0] plain1_s2 = {1'b0, acc_q[38:19]} + {1'b0, term_by16_s2[38:19]};
  wire [20:0] inverse1_s2 = ~{1'b0, acc_q[38:19]} + ~{1'b0, term_by16_s2[38:19]};
  wire [20:0] piece1_s2 = plain0_s2[19] ? ~inverse1_s2 : plain1_s2;
  wire [20:0] plain2_s2 = {1'b0, acc_q[58:39]} +
      {1'b0, {10{term_by16_s2[48]}}, term_by16_s2[48:39]};
  wire [20:0] inverse2_s2 = ~{1'b0, acc_q[58:39]} +
      ~{1'b0, {10{term_by16_s2[48]}}, term_by16_s2[48:39]};
  wire [20:0] piece2_s2 = piece1_s2[20] ? ~inverse2_s2 : plain2_s2;

  // A run's first beat replaces the sum. Choosing after the adder keeps `first` off the longest
  // path.
  wire [58:0] acc_d_s2 = first_s2 ? {{10{term_by16_s2[48]}}, term_by16_s2} :
      {piece2_s2[19:0], piece1_s2[19:0], plain0_s2[18:0]};
  wire saw_nan_so_far_s2 = saw_nan_q & ~first_s2;
  wire saw_nan_d_s2 = saw_nan_so_far_s2 | in_nan_s2;

  always @(posedge clk) begin
    if (step) begin
      acc_q <= acc_d_s2;
      saw_nan_q <= saw_nan_d_s2;
    end
  end

  assign total_s3 = acc_q;

  // ---- Stage 4 ----
  always @(posedge clk) begin
    if (advance) begin
      nan_s4 <= saw_nan_q;
    end
  end

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, piece2_s2[20]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
