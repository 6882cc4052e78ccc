// quant_mxfp4_s8_m4_stages4_code: a block's largest magnitude over the largest element, rounded to
// a scale
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of quant_mxfp4_s8_m4_stages4; see quant_mxfp4_s8_m4_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module quant_mxfp4_s8_m4_stages4_code (
  input  wire         clk,          // clock
  input  wire         advance,      // the pipeline moves on this edge
  input  wire [511:0] values,       // 32 x 16 bits: BF16 values
  output wire [7:0]   code_s2,      // the scale's exponent + 127
  output wire [3:0]   fraction_s2,  // the fraction of the scale's significand
  output wire         is_nan_s2,    // the block has a NaN or an infinity
  output wire         is_zero_s1    // the block is all zero
);

  localparam integer BLOCK_SIZE = 32;  // elements in a block
  localparam [3:0] LARGEST = 4'd3;     // the significand of the largest element
  localparam [8:0] EMAX = 9'd2;        // the exponent of the largest element

  reg [31:0] magnitude_bit0;
  reg [31:0] magnitude_bit1;
  reg [31:0] magnitude_bit2;
  reg [31:0] magnitude_bit3;
  reg [31:0] magnitude_bit4;
  reg [31:0] magnitude_bit5;
  reg [31:0] magnitude_bit6;
  reg [31:0] magnitude_bit7;
  reg [31:0] magnitude_bit8;
  reg [31:0] magnitude_bit9;
  reg [31:0] magnitude_bit10;
  reg [31:0] magnitude_bit11;
  reg [31:0] magnitude_bit12;
  reg [31:0] magnitude_bit13;
  reg [31:0] magnitude_bit14;
  always @* begin : each_magnitude_bit0
    integer item;
    for (item = 0; item < BLOCK_SIZE; item = item + 1) begin
      magnitude_bit0[item] = values[item*16];
      magnitude_bit1[item] = values[item*16 + 1];
      magnitude_bit2[item] = values[item*16 + 2];
      magnitude_bit3[item] = values[item*16 + 3];
      magnitude_bit4[item] = values[item*16 + 4];
      magnitude_bit5[item] = values[item*16 + 5];
      magnitude_bit6[item] = values[item*16 + 6];
      magnitude_bit7[item] = values[item*16 + 7];
      magnitude_bit8[item] = values[item*16 + 8];
      magnitude_bit9[item] = values[item*16 + 9];
      magnitude_bit10[item] = values[item*16 + 10];
      magnitude_bit11[item] = values[item*16 + 11];
      magnitude_bit12[item] = values[item*16 + 12];
      magnitude_bit13[item] = values[item*16 + 13];
      magnitude_bit14[item] = values[item*16 + 14];
    end
  end

  // Find the greatest a bit at a time, from the top: racingN marks the values that equal it down to
  // bit N.
  wire greatest14 = |magnitude_bit14;
  wire [31:0] racing14 = magnitude_bit14 | {32{~greatest14}};
  wire greatest13 = |(racing14 & magnitude_bit13);
  wire [31:0] racing13 = racing14 & (magnitude_bit13 | {32{~greatest13}});
  wire greatest12 = |(racing13 & magnitude_bit12);
  wire [31:0] racing12 = racing13 & (magnitude_bit12 | {32{~greatest12}});
  wire greatest11 = |(racing12 & magnitude_bit11);
  wire [31:0] racing11 = racing12 & (magnitude_bit11 | {32{~greatest11}});
  wire greatest10 = |(racing11 & magnitude_bit10);
  wire [31:0] racing10 = racing11 & (magnitude_bit10 | {32{~greatest10}});
  wire greatest9 = |(racing10 & magnitude_bit9);
  wire [31:0] racing9 = racing10 & (magnitude_bit9 | {32{~greatest9}});
  wire greatest8 = |(racing9 & magnitude_bit8);
  wire [31:0] racing8 = racing9 & (magnitude_bit8 | {32{~greatest8}});
  wire greatest7 = |(racing8 & magnitude_bit7);
  wire [31:0] racing7 = racing8 & (magnitude_bit7 | {32{~greatest7}});
  wire greatest6 = |(racing7 & magnitude_bit6);
  wire [31:0] racing6 = racing7 & (magnitude_bit6 | {32{~greatest6}});

  // ---- Stage 1 ----
  reg [31:0] magnitude_bit0_s1;
  reg [31:0] magnitude_bit1_s1;
  reg [31:0] magnitude_bit2_s1;
  reg [31:0] magnitude_bit3_s1;
  reg [31:0] magnitude_bit4_s1;
  reg [31:0] magnitude_bit5_s1;
  reg greatest14_s1;
  reg greatest13_s1;
  reg greatest12_s1;
  reg greatest11_s1;
  reg greatest10_s1;
  reg greatest9_s1;
  reg greatest8_s1;
  reg greatest7_s1;
  reg greatest6_s1;
  reg [31:0] racing6_s1;
  always @(posedge clk) begin
    if (advance) begin
      magnitude_bit0_s1 <= magnitude_bit0;
      magnitude_bit1_s1 <= magnitude_bit1;
      magnitude_bit2_s1 <= magnitude_bit2;
      magnitude_bit3_s1 <= magnitude_bit3;
      magnitude_bit4_s1 <= magnitude_bit4;
      magnitude_bit5_s1 <= magnitude_bit5;
      greatest14_s1 <= greatest14;
      greatest13_s1 <= greatest13;
      greatest12_s1 <= greatest12;
      greatest11_s1 <= greatest11;
      greatest10_s1 <= greatest10;
      greatest9_s1 <= greatest9;
      greatest8_s1 <= greatest8;
      greatest7_s1 <= greatest7;
      greatest6_s1 <= greatest6;
      racing6_s1 <= racing6;
    end
  end

  wire greatest5_s1 = |(racing6_s1 & magnitude_bit5_s1);
  wire [31:0] racing5_s1 = racing6_s1 & (magnitude_bit5_s1 | {32{~greatest5_s1}});
  wire greatest4_s1 = |(racing5_s1 & magnitude_bit4_s1);
  wire [31:0] racing4_s1 = racing5_s1 & (magnitude_bit4_s1 | {32{~greatest4_s1}});
  wire greatest3_s1 = |(racing4_s1 & magnitude_bit3_s1);
  wire [31:0] racing3_s1 = racing4_s1 & (magnitude_bit3_s1 | {32{~greatest3_s1}});
  wire greatest2_s1 = |(racing3_s1 & magnitude_bit2_s1);
  wire [31:0] racing2_s1 = racing3_s1 & (magnitude_bit2_s1 | {32{~greatest2_s1}});
  wire greatest1_s1 = |(racing2_s1 & magnitude_bit1_s1);
  wire [31:0] racing1_s1 = racing2_s1 & (magnitude_bit1_s1 | {32{~greatest1_s1}});
  wire greatest0_s1 = |(racing1_s1 & magnitude_bit0_s1);
  wire [14:0] greatest_s1 = {greatest14_s1, greatest13_s1, greatest12_s1, greatest11_s1,
      greatest10_s1, greatest9_s1, greatest8_s1, greatest7_s1, greatest6_s1, greatest5_s1,
      greatest4_s1, greatest3_s1, greatest2_s1, greatest1_s1, greatest0_s1};

  // A subnormal is taken as exponent 0.
  wire [7:0] significand_s1 = (|greatest_s1[14:7]) ? {1'b1, greatest_s1[6:0]} :
      {greatest_s1[6:0], 1'b0};

  // Long division: the divisor is taken from the remainder wherever it fits.
  wire [2:0] trial0_s1 = {1'b0, significand_s1[7:6]} - LARGEST[2:0];
  wire [1:0] remainder0_s1 = trial0_s1[2] ? significand_s1[7:6] : trial0_s1[1:0];
  wire [3:0] trial1_s1 = {1'b0, remainder0_s1, significand_s1[5]} - LARGEST;
  wire [1:0] remainder1_s1 = trial1_s1[3] ? {remainder0_s1[0], significand_s1[5]} : trial1_s1[1:0];
  wire [3:0] trial2_s1 = {1'b0, remainder1_s1, significand_s1[4]} - LARGEST;
  wire [1:0] remainder2_s1 = trial2_s1[3] ? {remainder1_s1[0], significand_s1[4]} : trial2_s1[1:0];
  assign is_zero_s1 = ~(|greatest_s1);

  // ---- Stage 2 ----
  reg [14:7] greatest_s2;
  reg [3:0] significand_s2;
  reg trial0_bit2_s2;
  reg trial1_bit3_s2;
  reg trial2_bit3_s2;
  reg [1:0] remainder2_s2;
  always @(posedge clk) begin
    if (advance) begin
      greatest_s2 <= greatest_s1[14:7];
      significand_s2 <= significand_s1[3:0];
      trial0_bit2_s2 <= trial0_s1[2];
      trial1_bit3_s2 <= trial1_s1[3];
      trial2_bit3_s2 <= trial2_s1[3];
      remainder2_s2 <= remainder2_s1;
    end
  end

  wire [3:0] trial3_s2 = {1'b0, remainder2_s2, significand_s2[3]} - LARGEST;
  wire [1:0] remainder3_s2 = trial3_s2[3] ? {remainder2_s2[0], significand_s2[3]} : trial3_s2[1:0];
  wire [3:0] trial4_s2 = {1'b0, remainder3_s2, significand_s2[2]} - LARGEST;
  wire [1:0] remainder4_s2 = trial4_s2[3] ? {remainder3_s2[0], significand_s2[2]} : trial4_s2[1:0];
  wire [3:0] trial5_s2 = {1'b0, remainder4_s2, significand_s2[1]} - LARGEST;
  wire [1:0] remainder5_s2 = trial5_s2[3] ? {remainder4_s2[0], significand_s2[1]} : trial5_s2[1:0];
  wire [3:0] trial6_s2 = {1'b0, remainder5_s2, significand_s2[0]} - LARGEST;
  wire [1:0] remainder6_s2 = trial6_s2[3] ? {remainder5_s2[0], significand_s2[0]} : trial6_s2[1:0];

  // A quotient below 1 moves up a place.
  wire [6:0] quotient_s2 = {~trial0_bit2_s2, ~trial1_bit3_s2, ~trial2_bit3_s2, ~trial3_s2[3],
      ~trial4_s2[3], ~trial5_s2[3], ~trial6_s2[3]};
  wire [5:0] quotient_significand_s2 = quotient_s2[6] ? quotient_s2[6:1] : quotient_s2[5:0];
  wire is_inexact_s2 = (|remainder6_s2) | (quotient_s2[6] & quotient_s2[0]);
  wire [8:0] quotient_exponent_s2 = {1'b0, greatest_s2} - EMAX - {8'd0, ~quotient_s2[6]};
  wire round_up_s2 = quotient_significand_s2[0] & (is_inexact_s2 | quotient_significand_s2[1]);

  // A scale below 2^-127 becomes 2^-127.
  wire [11:0] rounded_s2 = {quotient_exponent_s2[7:0], quotient_significand_s2[4:1]} +
      {11'd0, round_up_s2};
  wire [11:0] floored_s2 = rounded_s2 & {12{~quotient_exponent_s2[8]}};
  assign code_s2 = floored_s2[11:4];
  assign fraction_s2 = floored_s2[3:0];
  assign is_nan_s2 = &greatest_s2;

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, values[15], values[31], values[47], values[63], values[79], values[95],
      values[111], values[127], values[143], values[159], values[175], values[191], values[207],
      values[223], values[239], values[255], values[271], values[287], values[303], values[319],
      values[335], values[351], values[367], values[383], values[399], values[415], values[431],
      values[447], values[463], values[479], values[495], values[511], trial1_s1[2], trial2_s1[2],
      trial3_s2[2], trial4_s2[2], trial5_s2[2], trial6_s2[2], quotient_significand_s2[5]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
