// The kernels of a large matrix product. A panel is as many rows as a vector has floats, stored with one row
// in each lane. A tile multiplies a panel of A, a broadcast row at a time, by a few panels of B, so each
// result keeps a lane to itself and takes its blocks in order. They run only under a DefaultFloatEnvironment.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "model/fast/kernels.hpp"

namespace mxhw::detail::fast {

inline constexpr std::size_t max_panel_rows = max_vector_bytes / sizeof(float);
inline constexpr std::size_t max_tile_panels = 4;
inline constexpr std::size_t rows_a_step = 4;    // a tile takes A's rows this many at a time
inline constexpr std::size_t codes_a_group = 4;  // blocks are padded to whole groups of codes

// How a panel holds its elements, each as a whole number of its format's units.
enum class Storage {
  bytes,  // needs FP32 to hold a block's sum times either significand
  words,
  limbs,  // for E4M3 by a narrow format, two words: E4M3's low and high bits, and the other as it is and
          // shifted
  doubles,
};

inline constexpr int limb_bits = 6;
inline constexpr std::uint64_t greatest_integer_sum = 1 << 30;

// Each takes twice the bytes of the last.
constexpr std::size_t element_bytes(Storage storage) { return std::size_t{1} << static_cast<int>(storage); }

// How a tile adds up its block products. All but the last two are FP32 accumulators.
enum class Summation {
  floats,        // needs FP32 to hold each block sum, and each product of two scales
  doubles,       // needs a double to hold each sum before it is rounded
  odd_rounding,  // for any data
  exact,
  truncate,
};

// A scale as one word. It is significand * 2^exponent times the element format's unit, or with flag_nan, NaN.
constexpr std::int32_t scale_word(int significand, int exponent, int flags) {
  return exponent * 0x10000 + flags * 0x100 + significand;
}

// What the panels of one operand share.
struct Side {
  Format format;
  Storage storage = Storage::bytes;
  std::size_t blocks = 0;
  std::size_t groups = 0;          // in a block
  bool is_broadcast = false;       // A's are
  std::uint8_t byte_offset = 0;    // added to B's bytes, to make them unsigned
  bool has_nibbles = false;        // the codes come two to a byte, which reorders a block, so both sides must
  bool zero_blocks_clamp = false;  // whether their scales' flags count
};

// A value for each row. Doubles take two vectors, and are in the order that `double_position` gives.
template <typename T>
struct alignas(max_vector_bytes) PerRow : std::array<T, max_panel_rows> {};

// Interleaving a vector's lanes within each 128 bits is the quickest way to widen them.
constexpr std::size_t double_position(std::size_t row, std::size_t panel_rows) {
  return row / 4 * 2 + row % 2 + row / 2 % 2 * (panel_rows / 2);
}

struct Panel {
  // These have a vector's worth for each group, or each block.
  void* elements = nullptr;
  std::int32_t* corrections = nullptr;  // A's bytes: where their sums start, to cancel B's offset
  float* float_scales = nullptr;        // valid if fits_float
  double* scales = nullptr;
  double* last_bits = nullptr;  // the weight of each scale's last bit, or null if not wanted

  // Bounds on a row's finite values. The product of two rows' bounds limits their sums.
  PerRow<double> norm;         // Euclidean
  PerRow<double> span;         // the norm, in units of the least bit of any value
  PerRow<double> range;        // the greatest value of any block, in units of that block's least bit
  PerRow<std::int32_t> flags;  // raised by a scale adapter
  double greatest_span = 0;
  double greatest_range = 0;
  bool fits_float = false;  // the product of two such panels' scales is a normal FP32 number, or zero
};

// Stands for a result that the tile cannot be sure of. It is a NaN, but not the model's.
inline constexpr std::uint32_t unsure_bits = 0xFFFFFFFF;

// The spans' product up to which a double holds every sum of two rows' products, with bits to spare for the
// rounding of the spans and of an FP32 accumulator.
inline constexpr double exact_span = 0x1p51;

struct Tile {
  const Panel* a = nullptr;
  std::array<const Panel*, max_tile_panels> b{};
  std::size_t rows = 0;  // of A
  std::size_t blocks = 0;
  std::size_t block_size = 0;  // with its padding
  std::size_t steps = 0;       // in a block: as many as a row of it has lanes
  double exact_range = 0;      // the ranges' product up to which a double holds every block product
  double truncated_unit = 0;   // the weight of a truncated term's last bit, over that of the whole term's
  float factor = 1;            // multiplies each result
};

// Each row of A has a row of results here, whatever the tile's width.
inline constexpr std::size_t tile_stride = max_tile_panels * max_panel_rows;
struct alignas(max_vector_bytes) TileResults : std::array<std::uint32_t, max_panel_rows * tile_stride> {};

// The nominal exponent of a zero. Its sum with any other is far below every step's.
inline constexpr std::int32_t no_exponent = -4096;

// Rows for a GPU's sums. For each column, pair, term or scale, it has a value for every row.
struct StepPanel {
  float* values = nullptr;        // the elements, where each product is a term
  std::int32_t* pairs = nullptr;  // or else two in a word, each in units and times its scale's significand
  // For each term: its element's nominal exponent, or a bit for each of its group's that is not zero.
  std::int32_t* marks = nullptr;
  std::int32_t* scales = nullptr;  // their nominal exponents: one for each group, or else for each step
};

struct StepTile {
  StepPanel a;  // of rows_a_step rows
  StepPanel b;  // of step_width rows
  std::size_t steps = 0;
  int window = 0;
  int floor = 0;
  bool counts_elements = false;
  int fraction_bits = 0;  // of a group's sum, below its nominal exponent
};

struct PanelKernels {
  std::size_t panel_rows;
  std::size_t tile_vectors;        // across a tile: one for each panel of B, or two with doubles
  std::int32_t greatest_byte_sum;  // of half a block, or of a pair of products with B's offset
  bool has_fused_multiply_add;     // which Summation::floats needs

  // From a row after row of codes, and each block's scale word for every row. `scratch` has room for the
  // codes.
  void (*pack)(const Side& side, const std::uint8_t* codes, const std::int32_t* scale_words,
               std::uint8_t* scratch, Panel& panel);

  // Gives FP32 bits, and returns whether all are finite. Summation::floats does not take doubles.
  bool (*multiply)(Storage storage, Summation summation, const Tile& tile, TileResults& results);

  std::size_t step_width;
  void (*multiply_steps)(const StepTile& tile, TileResults& results);
};

// Null if there is no vector code for this machine.
const PanelKernels* panel_kernels();

}  // namespace mxhw::detail::fast
