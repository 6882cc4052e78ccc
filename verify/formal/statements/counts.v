// With any data, stalls and resets, a unit gives exactly the results that it owes, and gives them in time.
// Owing none, it takes a beat. So it cannot deadlock.
`include "stream.v"
`include "ledger.v"

module counts (
  input wire clk, reset, in_valid, in_last, out_ready,
  input wire [`IN_BITS-1:0] in_data,
  output wire violated
);
  localparam ANSWER_BEATS = `INTERLEAVE * `RESULTS_OF_A_RUN;

  wire rst_n, in_ready, out_valid, out_last, ends_run;
  wire [5:0] owed, position;
  wire [`OUT_BITS-1:0] unused_data;
  stream unit (.*, .out_data(unused_data));
  ledger book (.*, .run_ends(in_valid && in_ready && ends_run), .result_leaves(out_valid && out_ready));

  reg was_stalled = 0;
  reg was_reset = 0;
  reg [5:0] waited = 0;  // clocks for which a result has been owed and none offered
  always @(posedge clk) begin
    was_reset <= !rst_n;
    was_stalled <= rst_n && out_valid && !out_ready;
    waited <= rst_n && owed != 0 && !out_valid ? waited + 1 : 0;
  end

  wire invented = out_valid && owed == 0;
  wire lost = waited >= `STAGES || owed >= `STAGES + ANSWER_BEATS + `BUFFERED_RESULTS;
  wire withdrawn = was_stalled && !out_valid;
  wire misframed = out_valid && out_last != (position == ANSWER_BEATS - 1);
  wire is_free = `IS_REGISTERED ? !was_stalled : out_ready;
  wire refuses = !in_ready && !(`IS_REGISTERED && was_reset) && (owed == 0 || (is_free && ANSWER_BEATS == 1));
  wire ignores_reset = (`RESETS_AT_ONCE || was_reset) && (out_valid || (`IS_REGISTERED && in_ready));
  assign violated = rst_n ? invented || lost || withdrawn || misframed || refuses : ignores_reset;
endmodule
