// The bit-accurate model of MX arithmetic, for SystemVerilog benches. Link libmxhw_dpi.
// Vectors have the layout of the units' ports, zero-extended to the types below. A bad argument is $fatal.
package mxhw_pkg;

  typedef bit [2047:0] mxhw_elements_t;  // one block of element codes
  typedef bit [8191:0] mxhw_values_t;  // one block of FP32 or BF16 values, or any port that fits

  // Each import gives "" or the cause of its failure.
  import "DPI-C" function string mxhw_dpi_open(input string options, output chandle model);
  import "DPI-C" function string mxhw_dpi_scale_pack(
    input chandle model, input byte unsigned code, input bit is_zero, input byte unsigned base,
    output byte unsigned scale, output byte unsigned flags);
  import "DPI-C" function string mxhw_dpi_scale_unpack(
    input chandle model, input byte unsigned scale, input byte unsigned base,
    output byte unsigned code, output byte unsigned flags);
  import "DPI-C" function string mxhw_dpi_adjust(
    input chandle model, input mxhw_values_t data, input mxhw_values_t offsets, input mxhw_elements_t gains,
    output mxhw_values_t adjusted);
  import "DPI-C" function string mxhw_dpi_quant(
    input chandle model, input mxhw_values_t data, input byte unsigned base,
    output mxhw_elements_t elems, output byte unsigned scale, output byte unsigned flags);
  import "DPI-C" function string mxhw_dpi_dequant(
    input chandle model, input mxhw_elements_t elems, input byte unsigned scale, input byte unsigned base,
    output mxhw_values_t data);
  import "DPI-C" function string mxhw_dpi_dot(
    input chandle model, input mxhw_elements_t a_elems, input mxhw_elements_t b_elems,
    output bit signed [127:0] sum, output byte unsigned flags);
  import "DPI-C" function string mxhw_dpi_mac_start(input chandle model, input int unsigned data);
  import "DPI-C" function string mxhw_dpi_mac_add(
    input chandle model,
    input mxhw_elements_t a_elems, input byte unsigned a_scale, input byte unsigned a_base,
    input mxhw_elements_t b_elems, input byte unsigned b_scale, input byte unsigned b_base);
  import "DPI-C" function string mxhw_dpi_mac_finish(
    input chandle model, output int unsigned data, output byte unsigned flags);
  import "DPI-C" function string mxhw_dpi_unit_open(input string name, input string options, output chandle unit);
  import "DPI-C" function string mxhw_dpi_unit_set(
    input chandle unit, input string port, input int first_item, input mxhw_values_t value);
  import "DPI-C" function string mxhw_dpi_unit_get(
    input chandle unit, input string port, input int first_item, output mxhw_values_t value);
  import "DPI-C" function string mxhw_dpi_unit_tick(input chandle unit);

  import "DPI-C" mxhw_dpi_close = function void mxhw_close(input chandle model);
  import "DPI-C" mxhw_dpi_unit_close = function void mxhw_unit_close(input chandle unit);

  function automatic void mxhw_dpi_check(input string cause);
    if (cause != "") $fatal(1, "mxhw: %s", cause);
  endfunction

  // The arithmetic. Options are spelt as for `mxhw gen`; a base is ignored where the scale has none, and
  // NVFP4's global scale is 1, as in the units.

  function automatic chandle mxhw_open(input string options);
    chandle model;
    mxhw_dpi_check(mxhw_dpi_open(options, model));
    return model;
  endfunction

  function automatic void mxhw_scale_pack(input chandle model, input bit [7:0] code, input bit is_zero,
                                          input bit [7:0] base, output bit [7:0] scale, output bit [7:0] flags);
    mxhw_dpi_check(mxhw_dpi_scale_pack(model, code, is_zero, base, scale, flags));
  endfunction

  function automatic void mxhw_scale_unpack(input chandle model, input bit [7:0] scale, input bit [7:0] base,
                                            output bit [7:0] code, output bit [7:0] flags);
    mxhw_dpi_check(mxhw_dpi_scale_unpack(model, scale, base, code, flags));
  endfunction

  function automatic void mxhw_adjust_block(input chandle model, input mxhw_values_t data,
                                            input mxhw_values_t offsets, input mxhw_elements_t gains,
                                            output mxhw_values_t adjusted);
    mxhw_dpi_check(mxhw_dpi_adjust(model, data, offsets, gains, adjusted));
  endfunction

  function automatic void mxhw_quant(input chandle model, input mxhw_values_t data, input bit [7:0] base,
                                     output mxhw_elements_t elems, output bit [7:0] scale,
                                     output bit [7:0] flags);
    mxhw_dpi_check(mxhw_dpi_quant(model, data, base, elems, scale, flags));
  endfunction

  function automatic void mxhw_dequant(input chandle model, input mxhw_elements_t elems, input bit [7:0] scale,
                                       input bit [7:0] base, output mxhw_values_t data);
    mxhw_dpi_check(mxhw_dpi_dequant(model, elems, scale, base, data));
  endfunction

  function automatic void mxhw_dot(input chandle model, input mxhw_elements_t a_elems,
                                   input mxhw_elements_t b_elems, output bit signed [127:0] sum,
                                   output bit [7:0] flags);
    mxhw_dpi_check(mxhw_dpi_dot(model, a_elems, b_elems, sum, flags));
  endfunction

  // Under --acc blackwell: starts the run afresh from this FP32 value, in place of +0.
  function automatic void mxhw_mac_start(input chandle model, input bit [31:0] data);
    mxhw_dpi_check(mxhw_dpi_mac_start(model, data));
  endfunction

  function automatic void mxhw_mac_add(
      input chandle model, input mxhw_elements_t a_elems, input bit [7:0] a_scale, input bit [7:0] a_base,
      input mxhw_elements_t b_elems, input bit [7:0] b_scale, input bit [7:0] b_base);
    mxhw_dpi_check(mxhw_dpi_mac_add(model, a_elems, a_scale, a_base, b_elems, b_scale, b_base));
  endfunction

  // Ends the run and starts the next.
  function automatic void mxhw_mac_finish(input chandle model, output bit [31:0] data, output bit [7:0] flags);
    mxhw_dpi_check(mxhw_dpi_mac_finish(model, data, flags));
  endfunction

  // Any unit, clock for clock. A port wider than mxhw_values_t is reached in pieces: each call covers as many
  // whole items as fit, from `first_item` on.

  function automatic chandle mxhw_unit_open(input string name, input string options);
    chandle unit;
    mxhw_dpi_check(mxhw_dpi_unit_open(name, options, unit));
    return unit;
  endfunction

  function automatic void mxhw_unit_set(input chandle unit, input string port, input mxhw_values_t value,
                                        input int first_item = 0);
    mxhw_dpi_check(mxhw_dpi_unit_set(unit, port, first_item, value));
  endfunction

  function automatic mxhw_values_t mxhw_unit_get(input chandle unit, input string port, input int first_item = 0);
    mxhw_values_t value;
    mxhw_dpi_check(mxhw_dpi_unit_get(unit, port, first_item, value));
    return value;
  endfunction

  function automatic void mxhw_unit_tick(input chandle unit);
    mxhw_dpi_check(mxhw_dpi_unit_tick(unit));
  endfunction

endpackage
