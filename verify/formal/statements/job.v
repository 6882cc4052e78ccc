// One given job, on any data and under any waits and errors of the memory's, keeps the rule that RULE chooses.
// WRITES lists the host's writes, the first lowest, each an offset over a value.
`include "system.v"

module job (
  input wire clk,
  input wire [4:0] wills,
  input wire [1:0] errors,
  input wire [31:0] rdata,
  output wire violated
);
  localparam [40*`COUNT-1:0] WRITES = `WRITES;

  reg [7:0] written = 0;
  wire s_awvalid = is_running && written < `COUNT, s_wvalid = s_awvalid, s_bready = 1, s_arvalid = 0, s_rready = 1;
  wire [7:0] s_awaddr = WRITES[40*(written % `COUNT) + 32 +: 8], s_araddr = 0;
  wire [31:0] s_wdata = WRITES[40*(written % `COUNT) +: 32];
  wire [3:0] s_wstrb = 15;
  always @(posedge clk) if (s_awvalid && s_awready) written <= written + 1;

  wire is_running, irq, s_awready, s_wready, s_bvalid, s_arready, s_rvalid;
  wire arvalid, arready, awvalid, awready, wvalid, wready, wlast, is_quiet, is_last_word;
  wire [1:0] s_bresp, s_rresp;
  wire [31:0] s_rdata, wdata;
  wire [39:0] araddr, awaddr, word_address;
  wire [7:0] arlen, awlen;
  wire [3:0] wstrb;
  system unit (.*);

  // Bit n of OUTPUT says whether the byte at address n is of the output.
  localparam [63:0] OUTPUT = `OUTPUT;
  wire writes_only_its_output = !(wvalid && wready) || wstrb == 0 || word_address < 64 && (wstrb & ~OUTPUT[word_address[5:0] +: 4]) == 0;

  // The clocks since memory last waited.
  reg [8:0] prompt = 0;
  always @(posedge clk) prompt <= &wills && written == `COUNT && !irq ? prompt + 1 : 0;
  wire ends_if_memory_answers = prompt < `CLOCKS && (!irq || is_quiet);

  assign violated = is_running && !`RULE;

  wire unused_bits = &{s_wready, s_bvalid, s_arready, s_rvalid, arvalid, arready, awvalid, awready, wlast, is_last_word, s_bresp,
      s_rresp, s_rdata, wdata, araddr, awaddr, arlen, awlen, writes_only_its_output, ends_if_memory_answers};
endmodule
