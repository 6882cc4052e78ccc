// An engine of a 32-bit bus, just out of reset, on a memory that may wait and may give errors. The memory keeps
// AXI's rules: it answers only what was asked, and in order. It takes at most two bursts each way at a time.
module system (
  input wire clk,
  input wire [4:0] wills,  // the memory would now: take a read, give a word, take a write, take a word, answer
  input wire [1:0] errors,
  input wire [31:0] rdata,
  input wire s_awvalid, s_wvalid, s_bready, s_arvalid, s_rready,
  input wire [7:0] s_awaddr, s_araddr,
  input wire [31:0] s_wdata,
  input wire [3:0] s_wstrb,
  output wire is_running, irq, s_awready, s_wready, s_bvalid, s_arready, s_rvalid,
  output wire [1:0] s_bresp, s_rresp,
  output wire [31:0] s_rdata,
  output wire arvalid, arready, awvalid, awready, wvalid, wready, wlast,
  output wire [39:0] araddr, awaddr,
  output wire [7:0] arlen, awlen,
  output wire [31:0] wdata,
  output wire [3:0] wstrb,
  output wire is_last_word  // of the burst that is written, by its length
);
  reg [1:0] age = 0;
  always @(posedge clk) age <= {age[0], 1'b1};
  assign is_running = age[1];

  reg [1:0] reads = 0, writes = 0, answers = 0;
  reg [7:0] read_left = 0, next_read = 0, write_left = 0, next_write = 0;
  reg rvalid = 0, bvalid = 0;
  wire rready, rlast = read_left == 0;
  wire ends_read = rvalid && rready && rlast, ends_write = wvalid && wready && is_last_word;

  assign arready = is_running && wills[0] && reads < 2;
  assign awready = is_running && wills[2] && writes < 2;
  assign wready = wills[3] && writes > 0 && answers < 2;
  assign is_last_word = write_left == 0;

  always @(posedge clk) begin
    reads <= reads + (arvalid && arready) - ends_read;
    rvalid <= rvalid && !rready || wills[1] && reads > ends_read;
    if (rvalid && rready) read_left <= rlast ? next_read : read_left - 1;
    if (arvalid && arready && reads == ends_read) read_left <= arlen;
    if (arvalid && arready) next_read <= arlen;

    writes <= writes + (awvalid && awready) - ends_write;
    if (wvalid && wready) write_left <= is_last_word ? next_write : write_left - 1;
    if (awvalid && awready && writes == ends_write) write_left <= awlen;
    if (awvalid && awready) next_write <= awlen;
    answers <= answers + ends_write - bvalid;
    bvalid <= wills[4] && answers > bvalid;
  end

  wire [30:0] unused_constants;

  dut engine (
    .clk(clk), .rst_n(is_running), .irq(irq),
    .s_axil_awvalid(s_awvalid), .s_axil_awready(s_awready), .s_axil_awaddr(s_awaddr),
    .s_axil_wvalid(s_wvalid), .s_axil_wready(s_wready), .s_axil_wdata(s_wdata), .s_axil_wstrb(s_wstrb),
    .s_axil_bvalid(s_bvalid), .s_axil_bready(s_bready), .s_axil_bresp(s_bresp),
    .s_axil_arvalid(s_arvalid), .s_axil_arready(s_arready), .s_axil_araddr(s_araddr),
    .s_axil_rvalid(s_rvalid), .s_axil_rready(s_rready), .s_axil_rdata(s_rdata), .s_axil_rresp(s_rresp),
    .m_axi_awvalid(awvalid), .m_axi_awready(awready), .m_axi_awaddr(awaddr), .m_axi_awlen(awlen),
    .m_axi_wvalid(wvalid), .m_axi_wready(wready), .m_axi_wdata(wdata), .m_axi_wstrb(wstrb), .m_axi_wlast(wlast),
    .m_axi_bvalid(bvalid), .m_axi_bready(unused_constants[0]), .m_axi_bid(3'd0), .m_axi_bresp({errors[0], 1'b0}),
    .m_axi_arvalid(arvalid), .m_axi_arready(arready), .m_axi_araddr(araddr), .m_axi_arlen(arlen),
    .m_axi_rvalid(rvalid), .m_axi_rready(rready), .m_axi_rid(3'd0), .m_axi_rdata(rdata),
    .m_axi_rresp({errors[1], 1'b0}), .m_axi_rlast(rlast),
    .m_axi_awid(unused_constants[3:1]), .m_axi_awsize(unused_constants[6:4]), .m_axi_awburst(unused_constants[8:7]),
    .m_axi_awcache(unused_constants[12:9]), .m_axi_awprot(unused_constants[15:13]),
    .m_axi_arid(unused_constants[18:16]), .m_axi_arsize(unused_constants[21:19]), .m_axi_arburst(unused_constants[23:22]),
    .m_axi_arcache(unused_constants[27:24]), .m_axi_arprot(unused_constants[30:28])
  );
endmodule
