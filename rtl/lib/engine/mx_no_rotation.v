// mx_no_rotation: cuts each float down to the bits that can change its element or its block's scale
//
// The last bit that is kept is set if any below it was.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_no_rotation #(
  parameter integer QUANT_LANES = `MXHW_QUANT_LANES,
  parameter integer KEPT_BITS = `MXHW_KEPT_BITS       // of a float that is given
) (
  input  wire                      clk,               // clock
  input  wire                      test_enable,       // opens every clock gate
  input  wire                      clear,             // no job is under way, so start afresh
  input  wire                      in_valid,          // a piece comes
  input  wire [32*QUANT_LANES-1:0] in_values,         // its values, in FP32
  input  wire                      as_weights,        // it makes no difference
  output reg                       out_valid,         // a piece is given
  output wire [KEPT_BITS*QUANT_LANES-1:0] out_values  // its values
);

  wire [KEPT_BITS*QUANT_LANES-1:0] cut;

  genvar i;
  generate
    for (i = 0; i < QUANT_LANES; i = i + 1) begin : g_lane
      assign cut[KEPT_BITS*i +: KEPT_BITS] = {in_values[32*i+31 -: KEPT_BITS-1], |in_values[32*i +: 33-KEPT_BITS]};
    end
  endgenerate

  always @(posedge clk) out_valid <= ~clear & in_valid;

  mx_register #(.WIDTH(KEPT_BITS * QUANT_LANES)) u_cut (
    .clk(clk), .test_enable(test_enable), .loads(in_valid), .d(cut), .q(out_values)
  );

  wire unused_bits = &{1'b0, as_weights};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
