// mx_store: walks a job's output, and says where each run of its bytes goes
//
// Floats go a row of a patch at a time, or a whole patch where its rows follow each other. Blocks go a
// beat at a time, through the quantiser, which the store claims for that long.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_store #(
  parameter integer COLS = `MXHW_COLS,
  parameter integer BLOCK_SIZE = `MXHW_BLOCK_SIZE,
  parameter integer BAND_ROWS = `MXHW_BAND_ROWS,
  parameter integer MOST_PASSES = `MXHW_MOST_PASSES
) (
  input  wire        clk,                 // clock
  input  wire        clear,               // no job is under way, so start afresh
  input  wire        starts,              // a job does, and the next eight hold from the next clock on
  input  wire        stores_bf16,         // results have 16 bits
  input  wire        stores_blocks,       // they are quantised
  input  wire        quantises,           // the beats are of the job's tokens, and nothing is staged
  input  wire        as_weights,          // they are laid out as weights
  input  wire        is_dense,            // a patch is one run of bytes
  input  wire [3:0]  bits,                // of an element
  input  wire [31:0] stride,              // bytes between rows or panels
  input  wire [23:0] last_block,          // of a row of tokens
  input  wire [23:0] first_last_b_panel,  // of the tokens, as the job starts
  input  wire        is_full,             // a patch is staged
  input  wire [15:0] last_row,            // of that patch
  input  wire [15:0] last_token,          // likewise
  input  wire        ends_group,          // it has its group's last rows
  input  wire        ends_job,            // and that is the last group
  output wire        releases,            // it has been read
  output wire        starts_reading,      // it is to be read
  output reg  [15:0] first_row,           // from this row
  output reg  [15:0] first_token,         // and this token
  input  wire        is_reading,          // that is under way
  output wire        claims,              // the store wants the quantiser
  input  wire        is_quantising,       // floats are on their way through it
  input  wire        has_beat,            // it has made one
  input  wire [15:0] element_bytes,       // of that beat
  input  wire [15:0] scale_bytes,         // likewise
  output wire        is_sending,          // the beat is to go to the bus
  input  wire        is_sent,             // it has gone
  output wire        frees_beat,          // it is not needed after this edge
  output wire        run_valid,           // a run of bytes is offered
  input  wire        run_ready,           // it is taken
  output wire        is_of_scales,        // it is of scales
  output reg  [39:0] outer,               // the offset of its row or panel
  output wire [39:0] inner,               // its offset within that
  output wire [23:0] run_bytes,           // its length
  input  wire        is_written,          // memory has answered every run
  output wire        is_stored            // the job is over, on this edge
);

  localparam [3:0] IDLE = 4'd0, WAITING = 4'd1, SIZING = 4'd2, ROWS = 4'd3, DRAINING = 4'd4, FINISHING = 4'd5;
  localparam [3:0] CLAIMING = 4'd8, FILLING = 4'd9, ELEMENTS = 4'd10, SCALES = 4'd11, SENDING = 4'd12, MOVING = 4'd13;
  localparam integer ROW_MASK = (2 << $clog2(BAND_ROWS)) - 1;
  localparam integer TOKEN_MASK = (2 << $clog2(MOST_PASSES * COLS)) - 1;
  localparam integer VALUE_MASK = (2 << $clog2(BAND_ROWS * MOST_PASSES * COLS)) - 1;
  localparam integer DENSE_MASK = 4 * TOKEN_MASK + 3;  // a dense stride is no more

  reg [3:0] state;
  reg [15:0] rows_left, tokens;
  reg [23:0] values;  // in a run of floats: the sum of `row_values` for each bit of `factor`
  reg [23:0] row_values;
  reg [15:0] factor;
  reg [39:0] step;    // from one run's row or panel to the next
  reg [23:0] column;  // of the output: the patch's first token, or the beat's block
  reg [23:0] panels_left;
  reg [39:0] group_outer;
  reg is_last_panel, is_last_block;  // of the patch

  wire [39:0] element_offset, scale_offset;
  wire [23:0] float_bytes = stores_bf16 ? values << 1 : values << 2;
  wire [39:0] following;
  wire is_sized = factor >> 1 == 16'd0;
  wire [15:0] patch_tokens = last_token + 16'd1 & TOKEN_MASK[15:0];
  wire ends_patch = is_last_panel & is_last_block;
  wire is_last_of_group = quantises | ends_group;

  assign starts_reading = stores_blocks ? state == CLAIMING && !is_quantising : state == SIZING && is_sized;
  assign releases = (state == DRAINING && !is_reading) || (state == MOVING && ends_patch && !quantises);
  assign claims = state >= CLAIMING && !quantises;
  assign frees_beat = state == MOVING;
  assign is_sending = state == SENDING;
  assign run_valid = state == ROWS || state == ELEMENTS || state == SCALES;
  assign is_of_scales = state == SCALES;
  assign inner = is_of_scales ? scale_offset : stores_blocks ? element_offset : {14'd0, stores_bf16 ? {1'b0, column, 1'b0} : {column, 2'd0}};
  assign run_bytes = is_of_scales ? {8'd0, scale_bytes} : stores_blocks ? {8'd0, element_bytes} : float_bytes;
  assign is_stored = state == FINISHING && is_written;

  mx_add #(.WIDTH(40)) u_following (.a(outer), .b(step), .sum(following));
  mx_beat_bytes u_offsets (
    .is_weights(as_weights), .bits(bits), .beats({5'd0, column}), .element_bytes(element_offset), .scale_bytes(scale_offset)
  );

  always @(posedge clk) begin
    step <= {8'd0, is_dense && !stores_blocks ? (stride & DENSE_MASK[31:0]) * BAND_ROWS[31:0] : stride};
    case (state)
      IDLE: begin
        if (starts) state <= WAITING;
        {outer, group_outer, column, panels_left} <= {104'd0, first_last_b_panel};
      end
      WAITING: begin
        if (quantises) state <= FILLING;
        else if (is_full) state <= stores_blocks ? CLAIMING : SIZING;
        {first_row, first_token} <= 32'd0;
        {tokens, values, rows_left} <= {patch_tokens, 24'd0, is_dense ? 16'd0 : last_row};
        {factor, row_values} <= is_dense ? {patch_tokens, 8'd0, last_row + 16'd1 & ROW_MASK[15:0]} : {16'd1, 8'd0, patch_tokens};
      end

      SIZING: begin
        if (is_sized) state <= ROWS;
        if (factor[0]) values <= values + row_values & VALUE_MASK[23:0];
        {factor, row_values} <= {factor >> 1 & TOKEN_MASK[15:0], row_values << 1 & VALUE_MASK[23:0]};
      end
      ROWS: if (run_ready) begin
        if (rows_left == 16'd0) state <= DRAINING;
        {outer, rows_left} <= {following, rows_left - 16'd1 & ROW_MASK[15:0]};
      end
      DRAINING: if (!is_reading) begin
        state <= ends_job ? FINISHING : WAITING;
        if (ends_group) {outer, column} <= {40'd0, column + {8'd0, tokens}};
      end

      CLAIMING: if (!is_quantising) state <= FILLING;
      FILLING: begin
        if (has_beat) state <= ELEMENTS;
        is_last_panel <= quantises || first_token + COLS[15:0] > last_token;
        is_last_block <= quantises ? column == last_block : first_row + BLOCK_SIZE[15:0] > last_row;
      end
      ELEMENTS: if (run_ready) state <= SCALES;
      SCALES: if (run_ready) state <= SENDING;
      SENDING: if (is_sent) state <= MOVING;
      MOVING: begin
        if (!ends_patch) state <= quantises ? FILLING : CLAIMING;
        else state <= (quantises ? panels_left == 24'd0 : ends_job) ? FINISHING : WAITING;
        if (!is_last_panel) begin
          {outer, first_token} <= {following, first_token + COLS[15:0] & TOKEN_MASK[15:0]};
        end else if (is_last_block && is_last_of_group) begin
          {outer, group_outer, column, panels_left} <= {following, following, 24'd0, panels_left - 24'd1};
        end else begin
          {outer, column} <= {group_outer, column + 24'd1};
          {first_row, first_token} <= {first_row + BLOCK_SIZE[15:0] & ROW_MASK[15:0], 16'd0};
        end
      end

      default: if (is_written) state <= IDLE;
    endcase
    if (clear) state <= IDLE;
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
