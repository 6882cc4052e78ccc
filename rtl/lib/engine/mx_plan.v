// mx_plan: works out a job's shape from its settings, and whether they are in range
//
// Every count is kept less one, as the index of the last. Each step has a clock of its own, and the
// settings hold still, so the results are right from `is_ready` until the settings change.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_plan #(
  parameter integer WORD_BYTES = `MXHW_WORD_BYTES,
  parameter integer ROWS = `MXHW_ROWS,
  parameter integer COLS = `MXHW_COLS,
  parameter integer TURNS = `MXHW_TURNS,                    // runs that are interleaved
  parameter integer BLOCK_SIZE = `MXHW_BLOCK_SIZE,
  parameter integer MAX_BLOCKS = `MXHW_MAX_BLOCKS,          // of an exact sum, or 0 for no limit
  parameter integer A_SLOTS = `MXHW_A_SLOTS,                // beats that the weights' buffer holds
  parameter integer B_SLOTS = `MXHW_B_SLOTS,
  parameter integer MOST_PASSES = `MXHW_MOST_PASSES,        // panels of tokens whose results can be staged together
  parameter integer PLAN_CLOCKS = `MXHW_PLAN_CLOCKS,        // longer where a divisor is no power of two
  parameter integer A_FORMATS = `MXHW_A_FORMATS,            // to choose among
  parameter integer B_FORMATS = `MXHW_B_FORMATS,
  parameter [31:0] A_BITS = `MXHW_A_BITS,                   // of an element in each, a digit for each
  parameter [31:0] B_BITS = `MXHW_B_BITS,
  parameter [31:0] A_IN_QUANTISER = `MXHW_A_IN_QUANTISER,   // the place of each of the weights' formats in the quantiser's list
  parameter [7:0] A_PAIRS = `MXHW_A_PAIRS,                  // bit n: format n can share a beat between two blocks
  parameter [7:0] B_PAIRS = `MXHW_B_PAIRS,
  parameter integer A_IS_NVFP4 = `MXHW_A_IS_NVFP4,
  parameter integer B_IS_NVFP4 = `MXHW_B_IS_NVFP4,
  parameter integer MAKES_WEIGHTS = `MXHW_MAKES_WEIGHTS,    // the quantiser can make blocks of weights
  parameter integer OFFSET_CHUNK = `MXHW_OFFSET_CHUNK,      // bytes that are taken at once
  parameter integer GAIN_CHUNK = `MXHW_GAIN_CHUNK,
  parameter integer BF16_ALIGNMENT = `MXHW_BF16_ALIGNMENT,  // of a row of floats
  parameter integer FP32_ALIGNMENT = `MXHW_FP32_ALIGNMENT
) (
  input  wire        clk,             // clock
  input  wire        is_planning,     // the settings hold a job
  output wire        is_ready,        // the results are right
  output reg         is_in_range,     // nothing that is checked here is wrong
  input  wire [40:0] a_elements,      // address of the weights' elements
  input  wire [40:0] a_scales,        // and of their scales
  input  wire [40:0] b_elements,      // address of the tokens' elements, or floats
  input  wire [40:0] b_scales,        // and of their scales
  input  wire [40:0] bias,            // address of the bias
  input  wire [40:0] offsets,         // address of the tokens' offsets
  input  wire [40:0] gains,           // and of their gains
  input  wire [40:0] out_elements,    // the register `output`
  input  wire [40:0] out_scales,      // address of the output's scales
  input  wire [32:0] a_base,          // the weights' base, or global scale
  input  wire [32:0] a_rows,          // their rows
  input  wire [32:0] a_stride,        // bytes between their panels
  input  wire [32:0] a_format,        // their format
  input  wire [32:0] b_base,          // the tokens' base, or global scale
  input  wire [32:0] b_rows,          // their number
  input  wire [32:0] b_stride,        // bytes between their panels, or rows of floats
  input  wire [32:0] b_format,        // their format
  input  wire [32:0] depth,           // values in a row
  input  wire [32:0] mode,            // what to do
  input  wire [32:0] out_base,        // the output's base
  input  wire [32:0] out_stride,      // bytes between its panels or rows
  output wire        stores_bf16,     // this and the next eight are the mode's
  output wire        stores_blocks,   // MX output
  output wire        rectifies,       // a ReLU
  output wire        adds_bias,       // a bias
  output wire        loads_floats,    // the tokens are floats
  output wire        loads_fp32,      // of 32 bits
  output wire        adjusts,         // they have offsets and gains
  output wire        quantises,       // they are only quantised and stored
  output wire        as_weights,      // in the weights' layout
  output reg  [23:0] last_row,        // of the weights
  output reg  [23:0] last_token,      // of the job
  output wire [23:0] last_block,      // of a row
  output wire [15:0] last_in_block,   // the last value of a row's last block
  output wire [23:0] last_a_panel,    // of the weights
  output reg  [23:0] last_b_panel,    // of the tokens
  output reg  [15:0] last_lane,       // the last token of their last panel
  output wire [23:0] last_out_block,  // of a row of MX output
  output wire [23:0] last_beat,       // of a sum
  output reg  [15:0] last_pass,       // the most panels of tokens that share a pass over the weights, less one
  output reg         keeps_b,         // the tokens' buffer holds a whole panel
  output reg         is_paired,       // a beat of the tile's is two of memory's
  output reg         is_dense,        // the rows of floats that the engine holds at once follow each other in memory
  output reg  [2:0]  a_index,         // of the weights' format
  output reg  [2:0]  b_index,         // of the tokens'
  output reg  [2:0]  made_index,      // of the format that the quantiser makes, in its own list
  output reg  [3:0]  a_bits,          // of an element of the weights
  output reg  [3:0]  b_bits,          // of the tokens
  output reg  [3:0]  made_bits        // of the quantiser
);

  localparam [32:0] MOST = 33'h1000000, INFINITY = 33'h7F800000, MODES = 2 * `MXHW_MODE_AS_WEIGHTS;
  localparam integer A_KEPT = A_SLOTS / TURNS;

  function has(input [32:0] value, input [32:0] option);
    has = (value & option) != 33'd0;
  endfunction

  function is_size(input [32:0] value);
    is_size = value != 33'd0 && value <= MOST;
  endfunction

  // A global scale is positive and finite.
  function is_base(input [32:0] value, input is_nvfp4);
    is_base = is_nvfp4 ? value != 33'd0 && value < INFINITY : value >> 8 == 33'd0;
  endfunction

  function is_multiple(input [7:0] value, input [7:0] step);
    is_multiple = (value & (step - 8'd1)) == 8'd0;
  endfunction

  // An index past the list chooses the last format.
  function [2:0] index_of(input [32:0] value, input [3:0] count);
    index_of = count > 4'd1 && value < {29'd0, count} ? value[2:0] : count[2:0] - 3'd1;
  endfunction

  assign stores_bf16 = has(mode, `MXHW_MODE_BF16);
  assign stores_blocks = has(mode, `MXHW_MODE_MX);
  assign rectifies = has(mode, `MXHW_MODE_RELU);
  assign adds_bias = has(mode, `MXHW_MODE_BIAS);
  assign loads_floats = has(mode, `MXHW_MODE_LOAD_BF16 | `MXHW_MODE_LOAD_FP32);
  assign loads_fp32 = has(mode, `MXHW_MODE_LOAD_FP32);
  assign adjusts = has(mode, `MXHW_MODE_ADJUST);
  assign quantises = has(mode, `MXHW_MODE_QUANTISE);
  assign as_weights = MAKES_WEIGHTS != 0 && has(mode, `MXHW_MODE_AS_WEIGHTS);

  // ---- The shape ----
  reg [23:0] last_value;
  reg is_doubled, keeps_a;

  wire [15:0] clocks, lane_as_token, lane_as_weight, unused_row, unused_value;
  wire [23:0] panel_as_token, panel_as_weight;
  wire restarts = is_planning && clocks < 16'd3;

  assign last_beat = is_paired ? last_block >> 1 : last_block;

  mx_counter #(.COUNT(PLAN_CLOCKS)) u_clocks (.clk(clk), .clear(~is_planning), .steps(~is_ready), .value(clocks), .is_last(is_ready));
  mx_divider #(.DIVISOR(BLOCK_SIZE)) u_blocks (
    .clk(clk), .loads(restarts), .dividend(last_value), .quotient(last_block), .remainder(last_in_block)
  );
  mx_divider #(.DIVISOR(BLOCK_SIZE)) u_out_blocks (
    .clk(clk), .loads(restarts), .dividend(last_row), .quotient(last_out_block), .remainder(unused_value)
  );
  mx_divider #(.DIVISOR(ROWS * TURNS)) u_a_panels (
    .clk(clk), .loads(restarts), .dividend(last_row), .quotient(last_a_panel), .remainder(unused_row)
  );
  mx_divider #(.DIVISOR(COLS)) u_b_panels (
    .clk(clk), .loads(restarts), .dividend(last_token), .quotient(panel_as_token), .remainder(lane_as_token)
  );
  mx_divider #(.DIVISOR(ROWS)) u_made_panels (
    .clk(clk), .loads(restarts), .dividend(last_token), .quotient(panel_as_weight), .remainder(lane_as_weight)
  );

  reg [15:0] most_passes;
  integer passes;

  always @* begin
    most_passes = 16'd0;
    for (passes = 1; passes < MOST_PASSES; passes = passes + 1) begin
      if (keeps_a && {8'd0, last_beat} < B_SLOTS / (passes + 1)) most_passes = passes[15:0];
    end
  end

  wire [32:0] row_bytes = stores_bf16 ? b_rows << 1 : b_rows << 2;

  always @(posedge clk) begin
    last_row <= a_rows[23:0] - 24'd1;
    last_token <= b_rows[23:0] - 24'd1;
    last_value <= depth[23:0] - 24'd1;
    a_index <= index_of(a_format, A_FORMATS[3:0]);
    b_index <= index_of(b_format, B_FORMATS[3:0]);
    a_bits <= A_BITS[4*a_index +: 4];
    b_bits <= B_BITS[4*b_index +: 4];
    made_index <= as_weights ? A_IN_QUANTISER[4*a_index +: 3] : b_index;
    made_bits <= as_weights ? a_bits : b_bits;
    is_doubled <= A_PAIRS[a_index] & B_PAIRS[b_index];
    is_paired <= is_doubled & ~loads_floats;
    {last_b_panel, last_lane} <= as_weights ? {panel_as_weight, lane_as_weight} : {panel_as_token, lane_as_token};
    keeps_a <= last_beat < A_KEPT[23:0];
    keeps_b <= last_beat < B_SLOTS[23:0] || quantises;
    last_pass <= most_passes;
    is_dense <= out_stride == row_bytes && last_b_panel <= {8'd0, last_pass};
  end

  // ---- The checks ----
  wire [7:0] token_step = !loads_floats ? WORD_BYTES[7:0] : loads_fp32 ? FP32_ALIGNMENT[7:0] : BF16_ALIGNMENT[7:0];
  wire [7:0] result_step = stores_blocks ? 8'd1 : stores_bf16 ? 8'd2 : 8'd4;
  wire [24:0] counted_blocks = is_doubled ? {last_beat, 1'b1} : {1'b0, last_beat};

  reg has_mode, has_weights, has_tokens, has_vectors, has_output, is_short;

  always @(posedge clk) begin
    has_mode <= mode < MODES && has(mode, `MXHW_MODE_TILED) && !(stores_bf16 && stores_blocks) &&
        !(loads_fp32 && has(mode, `MXHW_MODE_LOAD_BF16)) && (loads_floats || !adjusts) &&
        (!quantises || (loads_floats && stores_blocks && !rectifies && !adds_bias)) &&
        (!has(mode, `MXHW_MODE_AS_WEIGHTS) || (quantises && as_weights));
    has_weights <= is_size(a_rows) && is_base(a_base, A_IS_NVFP4 != 0) && !a_stride[32] &&
        is_multiple(a_elements[7:0] | a_scales[7:0] | a_stride[7:0], WORD_BYTES[7:0]);
    has_tokens <= is_size(b_rows) && is_size(depth) && (quantises || is_base(b_base, B_IS_NVFP4 != 0)) && !b_stride[32] &&
        is_multiple(b_elements[7:0] | b_stride[7:0] | (loads_floats ? 8'd0 : b_scales[7:0]), token_step);
    has_vectors <= (!adds_bias || is_multiple(bias[7:0], WORD_BYTES[7:0])) &&
        (!adjusts || (is_multiple(offsets[7:0], OFFSET_CHUNK[7:0]) && is_multiple(gains[7:0], GAIN_CHUNK[7:0])));
    has_output <= (!stores_blocks || is_base(out_base, 1'b0)) && !out_stride[32] &&
        is_multiple(out_elements[7:0] | out_stride[7:0], result_step);
    is_short <= MAX_BLOCKS == 0 || {7'd0, counted_blocks} + 1 <= MAX_BLOCKS;
    is_in_range <= has_mode && has_tokens && has_vectors && has_output && (quantises || (has_weights && is_short));
  end

  // The extents have their own check.
  wire unused_bits = &{1'b0, a_elements, a_scales, b_elements, b_scales, bias, offsets, gains, out_elements, out_scales,
      a_stride, b_stride};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
