// mx_extents: checks where a job's tensors lie
//
// It takes one region of memory at a time, and finds its end with one adder. The output's rows must not
// meet each other, and no operand may lie between the output's first byte and its last. It also finds
// whether an operand lies in the output of the job before, for which this job must then wait.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_extents #(
  parameter integer ROWS = `MXHW_ROWS,
  parameter integer TURNS = `MXHW_TURNS,
  parameter integer BLOCK_SIZE = `MXHW_BLOCK_SIZE,
  parameter integer VALUE_BYTES = `MXHW_VALUE_BYTES  // of an offset
) (
  input  wire        clk,             // clock
  input  wire        is_checking,     // the plan is ready
  output wire        is_done,         // so are the results below
  output wire        is_right,        // every region is where it may be
  output wire        must_wait,       // the job reads what the one before writes
  output reg  [39:0] out_end,         // the byte after the output
  input  wire [39:0] earlier_start,   // of the output of the job before
  input  wire [39:0] earlier_end,     // the byte after it
  input  wire [40:0] a_elements,      // address of the weights' elements
  input  wire [40:0] a_scales,        // and of their scales
  input  wire [40:0] b_elements,      // address of the tokens' elements, or floats
  input  wire [40:0] b_scales,        // and of their scales
  input  wire [40:0] bias,            // address of the bias
  input  wire [40:0] offsets,         // address of the tokens' offsets
  input  wire [40:0] gains,           // and of their gains
  input  wire [40:0] out_elements,    // the register `output`
  input  wire [40:0] out_scales,      // address of the output's scales
  input  wire [40:0] list,            // address of the list of jobs
  input  wire [24:0] list_length,     // jobs in it, or 0
  input  wire [24:0] b_rows,          // the tokens
  input  wire [31:0] a_stride,        // bytes between the weights' panels
  input  wire [31:0] b_stride,        // between the tokens' panels, or rows of floats
  input  wire [31:0] out_stride,      // between the output's
  input  wire        stores_bf16,     // BF16 output
  input  wire        stores_blocks,   // MX output
  input  wire        adds_bias,       // a bias
  input  wire        loads_floats,    // the tokens are floats
  input  wire        loads_fp32,      // of 32 bits
  input  wire        adjusts,         // they have offsets and gains
  input  wire        quantises,       // they are only quantised and stored
  input  wire        as_weights,      // in the weights' layout
  input  wire [23:0] last_row,        // of the weights
  input  wire [23:0] last_token,      // of the job
  input  wire [23:0] last_block,      // of a row
  input  wire [23:0] last_a_panel,    // of the weights
  input  wire [23:0] last_b_panel,    // of the tokens
  input  wire [23:0] last_out_block,  // of a row of MX output
  input  wire [3:0]  a_bits,          // of an element of the weights
  input  wire [3:0]  made_bits        // of the quantiser
);

  // The first three are the output's first row or panel: its elements, its last part, and its stride.
  localparam [3:0] OUT_ELEMENTS = 4'd0, OUT_ROW = 4'd1, OUT_STRIDE = 4'd2, OUTPUT = 4'd3;
  localparam [3:0] A_ELEMENTS = 4'd4, A_SCALES = 4'd5, B_ELEMENTS = 4'd6, B_SCALES = 4'd7;
  localparam [3:0] BIAS = 4'd8, OFFSETS = 4'd9, GAINS = 4'd10, LIST = 4'd11, DONE = 4'd12;
  localparam [1:0] CHOOSING = 2'd0, MEASURING = 2'd1, ADDING = 2'd2, MULTIPLYING = 2'd3;
  localparam integer BIAS_BYTES = 4 * ROWS * TURNS;
  localparam integer ENTRY_BYTES = 256;

  reg [3:0] region;
  reg [1:0] phase;
  reg [40:0] reach;   // the region's start, and in the end the byte after it
  reg [40:0] addend;  // its top bit stays set
  reg [23:0] repeats;
  reg [24:0] units;   // in its first row
  reg [3:0] faults;   // of the last region
  reg starts_before_end, starts_before_earlier_end, meets_earlier, was_right, had_to_wait;

  wire is_of_a = region == A_ELEMENTS || region == A_SCALES;
  wire is_of_output = region <= OUTPUT;
  wire [23:0] last_out_row = stores_blocks ? last_b_panel : last_row;
  wire [24:0] blocks = {1'b0, last_block} + 25'd1;
  wire [24:0] out_units = !stores_blocks ? b_rows : quantises ? blocks : {1'b0, last_out_block} + 25'd1;
  wire [39:0] element_bytes, scale_bytes;
  wire [39:0] count = {15'd0, units};

  mx_beat_bytes u_beat_bytes (
    .is_weights(is_of_a | as_weights), .bits(is_of_a ? a_bits : made_bits),
    .beats(is_of_a ? count[28:0] * TURNS[28:0] : count[28:0]), .element_bytes(element_bytes), .scale_bytes(scale_bytes)
  );

  wire [40:0] out_tail = stores_blocks ? out_scales : out_elements;
  wire [39:0] out_tail_bytes = stores_blocks ? scale_bytes : stores_bf16 ? count << 1 : count << 2;
  wire [39:0] row_values = count * {8'd0, BLOCK_SIZE[31:0]};
  wire [39:0] token_bytes = !loads_floats ? element_bytes : loads_fp32 ? row_values << 2 : row_values << 1;
  wire [23:0] last_b_row = loads_floats ? last_token : last_b_panel;

  reg is_used;
  reg [40:0] start;
  reg [39:0] length;
  reg [23:0] last_repeat;

  always @* begin
    case (region)
      OUT_ELEMENTS: {is_used, start, length, last_repeat} = {stores_blocks, out_elements, element_bytes, 24'd0};
      OUT_ROW:      {is_used, start, length, last_repeat} = {1'b1, out_tail, out_tail_bytes, 24'd0};
      OUT_STRIDE:   {is_used, start, length, last_repeat} = {last_out_row != 24'd0, out_elements, 8'd0, out_stride, 24'd0};
      OUTPUT:       {is_used, start, length, last_repeat} = {1'b1, out_tail, out_tail_bytes, last_out_row};
      A_ELEMENTS:   {is_used, start, length, last_repeat} = {~quantises, a_elements, element_bytes, last_a_panel};
      A_SCALES:     {is_used, start, length, last_repeat} = {~quantises, a_scales, scale_bytes, last_a_panel};
      B_ELEMENTS:   {is_used, start, length, last_repeat} = {1'b1, b_elements, token_bytes, last_b_row};
      B_SCALES:     {is_used, start, length, last_repeat} = {~loads_floats, b_scales, scale_bytes, last_b_row};
      BIAS:         {is_used, start, length, last_repeat} = {adds_bias, bias, count * {8'd0, BIAS_BYTES[31:0]}, 24'd0};
      OFFSETS:      {is_used, start, length, last_repeat} = {adjusts, offsets, row_values << $clog2(VALUE_BYTES), 24'd0};
      GAINS:        {is_used, start, length, last_repeat} = {adjusts, gains, row_values, 24'd0};
      default:      {is_used, start, length, last_repeat} = {list_length != 25'd0, list, count << $clog2(ENTRY_BYTES), 24'd0};
    endcase
  end

  wire [31:0] stride = is_of_output ? out_stride : is_of_a ? a_stride : b_stride;
  wire [40:0] sum;
  wire is_before_end = reach[39:0] < out_end;

  assign is_done = region == DONE;
  assign is_right = was_right && faults == 4'd0;
  assign must_wait = had_to_wait | meets_earlier;

  mx_add #(.WIDTH(41)) u_sum (.a({1'b0, reach[39:0]}), .b({1'b0, addend[39:0]}), .sum(sum));

  always @(posedge clk) begin
    if (!is_checking) begin
      {region, phase} <= {OUT_ELEMENTS, CHOOSING};
    end else if (!is_done) begin
      phase <= phase + 2'd1;
      {was_right, had_to_wait} <= region == OUT_ELEMENTS ? 2'b10 : {is_right, must_wait};
      case (phase)
        CHOOSING: begin
          if (region == OUT_ELEMENTS) {faults, meets_earlier} <= 5'd0;
          if (!is_used) {region, phase} <= {region + 4'd1, CHOOSING};
          {reach, repeats} <= {start, last_repeat};
          units <= region == LIST ? list_length : is_of_output ? out_units : region == BIAS ? {1'b0, last_a_panel} + 25'd1 : blocks;
        end
        MEASURING: begin
          addend <= {1'b0, length};
          starts_before_end <= is_before_end;
          starts_before_earlier_end <= reach[39:0] < earlier_end;
        end
        ADDING: begin
          reach <= {reach[40] | sum[40], sum[39:0]};
          addend <= {9'd0, stride};
        end
        default: if (repeats != 24'd0) begin
          if (repeats[0]) reach <= {reach[40] | addend[40] | sum[40], sum[39:0]};
          addend <= {|addend[40:39], addend[38:0], 1'b0};
          {repeats, phase} <= {repeats >> 1, MULTIPLYING};
        end else begin
          region <= region + 4'd1;
          if (region == OUT_ROW || region == OUTPUT) out_end <= reach[39:0];
          faults <= {reach[40], region == OUT_ELEMENTS && reach > out_scales, region == OUT_STRIDE && is_before_end,
              !is_of_output && starts_before_end && reach[39:0] > out_elements[39:0]};
          meets_earlier <= !is_of_output && starts_before_earlier_end && reach[39:0] > earlier_start;
        end
      endcase
    end
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
