// quant_mxfp4_s8_stages4: quantises a block of floats to MX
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
//   scale-mantissa    0
//   scale-nan         false
//   scale-rule        floor
//   rounding          ties-even
//   overflow          saturate
//   in-type           bf16
//   stages            4
//
// Made by: mxhw gen quant --stages 4 --name quant_mxfp4_s8_stages4 -o DIR
// This Verilog is yours, to use under any terms.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module quant_mxfp4_s8_stages4 (
  input  wire         clk,        // clock
  input  wire         rst_n,      // asynchronous reset, active low
  input  wire         in_valid,   // an input beat is offered
  output wire         in_ready,   // an offered beat is accepted on this edge
  output wire         out_valid,  // an output beat is offered
  input  wire         out_ready,  // an offered result is taken on this edge
  input  wire [511:0] in_data,    // 32 x 16 bits: BF16 values
  output reg  [127:0] out_elems,  // 32 x 4 bits: mxfp4 elements
  output reg  [7:0]   out_scale,  // E8M0 scale code
  output wire [7:0]   out_flags   // 0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5 clamped
                                  // down
);

  localparam [8:0] ORIGIN_OFFSET = 9'd1;  // the elements' bias, less any that the scale's exponent
                                          // lacks
  localparam integer BLOCK_SIZE = 32;     // elements in a block

  genvar i;

  reg [3:0] valid;  // bit n: stage n + 1 holds a result

  // Every stage moves at once, unless a result is waiting to be taken.
  wire advance = ~out_valid | out_ready;

  // ---- Stage 1 ----
  reg [511:0] in_data_s1;
  always @(posedge clk) begin
    if (advance) begin
      in_data_s1 <= in_data;
    end
  end

  // ---- Stage 2 ----
  reg [511:0] in_data_s2;
  always @(posedge clk) begin
    if (advance) begin
      in_data_s2 <= in_data_s1;
    end
  end

  wire [7:0] code_code_s2;
  wire code_is_nan_s2;
  quant_mxfp4_s8_stages4_code u_code (
    .clk(clk),
    .advance(advance),
    .values(in_data),
    .code_s2(code_code_s2),
    .is_nan_s2(code_is_nan_s2)
  );

  wire [8:0] origin_s2 = {1'b0, code_code_s2} - ORIGIN_OFFSET;

  // ---- Stage 3 ----
  reg [511:0] in_data_s3;
  reg [7:0] code_code_s3;
  reg code_is_nan_s3;
  always @(posedge clk) begin
    if (advance) begin
      in_data_s3 <= in_data_s2;
      code_code_s3 <= code_code_s2;
      code_is_nan_s3 <= code_is_nan_s2;
    end
  end

  wire [127:0] lane_element_s3;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_lane
      quant_mxfp4_s8_stages4_lane u_lane (
        .clk(clk),
        .advance(advance),
        .value_s3(in_data_s3[i*16 +: 16]),
        .origin_s2(origin_s2),
        .block_is_nan_s3(code_is_nan_s3),
        .element_s3(lane_element_s3[i*4 +: 4])
      );
    end
  endgenerate

  wire [7:0] scale_s3 = code_code_s3 | {8{code_is_nan_s3}};

  // ---- Stage 4 ----
  reg code_is_nan_s4;
  always @(posedge clk) begin
    if (advance) begin
      code_is_nan_s4 <= code_is_nan_s3;
      out_elems <= lane_element_s3;
      out_scale <= scale_s3;
    end
  end

  assign out_flags = {7'd0, code_is_nan_s4};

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

  reg [511:0] in_beat_before;
  reg [143:0] out_beat_before;
  always @(posedge clk) begin
    in_beat_before <= in_data;
    out_beat_before <= out_beat;
  end

  always @(posedge clk or negedge rst_n) begin
    if (rst_n & (in_waited & ~in_valid)) begin
      $display("ASSERTION FAILED in %m: in_valid fell before its beat was taken");
      $stop;
    end
    if (rst_n & (in_waited & in_valid & (in_data != in_beat_before))) begin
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
