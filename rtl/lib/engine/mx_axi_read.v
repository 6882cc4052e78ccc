// mx_axi_read: reads runs of bytes over AXI4, and hands them on in order, a chunk at a time
//
// Every burst has the same ID, so a queue of tags says what each answer is. Under `clear` it asks for
// nothing more, and throws the answers away.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_axi_read #(
  parameter integer WORD_BYTES = `MXHW_WORD_BYTES,
  parameter integer LEAST_CHUNK = `MXHW_LEAST_CHUNK,          // bytes, of which every run's address is a multiple
  parameter integer READS_IN_FLIGHT = `MXHW_READS_IN_FLIGHT,  // bursts; a power of two
  parameter integer TAG_BITS = 1
) (
  input  wire                    clk,          // clock
  input  wire                    rst_n,        // reset, active low
  input  wire                    test_enable,  // opens every clock gate
  input  wire                    clear,        // no job is under way, so start afresh
  input  wire                    run_valid,    // a run is offered
  output wire                    run_ready,    // it is taken
  input  wire [39:0]             run_address,  // of its first byte
  input  wire [23:0]             run_last,     // its bytes, less one
  input  wire [TAG_BITS-1:0]     run_tag,      // what it is for
  output reg                     has_chunk,    // a chunk is offered
  input  wire                    takes,        // it is taken
  input  wire [15:0]             chunk_mask,   // its bytes, less one; they are a power of two
  output wire [8*WORD_BYTES-1:0] word,         // the word that it is in
  output wire [15:0]             cursor,       // its place there
  output wire [TAG_BITS-1:0]     tag,          // that of its run
  output wire                    ends_run,     // it is the run's last
  output wire                    has_word,     // memory gives a word on this edge
  output wire                    has_error,    // with an error
  output wire                    is_quiet,     // memory has answered every burst
  output reg                     arvalid,      // AXI4: a burst is offered
  input  wire                    arready,      // it is taken
  output wire [39:0]             araddr,       // its address
  output wire [7:0]              arlen,        // its words, less one
  input  wire                    rvalid,       // a word is offered
  output wire                    rready,       // it is taken
  input  wire [8*WORD_BYTES-1:0] rdata,        // that word
  input  wire [1:0]              rresp,        // OKAY, or else an error
  input  wire                    rlast         // it ends its burst
);

  localparam integer WORD_BITS = $clog2(WORD_BYTES);
  localparam integer QUEUE_BITS = $clog2(READS_IN_FLIGHT);
  localparam integer ENTRY_BITS = TAG_BITS + 1 + 2 * WORD_BITS;
  localparam integer IN_CHUNK = LEAST_CHUNK - 1;

  reg [QUEUE_BITS:0] head, tail;
  reg starts_burst;  // the next word does
  reg [WORD_BITS-1:0] place;

  wire has_burst, is_final, head_is_final, is_last_word;
  wire [39:0] address;
  wire [7:0] last_word;
  wire [15:0] last_byte;
  wire [TAG_BITS-1:0] burst_tag, head_tag;
  wire [WORD_BITS-1:0] head_first, head_last, limit;
  wire [READS_IN_FLIGHT*ENTRY_BITS-1:0] queue;

  wire is_full = tail == {~head[QUEUE_BITS], head[QUEUE_BITS-1:0]};
  wire asks = has_burst & ~arvalid & ~is_full & ~clear;
  wire [WORD_BITS-1:0] chunk_end = place | chunk_mask[WORD_BITS-1:0];
  wire ends_word = chunk_end >= limit;

  assign cursor = {{(16 - WORD_BITS){1'b0}}, place};
  assign ends_run = is_last_word & ends_word;
  assign rready = ~has_chunk | (takes & ends_word);
  assign has_word = rvalid & rready;
  assign has_error = has_word & rresp != 2'd0;
  assign is_quiet = head == tail;
  assign araddr[WORD_BITS-1:0] = {WORD_BITS{1'b0}};

  mx_bursts u_bursts (
    .clk(clk), .test_enable(test_enable), .clear(clear), .in_valid(run_valid), .in_ready(run_ready),
    .in_address(run_address), .in_last(run_last), .out_valid(has_burst), .out_ready(asks), .address(address),
    .last_word(last_word), .last_byte(last_byte), .is_final(is_final)
  );
  mx_register #(.WIDTH(TAG_BITS)) u_tag (
    .clk(clk), .test_enable(test_enable), .loads(run_valid & run_ready), .d(run_tag), .q(burst_tag)
  );
  mx_register #(.WIDTH(48 - WORD_BITS)) u_burst (
    .clk(clk), .test_enable(test_enable), .loads(asks), .d({address[39:WORD_BITS], last_word}),
    .q({araddr[39:WORD_BITS], arlen})
  );

  genvar i;
  generate
    for (i = 0; i < READS_IN_FLIGHT; i = i + 1) begin : g_queue
      mx_register #(.WIDTH(ENTRY_BITS)) u_entry (
        .clk(clk), .test_enable(test_enable), .loads(asks && tail[QUEUE_BITS-1:0] == i),
        .d({burst_tag, is_final, address[WORD_BITS-1:0], last_byte[WORD_BITS-1:0]}), .q(queue[i*ENTRY_BITS +: ENTRY_BITS])
      );
    end
  endgenerate

  mx_select #(.WIDTH(ENTRY_BITS), .COUNT(READS_IN_FLIGHT)) u_head (
    .items(queue), .index({{(16 - QUEUE_BITS){1'b0}}, head[QUEUE_BITS-1:0]}),
    .item({head_tag, head_is_final, head_first, head_last})
  );
  mx_register #(.WIDTH(8 * WORD_BYTES + TAG_BITS + 1 + WORD_BITS)) u_word (
    .clk(clk), .test_enable(test_enable), .loads(has_word),
    .d({rdata, head_tag, head_is_final & rlast, head_last | IN_CHUNK[WORD_BITS-1:0] | {WORD_BITS{~rlast}}}),
    .q({word, tag, is_last_word, limit})
  );

  always @(posedge clk) begin
    if (has_word) place <= head_first & ~IN_CHUNK[WORD_BITS-1:0] & {WORD_BITS{starts_burst}};
    else if (takes) place <= chunk_end + 1'b1;
  end

  always @(posedge clk `MXHW_OR_RESET) begin
    if (!rst_n) begin
      {arvalid, has_chunk, starts_burst} <= 3'b001;
      {head, tail} <= {(2 * QUEUE_BITS + 2){1'b0}};
    end else begin
      arvalid <= asks | (arvalid & ~arready);
      has_chunk <= ~clear & (rvalid | ~rready);
      if (asks) tail <= tail + 1'b1;
      if (has_word & rlast) head <= head + 1'b1;
      if (has_word) starts_burst <= rlast;
    end
  end

`ifdef MXHW_ASSERTIONS
  mx_assert #(.RULE("memory answers only what was asked")) u_asked (.clk(clk), .clear(clear), .holds(~(rvalid & is_quiet)));
`endif

  wire unused_bits = &{1'b0, chunk_mask, last_byte};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
