// scale_span_s4: finds a tensor's span, base and least scale width
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Latency: 1 clock, at one beat a clock. Define MXHW_ASSERTIONS to check the rules at the ports in
// simulation.
//
//   scale-bits        4
//   scale-nan         false
//   anchor            top
//   stages            1
//
// Made by: mxhw gen scale-span --scale-bits 4 --name scale_span_s4 -o DIR
// This Verilog is yours, to use under any terms.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module scale_span_s4 (
  input  wire       clk,        // clock
  input  wire       rst_n,      // asynchronous reset, active low
  input  wire       in_valid,   // an input beat is offered
  output wire       in_ready,   // an offered beat is accepted on this edge
  output wire       out_valid,  // an output beat is offered
  input  wire       out_ready,  // an offered result is taken on this edge
  input  wire [7:0] in_code,    // a block's E8M0 scale code
  input  wire       in_zero,    // the block is all zero
  input  wire       in_last,    // the tensor's last block
  output wire [7:0] out_base,   // the tensor's base
  output wire [3:0] out_b_min,  // the fewest scale bits that truncate no block
  output wire [7:0] out_lo,     // the least code of a finite, non-zero block
  output wire [7:0] out_hi      // the greatest such code
);

  localparam [8:0] TOP_FIELD = 9'd15;       // the greatest exponent field of a finite scale
  localparam [7:0] GREATEST_BASE = 8'd239;  // above it, some field would have no finite code

  reg [7:0] lo_q;  // the least code so far, or 255
  reg [7:0] hi_q;  // the greatest code so far, or 0
  reg valid;       // stage 1 holds a result
  wire step;       // the accumulators take a beat on this edge

  // Every stage moves at once, unless a result is waiting to be taken.
  wire advance = ~out_valid | out_ready;

  wire sequencer_first;
  wire sequencer_emits;
  wire sequencer_steps;
  scale_span_s4_sequencer u_sequencer (
    .clk(clk),
    .rst_n(rst_n),
    .advance(advance),
    .in_valid(in_valid),
    .in_last(in_last),
    .first(sequencer_first),
    .emits(sequencer_emits),
    .steps(sequencer_steps)
  );

  // Zero blocks and NaNs are no part of the span.
  wire is_in_span = ~(in_zero | (&in_code));

  // A run starts from lo = 255 and hi = 0, which its first code replaces.
  wire [7:0] lo_so_far = lo_q | {8{sequencer_first}};
  wire [7:0] hi_so_far = hi_q & {8{~sequencer_first}};
  wire [7:0] lo_d = (is_in_span & (in_code < lo_so_far)) ? in_code : lo_so_far;
  wire [7:0] hi_d = (is_in_span & (hi_so_far < in_code)) ? in_code : hi_so_far;

  always @(posedge clk) begin
    if (step) begin
      lo_q <= lo_d;
      hi_q <= hi_d;
    end
  end

  // With no such block, lo reads as 0. b_min is the length of the greatest field that the span
  // needs.
  assign out_lo = lo_q & {8{~(&lo_q)}};
  wire [7:0] needed_field_s1 = hi_q - out_lo;
  wire [8:0] from_top_s1 = {1'b0, hi_q} - TOP_FIELD;
  wire [7:0] anchored_s1 = ($signed({1'b0, out_lo}) < $signed(from_top_s1)) ? from_top_s1[7:0] :
      out_lo;
  assign out_base = (anchored_s1 > GREATEST_BASE) ? GREATEST_BASE : anchored_s1;
  assign out_b_min = needed_field_s1[7] ? 4'd8 : needed_field_s1[6] ? 4'd7 : needed_field_s1[5] ?
      4'd6 : needed_field_s1[4] ? 4'd5 : needed_field_s1[3] ? 4'd4 : needed_field_s1[2] ? 4'd3 :
      needed_field_s1[1] ? 4'd2 : 4'd1;
  assign out_hi = hi_q;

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

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, needed_field_s1[0]};

`ifdef MXHW_ASSERTIONS
  // On each stream an offered beat stays, unchanged, until it is taken.
  wire [9:0] in_beat = {in_code, in_zero, in_last};
  wire [27:0] out_beat = {out_base, out_b_min, out_lo, out_hi};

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

  reg [9:0] in_beat_before;
  reg [27:0] out_beat_before;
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
