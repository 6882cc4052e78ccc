// mx_rotation: multiplies each block by a Hadamard matrix, a few values at a time
//
// The generated module `align` puts the values on the block's fixed point, and does the levels within a
// piece. The levels between pieces follow, and `refloat` makes floats of the sums.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_rotation #(
  parameter integer QUANT_LANES = `MXHW_QUANT_LANES,
  parameter integer PIECES = `MXHW_PIECES,            // of a block
  parameter integer FIXED_BITS = `MXHW_FIXED_BITS,    // that each value keeps, with its sign
  parameter integer KEPT_BITS = `MXHW_KEPT_BITS       // of a float that is given
) (
  input  wire                      clk,               // clock
  input  wire                      test_enable,       // opens every clock gate
  input  wire                      clear,             // no job is under way, so start afresh
  input  wire                      in_valid,          // a piece comes
  input  wire [32*QUANT_LANES-1:0] in_values,         // its values, in FP32
  input  wire                      as_weights,        // the sums are divided by the block's size
  output wire                      out_valid,         // a piece is given
  output wire [KEPT_BITS*QUANT_LANES-1:0] out_values  // its values
);

  localparam integer FLOAT_BITS = FIXED_BITS + 7;
  localparam integer LANE_LEVELS = $clog2(QUANT_LANES), LEVELS = $clog2(PIECES);

  wire [FLOAT_BITS*QUANT_LANES-1:0] cut, held;
  wire [8*QUANT_LANES-1:0] fields;
  wire [7:0] top;
  wire has_top, is_held;
  wire [1:0] unused_ready;

  genvar i;
  generate
    for (i = 0; i < QUANT_LANES; i = i + 1) begin : g_lane
      assign cut[FLOAT_BITS*i +: FLOAT_BITS] = in_values[32*i+31 -: FLOAT_BITS];
      assign fields[8*i +: 8] = in_values[32*i+30 -: 8];
    end

    for (i = 0; i <= LEVELS; i = i + 1) begin : g_level
      wire is_valid;
      wire [QUANT_LANES*(FIXED_BITS+LANE_LEVELS+i)-1:0] words;
      wire [7:0] top_field;

      if (i == 0) begin : g_within
        mx_align u_align (
          .clk(clk), .rst_n(~clear), `MXHW_TEST_PORT .in_valid(is_held), .in_ready(unused_ready[0]), .out_valid(is_valid),
          .out_ready(1'b1), .in_values(held), .in_top(top), .out_words(words), .out_top(top_field)
        );
      end else begin : g_between
        mx_butterflies #(.BITS(FIXED_BITS + LANE_LEVELS + i - 1), .DISTANCE(1 << i - 1)) u_butterflies (
          .clk(clk), .test_enable(test_enable), .clear(clear), .in_valid(g_level[i-1].is_valid), .in_words(g_level[i-1].words),
          .in_top(g_level[i-1].top_field), .out_valid(is_valid), .out_words(words), .out_top(top_field)
        );
      end
    end
  endgenerate

  mx_greatest #(.BITS(8)) u_top (
    .clk(clk), .test_enable(test_enable), .clear(clear), .in_valid(in_valid), .keys(fields), .finishes(has_top), .greatest(top)
  );
  mx_hold #(.WIDTH(FLOAT_BITS * QUANT_LANES), .WAIT(LANE_LEVELS > 0 ? LANE_LEVELS : 1)) u_hold (
    .clk(clk), .test_enable(test_enable), .clear(clear), .in_valid(in_valid), .in_data(cut), .releases(has_top),
    .out_valid(is_held), .out_data(held)
  );
  mx_refloat u_refloat (
    .clk(clk), .rst_n(~clear), `MXHW_TEST_PORT .in_valid(g_level[LEVELS].is_valid), .in_ready(unused_ready[1]),
    .out_valid(out_valid), .out_ready(1'b1), .in_words(g_level[LEVELS].words), .in_top(g_level[LEVELS].top_field),
    .in_as_weights(as_weights), .out_values(out_values)
  );

  wire unused_bits = &{1'b0, in_values};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
