// mac_nvfp4_exact_stages4_scaler: splits one block's scale into its fields
//
// Made by mxhw as part of mac_nvfp4_exact_stages4; see mac_nvfp4_exact_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_nvfp4_exact_stages4_scaler (
  input  wire [7:0] stored,    // E4M3 scale; bit 7 is not used
  output wire [3:0] exponent,  // the scale's exponent, less a constant or a base that is applied
                               // elsewhere
  output wire [2:0] fraction,  // the fraction of the scale's significand
  output wire       leading,   // the leading bit of the scale's significand
  output wire       nan        // a NaN was met
);

  assign leading = |stored[6:3];
  wire [3:0] binade = {stored[6:4], stored[3] | ~leading};
  assign exponent = binade - 4'd1;
  assign fraction = stored[2:0];
  assign nan = &stored[6:0];

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, stored[7]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
