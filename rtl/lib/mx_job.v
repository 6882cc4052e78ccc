// mx_job: checks a job, works out its shape, sees it to its end, and counts
//
// A job that meets an error stops asking, and ends once memory has answered what it had asked.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_job #(
  parameter integer BUS_BITS = 32,
  parameter integer PANEL_ROWS = 1,
  parameter integer BLOCK_SIZE = 2,
  parameter integer SLOTS = 2,
  parameter integer A_IS_NVFP4 = 0,
  parameter integer B_IS_NVFP4 = 0
) (
  input  wire         clk,             // clock
  input  wire         rst_n,           // reset, active low
  input  wire [692:0] settings,        // as in mx_registers
  input  wire         is_paired,       // a beat has two blocks
  input  wire         starts,          // a job is to start
  input  wire         has_error,       // memory has answered with one, or an address is past 4 GiB
  input  wire         is_stored,       // every result has gone to the bus
  input  wire         bus_is_quiet,    // memory has answered everything
  input  wire         takes_beat,      // the tile does, on this edge
  input  wire         has_word,        // a word is read on this edge
  input  wire [7:0]   bytes,           // written on this edge
  input  wire [7:0]   new_flags,       // raised on this edge
  output reg          clear,           // all that works on a job is held at its start
  output reg          units_run,       // the opposite, for the generated units' resets
  output wire         is_working,      // the bus may be used
  output wire         is_busy,         // a job has started and not ended
  output wire         ends,            // it ends on this edge
  output wire [85:0]  job,             // as in mx_walker
  output reg  [24:0]  blocks,          // in a row of A or B
  output reg  [33:0]  band_blocks,     // in a band of A
  output reg  [24:0]  out_blocks,      // in a row of MX output
  output reg          keeps_a,         // A's buffer holds a band
  output reg  [2:0]   status,          // this and those below are as in mx_registers
  output reg  [7:0]   flags,           // the OR of the results' flags
  output reg  [47:0]  compute_cycles,  // in which the tile took a beat
  output reg  [47:0]  stalled_cycles,  // in which it did not
  output reg  [47:0]  bytes_read,      // whole words of the bus
  output reg  [47:0]  bytes_written    // bytes of output
);

  // Offsets / 8.
  localparam [2:0] BUSY = `MXHW_STATUS_BUSY, DONE = `MXHW_STATUS_DONE;
  localparam [2:0] BAD_JOB = `MXHW_STATUS_BAD_JOB, BUS_ERROR = `MXHW_STATUS_BUS_ERROR;
  localparam [32:0] MODES = 33'd16;
  localparam integer BAND_PANELS = (BLOCK_SIZE + PANEL_ROWS - 1) / PANEL_ROWS;  // of MX output
  localparam integer BAND_SLOTS = SLOTS / BAND_PANELS;
  localparam integer BUS_BYTES = BUS_BITS / 8;

  function is_size(input [32:0] value);
    is_size = value != 33'd0 && value <= 33'h1000000;
  endfunction

  // A global scale is positive and finite.
  function is_base(input [32:0] value, input is_nvfp4);
    is_base = is_nvfp4 ? value != 33'd0 && value < 33'h7F800000 : value[32:8] == 25'd0;
  endfunction

  function [24:0] in_blocks(input [24:0] values);
    in_blocks = (values + BLOCK_SIZE[24:0] - 25'd1) / BLOCK_SIZE[24:0];
  endfunction

  wire [32:0] mode = settings[33*`MXHW_MODE +: 33];
  wire is_mx = mode[1];
  wire has_sizes = is_size(settings[33*`MXHW_A_ROWS +: 33]) && is_size(settings[33*`MXHW_B_ROWS +: 33]) &&
      is_size(settings[33*`MXHW_DEPTH +: 33]);
  wire has_bases = is_base(settings[33*`MXHW_A_BASE +: 33], A_IS_NVFP4 != 0) &&
      is_base(settings[33*`MXHW_B_BASE +: 33], B_IS_NVFP4 != 0) && (!is_mx || is_base(settings[33*`MXHW_OUT_BASE +: 33], 1'b0));
  wire is_aligned = (is_mx || (!settings[33*`MXHW_OUTPUT] && (mode[0] || !settings[33*`MXHW_OUTPUT + 1]))) &&
      (!mode[3] || settings[33*`MXHW_BIAS +: 2] == 2'd0);
  wire is_past_4_gib = settings[33*`MXHW_A_ELEMENTS + 32] | settings[33*`MXHW_A_SCALES + 32] | settings[33*`MXHW_B_ELEMENTS + 32] |
      settings[33*`MXHW_B_SCALES + 32] | settings[33*`MXHW_OUTPUT + 32] | (mode[3] & settings[33*`MXHW_BIAS + 32]) |
      (is_mx & settings[33*`MXHW_OUT_SCALES + 32]);

  // The settings hold still through a job, and these follow them within three clocks.
  reg is_good, keeps_b;
  reg [24:0] beats;

  assign job = {keeps_b, beats, is_mx ? BLOCK_SIZE[9:0] : PANEL_ROWS[9:0], settings[33*`MXHW_B_ROWS +: 25],
      settings[33*`MXHW_A_ROWS +: 25]};

  always @(posedge clk) begin
    if (clear) begin
      is_good <= has_sizes && has_bases && is_aligned && mode < MODES && mode[1:0] != 2'd3;
      blocks <= in_blocks(settings[33*`MXHW_DEPTH +: 25]);
      out_blocks <= in_blocks(settings[33*`MXHW_A_ROWS +: 25]);
      beats <= blocks - (is_paired ? blocks >> 1 : 25'd0);
      band_blocks <= is_mx ? {9'd0, blocks} * {24'd0, BLOCK_SIZE[9:0]} : {9'd0, blocks} * {24'd0, PANEL_ROWS[9:0]};
      keeps_a <= beats <= (is_mx ? BAND_SLOTS[24:0] : SLOTS[24:0]);
      keeps_b <= beats <= SLOTS[24:0];
    end
  end

  reg [1:0] preparing;  // shifts up after a start
  reg is_stopping, has_failed;

  wire is_refused = preparing[1] & (~is_good | is_past_4_gib);

  assign is_busy = status == BUSY;
  assign is_working = ~clear & ~is_stopping;
  assign ends = is_refused | (is_stopping & bus_is_quiet);

  always @(posedge clk `MXHW_OR_RESET) begin
    if (!rst_n) begin
      {clear, units_run, preparing, is_stopping, has_failed, status, flags} <= {1'b1, 16'd0};
      {compute_cycles, stalled_cycles, bytes_read, bytes_written} <= 192'd0;
    end else if (starts) begin
      {preparing, has_failed, status, flags} <= {2'b01, 1'b0, BUSY, 8'd0};
      {compute_cycles, stalled_cycles, bytes_read, bytes_written} <= 192'd0;
    end else if (is_busy) begin
      preparing <= preparing << 1;
      if (ends) begin
        {clear, units_run, is_stopping} <= 3'b100;
        status <= ~is_good ? BAD_JOB : is_refused | has_failed ? BUS_ERROR : DONE;
      end else if (preparing[1]) begin
        {clear, units_run} <= 2'b01;
      end else if (~clear) begin
        is_stopping <= is_stopping | has_error | is_stored;
        has_failed <= has_failed | has_error;
        flags <= flags | new_flags;
      end
      if (takes_beat) compute_cycles <= compute_cycles + 48'd1;
      else stalled_cycles <= stalled_cycles + 48'd1;
      if (has_word) bytes_read <= bytes_read + {40'd0, BUS_BYTES[7:0]};
      bytes_written <= bytes_written + {40'd0, bytes};
    end
  end

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, settings};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
