// A Yosys techmap that breaks a design: its registers without a reset load on every clock.
(* techmap_celltype = "$dffe" *)
module no_enable #(parameter WIDTH = 1, CLK_POLARITY = 1, EN_POLARITY = 1) (
  input wire CLK, EN,
  input wire [WIDTH-1:0] D,
  output wire [WIDTH-1:0] Q
);
  \$dff #(.WIDTH(WIDTH), .CLK_POLARITY(CLK_POLARITY)) _TECHMAP_REPLACE_ (.CLK(CLK), .D(D), .Q(Q));
endmodule
