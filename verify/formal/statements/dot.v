// A whole dot product, of a format with no special values, is the sum of its elements' products.
`include "product.v"

module dot (
  input wire [`K*(`A_BITS+`B_BITS)-1:0] pairs,
  output wire violated
);
  wire [`K*`A_BITS-1:0] a_elems;
  wire [`K*`B_BITS-1:0] b_elems;
  wire signed [`SUM_BITS-1:0] out_sum;
  wire [7:0] out_flags;
  dut unit (.*);

  genvar i;
  for (i = 0; i < `K; i = i + 1) begin : term
    assign {a_elems[i*`A_BITS +: `A_BITS], b_elems[i*`B_BITS +: `B_BITS]} = pairs >> i * (`A_BITS + `B_BITS);
    wire signed [`VALUE_BITS-1:0] value, sum;
    wire [7:0] unused_flags;
    product expected (a_elems[i*`A_BITS +: `A_BITS], b_elems[i*`B_BITS +: `B_BITS], value, unused_flags);
    if (i == 0) assign sum = value;
    else assign sum = term[i-1].sum + value;
  end

  assign violated = out_flags != 0 || out_sum != term[`K-1].sum;
endmodule
