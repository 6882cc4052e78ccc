// mac_nvfp4_exact_stages4: multiplies and accumulates a run of MX block pairs
//
// A run is the beats up to one with in_last. out_data is the sum, over a run, of A's scale times
// B's scale times the dot product of their elements. The next run may start at once.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Latency: 4 clocks, at one beat a clock. Define MXHW_ASSERTIONS to check the rules at the ports in
// simulation.
//
//   format            nvfp4
//   format-b          nvfp4
//   block-size        16
//   scale-bits        8
//   scale-bits-b      8
//   scale-mantissa    0
//   scale-mantissa-b  0
//   scale-nan         false
//   acc               exact
//   max-blocks        1024
//   scale-adapter     none
//   stages            4
//
// Made by: mxhw gen mac --format nvfp4 --acc exact --stages 4 --name mac_nvfp4_exact_stages4 -o DIR
// This Verilog is yours, to use under any terms.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_nvfp4_exact_stages4 (
  input  wire        clk,        // clock
  input  wire        rst_n,      // asynchronous reset, active low
  input  wire        in_valid,   // an input beat is offered
  output wire        in_ready,   // an offered beat is accepted on this edge
  output wire        out_valid,  // an output beat is offered
  input  wire        out_ready,  // an offered result is taken on this edge
  input  wire [63:0] a_elems,    // 16 x 4 bits: nvfp4 elements
  input  wire [7:0]  a_scale,    // E4M3 scale; bit 7 is not used
  input  wire [63:0] b_elems,    // 16 x 4 bits: nvfp4 elements
  input  wire [7:0]  b_scale,    // E4M3 scale; bit 7 is not used
  input  wire        in_last,    // the last beat of a run
  output wire [31:0] out_data,   // a run's sum, in FP32
  output wire [7:0]  out_flags   // 0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5 clamped
                                 // down
);

  localparam integer BLOCK_SIZE = 16;  // elements in a block

  genvar i;

  reg too_long_s3;  // the run has more beats than MAX_BLOCKS
  reg [3:0] valid;  // bit n: stage n + 1 holds a result
  wire step;        // the accumulators take a beat on this edge

  // Every stage moves at once, unless a result is waiting to be taken.
  wire advance = ~out_valid | out_ready;

  wire [47:0] a_decode_binade_one_hot;
  wire [15:0] a_decode_sign;
  wire [31:0] a_decode_significand;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_a_decode
      mac_nvfp4_exact_stages4_decode u_a_decode (
        .code(a_elems[i*4 +: 4]),
        .binade_one_hot(a_decode_binade_one_hot[i*3 +: 3]),
        .sign(a_decode_sign[i]),
        .significand(a_decode_significand[i*2 +: 2])
      );
    end
  endgenerate

  wire [3:0] a_scaler_exponent;
  wire [2:0] a_scaler_fraction;
  wire a_scaler_leading;
  wire a_scaler_nan;
  mac_nvfp4_exact_stages4_scaler u_a_scaler (
    .stored(a_scale),
    .exponent(a_scaler_exponent),
    .fraction(a_scaler_fraction),
    .leading(a_scaler_leading),
    .nan(a_scaler_nan)
  );

  wire [47:0] b_decode_binade_one_hot;
  wire [15:0] b_decode_sign;
  wire [31:0] b_decode_significand;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_b_decode
      mac_nvfp4_exact_stages4_decode u_b_decode (
        .code(b_elems[i*4 +: 4]),
        .binade_one_hot(b_decode_binade_one_hot[i*3 +: 3]),
        .sign(b_decode_sign[i]),
        .significand(b_decode_significand[i*2 +: 2])
      );
    end
  endgenerate

  wire [3:0] b_scaler_exponent;
  wire [2:0] b_scaler_fraction;
  wire b_scaler_leading;
  wire b_scaler_nan;
  mac_nvfp4_exact_stages4_scaler u_b_scaler (
    .stored(b_scale),
    .exponent(b_scaler_exponent),
    .fraction(b_scaler_fraction),
    .leading(b_scaler_leading),
    .nan(b_scaler_nan)
  );

  wire [127:0] lane_product;
  wire [15:0] lane_negative;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_lane
      mac_nvfp4_exact_stages4_lane u_lane (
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

  wire [12:0] tree_sum;
  mac_nvfp4_exact_stages4_tree u_tree (
    .product(lane_product),
    .negative(lane_negative),
    .sum(tree_sum)
  );

  // ---- Stage 1 ----
  reg [12:0] tree_sum_s1;
  always @(posedge clk) begin
    if (advance) begin
      tree_sum_s1 <= tree_sum;
    end
  end

  wire sequencer_first_s2;
  wire sequencer_too_long_s2;
  wire sequencer_emits;
  wire sequencer_steps_s2;
  mac_nvfp4_exact_stages4_sequencer u_sequencer (
    .clk(clk),
    .rst_n(rst_n),
    .advance(advance),
    .in_valid(in_valid),
    .in_last(in_last),
    .first_s2(sequencer_first_s2),
    .too_long_s2(sequencer_too_long_s2),
    .emits(sequencer_emits),
    .steps_s2(sequencer_steps_s2)
  );

  wire [20:0] weigh_weighed_s2;
  mac_nvfp4_exact_stages4_weigh u_weigh (
    .clk(clk),
    .advance(advance),
    .a_leading(a_scaler_leading),
    .a_fraction(a_scaler_fraction),
    .b_leading(b_scaler_leading),
    .b_fraction(b_scaler_fraction),
    .sum_s1(tree_sum_s1),
    .weighed_s2(weigh_weighed_s2)
  );

  always @(posedge clk) begin
    if (advance) begin
      too_long_s3 <= sequencer_too_long_s2;
    end
  end

  // ---- Stage 4 ----
  reg too_long_s4;
  always @(posedge clk) begin
    if (advance) begin
      too_long_s4 <= too_long_s3;
    end
  end

  wire accumulate_nan_s4;
  wire [58:0] accumulate_total_s3;
  mac_nvfp4_exact_stages4_accumulate u_accumulate (
    .clk(clk),
    .advance(advance),
    .step(step),
    .sum_s2(weigh_weighed_s2),
    .a_exponent(a_scaler_exponent),
    .b_exponent(b_scaler_exponent),
    .in_nan(a_scaler_nan | b_scaler_nan),
    .first_s2(sequencer_first_s2),
    .nan_s4(accumulate_nan_s4),
    .total_s3(accumulate_total_s3)
  );

  mac_nvfp4_exact_stages4_read_out u_read_out (
    .clk(clk),
    .advance(advance),
    .nan_s4(accumulate_nan_s4),
    .total_s3(accumulate_total_s3),
    .run_too_long_s4(too_long_s4),
    .data_s4(out_data),
    .flags_s4(out_flags)
  );

  // ---- Handshake ----
  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      valid <= 4'd0;
    end else if (advance) begin
      valid <= {valid[2:0], sequencer_emits};
    end
  end

  assign in_ready = rst_n & advance;
  assign out_valid = valid[3];
  assign step = advance & sequencer_steps_s2;

`ifdef MXHW_ASSERTIONS
  // On each stream an offered beat stays, unchanged, until it is taken.
  wire [144:0] in_beat = {a_elems, a_scale, b_elems, b_scale, in_last};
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

  reg [144:0] in_beat_before;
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
