// mx_pages: keeps track of the two pages in which results are staged
//
// The feeder takes a page and describes its patch, the results fill it, and the store empties it.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_pages #(
  parameter integer BAND_ROWS = `MXHW_BAND_ROWS,
  parameter integer COLS = `MXHW_COLS,
  parameter integer MOST_PASSES = `MXHW_MOST_PASSES
) (
  input  wire        clk,             // clock
  input  wire        test_enable,     // opens every clock gate
  input  wire        clear,           // no job is under way, so start afresh
  output wire        has_page,        // one is free
  input  wire        takes_page,      // it is taken
  input  wire [15:0] new_last_row,    // the rows of its patch, less one
  input  wire [15:0] new_last_token,  // its tokens, less one
  input  wire        new_ends_group,  // it has its group's last rows
  input  wire        new_ends_job,    // and that is the last group
  output wire [31:0] last_rows,       // of both patches
  output wire [31:0] last_tokens,     // likewise
  input  wire [1:0]  fills,           // bit n: page n gets its last results
  output reg         page,            // the one to be stored next
  output wire        is_full,         // it can be
  output wire [15:0] last_row,        // of its patch
  output wire [15:0] last_token,      // likewise
  output wire        ends_group,      // it has its group's last rows
  output wire        ends_job,        // and that is the last group
  input  wire        releases         // it has been stored
);

  localparam integer ROW_MASK = (1 << $clog2(BAND_ROWS)) - 1;
  localparam integer TOKEN_MASK = (1 << $clog2(MOST_PASSES * COLS)) - 1;

  reg [1:0] taken, full;
  reg next;  // to be taken

  wire [1:0] group_ends, job_ends;
  wire [1:0] takes = {takes_page & next, takes_page & ~next}, frees = {releases & page, releases & ~page};

  assign has_page = ~taken[next];
  assign is_full = full[page];
  assign {last_row, last_token} = page ? {last_rows[31:16], last_tokens[31:16]} : {last_rows[15:0], last_tokens[15:0]};
  assign {ends_group, ends_job} = {group_ends[page], job_ends[page]};

  always @(posedge clk) begin
    if (clear) {taken, full, next, page} <= 6'd0;
    else {taken, full, next, page} <= {takes | (taken & ~frees), fills | (full & ~frees), next ^ takes_page, page ^ releases};
  end

  // A free page follows the feeder's description, so that its enable does not wait for the feeder's choice.
  genvar i;
  generate
    for (i = 0; i < 2; i = i + 1) begin : g_page
      mx_register #(.WIDTH(34)) u_patch (
        .clk(clk), .test_enable(test_enable), .loads(~taken[i]),
        .d({new_last_row & ROW_MASK[15:0], new_last_token & TOKEN_MASK[15:0], new_ends_group, new_ends_job}),
        .q({last_rows[16*i +: 16], last_tokens[16*i +: 16], group_ends[i], job_ends[i]})
      );
    end
  endgenerate

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
