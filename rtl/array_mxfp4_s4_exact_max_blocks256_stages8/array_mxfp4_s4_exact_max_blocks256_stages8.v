// array_mxfp4_s4_exact_max_blocks256_stages8: an output-stationary tile of MX multiply-accumulate
// cells
//
// A run is the beats up to one with in_last. Over a run, cell (r, c) adds up the scaled dot
// products of A's block r and B's block c.
//
// The sums then leave in row-major order, in 4 beats. No input is accepted until the last of them
// has started down the pipeline.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Latency: 8 clocks, at one beat a clock. Define MXHW_ASSERTIONS to check the rules at the ports in
// simulation.
//
//   format            mxfp4
//   format-b          mxfp4
//   block-size        32
//   scale-bits        4
//   scale-bits-b      4
//   scale-mantissa    0
//   scale-mantissa-b  0
//   scale-nan         false
//   acc               exact
//   max-blocks        256
//   scale-adapter     none
//   stages            8
//   rows              2
//   cols              2
//   ports             1
//   interleave        1
//
// Made by: mxhw gen array --scale-bits 4 --acc exact --max-blocks 256 --stages 8 --name array_mxfp4_s4_exact_max_blocks256_stages8 -o DIR
// This Verilog is yours, to use under any terms.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module array_mxfp4_s4_exact_max_blocks256_stages8 (
  input  wire         clk,        // clock
  input  wire         rst_n,      // asynchronous reset, active low
  input  wire         in_valid,   // an input beat is offered
  output wire         in_ready,   // an offered beat is accepted on this edge
  output wire         out_valid,  // an output beat is offered
  input  wire         out_ready,  // an offered result is taken on this edge
  input  wire [255:0] a_elems,    // 64 x 4 bits: mxfp4 elements
  input  wire [7:0]   a_scale,    // 2 x 4 bits: scale code less the base
  input  wire [7:0]   a_base,     // the E8M0 code of field 0
  input  wire [255:0] b_elems,    // 64 x 4 bits: mxfp4 elements
  input  wire [7:0]   b_scale,    // 2 x 4 bits: scale code less the base
  input  wire [7:0]   b_base,     // the E8M0 code of field 0
  input  wire         in_last,    // the last beat of a run
  output wire [31:0]  out_data,   // a run's sum, in FP32
  output wire [7:0]   out_flags,  // 0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5 clamped
                                  // down
  output reg          out_last    // the last beat of results
);

  localparam integer ROWS = 2;   // blocks of A in a beat
  localparam integer COLS = 2;   // blocks of B in a beat
  localparam integer CELLS = 4;  // in row-major order

  genvar i;

  reg [1:0] group_s4;      // the group of cells whose results leave
  reg is_final_s4;         // this is the last beat of results
  reg too_long_s4;         // the run has more beats than MAX_BLOCKS
  reg [8:0] run_bases_s4;  // the sum of the two bases
  reg [7:0] valid;         // bit n: stage n + 1 holds a result
  wire step;               // the accumulators take a beat on this edge

  // Every stage moves at once, unless a result is waiting to be taken.
  wire advance = ~out_valid | out_ready;
  wire [8:0] bases = {1'b0, a_base} + {1'b0, b_base};

  wire [191:0] a_block_binade_one_hot;
  wire [63:0] a_block_sign;
  wire [127:0] a_block_significand;
  generate
    for (i = 0; i < ROWS; i = i + 1) begin : g_a_block
      array_mxfp4_s4_exact_max_blocks256_stages8_block u_a_block (
        .codes(a_elems[i*128 +: 128]),
        .binade_one_hot(a_block_binade_one_hot[i*96 +: 96]),
        .sign(a_block_sign[i*32 +: 32]),
        .significand(a_block_significand[i*64 +: 64])
      );
    end
  endgenerate

  wire [191:0] b_block_binade_one_hot;
  wire [63:0] b_block_sign;
  wire [127:0] b_block_significand;
  generate
    for (i = 0; i < COLS; i = i + 1) begin : g_b_block
      array_mxfp4_s4_exact_max_blocks256_stages8_block u_b_block (
        .codes(b_elems[i*128 +: 128]),
        .binade_one_hot(b_block_binade_one_hot[i*96 +: 96]),
        .sign(b_block_sign[i*32 +: 32]),
        .significand(b_block_significand[i*64 +: 64])
      );
    end
  endgenerate

  // ---- Stage 1 ----
  reg [7:0] a_scale_s1;
  reg [7:0] b_scale_s1;
  reg [8:0] bases_s1;
  always @(posedge clk) begin
    if (advance) begin
      a_scale_s1 <= a_scale;
      b_scale_s1 <= b_scale;
      bases_s1 <= bases;
    end
  end

  // ---- Stage 2 ----
  reg [7:0] a_scale_s2;
  reg [7:0] b_scale_s2;
  reg [8:0] bases_s2;
  always @(posedge clk) begin
    if (advance) begin
      a_scale_s2 <= a_scale_s1;
      b_scale_s2 <= b_scale_s1;
      bases_s2 <= bases_s1;
    end
  end

  // ---- Stage 3 ----
  reg [8:0] bases_s3;
  always @(posedge clk) begin
    if (advance) begin
      bases_s3 <= bases_s2;
    end
  end

  wire sequencer_first_s3;
  wire sequencer_beat_s3;
  wire [1:0] sequencer_group_s3;
  wire sequencer_ends_s3;
  wire sequencer_too_long_s3;
  wire sequencer_emits;
  wire sequencer_busy;
  wire sequencer_steps_s3;
  array_mxfp4_s4_exact_max_blocks256_stages8_sequencer u_sequencer (
    .clk(clk),
    .rst_n(rst_n),
    .advance(advance),
    .in_valid(in_valid),
    .in_last(in_last),
    .first_s3(sequencer_first_s3),
    .beat_s3(sequencer_beat_s3),
    .group_s3(sequencer_group_s3),
    .ends_s3(sequencer_ends_s3),
    .too_long_s3(sequencer_too_long_s3),
    .emits(sequencer_emits),
    .busy(sequencer_busy),
    .steps_s3(sequencer_steps_s3)
  );

  always @(posedge clk) begin
    if (advance) begin
      group_s4 <= sequencer_group_s3;
      is_final_s4 <= sequencer_ends_s3;
    end
  end

  always @(posedge clk) begin
    if (advance & sequencer_beat_s3) begin
      too_long_s4 <= sequencer_too_long_s3;
      run_bases_s4 <= bases_s3;
    end
  end

  wire [207:0] cell_total_s4;
  generate
    for (i = 0; i < CELLS; i = i + 1) begin : g_cell
      array_mxfp4_s4_exact_max_blocks256_stages8_cell u_cell (
        .clk(clk),
        .advance(advance),
        .step(step),
        .a_binade_one_hot(a_block_binade_one_hot[(i / COLS)*96 +: 96]),
        .a_sign(a_block_sign[(i / COLS)*32 +: 32]),
        .a_significand(a_block_significand[(i / COLS)*64 +: 64]),
        .a_scale_exponent_s2(a_scale_s2[(i / COLS)*4 +: 4]),
        .b_binade_one_hot(b_block_binade_one_hot[(i % COLS)*96 +: 96]),
        .b_sign(b_block_sign[(i % COLS)*32 +: 32]),
        .b_significand(b_block_significand[(i % COLS)*64 +: 64]),
        .b_scale_exponent_s2(b_scale_s2[(i % COLS)*4 +: 4]),
        .first_s3(sequencer_first_s3),
        .total_s4(cell_total_s4[i*52 +: 52])
      );
    end
  endgenerate

  wire [51:0] select_total_s4;
  array_mxfp4_s4_exact_max_blocks256_stages8_select u_select (
    .all_total(cell_total_s4),
    .group(group_s4),
    .total(select_total_s4)
  );

  // ---- Stage 5 ----
  reg is_final_s5;
  reg too_long_s5;
  reg [8:0] run_bases_s5;
  reg [51:0] select_total_s5;
  always @(posedge clk) begin
    if (advance) begin
      is_final_s5 <= is_final_s4;
      too_long_s5 <= too_long_s4;
      run_bases_s5 <= run_bases_s4;
      select_total_s5 <= select_total_s4;
    end
  end

  // ---- Stage 6 ----
  reg is_final_s6;
  reg too_long_s6;
  reg [8:0] run_bases_s6;
  reg [51:0] select_total_s6;
  always @(posedge clk) begin
    if (advance) begin
      is_final_s6 <= is_final_s5;
      too_long_s6 <= too_long_s5;
      run_bases_s6 <= run_bases_s5;
      select_total_s6 <= select_total_s5;
    end
  end

  // ---- Stage 7 ----
  reg is_final_s7;
  reg too_long_s7;
  always @(posedge clk) begin
    if (advance) begin
      is_final_s7 <= is_final_s6;
      too_long_s7 <= too_long_s6;
    end
  end

  // ---- Stage 8 ----
  reg too_long_s8;
  always @(posedge clk) begin
    if (advance) begin
      out_last <= is_final_s7;
      too_long_s8 <= too_long_s7;
    end
  end

  array_mxfp4_s4_exact_max_blocks256_stages8_read_out u_read_out (
    .clk(clk),
    .advance(advance),
    .total_s6(select_total_s6),
    .run_too_long_s8(too_long_s8),
    .bases_s6(run_bases_s6),
    .data_s8(out_data),
    .flags_s8(out_flags)
  );

  // ---- Handshake ----
  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      valid <= 8'd0;
    end else if (advance) begin
      valid <= {valid[6:0], sequencer_emits};
    end
  end

  assign in_ready = rst_n & advance & ~sequencer_busy;
  assign out_valid = valid[7];
  assign step = advance & sequencer_steps_s3;

`ifdef MXHW_ASSERTIONS
  // On each stream an offered beat stays, unchanged, until it is taken.
  wire [544:0] in_beat = {a_elems, a_scale, a_base, b_elems, b_scale, b_base, in_last};
  wire [40:0] out_beat = {out_data, out_flags, out_last};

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

  reg [544:0] in_beat_before;
  reg [40:0] out_beat_before;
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
