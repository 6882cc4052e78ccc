// Whatever the host writes and memory gives, the engine keeps one of AXI's rules. RULE chooses it.
`include "system.v"

module axi (
  input wire clk,
  input wire [4:0] wills,
  input wire [1:0] errors,
  input wire [31:0] rdata,
  input wire s_awvalid, s_wvalid, s_bready, s_arvalid, s_rready,
  input wire [7:0] s_awaddr, s_araddr,
  input wire [31:0] s_wdata,
  input wire [3:0] s_wstrb,
  output wire violated
);
  wire is_running, irq, s_awready, s_wready, s_bvalid, s_arready, s_rvalid;
  wire arvalid, arready, awvalid, awready, wvalid, wready, wlast, is_last_word;
  wire [1:0] s_bresp, s_rresp;
  wire [31:0] s_rdata, wdata;
  wire [39:0] araddr, awaddr;
  wire [7:0] arlen, awlen;
  wire [3:0] wstrb;
  system unit (.*);

  // What is offered stays, unchanged, until it is taken.
  wire [48:0] ar = {arvalid, araddr, arlen}, aw = {awvalid, awaddr, awlen};
  wire [37:0] w = {wvalid, wdata, wstrb, wlast};
  wire [34:0] r = {s_rvalid, s_rdata, s_rresp};
  wire [2:0] b = {s_bvalid, s_bresp};
  reg [4:0] waited = 0;
  reg [48:0] old_ar = 0, old_aw = 0;
  reg [37:0] old_w = 0;
  reg [34:0] old_r = 0;
  reg [2:0] old_b = 0;
  reg owes_read = 0, owes_write = 0, wrote_long_burst = 0;
  always @(posedge clk) begin
    waited <= {5{is_running}} & {arvalid && !arready, awvalid && !awready, wvalid && !wready, s_rvalid && !s_rready, s_bvalid && !s_bready};
    {old_ar, old_aw, old_w, old_r, old_b} <= {ar, aw, w, r, b};
    if (is_running && awvalid && awlen > 7) wrote_long_burst <= 1;
    owes_read <= is_running && (s_arready || owes_read && !(s_rvalid && s_rready));
    owes_write <= is_running && (s_awready && s_wready || owes_write && !(s_bvalid && s_bready));
  end

  wire offers_hold = (waited & {ar != old_ar, aw != old_aw, w != old_w, r != old_r, b != old_b}) == 0;
  wire each_access_has_one_answer = s_rvalid == owes_read && s_bvalid == owes_write && !(owes_read && s_arready) && !(owes_write && s_awready);
  wire last_ends_a_short_burst = wrote_long_burst || !(wvalid && wready) || wlast == is_last_word;
  wire bursts_stay_in_a_page = !(arvalid && araddr[11:0] + 4 * arlen >= 4096) && !(awvalid && awaddr[11:0] + 4 * awlen >= 4096);

  assign violated = is_running && !`RULE;

  wire unused_bits = &{irq, offers_hold, each_access_has_one_answer, last_ends_a_short_burst, bursts_stay_in_a_page};
endmodule
