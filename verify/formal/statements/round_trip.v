// For every code, base and field: unpacking what was packed gives the code back, or the nearest one in range and a
// flag; and packing what was unpacked gives the field back.
module round_trip (
  input wire [7:0] code, base,
  input wire is_zero,
  input wire [`BITS-1:0] field,
  output wire violated
);
  localparam FIELDS = 2 ** `BITS - `HAS_NAN;
  localparam [7:0] NAN = 1, CLAMPED_UP = 16, CLAMPED_DOWN = 32;

  wire [7:0] lowest = base > 255 - FIELDS ? 255 - FIELDS : base;
  wire [7:0] highest = lowest + FIELDS - 1;

  wire [`BITS-1:0] packed_code, field_again;
  wire [7:0] code_again, pack_flags, unpack_flags, unpacked_field, repack_flags, unused_flags;
  pack there (.in_code(code), .in_zero(is_zero), .base(base), .out_scale(packed_code), .out_flags(pack_flags));
  unpack back (.in_scale(packed_code), .base(lowest), .out_code(code_again), .out_flags(unpack_flags));

  reg [23:0] expected;
  always @*
    if (code == 255) expected = `HAS_NAN ? {code, NAN, NAN} : {lowest, NAN, 8'd0};
    else if (is_zero) expected = {lowest, 16'd0};
    else if (code < lowest) expected = {lowest, CLAMPED_UP, 8'd0};
    else if (code > highest) expected = {highest, CLAMPED_DOWN, 8'd0};
    else expected = {code, 16'd0};

  unpack widen (.in_scale(field), .base(lowest), .out_code(unpacked_field), .out_flags(unused_flags));
  pack narrow (.in_code(unpacked_field), .in_zero(1'b0), .base(base), .out_scale(field_again), .out_flags(repack_flags));

  assign violated = {code_again, pack_flags, unpack_flags} != expected
                 || field_again != field || repack_flags != (field == FIELDS ? NAN : 0);
endmodule
