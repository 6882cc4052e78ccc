// mac_nvfp4_exact_stages4_read_out: turns an accumulator into FP32 and flags
//
// data = total * 2^(bases + a constant), rounded once to nearest even, with subnormals.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of mac_nvfp4_exact_stages4; see mac_nvfp4_exact_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_nvfp4_exact_stages4_read_out (
  input  wire        clk,              // clock
  input  wire        advance,          // the pipeline moves on this edge
  input  wire        nan_s4,           // a NaN was met in this run
  input  wire [58:0] total_s3,         // the run's sum, in fixed point and two's complement
  input  wire        run_too_long_s4,  // the run has more beats than MAX_BLOCKS
  output wire [31:0] data_s4,          // the run's sum, in FP32
  output wire [7:0]  flags_s4          // 0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5
                                       // clamped down
);

  localparam [7:0] EXPONENT_OFFSET = 8'd164;  // gives the biased exponent before normalising

  // Shift out spare sign bits by powers of two: normal_shiftN says whether to move N places, and
  // normal_byN is the word after that choice. For speed, normal_neededN tests each place where N
  // bits could be the next to go, before the longer shifts are known.
  wire [58:0] normal_differs_s3 = total_s3 ^ {total_s3[57:0], 1'b0};
  wire normal_needed32_s3 = |normal_differs_s3[58:27];
  wire normal_shift32_s3 = ~normal_needed32_s3;
  wire normal_sticky32_s3 = ~normal_shift32_s3 & (|total_s3[1:0]);
  wire [56:0] normal_by32_s3 = normal_shift32_s3 ? {total_s3[26:0], 30'd0} : total_s3[58:2];
  wire [1:0] normal_needed16_s3 = {|normal_differs_s3[58:43], |normal_differs_s3[26:11]};
  wire normal_needed16_after32_s3 = normal_shift32_s3 ? normal_needed16_s3[0] :
      normal_needed16_s3[1];
  wire normal_shift16_s3 = ~normal_needed16_after32_s3;
  wire normal_sticky16_s3 = normal_sticky32_s3 | (~normal_shift16_s3 & (|normal_by32_s3[15:0]));
  wire [40:0] normal_by16_s3 = normal_shift16_s3 ? normal_by32_s3[40:0] : normal_by32_s3[56:16];
  wire [3:0] normal_needed8_s3 = {|normal_differs_s3[58:51], |normal_differs_s3[42:35],
      |normal_differs_s3[26:19], |normal_differs_s3[10:3]};
  wire [1:0] normal_needed8_after32_s3 = normal_shift32_s3 ? normal_needed8_s3[1:0] :
      normal_needed8_s3[3:2];
  wire normal_needed8_after16_s3 = normal_shift16_s3 ? normal_needed8_after32_s3[0] :
      normal_needed8_after32_s3[1];
  wire normal_shift8_s3 = ~normal_needed8_after16_s3;
  wire normal_sticky8_s3 = normal_sticky16_s3 | (~normal_shift8_s3 & (|normal_by16_s3[7:0]));
  wire [32:0] normal_by8_s3 = normal_shift8_s3 ? normal_by16_s3[32:0] : normal_by16_s3[40:8];
  wire [7:0] normal_needed4_s3 = {|normal_differs_s3[58:55], |normal_differs_s3[50:47],
      |normal_differs_s3[42:39], |normal_differs_s3[34:31], |normal_differs_s3[26:23],
      |normal_differs_s3[18:15], |normal_differs_s3[10:7], |normal_differs_s3[2:0]};
  wire [3:0] normal_needed4_after32_s3 = normal_shift32_s3 ? normal_needed4_s3[3:0] :
      normal_needed4_s3[7:4];
  wire [1:0] normal_needed4_after16_s3 = normal_shift16_s3 ? normal_needed4_after32_s3[1:0] :
      normal_needed4_after32_s3[3:2];
  wire normal_needed4_after8_s3 = normal_shift8_s3 ? normal_needed4_after16_s3[0] :
      normal_needed4_after16_s3[1];
  wire normal_shift4_s3 = ~normal_needed4_after8_s3;
  wire normal_sticky4_s3 = normal_sticky8_s3 | (~normal_shift4_s3 & (|normal_by8_s3[3:0]));
  wire [28:0] normal_by4_s3 = normal_shift4_s3 ? normal_by8_s3[28:0] : normal_by8_s3[32:4];
  wire [14:0] normal_needed2_s3 = {|normal_differs_s3[58:57], |normal_differs_s3[54:53],
      |normal_differs_s3[50:49], |normal_differs_s3[46:45], |normal_differs_s3[42:41],
      |normal_differs_s3[38:37], |normal_differs_s3[34:33], |normal_differs_s3[30:29],
      |normal_differs_s3[26:25], |normal_differs_s3[22:21], |normal_differs_s3[18:17],
      |normal_differs_s3[14:13], |normal_differs_s3[10:9], |normal_differs_s3[6:5],
      |normal_differs_s3[2:1]};
  wire [7:0] normal_needed2_after32_s3 = normal_shift32_s3 ? {normal_needed2_s3[6:0], 1'b0} :
      normal_needed2_s3[14:7];
  wire [3:0] normal_needed2_after16_s3 = normal_shift16_s3 ? normal_needed2_after32_s3[3:0] :
      normal_needed2_after32_s3[7:4];
  wire [1:0] normal_needed2_after8_s3 = normal_shift8_s3 ? normal_needed2_after16_s3[1:0] :
      normal_needed2_after16_s3[3:2];
  wire normal_needed2_after4_s3 = normal_shift4_s3 ? normal_needed2_after8_s3[0] :
      normal_needed2_after8_s3[1];
  wire normal_shift2_s3 = ~normal_needed2_after4_s3;
  wire normal_sticky2_s3 = normal_sticky4_s3 | (~normal_shift2_s3 & (|normal_by4_s3[1:0]));
  wire [26:0] normal_by2_s3 = normal_shift2_s3 ? normal_by4_s3[26:0] : normal_by4_s3[28:2];
  wire normal_shift1_s3 = (&normal_by2_s3[26:25]) | ~(|normal_by2_s3[26:25]);
  wire normal_sticky1_s3 = normal_sticky2_s3 | (~normal_shift1_s3 & normal_by2_s3[0]);
  wire [25:0] normal_by1_s3 = normal_shift1_s3 ? normal_by2_s3[25:0] : normal_by2_s3[26:1];

  // Round to nearest even and take the magnitude with one increment: as -(x + up) is ~x + ~up, a
  // negative sum inverts both.
  wire is_negative_s3 = total_s3[58];
  wire increment_s3 = (normal_by1_s3[0] & (normal_sticky1_s3 | normal_by1_s3[1])) ^ is_negative_s3;
  wire [23:0] magnitude_s3 = normal_by1_s3[24:1] ^ {24{is_negative_s3}};

  // ---- Stage 4 ----
  reg total_bit58_s4;
  reg normal_shift32_s4;
  reg normal_shift16_s4;
  reg normal_shift8_s4;
  reg normal_shift4_s4;
  reg normal_shift2_s4;
  reg normal_shift1_s4;
  reg increment_s4;
  reg [23:0] magnitude_s4;
  always @(posedge clk) begin
    if (advance) begin
      total_bit58_s4 <= total_s3[58];
      normal_shift32_s4 <= normal_shift32_s3;
      normal_shift16_s4 <= normal_shift16_s3;
      normal_shift8_s4 <= normal_shift8_s3;
      normal_shift4_s4 <= normal_shift4_s3;
      normal_shift2_s4 <= normal_shift2_s3;
      normal_shift1_s4 <= normal_shift1_s3;
      increment_s4 <= increment_s3;
      magnitude_s4 <= magnitude_s3;
    end
  end

  wire [7:0] result_exponent_s4 = EXPONENT_OFFSET -
      {2'd0, normal_shift32_s4, normal_shift16_s4, normal_shift8_s4, normal_shift4_s4,
      normal_shift2_s4, normal_shift1_s4};
  wire [7:0] unrounded_field_s4 = result_exponent_s4 & {8{magnitude_s4[23]}};
  wire into_high_s4 = (&magnitude_s4[13:0]) & increment_s4;
  wire into_field_s4 = (&magnitude_s4[22:14]) & into_high_s4;
  wire [13:0] rounded_low_s4 = magnitude_s4[13:0] + {13'd0, increment_s4};
  wire [8:0] rounded_high_s4 = magnitude_s4[22:14] + {8'd0, into_high_s4};
  wire [7:0] raised_field_s4 = unrounded_field_s4 + 8'd1;
  wire [7:0] rounded_field_s4 = into_field_s4 ? raised_field_s4 : unrounded_field_s4;
  wire is_huge_s4 = &unrounded_field_s4;
  wire overflow_s4 = is_huge_s4 | ((&unrounded_field_s4[7:1]) & into_field_s4);
  wire is_nan_s4 = nan_s4 | run_too_long_s4;
  assign data_s4 = {total_bit58_s4 & ~is_nan_s4, rounded_field_s4 | {8{is_nan_s4 | is_huge_s4}},
      (rounded_high_s4[8] & ~(is_nan_s4 | is_huge_s4)) | is_nan_s4,
      {rounded_high_s4[7:0], rounded_low_s4} & {22{~(is_nan_s4 | is_huge_s4)}}};
  assign flags_s4 = {4'd0, run_too_long_s4, overflow_s4 & ~is_nan_s4 & total_bit58_s4,
      overflow_s4 & ~is_nan_s4 & ~total_bit58_s4, is_nan_s4};

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, normal_by1_s3[25]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
