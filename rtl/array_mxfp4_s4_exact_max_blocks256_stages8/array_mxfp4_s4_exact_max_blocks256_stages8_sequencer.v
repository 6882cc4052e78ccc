// array_mxfp4_s4_exact_max_blocks256_stages8_sequencer: tells a run's first beat, and paces its
// results
//
// After a run's last beat it takes no input, and sends an empty beat down the pipeline for each
// further beat of results.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of array_mxfp4_s4_exact_max_blocks256_stages8; see
// array_mxfp4_s4_exact_max_blocks256_stages8.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module array_mxfp4_s4_exact_max_blocks256_stages8_sequencer (
  input  wire       clk,          // clock
  input  wire       rst_n,        // asynchronous reset, active low
  input  wire       advance,      // the pipeline moves on this edge
  input  wire       in_valid,     // an input beat is offered
  input  wire       in_last,      // the last beat of a run
  output wire       first_s3,     // this beat starts its run
  output reg        beat_s3,      // this is a beat of input, not of the drain
  output reg  [1:0] group_s3,     // the group of cells whose results leave
  output reg        ends_s3,      // this is the last beat of results
  output reg        too_long_s3,  // the run has more beats than MAX_BLOCKS
  output wire       emits,        // a beat of results starts down the pipeline
  output wire       busy,         // no input can be accepted
  output wire       steps_s3      // the accumulators take this beat
);

  localparam [1:0] LAST_GROUP = 2'd3;    // a group is the cells that leave in one beat
  localparam [8:0] MAX_BLOCKS = 9'd256;  // the longest run whose sum cannot overflow

  reg draining_q;     // results of the last run are still to start
  reg [1:0] group_q;  // the group of cells whose results start next
  reg occupied_q;     // a run has begun
  reg [8:0] beats_q;  // the beats of this run so far, up to MAX_BLOCKS

  wire accepted = in_valid & ~draining_q;
  assign emits = (accepted & in_last) | draining_q;
  wire is_last_group = group_q == LAST_GROUP;
  wire occupied = accepted | occupied_q;

  // The count never passes the limit, so only the limit's own ones need a test.
  wire is_full = (beats_q & MAX_BLOCKS) == MAX_BLOCKS;
  assign busy = draining_q;

  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      draining_q <= 1'b0;
      group_q <= 2'd0;
      occupied_q <= 1'b0;
      beats_q <= 9'd0;
    end else if (advance) begin
      draining_q <= emits & ~is_last_group;
      group_q <= emits ? (is_last_group ? 2'd0 : (group_q + 2'd1)) : group_q;
      occupied_q <= occupied & ~(emits & is_last_group);
      beats_q <= (accepted & in_last) ? 9'd0 : (beats_q + {8'd0, accepted & ~is_full});
    end
  end

  // ---- Stage 1 ----
  reg accepted_s1;
  reg [1:0] group_q_s1;
  reg is_last_group_s1;
  reg occupied_q_s1;
  reg is_full_s1;
  always @(posedge clk) begin
    if (advance) begin
      accepted_s1 <= accepted;
      group_q_s1 <= group_q;
      is_last_group_s1 <= is_last_group;
      occupied_q_s1 <= occupied_q;
      is_full_s1 <= is_full;
    end
  end

  // ---- Stage 2 ----
  reg accepted_s2;
  reg [1:0] group_q_s2;
  reg is_last_group_s2;
  reg occupied_q_s2;
  reg is_full_s2;
  always @(posedge clk) begin
    if (advance) begin
      accepted_s2 <= accepted_s1;
      group_q_s2 <= group_q_s1;
      is_last_group_s2 <= is_last_group_s1;
      occupied_q_s2 <= occupied_q_s1;
      is_full_s2 <= is_full_s1;
    end
  end

  // ---- Stage 3 ----
  reg occupied_q_s3;
  always @(posedge clk) begin
    if (advance) begin
      beat_s3 <= accepted_s2;
      group_s3 <= group_q_s2;
      ends_s3 <= is_last_group_s2;
      occupied_q_s3 <= occupied_q_s2;
      too_long_s3 <= is_full_s2;
    end
  end

  assign first_s3 = ~occupied_q_s3;
  assign steps_s3 = beat_s3;

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
