// mx_core: all of the engine but the signals of its bus that never change
//
//   registers -> plan, extents -> control -> fetch -> axi_read -+-> loader -> buffers -> compute -+
//                                                               +-> floats -+  (feeder)           |
//                                                                           v                     v
//                                                        tokens' buffer <- quantiser <-------> results -> axi_write
//
// A stage sends only what there is room for. So memory's answers are always taken within a few clocks,
// whatever becomes of the writes.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_core #(
  parameter integer WORD_BYTES = `MXHW_WORD_BYTES,
  parameter integer ENTRY_CHUNK = `MXHW_ENTRY_CHUNK,
  parameter integer COLS = `MXHW_COLS,
  parameter integer BLOCK_SIZE = `MXHW_BLOCK_SIZE,
  parameter integer RESULT_LANES = `MXHW_RESULT_LANES,  // results that leave the tile at once
  parameter integer QUANT_LANES = `MXHW_QUANT_LANES,    // values that are quantised at once
  parameter integer MADE_LANES = `MXHW_MADE_LANES,      // blocks in a beat of the quantiser's
  parameter integer MADE_WIDEST = `MXHW_MADE_WIDEST,    // bits of an element there
  parameter integer A_SLOTS = `MXHW_A_SLOTS,            // beats that the weights' buffer holds
  parameter integer A_SLOT_BITS = `MXHW_A_SLOT_BITS,
  parameter integer B_SLOTS = `MXHW_B_SLOTS,
  parameter integer B_SLOT_BITS = `MXHW_B_SLOT_BITS,
  parameter integer B_WIDEST = `MXHW_B_WIDEST,          // bits of a token's element
  parameter integer B_SCALE_BITS = `MXHW_B_SCALE_BITS
) (
  input  wire                    clk,             // clock
  input  wire                    rst_n,           // reset, active low
  input  wire                    test_enable,     // opens every clock gate
  output wire                    irq,             // the work has ended, and the interrupt is enabled
  input  wire                    s_axil_awvalid,  // AXI4-Lite: a register to write is offered
  output wire                    s_axil_awready,  // it is taken
  input  wire [7:0]              s_axil_awaddr,   // its offset
  input  wire                    s_axil_wvalid,   // its new half is offered
  output wire                    s_axil_wready,   // it is taken
  input  wire [31:0]             s_axil_wdata,    // that half
  input  wire [3:0]              s_axil_wstrb,    // its bytes to write
  output wire                    s_axil_bvalid,   // a response is offered
  input  wire                    s_axil_bready,   // it is taken
  output wire [1:0]              s_axil_bresp,    // that response
  input  wire                    s_axil_arvalid,  // a register to read is offered
  output wire                    s_axil_arready,  // it is taken
  input  wire [7:0]              s_axil_araddr,   // its offset
  output wire                    s_axil_rvalid,   // its half is offered
  input  wire                    s_axil_rready,   // it is taken
  output wire [31:0]             s_axil_rdata,    // that half
  output wire [1:0]              s_axil_rresp,    // its response
  output wire                    m_axi_arvalid,   // AXI4: a burst is offered
  input  wire                    m_axi_arready,   // it is taken
  output wire [39:0]             m_axi_araddr,    // its address
  output wire [7:0]              m_axi_arlen,     // its words, less one
  input  wire                    m_axi_rvalid,    // a word is offered
  output wire                    m_axi_rready,    // it is taken
  input  wire [8*WORD_BYTES-1:0] m_axi_rdata,     // that word
  input  wire [1:0]              m_axi_rresp,     // OKAY, or else an error
  input  wire                    m_axi_rlast,     // it ends its burst
  output wire                    m_axi_awvalid,   // AXI4: a burst is offered
  input  wire                    m_axi_awready,   // it is taken
  output wire [39:0]             m_axi_awaddr,    // its address
  output wire [7:0]              m_axi_awlen,     // its words, less one
  output wire                    m_axi_wvalid,    // a word is offered
  input  wire                    m_axi_wready,    // it is taken
  output wire [8*WORD_BYTES-1:0] m_axi_wdata,     // that word
  output wire [WORD_BYTES-1:0]   m_axi_wstrb,     // its bytes to write
  output wire                    m_axi_wlast,     // it ends its burst
  input  wire                    m_axi_bvalid,    // a burst is answered
  input  wire [1:0]              m_axi_bresp      // OKAY, or else an error
);

  // ---- The job that is fetched ----
  wire [40:0] a_elements, a_scales, b_elements, b_scales, bias, offsets, gains, out_elements, out_scales, list;
  wire [32:0] a_base, a_rows, a_stride, a_format, b_base, b_rows, b_stride, b_format, depth, mode, out_base;
  wire [32:0] out_stride, list_length;
  wire stores_bf16, stores_blocks, rectifies, adds_bias, loads_floats, loads_fp32, adjusts, quantises, as_weights;
  wire keeps_b, is_paired, is_dense;
  wire [23:0] last_row, last_token, last_block, last_a_panel, last_b_panel, last_out_block, last_beat;
  wire [15:0] last_in_block, last_lane, last_pass;
  wire [2:0] a_index, b_index, made_index;
  wire [3:0] a_bits, b_bits, made_bits;
  wire starts, is_busy, ends, clear, asks_for_entry, entry_is_asked, is_planning, has_plan, is_in_range, is_planned;
  wire is_right, must_wait, fetches, is_fetching, hands_over, is_handed_over, is_stored;
  wire [2:0] status;
  wire [7:0] flags;
  wire [24:0] entry, jobs_done;
  wire [39:0] out_end;
  wire [47:0] compute_cycles, stalled_cycles, bytes_read, bytes_written;

  // ---- The job that is computed and stored ----
  wire now_stores_bf16, now_stores_blocks, now_rectifies, now_adds_bias, now_quantises, now_as_weights, now_keeps_b;
  wire now_is_dense;
  wire [23:0] now_last_row, now_last_beat;
  wire [15:0] now_last_lane, now_last_pass;
  wire [2:0] now_a_index, now_b_index, now_made_index;
  wire [3:0] now_made_bits;
  wire [31:0] now_a_base, now_b_base, now_out_stride;
  wire [7:0] now_out_base;
  wire [39:0] now_out_elements, now_out_scales, now_out_end;

  mx_register #(.WIDTH(325)) u_now (
    .clk(clk), .test_enable(test_enable), .loads(hands_over),
    .d({stores_bf16, stores_blocks, rectifies, adds_bias, quantises, as_weights, keeps_b, is_dense, last_row,
        last_lane, last_beat, last_pass, a_index, b_index, made_index, made_bits, a_base[31:0], b_base[31:0],
        out_base[7:0], out_elements[39:0], out_scales[39:0], out_end, out_stride[31:0]}),
    .q({now_stores_bf16, now_stores_blocks, now_rectifies, now_adds_bias, now_quantises, now_as_weights,
        now_keeps_b, now_is_dense, now_last_row, now_last_lane, now_last_beat, now_last_pass, now_a_index,
        now_b_index, now_made_index, now_made_bits, now_a_base, now_b_base, now_out_base, now_out_elements,
        now_out_scales, now_out_end, now_out_stride})
  );

  // ---- Between the parts ----
  wire read_valid, read_ready, has_chunk, takes, ends_run, ends_row, has_word, read_has_error, reads_are_quiet;
  wire [39:0] read_address, write_address;
  wire [23:0] read_last, write_last;
  wire [4:0] read_tag;
  wire [3:0] kind;
  wire [15:0] chunk_mask, cursor, place;
  wire [8*WORD_BYTES-1:0] word, spread;
  wire [8*ENTRY_CHUNK-1:0] entry_chunk;
  wire a_reserves, a_is_free, a_writes, a_has_slot, a_reads, a_releases, a_rewinds;
  wire b_reserves, b_is_free, b_writes, b_has_slot, b_reads, b_releases, b_rewinds;
  wire [15:0] a_room, a_slots, b_room, b_slots;
  wire [A_SLOT_BITS-1:0] a_loaded, a_slot;
  wire [B_SLOT_BITS-1:0] b_loaded, b_made, b_slot;
  wire floats_may_come, floats_valid, floats_end_beat, floats_claim, values_valid, values_end_beat, store_claims;
  wire has_beat, is_posting, has_outgoing, frees_beat;
  wire [32*QUANT_LANES-1:0] floats, values;
  wire [MADE_LANES*BLOCK_SIZE*MADE_WIDEST-1:0] elements, outgoing_elements;
  wire [MADE_LANES*B_SCALE_BITS-1:0] scales, outgoing_scales;
  wire bias_has_room, reads_bias, feeds, ends_sums, takes_beat, has_results, has_page, takes_page, patch_ends_group, patch_ends_job;
  wire [15:0] patch_last_row, patch_last_token, piece_bytes;
  wire [31:0] last_rows, last_tokens;
  wire [7:0] sum_flags, block_flags;
  wire [32*RESULT_LANES-1:0] results, piece_data;
  wire write_valid, write_ready, piece_valid, piece_ready, piece_ends_run, write_has_error, writes_are_quiet;
  wire has_entry = has_chunk && kind == `MXHW_READ_ENTRY;

  // ---- The quantiser serves the fetched job's floats while any are on their way, and otherwise the store ----
  reg [7:0] float_beats, made_base;
  reg [2:0] made_format;
  reg was_claimed, is_quantising, makes_weights, is_buffering;

  wire buffers_beat = has_beat & is_quantising & ~quantises & ~is_buffering & b_is_free;
  wire floats_leave = is_buffering | (frees_beat & now_quantises);
  wire may_quantise = quantises ? is_handed_over & ~float_beats[1] : ~store_claims;

  always @(posedge clk) begin
    was_claimed <= ~clear & floats_claim;
    if (clear) float_beats <= 8'd0;
    else if (was_claimed != floats_leave) float_beats <= was_claimed ? float_beats + 8'd1 : float_beats - 8'd1;
    is_quantising <= !clear && (floats_claim || was_claimed || float_beats > {7'd0, floats_leave});
    is_buffering <= ~clear & buffers_beat;
    {made_base, made_format, makes_weights} <=
        is_quantising ? {quantises ? out_base[7:0] : b_base[7:0], made_index, as_weights} : {now_out_base, now_made_index, 1'b0};
  end

  localparam integer B_ELEMENT_BITS = COLS * BLOCK_SIZE * B_WIDEST;

  mx_respace #(.COUNT(COLS * BLOCK_SIZE), .FROM(MADE_WIDEST), .TO(B_WIDEST)) u_made_elements (
    .items(elements[COLS*BLOCK_SIZE*MADE_WIDEST-1:0]), .spaced(b_made[B_ELEMENT_BITS-1:0])
  );
  mx_respace #(.FROM(COLS * B_SCALE_BITS), .TO(B_SLOT_BITS - B_ELEMENT_BITS)) u_made_scales (
    .items(scales[COLS*B_SCALE_BITS-1:0]), .spaced(b_made[B_SLOT_BITS-1:B_ELEMENT_BITS])
  );
  mx_select #(.WIDTH(8 * ENTRY_CHUNK), .COUNT(WORD_BYTES / ENTRY_CHUNK)) u_entry_chunk (
    .items(word), .index(cursor >> $clog2(ENTRY_CHUNK)), .item(entry_chunk)
  );

  mx_registers u_registers (
    .clk(clk), .rst_n(rst_n), .test_enable(test_enable), .awvalid(s_axil_awvalid), .awready(s_axil_awready),
    .awaddr(s_axil_awaddr), .wvalid(s_axil_wvalid), .wready(s_axil_wready), .wdata(s_axil_wdata), .wstrb(s_axil_wstrb),
    .bvalid(s_axil_bvalid), .bready(s_axil_bready), .bresp(s_axil_bresp), .arvalid(s_axil_arvalid),
    .arready(s_axil_arready), .araddr(s_axil_araddr), .rvalid(s_axil_rvalid), .rready(s_axil_rready),
    .rdata(s_axil_rdata), .rresp(s_axil_rresp), .irq(irq), .has_entry(has_entry), .entry_offset(place[7:0]),
    .entry_chunk({(8 / ENTRY_CHUNK){entry_chunk}}), .starts(starts), .is_busy(is_busy), .ends(ends), .status(status),
    .flags(flags), .jobs_done(jobs_done), .compute_cycles(compute_cycles), .stalled_cycles(stalled_cycles),
    .bytes_read(bytes_read), .bytes_written(bytes_written), .a_elements(a_elements), .a_scales(a_scales),
    .b_elements(b_elements), .b_scales(b_scales), .bias(bias), .offsets(offsets), .gains(gains),
    .out_elements(out_elements), .out_scales(out_scales), .list(list), .a_base(a_base), .a_rows(a_rows),
    .a_stride(a_stride), .a_format(a_format), .b_base(b_base), .b_rows(b_rows), .b_stride(b_stride),
    .b_format(b_format), .depth(depth), .mode(mode), .out_base(out_base), .out_stride(out_stride),
    .list_length(list_length)
  );
  mx_plan u_plan (
    .clk(clk), .is_planning(is_planning), .is_ready(has_plan), .is_in_range(is_in_range), .a_elements(a_elements),
    .a_scales(a_scales), .b_elements(b_elements), .b_scales(b_scales), .bias(bias), .offsets(offsets), .gains(gains),
    .out_elements(out_elements), .out_scales(out_scales), .a_base(a_base), .a_rows(a_rows), .a_stride(a_stride),
    .a_format(a_format), .b_base(b_base), .b_rows(b_rows), .b_stride(b_stride), .b_format(b_format), .depth(depth),
    .mode(mode), .out_base(out_base), .out_stride(out_stride), .stores_bf16(stores_bf16),
    .stores_blocks(stores_blocks), .rectifies(rectifies), .adds_bias(adds_bias), .loads_floats(loads_floats),
    .loads_fp32(loads_fp32), .adjusts(adjusts), .quantises(quantises), .as_weights(as_weights), .last_row(last_row),
    .last_token(last_token), .last_block(last_block), .last_in_block(last_in_block), .last_a_panel(last_a_panel),
    .last_b_panel(last_b_panel), .last_lane(last_lane), .last_out_block(last_out_block), .last_beat(last_beat),
    .last_pass(last_pass), .keeps_b(keeps_b), .is_paired(is_paired), .is_dense(is_dense), .a_index(a_index),
    .b_index(b_index), .made_index(made_index), .a_bits(a_bits), .b_bits(b_bits), .made_bits(made_bits)
  );
  mx_extents u_extents (
    .clk(clk), .is_checking(has_plan & is_planning), .is_done(is_planned), .is_right(is_right), .must_wait(must_wait),
    .out_end(out_end), .earlier_start(now_out_elements), .earlier_end(now_out_end), .a_elements(a_elements),
    .a_scales(a_scales), .b_elements(b_elements), .b_scales(b_scales), .bias(bias), .offsets(offsets), .gains(gains),
    .out_elements(out_elements), .out_scales(out_scales), .list(list), .list_length(list_length[24:0]),
    .b_rows(b_rows[24:0]),
    .a_stride(a_stride[31:0]), .b_stride(b_stride[31:0]), .out_stride(out_stride[31:0]), .stores_bf16(stores_bf16),
    .stores_blocks(stores_blocks), .adds_bias(adds_bias), .loads_floats(loads_floats), .loads_fp32(loads_fp32),
    .adjusts(adjusts), .quantises(quantises), .as_weights(as_weights), .last_row(last_row), .last_token(last_token),
    .last_block(last_block), .last_a_panel(last_a_panel), .last_b_panel(last_b_panel), .last_out_block(last_out_block),
    .a_bits(a_bits), .made_bits(made_bits)
  );
  mx_control u_control (
    .clk(clk), .rst_n(rst_n), .test_enable(test_enable), .starts(starts), .is_busy(is_busy), .ends(ends),
    .clear(clear), .list(list), .list_length(list_length), .asks_for_entry(asks_for_entry),
    .entry_is_asked(entry_is_asked), .entry(entry), .entry_has_come(has_entry & ends_run), .is_planning(is_planning),
    .is_planned(is_planned), .is_good(is_in_range & is_right), .must_wait(must_wait), .fetches(fetches),
    .is_fetching(is_fetching), .is_quantising(is_quantising), .hands_over(hands_over), .is_handed_over(is_handed_over),
    .is_stored(is_stored), .has_error(read_has_error | write_has_error),
    .bus_is_quiet(reads_are_quiet & writes_are_quiet), .takes_beat(takes_beat), .has_word(has_word),
    .has_run(write_valid & write_ready), .run_last(write_last), .new_flags(sum_flags | block_flags), .status(status),
    .flags(flags), .jobs_done(jobs_done), .compute_cycles(compute_cycles), .stalled_cycles(stalled_cycles),
    .bytes_read(bytes_read), .bytes_written(bytes_written)
  );
  mx_fetch u_fetch (
    .clk(clk), .test_enable(test_enable), .clear(clear), .starts(fetches), .is_fetching(is_fetching),
    .asks_for_entry(asks_for_entry), .entry_is_asked(entry_is_asked), .entry(entry), .a_elements(a_elements[39:0]),
    .a_scales(a_scales[39:0]), .b_elements(b_elements[39:0]), .b_scales(b_scales[39:0]), .bias(bias[39:0]),
    .offsets(offsets[39:0]), .gains(gains[39:0]), .list(list[39:0]), .a_stride(a_stride[31:0]),
    .b_stride(b_stride[31:0]), .adds_bias(adds_bias), .loads_floats(loads_floats), .loads_fp32(loads_fp32),
    .adjusts(adjusts), .quantises(quantises), .as_weights(as_weights), .last_block(last_block),
    .last_a_panel(last_a_panel), .last_b_panel(last_b_panel), .last_lane(last_lane), .last_pass(last_pass),
    .keeps_b(keeps_b), .is_paired(is_paired), .a_bits(a_bits), .b_bits(b_bits), .a_room(a_room),
    .a_reserves(a_reserves), .a_slots(a_slots), .b_room(b_room), .b_reserves(b_reserves), .b_slots(b_slots),
    .may_quantise(may_quantise), .claims(floats_claim), .run_valid(read_valid), .run_ready(read_ready),
    .run_address(read_address), .run_last(read_last), .run_tag(read_tag)
  );
  mx_axi_read #(.TAG_BITS(5)) u_axi_read (
    .clk(clk), .rst_n(rst_n), .test_enable(test_enable), .clear(clear), .run_valid(read_valid), .run_ready(read_ready),
    .run_address(read_address), .run_last(read_last), .run_tag(read_tag), .has_chunk(has_chunk), .takes(takes),
    .chunk_mask(chunk_mask), .word(word), .cursor(cursor), .tag({ends_row, kind}), .ends_run(ends_run),
    .has_word(has_word), .has_error(read_has_error), .is_quiet(reads_are_quiet), .arvalid(m_axi_arvalid),
    .arready(m_axi_arready), .araddr(m_axi_araddr), .arlen(m_axi_arlen), .rvalid(m_axi_rvalid), .rready(m_axi_rready),
    .rdata(m_axi_rdata), .rresp(m_axi_rresp), .rlast(m_axi_rlast)
  );
  mx_loader u_loader (
    .clk(clk), .test_enable(test_enable), .clear(clear), .has_chunk(has_chunk), .takes(takes), .chunk_mask(chunk_mask),
    .word(word), .cursor(cursor), .kind(kind), .ends_run(ends_run), .spread(spread), .place(place), .a_bits(a_bits),
    .b_bits(b_bits), .is_paired(is_paired), .loads_fp32(loads_fp32), .floats_may_come(floats_may_come),
    .a_is_free(a_is_free), .a_writes(a_writes), .a_slot(a_loaded), .b_is_free(b_is_free), .b_writes(b_writes),
    .b_slot(b_loaded)
  );
  mx_floats u_floats (
    .clk(clk), .test_enable(test_enable), .clear(clear), .has_chunk(has_chunk), .kind(kind), .ends_row(ends_row),
    .place(place), .chunk_mask(chunk_mask), .word(word), .cursor(cursor), .spread(spread), .may_come(floats_may_come),
    .loads_fp32(loads_fp32), .adjusts(adjusts), .last_in_block(last_in_block), .out_valid(floats_valid),
    .out_values(floats), .out_ends_beat(floats_end_beat)
  );
  mx_quantiser u_quantiser (
    .clk(clk), .test_enable(test_enable), .clear(clear), .in_valid(floats_valid | values_valid),
    .in_values(values_valid ? values : floats), .in_ends_beat(floats_end_beat | values_end_beat), .base(made_base),
    .format(made_format), .as_weights(makes_weights), .has_beat(has_beat), .elements(elements), .scales(scales),
    .releases(is_buffering | is_posting), .flags(block_flags)
  );
  mx_outbox #(.WIDTH(MADE_LANES * (BLOCK_SIZE * MADE_WIDEST + B_SCALE_BITS))) u_outbox (
    .clk(clk), .test_enable(test_enable), .clear(clear), .is_offered(has_beat & (quantises | ~is_quantising)),
    .offered({scales, elements}), .is_taking(is_posting), .is_full(has_outgoing), .held({outgoing_scales, outgoing_elements}),
    .releases(frees_beat)
  );
  mx_buffer #(.WIDTH(A_SLOT_BITS), .SLOTS(A_SLOTS), .BANKS(`MXHW_A_BANKS)) u_weights (
    .clk(clk), .test_enable(test_enable), .clear(clear), .room(a_room), .reserves(a_reserves), .slots(a_slots),
    .is_free(a_is_free), .writes(a_writes), .write_data(a_loaded), .has_slot(a_has_slot), .reads(a_reads),
    .releases(a_releases), .rewinds(a_rewinds), .read_data(a_slot)
  );
  mx_buffer #(.WIDTH(B_SLOT_BITS), .SLOTS(B_SLOTS), .BANKS(`MXHW_B_BANKS)) u_tokens (
    .clk(clk), .test_enable(test_enable), .clear(clear), .room(b_room), .reserves(b_reserves), .slots(b_slots),
    .is_free(b_is_free), .writes(b_writes | buffers_beat), .write_data(is_buffering ? b_made : b_loaded),
    .has_slot(b_has_slot), .reads(b_reads), .releases(b_releases), .rewinds(b_rewinds), .read_data(b_slot)
  );
  mx_feeder u_feeder (
    .clk(clk), .test_enable(test_enable),
    .clear(clear), .starts(hands_over & ~quantises), .first_last_row(last_row),
    .first_last_b_panel(last_b_panel), .first_last_beat(last_beat), .first_adds_bias(adds_bias),
    .last_row(now_last_row), .last_lane(now_last_lane), .last_beat(now_last_beat), .most(now_last_pass),
    .keeps_b(now_keeps_b), .adds_bias(now_adds_bias), .a_has_slot(a_has_slot), .a_reads(a_reads),
    .a_releases(a_releases), .a_rewinds(a_rewinds), .b_has_slot(b_has_slot), .b_reads(b_reads),
    .b_releases(b_releases), .b_rewinds(b_rewinds), .bias_has_room(bias_has_room), .reads_bias(reads_bias),
    .feeds(feeds), .ends_run(ends_sums), .has_page(has_page), .takes_page(takes_page), .patch_last_row(patch_last_row),
    .patch_last_token(patch_last_token), .patch_ends_group(patch_ends_group), .patch_ends_job(patch_ends_job)
  );
  mx_compute u_compute (
    .clk(clk), .test_enable(test_enable), .clear(clear), .feeds(feeds), .ends_run(ends_sums), .reads_bias(reads_bias),
    .bias_has_room(bias_has_room), .a_slot(a_slot), .b_slot(b_slot), .a_base(now_a_base), .b_base(now_b_base),
    .a_format(now_a_index), .b_format(now_b_index), .adds_bias(now_adds_bias), .rectifies(now_rectifies),
    .stores_bf16(now_stores_bf16), .last_rows(last_rows), .last_tokens(last_tokens), .takes_beat(takes_beat),
    .has_results(has_results), .results(results), .flags(sum_flags)
  );
  mx_results u_results (
    .clk(clk), .test_enable(test_enable), .clear(clear), .starts(hands_over), .stores_bf16(now_stores_bf16),
    .stores_blocks(now_stores_blocks), .quantises(now_quantises), .as_weights(now_as_weights), .is_dense(now_is_dense),
    .bits(now_made_bits), .out_elements(now_out_elements), .out_scales(now_out_scales), .stride(now_out_stride),
    .last_block(now_last_beat), .first_last_b_panel(last_b_panel), .has_page(has_page), .takes_page(takes_page),
    .new_last_row(patch_last_row), .new_last_token(patch_last_token), .new_ends_group(patch_ends_group),
    .new_ends_job(patch_ends_job), .last_rows(last_rows), .last_tokens(last_tokens), .has_results(has_results),
    .results(results), .claims(store_claims), .is_quantising(is_quantising), .values_valid(values_valid),
    .values(values), .values_end_beat(values_end_beat), .has_beat(has_outgoing), .elements(outgoing_elements),
    .scales(outgoing_scales), .frees_beat(frees_beat), .run_valid(write_valid), .run_ready(write_ready), .run_address(write_address),
    .run_last(write_last), .piece_valid(piece_valid), .piece_ready(piece_ready), .piece_data(piece_data),
    .piece_bytes(piece_bytes), .piece_ends_run(piece_ends_run), .writes_are_quiet(writes_are_quiet),
    .is_stored(is_stored)
  );
  mx_axi_write u_axi_write (
    .clk(clk), .rst_n(rst_n), .test_enable(test_enable), .clear(clear), .run_valid(write_valid),
    .run_ready(write_ready), .run_address(write_address), .run_last(write_last), .piece_valid(piece_valid),
    .piece_ready(piece_ready), .piece_data(piece_data), .piece_bytes(piece_bytes), .piece_ends_run(piece_ends_run),
    .has_error(write_has_error), .is_quiet(writes_are_quiet), .awvalid(m_axi_awvalid), .awready(m_axi_awready),
    .awaddr(m_axi_awaddr), .awlen(m_axi_awlen), .wvalid(m_axi_wvalid), .wready(m_axi_wready), .wdata(m_axi_wdata),
    .wstrb(m_axi_wstrb), .wlast(m_axi_wlast), .bvalid(m_axi_bvalid), .bresp(m_axi_bresp)
  );

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
