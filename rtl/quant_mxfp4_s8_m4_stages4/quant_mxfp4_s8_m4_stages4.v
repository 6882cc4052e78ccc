// quant_mxfp4_s8_m4_stages4: quantises a block of floats to MX
//
// The block's largest magnitude sets its scale. out_elems[i] is then in_data[i] over the scale,
// taken exactly and rounded once. A block with a NaN or an infinity gets zero elements.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Latency: 4 clocks, at one beat a clock. Define MXHW_ASSERTIONS to check the rules at the ports in
// simulation.
//
//   format            mxfp4
//   block-size        32
//   scale-bits        8
//   scale-mantissa    4
//   scale-nan         false
//   scale-rule        floor
//   rounding          ties-even
//   overflow          saturate
//   in-type           bf16
//   stages            4
//
// Made by: mxhw gen quant --scale-mantissa 4 --stages 4 --name quant_mxfp4_s8_m4_stages4 -o DIR
// This Verilog is yours, to use under any terms.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module quant_mxfp4_s8_m4_stages4 (
  input  wire         clk,        // clock
  input  wire         rst_n,      // asynchronous reset, active low
  input  wire         in_valid,   // an input beat is offered
  output wire         in_ready,   // an offered beat is accepted on this edge
  output wire         out_valid,  // an output beat is offered
  input  wire         out_ready,  // an offered result is taken on this edge
  input  wire [511:0] in_data,    // 32 x 16 bits: BF16 values
  input  wire [7:0]   base,       // the E8M0 code of field 0
  output reg  [127:0] out_elems,  // 32 x 4 bits: mxfp4 elements
  output reg  [7:0]   out_scale,  // E4M4 scale: {code less the base, fraction}
  output wire [7:0]   out_flags   // 0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5 clamped
                                  // down
);

  localparam [7:0] GREATEST_BASE = 8'd239;  // above it, some field would have no finite code
  localparam [7:0] TOP_FIELD = 8'd15;       // the greatest exponent field of a finite scale
  localparam [8:0] ORIGIN_OFFSET = 9'd1;    // the elements' bias, less any that the scale's
                                            // exponent lacks
  localparam integer BLOCK_SIZE = 32;       // elements in a block

  genvar i;

  reg [3:0] valid;  // bit n: stage n + 1 holds a result

  // Every stage moves at once, unless a result is waiting to be taken.
  wire advance = ~out_valid | out_ready;

  // ---- Stage 1 ----
  reg [511:0] in_data_s1;
  reg [7:0] base_s1;
  always @(posedge clk) begin
    if (advance) begin
      in_data_s1 <= in_data;
      base_s1 <= base;
    end
  end

  // ---- Stage 2 ----
  wire code_is_zero_s1;
  reg [511:0] in_data_s2;
  reg [7:0] base_s2;
  reg code_is_zero_s2;
  always @(posedge clk) begin
    if (advance) begin
      in_data_s2 <= in_data_s1;
      base_s2 <= base_s1;
      code_is_zero_s2 <= code_is_zero_s1;
    end
  end

  wire [7:0] code_code_s2;
  wire [3:0] code_fraction_s2;
  wire code_is_nan_s2;
  quant_mxfp4_s8_m4_stages4_code u_code (
    .clk(clk),
    .advance(advance),
    .values(in_data),
    .code_s2(code_code_s2),
    .fraction_s2(code_fraction_s2),
    .is_nan_s2(code_is_nan_s2),
    .is_zero_s1(code_is_zero_s1)
  );

  wire [7:0] limited_base_s2 = (base_s2 > GREATEST_BASE) ? GREATEST_BASE : base_s2;

  // The field is the code less the base, clamped. A zero block or a NaN is never clamped.
  wire [8:0] offset_s2 = {1'b0, code_code_s2} - {1'b0, limited_base_s2};
  wire has_scale_s2 = ~(code_is_nan_s2 | code_is_zero_s2);
  wire [3:0] field_s2 = ((|offset_s2[7:4]) ? TOP_FIELD[3:0] : offset_s2[3:0]) &
      {4{has_scale_s2 & ~offset_s2[8]}};
  wire too_small_s2 = has_scale_s2 & offset_s2[8];
  wire too_large_s2 = has_scale_s2 & ~offset_s2[8] & (|offset_s2[7:4]);
  wire [7:0] top_code_s2 = limited_base_s2 + TOP_FIELD;
  wire [7:0] clamped_code_s2 = too_small_s2 ? limited_base_s2 : too_large_s2 ? top_code_s2 :
      code_code_s2;
  wire [3:0] clamped_fraction_s2 = (code_fraction_s2 & {4{~too_small_s2}}) | {4{too_large_s2}};

  // ---- Stage 3 ----
  reg code_is_nan_s3;
  reg [3:0] field_s3;
  reg too_small_s3;
  reg too_large_s3;
  reg [7:0] clamped_code_s3;
  reg [3:0] clamped_fraction_s3;
  always @(posedge clk) begin
    if (advance) begin
      code_is_nan_s3 <= code_is_nan_s2;
      field_s3 <= field_s2;
      too_small_s3 <= too_small_s2;
      too_large_s3 <= too_large_s2;
      clamped_code_s3 <= clamped_code_s2;
      clamped_fraction_s3 <= clamped_fraction_s2;
    end
  end

  wire [8:0] origin_s3 = {1'b0, clamped_code_s3} - ORIGIN_OFFSET;

  wire [127:0] lane_element_s3;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_lane
      quant_mxfp4_s8_m4_stages4_lane u_lane (
        .clk(clk),
        .advance(advance),
        .value_s2(in_data_s2[i*16 +: 16]),
        .origin_s3(origin_s3),
        .block_is_nan_s3(code_is_nan_s3),
        .scale_fraction_s2(clamped_fraction_s2),
        .element_s3(lane_element_s3[i*4 +: 4])
      );
    end
  endgenerate

  wire [7:0] scale_s3 = {field_s3, clamped_fraction_s3 & {4{~code_is_nan_s3}}};

  // ---- Stage 4 ----
  reg code_is_nan_s4;
  reg too_small_s4;
  reg too_large_s4;
  always @(posedge clk) begin
    if (advance) begin
      code_is_nan_s4 <= code_is_nan_s3;
      too_small_s4 <= too_small_s3;
      too_large_s4 <= too_large_s3;
      out_elems <= lane_element_s3;
      out_scale <= scale_s3;
    end
  end

  assign out_flags = {2'd0, too_large_s4, too_small_s4, 3'd0, code_is_nan_s4};

  // ---- Handshake ----
  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      valid <= 4'd0;
    end else if (advance) begin
      valid <= {valid[2:0], in_valid};
    end
  end

  assign in_ready = rst_n & advance;
  assign out_valid = valid[3];

`ifdef MXHW_ASSERTIONS
  // On each stream an offered beat stays, unchanged, until it is taken.
  wire [519:0] in_beat = {in_data, base};
  wire [143:0] out_beat = {out_elems, out_scale, out_flags};

  reg in_waited;
  reg out_waited;
  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      in_waited <= 1'b0;
      out_waited <= 1'b0;
    end else begin
      in_waited <= in_valid & ~in_ready;
      out_waited <= out_valid & ~out_ready;
    end
  end

  reg [519:0] in_beat_before;
  reg [143:0] out_beat_before;
  always @(posedge clk) begin
    in_beat_before <= in_beat;
    out_beat_before <= out_beat;
  end

  always @(posedge clk or negedge rst_n) begin
    if (rst_n & (in_waited & ~in_valid)) begin
      $display("ASSERTION FAILED in %m: in_valid fell before its beat was taken");
      $stop;
    end
    if (rst_n & (in_waited & in_valid & (in_beat != in_beat_before))) begin
      $display("ASSERTION FAILED in %m: an input beat changed before it was taken");
      $stop;
    end
    if (rst_n & (out_waited & ~out_valid)) begin
      $display("ASSERTION FAILED in %m: out_valid fell before its beat was taken");
      $stop;
    end
    if (rst_n & (out_waited & out_valid & (out_beat != out_beat_before))) begin
      $display("ASSERTION FAILED in %m: an output beat changed before it was taken");
      $stop;
    end
  end
`endif

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
