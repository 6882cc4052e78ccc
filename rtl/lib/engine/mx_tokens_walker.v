// mx_tokens_walker: asks for the tokens, a panel at a time
//
// Blocks are read in segments, as the weights are. Floats are read a beat at a time: a block's offsets
// and gains, and then that block of each token. A panel that does not fit its buffer is read again for
// each panel of weights.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_tokens_walker #(
  parameter integer ROWS = `MXHW_ROWS,
  parameter integer COLS = `MXHW_COLS,
  parameter integer BLOCK_SIZE = `MXHW_BLOCK_SIZE,
  parameter integer VALUE_BYTES = `MXHW_VALUE_BYTES,  // of an offset
  parameter integer B_SEGMENT = `MXHW_B_SEGMENT       // beats; a power of two
) (
  input  wire        clk,           // clock
  input  wire        clear,         // no job is under way, so start afresh
  input  wire        starts,        // a job's fetching does
  input  wire [23:0] last_a_panel,  // of the weights
  input  wire [23:0] last_b_panel,  // of the tokens
  input  wire [15:0] last_lane,     // the last token of that panel
  input  wire [23:0] last_block,    // of a row
  input  wire [15:0] last_pass,     // the most panels in a group, less one
  input  wire [31:0] stride,        // bytes between panels, or rows of floats
  input  wire [3:0]  bits,          // of an element
  input  wire        is_paired,     // two beats share a slot
  input  wire        keeps_b,       // the buffer holds a whole panel
  input  wire        loads_floats,  // the tokens are floats
  input  wire        loads_fp32,    // of 32 bits
  input  wire        adjusts,       // they have offsets and gains
  input  wire        quantises,     // they go back to memory, and need no room in the buffer
  input  wire        as_weights,    // in the weights' panels
  input  wire        may_quantise,  // the quantiser is free for a beat of floats
  output wire        claims,        // it is spoken for on this edge
  output reg         ends_row,      // the read is of a row's last block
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

  localparam [2:0] IDLE = 3'd0, SIZING = 3'd1, RESERVING = 3'd2, SCALES = 3'd3, ELEMENTS = 3'd4;
  localparam [2:0] OFFSETS = 3'd5, GAINS = 3'd6, FLOATS = 3'd7;
  localparam integer IN_SEGMENT = B_SEGMENT - 1;
  localparam integer LAST_ROW = ROWS - 1, LAST_COLUMN = COLS - 1;
  localparam integer LANE_MASK = (1 << $clog2(ROWS > COLS ? ROWS : COLS)) - 1;

  reg [2:0] state;
  reg [23:0] panel, repeats;
  reg [23:0] beat;  // the segment's first
  reg [15:0] beats, lanes_left;
  reg [39:0] panel_offset, offset;
  reg is_last_panel, is_last_repeat, is_in_first_group, is_starved;

  wire [39:0] element_offset, scale_offset, element_bytes, scale_bytes;
  wire [23:0] segment_mask = loads_floats ? 24'd0 : IN_SEGMENT[23:0];
  wire is_last_segment = beat == (last_block & ~segment_mask);
  wire [15:0] in_segment = is_last_segment ? last_block[15:0] & segment_mask[15:0] : segment_mask[15:0];
  wire [39:0] first_value = {16'd0, beat} * {8'd0, BLOCK_SIZE[31:0]};
  wire [39:0] following;
  wire has_room = (quantises || room >= slots) && (may_quantise || !loads_floats);
  wire is_last_lane = lanes_left == 16'd0;
  wire moves_on = is_granted && (state == ELEMENTS || (state == FLOATS && is_last_lane));

  assign wants = state > RESERVING;
  assign is_locked = state == (is_granted ? SCALES : ELEMENTS);
  assign is_active = state != IDLE;
  assign is_urgent = is_active & is_in_first_group & ~is_starved;
  assign reserves = state == RESERVING && has_room && !quantises;
  assign claims = state == RESERVING && has_room && loads_floats;
  assign outer = state == OFFSETS || state == GAINS ? 40'd0 : offset;

  mx_add #(.WIDTH(40)) u_following (.a(offset), .b({8'd0, stride}), .sum(following));
  mx_beat_bytes u_offsets (
    .is_weights(1'b0), .bits(bits), .beats({5'd0, beat}), .element_bytes(element_offset), .scale_bytes(scale_offset)
  );
  mx_beat_bytes u_lengths (
    .is_weights(1'b0), .bits(bits), .beats({13'd0, beats}), .element_bytes(element_bytes), .scale_bytes(scale_bytes)
  );

  always @* begin
    case (state)
      SCALES:   {kind, inner, bytes} = {`MXHW_READ_B_SCALES, scale_offset, scale_bytes[23:0]};
      ELEMENTS: {kind, inner, bytes} = {`MXHW_READ_B_ELEMENTS, element_offset, element_bytes[23:0]};
      OFFSETS:  {kind, inner, bytes} = {`MXHW_READ_OFFSETS, first_value << $clog2(VALUE_BYTES), BLOCK_SIZE[23:0] << $clog2(VALUE_BYTES)};
      GAINS:    {kind, inner, bytes} = {`MXHW_READ_GAINS, first_value, BLOCK_SIZE[23:0]};
      default: begin
        kind = is_last_lane ? `MXHW_READ_LAST_FLOATS : `MXHW_READ_FLOATS;
        {inner, bytes} = loads_fp32 ? {first_value << 2, BLOCK_SIZE[23:0] << 2} : {first_value << 1, BLOCK_SIZE[23:0] << 1};
      end
    endcase
  end

  always @(posedge clk) begin
    case (state)
      IDLE: begin
        if (starts) state <= SIZING;
        {panel, repeats, beat, panel_offset, is_in_first_group, is_starved} <= {112'd0, 2'b10};
      end
      SIZING: begin
        state <= RESERVING;
        {ends_row, is_last_panel} <= {is_last_segment, panel == last_b_panel};
        is_last_repeat <= keeps_b || repeats == last_a_panel;
        is_in_first_group <= panel <= {8'd0, last_pass};
        offset <= panel_offset;
        beats <= in_segment + 16'd1;
        slots <= (is_paired ? in_segment >> 1 : in_segment) + 16'd1;
      end
      RESERVING: begin
        if (has_room) state <= !loads_floats ? SCALES : adjusts ? OFFSETS : FLOATS;
        is_starved <= ~has_room;
        lanes_left <= LANE_MASK[15:0] & (is_last_panel ? last_lane : as_weights ? LAST_ROW[15:0] : LAST_COLUMN[15:0]);
      end
      SCALES: if (is_granted) state <= ELEMENTS;
      OFFSETS: if (is_granted) state <= GAINS;
      GAINS: if (is_granted) state <= FLOATS;
      default: if (is_granted) {offset, lanes_left} <= {following, LANE_MASK[15:0] & (lanes_left - 16'd1)};
    endcase
    if (moves_on) begin
      state <= ends_row && is_last_repeat && is_last_panel ? IDLE : SIZING;
      beat <= ends_row ? 24'd0 : (beat | segment_mask) + 24'd1;
      if (ends_row) repeats <= is_last_repeat ? 24'd0 : repeats + 24'd1;
      if (ends_row && is_last_repeat) {panel, panel_offset} <= {panel + 24'd1, following};
    end
    if (clear) state <= IDLE;
  end

  wire unused_bits = &{1'b0, element_bytes[39:24], scale_bytes[39:24]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
