// mx_block_store: quantises each column of a band of results, and writes it as an MX block
//
// One band fills while the last is written. Scales of fewer than 8 bits share their bytes with
// blocks that are made at other times, so each such byte is read, changed and written back.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_block_store #(
  parameter integer BUS_BITS = 32,
  parameter integer COLS = 1,
  parameter integer BLOCK_SIZE = 2,
  parameter integer ELEMENT_BITS = 4,  // at the quantiser
  parameter integer SCALE_BITS = 8
) (
  input  wire                               clk,              // clock
  input  wire                               clear,            // forget everything
  input  wire [31:0]                        elements,         // their address
  input  wire [31:0]                        scales,           // their address
  input  wire [3:0]                         element_bits,     // in memory
  input  wire [24:0]                        out_blocks,       // in a row
  output wire                               is_beyond,        // the output ends past 4 GiB
  input  wire                               stages,           // a result comes on this edge
  input  wire [9:0]                         stage_row,        // its row in the band
  input  wire [5:0]                         stage_col,        // and its column
  input  wire [31:0]                        result,           // that result
  input  wire                               band_given,       // it is the band's last
  output wire                               band_ready,       // a band may be given
  input  wire [33:0]                        band_block,       // the index of its first block
  input  wire                               band_is_last,     // it ends the job
  output wire                               values_valid,     // a block is offered to the quantiser
  input  wire                               values_ready,     // it is taken on this edge
  output wire [32*BLOCK_SIZE-1:0]           values,           // that block
  input  wire                               block_valid,      // the quantiser offers its encoding
  output wire                               block_ready,      // that is taken on this edge
  input  wire [BLOCK_SIZE*ELEMENT_BITS-1:0] block_elements,   // its elements
  input  wire [SCALE_BITS-1:0]              block_scale,      // and its scale
  output wire                               request_valid,    // the word with a byte of scales is wanted
  input  wire                               request_ready,    // that is taken on this edge
  output wire [31:0]                        request_address,  // of its first byte
  input  wire                               word_valid,       // the word has come
  input  wire [BUS_BITS-1:0]                word,             // that word
  input  wire                               writes_are_done,  // memory has answered every write
  output wire                               item_valid,       // as in mx_axi_write, as are the next five
  input  wire                               item_ready,       // it is taken on this edge
  output wire [29:0]                        item_address,     // in words of 32 bits
  output wire [31:0]                        item_data,        // that word
  output wire [3:0]                         item_strobes,     // its bytes to write
  output wire                               item_ends         // the next item does not follow it in memory
);

  localparam [2:0] IDLE = 3'd0;      // waiting for a band
  localparam [2:0] LOAD = 3'd1;      // reading a column of it
  localparam [2:0] OFFER = 3'd2;     // to the quantiser
  localparam [2:0] ELEMENTS = 3'd3;  // writing them, a byte a clock
  localparam [2:0] ASK = 3'd4;       // for a byte of scales
  localparam [2:0] HEAR = 3'd5;      // waiting for it
  localparam [2:0] SCALE = 3'd6;     // writing it

  localparam integer BYTE_BITS = $clog2(BUS_BITS / 8);
  localparam integer STAGE_BITS = $clog2(2 * COLS);
  localparam integer FIELD = (1 << SCALE_BITS) - 1;
  localparam [2:0] FIRST_OF_SCALE = SCALE_BITS == 8 ? SCALE : ASK;

  reg [2:0] state;
  reg fills_upper;  // half of the staging memory
  reg [9:0] last_row;
  reg [5:0] col, last_col;
  reg ends_job;
  reg [33:0] block;
  reg [45:0] place;  // of the byte to write
  reg [8:0] bytes_done;
  reg is_second;     // byte of a scale that straddles two
  reg [7:0] old_byte;

  // ---- Staging ----
  wire [6:0] write_address = {stage_col, fills_upper};
  wire [6:0] read_address = {col, ~fills_upper};
  wire [8*BLOCK_SIZE+ELEMENT_BITS*BLOCK_SIZE-1:0] padded = {{8*BLOCK_SIZE{1'b0}}, block_elements};
  wire [4*BLOCK_SIZE-1:0] as_4_bits;
  wire [6*BLOCK_SIZE-1:0] as_6_bits;

  genvar i;
  generate
    for (i = 0; i < BLOCK_SIZE; i = i + 1) begin : g_row
      wire [31:0] staged;
      mx_ram #(.WIDTH(32), .DEPTH(2 * COLS)) u_ram (
        .clk(clk),
        .writes(stages && stage_row == i), .write_address(write_address[STAGE_BITS-1:0]), .write_data(result),
        .reads(state == LOAD), .read_address(read_address[STAGE_BITS-1:0]), .read_data(staged)
      );
      assign values[32*i +: 32] = last_row + 10'd1 > i ? staged : 32'd0;
      assign as_4_bits[4*i +: 4] = padded[ELEMENT_BITS*i +: 4];
      assign as_6_bits[6*i +: 6] = padded[ELEMENT_BITS*i +: 6];
    end
  endgenerate

  // ---- Bytes ----
  wire [11:0] block_bits = BLOCK_SIZE[11:0] * {8'd0, element_bits};
  wire [8*BLOCK_SIZE-1:0] packed_elements = element_bits == 4'd4 ? {{4*BLOCK_SIZE{1'b0}}, as_4_bits} :
      element_bits == 4'd6 ? {{2*BLOCK_SIZE{1'b0}}, as_6_bits} : padded[8*BLOCK_SIZE-1:0];
  wire [8*BLOCK_SIZE-1:0] elements_left = packed_elements >> {bytes_done, 3'd0};
  wire ends_elements = bytes_done + 9'd1 == block_bits[11:3];

  wire [37:0] scale_bit = {3'd0, scales, 3'd0} + {4'd0, block} * {34'd0, SCALE_BITS[3:0]};
  wire [15:0] field_mask = FIELD[15:0] << scale_bit[2:0];
  wire [15:0] field = {{16 - SCALE_BITS{1'b0}}, block_scale} << scale_bit[2:0];
  wire ends_scale = is_second || field_mask[15:8] == 8'd0;
  wire is_last_col = col == last_col;
  // The last scale of all also clears the bits above it.
  wire [15:0] kept_bits = ends_job & is_last_col ? ~(16'hFFFF << scale_bit[2:0]) : ~field_mask;
  wire [15:0] merged = field | (SCALE_BITS == 8 ? 16'd0 : {2{old_byte}} & kept_bits);
  wire [BUS_BITS-1:0] word_left = word >> {place[BYTE_BITS-1:0], 3'd0};

  wire is_placed = state >= ELEMENTS;
  wire is_in_reach = place[45:32] == 14'd0;
  wire writes = item_valid & item_ready;

  assign is_beyond = is_placed & ~is_in_reach;
  assign band_ready = state == IDLE;
  assign values_valid = state == OFFER;
  assign block_ready = writes && state == SCALE && ends_scale;
  assign request_valid = state == ASK && writes_are_done && is_in_reach;
  assign request_address = {place[31:BYTE_BITS], {BYTE_BITS{1'b0}}};
  assign item_valid = (state == ELEMENTS || state == SCALE) && block_valid && is_in_reach;
  assign item_address = place[31:2];
  assign item_data = {4{state == ELEMENTS ? elements_left[7:0] : is_second ? merged[15:8] : merged[7:0]}};
  assign item_strobes = 4'd1 << place[1:0];
  assign item_ends = state == SCALE || ends_elements;

  always @(posedge clk) begin
    case (state)
      IDLE:
      if (band_given) begin
        state <= LOAD;
        fills_upper <= ~fills_upper;
        {last_row, last_col, col, block, ends_job} <= {stage_row, stage_col, 6'd0, band_block, band_is_last};
      end
      LOAD: begin
        state <= OFFER;
        place <= {14'd0, elements} + {12'd0, block} * {37'd0, block_bits[11:3]};
        {bytes_done, is_second} <= 10'd0;
      end
      OFFER: if (values_ready) state <= ELEMENTS;
      ELEMENTS:
      if (writes) begin
        if (ends_elements) state <= FIRST_OF_SCALE;
        place <= ends_elements ? {11'd0, scale_bit[37:3]} : place + 46'd1;
        bytes_done <= bytes_done + 9'd1;
      end
      ASK: if (request_valid & request_ready) state <= HEAR;
      HEAR: if (word_valid) {state, old_byte} <= {SCALE, word_left[7:0]};
      default:
      if (writes) begin
        state <= ~ends_scale ? ASK : is_last_col ? IDLE : LOAD;
        {place, is_second} <= {place + 46'd1, 1'b1};
        if (ends_scale) {col, block} <= {col + 6'd1, block + {9'd0, out_blocks}};
      end
    endcase
    if (clear) {state, fills_upper} <= {IDLE, 1'b0};
  end

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, write_address, read_address, padded, block_bits, elements_left, word_left};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
