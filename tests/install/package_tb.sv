// Each function of mxhw_pkg on values worked out by hand. It ends with a bad option, which must be fatal.
module package_tb;
  import mxhw_pkg::*;

  chandle model, unit;
  mxhw_elements_t elems;
  mxhw_values_t data;
  bit [7:0] scale, flags;
  bit [31:0] result;
  bit signed [127:0] sum;

  // E2M3 codes of 2, -4, 7.5, 1, 0 and -0.125. The last lies across two words.
  localparam bit [35:0] Codes = {6'o41, 6'o00, 6'o10, 6'o37, 6'o70, 6'o20};
  // The same under the scale 2^-1, as BF16.
  localparam bit [95:0] Values = 96'hbd80_0000_3f00_4070_c000_3f80;

  function automatic void check(string what, bit is_right);
    if (!is_right) $fatal(1, "%s is wrong", what);
  endfunction

  initial begin
    model = mxhw_open("--format mxfp6_e2m3 --format-b mxint8 --block-size 6 --scale-bits 4 --out-type bf16");
    mxhw_scale_pack(model, 200, 0, 120, scale, flags);
    check("scale_pack", scale == 15 && flags == 32);
    mxhw_scale_unpack(model, 6, 120, scale, flags);
    check("scale_unpack", scale == 126 && flags == 0);
    mxhw_quant(model, mxhw_values_t'(Values), 120, elems, scale, flags);
    check("quant", elems == mxhw_elements_t'(Codes) && scale == 6 && flags == 0);
    mxhw_dequant(model, elems, scale, 120, data);
    check("dequant", data == mxhw_values_t'(Values));
    mxhw_dot(model, elems, mxhw_elements_t'(16'h0301), sum, flags);
    check("dot", sum == 16 * 1 - 32 * 3 && flags == 0);
    mxhw_close(model);

    model = mxhw_open("--block-size 2 --in-type fp32");
    mxhw_quant(model, mxhw_values_t'(64'hc0c00000_3f800000), 0, elems, scale, flags);
    mxhw_dequant(model, elems, scale, 0, data);
    check("FP32", elems == 'hf2 && scale == 127 && data[63:0] == 64'hc0c00000_3f800000);
    mxhw_close(model);

    // (2, 1.5) less (1, 0.5), times (2, 1), is (2, 1). That rotates to (3, 1): 6 and 2 quarters, times 2.
    model = mxhw_open("--format mxint4 --block-size 2 --rotate");
    mxhw_adjust_block(model, mxhw_values_t'(32'h3fc0_4000), mxhw_values_t'(32'h3f00_3f80),
                      mxhw_elements_t'(16'h7880), data);
    mxhw_quant(model, data, 0, elems, scale, flags);
    check("a tuned layer", data[31:0] == 32'h3f80_4000 && elems == 'h26 && scale == 128);
    mxhw_close(model);

    // 7.5 and 2.5 are 6 and 2 under the scale 1.25: E4M3's 'h3a, and E4M4's 'h24 over the base 125.
    model = mxhw_open("--format nvfp4");
    mxhw_quant(model, mxhw_values_t'(32'h4020_40f0), 0, elems, scale, flags);
    mxhw_dequant(model, elems, scale, 0, data);
    check("NVFP4", elems == 'h47 && scale == 'h3a && data[63:0] == 64'h40200000_40f00000);
    mxhw_close(model);

    model = mxhw_open("--scale-mantissa 4 --format-b nvfp4");
    mxhw_quant(model, mxhw_values_t'(32'h4020_40f0), 125, elems, scale, flags);
    check("E4M4", elems == 'h47 && scale == 'h24);
    mxhw_mac_add(model, elems, scale, 125, elems, 'h3a, 0);
    mxhw_mac_finish(model, result, flags);
    check("E4M4 by NVFP4", result == 32'h427a0000 && flags == 0);  // 62.5
    mxhw_close(model);

    model = mxhw_open("--acc blackwell");
    mxhw_mac_start(model, 32'h3f800000);
    mxhw_mac_add(model, 'ha, 97, 0, 'h2, 127, 0);
    mxhw_mac_finish(model, result, flags);
    check("1 - 2^-30, cut toward zero", result == 32'h3f7fffff && flags == 0);
    mxhw_close(model);

    // a_elems is 10,240 bits wide, so row 4 is in the second piece. Its cell is the fifth result.
    unit = mxhw_unit_open("array", "--format mxint8 --block-size 256 --rows 5 --cols 1 --ports 5");
    mxhw_unit_set(unit, "a_elems", 'h40, 1024);
    mxhw_unit_set(unit, "a_scale", 127, 4);
    mxhw_unit_set(unit, "b_elems", 'hc0);
    mxhw_unit_set(unit, "b_scale", 128);
    mxhw_unit_set(unit, "in_valid", 1);
    mxhw_unit_set(unit, "in_last", 1);
    check("out_valid before the edge", mxhw_unit_get(unit, "out_valid") == 0);
    mxhw_unit_tick(unit);
    check("out_valid", mxhw_unit_get(unit, "out_valid") == 1);
    check("out_data", mxhw_unit_get(unit, "out_data", 4) == mxhw_values_t'(32'hc0000000));
    mxhw_unit_close(unit);

    $display("All values are right");
    model = mxhw_open("--scale-bits 9");
    $finish;
  end
endmodule
