// The FP32 or BF16 nearest to magnitude * 2^exponent, ties to even, without its sign bit.
module nearest #(parameter MANTISSA_BITS = 23) (
  input wire [31:0] magnitude,
  input wire signed [11:0] exponent,
  output wire [MANTISSA_BITS+7:0] code
);
  localparam LEAST_STEP = -126 - MANTISSA_BITS, INFINITY = 255 << MANTISSA_BITS;

  reg signed [6:0] top;
  integer i;
  always @* begin
    top = 0;
    for (i = 0; i < 32; i = i + 1) if (magnitude[i]) top = i;
  end

  wire signed [11:0] normal_step = exponent + top - MANTISSA_BITS;
  wire signed [11:0] step = normal_step < LEAST_STEP ? LEAST_STEP : normal_step;
  // In steps, with 32 bits after the point. What a longer shift would lose is far below a half.
  wire [11:0] shift = step - exponent + 32;
  wire [95:0] steps = {magnitude, 64'd0} >> shift;
  wire rounds_up = steps[31] && (steps[30:0] != 0 || steps[32]);
  wire [11:0] binades = step - LEAST_STEP;
  wire [39:0] unlimited = (binades << MANTISSA_BITS) + steps[95:32] + rounds_up;
  assign code = magnitude == 0 ? 0 : unlimited > INFINITY ? INFINITY : unlimited;
endmodule
