// mac_mxfp4_s8_m4_exact_stages4_accumulate: adds a block product to an exact fixed-point sum
//
// acc <= (first ? 0 : acc) + (sum << (a_exponent + b_exponent)). It is wide enough for the longest
// run at any scales, so it never rounds or overflows.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of mac_mxfp4_s8_m4_exact_stages4; see mac_mxfp4_s8_m4_exact_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_mxfp4_s8_m4_exact_stages4_accumulate (
  input  wire        clk,         // clock
  input  wire        advance,     // the pipeline moves on this edge
  input  wire        step,        // the accumulators take a beat on this edge
  input  wire [23:0] sum_s2,      // the block's sum times the significands, in two's complement
  input  wire [3:0]  a_exponent,  // the scale's exponent, less a constant or a base that is applied
                                  // elsewhere
  input  wire [3:0]  b_exponent,  // the scale's exponent, less a constant or a base that is applied
                                  // elsewhere
  input  wire        first_s2,    // this beat starts its run
  output wire [63:0] total_s3     // the run's sum, in fixed point and two's complement
);

  reg [63:0] acc_q;  // the run's sum, in fixed point and two's complement

  wire [4:0] exponent = {1'b0, a_exponent} + {1'b0, b_exponent};

  // ---- Stage 1 ----
  reg [4:0] exponent_s1;
  always @(posedge clk) begin
    if (advance) begin
      exponent_s1 <= exponent;
    end
  end

  // ---- Stage 2 ----
  reg [4:0] exponent_s2;
  always @(posedge clk) begin
    if (advance) begin
      exponent_s2 <= exponent_s1;
    end
  end

  // Move the sum left, one bit of the shift at a time.
  wire [24:0] term_by1_s2 = exponent_s2[0] ? {sum_s2, 1'b0} : {sum_s2[23], sum_s2};
  wire [26:0] term_by2_s2 = exponent_s2[1] ? {term_by1_s2, 2'd0} : {{2{sum_s2[23]}}, term_by1_s2};
  wire [30:0] term_by4_s2 = exponent_s2[2] ? {term_by2_s2, 4'd0} : {{4{sum_s2[23]}}, term_by2_s2};
  wire [38:0] term_by8_s2 = exponent_s2[3] ? {term_by4_s2, 8'd0} : {{8{sum_s2[23]}}, term_by4_s2};
  wire [53:0] term_by16_s2 = exponent_s2[4] ? {term_by8_s2[37:0], 16'd0} :
      {{15{sum_s2[23]}}, term_by8_s2};

  // A carry-select adder in three pieces: plainN is x + y, ~inverseN is x + y + 1, and the carry
  // from the piece below chooses.
  wire [21:0] plain0_s2 = {1'b0, acc_q[20:0]} + {1'b0, term_by16_s2[20:0]};
  wire [21:0] plain1_s2 = {1'b0, acc_q[41:21]} + {1'b0, term_by16_s2[41:21]};
  wire [21:0] inverse1_s2 = ~{1'b0, acc_q[41:21]} + ~{1'b0, term_by16_s2[41:21]};
  wire [21:0] piece1_s2 = plain0_s2[21] ? ~inverse1_s2 : plain1_s2;
  wire [22:0] plain2_s2 = {1'b0, acc_q[63:42]} +
      {1'b0, {10{term_by16_s2[53]}}, term_by16_s2[53:42]};
  wire [22:0] inverse2_s2 = ~{1'b0, acc_q[63:42]} +
      ~{1'b0, {10{term_by16_s2[53]}}, term_by16_s2[53:42]};
  wire [22:0] piece2_s2 = piece1_s2[21] ? ~inverse2_s2 : plain2_s2;

  // A run's first beat replaces the sum. Choosing after the adder keeps `first` off the longest
  // path.
  wire [63:0] acc_d_s2 = first_s2 ? {{10{term_by16_s2[53]}}, term_by16_s2} :
      {piece2_s2[21:0], piece1_s2[20:0], plain0_s2[20:0]};

  always @(posedge clk) begin
    if (step) begin
      acc_q <= acc_d_s2;
    end
  end

  assign total_s3 = acc_q;

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, piece2_s2[22]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
