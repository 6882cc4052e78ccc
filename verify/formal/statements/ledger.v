// Counts the results that a unit owes for the runs that it has accepted. It also resets the unit on the first clock.
module ledger (
  input wire clk, reset, run_ends, result_leaves,
  output wire rst_n,
  output reg [5:0] owed,
  output reg [5:0] position  // of the next result, among those that answer one in_last
);
  localparam ANSWER_BEATS = `INTERLEAVE * `RESULTS_OF_A_RUN;

  reg started = 0;
  assign rst_n = started && !reset;
  initial {owed, position} = 0;

  always @(posedge clk) begin
    started <= 1;
    owed <= owed + (run_ends ? ANSWER_BEATS : 0) - result_leaves;
    if (result_leaves) position <= position == ANSWER_BEATS - 1 ? 0 : position + 1;
    if (!rst_n) {owed, position} <= 0;
  end
endmodule
