// For any two FP32 values and any base, quant's scale is the one that amax / largest element rounds to, or the end
// of the range with a flag; and each element is the one nearest to its value / scale. Nothing is divided: each
// choice is compared with the points at which its neighbours would take over.
`include "is_past.v"

module quantised (
  input wire [63:0] in_data,
  input wire [7:0] base,
  output wire violated
);
  localparam M = `A_MANTISSA_BITS, FIELDS = 2 ** (`A_SCALE_BITS - M) - `HAS_NAN;
  localparam LEAST = `FLOAT_BITS != 0, GREATEST = `FLOAT_BITS ? 2 ** (`FLOAT_BITS + M) - 2 : FIELDS * 2 ** M - 1;
  localparam NAN_FIELD = `FLOAT_BITS ? GREATEST + 1 : `HAS_NAN ? 2 ** `A_SCALE_BITS - 1 : 0;
  localparam [7:0] NAN = 1, CLAMPED_UP = 16, CLAMPED_DOWN = 32;

  wire [2*`A_BITS-1:0] out_elems;
  wire [`A_SCALE_BITS-1:0] out_scale;
  wire [7:0] out_flags;
  dut unit (.*);

  wire [30:0] amax = in_data[62:32] > in_data[30:0] ? in_data[62:32] : in_data[30:0];
  wire [7:0] lowest = `FLOAT_BITS ? 0 : base > 255 - FIELDS ? 255 - FIELDS : base;
  wire [15:0] chosen = (lowest << M) + out_scale;
  wire [15:0] below = chosen - 1;

  wire is_too_small, is_past_below;
  is_past #(.RAISES_SCALE(!`IS_UPWARD)) scale_above (amax, 8'd`LARGEST, chosen, is_too_small);
  is_past #(.RAISES_SCALE(!`IS_UPWARD)) scale_below (amax, 8'd`LARGEST, below, is_past_below);
  wire is_too_large = chosen != 0 && !is_past_below;
  wire is_scale_right = is_too_small ? {out_scale, out_flags} == GREATEST * 256 + CLAMPED_DOWN
                      : is_too_large ? {out_scale, out_flags} == LEAST * 256 + CLAMPED_UP
                      : out_scale <= GREATEST && out_flags == 0;

  wire [1:0] is_element_right;
  genvar i;
  for (i = 0; i < 2; i = i + 1) begin : lane
    wire [31:0] x = in_data[32*i +: 32];
    wire [`A_BITS-1:0] code = out_elems[`A_BITS*i +: `A_BITS];
    wire [7:0] size = code[`A_BITS-2:0];
    wire is_past_own, is_past_lower;
    is_past #(.RAISES_ELEMENT(1)) element_above (x[30:0], size, chosen, is_past_own);
    is_past #(.RAISES_ELEMENT(1)) element_below (x[30:0], size - 8'd1, chosen, is_past_lower);
    assign is_element_right[i] = code[`A_BITS-1] == x[31] && size <= `LARGEST
                              && (size == `LARGEST || !is_past_own) && (size == 0 || is_past_lower);
  end

  assign violated = amax[30:23] == 255 ? out_elems != 0 || out_scale != NAN_FIELD || out_flags != NAN
                  : !(&is_element_right) || (amax == 0 ? {out_scale, out_flags} != 0 : !is_scale_right);
endmodule
