// quant_mxfp4_s8_stages4_code: the E8M0 code that the scale rule gives a block's largest magnitude
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of quant_mxfp4_s8_stages4; see quant_mxfp4_s8_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module quant_mxfp4_s8_stages4_code (
  input  wire         clk,       // clock
  input  wire         advance,   // the pipeline moves on this edge
  input  wire [511:0] values,    // 32 x 16 bits: BF16 values
  output wire [7:0]   code_s2,   // the scale's exponent + 127
  output wire         is_nan_s2  // the block has a NaN or an infinity
);

  localparam integer BLOCK_SIZE = 32;  // elements in a block
  localparam [8:0] EMAX = 9'd2;        // the exponent of the largest element

  reg [31:0] exponent_bit0;
  reg [31:0] exponent_bit1;
  reg [31:0] exponent_bit2;
  reg [31:0] exponent_bit3;
  reg [31:0] exponent_bit4;
  reg [31:0] exponent_bit5;
  reg [31:0] exponent_bit6;
  reg [31:0] exponent_bit7;
  always @* begin : each_exponent_bit0
    integer item;
    for (item = 0; item < BLOCK_SIZE; item = item + 1) begin
      exponent_bit0[item] = values[item*16 + 7];
      exponent_bit1[item] = values[item*16 + 8];
      exponent_bit2[item] = values[item*16 + 9];
      exponent_bit3[item] = values[item*16 + 10];
      exponent_bit4[item] = values[item*16 + 11];
      exponent_bit5[item] = values[item*16 + 12];
      exponent_bit6[item] = values[item*16 + 13];
      exponent_bit7[item] = values[item*16 + 14];
    end
  end

  // Find the greatest a bit at a time, from the top: racingN marks the values that equal it down to
  // bit N.
  wire greatest7 = |exponent_bit7;
  wire [31:0] racing7 = exponent_bit7 | {32{~greatest7}};
  wire greatest6 = |(racing7 & exponent_bit6);
  wire [31:0] racing6 = racing7 & (exponent_bit6 | {32{~greatest6}});
  wire greatest5 = |(racing6 & exponent_bit5);
  wire [31:0] racing5 = racing6 & (exponent_bit5 | {32{~greatest5}});
  wire greatest4 = |(racing5 & exponent_bit4);
  wire [31:0] racing4 = racing5 & (exponent_bit4 | {32{~greatest4}});

  // ---- Stage 1 ----
  reg [31:0] exponent_bit0_s1;
  reg [31:0] exponent_bit1_s1;
  reg [31:0] exponent_bit2_s1;
  reg [31:0] exponent_bit3_s1;
  reg greatest7_s1;
  reg greatest6_s1;
  reg greatest5_s1;
  reg greatest4_s1;
  reg [31:0] racing4_s1;
  always @(posedge clk) begin
    if (advance) begin
      exponent_bit0_s1 <= exponent_bit0;
      exponent_bit1_s1 <= exponent_bit1;
      exponent_bit2_s1 <= exponent_bit2;
      exponent_bit3_s1 <= exponent_bit3;
      greatest7_s1 <= greatest7;
      greatest6_s1 <= greatest6;
      greatest5_s1 <= greatest5;
      greatest4_s1 <= greatest4;
      racing4_s1 <= racing4;
    end
  end

  wire greatest3_s1 = |(racing4_s1 & exponent_bit3_s1);
  wire [31:0] racing3_s1 = racing4_s1 & (exponent_bit3_s1 | {32{~greatest3_s1}});
  wire greatest2_s1 = |(racing3_s1 & exponent_bit2_s1);
  wire [31:0] racing2_s1 = racing3_s1 & (exponent_bit2_s1 | {32{~greatest2_s1}});
  wire greatest1_s1 = |(racing2_s1 & exponent_bit1_s1);
  wire [31:0] racing1_s1 = racing2_s1 & (exponent_bit1_s1 | {32{~greatest1_s1}});
  wire greatest0_s1 = |(racing1_s1 & exponent_bit0_s1);

  // ---- Stage 2 ----
  reg greatest7_s2;
  reg greatest6_s2;
  reg greatest5_s2;
  reg greatest4_s2;
  reg greatest3_s2;
  reg greatest2_s2;
  reg greatest1_s2;
  reg greatest0_s2;
  always @(posedge clk) begin
    if (advance) begin
      greatest7_s2 <= greatest7_s1;
      greatest6_s2 <= greatest6_s1;
      greatest5_s2 <= greatest5_s1;
      greatest4_s2 <= greatest4_s1;
      greatest3_s2 <= greatest3_s1;
      greatest2_s2 <= greatest2_s1;
      greatest1_s2 <= greatest1_s1;
      greatest0_s2 <= greatest0_s1;
    end
  end

  wire [7:0] greatest_s2 = {greatest7_s2, greatest6_s2, greatest5_s2, greatest4_s2, greatest3_s2,
      greatest2_s2, greatest1_s2, greatest0_s2};
  wire [8:0] unclamped_s2 = {1'b0, greatest_s2} - EMAX;
  assign code_s2 = unclamped_s2[8] ? 8'd0 : unclamped_s2[7:0];
  assign is_nan_s2 = &greatest_s2;

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, values[6:0], values[22:15], values[38:31], values[54:47],
      values[70:63], values[86:79], values[102:95], values[118:111], values[134:127],
      values[150:143], values[166:159], values[182:175], values[198:191], values[214:207],
      values[230:223], values[246:239], values[262:255], values[278:271], values[294:287],
      values[310:303], values[326:319], values[342:335], values[358:351], values[374:367],
      values[390:383], values[406:399], values[422:415], values[438:431], values[454:447],
      values[470:463], values[486:479], values[502:495], values[511]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
