// mac_mxfp4_s8_m4_exact_stages4_read_out: turns an accumulator into FP32 and flags
//
// data = total * 2^(bases + a constant), rounded once to nearest even, with subnormals.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of mac_mxfp4_s8_m4_exact_stages4; see mac_mxfp4_s8_m4_exact_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_mxfp4_s8_m4_exact_stages4_read_out (
  input  wire        clk,              // clock
  input  wire        advance,          // the pipeline moves on this edge
  input  wire [63:0] total_s3,         // the run's sum, in fixed point and two's complement
  input  wire        run_too_long_s4,  // the run has more beats than MAX_BLOCKS
  input  wire [8:0]  bases_s3,         // the sum of the two bases
  output wire [31:0] data_s4,          // the run's sum, in FP32
  output wire [7:0]  flags_s4          // 0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5
                                       // clamped down
);

  localparam [9:0] ROOM_OFFSET = -10'd51;      // gives the longest shift that leaves an exponent of
                                               // 1 or more
  localparam [9:0] EXPONENT_OFFSET = -10'd50;  // gives the biased exponent before normalising

  // The sum may move left only until its exponent is FP32's least, which leaves a subnormal.
  wire [9:0] room_s3 = {1'b0, bases_s3} + ROOM_OFFSET;
  wire [8:0] limit_s3 = room_s3[9] ? 9'd0 : room_s3[8:0];

  // Shift out spare sign bits by powers of two: normal_shiftN says whether to move N places, and
  // normal_byN is the word after that choice. normal_at_limitN says that the shift so far equals
  // the upper bits of its limit. For speed, normal_neededN tests each place where N bits could be
  // the next to go, before the longer shifts are known.
  wire [88:0] normal_differs_s3 = {{25{total_s3[63]}}, total_s3} ^
      {{24{total_s3[63]}}, total_s3, 1'b0};
  wire normal_needed64_s3 = |normal_differs_s3[88:25];
  wire normal_shift64_s3 = ~normal_needed64_s3 & ((|limit_s3[8:7]) | limit_s3[6]);
  wire normal_at_limit64_s3 = ~(|limit_s3[8:7]) & (normal_shift64_s3 | ~limit_s3[6]);
  wire [88:0] normal_by64_s3 = normal_shift64_s3 ? {total_s3[24:0], 64'd0} :
      {{25{total_s3[63]}}, total_s3};
  wire [1:0] normal_needed32_s3 = {|normal_differs_s3[88:57], |normal_differs_s3[24:0]};
  wire normal_needed32_after64_s3 = normal_shift64_s3 ? normal_needed32_s3[0] :
      normal_needed32_s3[1];
  wire normal_shift32_s3 = ~normal_needed32_after64_s3 & (~normal_at_limit64_s3 | limit_s3[5]);
  wire normal_at_limit32_s3 = normal_at_limit64_s3 & (normal_shift32_s3 | ~limit_s3[5]);
  wire normal_sticky32_s3 = ~normal_shift32_s3 & (|normal_by64_s3[31:0]);
  wire [56:0] normal_by32_s3 = normal_shift32_s3 ? normal_by64_s3[56:0] : normal_by64_s3[88:32];
  wire [2:0] normal_needed16_s3 = {|normal_differs_s3[88:73], |normal_differs_s3[56:41],
      |normal_differs_s3[24:9]};
  wire [1:0] normal_needed16_after64_s3 = normal_shift64_s3 ? {normal_needed16_s3[0], 1'b0} :
      normal_needed16_s3[2:1];
  wire normal_needed16_after32_s3 = normal_shift32_s3 ? normal_needed16_after64_s3[0] :
      normal_needed16_after64_s3[1];
  wire normal_shift16_s3 = ~normal_needed16_after32_s3 & (~normal_at_limit32_s3 | limit_s3[4]);
  wire normal_at_limit16_s3 = normal_at_limit32_s3 & (normal_shift16_s3 | ~limit_s3[4]);
  wire normal_sticky16_s3 = normal_sticky32_s3 | (~normal_shift16_s3 & (|normal_by32_s3[15:0]));
  wire [40:0] normal_by16_s3 = normal_shift16_s3 ? normal_by32_s3[40:0] : normal_by32_s3[56:16];
  wire [5:0] normal_needed8_s3 = {|normal_differs_s3[88:81], |normal_differs_s3[72:65],
      |normal_differs_s3[56:49], |normal_differs_s3[40:33], |normal_differs_s3[24:17],
      |normal_differs_s3[8:1]};
  wire [3:0] normal_needed8_after64_s3 = normal_shift64_s3 ? {normal_needed8_s3[1:0], 2'd0} :
      normal_needed8_s3[5:2];
  wire [1:0] normal_needed8_after32_s3 = normal_shift32_s3 ? normal_needed8_after64_s3[1:0] :
      normal_needed8_after64_s3[3:2];
  wire normal_needed8_after16_s3 = normal_shift16_s3 ? normal_needed8_after32_s3[0] :
      normal_needed8_after32_s3[1];
  wire normal_shift8_s3 = ~normal_needed8_after16_s3 & (~normal_at_limit16_s3 | limit_s3[3]);
  wire normal_at_limit8_s3 = normal_at_limit16_s3 & (normal_shift8_s3 | ~limit_s3[3]);
  wire normal_sticky8_s3 = normal_sticky16_s3 | (~normal_shift8_s3 & (|normal_by16_s3[7:0]));
  wire [32:0] normal_by8_s3 = normal_shift8_s3 ? normal_by16_s3[32:0] : normal_by16_s3[40:8];
  wire [11:0] normal_needed4_s3 = {|normal_differs_s3[88:85], |normal_differs_s3[80:77],
      |normal_differs_s3[72:69], |normal_differs_s3[64:61], |normal_differs_s3[56:53],
      |normal_differs_s3[48:45], |normal_differs_s3[40:37], |normal_differs_s3[32:29],
      |normal_differs_s3[24:21], |normal_differs_s3[16:13], |normal_differs_s3[8:5],
      normal_differs_s3[0]};
  wire [7:0] normal_needed4_after64_s3 = normal_shift64_s3 ? {normal_needed4_s3[3:0], 4'd0} :
      normal_needed4_s3[11:4];
  wire [3:0] normal_needed4_after32_s3 = normal_shift32_s3 ? normal_needed4_after64_s3[3:0] :
      normal_needed4_after64_s3[7:4];
  wire [1:0] normal_needed4_after16_s3 = normal_shift16_s3 ? normal_needed4_after32_s3[1:0] :
      normal_needed4_after32_s3[3:2];
  wire normal_needed4_after8_s3 = normal_shift8_s3 ? normal_needed4_after16_s3[0] :
      normal_needed4_after16_s3[1];
  wire normal_shift4_s3 = ~normal_needed4_after8_s3 & (~normal_at_limit8_s3 | limit_s3[2]);
  wire normal_at_limit4_s3 = normal_at_limit8_s3 & (normal_shift4_s3 | ~limit_s3[2]);
  wire normal_sticky4_s3 = normal_sticky8_s3 | (~normal_shift4_s3 & (|normal_by8_s3[3:0]));
  wire [28:0] normal_by4_s3 = normal_shift4_s3 ? normal_by8_s3[28:0] : normal_by8_s3[32:4];
  wire [22:0] normal_needed2_s3 = {|normal_differs_s3[88:87], |normal_differs_s3[84:83],
      |normal_differs_s3[80:79], |normal_differs_s3[76:75], |normal_differs_s3[72:71],
      |normal_differs_s3[68:67], |normal_differs_s3[64:63], |normal_differs_s3[60:59],
      |normal_differs_s3[56:55], |normal_differs_s3[52:51], |normal_differs_s3[48:47],
      |normal_differs_s3[44:43], |normal_differs_s3[40:39], |normal_differs_s3[36:35],
      |normal_differs_s3[32:31], |normal_differs_s3[28:27], |normal_differs_s3[24:23],
      |normal_differs_s3[20:19], |normal_differs_s3[16:15], |normal_differs_s3[12:11],
      |normal_differs_s3[8:7], |normal_differs_s3[4:3], normal_differs_s3[0]};
  wire [15:0] normal_needed2_after64_s3 = normal_shift64_s3 ? {normal_needed2_s3[6:0], 9'd0} :
      normal_needed2_s3[22:7];
  wire [7:0] normal_needed2_after32_s3 = normal_shift32_s3 ? normal_needed2_after64_s3[7:0] :
      normal_needed2_after64_s3[15:8];
  wire [3:0] normal_needed2_after16_s3 = normal_shift16_s3 ? normal_needed2_after32_s3[3:0] :
      normal_needed2_after32_s3[7:4];
  wire [1:0] normal_needed2_after8_s3 = normal_shift8_s3 ? normal_needed2_after16_s3[1:0] :
      normal_needed2_after16_s3[3:2];
  wire normal_needed2_after4_s3 = normal_shift4_s3 ? normal_needed2_after8_s3[0] :
      normal_needed2_after8_s3[1];

  // ---- Stage 4 ----
  reg is_negative_s4;
  reg [8:0] bases_s4;
  reg [1:0] limit_s4;
  reg normal_shift64_s4;
  reg normal_shift32_s4;
  reg normal_shift16_s4;
  reg normal_shift8_s4;
  reg normal_shift4_s4;
  reg normal_at_limit4_s4;
  reg normal_sticky4_s4;
  reg [28:0] normal_by4_s4;
  reg normal_needed2_after4_s4;
  always @(posedge clk) begin
    if (advance) begin
      is_negative_s4 <= total_s3[63];
      bases_s4 <= bases_s3;
      limit_s4 <= limit_s3[1:0];
      normal_shift64_s4 <= normal_shift64_s3;
      normal_shift32_s4 <= normal_shift32_s3;
      normal_shift16_s4 <= normal_shift16_s3;
      normal_shift8_s4 <= normal_shift8_s3;
      normal_shift4_s4 <= normal_shift4_s3;
      normal_at_limit4_s4 <= normal_at_limit4_s3;
      normal_sticky4_s4 <= normal_sticky4_s3;
      normal_by4_s4 <= normal_by4_s3;
      normal_needed2_after4_s4 <= normal_needed2_after4_s3;
    end
  end

  wire normal_shift2_s4 = ~normal_needed2_after4_s4 & (~normal_at_limit4_s4 | limit_s4[1]);
  wire normal_at_limit2_s4 = normal_at_limit4_s4 & (normal_shift2_s4 | ~limit_s4[1]);
  wire normal_sticky2_s4 = normal_sticky4_s4 | (~normal_shift2_s4 & (|normal_by4_s4[1:0]));
  wire [26:0] normal_by2_s4 = normal_shift2_s4 ? normal_by4_s4[26:0] : normal_by4_s4[28:2];
  wire normal_shift1_s4 = ((&normal_by2_s4[26:25]) | ~(|normal_by2_s4[26:25])) &
      (~normal_at_limit2_s4 | limit_s4[0]);
  wire normal_sticky1_s4 = normal_sticky2_s4 | (~normal_shift1_s4 & normal_by2_s4[0]);
  wire [25:0] normal_by1_s4 = normal_shift1_s4 ? normal_by2_s4[25:0] : normal_by2_s4[26:1];

  // Round to nearest even and take the magnitude with one increment: as -(x + up) is ~x + ~up, a
  // negative sum inverts both.
  wire increment_s4 = (normal_by1_s4[0] & (normal_sticky1_s4 | normal_by1_s4[1])) ^ is_negative_s4;
  wire [23:0] magnitude_s4 = normal_by1_s4[24:1] ^ {24{is_negative_s4}};
  wire [9:0] start_exponent_s4 = {1'b0, bases_s4} + EXPONENT_OFFSET;
  wire [8:0] result_exponent_s4 = start_exponent_s4[8:0] -
      {2'd0, normal_shift64_s4, normal_shift32_s4, normal_shift16_s4, normal_shift8_s4,
      normal_shift4_s4, normal_shift2_s4, normal_shift1_s4};
  wire [8:0] unrounded_field_s4 = result_exponent_s4 & {9{magnitude_s4[23]}};
  wire into_high_s4 = (&magnitude_s4[13:0]) & increment_s4;
  wire into_field_s4 = (&magnitude_s4[22:14]) & into_high_s4;
  wire [13:0] rounded_low_s4 = magnitude_s4[13:0] + {13'd0, increment_s4};
  wire [8:0] rounded_high_s4 = magnitude_s4[22:14] + {8'd0, into_high_s4};
  wire [7:0] raised_field_s4 = unrounded_field_s4[7:0] + 8'd1;
  wire [7:0] rounded_field_s4 = into_field_s4 ? raised_field_s4 : unrounded_field_s4[7:0];
  wire is_huge_s4 = unrounded_field_s4[8] | (&unrounded_field_s4[7:0]);
  wire overflow_s4 = is_huge_s4 | ((&unrounded_field_s4[7:1]) & into_field_s4);
  assign data_s4 = {is_negative_s4 & ~run_too_long_s4,
      rounded_field_s4 | {8{run_too_long_s4 | is_huge_s4}},
      (rounded_high_s4[8] & ~(run_too_long_s4 | is_huge_s4)) | run_too_long_s4,
      {rounded_high_s4[7:0], rounded_low_s4} & {22{~(run_too_long_s4 | is_huge_s4)}}};
  assign flags_s4 = {4'd0, run_too_long_s4, overflow_s4 & ~run_too_long_s4 & is_negative_s4,
      overflow_s4 & ~run_too_long_s4 & ~is_negative_s4, run_too_long_s4};

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, normal_by1_s4[25], start_exponent_s4[9]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
