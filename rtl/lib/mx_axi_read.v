// mx_axi_read: shares AXI4's read channels among the engine's six readers, each under its own ID
//
// Readers 0 to 3 ask for single words, and go first. Readers 4 and 5 ask for bursts of A's and B's
// elements, and wait while many words are on their way, so that a single word never waits long.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_axi_read #(
  parameter integer BUS_BITS = 32
) (
  input  wire                clk,              // clock
  input  wire                rst_n,            // reset, active low
  input  wire                is_working,       // otherwise nothing is asked for, and what comes is dropped
  input  wire                favours_a,        // over B
  output wire                is_quiet,         // every word that was asked for has come
  output wire                has_word,         // one comes on this edge
  output wire                has_error,        // with an error response
  input  wire [5:0]          request_valid,    // by reader: a burst is wanted
  output wire [5:0]          request_ready,    // it is taken on this edge
  input  wire [191:0]        request_address,  // of its first byte
  input  wire [23:0]         request_length,   // its words, less one
  output wire [5:0]          word_valid,       // by reader: a word is offered
  input  wire [5:0]          word_ready,       // it is taken on this edge
  output wire [BUS_BITS-1:0] word,             // that word
  output reg                 arvalid,          // AXI4, as are those below
  input  wire                arready,          // the request is taken
  output reg  [2:0]          arid,             // its reader
  output reg  [31:0]         araddr,           // its address
  output reg  [7:0]          arlen,            // its words, less one
  input  wire                rvalid,           // a word is offered
  output wire                rready,           // it is taken
  input  wire [2:0]          rid,              // its reader
  input  wire [BUS_BITS-1:0] rdata,            // that word
  input  wire [1:0]          rresp             // its response
);

  localparam [7:0] MANY_WORDS = 8'd32;

  reg [7:0] awaited;

  wire [5:0] wanted = request_valid & {{2{awaited <= MANY_WORDS}}, 4'b1111};
  wire [2:0] chosen = wanted[0] ? 3'd0 : wanted[1] ? 3'd1 : wanted[2] ? 3'd2 : wanted[3] ? 3'd3 :
      wanted[4] & (favours_a | ~wanted[5]) ? 3'd4 : 3'd5;
  wire grants = is_working & |wanted & (~arvalid | arready);
  wire [3:0] length = request_length[{chosen, 2'd0} +: 4];

  wire is_offered, is_bad;
  wire [2:0] id;
  wire [7:0] takers = {2'b11, word_ready};
  wire is_taken = ~is_working | takers[id];

  mx_skid_buffer #(.WIDTH(BUS_BITS + 4)) u_skid_buffer (
    .clk(clk), .rst_n(rst_n),
    .in_valid(rvalid), .in_ready(rready), .in_data({rresp != 2'b00, rid, rdata}),
    .out_valid(is_offered), .out_ready(is_taken), .out_data({is_bad, id, word})
  );

  assign request_ready = grants ? 6'd1 << chosen : 6'd0;
  assign word_valid = is_offered & is_working & ~is_bad ? 6'd1 << id : 6'd0;
  assign has_word = is_offered & is_taken;
  assign has_error = has_word & is_bad;
  assign is_quiet = awaited == 8'd0;

  always @(posedge clk `MXHW_OR_RESET) begin
    if (!rst_n) begin
      {arvalid, arid, araddr, arlen, awaited} <= 52'd0;
    end else begin
      arvalid <= grants | (arvalid & ~arready);
      if (grants) {arid, araddr, arlen} <= {chosen, request_address[{chosen, 5'd0} +: 32], 4'd0, length};
      awaited <= awaited + (grants ? {4'd0, length} + 8'd1 : 8'd0) - {7'd0, has_word};
    end
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
