// mx_bursts: cuts a run of bytes into AXI bursts
//
// A burst ends at each multiple of 4 KiB, or of 256 words where that is less.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_bursts #(
  parameter integer WORD_BYTES = `MXHW_WORD_BYTES
) (
  input  wire        clk,          // clock
  input  wire        test_enable,  // opens every clock gate
  input  wire        clear,        // no job is under way, so start afresh
  input  wire        in_valid,     // a run is offered
  output wire        in_ready,     // it is taken
  input  wire [39:0] in_address,   // of its first byte
  input  wire [23:0] in_last,      // its bytes, less one
  output reg         out_valid,    // a burst is offered
  input  wire        out_ready,    // it is taken
  output wire [39:0] address,      // of its first byte
  output wire [7:0]  last_word,    // its words, less one
  output wire [15:0] last_byte,    // its place in the last word
  output wire        is_final      // the burst ends its run
);

  localparam integer WORD_BITS = $clog2(WORD_BYTES);
  localparam integer CUT_BITS = WORD_BITS + 8 < 12 ? WORD_BITS + 8 : 12;

  wire [24:0] last;  // the run's last byte, counted from the cut before `address`
  wire [CUT_BITS-1:WORD_BITS] first_word = address[CUT_BITS-1:WORD_BITS];
  wire [64:0] first_state = {in_address, {{(25 - CUT_BITS){1'b0}}, in_address[CUT_BITS-1:0]} + {1'b0, in_last}};
  wire [64:0] next_state = {address[39:CUT_BITS] + 1'b1, {CUT_BITS{1'b0}}, last[24:CUT_BITS] - 1'b1, last[CUT_BITS-1:0]};

  assign in_ready = ~out_valid;
  assign is_final = last[24:CUT_BITS] == 0;
  assign last_word = {{(8 + WORD_BITS - CUT_BITS){1'b0}}, is_final ? last[CUT_BITS-1:WORD_BITS] - first_word : ~first_word};
  assign last_byte = {{(16 - WORD_BITS){1'b0}}, last[WORD_BITS-1:0] | {WORD_BITS{~is_final}}};

  always @(posedge clk) out_valid <= ~clear & (out_valid ? ~(out_ready & is_final) : in_valid);

  mx_register #(.WIDTH(65)) u_state (
    .clk(clk), .test_enable(test_enable), .loads(out_valid ? out_ready : in_valid),
    .d(out_valid ? next_state : first_state), .q({address, last})
  );

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
