// mac_mxfp4_s8_fp32_read_out: turns an accumulator into FP32 and flags
//
// Made by mxhw as part of mac_mxfp4_s8_fp32; see mac_mxfp4_s8_fp32.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_mxfp4_s8_fp32_read_out (
  input  wire        nan,      // a NaN was met in this run
  input  wire        neg_inf,  // -Inf was met in this run
  input  wire        pos_inf,  // +Inf was met in this run
  input  wire [31:0] total,    // the run's sum, in FP32
  output wire [31:0] data,     // the run's sum, in FP32
  output wire [7:0]  flags     // 0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5 clamped
                               // down
);

  wire is_nan = nan | (pos_inf & neg_inf);
  wire is_pos_inf = pos_inf & ~is_nan;
  wire is_neg_inf = neg_inf & ~is_nan;
  wire is_infinite = is_pos_inf | is_neg_inf;
  assign data = {((total[31] & ~is_pos_inf) | is_neg_inf) & ~is_nan,
      total[30:23] | {8{is_nan | is_infinite}}, (total[22] & ~(is_nan | is_infinite)) | is_nan,
      total[21:0] & {22{~(is_nan | is_infinite)}}};
  assign flags = {5'd0, is_neg_inf, is_pos_inf, is_nan};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
