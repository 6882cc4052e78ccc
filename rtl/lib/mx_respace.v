// mx_respace: gives each of some items another width, by cutting off its top or adding zeros there

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_respace #(
  parameter integer COUNT = 1,
  parameter integer FROM = 1,   // bits of an item
  parameter integer TO = 1
) (
  input  wire [COUNT*FROM-1:0] items,  // the first is the lowest
  output wire [COUNT*TO-1:0]   spaced  // the same, at their new width
);

  localparam integer KEPT = FROM < TO ? FROM : TO;

  generate
    if (FROM == TO) begin : g_same
      assign spaced = items;
    end else begin : g_other
      reg [COUNT*TO-1:0] moved;
      integer i;

      always @* begin
        for (i = 0; i < COUNT; i = i + 1) moved[i*TO +: TO] = {{(TO - KEPT){1'b0}}, items[i*FROM +: KEPT]};
      end

      assign spaced = moved;
    end
  endgenerate

  wire unused_bits = &{1'b0, items};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
