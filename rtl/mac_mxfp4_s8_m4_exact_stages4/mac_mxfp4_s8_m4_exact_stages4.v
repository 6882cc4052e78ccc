// mac_mxfp4_s8_m4_exact_stages4: multiplies and accumulates a run of MX block pairs
//
// A run is the beats up to one with in_last. out_data is the sum, over a run, of A's scale times
// B's scale times the dot product of their elements. The next run may start at once.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Latency: 4 clocks, at one beat a clock. Define MXHW_ASSERTIONS to check the rules at the ports in
// simulation.
//
//   format            mxfp4
//   format-b          mxfp4
//   block-size        32
//   scale-bits        8
//   scale-bits-b      8
//   scale-mantissa    4
//   scale-mantissa-b  4
//   scale-nan         false
//   acc               exact
//   max-blocks        1024
//   scale-adapter     none
//   stages            4
//
// Made by: mxhw gen mac --scale-mantissa 4 --acc exact --stages 4 --name mac_mxfp4_s8_m4_exact_stages4 -o DIR
// This Verilog is yours, to use under any terms.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_mxfp4_s8_m4_exact_stages4 (
  input  wire         clk,        // clock
  input  wire         rst_n,      // asynchronous reset, active low
  input  wire         in_valid,   // an input beat is offered
  output wire         in_ready,   // an offered beat is accepted on this edge
  output wire         out_valid,  // an output beat is offered
  input  wire         out_ready,  // an offered result is taken on this edge
  input  wire [127:0] a_elems,    // 32 x 4 bits: mxfp4 elements
  input  wire [7:0]   a_scale,    // E4M4 scale: {code less the base, fraction}
  input  wire [7:0]   a_base,     // the E8M0 code of field 0
  input  wire [127:0] b_elems,    // 32 x 4 bits: mxfp4 elements
  input  wire [7:0]   b_scale,    // E4M4 scale: {code less the base, fraction}
  input  wire [7:0]   b_base,     // the E8M0 code of field 0
  input  wire         in_last,    // the last beat of a run
  output wire [31:0]  out_data,   // a run's sum, in FP32
  output wire [7:0]   out_flags   // 0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5 clamped
                                  // down
);

  localparam integer BLOCK_SIZE = 32;  // elements in a block

  genvar i;

  reg too_long_s3;         // the run has more beats than MAX_BLOCKS
  reg [8:0] run_bases_s3;  // the sum of the two bases
  reg [3:0] valid;         // bit n: stage n + 1 holds a result
  wire step;               // the accumulators take a beat on this edge

  // Every stage moves at once, unless a result is waiting to be taken.
  wire advance = ~out_valid | out_ready;
  wire [8:0] bases = {1'b0, a_base} + {1'b0, b_base};

  wire [95:0] a_decode_binade_one_hot;
  wire [31:0] a_decode_sign;
  wire [63:0] a_decode_significand;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_a_decode
      mac_mxfp4_s8_m4_exact_stages4_decode u_a_decode (
        .code(a_elems[i*4 +: 4]),
        .binade_one_hot(a_decode_binade_one_hot[i*3 +: 3]),
        .sign(a_decode_sign[i]),
        .significand(a_decode_significand[i*2 +: 2])
      );
    end
  endgenerate

  wire [95:0] b_decode_binade_one_hot;
  wire [31:0] b_decode_sign;
  wire [63:0] b_decode_significand;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_b_decode
      mac_mxfp4_s8_m4_exact_stages4_decode u_b_decode (
        .code(b_elems[i*4 +: 4]),
        .binade_one_hot(b_decode_binade_one_hot[i*3 +: 3]),
        .sign(b_decode_sign[i]),
        .significand(b_decode_significand[i*2 +: 2])
      );
    end
  endgenerate

  wire [255:0] lane_product;
  wire [31:0] lane_negative;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_lane
      mac_mxfp4_s8_m4_exact_stages4_lane u_lane (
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
  mac_mxfp4_s8_m4_exact_stages4_tree u_tree (
    .product(lane_product),
    .negative(lane_negative),
    .sum(tree_sum)
  );

  // ---- Stage 1 ----
  reg [8:0] bases_s1;
  reg [13:0] tree_sum_s1;
  always @(posedge clk) begin
    if (advance) begin
      bases_s1 <= bases;
      tree_sum_s1 <= tree_sum;
    end
  end

  // ---- Stage 2 ----
  reg [8:0] bases_s2;
  always @(posedge clk) begin
    if (advance) begin
      bases_s2 <= bases_s1;
    end
  end

  wire sequencer_first_s2;
  wire sequencer_too_long_s2;
  wire sequencer_emits;
  wire sequencer_steps_s2;
  mac_mxfp4_s8_m4_exact_stages4_sequencer u_sequencer (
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

  wire [23:0] weigh_weighed_s2;
  mac_mxfp4_s8_m4_exact_stages4_weigh u_weigh (
    .clk(clk),
    .advance(advance),
    .a_fraction(a_scale[3:0]),
    .b_fraction(b_scale[3:0]),
    .sum_s1(tree_sum_s1),
    .weighed_s2(weigh_weighed_s2)
  );

  always @(posedge clk) begin
    if (advance) begin
      too_long_s3 <= sequencer_too_long_s2;
      run_bases_s3 <= bases_s2;
    end
  end

  wire [63:0] accumulate_total_s3;
  mac_mxfp4_s8_m4_exact_stages4_accumulate u_accumulate (
    .clk(clk),
    .advance(advance),
    .step(step),
    .sum_s2(weigh_weighed_s2),
    .a_exponent(a_scale[7:4]),
    .b_exponent(b_scale[7:4]),
    .first_s2(sequencer_first_s2),
    .total_s3(accumulate_total_s3)
  );

  // ---- Stage 4 ----
  reg too_long_s4;
  always @(posedge clk) begin
    if (advance) begin
      too_long_s4 <= too_long_s3;
    end
  end

  mac_mxfp4_s8_m4_exact_stages4_read_out u_read_out (
    .clk(clk),
    .advance(advance),
    .total_s3(accumulate_total_s3),
    .run_too_long_s4(too_long_s4),
    .bases_s3(run_bases_s3),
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
  wire [288:0] in_beat = {a_elems, a_scale, a_base, b_elems, b_scale, b_base, in_last};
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

  reg [288:0] in_beat_before;
  reg [39:0] out_beat_before;
  always @(posedge clk) begin
    in_beat_before <= in_beat;
    out_beat_before <= out_beat;
  end

  // Some inputs are equal on every beat of a run.
  wire beat_is_accepted = in_valid & in_ready;

  reg run_has_begun;
  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      run_has_begun <= 1'b0;
    end else if (beat_is_accepted) begin
      run_has_begun <= ~in_last;
    end
  end

  reg [7:0] a_base_before;
  reg [7:0] b_base_before;
  always @(posedge clk) begin
    if (beat_is_accepted) begin
      a_base_before <= a_base;
      b_base_before <= b_base;
    end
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
    if (rst_n & (beat_is_accepted & run_has_begun & (a_base != a_base_before))) begin
      $display("ASSERTION FAILED in %m: a_base changed within a run");
      $stop;
    end
    if (rst_n & (beat_is_accepted & run_has_begun & (b_base != b_base_before))) begin
      $display("ASSERTION FAILED in %m: b_base changed within a run");
      $stop;
    end
  end
`endif

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
