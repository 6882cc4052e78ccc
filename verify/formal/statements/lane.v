// Any pair of elements, in any one lane of a dot product whose other lanes are zero, gives its product.
`include "product.v"

module lane (
  input wire [$clog2(`K)-1:0] place,
  input wire [`A_BITS-1:0] a,
  input wire [`B_BITS-1:0] b,
  output wire violated
);
  wire [`K*`A_BITS-1:0] a_elems = a << place * `A_BITS;
  wire [`K*`B_BITS-1:0] b_elems = b << place * `B_BITS;
  wire signed [`SUM_BITS-1:0] out_sum;
  wire [7:0] out_flags;
  dut unit (.*);

  wire signed [`VALUE_BITS-1:0] value;
  wire [7:0] flags;
  product expected (.*);

  assign violated = out_flags != flags || (flags == 0 && out_sum != value);
endmodule
