// mx_weights_walker: asks for the weights and the bias, once for each group of tokens
//
// A panel is read in segments: the scales of a few beats, and then their elements. Nothing is asked for
// until the buffer has room for it.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_weights_walker #(
  parameter integer ROWS = `MXHW_ROWS,
  parameter integer TURNS = `MXHW_TURNS,
  parameter integer A_SEGMENT = `MXHW_A_SEGMENT  // beats; a power of two
) (
  input  wire        clk,           // clock
  input  wire        clear,         // no job is under way, so start afresh
  input  wire        starts,        // a job's fetching does
  input  wire [23:0] last_a_panel,  // of the weights
  input  wire [23:0] last_b_panel,  // of the tokens
  input  wire [23:0] last_block,    // of a row
  input  wire [15:0] last_pass,     // the most panels of tokens in a group, less one
  input  wire [31:0] stride,        // bytes between panels
  input  wire [3:0]  bits,          // of an element
  input  wire        is_paired,     // two beats share a slot
  input  wire        adds_bias,     // each panel's bias comes before it
  output wire        wants,         // a read is offered
  input  wire        is_granted,    // it was taken on the last edge
  output wire        is_locked,     // the next read follows its scales, and nothing may come between
  output wire        is_urgent,     // it should go before the other operand's
  output reg  [3:0]  kind,          // what it reads
  output wire [39:0] outer,         // the offset of its panel or row
  output reg  [39:0] inner,         // its offset within that
  output reg  [23:0] bytes,         // its length
  input  wire [15:0] room,          // free slots in the buffer
  output wire        reserves,      // some are spoken for on this edge
  output reg  [15:0] slots,         // how many
  output wire        is_active      // some reads are still to be offered
);

  localparam [2:0] IDLE = 3'd0, SIZING = 3'd1, RESERVING = 3'd2, BIAS = 3'd3, SCALES = 3'd4, ELEMENTS = 3'd5;
  localparam integer IN_SEGMENT = A_SEGMENT - 1;
  localparam integer LAST_TURN = TURNS - 1;
  localparam integer BIAS_BYTES = 4 * ROWS * TURNS;

  reg [2:0] state;
  reg [23:0] panel;
  reg [28:0] beat;  // the segment's first
  reg [15:0] beats;
  reg [39:0] offset;
  reg ends_panel, ends_group, has_bias, is_starved;

  wire groups_are_ready, is_last_group;
  wire [15:0] unused_passes;
  wire [39:0] following, element_offset, scale_offset, element_bytes, scale_bytes;
  wire [28:0] last_beat = {5'd0, last_block} * TURNS[28:0] + LAST_TURN[28:0];
  wire is_last_segment = beat == (last_beat & ~IN_SEGMENT[28:0]);
  wire [15:0] in_segment = (is_last_segment ? last_beat[15:0] & IN_SEGMENT[15:0] : IN_SEGMENT[15:0]);
  wire moves_on = state == ELEMENTS && is_granted;

  assign wants = state == BIAS || state == SCALES || state == ELEMENTS;
  assign is_locked = state == (is_granted ? SCALES : ELEMENTS);
  assign is_active = state != IDLE;
  assign is_urgent = is_active & ~is_starved;
  assign reserves = state == RESERVING && room >= slots;
  assign outer = state == BIAS ? 40'd0 : offset;

  mx_groups u_groups (
    .clk(clk), .starts(starts), .last_b_panel(last_b_panel), .most(last_pass), .steps(moves_on & ends_panel & ends_group),
    .is_ready(groups_are_ready), .last_pass(unused_passes), .is_last(is_last_group)
  );
  mx_add #(.WIDTH(40)) u_following (.a(offset), .b({8'd0, stride}), .sum(following));
  mx_beat_bytes u_offsets (.is_weights(1'b1), .bits(bits), .beats(beat), .element_bytes(element_offset), .scale_bytes(scale_offset));
  mx_beat_bytes u_lengths (
    .is_weights(1'b1), .bits(bits), .beats({13'd0, beats}), .element_bytes(element_bytes), .scale_bytes(scale_bytes)
  );

  always @* begin
    case (state)
      BIAS:    {kind, inner, bytes} = {`MXHW_READ_BIAS, {16'd0, panel} * {8'd0, BIAS_BYTES[31:0]}, BIAS_BYTES[23:0]};
      SCALES:  {kind, inner, bytes} = {`MXHW_READ_A_SCALES, scale_offset, scale_bytes[23:0]};
      default: {kind, inner, bytes} = {`MXHW_READ_A_ELEMENTS, element_offset, element_bytes[23:0]};
    endcase
  end

  always @(posedge clk) begin
    case (state)
      IDLE: begin
        if (starts) state <= SIZING;
        {panel, beat, offset, has_bias, is_starved} <= {93'd0, adds_bias, 1'b0};
      end
      SIZING: begin
        if (groups_are_ready) state <= RESERVING;
        {ends_panel, ends_group} <= {is_last_segment, panel == last_a_panel};
        beats <= in_segment + 16'd1;
        slots <= (is_paired ? in_segment >> 1 : in_segment) + 16'd1 + (has_bias ? TURNS[15:0] : 16'd0);
      end
      RESERVING: begin
        if (reserves) state <= has_bias ? BIAS : SCALES;
        is_starved <= ~reserves;
      end
      BIAS: if (is_granted) state <= SCALES;
      SCALES: if (is_granted) state <= ELEMENTS;
      default: if (moves_on) begin
        state <= ends_panel && ends_group && is_last_group ? IDLE : SIZING;
        has_bias <= adds_bias & ends_panel;
        beat <= ends_panel ? 29'd0 : beat + A_SEGMENT[28:0] & ~IN_SEGMENT[28:0];
        if (ends_panel) {panel, offset} <= ends_group ? 64'd0 : {panel + 24'd1, following};
      end
    endcase
    if (clear) state <= IDLE;
  end

  wire unused_bits = &{1'b0, element_bytes[39:24], scale_bytes[39:24]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
