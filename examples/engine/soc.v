// soc: a PicoRV32, 64 KiB of memory and the engine, for simulation
//
//   0x1000_0000  a console, a byte at a time
//   0x2000_0000  the engine's registers
//   0x8000_0000  memory, which starts with firmware.hex; an odd word at 0x8000_4000 ends the run

`timescale 1ns / 1ps
`default_nettype none

module soc;
  localparam [31:0] CONSOLE = 32'h1000_0000, ENGINE = 32'h2000_0000, MEMORY = 32'h8000_0000;
  localparam [31:0] TO_HOST = 32'h8000_4000;

  reg clk = 1'b0;
  reg rst_n = 1'b0;

  initial forever #5 clk = ~clk;

  initial begin
    $readmemh("firmware.hex", u_memory.bytes);
    #100 rst_n = 1'b1;
    repeat (5_000_000) @(posedge clk);
    $fatal(1, "the program does not end");
  end

  // ---- The processor ----
  wire has_trapped, is_accessing;
  wire [31:0] address, write_data;
  wire [3:0] strobes;
  reg is_answered = 1'b0;
  reg [31:0] read_data;

  // verilator lint_off PINMISSING
  picorv32 #(.ENABLE_MUL(0), .ENABLE_FAST_MUL(1), .ENABLE_DIV(1), .BARREL_SHIFTER(1), .PROGADDR_RESET(MEMORY)) u_cpu (
    .clk(clk), .resetn(rst_n), .trap(has_trapped), .mem_valid(is_accessing), .mem_ready(is_answered),
    .mem_addr(address), .mem_wdata(write_data), .mem_wstrb(strobes), .mem_rdata(read_data)
  );
  // verilator lint_on PINMISSING

  // ---- The engine ----
  wire is_waiting = is_accessing & ~is_answered;
  wire is_to_engine = is_waiting && address[31:8] == ENGINE[31:8];
  wire has_written, has_read;
  wire [1:0] write_response, read_response;
  wire [31:0] register_data;
  wire [3:0] unused_signals;

  wire awvalid, awready, wvalid, wready, wlast, bvalid, bready, arvalid, arready, rvalid, rready, rlast;
  wire [1:0] awburst, bresp, arburst, rresp;
  wire [2:0] awid, awsize, awprot, bid, arid, arsize, arprot, rid;
  wire [3:0] awcache, arcache;
  wire [7:0] awlen, arlen;
  wire [15:0] wstrb;
  wire [39:0] awaddr, araddr;
  wire [127:0] wdata, rdata;

  // A request stays until its response comes, which is on the clock after it is taken.
  wire writes = is_to_engine & |strobes & ~has_written;

  // verilator lint_off SYNCASYNCNET
  engine u_engine (
    .clk(clk), .rst_n(rst_n), .irq(unused_signals[0]),
    .s_axil_awvalid(writes), .s_axil_awready(unused_signals[1]), .s_axil_awaddr(address[7:0]),
    .s_axil_wvalid(writes), .s_axil_wready(unused_signals[2]), .s_axil_wdata(write_data), .s_axil_wstrb(strobes),
    .s_axil_bvalid(has_written), .s_axil_bready(1'b1), .s_axil_bresp(write_response),
    .s_axil_arvalid(is_to_engine & ~|strobes & ~has_read), .s_axil_arready(unused_signals[3]),
    .s_axil_araddr(address[7:0]), .s_axil_rvalid(has_read), .s_axil_rready(1'b1),
    .s_axil_rdata(register_data), .s_axil_rresp(read_response),
    .m_axi_awvalid(awvalid), .m_axi_awready(awready), .m_axi_awid(awid), .m_axi_awaddr(awaddr),
    .m_axi_awlen(awlen), .m_axi_awsize(awsize), .m_axi_awburst(awburst), .m_axi_awcache(awcache),
    .m_axi_awprot(awprot), .m_axi_wvalid(wvalid), .m_axi_wready(wready), .m_axi_wdata(wdata),
    .m_axi_wstrb(wstrb), .m_axi_wlast(wlast), .m_axi_bvalid(bvalid), .m_axi_bready(bready), .m_axi_bid(bid),
    .m_axi_bresp(bresp), .m_axi_arvalid(arvalid), .m_axi_arready(arready), .m_axi_arid(arid),
    .m_axi_araddr(araddr), .m_axi_arlen(arlen), .m_axi_arsize(arsize), .m_axi_arburst(arburst),
    .m_axi_arcache(arcache), .m_axi_arprot(arprot), .m_axi_rvalid(rvalid), .m_axi_rready(rready),
    .m_axi_rid(rid), .m_axi_rdata(rdata), .m_axi_rresp(rresp), .m_axi_rlast(rlast)
  );
  // verilator lint_on SYNCASYNCNET

  // ---- Memory, with a second port for the processor ----
  engine_memory #(.BYTES(65536)) u_memory (
    .clk(clk), .is_in_reset(~rst_n),
    .m_axi_awvalid(awvalid), .m_axi_awready(awready), .m_axi_awid(awid), .m_axi_awaddr(awaddr - {8'd0, MEMORY}),
    .m_axi_awlen(awlen), .m_axi_awsize(awsize), .m_axi_awburst(awburst), .m_axi_awcache(awcache),
    .m_axi_awprot(awprot), .m_axi_wvalid(wvalid), .m_axi_wready(wready), .m_axi_wdata(wdata),
    .m_axi_wstrb(wstrb), .m_axi_wlast(wlast), .m_axi_bvalid(bvalid), .m_axi_bready(bready), .m_axi_bid(bid),
    .m_axi_bresp(bresp), .m_axi_arvalid(arvalid), .m_axi_arready(arready), .m_axi_arid(arid),
    .m_axi_araddr(araddr - {8'd0, MEMORY}), .m_axi_arlen(arlen), .m_axi_arsize(arsize), .m_axi_arburst(arburst),
    .m_axi_arcache(arcache), .m_axi_arprot(arprot), .m_axi_rvalid(rvalid), .m_axi_rready(rready),
    .m_axi_rid(rid), .m_axi_rdata(rdata), .m_axi_rresp(rresp), .m_axi_rlast(rlast)
  );

  integer i;
  always @(posedge clk) begin
    is_answered <= is_to_engine ? has_written | has_read : is_waiting;
    read_data <= register_data;
    for (i = 0; i < 4; i = i + 1) begin
      if (is_waiting && address[31:16] == MEMORY[31:16]) begin
        read_data[8*i +: 8] <= u_memory.bytes[address[15:0] + i[15:0]];
        // verilator lint_off BLKSEQ
        if (strobes[i]) u_memory.bytes[address[15:0] + i[15:0]] = write_data[8*i +: 8];
        // verilator lint_on BLKSEQ
      end
    end

    if (is_waiting && address == CONSOLE) $write("%c", write_data[7:0]);
    if (is_waiting && address == TO_HOST && write_data == 1) $finish;
    if (is_waiting && address == TO_HOST && write_data != 1) $fatal(1, "the program failed");
    if (rst_n & has_trapped) $fatal(1, "the processor trapped");
    if (is_to_engine && (has_written && write_response != 0 || has_read && read_response != 0)) begin
      $fatal(1, "the engine refused an access to %h", address);
    end
  end
endmodule

`default_nettype wire
