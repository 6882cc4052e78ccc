// mac_mxfp4_s8_fp32_a_scaler: splits one block's scale into its fields
//
// Made by mxhw as part of mac_mxfp4_s8_fp32; see mac_mxfp4_s8_fp32.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_mxfp4_s8_fp32_a_scaler (
  input  wire [7:0] stored,    // E8M0 scale code
  output wire [8:0] exponent,  // the scale's exponent, less a constant or a base that is applied
                               // elsewhere
  output wire       nan        // a NaN was met
);

  localparam [8:0] EXPONENT_BIAS = -9'd117;  // makes the scales' exponents the biased exponent of a
                                             // block sum's top bit

  assign exponent = {1'b0, stored} + EXPONENT_BIAS;
  assign nan = &stored;

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
