// mx_address: adds up the three parts of a request's address, one addition a clock
//
// It takes a request on every second clock.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_address #(
  parameter integer TAG_BITS = 1
) (
  input  wire                clk,          // clock
  input  wire                test_enable,  // opens every clock gate
  input  wire                clear,        // no job is under way, so start afresh
  input  wire                in_valid,     // a request is offered
  output wire                in_ready,     // it is taken
  input  wire [39:0]         outer,        // the offset of its panel or row
  input  wire [39:0]         inner,        // its offset within that
  input  wire [23:0]         in_bytes,     // its length
  input  wire [TAG_BITS-1:0] in_tag,       // what it is for
  output wire [TAG_BITS-1:0] base_tag,     // that of the request whose base is wanted
  input  wire [39:0]         base,         // the address of its tensor
  output wire                out_valid,    // a finished request is offered
  input  wire                out_ready,    // it is taken
  output wire [39:0]         address,      // the sum
  output wire [23:0]         out_last,     // its bytes, less one
  output wire [TAG_BITS-1:0] out_tag,      // what it is for
  output wire                is_empty      // no request is inside
);

  reg [2:0] valid;

  wire [2:0] enters = {valid[1:0], in_valid} & ~valid;
  wire [2:0] leaves = {out_ready, ~valid[2:1]};
  wire [39:0] held_outer, held_inner, offset;
  wire [23:0] first_bytes, second_bytes;
  wire [39:0] held_base, next_offset, next_address;
  wire [TAG_BITS-1:0] second_tag;

  assign in_ready = ~valid[0];
  assign out_valid = valid[2];
  assign is_empty = valid == 3'd0;

  always @(posedge clk) valid <= clear ? 3'd0 : enters | (valid & ~leaves);

  mx_add #(.WIDTH(40)) u_inner (.a(held_outer), .b(held_inner), .sum(next_offset));
  mx_add #(.WIDTH(40)) u_base (.a(held_base), .b(offset), .sum(next_address));
  mx_register #(.WIDTH(104 + TAG_BITS)) u_parts (
    .clk(clk), .test_enable(test_enable), .loads(enters[0]), .d({outer, inner, in_bytes, in_tag}),
    .q({held_outer, held_inner, first_bytes, base_tag})
  );
  mx_register #(.WIDTH(104 + TAG_BITS)) u_offset (
    .clk(clk), .test_enable(test_enable), .loads(enters[1]), .d({next_offset, base, first_bytes, base_tag}),
    .q({offset, held_base, second_bytes, second_tag})
  );
  mx_register #(.WIDTH(64 + TAG_BITS)) u_address (
    .clk(clk), .test_enable(test_enable), .loads(enters[2]), .d({next_address, second_bytes - 24'd1, second_tag}),
    .q({address, out_last, out_tag})
  );

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
