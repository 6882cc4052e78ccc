// mx_axi_write: gathers neighbouring bytes into words of the bus, and writes each as an AXI4 burst of one

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_axi_write #(
  parameter integer BUS_BITS = 32
) (
  input  wire                  clk,           // clock
  input  wire                  rst_n,         // reset, active low
  input  wire                  is_working,    // otherwise no new write starts
  output wire                  is_quiet,      // every write has been answered
  output wire [7:0]            bytes,         // written on this edge
  output wire                  has_error,     // an error response comes on this edge
  input  wire                  item_valid,    // some bytes are offered
  output wire                  item_ready,    // they are taken on this edge
  input  wire [29:0]           item_address,  // in words of 32 bits
  input  wire [31:0]           item_data,     // that word
  input  wire [3:0]            item_strobes,  // its bytes to write
  input  wire                  item_ends,     // the next item does not follow it in memory
  output reg                   awvalid,       // AXI4, as are those below
  input  wire                  awready,       // the address is taken
  output reg  [31:0]           awaddr,        // that address
  output reg                   wvalid,        // the word is offered
  input  wire                  wready,        // it is taken
  output reg  [BUS_BITS-1:0]   wdata,         // that word
  output reg  [BUS_BITS/8-1:0] wstrb,         // its bytes to write
  input  wire                  bvalid,        // a response comes; it is always taken
  input  wire [1:0]            bresp          // that response
);

  localparam integer LANES = BUS_BITS / 32;
  localparam integer LAST_LANE = LANES - 1;

  reg is_open;  // a word is partly gathered
  reg [5:0] unanswered;

  wire [29:0] lane = item_address & LAST_LANE[29:0];
  wire takes = item_valid & item_ready;
  wire sends = takes & (item_ends | (lane == LAST_LANE[29:0] && item_strobes[3]));

  function [7:0] ones_in(input [BUS_BITS/8-1:0] strobes);
    integer index;
    begin
      ones_in = 8'd0;
      for (index = 0; index < BUS_BITS / 8; index = index + 1) ones_in = ones_in + {7'd0, strobes[index]};
    end
  endfunction

  assign item_ready = is_working & (~awvalid | awready) & (~wvalid | wready) & ~&unanswered;
  assign is_quiet = unanswered == 6'd0;
  assign bytes = wvalid & wready ? ones_in(wstrb) : 8'd0;
  assign has_error = bvalid && bresp != 2'b00;

  always @(posedge clk `MXHW_OR_RESET) begin
    if (!rst_n) begin
      {awvalid, wvalid, is_open, unanswered} <= 9'd0;
    end else begin
      awvalid <= sends | (awvalid & ~awready);
      wvalid <= sends | (wvalid & ~wready);
      is_open <= is_working & ~sends & (is_open | takes);
      unanswered <= unanswered + {5'd0, sends} - {5'd0, bvalid};
    end
  end

  // A word's first item fills every lane, so that no byte on the bus is ever unknown.
  integer place;
  always @(posedge clk) begin
    if (takes) begin
      awaddr <= {item_address & ~LAST_LANE[29:0], 2'd0};
      for (place = 0; place < BUS_BITS / 8; place = place + 1) begin
        if (lane == place[31:2] && item_strobes[place[1:0]]) begin
          {wstrb[place], wdata[8*place +: 8]} <= {1'b1, item_data[8*place[1:0] +: 8]};
        end else if (~is_open) begin
          {wstrb[place], wdata[8*place +: 8]} <= {1'b0, item_data[8*place[1:0] +: 8]};
        end
      end
    end
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
