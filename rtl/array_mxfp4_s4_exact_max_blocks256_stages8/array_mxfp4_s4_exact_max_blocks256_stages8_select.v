// array_mxfp4_s4_exact_max_blocks256_stages8_select: picks the cells whose results leave next
//
// Made by mxhw as part of array_mxfp4_s4_exact_max_blocks256_stages8; see
// array_mxfp4_s4_exact_max_blocks256_stages8.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module array_mxfp4_s4_exact_max_blocks256_stages8_select (
  input  wire [207:0] all_total,  // 4 x 52 bits: the run's sum, in fixed point and two's complement
  input  wire [1:0]   group,      // the group of cells whose results leave
  output wire [51:0]  total       // the run's sum, in fixed point and two's complement
);

  wire turn0 = group == 2'd0;
  wire turn1 = group == 2'd1;
  wire turn2 = group == 2'd2;
  wire turn3 = group == 2'd3;
  assign total = (all_total[51:0] & {52{turn0}}) | (all_total[103:52] & {52{turn1}}) |
      ((all_total[155:104] & {52{turn2}}) | (all_total[207:156] & {52{turn3}}));

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
