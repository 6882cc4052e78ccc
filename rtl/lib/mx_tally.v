// mx_tally: a count of 48 bits, whose upper half takes its carry a clock late

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_tally (
  input  wire        clk,          // clock
  input  wire        test_enable,  // opens every clock gate
  input  wire        clear,        // go to 0
  input  wire        adds,         // count on this edge
  input  wire [23:0] surplus,      // what to add beyond 1
  output wire [47:0] total         // right from the second edge after an addition
);

  reg carries;

  wire [24:0] sum = {1'b0, total[23:0]} - {1'b1, ~surplus};

  always @(posedge clk) carries <= ~clear & adds & sum[24];

  mx_register #(.WIDTH(24)) u_lower (
    .clk(clk), .test_enable(test_enable), .loads(clear | adds), .d(clear ? 24'd0 : sum[23:0]), .q(total[23:0])
  );
  mx_register #(.WIDTH(24)) u_upper (
    .clk(clk), .test_enable(test_enable), .loads(clear | carries), .d(clear ? 24'd0 : total[47:24] + 24'd1),
    .q(total[47:24])
  );

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
