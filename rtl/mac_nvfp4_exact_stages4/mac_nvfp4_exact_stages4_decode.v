// mac_nvfp4_exact_stages4_decode: prepares one element for the multipliers
//
// Made by mxhw as part of mac_nvfp4_exact_stages4; see mac_nvfp4_exact_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_nvfp4_exact_stages4_decode (
  input  wire [3:0] code,            // nvfp4 elements
  output wire [2:0] binade_one_hot,  // bit n: its exponent field is n + 1; a subnormal's counts as
                                     // 1
  output wire       sign,            // the element's sign
  output wire [1:0] significand      // its significand, with the hidden bit
);

  wire is_normal = |code[2:1];
  wire [1:0] binade = {code[2], code[1] | ~is_normal};
  assign binade_one_hot = {binade == 2'd3, binade == 2'd2, ~binade[1]};
  assign sign = code[3];
  assign significand = {is_normal, code[0]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
