// mx_loader: gathers what is read into beats for the two buffers
//
// A segment's scales wait in a register while its elements come. A beat's last chunk is taken only when
// its buffer can take the beat, on the next edge. A panel's bias goes into the weights' buffer too.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_loader #(
  parameter integer WORD_BYTES = `MXHW_WORD_BYTES,
  parameter integer LEAST_CHUNK = `MXHW_LEAST_CHUNK,      // bytes
  parameter integer ROWS = `MXHW_ROWS,
  parameter integer COLS = `MXHW_COLS,
  parameter integer BLOCK_SIZE = `MXHW_BLOCK_SIZE,
  parameter integer HAS_PAIRS = `MXHW_HAS_PAIRS,          // two blocks may share a beat
  parameter integer A_WIDEST = `MXHW_A_WIDEST,            // bits of an element at the tile
  parameter integer A_HAS_6_BITS = `MXHW_A_HAS_6_BITS,
  parameter integer A_SCALE_BITS = `MXHW_A_SCALE_BITS,
  parameter integer A_WIDTH = `MXHW_A_WIDTH,              // of a slot's elements, or bias
  parameter integer A_PITCH_4 = `MXHW_A_PITCH_4,          // bytes of a beat in memory, with elements of 4 bits
  parameter integer A_SCALE_PITCH = `MXHW_A_SCALE_PITCH,
  parameter integer A_SEGMENT = `MXHW_A_SEGMENT,
  parameter integer A_CHUNK = `MXHW_A_CHUNK,              // bytes of elements that are taken at once
  parameter integer A_SCALE_CHUNK = `MXHW_A_SCALE_CHUNK,
  parameter integer B_WIDEST = `MXHW_B_WIDEST,
  parameter integer B_HAS_6_BITS = `MXHW_B_HAS_6_BITS,
  parameter integer B_SCALE_BITS = `MXHW_B_SCALE_BITS,
  parameter integer B_PITCH_4 = `MXHW_B_PITCH_4,
  parameter integer B_SCALE_PITCH = `MXHW_B_SCALE_PITCH,
  parameter integer B_SEGMENT = `MXHW_B_SEGMENT,
  parameter integer B_CHUNK = `MXHW_B_CHUNK,
  parameter integer B_SCALE_CHUNK = `MXHW_B_SCALE_CHUNK,
  parameter integer BIAS_CHUNK = `MXHW_BIAS_CHUNK,
  parameter integer OFFSET_CHUNK = `MXHW_OFFSET_CHUNK,
  parameter integer GAIN_CHUNK = `MXHW_GAIN_CHUNK,
  parameter integer ENTRY_CHUNK = `MXHW_ENTRY_CHUNK,
  parameter integer QUANT_LANES = `MXHW_QUANT_LANES,      // floats that are taken at once
  parameter integer RECORD_BYTES = `MXHW_RECORD_BYTES,    // of the longest beat
  parameter integer SCALES_BYTES = `MXHW_SCALES_BYTES,    // of the longest segment's scales
  parameter integer A_SLOT_BITS = `MXHW_A_SLOT_BITS,
  parameter integer B_SLOT_BITS = `MXHW_B_SLOT_BITS
) (
  input  wire                    clk,              // clock
  input  wire                    test_enable,      // opens every clock gate
  input  wire                    clear,            // no job is under way, so start afresh
  input  wire                    has_chunk,        // one is offered
  output wire                    takes,            // it is taken
  output reg  [15:0]             chunk_mask,       // its bytes, less one
  input  wire [8*WORD_BYTES-1:0] word,             // that it is in
  input  wire [15:0]             cursor,           // its place there
  input  wire [3:0]              kind,             // what it is part of
  input  wire                    ends_run,         // it is the last of that
  output reg  [8*WORD_BYTES-1:0] spread,           // the chunk, repeated to fill a word
  output reg  [15:0]             place,            // its place in its beat, or in whatever else it is part of
  input  wire [3:0]              a_bits,           // of an element of the weights
  input  wire [3:0]              b_bits,           // of the tokens
  input  wire                    is_paired,        // two beats share a slot
  input  wire                    loads_fp32,       // floats have 32 bits
  input  wire                    floats_may_come,  // the quantiser can take some
  input  wire                    a_is_free,        // the weights' buffer can take a slot
  output wire                    a_writes,         // it gets one on the next edge
  output wire [A_SLOT_BITS-1:0]  a_slot,           // that one
  input  wire                    b_is_free,        // the same for the tokens'
  output wire                    b_writes,         // it gets a slot on the next edge
  output wire [B_SLOT_BITS-1:0]  b_slot            // that one
);

  localparam integer BIAS_BYTES = 4 * ROWS;
  localparam integer ENTRY_BYTES = 256;
  localparam integer FLOAT_BYTES = 4 * BLOCK_SIZE;
  localparam integer PLACE_MASK = (1 << $clog2(RECORD_BYTES | SCALES_BYTES | FLOAT_BYTES | ENTRY_BYTES) + 1) - 1;
  localparam integer SEGMENT = A_SEGMENT > B_SEGMENT ? A_SEGMENT : B_SEGMENT;
  localparam integer ELEMENT_GRANULE = A_CHUNK < B_CHUNK ? A_CHUNK : B_CHUNK;
  localparam integer BF16_CHUNK = 2 * QUANT_LANES, FP32_CHUNK = 4 * QUANT_LANES;

  always @* begin
    case (kind)
      `MXHW_READ_A_SCALES:   chunk_mask = A_SCALE_CHUNK[15:0] - 16'd1;
      `MXHW_READ_A_ELEMENTS: chunk_mask = A_CHUNK[15:0] - 16'd1;
      `MXHW_READ_B_SCALES:   chunk_mask = B_SCALE_CHUNK[15:0] - 16'd1;
      `MXHW_READ_B_ELEMENTS: chunk_mask = B_CHUNK[15:0] - 16'd1;
      `MXHW_READ_BIAS:       chunk_mask = BIAS_CHUNK[15:0] - 16'd1;
      `MXHW_READ_OFFSETS:    chunk_mask = OFFSET_CHUNK[15:0] - 16'd1;
      `MXHW_READ_GAINS:      chunk_mask = GAIN_CHUNK[15:0] - 16'd1;
      `MXHW_READ_ENTRY:      chunk_mask = ENTRY_CHUNK[15:0] - 16'd1;
      default:               chunk_mask = (loads_fp32 ? FP32_CHUNK[15:0] : BF16_CHUNK[15:0]) - 16'd1;
    endcase
  end

  // At each level a word is made of two copies of the half that holds the chunk. Floats and entries,
  // whose chunks may be smaller, are picked from the word itself.
  integer level, i;

  always @* begin
    spread = word;
    for (level = $clog2(WORD_BYTES) - 1; level >= $clog2(LEAST_CHUNK); level = level - 1) begin
      if (!chunk_mask[level]) begin
        for (i = 0; i < WORD_BYTES; i = i + 1) begin
          if (i[level] != cursor[level]) spread[8*i +: 8] = spread[8*(i ^ 1 << level) +: 8];
        end
      end
    end
  end

  // ---- When a chunk is taken ----
  wire is_bias = kind == `MXHW_READ_BIAS;
  wire is_for_a = kind == `MXHW_READ_A_ELEMENTS || is_bias;
  wire is_for_b = kind == `MXHW_READ_B_ELEMENTS;
  wire is_scales = kind == `MXHW_READ_A_SCALES || kind == `MXHW_READ_B_SCALES;
  wire is_floats = kind == `MXHW_READ_FLOATS || kind == `MXHW_READ_LAST_FLOATS;
  wire [39:0] a_bytes, b_bytes, unused_a_scales, unused_b_scales;

  mx_beat_bytes u_a_bytes (
    .is_weights(1'b1), .bits(a_bits), .beats(is_paired ? 29'd2 : 29'd1), .element_bytes(a_bytes), .scale_bytes(unused_a_scales)
  );
  mx_beat_bytes u_b_bytes (
    .is_weights(1'b0), .bits(b_bits), .beats(is_paired ? 29'd2 : 29'd1), .element_bytes(b_bytes), .scale_bytes(unused_b_scales)
  );

  wire fills_a = place == (is_bias ? BIAS_BYTES[15:0] - BIAS_CHUNK[15:0] : a_bytes[15:0] - A_CHUNK[15:0]);
  wire fills_b = place == b_bytes[15:0] - B_CHUNK[15:0];
  wire ends_a = is_for_a & (fills_a | (is_paired & ends_run));
  wire ends_b = is_for_b & (fills_b | (is_paired & ends_run));

  assign takes = has_chunk & ~(ends_a & ~a_is_free) & ~(ends_b & ~b_is_free) & ~(is_floats & ~floats_may_come);
  assign a_writes = has_chunk & ends_a & a_is_free;
  assign b_writes = has_chunk & ends_b & b_is_free;

  always @(posedge clk) begin
    if (clear) place <= 16'd0;
    else if (takes) place <= ends_a | ends_b | ends_run ? 16'd0 : (place | chunk_mask) + 16'd1 & PLACE_MASK[15:0];
  end

  // ---- Elements ----
  reg holds_bias, has_second;

  wire [8*RECORD_BYTES-1:0] record;

  mx_gather #(.BYTES(RECORD_BYTES), .GRANULE(ELEMENT_GRANULE < BIAS_CHUNK ? ELEMENT_GRANULE : BIAS_CHUNK)) u_record (
    .clk(clk), .test_enable(test_enable), .loads(has_chunk & (is_for_a | is_for_b)), .place(place), .chunk_mask(chunk_mask),
    .spread(spread), .record(record)
  );
  mx_unpack #(
    .BYTES(RECORD_BYTES), .COUNT(ROWS * BLOCK_SIZE), .WIDEST(A_WIDEST), .HAS_6_BITS(A_HAS_6_BITS), .SECOND(HAS_PAIRS * A_PITCH_4),
    .WIDTH(A_WIDTH)
  ) u_weights (.record(record), .bits(holds_bias ? A_WIDEST[3:0] : a_bits), .has_second(has_second), .elements(a_slot[A_WIDTH-1:0]));
  mx_unpack #(
    .BYTES(RECORD_BYTES), .COUNT(COLS * BLOCK_SIZE), .WIDEST(B_WIDEST), .HAS_6_BITS(B_HAS_6_BITS), .SECOND(HAS_PAIRS * B_PITCH_4),
    .WIDTH(COLS * BLOCK_SIZE * B_WIDEST)
  ) u_tokens (.record(record), .bits(b_bits), .has_second(has_second), .elements(b_slot[COLS*BLOCK_SIZE*B_WIDEST-1:0]));

  // ---- Scales. Those of the next segment load no sooner than the edge that writes the last slot. ----
  reg [15:0] next_beat, beat;  // of the segment

  wire [8*SCALES_BYTES-1:0] scales;

  mx_gather #(.BYTES(SCALES_BYTES), .GRANULE(A_SCALE_CHUNK < B_SCALE_CHUNK ? A_SCALE_CHUNK : B_SCALE_CHUNK)) u_scales (
    .clk(clk), .test_enable(test_enable), .loads(has_chunk & is_scales), .place(place), .chunk_mask(chunk_mask), .spread(spread),
    .record(scales)
  );

  always @(posedge clk) begin
    {holds_bias, has_second, beat} <= {is_bias, is_paired & (is_for_a ? fills_a : fills_b), next_beat};
    if (clear | (has_chunk & is_scales)) next_beat <= 16'd0;
    else if (a_writes | b_writes) next_beat <= next_beat + (is_paired ? 16'd2 : 16'd1) & SEGMENT[15:0] - 16'd1;
  end

  genvar second;
  generate
    for (second = 0; second <= HAS_PAIRS; second = second + 1) begin : g_scales
      wire [8*A_SCALE_PITCH-1:0] of_a;
      wire [8*B_SCALE_PITCH-1:0] of_b;
      wire is_used = second == 0 || has_second;
      wire [15:0] index = second == 0 ? beat : beat | 16'd1;

      mx_select #(.WIDTH(8 * A_SCALE_PITCH), .COUNT(A_SEGMENT)) u_of_a (
        .items(scales[8*A_SCALE_PITCH*A_SEGMENT-1:0]), .index(index), .item(of_a)
      );
      mx_select #(.WIDTH(8 * B_SCALE_PITCH), .COUNT(B_SEGMENT)) u_of_b (
        .items(scales[8*B_SCALE_PITCH*B_SEGMENT-1:0]), .index(index), .item(of_b)
      );

      assign a_slot[A_WIDTH + second*ROWS*A_SCALE_BITS +: ROWS*A_SCALE_BITS] =
          of_a[ROWS*A_SCALE_BITS-1:0] & {(ROWS * A_SCALE_BITS){is_used}};
      assign b_slot[COLS*(BLOCK_SIZE*B_WIDEST + second*B_SCALE_BITS) +: COLS*B_SCALE_BITS] =
          of_b[COLS*B_SCALE_BITS-1:0] & {(COLS * B_SCALE_BITS){is_used}};

      wire unused_bits = &{1'b0, of_a, of_b};
    end
  endgenerate

  wire unused_bits = &{1'b0, cursor, scales, a_bytes, b_bytes};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
