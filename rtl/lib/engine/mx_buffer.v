// mx_buffer: a ring of beats, in banks of memory that each take two clocks for an access
//
// Slots go round the banks, so one can be read on every clock. With four banks one can also be written
// on every clock, two banks ahead of the reader. With two, a write makes the reader wait. The reader may
// go back to the oldest slot that it has not released.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_buffer #(
  parameter integer WIDTH = 1,
  parameter integer SLOTS = 8,  // a power of two
  parameter integer BANKS = 2   // 2 or 4
) (
  input  wire             clk,          // clock
  input  wire             test_enable,  // opens every clock gate
  input  wire             clear,        // no job is under way, so start afresh
  output wire [15:0]      room,         // slots that nobody has reserved
  input  wire             reserves,     // some are reserved on this edge
  input  wire [15:0]      slots,        // how many
  output wire             is_free,      // a slot can be written
  input  wire             writes,       // one is, on the next edge
  input  wire [WIDTH-1:0] write_data,   // its value on that edge
  output wire             has_slot,     // one can be read
  input  wire             reads,        // it is, and arrives four clocks later
  input  wire             releases,     // it is not needed again
  input  wire             rewinds,      // after it, go back
  output wire [WIDTH-1:0] read_data     // the last that has arrived
);

  localparam integer BITS = $clog2(SLOTS);
  localparam integer BANK_BITS = $clog2(BANKS);
  localparam [BANKS-1:0] FIRST_BANK = 1;

  reg [BITS:0] free, written, next, oldest;  // the last three have a bit for the lap
  reg [BITS-BANK_BITS-1:0] write_address, read_address;
  reg [BANKS-1:0] writing, reading, settling, arriving;

  wire [BANK_BITS-1:0] write_bank = written[BANK_BITS-1:0], read_bank = next[BANK_BITS-1:0];
  wire [BANK_BITS-1:0] lead = write_bank - read_bank;
  wire [BANKS-1:0] is_busy = writing | reading;
  wire can_read = next != written && !is_busy[read_bank];
  // If the writer also gave way to a reader that it has stopped, each would go at half its rate.
  wire is_in_the_way = BANKS > 2 && reading != 0 && can_read && lead >> 1 == 0;
  wire [BITS:0] following = next + 1'b1;
  wire [BANKS*WIDTH-1:0] words;

  assign room = {{(15 - BITS){1'b0}}, free};
  assign is_free = ~is_busy[write_bank] & ~is_in_the_way;
  assign has_slot = can_read && !(writes && lead == 0);

  // A slot counts as free a clock after its release, which keeps the reader's choice off this adder.
  reg has_released;

  always @(posedge clk) begin
    {write_address, read_address} <= {written[BITS-1:BANK_BITS], next[BITS-1:BANK_BITS]};
    if (clear) begin
      {free, written, next, oldest} <= {SLOTS[BITS:0], {(3 * BITS + 3){1'b0}}};
      {writing, reading, settling, arriving, has_released} <= {(4 * BANKS + 1){1'b0}};
    end else begin
      writing <= writes ? FIRST_BANK << write_bank : {BANKS{1'b0}};
      reading <= reads ? FIRST_BANK << read_bank : {BANKS{1'b0}};
      {settling, arriving, has_released} <= {reading, settling, reads & releases};
      free <= reserves ? free + {{BITS{1'b0}}, has_released} - slots[BITS:0] : free + {{BITS{1'b0}}, has_released};
      if (writes) written <= written + 1'b1;
      if (reads) next <= rewinds ? oldest : following;
      if (reads & releases) oldest <= following;
    end
  end

  genvar bank;
  generate
    for (bank = 0; bank < BANKS; bank = bank + 1) begin : g_bank
      mx_ram #(.WIDTH(WIDTH), .DEPTH(SLOTS / BANKS)) u_ram (
        .clk(clk), .is_enabled(is_busy[bank]), .writes(writing[bank]), .address(writing[bank] ? write_address : read_address),
        .write_data(write_data), .read_data(words[bank*WIDTH +: WIDTH])
      );
    end
  endgenerate

  reg [WIDTH-1:0] arrived;
  integer i;

  always @* begin
    arrived = {WIDTH{1'b0}};
    for (i = 0; i < BANKS; i = i + 1) arrived = arrived | (arriving[i] ? words[i*WIDTH +: WIDTH] : {WIDTH{1'b0}});
  end

  mx_register #(.WIDTH(WIDTH)) u_read (.clk(clk), .test_enable(test_enable), .loads(arriving != 0), .d(arrived), .q(read_data));

`ifdef MXHW_ASSERTIONS
  mx_assert #(.RULE("each bank has at least two slots, of a power of two")) u_shape (
    .clk(clk), .clear(clear), .holds(SLOTS == 1 << BITS && SLOTS >= 2 * BANKS)
  );
  mx_assert #(.RULE("only a released slot is written")) u_room (
    .clk(clk), .clear(clear), .holds(!writes || written != {~oldest[BITS], oldest[BITS-1:0]})
  );
  mx_assert #(.RULE("a bank has one access at a time")) u_port (.clk(clk), .clear(clear), .holds((writing & reading) == 0));
`endif

  wire unused_bits = &{1'b0, slots};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
