// mx_results: takes results from the tile to memory: the pages, their reader and the store

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_results #(
  parameter integer BLOCK_SIZE = `MXHW_BLOCK_SIZE,
  parameter integer RESULT_LANES = `MXHW_RESULT_LANES,
  parameter integer QUANT_LANES = `MXHW_QUANT_LANES,
  parameter integer MADE_LANES = `MXHW_MADE_LANES,      // blocks in a beat of the quantiser's
  parameter integer MADE_WIDEST = `MXHW_MADE_WIDEST,    // bits of an element there
  parameter integer B_SCALE_BITS = `MXHW_B_SCALE_BITS
) (
  input  wire                      clk,                          // clock
  input  wire                      test_enable,                  // opens every clock gate
  input  wire                      clear,                        // no job is under way, so start afresh
  input  wire                      starts,                       // a job does, and the next eleven hold from the next clock on
  input  wire                      stores_bf16,                  // results have 16 bits
  input  wire                      stores_blocks,                // they are quantised
  input  wire                      quantises,                    // the job's tokens are stored, and nothing is staged
  input  wire                      as_weights,                   // they are laid out as weights
  input  wire                      is_dense,                     // a patch is one run of bytes
  input  wire [3:0]                bits,                         // of an element
  input  wire [39:0]               out_elements,                 // address of the output
  input  wire [39:0]               out_scales,                   // and of its scales
  input  wire [31:0]               stride,                       // bytes between its rows or panels
  input  wire [23:0]               last_block,                   // of a row of tokens
  input  wire [23:0]               first_last_b_panel,           // of the tokens, as the job starts
  output wire                      has_page,                     // one is free
  input  wire                      takes_page,                   // it is taken
  input  wire [15:0]               new_last_row,                 // the rows of its patch, less one
  input  wire [15:0]               new_last_token,               // its tokens, less one
  input  wire                      new_ends_group,               // it has its group's last rows
  input  wire                      new_ends_job,                 // and that is the last group
  output wire [31:0]               last_rows,                    // of both pages' patches
  output wire [31:0]               last_tokens,                  // likewise
  input  wire                      has_results,                  // some come
  input  wire [32*RESULT_LANES-1:0] results,                     // those
  output wire                      claims,                       // the store wants the quantiser
  input  wire                      is_quantising,                // floats are on their way through it
  output wire                      values_valid,                 // some values are given to it
  output wire [32*QUANT_LANES-1:0] values,                       // those
  output wire                      values_end_beat,              // they are a beat's last
  input  wire                      has_beat,                     // it has made one
  input  wire [MADE_LANES*BLOCK_SIZE*MADE_WIDEST-1:0] elements,  // of that beat
  input  wire [MADE_LANES*B_SCALE_BITS-1:0] scales,              // likewise
  output wire                      frees_beat,                   // the beat is not needed after this edge
  output wire                      run_valid,                    // a run of bytes is offered
  input  wire                      run_ready,                    // it is taken
  output wire [39:0]               run_address,                  // of its first byte
  output wire [23:0]               run_last,                     // its bytes, less one
  output wire                      piece_valid,                  // some of its bytes are offered
  input  wire                      piece_ready,                  // they are taken
  output wire [32*RESULT_LANES-1:0] piece_data,                  // those bytes
  output wire [15:0]               piece_bytes,                  // how many
  output wire                      piece_ends_run,               // they are the last
  input  wire                      writes_are_quiet,             // memory has answered every run
  output wire                      is_stored                     // the job is over, on this edge
);

  wire write_page, ends_patch, page, is_full, ends_group, ends_job, releases, starts_reading, is_reading, advances, reads, bank;
  wire has_floats, floats_end_run, is_sending, beat_ends_run, has_run, has_room, is_of_scales, base_is_of_scales, has_no_runs;
  wire is_sent, unused_ends_panel, unused_tag;
  wire [15:0] write_row, write_token, last_row, last_token, first_row, first_token, row, token, unused_row;
  wire [15:0] float_bytes, beat_bytes, element_bytes, scale_bytes;
  wire [RESULT_LANES-1:0] unused_are_real;
  wire [32*RESULT_LANES-1:0] row_data, token_data, float_data, beat_data;
  wire [39:0] outer, inner;
  wire [23:0] bytes;
  wire fills = has_results & ends_patch;

  assign piece_valid = has_floats | is_sending;
  assign {piece_data, piece_bytes, piece_ends_run} =
      stores_blocks ? {beat_data, beat_bytes, beat_ends_run} : {float_data, float_bytes, floats_end_run};

  mx_patch_cursor u_cursor (
    .clk(clk), .clear(clear), .steps(has_results), .last_rows(last_rows), .last_tokens(last_tokens), .page(write_page),
    .row(write_row), .token(write_token), .row_in_panel(unused_row), .are_real(unused_are_real),
    .ends_panel(unused_ends_panel), .ends_patch(ends_patch)
  );
  mx_pages u_pages (
    .clk(clk), .test_enable(test_enable), .clear(clear), .has_page(has_page), .takes_page(takes_page),
    .new_last_row(new_last_row), .new_last_token(new_last_token), .new_ends_group(new_ends_group),
    .new_ends_job(new_ends_job), .last_rows(last_rows), .last_tokens(last_tokens),
    .fills({fills & write_page, fills & ~write_page}), .page(page), .is_full(is_full), .last_row(last_row),
    .last_token(last_token), .ends_group(ends_group), .ends_job(ends_job), .releases(releases)
  );
  mx_staging u_staging (
    .clk(clk), .writes(has_results), .write_page(write_page), .write_row(write_row), .write_token(write_token),
    .write_data(results), .advances(advances), .reads(reads), .read_page(page), .by_token(stores_blocks),
    .read_row(row), .read_token(token), .read_bank(bank), .row_data(row_data), .token_data(token_data)
  );
  mx_patch_reader u_reader (
    .clk(clk), .test_enable(test_enable), .clear(clear), .starts(starts_reading), .by_token(stores_blocks),
    .stores_bf16(stores_bf16), .is_dense(is_dense), .first_row(first_row), .first_token(first_token),
    .last_row(last_row), .last_token(last_token), .is_busy(is_reading), .advances(advances), .reads(reads), .row(row),
    .token(token), .bank(bank), .row_data(row_data), .token_data(token_data), .piece_valid(has_floats), .piece_ready(piece_ready),
    .piece_data(float_data), .piece_bytes(float_bytes), .piece_ends_run(floats_end_run), .values_valid(values_valid),
    .values(values), .values_end_beat(values_end_beat)
  );
  mx_beat_sender u_sender (
    .clk(clk), .is_sending(is_sending), .as_weights(as_weights), .bits(bits), .elements(elements), .scales(scales),
    .element_bytes(element_bytes), .scale_bytes(scale_bytes), .piece_ready(piece_ready), .piece_data(beat_data),
    .piece_bytes(beat_bytes), .piece_ends_run(beat_ends_run), .is_sent(is_sent)
  );
  mx_store u_store (
    .clk(clk), .clear(clear), .starts(starts), .stores_bf16(stores_bf16), .stores_blocks(stores_blocks),
    .quantises(quantises), .as_weights(as_weights), .is_dense(is_dense), .bits(bits), .stride(stride),
    .last_block(last_block), .first_last_b_panel(first_last_b_panel), .is_full(is_full), .last_row(last_row),
    .last_token(last_token), .ends_group(ends_group), .ends_job(ends_job), .releases(releases),
    .starts_reading(starts_reading), .first_row(first_row), .first_token(first_token), .is_reading(is_reading),
    .claims(claims), .is_quantising(is_quantising), .has_beat(has_beat), .element_bytes(element_bytes),
    .scale_bytes(scale_bytes), .is_sending(is_sending), .is_sent(is_sent),
    .frees_beat(frees_beat), .run_valid(has_run), .run_ready(has_room),
    .is_of_scales(is_of_scales), .outer(outer), .inner(inner), .run_bytes(bytes),
    .is_written(has_no_runs & writes_are_quiet), .is_stored(is_stored)
  );
  mx_address #(.TAG_BITS(1)) u_address (
    .clk(clk), .test_enable(test_enable), .clear(clear), .in_valid(has_run), .in_ready(has_room), .outer(outer),
    .inner(inner), .in_bytes(bytes), .in_tag(is_of_scales), .base_tag(base_is_of_scales),
    .base(base_is_of_scales ? out_scales : out_elements), .out_valid(run_valid), .out_ready(run_ready),
    .address(run_address), .out_last(run_last), .out_tag(unused_tag), .is_empty(has_no_runs)
  );

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
