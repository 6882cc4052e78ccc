// array_mxfp4_s4_exact_max_blocks256_stages8_block: decodes one block's elements, once for all the
// cells that use it
//
// Made by mxhw as part of array_mxfp4_s4_exact_max_blocks256_stages8; see
// array_mxfp4_s4_exact_max_blocks256_stages8.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module array_mxfp4_s4_exact_max_blocks256_stages8_block (
  input  wire [127:0] codes,           // 32 x 4 bits: mxfp4 elements
  output wire [95:0]  binade_one_hot,  // 32 x 3 bits: bit n: its exponent field is n + 1; a
                                       // subnormal's counts as 1
  output wire [31:0]  sign,            // 32 x 1 bit: the element's sign
  output wire [63:0]  significand      // 32 x 2 bits: its significand, with the hidden bit
);

  localparam integer BLOCK_SIZE = 32;  // elements in a block

  genvar i;

  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_decode
      array_mxfp4_s4_exact_max_blocks256_stages8_decode u_decode (
        .code(codes[i*4 +: 4]),
        .binade_one_hot(binade_one_hot[i*3 +: 3]),
        .sign(sign[i]),
        .significand(significand[i*2 +: 2])
      );
    end
  endgenerate

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
