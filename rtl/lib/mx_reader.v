// mx_reader: reads ranges of bits from memory, and cuts them into items
//
// It asks for the next range while the last is being cut. Bursts are aligned to their greatest
// length, so none crosses a 4 KiB boundary. With bursts of one word it asks only for what it has
// room for, and so never holds up the bus.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_reader #(
  parameter integer BUS_BITS = 32,
  parameter integer ITEM_BITS = 8,  // at most
  parameter integer GRAIN = 1,      // a power of two; every item starts on a multiple of it
  parameter integer BURST = 1,      // words, at most: 1 or 16
  parameter integer TAG_BITS = 1
) (
  input  wire                 clk,              // clock
  input  wire                 clear,            // forget everything
  output wire                 range_ready,      // a range may be given
  input  wire                 range_given,      // one is, on this edge
  input  wire [47:0]          range_first,      // the address of its first bit
  input  wire [31:0]          range_bits,       // its length; not 0
  input  wire [TAG_BITS-1:0]  range_tag,        // comes back beside its items
  output reg                  is_beyond,        // a range ended past 4 GiB, and was not read
  output wire                 request_valid,    // a burst is wanted
  input  wire                 request_ready,    // it is taken on this edge
  output wire [31:0]          request_address,  // of its first byte
  output wire [3:0]           request_length,   // its words, less one
  input  wire                 word_valid,       // a word that it asked for is offered
  output wire                 word_ready,       // it is taken on this edge
  input  wire [BUS_BITS-1:0]  word,             // that word
  input  wire [12:0]          item_bits,        // the size of the next item
  output wire                 item_valid,       // it has all come
  output wire [ITEM_BITS-1:0] item,             // that item, in the low bits
  output wire [TAG_BITS-1:0]  tag,              // of its range
  input  wire                 item_taken,       // it is taken on this edge
  input  wire                 item_is_last      // it ends its range
);

  localparam integer BIT_BITS = $clog2(BUS_BITS);
  localparam integer WORD_BITS = 35 - BIT_BITS;  // of a word's address
  localparam integer SPAN = (ITEM_BITS - GRAIN + 2*BUS_BITS - 1) / BUS_BITS;  // words under an item
  localparam integer RING_BITS = SPAN < 3 ? 2 : $clog2(SPAN + 1);
  localparam integer RING = 1 << RING_BITS;
  localparam integer BURST_END = BURST - 1;
  localparam integer GRAIN_MASK = BUS_BITS - GRAIN;

  // ---- Asking ----
  reg is_asking;
  reg [WORD_BITS-1:0] next_word, last_word;
  reg [RING_BITS:0] asked, tail, head;  // counts of words: asked for singly, come, and used up
  reg [1:0] ranges;                     // given, and not yet cut

  wire [47:0] range_last = range_first + {16'd0, range_bits} - 48'd1;
  wire is_in_reach = range_last[47:35] == 13'd0;
  wire [WORD_BITS-1:0] burst_end = next_word | BURST_END[WORD_BITS-1:0];
  wire is_last_burst = burst_end == (last_word | BURST_END[WORD_BITS-1:0]);
  wire [RING_BITS:0] promised = asked - head;

  assign range_ready = ~is_asking & ~ranges[1] & ~is_beyond;
  assign request_valid = is_asking & (BURST > 1 || !promised[RING_BITS]);
  assign request_address = {next_word, {BIT_BITS - 3{1'b0}}};
  assign request_length = (is_last_burst ? last_word[3:0] : burst_end[3:0]) - next_word[3:0];

  always @(posedge clk) begin
    if (clear) begin
      {is_asking, is_beyond} <= 2'b00;
      asked <= {RING_BITS + 1{1'b0}};
    end else if (range_given) begin
      {is_asking, is_beyond} <= {is_in_reach, ~is_in_reach};
      next_word <= range_first[34:BIT_BITS];
      last_word <= range_last[34:BIT_BITS];
    end else if (request_valid & request_ready) begin
      is_asking <= ~is_last_burst;
      next_word <= burst_end + 1'b1;
      asked <= asked + 1'b1;
    end
  end

  // ---- Cutting ----
  reg [RING*BUS_BITS-1:0] ring;
  reg [BIT_BITS-1:0] position, next_position;  // of the next item in its word, and of the next range's
  reg [TAG_BITS-1:0] own_tag, next_tag;

  wire [RING_BITS:0] stored = tail - head;
  wire [15:0] item_end = {{16 - BIT_BITS{1'b0}}, position} + {3'd0, item_bits};
  wire [15:0] used_end = item_is_last ? item_end + BUS_BITS[15:0] - 16'd1 : item_end;
  wire [2*RING*BUS_BITS-1:0] twice = {2{ring}};
  wire [SPAN*BUS_BITS-1:0] window = twice[{1'b0, head[RING_BITS-1:0], {BIT_BITS{1'b0}}} +: SPAN*BUS_BITS];
  wire [SPAN*BUS_BITS-1:0] aligned = window >> (position & GRAIN_MASK[BIT_BITS-1:0]);
  wire ends_range = item_taken & item_is_last;

  assign word_ready = ~stored[RING_BITS];
  assign item_valid = ranges != 2'd0 && item_end <= {{15 - RING_BITS{1'b0}}, stored} << BIT_BITS;
  assign item = aligned[ITEM_BITS-1:0];
  assign tag = own_tag;

  integer place;
  always @(posedge clk) begin
    for (place = 0; place < RING; place = place + 1) begin
      if (word_valid && word_ready && tail[RING_BITS-1:0] == place[RING_BITS-1:0]) begin
        ring[place*BUS_BITS +: BUS_BITS] <= word;
      end
    end

    if (range_given) {next_position, next_tag} <= {range_first[BIT_BITS-1:0], range_tag};
    if (ends_range & ranges[1]) begin
      {position, own_tag} <= {next_position, next_tag};
    end else if (range_given & (ends_range | ~ranges[0])) begin
      {position, own_tag} <= {range_first[BIT_BITS-1:0], range_tag};
    end else if (item_taken) begin
      position <= item_end[BIT_BITS-1:0];
    end

    if (clear) begin
      {head, tail} <= {2*RING_BITS + 2{1'b0}};
      ranges <= 2'd0;
    end else begin
      if (word_valid & word_ready) tail <= tail + 1'b1;
      if (item_taken) head <= head + used_end[BIT_BITS +: RING_BITS + 1];
      ranges <= ranges + {1'b0, range_given} - {1'b0, ends_range};
    end
  end

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, range_last, used_end, aligned};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
