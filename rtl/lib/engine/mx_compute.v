// mx_compute: the tile, and the global scales, bias and ReLU that follow it
//
// Nothing here stalls. The bias of one panel is in use while that of the next waits.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_compute #(
  parameter integer ROWS = `MXHW_ROWS,
  parameter integer COLS = `MXHW_COLS,
  parameter integer TURNS = `MXHW_TURNS,
  parameter integer BLOCK_SIZE = `MXHW_BLOCK_SIZE,
  parameter integer RESULT_LANES = `MXHW_RESULT_LANES,  // results that leave at once
  parameter integer A_WIDEST = `MXHW_A_WIDEST,          // bits of an element
  parameter integer A_WIDTH = `MXHW_A_WIDTH,            // of a slot's elements, or bias
  parameter integer A_SCALE_BITS = `MXHW_A_SCALE_BITS,
  parameter integer A_SLOT_BITS = `MXHW_A_SLOT_BITS,
  parameter integer B_WIDEST = `MXHW_B_WIDEST,
  parameter integer B_SCALE_BITS = `MXHW_B_SCALE_BITS,
  parameter integer B_SLOT_BITS = `MXHW_B_SLOT_BITS
) (
  input  wire                      clk,            // clock
  input  wire                      test_enable,    // opens every clock gate
  input  wire                      clear,          // no job is under way, so start afresh
  input  wire                      feeds,          // a beat is read from the buffers
  input  wire                      ends_run,       // it is its sums' last
  input  wire                      reads_bias,     // a slot of bias is read
  output wire                      bias_has_room,  // a panel's bias can be taken
  input  wire [A_SLOT_BITS-1:0]    a_slot,         // what was read from the weights' buffer four clocks ago
  input  wire [B_SLOT_BITS-1:0]    b_slot,         // the last that has come from the tokens'
  input  wire [31:0]               a_base,         // the weights' base, or global scale
  input  wire [31:0]               b_base,         // the tokens'
  input  wire [2:0]                a_format,       // the weights' format
  input  wire [2:0]                b_format,       // the tokens'
  input  wire                      adds_bias,      // to each result
  input  wire                      rectifies,      // a negative result becomes 0
  input  wire                      stores_bf16,    // a result is rounded to BF16, in its lower half
  input  wire [31:0]               last_rows,      // of the two pages' patches
  input  wire [31:0]               last_tokens,    // likewise
  output wire                      takes_beat,     // the tile does, on this edge
  output wire                      has_results,    // some are given
  output wire [32*RESULT_LANES-1:0] results,       // those
  output reg  [7:0]                flags           // raised on this edge
);

  localparam integer READ_CLOCKS = 4;
  localparam integer A_ELEMENT_BITS = ROWS * BLOCK_SIZE * A_WIDEST, B_ELEMENT_BITS = COLS * BLOCK_SIZE * B_WIDEST;
  localparam [31:0] MINUS_ZERO = 32'h80000000;

  wire is_last, bias_comes, tile_is_ready, has_sums, ends_panel, is_last_turn;
  wire [32*RESULT_LANES-1:0] sums, held_sums;
  wire [8*RESULT_LANES-1:0] sum_flags;
  wire [RESULT_LANES-1:0] are_real;
  wire [15:0] row_in_panel, turn, unused_row, unused_token;
  wire [3:0] unused_signals;

  mx_delay #(.CLOCKS(READ_CLOCKS)) u_beat (.clk(clk), .clear(clear), .now(feeds), .later(takes_beat));
  mx_delay #(.CLOCKS(READ_CLOCKS)) u_last (.clk(clk), .clear(clear), .now(ends_run), .later(is_last));
  mx_delay #(.CLOCKS(READ_CLOCKS)) u_bias (.clk(clk), .clear(clear), .now(reads_bias), .later(bias_comes));

  mx_tile u_tile (
    .clk(clk), .rst_n(~clear), `MXHW_TEST_PORT .in_valid(takes_beat), .in_ready(tile_is_ready), .in_last(is_last),
    .a_elems(a_slot[A_ELEMENT_BITS-1:0]), .a_scale(a_slot[A_WIDTH +: ROWS*A_SCALE_BITS]),
    .b_elems(b_slot[B_ELEMENT_BITS-1:0]), .b_scale(b_slot[B_ELEMENT_BITS +: COLS*B_SCALE_BITS]),
    `MXHW_TILE_PORTS
    .out_valid(has_sums), .out_ready(1'b1), .out_data(sums), .out_flags(sum_flags), .out_last(unused_signals[0])
  );
  mx_patch_cursor u_cursor (
    .clk(clk), .clear(clear), .steps(has_sums), .last_rows(last_rows), .last_tokens(last_tokens), .page(unused_signals[1]),
    .row(unused_row), .token(unused_token), .row_in_panel(row_in_panel), .are_real(are_real), .ends_panel(ends_panel),
    .ends_patch(unused_signals[2])
  );

  // ---- The bias ----
  reg is_coming, is_waiting, is_in_use;

  wire [32*ROWS*TURNS-1:0] waiting, in_use;
  wire [31:0] row_bias, held_bias;
  wire is_spent = has_sums & ends_panel;
  wire moves_up = is_waiting & (~is_in_use | is_spent);

  assign bias_has_room = ~is_coming;

  always @(posedge clk) begin
    is_coming <= ~clear & (reads_bias | (is_coming & ~moves_up));
    is_waiting <= ~clear & ((bias_comes & is_last_turn) | (is_waiting & ~moves_up));
    is_in_use <= ~clear & (moves_up | (is_in_use & ~is_spent));
  end

  genvar i;
  generate
    for (i = 0; i < TURNS; i = i + 1) begin : g_turn
      mx_register #(.WIDTH(32 * ROWS)) u_waiting (
        .clk(clk), .test_enable(test_enable), .loads(bias_comes && turn == i), .d(a_slot[32*ROWS-1:0]),
        .q(waiting[32*ROWS*i +: 32*ROWS])
      );
    end
  endgenerate

  mx_counter #(.COUNT(TURNS)) u_turn (.clk(clk), .clear(clear), .steps(bias_comes), .value(turn), .is_last(is_last_turn));
  mx_register #(.WIDTH(32 * ROWS * TURNS)) u_in_use (.clk(clk), .test_enable(test_enable), .loads(moves_up), .d(waiting), .q(in_use));
  mx_select #(.WIDTH(32), .COUNT(ROWS * TURNS)) u_row_bias (.items(in_use), .index(row_in_panel), .item(row_bias));

  // ---- The results ----
  reg is_held;

  wire [8*RESULT_LANES-1:0] held_flags;
  wire [RESULT_LANES-1:0] were_real;
  integer lane;

  always @(posedge clk) is_held <= ~clear & has_sums;

  always @* begin
    flags = 8'd0;
    for (lane = 0; lane < RESULT_LANES; lane = lane + 1) begin
      if (is_held & were_real[lane]) flags = flags | held_flags[8*lane +: 8];
    end
  end

  mx_register #(.WIDTH(41 * RESULT_LANES + 32)) u_held (
    .clk(clk), .test_enable(test_enable), .loads(has_sums), .d({sums, sum_flags, are_real, adds_bias ? row_bias : MINUS_ZERO}),
    .q({held_sums, held_flags, were_real, held_bias})
  );
  mx_finish u_finish (
    .clk(clk), .rst_n(~clear), `MXHW_TEST_PORT .in_valid(is_held), .in_ready(unused_signals[3]), .out_valid(has_results),
    .out_ready(1'b1), .in_sums(held_sums), .in_bias(held_bias), .a_global_scale(a_base), .b_global_scale(b_base),
    .in_relu(rectifies), .in_bf16(stores_bf16), .out_data(results)
  );

`ifdef MXHW_ASSERTIONS
  mx_assert #(.RULE("the tile takes every beat")) u_taken (.clk(clk), .clear(clear), .holds(~takes_beat | tile_is_ready));
  mx_assert #(.RULE("a sum's bias has come")) u_biased (.clk(clk), .clear(clear), .holds(~(has_sums & adds_bias) | is_in_use));
`endif

  // Not every tile has bases and formats.
  wire unused_bits = &{1'b0, tile_is_ready, a_slot, a_format, b_format};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
