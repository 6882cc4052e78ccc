// mac_nvfp4_exact_stages4_full_adders: N full adders side by side, for 3N bits of one weight
//
// Adder n takes bit n of each third of `terms`. A full adder works alike on active-high and
// active-low bits, so its carry is left inverted, which takes one gate: the column above then has
// the opposite polarity.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_nvfp4_exact_stages4_full_adders #(
  parameter integer N = 1
) (
  input  wire [3*N-1:0] terms,   // the bits to add
  output wire [N-1:0]   sum,     // of the same weight and polarity
  output wire [N-1:0]   carry_n  // of twice the weight, inverted
);

  wire [N-1:0] x = terms[0 +: N];
  wire [N-1:0] y = terms[N +: N];
  wire [N-1:0] z = terms[2*N +: N];

  assign sum = x ^ y ^ z;
  assign carry_n = ~((x & y) | ((x ^ y) & z));

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
