// dot_mxfp4_stages4: the exact dot product of two blocks' elements
//
// out_sum = the sum over i of a_elems[i] * b_elems[i], with no rounding and no scales. It means
// nothing while a flag is set.
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Latency: 4 clocks, at one beat a clock. Define MXHW_ASSERTIONS to check the rules at the ports in
// simulation.
//
//   format            mxfp4
//   format-b          mxfp4
//   block-size        32
//   stages            4
//
// Made by: mxhw gen dot --stages 4 --name dot_mxfp4_stages4 -o DIR
// This Verilog is yours, to use under any terms.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module dot_mxfp4_stages4 (
  input  wire               clk,        // clock
  input  wire               rst_n,      // asynchronous reset, active low
  input  wire               in_valid,   // an input beat is offered
  output wire               in_ready,   // an offered beat is accepted on this edge
  output wire               out_valid,  // an output beat is offered
  input  wire               out_ready,  // an offered result is taken on this edge
  input  wire [127:0]       a_elems,    // 32 x 4 bits: mxfp4 elements
  input  wire [127:0]       b_elems,    // 32 x 4 bits: mxfp4 elements
  output reg  signed [13:0] out_sum,    // the sum of products, in units of 2^-2
  output wire [7:0]         out_flags   // 0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5
                                        // clamped down
);

  localparam integer BLOCK_SIZE = 32;  // elements in a block

  genvar i;

  reg [3:0] valid;  // bit n: stage n + 1 holds a result

  // Every stage moves at once, unless a result is waiting to be taken.
  wire advance = ~out_valid | out_ready;

  wire [95:0] a_decode_binade_one_hot;
  wire [31:0] a_decode_sign;
  wire [63:0] a_decode_significand;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_a_decode
      dot_mxfp4_stages4_decode u_a_decode (
        .code(a_elems[i*4 +: 4]),
        .binade_one_hot(a_decode_binade_one_hot[i*3 +: 3]),
        .sign(a_decode_sign[i]),
        .significand(a_decode_significand[i*2 +: 2])
      );
    end
  endgenerate

  wire [95:0] b_decode_binade_one_hot;
  wire [31:0] b_decode_sign;
  wire [63:0] b_decode_significand;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_b_decode
      dot_mxfp4_stages4_decode u_b_decode (
        .code(b_elems[i*4 +: 4]),
        .binade_one_hot(b_decode_binade_one_hot[i*3 +: 3]),
        .sign(b_decode_sign[i]),
        .significand(b_decode_significand[i*2 +: 2])
      );
    end
  endgenerate

  wire [255:0] lane_product;
  wire [31:0] lane_negative;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_lane
      dot_mxfp4_stages4_lane u_lane (
        .a_binade_one_hot(a_decode_binade_one_hot[i*3 +: 3]),
        .a_sign(a_decode_sign[i]),
        .a_significand(a_decode_significand[i*2 +: 2]),
        .b_binade_one_hot(b_decode_binade_one_hot[i*3 +: 3]),
        .b_sign(b_decode_sign[i]),
        .b_significand(b_decode_significand[i*2 +: 2]),
        .product(lane_product[i*8 +: 8]),
        .negative(lane_negative[i])
      );
    end
  endgenerate

  // ---- Stage 1 ----
  reg [255:0] lane_product_s1;
  always @(posedge clk) begin
    if (advance) begin
      lane_product_s1 <= lane_product;
    end
  end

  wire [13:0] tree_sum_s3;
  dot_mxfp4_stages4_tree u_tree (
    .clk(clk),
    .advance(advance),
    .product_s1(lane_product_s1),
    .negative(lane_negative),
    .sum_s3(tree_sum_s3)
  );

  // ---- Stage 4 ----
  always @(posedge clk) begin
    if (advance) begin
      out_sum <= tree_sum_s3;
    end
  end

  assign out_flags = 8'd0;

  // ---- Handshake ----
  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      valid <= 4'd0;
    end else if (advance) begin
      valid <= {valid[2:0], in_valid};
    end
  end

  assign in_ready = rst_n & advance;
  assign out_valid = valid[3];

`ifdef MXHW_ASSERTIONS
  // On each stream an offered beat stays, unchanged, until it is taken.
  wire [255:0] in_beat = {a_elems, b_elems};
  wire [21:0] out_beat = {out_sum, out_flags};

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

  reg [255:0] in_beat_before;
  reg [21:0] out_beat_before;
  always @(posedge clk) begin
    in_beat_before <= in_beat;
    out_beat_before <= out_beat;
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
    if (rst_n & (out_waited & out_valid & (out_beat != out_beat_before))) begin
      $display("ASSERTION FAILED in %m: an output beat changed before it was taken");
      $stop;
    end
  end
`endif

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
