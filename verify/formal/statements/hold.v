// From any state at all, a result that is not taken is still offered, unchanged, on the next clock.
`include "stream.v"

module hold (
  input wire clk, in_valid, in_last, out_ready,
  input wire [`IN_BITS-1:0] in_data,
  output wire violated
);
  wire out_valid, out_last, unused_ready, unused_end;
  wire [`OUT_BITS-1:0] out_data;
  stream unit (.*, .rst_n(1'b1), .in_ready(unused_ready), .ends_run(unused_end));

  reg was_stalled = 0;
  reg [`OUT_BITS:0] offered = 0;
  always @(posedge clk) begin
    was_stalled <= out_valid && !out_ready;
    offered <= {out_last, out_data};
  end

  assign violated = was_stalled && !(out_valid && {out_last, out_data} == offered);
endmodule
