// unit: turns a narrow scale field into an E8M0 code
//
//   scale-bits     2
//   scale-nan      false
//   stages         1
//
// Latency: 1 clock, at one beat a clock.
// Made by: mxhw gen scale-unpack --scale-bits 2 --name unit -o DIR
// This Verilog is yours, to use under any terms.

`default_nettype none

module unit (
  input  wire clk,                    // clock
  input  wire rst_n,                  // asynchronous reset, active low
  input  wire in_valid,               // an input beat is offered
  output wire in_ready,               // an offered beat is accepted on this edge
  output wire out_valid,              // an output beat is offered
  input  wire out_ready,              // an offered result is taken on this edge
  input  wire [1:0] in_scale,         // scale code less the base
  input  wire [7:0] base,             // the E8M0 code of field 0
  output wire [7:0] out_code,         // E8M0 scale code
  output wire [7:0] out_flags         // 0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5 clamped down
);

  // Every stage moves at once, unless a result is waiting to be taken.
  wire advance = ~out_valid | out_ready;

  wire [8:0] sum = {1'b0, base} + {7'd0, in_scale};
  wire too_large = sum[8] | (&sum[7:0]);
  wire [7:0] code = sum[7:0] | {8{sum[8]}};

  // ---- Stage 1 ----
  reg too_large_s1;
  reg [7:0] code_s1;

  always @(posedge clk) begin
    if (advance) begin
      too_large_s1 <= too_large;
      code_s1 <= code;
    end
  end

  assign out_code = code_s1;
  assign out_flags = {2'd0, too_large_s1, 4'd0, too_large_s1};

  // Which stages hold a result.
  reg [1:1] valid;

  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      valid <= 1'd0;
    end else if (advance) begin
      valid <= in_valid;
    end
  end

  assign in_ready = advance;
  assign out_valid = valid[1];

endmodule

`default_nettype wire
