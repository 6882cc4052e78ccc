// Among plain beats, one is marked, at any time. Its mark shows once, in the results of its own run and nowhere else.
// A marked beat that was lost, added twice or overtaken would not. Between beats the data ports carry anything.
`include "stream.v"
`include "ledger.v"

module order (
  input wire clk, reset, in_valid, wants_last, wants_mark, out_ready,
  input wire [`IN_BITS-1:0] noise,
  output wire violated
);
  localparam RESULTS = `RESULTS_OF_A_RUN;
  localparam [RESULTS*`OUT_BITS-1:0] MARKED_RESULTS = `MARKED_RESULTS;

  reg in_flight = 0;    // the marked beat is accepted, and its answer has not all left
  reg run_is_open = 0;  // its in_last is still to come
  reg [5:0] ahead = 0;  // results that leave before its answer
  reg [3:0] turn = 0;   // interleaved runs that leave before its own
  reg [5:0] beats = 0;  // of the present run, if their number is limited

  wire rst_n, in_ready, out_valid, ends_run, unused_last;
  wire [5:0] owed, position;
  wire [`OUT_BITS-1:0] out_data;
  wire is_marked = wants_mark && !in_flight;
  wire in_last = wants_last || beats + 1 == `LONGEST_RUN;
  wire [`IN_BITS-1:0] in_data = !in_valid ? noise : is_marked ? `MARKED : `PLAIN;
  wire accepted = in_valid && in_ready;
  wire result_leaves = out_valid && out_ready;
  stream unit (.*, .out_last(unused_last));
  ledger book (.*, .run_ends(accepted && ends_run));

  always @(posedge clk) begin
    if (in_flight && result_leaves) begin
      if (ahead != 0) ahead <= ahead - 1;
      else if (position == `INTERLEAVE * RESULTS - 1) in_flight <= 0;
    end
    if (accepted && (is_marked || run_is_open)) begin
      run_is_open <= !ends_run;
      turn <= is_marked || turn == 0 ? `INTERLEAVE - 1 : turn - 1;
    end
    if (accepted && is_marked) begin
      in_flight <= 1;
      ahead <= owed - result_leaves;
    end
    if (accepted && `LONGEST_RUN != 0) beats <= ends_run ? 0 : beats + 1;
    if (!rst_n) {in_flight, run_is_open, ahead, turn, beats} <= 0;
  end

  reg [`OUT_BITS-1:0] expected;
  integer i;
  always @* begin
    expected = `PLAIN_RESULT;
    for (i = 0; i < RESULTS; i = i + 1)
      if (in_flight && ahead == 0 && position == turn * RESULTS + i)
        expected = MARKED_RESULTS[i*`OUT_BITS +: `OUT_BITS];
  end

  assign violated = rst_n && out_valid && out_data != expected;
endmodule
