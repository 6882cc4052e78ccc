// dequant_mxfp4_s8: decodes an MX block to floats
//
// out_data[i] = in_elems[i] times the block's scale, rounded once to nearest even, with subnormals.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Latency: 1 clock, at one beat a clock. Define MXHW_ASSERTIONS to check the rules at the ports in
// simulation.
//
//   format            mxfp4
//   block-size        32
//   scale-bits        8
//   scale-mantissa    0
//   scale-nan         false
//   out-type          fp32
//   scale-adapter     none
//   stages            1
//
// Made by: mxhw gen dequant --name dequant_mxfp4_s8 -o DIR
// This Verilog is yours, to use under any terms.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module dequant_mxfp4_s8 (
  input  wire          clk,        // clock
  input  wire          rst_n,      // asynchronous reset, active low
  input  wire          in_valid,   // an input beat is offered
  output wire          in_ready,   // an offered beat is accepted on this edge
  output wire          out_valid,  // an output beat is offered
  input  wire          out_ready,  // an offered result is taken on this edge
  input  wire [127:0]  in_elems,   // 32 x 4 bits: mxfp4 elements
  input  wire [7:0]    in_scale,   // E8M0 scale code
  output reg  [1023:0] out_data    // 32 x 32 bits: FP32 values
);

  localparam [8:0] EXPONENT_OFFSET = -9'd1;  // from the scale's exponent to that of an element's
                                             // top bit, less its binade
  localparam integer BLOCK_SIZE = 32;        // elements in a block

  genvar i;

  reg valid;  // stage 1 holds a result

  // Every stage moves at once, unless a result is waiting to be taken.
  wire advance = ~out_valid | out_ready;
  wire scale_is_nan = &in_scale;
  wire [8:0] shared_exponent = {1'b0, in_scale} + EXPONENT_OFFSET;

  wire [1023:0] lane_value;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_lane
      dequant_mxfp4_s8_lane u_lane (
        .code(in_elems[i*4 +: 4]),
        .block_exponent(shared_exponent),
        .block_is_nan(scale_is_nan),
        .value(lane_value[i*32 +: 32])
      );
    end
  endgenerate

  // ---- Stage 1 ----
  always @(posedge clk) begin
    if (advance) begin
      out_data <= lane_value;
    end
  end

  // ---- Handshake ----
  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      valid <= 1'b0;
    end else if (advance) begin
      valid <= in_valid;
    end
  end

  assign in_ready = rst_n & advance;
  assign out_valid = valid;

`ifdef MXHW_ASSERTIONS
  // On each stream an offered beat stays, unchanged, until it is taken.
  wire [135:0] in_beat = {in_elems, in_scale};

  reg in_waited;
  reg out_waited;
  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      in_waited <= 1'b0;
      out_waited <= 1'b0;
    end else begin
      in_waited <= in_valid & ~in_ready;
      out_waited <= out_valid & ~out_ready;
    end
  end

  reg [135:0] in_beat_before;
  reg [1023:0] out_beat_before;
  always @(posedge clk) begin
    in_beat_before <= in_beat;
    out_beat_before <= out_data;
  end

  always @(posedge clk or negedge rst_n) begin
    if (rst_n & (in_waited & ~in_valid)) begin
      $display("ASSERTION FAILED in %m: in_valid fell before its beat was taken");
      $stop;
    end
    if (rst_n & (in_waited & in_valid & (in_beat != in_beat_before))) begin
      $display("ASSERTION FAILED in %m: an input beat changed before it was taken");
      $stop;
    end
    if (rst_n & (out_waited & ~out_valid)) begin
      $display("ASSERTION FAILED in %m: out_valid fell before its beat was taken");
      $stop;
    end
    if (rst_n & (out_waited & out_valid & (out_data != out_beat_before))) begin
      $display("ASSERTION FAILED in %m: an output beat changed before it was taken");
      $stop;
    end
  end
`endif

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
