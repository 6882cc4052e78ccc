// mac_mxfp4_s8_fp32_accumulate: adds a block product to an FP32 sum, rounding once
//
// acc <= round((first ? 0 : acc) + sum * 2^(a_exponent + b_exponent)), to nearest even, with
// subnormals. The exponents hold the bases and the bias.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of mac_mxfp4_s8_fp32; see mac_mxfp4_s8_fp32.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_mxfp4_s8_fp32_accumulate (
  input  wire        clk,         // clock
  input  wire        step,        // the accumulators take a beat on this edge
  input  wire [13:0] sum,         // the sum of the block's products, in two's complement
  input  wire [8:0]  a_exponent,  // the scale's exponent, less a constant or a base that is applied
                                  // elsewhere
  input  wire [7:0]  b_exponent,  // the scale's exponent, less a constant or a base that is applied
                                  // elsewhere
  input  wire        in_nan,      // a NaN was met
  input  wire        first,       // this beat starts its run
  output wire        nan_s1,      // a NaN was met in this run
  output wire        neg_inf_s1,  // -Inf was met in this run
  output wire        pos_inf_s1,  // +Inf was met in this run
  output wire [31:0] total_s1     // the run's sum, in FP32
);

  localparam [8:0] EXPONENT_OFFSET = 9'd1;  // gives the biased exponent before normalising

  reg [31:0] acc_q;   // the run's sum, in FP32
  reg saw_nan_q;      // a NaN was met in this run
  reg saw_neg_inf_q;  // -Inf was met in this run
  reg saw_pos_inf_q;  // +Inf was met in this run

  wire [9:0] exponent = {a_exponent[8], a_exponent} + {2'd0, b_exponent};
  wire [12:0] product_magnitude = (sum[12:0] ^ {13{sum[13]}}) + {12'd0, sum[13]};

  // Shift out leading zeros by powers of two: product_shiftN says whether to move N places, and
  // product_byN is the word after that choice.
  wire product_shift8 = ~(|product_magnitude[12:5]);
  wire [12:0] product_by8 = product_shift8 ? {product_magnitude[4:0], 8'd0} : product_magnitude;
  wire product_shift4 = ~(|product_by8[12:9]);
  wire [12:0] product_by4 = product_shift4 ? {product_by8[8:0], 4'd0} : product_by8;
  wire product_shift2 = ~(|product_by4[12:11]);
  wire [12:0] product_by2 = product_shift2 ? {product_by4[10:0], 2'd0} : product_by4;
  wire product_shift1 = ~product_by2[12];
  wire [12:0] product_by1 = product_shift1 ? {product_by2[11:0], 1'b0} : product_by2;

  // A zero product takes exponent 0, so that it never leads.
  wire [9:0] product_exponent = (|sum) ?
      (exponent - {6'd0, product_shift8, product_shift4, product_shift2, product_shift1}) : 10'd0;
  wire [31:0] acc_so_far = acc_q & {32{~first}};
  wire acc_is_normal = |acc_so_far[30:23];
  wire [7:0] acc_exponent = {acc_so_far[30:24], acc_so_far[23] | ~acc_is_normal};

  // The term with the greater exponent leads, and the other moves right to meet it. A negative gap
  // is inverted, not negated, which is one short, so a trailing accumulator starts one place down.
  wire [9:0] gap = {2'd0, acc_exponent} - product_exponent;
  wire [8:0] distance = gap[8:0] ^ {9{gap[9]}};
  wire [23:0] leader = gap[9] ? {product_by1, 11'd0} : {acc_is_normal, acc_so_far[22:0]};
  wire [25:0] trailer = gap[9] ? {1'b0, acc_is_normal, acc_so_far[22:0], 1'b0} :
      {product_by1, 13'd0};
  wire leader_sign = gap[9] ? sum[13] : acc_so_far[31];
  wire [8:0] leader_exponent = gap[9] ? product_exponent[8:0] : {1'b0, acc_exponent};
  wire [4:0] aligned_shift = distance[4:0] | {5{|distance[8:5]}};
  wire aligned_sticky1 = aligned_shift[0] & trailer[0];
  wire [25:0] aligned_by1 = aligned_shift[0] ? {1'b0, trailer[25:1]} : trailer;
  wire aligned_sticky2 = aligned_sticky1 | (aligned_shift[1] & (|aligned_by1[1:0]));
  wire [25:0] aligned_by2 = aligned_shift[1] ? {2'd0, aligned_by1[25:2]} : aligned_by1;
  wire aligned_sticky4 = aligned_sticky2 | (aligned_shift[2] & (|aligned_by2[3:0]));
  wire [25:0] aligned_by4 = aligned_shift[2] ? {4'd0, aligned_by2[25:4]} : aligned_by2;
  wire aligned_sticky8 = aligned_sticky4 | (aligned_shift[3] & (|aligned_by4[7:0]));
  wire [25:0] aligned_by8 = aligned_shift[3] ? {8'd0, aligned_by4[25:8]} : aligned_by4;
  wire aligned_sticky16 = aligned_sticky8 | (aligned_shift[4] & (|aligned_by8[15:0]));
  wire [25:0] aligned_by16 = aligned_shift[4] ? {16'd0, aligned_by8[25:16]} : aligned_by8;

  // Add or subtract the magnitudes. Where ones fell off a subtracted term, one more is taken away,
  // so that the sticky bit always stands for a small positive remainder.
  wire subtracts = acc_so_far[31] ^ sum[13];
  wire [28:0] addend = {{2'd0, aligned_by16} ^ {28{subtracts}}, subtracts & ~aligned_sticky16};
  wire [28:0] carried = {2'd0, leader, 3'd1} + addend;

  // Shift out spare sign bits by powers of two: normal_shiftN says whether to move N places, and
  // normal_byN is the word after that choice. normal_at_limitN says that the shift so far equals
  // the upper bits of its limit.
  wire normal_shift16 = ((&carried[28:12]) | ~(|carried[28:12])) &
      ((|leader_exponent[8:5]) | leader_exponent[4]);
  wire normal_at_limit16 = ~(|leader_exponent[8:5]) & (normal_shift16 | ~leader_exponent[4]);
  wire [27:0] normal_by16 = normal_shift16 ? {carried[12:1], 16'd0} : carried[28:1];
  wire normal_shift8 = ((&normal_by16[27:19]) | ~(|normal_by16[27:19])) &
      (~normal_at_limit16 | leader_exponent[3]);
  wire normal_at_limit8 = normal_at_limit16 & (normal_shift8 | ~leader_exponent[3]);
  wire [27:0] normal_by8 = normal_shift8 ? {normal_by16[19:0], 8'd0} : normal_by16;
  wire normal_shift4 = ((&normal_by8[27:23]) | ~(|normal_by8[27:23])) &
      (~normal_at_limit8 | leader_exponent[2]);
  wire normal_at_limit4 = normal_at_limit8 & (normal_shift4 | ~leader_exponent[2]);
  wire [27:0] normal_by4 = normal_shift4 ? {normal_by8[23:0], 4'd0} : normal_by8;
  wire normal_shift2 = ((&normal_by4[27:25]) | ~(|normal_by4[27:25])) &
      (~normal_at_limit4 | leader_exponent[1]);
  wire normal_at_limit2 = normal_at_limit4 & (normal_shift2 | ~leader_exponent[1]);
  wire normal_sticky2 = ~normal_shift2 & normal_by4[0];
  wire [26:0] normal_by2 = normal_shift2 ? {normal_by4[25:0], 1'b0} : normal_by4[27:1];
  wire normal_shift1 = ((&normal_by2[26:25]) | ~(|normal_by2[26:25])) &
      (~normal_at_limit2 | leader_exponent[0]);
  wire normal_sticky1 = normal_sticky2 | (~normal_shift1 & normal_by2[0]);
  wire [25:0] normal_by1 = normal_shift1 ? normal_by2[25:0] : normal_by2[26:1];

  // Round to nearest even and take the magnitude with one increment: as -(x + up) is ~x + ~up, a
  // negative sum inverts both.
  wire is_negative = carried[28];
  wire increment = (normal_by1[0] & (normal_sticky1 | aligned_sticky16 | normal_by1[1])) ^
      is_negative;
  wire [23:0] magnitude = normal_by1[24:1] ^ {24{is_negative}};
  wire [8:0] start_exponent = leader_exponent + EXPONENT_OFFSET;
  wire [8:0] result_exponent = start_exponent -
      {4'd0, normal_shift16, normal_shift8, normal_shift4, normal_shift2, normal_shift1};
  wire [8:0] unrounded_field = result_exponent & {9{magnitude[23]}};
  wire into_high = (&magnitude[11:0]) & increment;
  wire into_field = (&magnitude[22:12]) & into_high;
  wire [11:0] rounded_low = magnitude[11:0] + {11'd0, increment};
  wire [10:0] rounded_high = magnitude[22:12] + {10'd0, into_high};
  wire [7:0] rounded_field = unrounded_field[7:0] + {7'd0, into_field};
  wire is_huge = unrounded_field[8] | (&unrounded_field[7:0]);
  wire overflow = is_huge | ((&unrounded_field[7:1]) & into_field);
  wire sign = (leader_sign ^ carried[28]) & ((|carried[28:1]) | aligned_sticky16);
  wire saw_nan_so_far = saw_nan_q & ~first;
  wire saw_neg_inf_so_far = saw_neg_inf_q & ~first;
  wire saw_pos_inf_so_far = saw_pos_inf_q & ~first;
  wire saw_nan_d = saw_nan_so_far | in_nan;
  wire saw_neg_inf_d = saw_neg_inf_so_far | (overflow & sign & ~saw_pos_inf_so_far);
  wire saw_pos_inf_d = saw_pos_inf_so_far | (overflow & ~sign & ~saw_neg_inf_so_far);
  wire [31:0] acc_d = {sign, rounded_field, rounded_high, rounded_low};

  always @(posedge clk) begin
    if (step) begin
      acc_q <= acc_d;
      saw_nan_q <= saw_nan_d;
      saw_neg_inf_q <= saw_neg_inf_d;
      saw_pos_inf_q <= saw_pos_inf_d;
    end
  end

  assign nan_s1 = saw_nan_q;
  assign neg_inf_s1 = saw_neg_inf_q;
  assign pos_inf_s1 = saw_pos_inf_q;
  assign total_s1 = acc_q;

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, carried[0], normal_by1[25]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
