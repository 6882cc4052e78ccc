// mx_registers: the engine's registers, on AXI4-Lite
//
// Each register has 64 bits, in two halves. No job needs the upper half of a setting, so all that
// is kept of it is whether it is 0. An access gets SLVERR, and changes nothing, if there is no such
// register, if it is read only, or if it is a setting or `start` and a job is running. A macro with a
// register's name is its offset / 8, from the generator's register map.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_registers #(
  parameter [31:0] IS_SETTING = 32'd1,  // bit n: the register at offset 8 n is a setting
  parameter [31:0] EXISTS = 32'd1       // there is one there
) (
  input  wire         clk,             // clock
  input  wire         rst_n,           // reset, active low
  input  wire         awvalid,         // AXI4-Lite, as are those below
  output wire         awready,         // the address is taken
  input  wire [7:0]   awaddr,          // that address
  input  wire         wvalid,          // a word is offered
  output wire         wready,          // it is taken
  input  wire [31:0]  wdata,           // that word
  input  wire [3:0]   wstrb,           // its bytes to write
  output reg          bvalid,          // a response is offered
  input  wire         bready,          // it is taken
  output reg  [1:0]   bresp,           // that response
  input  wire         arvalid,         // a read is asked for
  output wire         arready,         // it is taken
  input  wire [7:0]   araddr,          // its address
  output reg          rvalid,          // its word is offered
  input  wire         rready,          // it is taken
  output reg  [31:0]  rdata,           // that word
  output reg  [1:0]   rresp,           // its response
  output wire         irq,             // a job has ended, and the interrupt is enabled
  output wire [692:0] settings,        // 21 x 33 bits, by offset / 8: {the upper half is not 0, the lower}
  output reg          starts,          // a job is to start
  input  wire         is_busy,         // one is running
  input  wire         ends,            // it ends on this edge
  input  wire [2:0]   status,          // this and those below are registers' values
  input  wire [7:0]   flags,           // the OR of the results' flags
  input  wire [47:0]  compute_cycles,  // in which the tile took a beat
  input  wire [47:0]  stalled_cycles,  // in which it did not
  input  wire [47:0]  bytes_read,      // whole words of the bus
  input  wire [47:0]  bytes_written    // bytes of output
);

  localparam [1:0] OKAY = 2'b00, SLVERR = 2'b10;

  reg writes;  // the address and the word are both taken on this edge
  reg is_enabled, is_pending;

  wire [4:0] written = awaddr[7:3];
  wire [31:0] mask = {{8{wstrb[3]}}, {8{wstrb[2]}}, {8{wstrb[1]}}, {8{wstrb[0]}}};
  wire is_allowed = written == `MXHW_INTERRUPT_ENABLE || written == `MXHW_INTERRUPT ||
      ((IS_SETTING[written] || written == `MXHW_START) && !is_busy && !starts);
  wire writes_low_byte = writes & is_allowed & ~awaddr[2] & wstrb[0];

  assign awready = writes;
  assign wready = writes;
  assign arready = ~rvalid;
  assign irq = is_enabled & is_pending;

  genvar i;
  generate
    for (i = 0; i < 21; i = i + 1) begin : g_setting
      if (IS_SETTING[i]) begin : g_kept
        reg [32:0] value;
        assign settings[33*i +: 33] = value;
        always @(posedge clk `MXHW_OR_RESET) begin
          if (!rst_n) begin
            value <= 33'd0;
          end else if (writes && is_allowed && written == i) begin
            if (awaddr[2]) value[32] <= |(wdata & mask) | (value[32] & ~&wstrb);
            else value[31:0] <= (wdata & mask) | (value[31:0] & ~mask);
          end
        end
      end else begin : g_absent
        assign settings[33*i +: 33] = 33'd0;
      end
    end
  endgenerate

  reg [63:0] shown;
  always @* begin : each_register
    integer index;
    case (araddr[7:3])
      `MXHW_FLAGS: shown = {56'd0, flags};
      `MXHW_COMPUTE_CYCLES: shown = {16'd0, compute_cycles};
      `MXHW_BYTES_READ: shown = {16'd0, bytes_read};
      `MXHW_BYTES_WRITTEN: shown = {16'd0, bytes_written};
      `MXHW_STATUS: shown = {61'd0, status};
      `MXHW_STALLED_CYCLES: shown = {16'd0, stalled_cycles};
      `MXHW_INTERRUPT_ENABLE: shown = {63'd0, is_enabled};
      `MXHW_INTERRUPT: shown = {63'd0, is_pending};
      default: shown = 64'd0;
    endcase
    for (index = 0; index < 21; index = index + 1) begin
      if (araddr[7:3] == index[4:0]) shown[32:0] = shown[32:0] | settings[33*index +: 33];
    end
  end

  always @(posedge clk `MXHW_OR_RESET) begin
    if (!rst_n) begin
      {writes, bvalid, bresp, rvalid, rdata, rresp, starts, is_enabled, is_pending} <= 42'd0;
    end else begin
      writes <= awvalid & wvalid & ~writes & ~bvalid;
      bvalid <= writes | (bvalid & ~bready);
      if (writes) bresp <= is_allowed ? OKAY : SLVERR;
      starts <= writes_low_byte && written == `MXHW_START;
      if (writes_low_byte && written == `MXHW_INTERRUPT_ENABLE) is_enabled <= wdata[0];
      is_pending <= ends | (is_pending & ~starts & ~(writes_low_byte && written == `MXHW_INTERRUPT && wdata[0]));
      rvalid <= rvalid ? ~rready : arvalid;
      if (arvalid & arready) begin
        rdata <= araddr[2] ? shown[63:32] : shown[31:0];
        rresp <= EXISTS[araddr[7:3]] ? OKAY : SLVERR;
      end
    end
  end

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, awaddr[1:0], araddr[1:0]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
