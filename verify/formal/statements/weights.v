// Prints a compressor tree's sum with no input bit high, and then with each one high alone.
module weights;
  reg [`IN_BITS-1:0] bits = 0;
  wire [`SUM_BITS-1:0] sum;
  dut_tree unit (`PORTS);

  initial
    repeat (`IN_BITS + 1) begin
      #1 $display("%0d", sum);
      bits = bits == 0 ? 1 : bits << 1;
    end
endmodule
