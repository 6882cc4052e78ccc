// mx_core: all of the engine but its arithmetic: registers, fetching, sequencing and storing
//
//   bus -> operand A --+
//                      +-> feeder -> [tile] -> collector -> [finish] -> store -----------------+-> bus
//   bus -> operand B --+                                                  +-> block store ----+
//                                                                             [quant]
//
// The units in brackets are generated, and stand outside. A macro with a register's name is its
// offset / 8, from the generator's register map.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_core #(
  parameter integer BUS_BITS = 32,
  parameter integer ROWS = 1,
  parameter integer COLS = 1,
  parameter integer PORTS = 1,
  parameter integer INTERLEAVE = 1,
  parameter integer BLOCK_SIZE = 2,
  parameter integer HAS_PAIRS = 0,       // two MXFP4 blocks may share a beat
  parameter integer SLOTS = 2,           // beats that each buffer holds
  parameter integer A_ELEMENT_BITS = 4,  // at the tile
  parameter integer A_SCALE_BITS = 8,
  parameter integer A_IS_NVFP4 = 0,
  parameter integer A_FORMATS = 1,       // to choose among
  parameter integer A_4_BIT_FORMATS = 1, // bit n: format n has elements of 4 bits
  parameter integer A_6_BIT_FORMATS = 0, // or of 6; otherwise of 8
  parameter integer B_ELEMENT_BITS = 4,
  parameter integer B_SCALE_BITS = 8,
  parameter integer B_IS_NVFP4 = 0,
  parameter integer B_FORMATS = 1,
  parameter integer B_4_BIT_FORMATS = 1,
  parameter integer B_6_BIT_FORMATS = 0
) (
  input  wire clk,    // clock
  input  wire rst_n,  // reset, active low
  output wire irq,    // a job has ended, and the interrupt is enabled

  // AXI4-Lite, to the registers
  input  wire        s_axil_awvalid, // AXI4-Lite: a register to write is offered
  output wire        s_axil_awready, // it is taken on this edge
  input  wire [7:0]  s_axil_awaddr,  // its offset
  input  wire        s_axil_wvalid,  // its new half is offered
  output wire        s_axil_wready,  // it is taken on this edge
  input  wire [31:0] s_axil_wdata,   // that half
  input  wire [3:0]  s_axil_wstrb,   // its bytes to write
  output wire        s_axil_bvalid,  // the write's response is offered
  input  wire        s_axil_bready,  // it is taken on this edge
  output wire [1:0]  s_axil_bresp,   // OKAY, or else an error
  input  wire        s_axil_arvalid, // a register to read is offered
  output wire        s_axil_arready, // it is taken on this edge
  input  wire [7:0]  s_axil_araddr,  // its offset
  output wire        s_axil_rvalid,  // its half is offered
  input  wire        s_axil_rready,  // it is taken on this edge
  output wire [31:0] s_axil_rdata,   // that half
  output wire [1:0]  s_axil_rresp,   // OKAY, or else an error

  // AXI4, to memory: the signals that are not constant
  output wire                  m_axi_awvalid,  // AXI4: a burst to write is offered
  input  wire                  m_axi_awready,  // it is taken on this edge
  output wire [31:0]           m_axi_awaddr,   // its address, which is that of a whole word
  output wire                  m_axi_wvalid,   // a word of it is offered
  input  wire                  m_axi_wready,   // it is taken on this edge
  output wire [BUS_BITS-1:0]   m_axi_wdata,    // that word
  output wire [BUS_BITS/8-1:0] m_axi_wstrb,    // its bytes to write
  input  wire                  m_axi_bvalid,   // the write's response is offered
  input  wire [1:0]            m_axi_bresp,    // OKAY, or else an error
  output wire                  m_axi_arvalid,  // a burst to read is offered
  input  wire                  m_axi_arready,  // it is taken on this edge
  output wire [2:0]            m_axi_arid,     // its ID
  output wire [31:0]           m_axi_araddr,   // its address, which is that of a whole word
  output wire [7:0]            m_axi_arlen,    // its words, less one
  input  wire                  m_axi_rvalid,   // a word of it is offered
  output wire                  m_axi_rready,   // it is taken on this edge
  input  wire [2:0]            m_axi_rid,      // its ID
  input  wire [BUS_BITS-1:0]   m_axi_rdata,    // that word
  input  wire [1:0]            m_axi_rresp,    // OKAY, or else an error

  // The ports of the tile, the finishing unit and the quantiser, under their own names
  output wire                                      units_run,  // otherwise they are to be in reset
  output wire                                      tile_in_valid,        // a beat is offered to it
  input  wire                                      tile_in_ready,        // it takes that beat
  output wire                                      tile_in_last,         // the beat ends a run
  output wire [ROWS*BLOCK_SIZE*A_ELEMENT_BITS-1:0] tile_a_elems,         // the weights' elements
  output wire [ROWS*A_SCALE_BITS-1:0]              tile_a_scale,         // the weights' scales
  output wire [ROWS*A_SCALE_BITS-1:0]              tile_a_second_scale,  // the weights' scales of paired blocks
  output wire [7:0]                                tile_a_base,          // the weights' base
  output wire [2:0]                                tile_a_format,        // the weights' format
  output wire [COLS*BLOCK_SIZE*B_ELEMENT_BITS-1:0] tile_b_elems,         // the tokens' elements
  output wire [COLS*B_SCALE_BITS-1:0]              tile_b_scale,         // the tokens' scales
  output wire [COLS*B_SCALE_BITS-1:0]              tile_b_second_scale,  // the tokens' scales of paired blocks
  output wire [7:0]                                tile_b_base,          // the tokens' base
  output wire [2:0]                                tile_b_format,        // the tokens' format
  input  wire                                      tile_out_valid,       // it offers a result
  output wire                                      tile_out_ready,       // that result is taken
  input  wire [32*PORTS-1:0]                       tile_out_data,        // sums, in FP32
  input  wire [8*PORTS-1:0]                        tile_out_flags,       // their flags
  output wire                                      finish_in_valid,      // a beat is offered to it
  input  wire                                      finish_in_ready,      // it takes that beat
  output wire [31:0]                               finish_in_sum,        // a sum, in FP32
  output wire [31:0]                               finish_in_gain,       // the product of the global scales
  output wire [31:0]                               finish_in_bias,       // the bias, or -0
  output wire                                      finish_in_relu,       // a negative result is to be 0
  input  wire                                      finish_out_valid,     // it offers a result
  output wire                                      finish_out_ready,     // that result is taken
  input  wire [31:0]                               finish_out_data,      // the result, in FP32
  input  wire [15:0]                               finish_out_bf16,      // that, as BF16
  output wire                                      quant_in_valid,       // a beat is offered to it
  input  wire                                      quant_in_ready,       // it takes that beat
  output wire [32*BLOCK_SIZE-1:0]                  quant_in_data,        // a block of FP32 values
  output wire [7:0]                                quant_base,           // the output's base
  output wire [2:0]                                quant_format,         // the output's format
  input  wire                                      quant_out_valid,      // it offers a result
  output wire                                      quant_out_ready,      // that result is taken
  input  wire [BLOCK_SIZE*B_ELEMENT_BITS-1:0]      quant_out_elems,      // the block's elements
  input  wire [B_SCALE_BITS-1:0]                   quant_out_scale,      // its scale
  input  wire [7:0]                                quant_out_flags       // its flags
);

  localparam integer PANEL_ROWS = ROWS * INTERLEAVE;

  // An index past the list chooses the last format.
  function [2:0] format_of(input [32:0] index, input [2:0] count);
    format_of = count > 3'd1 && index < {30'd0, count} ? index[2:0] : count - 3'd1;
  endfunction

  function [3:0] bits_of(input [2:0] format, input [7:0] has_4, input [7:0] has_6);
    bits_of = has_4[format] ? 4'd4 : has_6[format] ? 4'd6 : 4'd8;
  endfunction

  // ---- The job ----
  wire [692:0] settings;
  wire starts, is_busy, ends, clear, is_working, keeps_a, is_stored;
  wire [2:0] status;
  wire [7:0] flags, sum_flags, bytes;
  wire [47:0] compute_cycles, stalled_cycles, bytes_read, bytes_written;
  wire [85:0] job;
  wire [24:0] blocks, out_blocks;
  wire [33:0] band_blocks;
  wire [4:0] is_beyond;
  wire has_word, read_has_error, write_has_error, reads_are_done, writes_are_done;

  wire [3:0] mode = settings[33*`MXHW_MODE +: 4];
  wire [3:0] a_bits = bits_of(tile_a_format, A_4_BIT_FORMATS[7:0], A_6_BIT_FORMATS[7:0]);
  wire [3:0] b_bits = bits_of(tile_b_format, B_4_BIT_FORMATS[7:0], B_6_BIT_FORMATS[7:0]);
  wire is_paired = HAS_PAIRS != 0 && a_bits == 4'd4 && b_bits == 4'd4;

  assign tile_a_format = format_of(settings[33*`MXHW_A_FORMAT +: 33], A_FORMATS[2:0]);
  assign tile_b_format = format_of(settings[33*`MXHW_B_FORMAT +: 33], B_FORMATS[2:0]);
  assign tile_a_base = settings[33*`MXHW_A_BASE +: 8];
  assign tile_b_base = settings[33*`MXHW_B_BASE +: 8];
  assign quant_format = tile_b_format;
  assign quant_base = settings[33*`MXHW_OUT_BASE +: 8];

  mx_registers #(.IS_SETTING(`MXHW_SETTINGS), .EXISTS(`MXHW_REGISTERS)) u_registers (
    .clk(clk), .rst_n(rst_n),
    .awvalid(s_axil_awvalid), .awready(s_axil_awready), .awaddr(s_axil_awaddr),
    .wvalid(s_axil_wvalid), .wready(s_axil_wready), .wdata(s_axil_wdata), .wstrb(s_axil_wstrb),
    .bvalid(s_axil_bvalid), .bready(s_axil_bready), .bresp(s_axil_bresp),
    .arvalid(s_axil_arvalid), .arready(s_axil_arready), .araddr(s_axil_araddr),
    .rvalid(s_axil_rvalid), .rready(s_axil_rready), .rdata(s_axil_rdata), .rresp(s_axil_rresp),
    .irq(irq), .settings(settings), .starts(starts), .is_busy(is_busy), .ends(ends), .status(status),
    .flags(flags), .compute_cycles(compute_cycles), .stalled_cycles(stalled_cycles),
    .bytes_read(bytes_read), .bytes_written(bytes_written)
  );

  mx_job #(
    .BUS_BITS(BUS_BITS), .PANEL_ROWS(PANEL_ROWS), .BLOCK_SIZE(BLOCK_SIZE), .SLOTS(SLOTS),
    .A_IS_NVFP4(A_IS_NVFP4), .B_IS_NVFP4(B_IS_NVFP4)
  ) u_job (
    .clk(clk), .rst_n(rst_n), .settings(settings), .is_paired(is_paired), .starts(starts),
    .has_error(|{is_beyond, read_has_error, write_has_error}), .is_stored(is_stored),
    .bus_is_quiet(reads_are_done & writes_are_done), .takes_beat(tile_in_valid & tile_in_ready),
    .has_word(has_word), .bytes(bytes), .new_flags(sum_flags | (quant_out_ready ? quant_out_flags : 8'd0)),
    .clear(clear), .units_run(units_run), .is_working(is_working), .is_busy(is_busy), .ends(ends), .job(job),
    .blocks(blocks), .band_blocks(band_blocks), .out_blocks(out_blocks), .keeps_a(keeps_a), .status(status),
    .flags(flags), .compute_cycles(compute_cycles), .stalled_cycles(stalled_cycles),
    .bytes_read(bytes_read), .bytes_written(bytes_written)
  );

  // ---- Fetching ----
  // The readers: 0 and 1 A's and B's scales, 2 the bias, 3 the output's scales, 4 and 5 A's and B's elements.
  wire [5:0] request_valid, request_ready, word_valid, word_ready;
  wire [191:0] request_address;
  wire [23:0] request_length;
  wire [BUS_BITS-1:0] word;
  wire has_a, has_b, reads, leaves;
  wire [3:0] turn;
  wire [1:0] a_move, b_move;
  wire [ROWS*(HAS_PAIRS+1)*A_SCALE_BITS-1:0] a_scales;
  wire [COLS*(HAS_PAIRS+1)*B_SCALE_BITS-1:0] b_scales;

  assign request_length[15:8] = 8'd0;
  assign word_ready[3] = 1'b1;

  mx_axi_read #(.BUS_BITS(BUS_BITS)) u_axi_read (
    .clk(clk), .rst_n(rst_n), .is_working(is_working), .favours_a(~has_a), .is_quiet(reads_are_done),
    .has_word(has_word), .has_error(read_has_error),
    .request_valid(request_valid), .request_ready(request_ready), .request_address(request_address),
    .request_length(request_length), .word_valid(word_valid), .word_ready(word_ready), .word(word),
    .arvalid(m_axi_arvalid), .arready(m_axi_arready), .arid(m_axi_arid), .araddr(m_axi_araddr),
    .arlen(m_axi_arlen), .rvalid(m_axi_rvalid), .rready(m_axi_rready), .rid(m_axi_rid), .rdata(m_axi_rdata),
    .rresp(m_axi_rresp)
  );

  mx_operand #(
    .IS_B(0), .BUS_BITS(BUS_BITS), .ROWS(ROWS), .COLS(COLS), .INTERLEAVE(INTERLEAVE), .SLOTS(SLOTS),
    .BLOCK_SIZE(BLOCK_SIZE), .ELEMENT_BITS(A_ELEMENT_BITS), .SCALE_BITS(A_SCALE_BITS),
    .HAS_PAIRS(HAS_PAIRS)
  ) u_a (
    .clk(clk), .clear(clear), .job(job), .blocks(blocks), .band_blocks(band_blocks),
    .elements(settings[33*`MXHW_A_ELEMENTS +: 32]), .scales(settings[33*`MXHW_A_SCALES +: 32]), .element_bits(a_bits),
    .is_paired(is_paired), .is_kept(keeps_a), .is_beyond(is_beyond[0]),
    .request_valid({request_valid[4], request_valid[0]}), .request_ready({request_ready[4], request_ready[0]}),
    .request_address({request_address[159:128], request_address[31:0]}),
    .request_length({request_length[19:16], request_length[3:0]}),
    .word_valid({word_valid[4], word_valid[0]}), .word_ready({word_ready[4], word_ready[0]}), .word(word),
    .has_beat(has_a), .reads(reads), .turn(turn), .leaves(leaves), .move(a_move),
    .beat_elements(tile_a_elems), .beat_scales(a_scales)
  );

  mx_operand #(
    .IS_B(1), .BUS_BITS(BUS_BITS), .ROWS(ROWS), .COLS(COLS), .INTERLEAVE(INTERLEAVE), .SLOTS(SLOTS),
    .BLOCK_SIZE(BLOCK_SIZE), .ELEMENT_BITS(B_ELEMENT_BITS), .SCALE_BITS(B_SCALE_BITS),
    .HAS_PAIRS(HAS_PAIRS)
  ) u_b (
    .clk(clk), .clear(clear), .job(job), .blocks(blocks), .band_blocks(band_blocks),
    .elements(settings[33*`MXHW_B_ELEMENTS +: 32]), .scales(settings[33*`MXHW_B_SCALES +: 32]), .element_bits(b_bits),
    .is_paired(is_paired), .is_kept(job[85]), .is_beyond(is_beyond[1]),
    .request_valid({request_valid[5], request_valid[1]}), .request_ready({request_ready[5], request_ready[1]}),
    .request_address({request_address[191:160], request_address[63:32]}),
    .request_length({request_length[23:20], request_length[7:4]}),
    .word_valid({word_valid[5], word_valid[1]}), .word_ready({word_ready[5], word_ready[1]}), .word(word),
    .has_beat(has_b), .reads(reads), .turn(turn), .leaves(leaves), .move(b_move),
    .beat_elements(tile_b_elems), .beat_scales(b_scales)
  );

  // Without pairs, the second scales repeat the first.
  genvar i;
  generate
    for (i = 0; i < ROWS; i = i + 1) begin : g_row
      assign tile_a_scale[i*A_SCALE_BITS +: A_SCALE_BITS] = a_scales[i*(HAS_PAIRS + 1)*A_SCALE_BITS +: A_SCALE_BITS];
      assign tile_a_second_scale[i*A_SCALE_BITS +: A_SCALE_BITS] =
          a_scales[(i*(HAS_PAIRS + 1) + HAS_PAIRS)*A_SCALE_BITS +: A_SCALE_BITS];
    end
    for (i = 0; i < COLS; i = i + 1) begin : g_col
      assign tile_b_scale[i*B_SCALE_BITS +: B_SCALE_BITS] = b_scales[i*(HAS_PAIRS + 1)*B_SCALE_BITS +: B_SCALE_BITS];
      assign tile_b_second_scale[i*B_SCALE_BITS +: B_SCALE_BITS] =
          b_scales[(i*(HAS_PAIRS + 1) + HAS_PAIRS)*B_SCALE_BITS +: B_SCALE_BITS];
    end
  endgenerate

  mx_feeder #(.ROWS(ROWS), .COLS(COLS), .INTERLEAVE(INTERLEAVE), .SLOTS(SLOTS)) u_feeder (
    .clk(clk), .clear(clear), .job(job), .keeps_a(keeps_a), .has_beats(has_a & has_b), .reads(reads),
    .turn(turn), .leaves(leaves), .a_move(a_move), .b_move(b_move),
    .tile_valid(tile_in_valid), .tile_ready(tile_in_ready), .tile_last(tile_in_last)
  );

  // ---- Storing ----
  localparam [31:0] ONE = 32'h3F800000;

  wire has_gain, result_ready, stages, band_given, band_ready, band_is_last, item_ready;
  wire [9:0] stage_row;
  wire [5:0] stage_col;
  wire [33:0] band_block;
  wire float_valid, float_ends, block_valid, block_ends;
  wire [29:0] float_address, block_address;
  wire [31:0] float_data, block_data;
  wire [3:0] float_strobes, block_strobes;

  assign finish_out_ready = ~has_gain | result_ready;

  mx_collector #(
    .BUS_BITS(BUS_BITS), .PANEL_ROWS(PANEL_ROWS), .COLS(COLS), .PORTS(PORTS), .SLOTS(SLOTS),
    .HAS_GAIN(A_IS_NVFP4 + B_IS_NVFP4)
  ) u_collector (
    .clk(clk), .clear(clear), .job(job), .adds_bias(mode[3]), .bias_address(settings[33*`MXHW_BIAS +: 32]),
    .rectifies(mode[2]), .a_global_scale(A_IS_NVFP4 != 0 ? settings[33*`MXHW_A_BASE +: 32] : ONE),
    .b_global_scale(B_IS_NVFP4 != 0 ? settings[33*`MXHW_B_BASE +: 32] : ONE), .is_beyond(is_beyond[2]),
    .request_valid(request_valid[2]), .request_ready(request_ready[2]), .request_address(request_address[95:64]),
    .word_valid(word_valid[2]), .word_ready(word_ready[2]), .word(word),
    .tile_valid(tile_out_valid), .tile_ready(tile_out_ready), .tile_data(tile_out_data),
    .tile_flags(tile_out_flags), .flags(sum_flags), .sum_valid(finish_in_valid), .sum_ready(finish_in_ready),
    .sum(finish_in_sum), .gain(finish_in_gain), .bias(finish_in_bias), .relu(finish_in_relu),
    .result_valid(finish_out_valid), .result(finish_out_data), .has_gain(has_gain)
  );

  mx_store #(.PANEL_ROWS(PANEL_ROWS), .COLS(COLS), .SLOTS(SLOTS)) u_store (
    .clk(clk), .clear(clear), .job(job), .address(settings[33*`MXHW_OUTPUT +: 32]), .is_bf16(mode[0]), .is_mx(mode[1]),
    .out_blocks(out_blocks), .is_beyond(is_beyond[3]), .is_done(is_stored),
    .result_valid(finish_out_valid & has_gain), .result_ready(result_ready), .result(finish_out_data),
    .result_bf16(finish_out_bf16), .item_valid(float_valid), .item_ready(item_ready),
    .item_address(float_address), .item_data(float_data), .item_strobes(float_strobes), .item_ends(float_ends),
    .stages(stages), .stage_row(stage_row), .stage_col(stage_col), .band_given(band_given),
    .band_ready(band_ready), .band_block(band_block), .band_is_last(band_is_last)
  );

  mx_block_store #(
    .BUS_BITS(BUS_BITS), .COLS(COLS), .BLOCK_SIZE(BLOCK_SIZE), .ELEMENT_BITS(B_ELEMENT_BITS),
    .SCALE_BITS(B_SCALE_BITS)
  ) u_block_store (
    .clk(clk), .clear(clear), .elements(settings[33*`MXHW_OUTPUT +: 32]), .scales(settings[33*`MXHW_OUT_SCALES +: 32]),
    .element_bits(b_bits), .out_blocks(out_blocks), .is_beyond(is_beyond[4]),
    .stages(stages), .stage_row(stage_row), .stage_col(stage_col), .result(finish_out_data),
    .band_given(band_given), .band_ready(band_ready), .band_block(band_block), .band_is_last(band_is_last),
    .values_valid(quant_in_valid), .values_ready(quant_in_ready), .values(quant_in_data),
    .block_valid(quant_out_valid), .block_ready(quant_out_ready), .block_elements(quant_out_elems),
    .block_scale(quant_out_scale), .request_valid(request_valid[3]), .request_ready(request_ready[3]),
    .request_address(request_address[127:96]), .word_valid(word_valid[3]), .word(word),
    .writes_are_done(writes_are_done), .item_valid(block_valid), .item_ready(item_ready),
    .item_address(block_address), .item_data(block_data), .item_strobes(block_strobes), .item_ends(block_ends)
  );

  mx_axi_write #(.BUS_BITS(BUS_BITS)) u_axi_write (
    .clk(clk), .rst_n(rst_n), .is_working(is_working), .is_quiet(writes_are_done), .bytes(bytes),
    .has_error(write_has_error), .item_valid(block_valid | float_valid), .item_ready(item_ready),
    .item_address(mode[1] ? block_address : float_address), .item_data(mode[1] ? block_data : float_data),
    .item_strobes(mode[1] ? block_strobes : float_strobes), .item_ends(mode[1] ? block_ends : float_ends),
    .awvalid(m_axi_awvalid), .awready(m_axi_awready), .awaddr(m_axi_awaddr),
    .wvalid(m_axi_wvalid), .wready(m_axi_wready), .wdata(m_axi_wdata), .wstrb(m_axi_wstrb),
    .bvalid(m_axi_bvalid), .bresp(m_axi_bresp)
  );

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
