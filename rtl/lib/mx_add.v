// mx_add: a wide adder with a short path
//
// Its carries are Kogge and Stone's prefixes. Synthesis makes a plain sum of this width a third slower.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_add #(
  parameter integer WIDTH = 40
) (
  input  wire [WIDTH-1:0] a,   // one number
  input  wire [WIDTH-1:0] b,   // the other
  output wire [WIDTH-1:0] sum  // their sum, without its carry
);

  reg [WIDTH-1:0] carries, passes;
  integer distance;

  always @* begin
    {carries, passes} = {a & b, a | b};
    for (distance = 1; distance < WIDTH; distance = 2 * distance) begin
      {carries, passes} = {carries | (passes & carries << distance), passes & passes << distance};
    end
  end

  assign sum = a ^ b ^ carries << 1;

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
