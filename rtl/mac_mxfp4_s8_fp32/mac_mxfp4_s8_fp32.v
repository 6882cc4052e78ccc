// mac_mxfp4_s8_fp32: multiplies and accumulates a run of MX block pairs
//
// A run is the beats up to one with in_last. out_data is the sum, over a run, of A's scale times
// B's scale times the dot product of their elements. The next run may start at once.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Latency: 1 clock, at one beat a clock. Define MXHW_ASSERTIONS to check the rules at the ports in
// simulation.
//
//   format            mxfp4
//   format-b          mxfp4
//   block-size        32
//   scale-bits        8
//   scale-bits-b      8
//   scale-mantissa    0
//   scale-mantissa-b  0
//   scale-nan         false
//   acc               fp32
//   max-blocks        1024
//   scale-adapter     none
//   stages            1
//
// Made by: mxhw gen mac --name mac_mxfp4_s8_fp32 -o DIR
// This Verilog is yours, to use under any terms.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_mxfp4_s8_fp32 (
  input  wire         clk,        // clock
  input  wire         rst_n,      // asynchronous reset, active low
  input  wire         in_valid,   // an input beat is offered
  output wire         in_ready,   // an offered beat is accepted on this edge
  output wire         out_valid,  // an output beat is offered
  input  wire         out_ready,  // an offered result is taken on this edge
  input  wire [127:0] a_elems,    // 32 x 4 bits: mxfp4 elements
  input  wire [7:0]   a_scale,    // E8M0 scale code
  input  wire [127:0] b_elems,    // 32 x 4 bits: mxfp4 elements
  input  wire [7:0]   b_scale,    // E8M0 scale code
  input  wire         in_last,    // the last beat of a run
  output wire [31:0]  out_data,   // a run's sum, in FP32
  output wire [7:0]   out_flags   // 0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5 clamped
                                  // down
);

  localparam integer BLOCK_SIZE = 32;  // elements in a block

  genvar i;

  reg valid;  // stage 1 holds a result
  wire step;  // the accumulators take a beat on this edge

  // Every stage moves at once, unless a result is waiting to be taken.
  wire advance = ~out_valid | out_ready;

  wire sequencer_first;
  wire sequencer_emits;
  wire sequencer_steps;
  mac_mxfp4_s8_fp32_sequencer u_sequencer (
    .clk(clk),
    .rst_n(rst_n),
    .advance(advance),
    .in_valid(in_valid),
    .in_last(in_last),
    .first(sequencer_first),
    .emits(sequencer_emits),
    .steps(sequencer_steps)
  );

  wire [95:0] a_decode_binade_one_hot;
  wire [31:0] a_decode_sign;
  wire [63:0] a_decode_significand;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_a_decode
      mac_mxfp4_s8_fp32_decode u_a_decode (
        .code(a_elems[i*4 +: 4]),
        .binade_one_hot(a_decode_binade_one_hot[i*3 +: 3]),
        .sign(a_decode_sign[i]),
        .significand(a_decode_significand[i*2 +: 2])
      );
    end
  endgenerate

  wire [8:0] a_scaler_exponent;
  wire a_scaler_nan;
  mac_mxfp4_s8_fp32_a_scaler u_a_scaler (
    .stored(a_scale),
    .exponent(a_scaler_exponent),
    .nan(a_scaler_nan)
  );

  wire [95:0] b_decode_binade_one_hot;
  wire [31:0] b_decode_sign;
  wire [63:0] b_decode_significand;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_b_decode
      mac_mxfp4_s8_fp32_decode u_b_decode (
        .code(b_elems[i*4 +: 4]),
        .binade_one_hot(b_decode_binade_one_hot[i*3 +: 3]),
        .sign(b_decode_sign[i]),
        .significand(b_decode_significand[i*2 +: 2])
      );
    end
  endgenerate

  wire b_scaler_nan = &b_scale;

  wire [255:0] lane_product;
  wire [31:0] lane_negative;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_lane
      mac_mxfp4_s8_fp32_lane u_lane (
        .a_binade_one_hot(a_decode_binade_one_hot[i*3 +: 3]),
        .a_sign(a_decode_sign[i]),
        .a_significand(a_decode_significand[i*2 +: 2]),
        .b_binade_one_hot(b_decode_binade_one_hot[i*3 +: 3]),
        .b_sign(b_decode_sign[i]),
        .b_significand(b_decode_significand[i*2 +: 2]),
        .product(lane_product[i*8 +: 8]),
        .negative(lane_negative[i])
      );
    end
  endgenerate

  wire [13:0] tree_sum;
  mac_mxfp4_s8_fp32_tree u_tree (
    .product(lane_product),
    .negative(lane_negative),
    .sum(tree_sum)
  );

  wire accumulate_nan_s1;
  wire accumulate_neg_inf_s1;
  wire accumulate_pos_inf_s1;
  wire [31:0] accumulate_total_s1;
  mac_mxfp4_s8_fp32_accumulate u_accumulate (
    .clk(clk),
    .step(step),
    .sum(tree_sum),
    .a_exponent(a_scaler_exponent),
    .b_exponent(b_scale),
    .in_nan(a_scaler_nan | b_scaler_nan),
    .first(sequencer_first),
    .nan_s1(accumulate_nan_s1),
    .neg_inf_s1(accumulate_neg_inf_s1),
    .pos_inf_s1(accumulate_pos_inf_s1),
    .total_s1(accumulate_total_s1)
  );

  mac_mxfp4_s8_fp32_read_out u_read_out (
    .nan(accumulate_nan_s1),
    .neg_inf(accumulate_neg_inf_s1),
    .pos_inf(accumulate_pos_inf_s1),
    .total(accumulate_total_s1),
    .data(out_data),
    .flags(out_flags)
  );

  // ---- Handshake ----
  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      valid <= 1'b0;
    end else if (advance) begin
      valid <= sequencer_emits;
    end
  end

  assign in_ready = rst_n & advance;
  assign out_valid = valid;
  assign step = advance & sequencer_steps;

`ifdef MXHW_ASSERTIONS
  // On each stream an offered beat stays, unchanged, until it is taken.
  wire [272:0] in_beat = {a_elems, a_scale, b_elems, b_scale, in_last};
  wire [39:0] out_beat = {out_data, out_flags};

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

  reg [272:0] in_beat_before;
  reg [39:0] out_beat_before;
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
