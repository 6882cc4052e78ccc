// mx_axi_write: writes runs of bytes over AXI4, in bursts
//
// A run may start at any byte. Its bytes come apart from its address, in pieces, and only they get
// strobes. Under `clear` it starts no burst, and fills up those that it has begun with empty words.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_axi_write #(
  parameter integer WORD_BYTES = `MXHW_WORD_BYTES,
  parameter integer PIECE_BYTES = `MXHW_PIECE_BYTES,           // at most; a power of two, and no more than a word
  parameter integer WRITES_IN_FLIGHT = `MXHW_WRITES_IN_FLIGHT  // bursts that memory has yet to answer; a power of two
) (
  input  wire                     clk,             // clock
  input  wire                     rst_n,           // reset, active low
  input  wire                     test_enable,     // opens every clock gate
  input  wire                     clear,           // no job is under way, so start afresh
  input  wire                     run_valid,       // a run is offered
  output wire                     run_ready,       // it is taken
  input  wire [39:0]              run_address,     // of its first byte
  input  wire [23:0]              run_last,        // its bytes, less one
  input  wire                     piece_valid,     // some of its bytes are offered
  output wire                     piece_ready,     // they are taken
  input  wire [8*PIECE_BYTES-1:0] piece_data,      // those bytes, the first lowest
  input  wire [15:0]              piece_bytes,     // how many
  input  wire                     piece_ends_run,  // they are the last
  output wire                     has_error,       // memory answers a burst with one
  output wire                     is_quiet,        // memory has answered everything
  output reg                      awvalid,         // AXI4: a burst is offered
  input  wire                     awready,         // it is taken
  output wire [39:0]              awaddr,          // its address
  output wire [7:0]               awlen,           // its words, less one
  output reg                      wvalid,          // a word is offered
  input  wire                     wready,          // it is taken
  output wire [8*WORD_BYTES-1:0]  wdata,           // that word
  output reg  [WORD_BYTES-1:0]    wstrb,           // its bytes to write
  output reg                      wlast,           // it ends its burst
  input  wire                     bvalid,          // a burst is answered
  input  wire [1:0]               bresp            // OKAY, or else an error
);

  localparam integer WORD_BITS = $clog2(WORD_BYTES);
  localparam integer FLIGHT_BITS = $clog2(WRITES_IN_FLIGHT);

  // ---- Bursts ----
  reg [FLIGHT_BITS:0] unanswered;
  reg has_next;  // a burst has been offered, and its words have not begun
  reg is_open;   // a burst's words are being formed
  reg [7:0] words_left;

  wire has_burst, unused_is_final;
  wire [39:0] address;
  wire [7:0] last_word;
  wire [15:0] unused_last_byte;
  wire [WORD_BITS-1:0] next_first;
  wire asks = has_burst & ~awvalid & ~has_next & ~unanswered[FLIGHT_BITS] & ~clear;

  assign awaddr[WORD_BITS-1:0] = {WORD_BITS{1'b0}};
  assign has_error = bvalid & bresp != 2'd0;
  assign is_quiet = unanswered == 0 && !has_burst;

  mx_bursts u_bursts (
    .clk(clk), .test_enable(test_enable), .clear(clear), .in_valid(run_valid), .in_ready(run_ready),
    .in_address(run_address), .in_last(run_last), .out_valid(has_burst), .out_ready(asks), .address(address),
    .last_word(last_word), .last_byte(unused_last_byte), .is_final(unused_is_final)
  );
  mx_register #(.WIDTH(48)) u_burst (
    .clk(clk), .test_enable(test_enable), .loads(asks), .d({address, last_word}),
    .q({awaddr[39:WORD_BITS], next_first, awlen})
  );

  // ---- Words. Pieces wait in a queue of two. One that runs over a word's end takes a second clock. ----
  localparam integer ENTRY_BITS = 8 * PIECE_BYTES + WORD_BITS + 2;

  reg [1:0] is_held;
  reg head, tail, has_spilled, is_blank;
  reg [WORD_BITS-1:0] cursor, spilled_turn, spilled_bytes;

  wire [2*ENTRY_BITS-1:0] queue;
  wire [8*PIECE_BYTES-1:0] piece, turned;
  wire [WORD_BITS:0] bytes;
  wire ends_run;
  wire has_piece = is_held[head];
  wire [WORD_BITS:0] reach = has_spilled ? {1'b0, spilled_bytes} : {1'b0, cursor} + bytes;
  wire spills = reach[WORD_BITS] && reach[WORD_BITS-1:0] != 0;
  wire places = is_open & (~wvalid | wready) & (has_piece | clear);
  wire ends_word = places & (reach[WORD_BITS] | ends_run | clear);
  wire opens = has_next & (~is_open | (ends_word && words_left == 8'd0));
  wire [WORD_BYTES-1:0] ahead = {WORD_BYTES{1'b1}} << cursor;
  wire [WORD_BYTES-1:0] placed = clear ? {WORD_BYTES{1'b0}} : ahead & ~({WORD_BYTES{1'b1}} << reach);
  wire [1:0] enters = {2{piece_valid & piece_ready}} & {tail, ~tail}, leaves = {2{places & ~spills}} & {head, ~head};

  assign piece_ready = ~is_held[tail];
  assign {piece, bytes, ends_run} = head ? queue[ENTRY_BITS +: ENTRY_BITS] : queue[0 +: ENTRY_BITS];

  mx_rotate #(.WIDTH(8), .COUNT(PIECE_BYTES)) u_turn (
    .items(piece), .turn({{(16 - WORD_BITS){1'b0}}, has_spilled ? spilled_turn : cursor}), .turned(turned)
  );

  genvar i;
  generate
    for (i = 0; i < 2; i = i + 1) begin : g_piece
      mx_register #(.WIDTH(ENTRY_BITS)) u_piece (
        .clk(clk), .test_enable(test_enable), .loads(enters[i]), .d({piece_data, piece_bytes[WORD_BITS:0], piece_ends_run}),
        .q(queue[i*ENTRY_BITS +: ENTRY_BITS])
      );
    end

    // A piece loads every byte from the cursor on, and a word's first piece all, so that none is ever unknown.
    for (i = 0; i < WORD_BYTES; i = i + 1) begin : g_byte
      mx_register #(.WIDTH(8)) u_byte (
        .clk(clk), .test_enable(test_enable), .loads(places & (is_blank | ahead[i])),
        .d(turned[8*(i % PIECE_BYTES) +: 8] & {8{~clear}}), .q(wdata[8*i +: 8])
      );
    end
  endgenerate

  always @(posedge clk) begin
    is_held <= enters | (is_held & ~leaves);
    {head, tail} <= {head ^ (places & ~spills), tail ^ (piece_valid & piece_ready)};
    if (places) {has_spilled, spilled_turn, spilled_bytes} <= {spills, cursor, reach[WORD_BITS-1:0]};
    if (clear) {is_held, head, tail, has_spilled} <= 5'd0;

    if (opens) {cursor, words_left} <= {next_first, awlen};
    else if (ends_word) {cursor, words_left} <= {{WORD_BITS{1'b0}}, words_left - 8'd1};
    else if (places) cursor <= reach[WORD_BITS-1:0];

    if (places) begin
      wstrb <= is_blank | clear ? placed : wstrb | placed;
      wlast <= words_left == 8'd0;
    end
  end

  always @(posedge clk `MXHW_OR_RESET) begin
    if (!rst_n) begin
      {awvalid, wvalid, has_next, is_open, is_blank} <= 5'b00001;
      unanswered <= {(FLIGHT_BITS + 1){1'b0}};
    end else begin
      awvalid <= asks | (awvalid & ~awready);
      wvalid <= ends_word | (wvalid & ~wready);
      has_next <= asks | (has_next & ~opens);
      is_open <= opens | (is_open & ~(ends_word && words_left == 8'd0));
      if (places) is_blank <= ends_word;
      if (asks != bvalid) unanswered <= asks ? unanswered + 1'b1 : unanswered - 1'b1;
    end
  end

`ifdef MXHW_ASSERTIONS
  mx_assert #(.RULE("a piece fits a word")) u_size (.clk(clk), .clear(clear), .holds(PIECE_BYTES <= WORD_BYTES));
  mx_assert #(.RULE("memory answers only what was asked")) u_asked (
    .clk(clk), .clear(clear), .holds(~bvalid || unanswered != 0)
  );
  mx_assert #(.RULE("a run's last piece ends a burst")) u_ends (
    .clk(clk), .clear(clear), .holds(~(places & ends_run & ~spills) || words_left == 8'd0)
  );
`endif

  wire unused_bits = &{1'b0, piece_bytes};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
