// Whether an FP32 magnitude is past an element times a scale, of which one may be raised by half a step. A tie
// counts as past if the raised one is odd.
`include "rung.v"

module is_past #(parameter RAISES_ELEMENT = 0, RAISES_SCALE = 0) (
  input wire [30:0] magnitude,
  input wire [7:0] element,
  input wire [15:0] scale,
  output wire answer
);
  localparam LEAST_SCALE = `FLOAT_BITS ? -1 - 2 ** (`FLOAT_BITS - 1) : -127 - `A_MANTISSA_BITS;
  localparam signed [10:0] OFFSET = -149 - (LEAST_SCALE + `A_UNIT - 2);

  wire [23:0] digits;
  wire [`ELEMENT_MANTISSA_BITS:0] element_digits;
  wire [`A_MANTISSA_BITS:0] scale_digits;
  wire [8:0] binade, element_binade, scale_binade;
  rung of_value (magnitude, digits, binade);
  rung #(`ELEMENT_MANTISSA_BITS) of_element ({23'd0, element}, element_digits, element_binade);
  rung #(`A_MANTISSA_BITS, `FLOAT_BITS != 0) of_scale ({15'd0, scale}, scale_digits, scale_binade);
  wire [23:0] point_digits = {element_digits, RAISES_ELEMENT != 0} * {scale_digits, RAISES_SCALE != 0};

  // Both have at most 24 digits, so a longer shift would change nothing.
  wire [10:0] lead = binade + OFFSET - element_binade - scale_binade;
  wire [10:0] distance = lead[10] ? -lead : lead;
  wire [4:0] shift = distance > 24 ? 24 : distance;
  wire [47:0] value = lead[10] ? digits : digits << shift;
  wire [47:0] point = lead[10] ? point_digits << shift : point_digits;
  assign answer = value > point || (value == point && (RAISES_ELEMENT ? element[0] : RAISES_SCALE && scale[0]));
endmodule
