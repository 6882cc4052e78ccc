// mx_operand: keeps one operand's buffer full, ahead of the tile
//
// It fetches each panel that the buffer will not already hold, as soon as there is room. A panel of
// at most half the buffer is one range of memory. A longer one comes in chunks, a row at a time.
// In the vectors of the bus, item 0 is of the scales and item 1 of the elements.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_operand #(
  parameter integer IS_B = 0,
  parameter integer BUS_BITS = 32,
  parameter integer ROWS = 1,
  parameter integer COLS = 1,
  parameter integer INTERLEAVE = 1,
  parameter integer SLOTS = 2,
  parameter integer BLOCK_SIZE = 2,
  parameter integer ELEMENT_BITS = 4,  // at the tile
  parameter integer SCALE_BITS = 8,
  parameter integer HAS_PAIRS = 0,
  parameter integer BANKS = IS_B != 0 ? COLS : ROWS  // do not set
) (
  input  wire                                      clk,              // clock
  input  wire                                      clear,            // start the job again
  input  wire [85:0]                               job,              // as in mx_walker
  input  wire [24:0]                               blocks,           // in a row
  input  wire [33:0]                               band_blocks,      // in a band of A
  input  wire [31:0]                               elements,         // their address
  input  wire [31:0]                               scales,           // their address
  input  wire [3:0]                                element_bits,     // in memory
  input  wire                                      is_paired,        // a beat has two blocks
  input  wire                                      is_kept,          // a band or a group is fetched once
  output wire                                      is_beyond,        // the tensor ends past 4 GiB
  output wire [1:0]                                request_valid,    // a burst is wanted
  input  wire [1:0]                                request_ready,    // it is taken on this edge
  output wire [63:0]                               request_address,  // of its first byte
  output wire [7:0]                                request_length,   // its words, less one
  input  wire [1:0]                                word_valid,       // a word that it asked for is offered
  output wire [1:0]                                word_ready,       // it is taken on this edge
  input  wire [BUS_BITS-1:0]                       word,             // that word
  output wire                                      has_beat,         // the next slot is filled
  input  wire                                      reads,            // a beat of it is read on this edge
  input  wire [3:0]                                turn,             // which
  input  wire                                      leaves,           // that is its last, for now
  input  wire [1:0]                                move,             // and where to go then
  output wire [BANKS*BLOCK_SIZE*ELEMENT_BITS-1:0]  beat_elements,    // the last beat that was read
  output wire [BANKS*(HAS_PAIRS+1)*SCALE_BITS-1:0] beat_scales       // for each block, {any second, first}
);

  localparam [1:0] ON = 2'd0;       // to the next slot
  localparam [1:0] RELEASE = 2'd1;  // the same, giving up this one, which is the oldest
  localparam [1:0] REPEAT = 2'd2;   // to the start of the panel; otherwise to the oldest slot

  localparam integer TURNS = IS_B != 0 ? 1 : INTERLEAVE;
  localparam integer PANEL_ROWS = ROWS * INTERLEAVE;
  localparam integer SLOT_BITS = $clog2(SLOTS);
  localparam integer LAST_SLOT = SLOTS - 1;
  localparam integer CHUNK = SLOTS / 2;

  // ---- Planning ----
  wire is_live, starts_group, is_first_band, next_run;
  wire [9:0] a_rows, row_in_band;
  wire [5:0] b_rows;
  wire [33:0] panel_block;
  wire [3:0] unused_flags;

  mx_walker #(.PANEL_ROWS(PANEL_ROWS), .COLS(COLS), .SLOTS(SLOTS)) u_walker (
    .clk(clk), .clear(clear), .job(job),
    .panel_step(IS_B != 0 ? 34'd0 : {9'd0, blocks} * {24'd0, PANEL_ROWS[9:0]}),
    .band_step(IS_B != 0 ? 34'd0 : band_blocks),
    .column_step(IS_B != 0 ? {9'd0, blocks} * {28'd0, COLS[5:0]} : 34'd0),
    .next(next_run), .is_live(is_live), .rows(a_rows), .cols(b_rows), .row_in_band(row_in_band),
    .offset(panel_block), .starts_group(starts_group), .ends_group(unused_flags[0]),
    .ends_band(unused_flags[1]), .is_first_band(is_first_band), .is_last_band(unused_flags[2]),
    .is_last(unused_flags[3])
  );

  // The panel that is being asked for.
  reg is_fetching;
  reg [9:0] rows, rows_left;
  reg [24:0] blocks_left;             // of each row, from the chunk's first on
  reg [33:0] chunk_block, row_block;  // indices of the chunk's first block, and of its next row's
  reg [SLOT_BITS:0] free;             // slots that no chunk has claimed

  wire [1:0] range_ready, beyond;
  wire [24:0] longest = CHUNK[24:0] << is_paired;
  wire is_last_chunk = blocks_left <= longest;
  wire is_whole = blocks <= longest;
  wire [SLOT_BITS:0] chunk_blocks = is_last_chunk ? blocks_left[SLOT_BITS:0] : longest[SLOT_BITS:0];
  wire [SLOT_BITS:0] chunk_slots = chunk_blocks - (is_paired ? chunk_blocks >> 1 : {SLOT_BITS + 1{1'b0}});
  wire ends_chunk = is_whole | (rows_left == 10'd1);
  wire gives_range = is_fetching && &range_ready && chunk_slots <= free;
  wire releases = leaves && move == RELEASE;
  wire is_needed = ~is_kept | (IS_B != 0 ? is_first_band && row_in_band == 10'd0 : starts_group);

  assign next_run = is_live & ~is_fetching;
  assign is_beyond = |beyond;

  always @(posedge clk) begin
    if (clear) begin
      is_fetching <= 1'b0;
    end else if (next_run) begin
      is_fetching <= is_needed;
      {rows, rows_left} <= {2{IS_B != 0 ? {4'd0, b_rows} : a_rows}};
      blocks_left <= blocks;
      {chunk_block, row_block} <= {2{panel_block}};
    end else if (gives_range & ends_chunk) begin
      is_fetching <= ~is_last_chunk;
      rows_left <= rows;
      blocks_left <= blocks_left - longest;
      {chunk_block, row_block} <= {2{chunk_block + {9'd0, longest}}};
    end else if (gives_range) begin
      rows_left <= rows_left - 10'd1;
      row_block <= row_block + {9'd0, blocks};
    end

    free <= clear ? SLOTS[SLOT_BITS:0] : free + {{SLOT_BITS{1'b0}}, releases} -
        (gives_range & ends_chunk ? chunk_slots : {SLOT_BITS + 1{1'b0}});
  end

  // ---- Reading ----
  reg [SLOT_BITS-1:0] oldest;
  reg [SLOT_BITS:0] ahead;  // of the oldest: the slot to read

  wire [SLOT_BITS:0] filled_scales, filled_elements;
  wire [SLOT_BITS:0] beats = job[60 +: SLOT_BITS + 1];
  wire [SLOT_BITS:0] unwrapped = {1'b0, oldest} + ahead;
  wire [SLOT_BITS-1:0] read_slot = unwrapped[SLOT_BITS-1:0] -
      (unwrapped > LAST_SLOT[SLOT_BITS:0] ? SLOTS[SLOT_BITS-1:0] : {SLOT_BITS{1'b0}});

  assign has_beat = ahead < filled_scales && ahead < filled_elements;

  always @(posedge clk) begin
    if (clear) begin
      {oldest, ahead} <= {2*SLOT_BITS + 1{1'b0}};
    end else if (releases) begin
      oldest <= oldest == LAST_SLOT[SLOT_BITS-1:0] ? {SLOT_BITS{1'b0}} : oldest + 1'b1;
    end else if (leaves) begin
      ahead <= move == ON ? ahead + 1'b1 : move == REPEAT ? ahead + 1'b1 - beats : {SLOT_BITS + 1{1'b0}};
    end
  end

  mx_banks #(
    .BUS_BITS(BUS_BITS), .BANKS(BANKS), .TURNS(TURNS), .SLOTS(SLOTS), .FIELDS(1),
    .PORT_BITS((HAS_PAIRS + 1) * SCALE_BITS), .HAS_PAIRS(HAS_PAIRS), .GRAIN(SCALE_BITS & -SCALE_BITS), .BURST(1)
  ) u_scales (
    .clk(clk), .clear(clear), .address(scales), .field_bits(SCALE_BITS[3:0]), .is_paired(is_paired),
    .range_ready(range_ready[0]), .range_given(gives_range), .range_block(row_block),
    .range_blocks(chunk_blocks), .range_rows(is_whole ? rows : 10'd1), .range_is_last(ends_chunk),
    .is_beyond(beyond[0]), .request_valid(request_valid[0]), .request_ready(request_ready[0]),
    .request_address(request_address[31:0]), .request_length(request_length[3:0]),
    .word_valid(word_valid[0]), .word_ready(word_ready[0]), .word(word),
    .filled(filled_scales), .releases(releases),
    .reads(reads), .read_slot(read_slot), .read_turn(turn), .beat(beat_scales)
  );

  mx_banks #(
    .BUS_BITS(BUS_BITS), .BANKS(BANKS), .TURNS(TURNS), .SLOTS(SLOTS), .FIELDS(BLOCK_SIZE),
    .PORT_BITS(ELEMENT_BITS), .HAS_PAIRS(HAS_PAIRS), .GRAIN(8), .BURST(16)
  ) u_elements (
    .clk(clk), .clear(clear), .address(elements), .field_bits(element_bits), .is_paired(is_paired),
    .range_ready(range_ready[1]), .range_given(gives_range), .range_block(row_block),
    .range_blocks(chunk_blocks), .range_rows(is_whole ? rows : 10'd1), .range_is_last(ends_chunk),
    .is_beyond(beyond[1]), .request_valid(request_valid[1]), .request_ready(request_ready[1]),
    .request_address(request_address[63:32]), .request_length(request_length[7:4]),
    .word_valid(word_valid[1]), .word_ready(word_ready[1]), .word(word),
    .filled(filled_elements), .releases(releases),
    .reads(reads), .read_slot(read_slot), .read_turn(turn), .beat(beat_elements)
  );

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
