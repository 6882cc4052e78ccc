// For every value of its inputs, a compressor tree gives what + and - give on the same rows.
module tree (
  input wire [`IN_BITS-1:0] bits,
  output wire violated
);
  wire [`SUM_BITS-1:0] sum;
  dut_tree unit (`PORTS);

  wire [`SUM_BITS-1:0] expected = `ROWS_ADDED;
  assign violated = sum != expected;
endmodule
