// array_mxfp4_s4_exact_max_blocks256_stages8_read_out: turns an accumulator into FP32 and flags
//
// data = total * 2^(bases + a constant), rounded once to nearest even, with subnormals.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of array_mxfp4_s4_exact_max_blocks256_stages8; see
// array_mxfp4_s4_exact_max_blocks256_stages8.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module array_mxfp4_s4_exact_max_blocks256_stages8_read_out (
  input  wire        clk,              // clock
  input  wire        advance,          // the pipeline moves on this edge
  input  wire [51:0] total_s6,         // the run's sum, in fixed point and two's complement
  input  wire        run_too_long_s8,  // the run has more beats than MAX_BLOCKS
  input  wire [8:0]  bases_s6,         // the sum of the two bases
  output wire [31:0] data_s8,          // the run's sum, in FP32
  output wire [7:0]  flags_s8          // 0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5
                                       // clamped down
);

  localparam [9:0] ROOM_OFFSET = -10'd55;      // gives the longest shift that leaves an exponent of
                                               // 1 or more
  localparam [9:0] EXPONENT_OFFSET = -10'd54;  // gives the biased exponent before normalising

  // The sum may move left only until its exponent is FP32's least, which leaves a subnormal.
  wire [9:0] room_s6 = {1'b0, bases_s6} + ROOM_OFFSET;
  wire [8:0] limit_s6 = room_s6[9] ? 9'd0 : room_s6[8:0];

  // Shift out spare sign bits by powers of two: normal_shiftN says whether to move N places, and
  // normal_byN is the word after that choice. normal_at_limitN says that the shift so far equals
  // the upper bits of its limit. For speed, normal_neededN tests each place where N bits could be
  // the next to go, before the longer shifts are known.
  wire [76:0] normal_differs_s6 = {{25{total_s6[51]}}, total_s6} ^
      {{24{total_s6[51]}}, total_s6, 1'b0};
  wire normal_needed64_s6 = |normal_differs_s6[76:13];
  wire normal_shift64_s6 = ~normal_needed64_s6 & ((|limit_s6[8:7]) | limit_s6[6]);
  wire normal_at_limit64_s6 = ~(|limit_s6[8:7]) & (normal_shift64_s6 | ~limit_s6[6]);
  wire [1:0] normal_needed32_s6 = {|normal_differs_s6[76:45], |normal_differs_s6[12:0]};
  wire normal_needed32_after64_s6 = normal_shift64_s6 ? normal_needed32_s6[0] :
      normal_needed32_s6[1];
  wire normal_shift32_s6 = ~normal_needed32_after64_s6 & (~normal_at_limit64_s6 | limit_s6[5]);
  wire normal_at_limit32_s6 = normal_at_limit64_s6 & (normal_shift32_s6 | ~limit_s6[5]);
  wire [2:0] normal_needed16_s6 = {|normal_differs_s6[76:61], |normal_differs_s6[44:29],
      |normal_differs_s6[12:0]};
  wire [1:0] normal_needed16_after64_s6 = normal_shift64_s6 ? {normal_needed16_s6[0], 1'b0} :
      normal_needed16_s6[2:1];
  wire normal_needed16_after32_s6 = normal_shift32_s6 ? normal_needed16_after64_s6[0] :
      normal_needed16_after64_s6[1];
  wire [4:0] normal_needed8_s6 = {|normal_differs_s6[76:69], |normal_differs_s6[60:53],
      |normal_differs_s6[44:37], |normal_differs_s6[28:21], |normal_differs_s6[12:5]};
  wire [3:0] normal_needed8_after64_s6 = normal_shift64_s6 ? {normal_needed8_s6[0], 3'd0} :
      normal_needed8_s6[4:1];
  wire [1:0] normal_needed8_after32_s6 = normal_shift32_s6 ? normal_needed8_after64_s6[1:0] :
      normal_needed8_after64_s6[3:2];
  wire [9:0] normal_needed4_s6 = {|normal_differs_s6[76:73], |normal_differs_s6[68:65],
      |normal_differs_s6[60:57], |normal_differs_s6[52:49], |normal_differs_s6[44:41],
      |normal_differs_s6[36:33], |normal_differs_s6[28:25], |normal_differs_s6[20:17],
      |normal_differs_s6[12:9], |normal_differs_s6[4:1]};
  wire [7:0] normal_needed4_after64_s6 = normal_shift64_s6 ? {normal_needed4_s6[1:0], 6'd0} :
      normal_needed4_s6[9:2];
  wire [3:0] normal_needed4_after32_s6 = normal_shift32_s6 ? normal_needed4_after64_s6[3:0] :
      normal_needed4_after64_s6[7:4];
  wire [19:0] normal_needed2_s6 = {|normal_differs_s6[76:75], |normal_differs_s6[72:71],
      |normal_differs_s6[68:67], |normal_differs_s6[64:63], |normal_differs_s6[60:59],
      |normal_differs_s6[56:55], |normal_differs_s6[52:51], |normal_differs_s6[48:47],
      |normal_differs_s6[44:43], |normal_differs_s6[40:39], |normal_differs_s6[36:35],
      |normal_differs_s6[32:31], |normal_differs_s6[28:27], |normal_differs_s6[24:23],
      |normal_differs_s6[20:19], |normal_differs_s6[16:15], |normal_differs_s6[12:11],
      |normal_differs_s6[8:7], |normal_differs_s6[4:3], normal_differs_s6[0]};
  wire [15:0] normal_needed2_after64_s6 = normal_shift64_s6 ? {normal_needed2_s6[3:0], 12'd0} :
      normal_needed2_s6[19:4];
  wire [7:0] normal_needed2_after32_s6 = normal_shift32_s6 ? normal_needed2_after64_s6[7:0] :
      normal_needed2_after64_s6[15:8];

  // ---- Stage 7 ----
  reg [51:0] total_s7;
  reg [8:0] bases_s7;
  reg [4:0] limit_s7;
  reg normal_shift64_s7;
  reg normal_shift32_s7;
  reg normal_at_limit32_s7;
  reg normal_needed16_after32_s7;
  reg [1:0] normal_needed8_after32_s7;
  reg [3:0] normal_needed4_after32_s7;
  reg [7:0] normal_needed2_after32_s7;
  always @(posedge clk) begin
    if (advance) begin
      total_s7 <= total_s6;
      bases_s7 <= bases_s6;
      limit_s7 <= limit_s6[4:0];
      normal_shift64_s7 <= normal_shift64_s6;
      normal_shift32_s7 <= normal_shift32_s6;
      normal_at_limit32_s7 <= normal_at_limit32_s6;
      normal_needed16_after32_s7 <= normal_needed16_after32_s6;
      normal_needed8_after32_s7 <= normal_needed8_after32_s6;
      normal_needed4_after32_s7 <= normal_needed4_after32_s6;
      normal_needed2_after32_s7 <= normal_needed2_after32_s6;
    end
  end

  wire [76:0] normal_by64_s7 = normal_shift64_s7 ? {total_s7[12:0], 64'd0} :
      {{25{total_s7[51]}}, total_s7};
  wire normal_sticky32_s7 = ~normal_shift32_s7 & (|normal_by64_s7[19:0]);
  wire [56:0] normal_by32_s7 = normal_shift32_s7 ? {normal_by64_s7[44:0], 12'd0} :
      normal_by64_s7[76:20];
  wire normal_shift16_s7 = ~normal_needed16_after32_s7 & (~normal_at_limit32_s7 | limit_s7[4]);
  wire normal_at_limit16_s7 = normal_at_limit32_s7 & (normal_shift16_s7 | ~limit_s7[4]);
  wire normal_sticky16_s7 = normal_sticky32_s7 | (~normal_shift16_s7 & (|normal_by32_s7[15:0]));
  wire [40:0] normal_by16_s7 = normal_shift16_s7 ? normal_by32_s7[40:0] : normal_by32_s7[56:16];
  wire normal_needed8_after16_s7 = normal_shift16_s7 ? normal_needed8_after32_s7[0] :
      normal_needed8_after32_s7[1];
  wire normal_shift8_s7 = ~normal_needed8_after16_s7 & (~normal_at_limit16_s7 | limit_s7[3]);
  wire normal_at_limit8_s7 = normal_at_limit16_s7 & (normal_shift8_s7 | ~limit_s7[3]);
  wire normal_sticky8_s7 = normal_sticky16_s7 | (~normal_shift8_s7 & (|normal_by16_s7[7:0]));
  wire [32:0] normal_by8_s7 = normal_shift8_s7 ? normal_by16_s7[32:0] : normal_by16_s7[40:8];
  wire [1:0] normal_needed4_after16_s7 = normal_shift16_s7 ? normal_needed4_after32_s7[1:0] :
      normal_needed4_after32_s7[3:2];
  wire normal_needed4_after8_s7 = normal_shift8_s7 ? normal_needed4_after16_s7[0] :
      normal_needed4_after16_s7[1];
  wire normal_shift4_s7 = ~normal_needed4_after8_s7 & (~normal_at_limit8_s7 | limit_s7[2]);
  wire normal_at_limit4_s7 = normal_at_limit8_s7 & (normal_shift4_s7 | ~limit_s7[2]);
  wire normal_sticky4_s7 = normal_sticky8_s7 | (~normal_shift4_s7 & (|normal_by8_s7[3:0]));
  wire [28:0] normal_by4_s7 = normal_shift4_s7 ? normal_by8_s7[28:0] : normal_by8_s7[32:4];
  wire [3:0] normal_needed2_after16_s7 = normal_shift16_s7 ? normal_needed2_after32_s7[3:0] :
      normal_needed2_after32_s7[7:4];
  wire [1:0] normal_needed2_after8_s7 = normal_shift8_s7 ? normal_needed2_after16_s7[1:0] :
      normal_needed2_after16_s7[3:2];
  wire normal_needed2_after4_s7 = normal_shift4_s7 ? normal_needed2_after8_s7[0] :
      normal_needed2_after8_s7[1];
  wire normal_shift2_s7 = ~normal_needed2_after4_s7 & (~normal_at_limit4_s7 | limit_s7[1]);
  wire normal_at_limit2_s7 = normal_at_limit4_s7 & (normal_shift2_s7 | ~limit_s7[1]);
  wire normal_sticky2_s7 = normal_sticky4_s7 | (~normal_shift2_s7 & (|normal_by4_s7[1:0]));
  wire [26:0] normal_by2_s7 = normal_shift2_s7 ? normal_by4_s7[26:0] : normal_by4_s7[28:2];
  wire normal_shift1_s7 = ((&normal_by2_s7[26:25]) | ~(|normal_by2_s7[26:25])) &
      (~normal_at_limit2_s7 | limit_s7[0]);
  wire [9:0] start_exponent_s7 = {1'b0, bases_s7} + EXPONENT_OFFSET;

  // ---- Stage 8 ----
  reg is_negative_s8;
  reg normal_shift64_s8;
  reg normal_shift32_s8;
  reg normal_shift16_s8;
  reg normal_shift8_s8;
  reg normal_shift4_s8;
  reg normal_shift2_s8;
  reg normal_sticky2_s8;
  reg [26:0] normal_by2_s8;
  reg normal_shift1_s8;
  reg [8:0] start_exponent_s8;
  always @(posedge clk) begin
    if (advance) begin
      is_negative_s8 <= total_s7[51];
      normal_shift64_s8 <= normal_shift64_s7;
      normal_shift32_s8 <= normal_shift32_s7;
      normal_shift16_s8 <= normal_shift16_s7;
      normal_shift8_s8 <= normal_shift8_s7;
      normal_shift4_s8 <= normal_shift4_s7;
      normal_shift2_s8 <= normal_shift2_s7;
      normal_sticky2_s8 <= normal_sticky2_s7;
      normal_by2_s8 <= normal_by2_s7;
      normal_shift1_s8 <= normal_shift1_s7;
      start_exponent_s8 <= start_exponent_s7[8:0];
    end
  end

  wire normal_sticky1_s8 = normal_sticky2_s8 | (~normal_shift1_s8 & normal_by2_s8[0]);
  wire [25:0] normal_by1_s8 = normal_shift1_s8 ? normal_by2_s8[25:0] : normal_by2_s8[26:1];

  // Round to nearest even and take the magnitude with one increment: as -(x + up) is ~x + ~up, a
  // negative sum inverts both.
  wire increment_s8 = (normal_by1_s8[0] & (normal_sticky1_s8 | normal_by1_s8[1])) ^ is_negative_s8;
  wire [23:0] magnitude_s8 = normal_by1_s8[24:1] ^ {24{is_negative_s8}};
  wire [8:0] result_exponent_s8 = start_exponent_s8 -
      {2'd0, normal_shift64_s8, normal_shift32_s8, normal_shift16_s8, normal_shift8_s8,
      normal_shift4_s8, normal_shift2_s8, normal_shift1_s8};
  wire [8:0] unrounded_field_s8 = result_exponent_s8 & {9{magnitude_s8[23]}};
  wire into_high_s8 = (&magnitude_s8[13:0]) & increment_s8;
  wire into_field_s8 = (&magnitude_s8[22:14]) & into_high_s8;
  wire [13:0] rounded_low_s8 = magnitude_s8[13:0] + {13'd0, increment_s8};
  wire [8:0] rounded_high_s8 = magnitude_s8[22:14] + {8'd0, into_high_s8};
  wire [7:0] raised_field_s8 = unrounded_field_s8[7:0] + 8'd1;
  wire [7:0] rounded_field_s8 = into_field_s8 ? raised_field_s8 : unrounded_field_s8[7:0];
  wire is_huge_s8 = unrounded_field_s8[8] | (&unrounded_field_s8[7:0]);
  wire overflow_s8 = is_huge_s8 | ((&unrounded_field_s8[7:1]) & into_field_s8);
  assign data_s8 = {is_negative_s8 & ~run_too_long_s8,
      rounded_field_s8 | {8{run_too_long_s8 | is_huge_s8}},
      (rounded_high_s8[8] & ~(run_too_long_s8 | is_huge_s8)) | run_too_long_s8,
      {rounded_high_s8[7:0], rounded_low_s8} & {22{~(run_too_long_s8 | is_huge_s8)}}};
  assign flags_s8 = {4'd0, run_too_long_s8, overflow_s8 & ~run_too_long_s8 & is_negative_s8,
      overflow_s8 & ~run_too_long_s8 & ~is_negative_s8, run_too_long_s8};

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, normal_by1_s8[25], start_exponent_s7[9]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
