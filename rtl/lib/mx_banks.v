// mx_banks: fetches an operand's elements, or its scales, into a memory for each row of the tile
//
// The memories form a ring of slots. A slot is one beat of a panel: TURNS words in each bank, so
// that row n of the panel is in bank n % BANKS. A chunk is some slots, filled a row at a time.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_banks #(
  parameter integer BUS_BITS = 32,
  parameter integer BANKS = 1,
  parameter integer TURNS = 1,
  parameter integer SLOTS = 2,
  parameter integer FIELDS = 1,      // in a block: its elements, or its one scale
  parameter integer PORT_BITS = 8,   // of a field, at the tile
  parameter integer HAS_PAIRS = 0,   // a beat may have two blocks, in the halves of each field
  parameter integer GRAIN = 1,       // as in mx_reader
  parameter integer BURST = 1
) (
  input  wire                              clk,              // clock
  input  wire                              clear,            // forget everything
  input  wire [31:0]                       address,          // of the tensor's first block
  input  wire [3:0]                        field_bits,       // in memory
  input  wire                              is_paired,        // a beat has two blocks
  output wire                              range_ready,      // a range may be given
  input  wire                              range_given,      // one is, on this edge: blocks in a row
  input  wire [33:0]                       range_block,      // the index of its first
  input  wire [$clog2(SLOTS):0]            range_blocks,     // how many of each row
  input  wire [9:0]                        range_rows,       // its rows
  input  wire                              range_is_last,    // it ends a chunk
  output wire                              is_beyond,        // as in mx_reader, as are the next seven
  output wire                              request_valid,    // a burst is wanted
  input  wire                              request_ready,    // it is taken on this edge
  output wire [31:0]                       request_address,  // of its first byte
  output wire [3:0]                        request_length,   // its words, less one
  input  wire                              word_valid,       // a word that it asked for is offered
  output wire                              word_ready,       // it is taken on this edge
  input  wire [BUS_BITS-1:0]               word,             // that word
  output reg  [$clog2(SLOTS):0]            filled,           // whole slots, from the oldest on
  input  wire                              releases,         // the oldest is given up on this edge
  input  wire                              reads,            // a beat is read on this edge
  input  wire [$clog2(SLOTS)-1:0]          read_slot,        // from this slot
  input  wire [3:0]                        read_turn,        // and this word of it
  output wire [BANKS*FIELDS*PORT_BITS-1:0] beat              // the last that was read
);

  localparam integer SLOT_BITS = $clog2(SLOTS);
  localparam integer ADDRESS_BITS = $clog2(SLOTS * TURNS);
  localparam integer WIDTH = FIELDS * PORT_BITS;
  localparam integer LAST_SLOT = SLOTS - 1;
  localparam integer LAST_BANK = BANKS - 1;

  function [31:0] word_address(input [SLOT_BITS-1:0] in_slot, input [3:0] in_turn);
    word_address = {{32 - SLOT_BITS{1'b0}}, in_slot} * TURNS + (TURNS > 1 ? {28'd0, in_turn} : 32'd0);
  endfunction

  // Where the next item goes.
  reg [SLOT_BITS-1:0] slot, chunk_slot;
  reg [4:0] bank;
  reg [3:0] turn;
  reg [SLOT_BITS:0] blocks_done;
  reg [9:0] rows_done;

  wire is_item, ends_chunk;
  wire [WIDTH-1:0] item;
  wire [SLOT_BITS:0] blocks;
  wire [9:0] rows;
  wire [12:0] block_bits = FIELDS[12:0] * {9'd0, field_bits};
  wire has_second = is_paired && blocks_done + 1'b1 != blocks;
  wire [SLOT_BITS:0] blocks_after = blocks_done + {{SLOT_BITS - 1{1'b0}}, has_second, ~has_second};
  wire ends_row = blocks_after == blocks;
  wire is_last_row = rows_done + 10'd1 == rows;
  wire fills_slot = is_item & is_last_row & ends_chunk;
  wire [SLOT_BITS-1:0] next_slot = slot == LAST_SLOT[SLOT_BITS-1:0] ? {SLOT_BITS{1'b0}} : slot + 1'b1;

  mx_reader #(
    .BUS_BITS(BUS_BITS), .ITEM_BITS(WIDTH), .GRAIN(GRAIN), .BURST(BURST), .TAG_BITS(SLOT_BITS + 12)
  ) u_reader (
    .clk(clk), .clear(clear),
    .range_ready(range_ready), .range_given(range_given),
    .range_first({13'd0, address, 3'd0} + {14'd0, range_block} * {35'd0, block_bits}),
    .range_bits({{31 - SLOT_BITS{1'b0}}, range_blocks} * {22'd0, range_rows} * {19'd0, block_bits}),
    .range_tag({range_is_last, range_rows, range_blocks}), .is_beyond(is_beyond),
    .request_valid(request_valid), .request_ready(request_ready),
    .request_address(request_address), .request_length(request_length),
    .word_valid(word_valid), .word_ready(word_ready), .word(word),
    .item_bits(block_bits << has_second), .item_valid(is_item), .item(item),
    .tag({ends_chunk, rows, blocks}), .item_taken(is_item), .item_is_last(ends_row & is_last_row)
  );

  always @(posedge clk) begin
    if (clear) begin
      {slot, chunk_slot, blocks_done, filled} <= {4*SLOT_BITS + 2{1'b0}};
      {bank, turn, rows_done} <= 19'd0;
    end else begin
      if (fills_slot != releases) filled <= releases ? filled - 1'b1 : filled + 1'b1;
      if (is_item) begin
        blocks_done <= ends_row ? {SLOT_BITS + 1{1'b0}} : blocks_after;
        slot <= ends_row & ~fills_slot ? chunk_slot : next_slot;
      end
      if (is_item & ends_row) begin
        rows_done <= is_last_row ? 10'd0 : rows_done + 10'd1;
        if (fills_slot) {bank, turn, chunk_slot} <= {9'd0, next_slot};
        else if (bank == LAST_BANK[4:0]) {bank, turn} <= {5'd0, turn + 4'd1};
        else bank <= bank + 5'd1;
      end
    end
  end

  // Each field moves to its place at the tile, which ignores the bits above a narrow one.
  wire [8*FIELDS+PORT_BITS+WIDTH-1:0] padded = {{8*FIELDS + PORT_BITS{1'b0}}, item};
  wire [WIDTH-1:0] spread;
  wire [31:0] write_address = word_address(slot, turn);
  wire [31:0] read_address = word_address(read_slot, read_turn);

  genvar i;
  generate
    for (i = 0; i < FIELDS; i = i + 1) begin : g_field
      wire [PORT_BITS-1:0] single = field_bits == 4'd4 ? padded[4*i +: PORT_BITS] :
          field_bits == 4'd6 ? padded[6*i +: PORT_BITS] : padded[PORT_BITS*i +: PORT_BITS];
      if (HAS_PAIRS != 0) begin : g_pair
        localparam integer HALF = PORT_BITS / 2;
        wire [HALF-1:0] second = item[(FIELDS + i)*HALF +: HALF] & {HALF{has_second}};
        assign spread[i*PORT_BITS +: PORT_BITS] = is_paired ? {second, item[i*HALF +: HALF]} : single;
      end else begin : g_single
        assign spread[i*PORT_BITS +: PORT_BITS] = single;
      end
    end

    for (i = 0; i < BANKS; i = i + 1) begin : g_bank
      mx_ram #(.WIDTH(WIDTH), .DEPTH(SLOTS * TURNS)) u_ram (
        .clk(clk),
        .writes(is_item && bank == i), .write_address(write_address[ADDRESS_BITS-1:0]), .write_data(spread),
        .reads(reads), .read_address(read_address[ADDRESS_BITS-1:0]), .read_data(beat[i*WIDTH +: WIDTH])
      );
    end
  endgenerate

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, padded, write_address, read_address};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
