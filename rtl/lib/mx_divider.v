// mx_divider: divides by a constant
//
// A power of two takes no time. Any other divisor takes 24 clocks from the fall of `loads`.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_divider #(
  parameter integer DIVISOR = 1  // at most 32,768
) (
  input  wire        clk,       // clock
  input  wire        loads,     // start again from the dividend
  input  wire [23:0] dividend,  // it must hold still
  output wire [23:0] quotient,  // rounded down
  output wire [15:0] remainder  // what is left
);

  localparam integer BITS = $clog2(DIVISOR);
  localparam integer LAST = DIVISOR - 1;

  generate
    if ((DIVISOR & LAST) == 0) begin : g_shift
      assign quotient = dividend >> BITS;
      assign remainder = dividend[15:0] & LAST[15:0];

      wire unused_bits = &{1'b0, clk, loads};
    end else begin : g_long_division
      localparam [4:0] STEPS = 5'd24;

      reg [23:0] digits;  // the dividend's leave at the top, as the quotient's come in below
      reg [BITS-1:0] rest;
      reg [4:0] steps_left;

      wire [BITS:0] trial = {rest, digits[23]};
      wire fits = trial >= DIVISOR[BITS:0];

      assign quotient = digits;
      assign remainder = {{(16 - BITS){1'b0}}, rest};

      always @(posedge clk) begin
        if (loads) begin
          {digits, rest, steps_left} <= {dividend, {BITS{1'b0}}, STEPS};
        end else if (steps_left != 5'd0) begin
          digits <= {digits[22:0], fits};
          rest <= fits ? trial[BITS-1:0] - DIVISOR[BITS-1:0] : trial[BITS-1:0];
          steps_left <= steps_left - 5'd1;
        end
      end
    end
  endgenerate

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
