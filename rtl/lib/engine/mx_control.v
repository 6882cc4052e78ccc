// mx_control: takes a job, or a list of them, from its start to its end
//
// Two jobs can be under way. The settings hold the one whose operands are being fetched. Once the job
// before it has been stored, it is handed over to be computed and stored in its turn. After an error,
// everything is cleared, and the work ends once memory has answered what it had been asked.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_control #(
  parameter integer WORD_BYTES = `MXHW_WORD_BYTES
) (
  input  wire        clk,             // clock
  input  wire        rst_n,           // reset, active low
  input  wire        test_enable,     // opens every clock gate
  input  wire        starts,          // the host starts the work
  output wire        is_busy,         // it is under way
  output wire        ends,            // it ends on this edge
  output reg         clear,           // no job is under way
  input  wire [40:0] list,            // address of the list of jobs
  input  wire [32:0] list_length,     // jobs in it, or 0 for the one in the settings
  output wire        asks_for_entry,  // the list's next entry is to be read
  input  wire        entry_is_asked,  // it will be
  output reg  [24:0] entry,           // its index
  input  wire        entry_has_come,  // its last chunk comes on this edge
  output wire        is_planning,     // the settings hold a new job
  input  wire        is_planned,      // its checks are over
  input  wire        is_good,         // it passed them
  input  wire        must_wait,       // it reads what the job before writes
  output wire        fetches,         // the fetching of its operands starts
  input  wire        is_fetching,     // some are still to be asked for
  input  wire        is_quantising,   // its floats are on their way
  output wire        hands_over,      // it becomes the job that is computed
  output reg         is_handed_over,  // it is that job
  input  wire        is_stored,       // memory has all of that job's output, on this edge
  input  wire        has_error,       // memory answers with one
  input  wire        bus_is_quiet,    // memory has answered everything
  input  wire        takes_beat,      // the tile does, on this edge
  input  wire        has_word,        // a word is read on this edge
  input  wire        has_run,         // some bytes are to be written
  input  wire [23:0] run_last,        // how many, less one
  input  wire [7:0]  new_flags,       // raised on this edge
  output reg  [2:0]  status,          // this and the rest are results
  output reg  [7:0]  flags,           // the OR of the results' flags
  output reg  [24:0] jobs_done,       // since the start
  output wire [47:0] compute_cycles,  // in which the tile took a beat
  output wire [47:0] stalled_cycles,  // in which it did not
  output wire [47:0] bytes_read,      // whole words of the bus
  output wire [47:0] bytes_written    // bytes of output
);

  localparam [2:0] IDLE = 3'd0, ASKING = 3'd1, LOADING = 3'd2, PLANNING = 3'd3, WAITING = 3'd4, FETCHING = 3'd5;
  localparam [2:0] FINISHING = 3'd6, STOPPING = 3'd7;
  localparam [2:0] BUSY = `MXHW_STATUS_BUSY, DONE = `MXHW_STATUS_DONE;
  localparam [2:0] BAD_JOB = `MXHW_STATUS_BAD_JOB, BUS_ERROR = `MXHW_STATUS_BUS_ERROR;
  localparam [32:0] MOST_JOBS = 33'h1000000;

  reg [2:0] state, outcome;
  reg is_computing;
  reg zeroes;  // the counts

  wire has_list = list_length != 33'd0;
  wire list_is_bad = list[40] || list[7:0] != 8'd0 || list_length > MOST_JOBS;

  assign is_busy = state != IDLE;
  assign ends = state == STOPPING && bus_is_quiet;
  assign asks_for_entry = state == ASKING && !is_quantising;
  assign is_planning = state == PLANNING;
  assign fetches = state == WAITING && !(is_computing && must_wait);
  assign hands_over = state == FETCHING && !is_handed_over && !is_computing;

  always @(posedge clk `MXHW_OR_RESET) begin
    if (!rst_n) begin
      {state, status, outcome, clear, zeroes} <= {IDLE, 3'd0, DONE, 2'b11};
    end else begin
      zeroes <= 1'b0;
      case (state)
        IDLE: if (starts) begin
          state <= !has_list ? PLANNING : list_is_bad ? FINISHING : ASKING;
          {status, outcome, clear} <= {BUSY, has_list && list_is_bad ? BAD_JOB : DONE, 1'b0};
        end
        ASKING: if (entry_is_asked) state <= LOADING;
        LOADING: if (entry_has_come) state <= PLANNING;
        PLANNING: if (is_planned) {state, outcome} <= is_good ? {WAITING, DONE} : {FINISHING, BAD_JOB};
        WAITING: if (fetches) state <= FETCHING;
        FETCHING: if (is_handed_over && !is_fetching) state <= entry == list_length[24:0] ? FINISHING : ASKING;
        FINISHING: if (!is_computing) {state, clear} <= {STOPPING, 1'b1};
        default: if (ends) {state, status} <= {IDLE, outcome};
      endcase
      if (has_error) {state, outcome, clear} <= {STOPPING, BUS_ERROR, 1'b1};
    end
  end

  wire restarts = starts | zeroes;

  always @(posedge clk) begin
    is_computing <= ~clear & (hands_over | (is_computing & ~is_stored));
    is_handed_over <= ~clear & ~fetches & (hands_over | is_handed_over);
    if (clear) entry <= 25'd0;
    else if (state == LOADING && entry_has_come) entry <= entry + 25'd1;
    if (restarts) jobs_done <= 25'd0;
    else if (is_stored & ~clear) jobs_done <= jobs_done + 25'd1;
    if (restarts) flags <= 8'd0;
    else if (~clear) flags <= flags | new_flags;
  end

  mx_tally u_computing (
    .clk(clk), .test_enable(test_enable), .clear(restarts), .adds(~clear & takes_beat), .surplus(24'd0), .total(compute_cycles)
  );
  mx_tally u_stalled (
    .clk(clk), .test_enable(test_enable), .clear(restarts), .adds(is_busy & (clear | ~takes_beat)), .surplus(24'd0),
    .total(stalled_cycles)
  );
  mx_tally u_read (
    .clk(clk), .test_enable(test_enable), .clear(restarts), .adds(has_word), .surplus(WORD_BYTES[23:0] - 24'd1), .total(bytes_read)
  );
  mx_tally u_written (
    .clk(clk), .test_enable(test_enable), .clear(restarts), .adds(~clear & has_run), .surplus(run_last), .total(bytes_written)
  );

  wire unused_bits = &{1'b0, list[39:8]};

`ifdef MXHW_ASSERTIONS
  // The pipelines take this as their reset, so their assertions would otherwise see the clock before a synchronous one.
  initial clear = 1'b1;
`endif

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
