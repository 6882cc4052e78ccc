// mx_beat_bytes: the room that some beats take in memory

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_beat_bytes #(
  parameter integer A_PITCH_4 = `MXHW_A_PITCH_4,          // from a beat of weights to the next, with elements of 4 bits
  parameter integer A_PITCH_6 = `MXHW_A_PITCH_6,          // of 6
  parameter integer A_PITCH_8 = `MXHW_A_PITCH_8,          // of 8
  parameter integer A_SCALE_PITCH = `MXHW_A_SCALE_PITCH,  // and from its scales to the next
  parameter integer B_PITCH_4 = `MXHW_B_PITCH_4,          // the same for the tokens
  parameter integer B_PITCH_6 = `MXHW_B_PITCH_6,
  parameter integer B_PITCH_8 = `MXHW_B_PITCH_8,
  parameter integer B_SCALE_PITCH = `MXHW_B_SCALE_PITCH
) (
  input  wire        is_weights,     // they are laid out as weights, not as tokens
  input  wire [3:0]  bits,           // of an element
  input  wire [28:0] beats,          // how many
  output wire [39:0] element_bytes,  // of their elements
  output wire [39:0] scale_bytes     // of their scales
);

  function [39:0] times(input [15:0] pitch, input [28:0] count);
    times = {24'd0, pitch} * {11'd0, count};
  endfunction

  wire [39:0] of_weights = bits == 4'd4 ? times(A_PITCH_4[15:0], beats) :
                           bits == 4'd6 ? times(A_PITCH_6[15:0], beats) : times(A_PITCH_8[15:0], beats);
  wire [39:0] of_tokens = bits == 4'd4 ? times(B_PITCH_4[15:0], beats) :
                          bits == 4'd6 ? times(B_PITCH_6[15:0], beats) : times(B_PITCH_8[15:0], beats);

  assign element_bytes = is_weights ? of_weights : of_tokens;
  assign scale_bytes = is_weights ? times(A_SCALE_PITCH[15:0], beats) : times(B_SCALE_PITCH[15:0], beats);

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
