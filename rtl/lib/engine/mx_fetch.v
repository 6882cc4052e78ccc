// mx_fetch: asks for all that a job reads, as one stream of requests
//
// The first group of tokens goes before the weights, and later groups after them. Either may go while
// the other waits for room.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_fetch (
  input  wire        clk,             // clock
  input  wire        test_enable,     // opens every clock gate
  input  wire        clear,           // no job is under way, so start afresh
  input  wire        starts,          // a job's fetching does
  output wire        is_fetching,     // some reads are still to be asked for
  input  wire        asks_for_entry,  // the list's next entry is to be read
  output wire        entry_is_asked,  // it will be
  input  wire [24:0] entry,           // its index
  input  wire [39:0] a_elements,      // address of the weights' elements
  input  wire [39:0] a_scales,        // and of their scales
  input  wire [39:0] b_elements,      // address of the tokens' elements, or floats
  input  wire [39:0] b_scales,        // and of their scales
  input  wire [39:0] bias,            // address of the bias
  input  wire [39:0] offsets,         // address of the tokens' offsets
  input  wire [39:0] gains,           // and of their gains
  input  wire [39:0] list,            // address of the list of jobs
  input  wire [31:0] a_stride,        // bytes between the weights' panels
  input  wire [31:0] b_stride,        // between the tokens' panels, or rows of floats
  input  wire        adds_bias,       // a bias
  input  wire        loads_floats,    // the tokens are floats
  input  wire        loads_fp32,      // of 32 bits
  input  wire        adjusts,         // they have offsets and gains
  input  wire        quantises,       // they are only quantised and stored
  input  wire        as_weights,      // in the weights' layout
  input  wire [23:0] last_block,      // of a row
  input  wire [23:0] last_a_panel,    // of the weights
  input  wire [23:0] last_b_panel,    // of the tokens
  input  wire [15:0] last_lane,       // the last token of their last panel
  input  wire [15:0] last_pass,       // the most panels of tokens that share a pass over the weights, less one
  input  wire        keeps_b,         // the tokens' buffer holds a whole panel
  input  wire        is_paired,       // a beat of the tile's is two of memory's
  input  wire [3:0]  a_bits,          // of an element of the weights
  input  wire [3:0]  b_bits,          // of the tokens
  input  wire [15:0] a_room,          // free slots in the weights' buffer
  output wire        a_reserves,      // some are spoken for on this edge
  output wire [15:0] a_slots,         // how many
  input  wire [15:0] b_room,          // free slots in the tokens' buffer
  output wire        b_reserves,      // some are spoken for on this edge
  output wire [15:0] b_slots,         // how many
  input  wire        may_quantise,    // the quantiser is free for a beat of floats
  output wire        claims,          // it is spoken for on this edge
  output wire        run_valid,       // a run of bytes is offered
  input  wire        run_ready,       // it is taken
  output wire [39:0] run_address,     // of its first byte
  output wire [23:0] run_last,        // its bytes, less one
  output wire [4:0]  run_tag          // whether it is of a row's last block, over what it is
);

  localparam [23:0] ENTRY_BYTES = 24'd256;

  reg [39:0] base;
  // A request is taken at most on every second clock, so both the turn and the grants can come a clock late.
  reg is_turn_of_b, a_is_granted, b_is_granted;

  wire a_wants, a_is_locked, a_is_urgent, a_is_active, b_wants, b_is_locked, b_is_urgent, b_is_active;
  wire ends_row, has_room, unused_is_empty;
  wire [3:0] a_kind, b_kind;
  wire [4:0] base_tag;
  wire [39:0] a_outer, a_inner, b_outer, b_inner;
  wire [23:0] a_bytes, b_bytes;

  always @(posedge clk) begin
    is_turn_of_b <= b_is_locked | (~a_is_locked & (b_is_urgent | (~a_is_urgent & b_wants)));
    {a_is_granted, b_is_granted} <= {2{has_room & ~clear}} & {~is_turn_of_b & a_wants, is_turn_of_b & b_wants};
  end

  assign is_fetching = a_is_active | b_is_active;
  assign entry_is_asked = asks_for_entry & has_room;

  always @* begin
    case (base_tag[3:0])
      `MXHW_READ_A_SCALES:   base = a_scales;
      `MXHW_READ_A_ELEMENTS: base = a_elements;
      `MXHW_READ_B_SCALES:   base = b_scales;
      `MXHW_READ_BIAS:       base = bias;
      `MXHW_READ_OFFSETS:    base = offsets;
      `MXHW_READ_GAINS:      base = gains;
      `MXHW_READ_ENTRY:      base = list;
      default:               base = b_elements;
    endcase
  end

  mx_weights_walker u_weights (
    .clk(clk), .clear(clear), .starts(starts & ~quantises), .last_a_panel(last_a_panel), .last_b_panel(last_b_panel),
    .last_block(last_block), .last_pass(last_pass), .stride(a_stride), .bits(a_bits), .is_paired(is_paired),
    .adds_bias(adds_bias), .wants(a_wants), .is_granted(a_is_granted), .is_locked(a_is_locked),
    .is_urgent(a_is_urgent), .kind(a_kind), .outer(a_outer), .inner(a_inner), .bytes(a_bytes), .room(a_room),
    .reserves(a_reserves), .slots(a_slots), .is_active(a_is_active)
  );
  mx_tokens_walker u_tokens (
    .clk(clk), .clear(clear), .starts(starts), .last_a_panel(last_a_panel), .last_b_panel(last_b_panel),
    .last_lane(last_lane), .last_block(last_block), .last_pass(last_pass), .stride(b_stride), .bits(b_bits),
    .is_paired(is_paired), .keeps_b(keeps_b), .loads_floats(loads_floats), .loads_fp32(loads_fp32), .adjusts(adjusts),
    .quantises(quantises), .as_weights(as_weights), .may_quantise(may_quantise), .claims(claims), .ends_row(ends_row),
    .wants(b_wants), .is_granted(b_is_granted), .is_locked(b_is_locked), .is_urgent(b_is_urgent), .kind(b_kind),
    .outer(b_outer), .inner(b_inner), .bytes(b_bytes), .room(b_room), .reserves(b_reserves), .slots(b_slots),
    .is_active(b_is_active)
  );

  wire [4:0] tag = asks_for_entry ? {1'b0, `MXHW_READ_ENTRY} : is_turn_of_b ? {ends_row, b_kind} : {1'b0, a_kind};
  wire [39:0] outer = asks_for_entry ? 40'd0 : is_turn_of_b ? b_outer : a_outer;
  wire [39:0] inner = asks_for_entry ? {7'd0, entry, 8'd0} : is_turn_of_b ? b_inner : a_inner;
  wire [23:0] bytes = asks_for_entry ? ENTRY_BYTES : is_turn_of_b ? b_bytes : a_bytes;

  mx_address #(.TAG_BITS(5)) u_address (
    .clk(clk), .test_enable(test_enable), .clear(clear),
    .in_valid(asks_for_entry | (is_turn_of_b ? b_wants : a_wants)), .in_ready(has_room), .outer(outer),
    .inner(inner), .in_bytes(bytes), .in_tag(tag), .base_tag(base_tag), .base(base),
    .out_valid(run_valid), .out_ready(run_ready), .address(run_address), .out_last(run_last), .out_tag(run_tag),
    .is_empty(unused_is_empty)
  );

  wire unused_bits = &{1'b0, base_tag[4]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
