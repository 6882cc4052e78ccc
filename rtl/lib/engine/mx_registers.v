// mx_registers: the engine's registers, on AXI4-Lite
//
// Each has 64 bits, in two halves. An address keeps 40 of them, and any other setting 32. The bit above
// those says that something higher was written. An access gets SLVERR, and changes nothing, if there is
// no such register, if it is read only, or if it is a setting or `start` and a job is running. An entry
// of a list is written into the settings too. A macro with a register's name is its offset / 8.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_registers #(
  parameter [31:0] REGISTERS = `MXHW_REGISTERS,      // bit n: there is one at offset 8 n
  parameter [31:0] SETTINGS = `MXHW_SETTINGS,        // it is a setting
  parameter [31:0] ADDRESSES = `MXHW_ADDRESSES,      // it is an address
  parameter integer ENTRY_CHUNK = `MXHW_ENTRY_CHUNK  // 4 or 8 bytes
) (
  input  wire        clk,             // clock
  input  wire        rst_n,           // reset, active low
  input  wire        test_enable,     // opens every clock gate
  input  wire        awvalid,         // AXI4-Lite: a register to write is offered
  output wire        awready,         // it is taken
  input  wire [7:0]  awaddr,          // its offset
  input  wire        wvalid,          // its new half is offered
  output wire        wready,          // it is taken
  input  wire [31:0] wdata,           // that half
  input  wire [3:0]  wstrb,           // its bytes to write
  output reg         bvalid,          // a response is offered
  input  wire        bready,          // it is taken
  output wire [1:0]  bresp,           // that response
  input  wire        arvalid,         // a register to read is offered
  output wire        arready,         // it is taken
  input  wire [7:0]  araddr,          // its offset
  output reg         rvalid,          // its half is offered
  input  wire        rready,          // it is taken
  output wire [31:0] rdata,           // that half
  output wire [1:0]  rresp,           // its response
  output wire        irq,             // the work has ended, and the interrupt is enabled
  input  wire        has_entry,       // a chunk of a list's entry comes on this edge
  input  wire [7:0]  entry_offset,    // its place in the entry
  input  wire [63:0] entry_chunk,     // that chunk
  output reg         starts,          // the work is to start
  input  wire        is_busy,         // it is under way
  input  wire        ends,            // it ends on this edge
  input  wire [2:0]  status,          // this and the next six are results
  input  wire [7:0]  flags,           // the OR of the results' flags
  input  wire [24:0] jobs_done,       // since the start
  input  wire [47:0] compute_cycles,  // in which the tile took a beat
  input  wire [47:0] stalled_cycles,  // in which it did not
  input  wire [47:0] bytes_read,      // whole words of the bus
  input  wire [47:0] bytes_written,   // bytes of output
  output wire [40:0] a_elements,      // address of the weights' elements
  output wire [40:0] a_scales,        // and of their scales
  output wire [40:0] b_elements,      // address of the tokens' elements, or floats
  output wire [40:0] b_scales,        // and of their scales
  output wire [40:0] bias,            // address of the bias
  output wire [40:0] offsets,         // address of the tokens' offsets
  output wire [40:0] gains,           // and of their gains
  output wire [40:0] out_elements,    // the register `output`
  output wire [40:0] out_scales,      // address of the output's scales
  output wire [40:0] list,            // address of the list of jobs
  output wire [32:0] a_base,          // the weights' base, or global scale
  output wire [32:0] a_rows,          // their rows
  output wire [32:0] a_stride,        // bytes between their panels
  output wire [32:0] a_format,        // their format
  output wire [32:0] b_base,          // the tokens' base, or global scale
  output wire [32:0] b_rows,          // their number
  output wire [32:0] b_stride,        // bytes between their panels, or rows of floats
  output wire [32:0] b_format,        // their format
  output wire [32:0] depth,           // values in a row
  output wire [32:0] mode,            // what to do
  output wire [32:0] out_base,        // the output's base
  output wire [32:0] out_stride,      // bytes between its panels or rows
  output wire [32:0] list_length      // jobs in the list
);

  localparam [1:0] OKAY = 2'b00, SLVERR = 2'b10;
  localparam [1:0] WAITING = 2'd0, READING = 2'd1, ANSWERING = 2'd2, ANSWERED = 2'd3;
  localparam [31:0] OF_LIST = 32'd1 << `MXHW_LIST | 32'd1 << `MXHW_LIST_LENGTH;

  // ---- An access. A write first reads the half, to keep the bytes that have no strobe. ----
  reg [1:0] phase;
  reg is_write, is_upper, is_allowed, is_enabled, is_pending;
  reg is_fresh;  // just out of reset, so the settings are being zeroed
  reg [4:0] target;

  wire [64*32-1:0] values;
  wire [31:0] half;
  wire [31:0] mask = {{8{wstrb[3]}}, {8{wstrb[2]}}, {8{wstrb[1]}}, {8{wstrb[0]}}};
  wire [31:0] merged = (wdata & mask) | (rdata & ~mask);
  wire may_write = target == `MXHW_INTERRUPT_ENABLE || target == `MXHW_INTERRUPT ||
      ((SETTINGS[target] || target == `MXHW_START) && !is_busy);
  wire writes = awready & is_allowed;
  wire writes_low_byte = writes & ~is_upper & wstrb[0];

  assign awready = phase == ANSWERING && is_write;
  assign wready = phase == ANSWERING && is_write;
  assign arready = phase == ANSWERING && !is_write;
  assign bresp = is_allowed ? OKAY : SLVERR;
  assign rresp = is_allowed ? OKAY : SLVERR;
  assign irq = is_enabled & is_pending;

  mx_select #(.WIDTH(32), .COUNT(64)) u_half (.items(values), .index({10'd0, target, is_upper}), .item(half));
  mx_register #(.WIDTH(32)) u_read (.clk(clk), .test_enable(test_enable), .loads(phase == READING), .d(half), .q(rdata));

  // Where both a read and a write wait, they take turns.
  wire takes_write = awvalid & wvalid & ~(arvalid & is_write);

  always @(posedge clk `MXHW_OR_RESET) begin
    if (!rst_n) begin
      {phase, target, is_upper} <= {WAITING, 6'd0};
      {is_write, is_allowed, bvalid, rvalid, starts, is_enabled, is_pending, is_fresh} <= 8'd1;
    end else begin
      case (phase)
        WAITING: if ((takes_write | arvalid) & ~is_fresh) begin
          {phase, is_write} <= {READING, takes_write};
          {target, is_upper} <= takes_write ? awaddr[7:2] : araddr[7:2];
        end
        READING: {phase, is_allowed} <= {ANSWERING, is_write ? may_write : REGISTERS[target]};
        ANSWERING: {phase, bvalid, rvalid} <= {ANSWERED, is_write, ~is_write};
        default: if (is_write ? bready : rready) {phase, bvalid, rvalid} <= {WAITING, 2'b00};
      endcase
      is_fresh <= 1'b0;
      starts <= writes && !is_upper && target == `MXHW_START;
      if (writes_low_byte && target == `MXHW_INTERRUPT_ENABLE) is_enabled <= wdata[0];
      is_pending <= ends | (is_pending & ~starts & ~(writes_low_byte && target == `MXHW_INTERRUPT && wdata[0]));
    end
  end

  // ---- The settings, which are written a clock later ----
  reg [31:0] chosen;  // one-hot
  reg sets_lower, sets_upper;
  reg [31:0] lower;
  reg [8:0] upper;

  wire [31:0] new_upper = is_fresh ? 32'd0 : !has_entry ? merged : ENTRY_CHUNK == 8 ? entry_chunk[63:32] : entry_chunk[31:0];

  always @(posedge clk) begin
    chosen <= is_fresh ? SETTINGS : has_entry ? 32'd1 << entry_offset[7:3] & ~OF_LIST : 32'd1 << target;
    sets_lower <= is_fresh | (has_entry ? ~entry_offset[2] : writes & ~is_upper);
    sets_upper <= is_fresh | (has_entry ? entry_offset[2] || ENTRY_CHUNK == 8 : writes & is_upper);
    lower <= is_fresh ? 32'd0 : has_entry ? entry_chunk[31:0] : merged;
    upper <= {|new_upper[31:8], new_upper[7:0]};
  end

  genvar i;
  generate
    for (i = 0; i < 32; i = i + 1) begin : g_register
      if (SETTINGS[i]) begin : g_setting
        mx_register #(.WIDTH(32)) u_lower (
          .clk(clk), .test_enable(test_enable), .loads(chosen[i] & sets_lower), .d(lower), .q(values[64*i +: 32])
        );
        mx_register #(.WIDTH(9)) u_upper (
          .clk(clk), .test_enable(test_enable), .loads(chosen[i] & sets_upper), .d(ADDRESSES[i] ? upper : {8'd0, |upper}),
          .q(values[64*i+32 +: 9])
        );
        assign values[64*i+41 +: 23] = 23'd0;
      end else begin : g_result
        assign values[64*i +: 64] =
            i == `MXHW_START            ? {39'd0, jobs_done} :
            i == `MXHW_STATUS           ? {61'd0, status} :
            i == `MXHW_FLAGS            ? {56'd0, flags} :
            i == `MXHW_COMPUTE_CYCLES   ? {16'd0, compute_cycles} :
            i == `MXHW_STALLED_CYCLES   ? {16'd0, stalled_cycles} :
            i == `MXHW_BYTES_READ       ? {16'd0, bytes_read} :
            i == `MXHW_BYTES_WRITTEN    ? {16'd0, bytes_written} :
            i == `MXHW_INTERRUPT_ENABLE ? {63'd0, is_enabled} :
            i == `MXHW_INTERRUPT        ? {63'd0, is_pending} : 64'd0;
      end
    end
  endgenerate

  assign a_elements = values[64*`MXHW_A_ELEMENTS +: 41];
  assign a_scales = values[64*`MXHW_A_SCALES +: 41];
  assign b_elements = values[64*`MXHW_B_ELEMENTS +: 41];
  assign b_scales = values[64*`MXHW_B_SCALES +: 41];
  assign bias = values[64*`MXHW_BIAS +: 41];
  assign offsets = values[64*`MXHW_OFFSETS +: 41];
  assign gains = values[64*`MXHW_GAINS +: 41];
  assign out_elements = values[64*`MXHW_OUTPUT +: 41];
  assign out_scales = values[64*`MXHW_OUT_SCALES +: 41];
  assign list = values[64*`MXHW_LIST +: 41];
  assign a_base = values[64*`MXHW_A_BASE +: 33];
  assign a_rows = values[64*`MXHW_A_ROWS +: 33];
  assign a_stride = values[64*`MXHW_A_STRIDE +: 33];
  assign a_format = values[64*`MXHW_A_FORMAT +: 33];
  assign b_base = values[64*`MXHW_B_BASE +: 33];
  assign b_rows = values[64*`MXHW_B_ROWS +: 33];
  assign b_stride = values[64*`MXHW_B_STRIDE +: 33];
  assign b_format = values[64*`MXHW_B_FORMAT +: 33];
  assign depth = values[64*`MXHW_DEPTH +: 33];
  assign mode = values[64*`MXHW_MODE +: 33];
  assign out_base = values[64*`MXHW_OUT_BASE +: 33];
  assign out_stride = values[64*`MXHW_OUT_STRIDE +: 33];
  assign list_length = values[64*`MXHW_LIST_LENGTH +: 33];

  wire unused_bits = &{1'b0, awaddr[1:0], araddr[1:0], entry_offset[1:0], chosen};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
