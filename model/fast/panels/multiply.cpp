// A product by tiles. Many rows of one operand are packed at once, and the other's pass them a tile at a
// time.
#include "model/fast/multiply.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <mxhw/unit.hpp>

#include "model/fast/panels/operand.hpp"
#include "model/reference/number.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::detail::fast {
namespace {

constexpr std::size_t megabyte = 1 << 20;

// Longer rows would make panels of too many megabytes.
constexpr std::size_t most_padded_cols = std::size_t{1} << 18;

Storage storage_for(const PanelKernels& kernels, const Job& job) {
  const std::uint64_t a = greatest_units(job.config.format), b = greatest_units(job.config_b.format);
  const std::uint64_t size = round_up(job.config.block_size, codes_a_group);
  constexpr std::uint64_t greatest_word = std::numeric_limits<std::int16_t>::max();
  if (std::max(a, b) > greatest_word) {
    const bool fits_limbs = std::max(a, b) == greatest_units(mxfp8_e4m3) &&
                            std::min(a, b) << limb_bits <= greatest_word &&
                            size * a * b <= greatest_integer_sum;
    return fits_limbs ? Storage::limbs : Storage::doubles;
  }
  const int significand_bits =
      std::max(scale_of(job.config).significand_bits(), scale_of(job.config_b).significand_bits());
  const bool fits_bytes =
      std::max(a, b) <= 128 && (size * a * b << significand_bits) <= 1 << 24 &&
      std::max<std::uint64_t>(4, size / 2) * a * b <= static_cast<std::uint64_t>(kernels.greatest_byte_sum);
  return fits_bytes ? Storage::bytes : Storage::words;
}

// The sizes of a product's parts. A tile is far wider than it need be tall, so a B of few rows takes A's
// place.
struct Layout {
  Layout(const PanelKernels& kernels, const Job& job, const Patch& patch)
      : storage(storage_for(kernels, job)),
        tile_panels(kernels.tile_vectors / (storage == Storage::doubles ? 2 : 1)),
        tile_cols(tile_panels * kernels.panel_rows),
        is_swapped(patch.b.count <= tile_cols / 2 && patch.a.count > patch.b.count),
        a(is_swapped ? patch.b : patch.a),
        b(is_swapped ? patch.a : patch.b),
        blocks(blocks_per_row(job.config, job.product.a.shape.cols)),
        groups(round_up(job.config.block_size, codes_a_group) / codes_a_group) {}

  std::size_t padded_cols() const { return blocks * groups * codes_a_group; }

  Storage storage;
  std::size_t tile_panels;
  std::size_t tile_cols;
  bool is_swapped;
  RowRange a;
  RowRange b;
  std::size_t blocks;
  std::size_t groups;
};

class TiledProduct : Layout {
 public:
  TiledProduct(const PanelKernels& kernels, const Job& job, const Patch& patch)
      : Layout(kernels, job, patch), kernels_(kernels), job_(job), a_(operand(true)), b_(operand(false)) {
    const Config& config = job.config;
    const auto greatest_sum = static_cast<double>(config.block_size) *
                              static_cast<double>(greatest_units(config.format)) *
                              static_cast<double>(greatest_units(job.config_b.format));
    sums_fit_float_ = storage != Storage::doubles && kernels.has_fused_multiply_add && greatest_sum <= 0x1p24;
    is_too_long_ = job.is_too_long(blocks);
    tile_.blocks = blocks;
    tile_.block_size = groups * codes_a_group;
    tile_.steps = std::min(tile_.block_size, groups * element_bytes(storage));
    tile_.exact_range = 0x1p53 / config.block_size;
    tile_.truncated_unit = std::ldexp(1.0, term_bits(config) - truncate_bits);
    tile_.factor = is_too_long_ ? std::numeric_limits<float>::quiet_NaN() : job.global_factor();
  }

  void run() {
    // The smaller operand stays packed where it can, as fresh memory costs a page fault for every few rows.
    const bool keeps_b = b.count < a.count && b.count * row_bytes() <= megabyte / 2;
    const std::size_t lanes = kernels_.panel_rows;
    const std::size_t chunk_a = keeps_b ? lanes : rows_a_chunk();
    const std::size_t chunk_b = keeps_b ? round_up(b.count, lanes) : tile_cols;
    const auto reserve = [&](Arena arena) {
      a_.reserve(arena, chunk_a / lanes);
      b_.reserve(arena, chunk_b / lanes);
      return arena;
    };
    const Arena memory = reserve(Arena(reserve(Arena()).used()));

    for (std::size_t first_a = a.first; first_a < a.end(); first_a += chunk_a) {
      const RowRange of_a{first_a, std::min(chunk_a, a.end() - first_a)};
      a_.pack(of_a.first, of_a.count);
      for (std::size_t first_b = b.first; first_b < b.end(); first_b += chunk_b) {
        const RowRange of_b{first_b, std::min(chunk_b, b.end() - first_b)};
        if (!keeps_b || first_a == a.first) b_.pack(of_b.first, of_b.count);
        multiply_packed(of_a, of_b);
      }
    }
  }

 private:
  PanelOperand operand(bool is_broadcast) const {
    const bool is_first = is_broadcast != is_swapped;
    const Config& config = is_first ? job_.config : job_.config_b;
    Side side{config.format, storage, blocks, groups, is_broadcast};
    side.byte_offset =
        static_cast<std::uint8_t>(greatest_units((is_swapped ? job_.config : job_.config_b).format));
    side.has_nibbles = storage == Storage::bytes && job_.config.format.bits == 4 &&
                       job_.config_b.format.bits == 4 && config.block_size % (2 * codes_a_group) == 0;
    return {job_.kernels, kernels_, config, is_first ? job_.product.a : job_.product.b, side};
  }

  std::size_t row_bytes() const { return padded_cols() * element_bytes(storage) + blocks * 16; }

  // B is packed again for each chunk of A, so a chunk has many rows even if they overflow the second cache.
  std::size_t rows_a_chunk() const {
    const std::size_t most =
        std::max(megabyte / row_bytes(), std::clamp<std::size_t>(16 * megabyte / row_bytes(), 1, 512));
    const std::size_t chunks = round_up(a.count, most) / most;
    return round_up(round_up(a.count, chunks) / chunks, kernels_.panel_rows);
  }

  // The quickest that is right for these panels.
  Summation summation() const {
    double span = 0;
    bool fits_float = tile_.a->fits_float;
    for (std::size_t i = 0; i < tile_panels; ++i) {
      span = std::max(span, tile_.a->greatest_span * tile_.b[i]->greatest_span);
      fits_float = fits_float && tile_.b[i]->fits_float;
    }
    switch (job_.config.acc) {
      case Accumulator::fp32:
        if (fits_float && sums_fit_float_) return Summation::floats;
        return fits_float && span <= exact_span ? Summation::doubles : Summation::odd_rounding;
      case Accumulator::exact:  // FP32 is exact while no sum has more than its 24 bits
        return fits_float && sums_fit_float_ && span <= 0x1p24 ? Summation::floats : Summation::exact;
      case Accumulator::blackwell:  // which has tiles of its own, and never comes here
      case Accumulator::truncate:
        break;
    }
    return Summation::truncate;
  }

  void multiply_packed(RowRange of_a, RowRange of_b) {
    const std::size_t lanes = kernels_.panel_rows;
    for (std::size_t col = 0; col < of_b.count; col += tile_cols) {
      // The last panel stands in for any that are missing.
      for (std::size_t i = 0; i < tile_panels; ++i)
        tile_.b[i] = &b_.panel(std::min(col / lanes + i, (of_b.count - 1) / lanes));
      for (std::size_t row = 0; row < of_a.count; row += lanes) {
        tile_.a = &a_.panel(row / lanes);
        tile_.rows = std::min(lanes, of_a.count - row);
        multiply_tile({of_a.first + row, tile_.rows},
                      {of_b.first + col, std::min(tile_cols, of_b.count - col)});
      }
    }
  }

  void multiply_tile(RowRange of_a, RowRange of_b) const {
    const Product& product = job_.product;
    const std::size_t stride = product.b.shape.rows;
    // The results' lines arrive while the tile is worked on.
    for (std::size_t i = 0; !is_swapped && i < of_a.count; ++i) {
      const float* out = product.out + (of_a.first + i) * stride + of_b.first;
      for (std::size_t j = 0; j < of_b.count; j += 16) __builtin_prefetch(out + j, 1, 2);
      __builtin_prefetch(out + of_b.count - 1, 1, 2);
    }
    TileResults results;
    const bool are_finite = kernels_.multiply(storage, summation(), tile_, results);
    if (are_finite && !is_swapped &&
        (product.flags == nullptr || job_.config.scale_adapter == ScaleAdapter::none)) {
      for (std::size_t i = 0; i < of_a.count; ++i) {
        const std::size_t index = (of_a.first + i) * stride + of_b.first;
        std::memcpy(product.out + index, &results[i * tile_stride], of_b.count * sizeof(float));
        if (product.flags != nullptr) std::fill_n(product.flags + index, of_b.count, 0);
      }
      return;
    }
    for (std::size_t panel = 0, j = 0; j < of_b.count; ++panel) {
      for (std::size_t lane = 0; lane < kernels_.panel_rows && j < of_b.count; ++lane, ++j) {
        for (std::size_t i = 0; i < of_a.count; ++i) {
          const int flags =
              tile_.a->flags[i] | tile_.b[panel]->flags[lane] | (is_too_long_ ? flag_too_long : 0);
          store(of_a.first + i, of_b.first + j, results[i * tile_stride + j], flags);
        }
      }
    }
  }

  void store(std::size_t row_a, std::size_t row_b, std::uint32_t bits, int flags) const {
    if (is_swapped) std::swap(row_a, row_b);
    if (bits == unsure_bits) return multiply_runs(job_, {{row_a, 1}, {row_b, 1}});
    flags |= reference::flag_of(reference::unpack(reference::fp32, bits));
    job_.product.store(row_a * job_.product.b.shape.rows + row_b, {bits, static_cast<std::uint8_t>(flags)});
  }

  const PanelKernels& kernels_;
  const Job& job_;
  PanelOperand a_;
  PanelOperand b_;
  Tile tile_;
  bool sums_fit_float_ = false;
  bool is_too_long_ = false;
};

}  // namespace

double cycles_by_tiles(const Job& job, const Patch& patch) {
  const PanelKernels* kernels = panel_kernels();
  if (kernels == nullptr) return std::numeric_limits<double>::infinity();
  const Layout layout(*kernels, job, patch);
  if (layout.blocks == 0 || layout.padded_cols() > most_padded_cols)
    return std::numeric_limits<double>::infinity();
  const std::size_t lanes = kernels->panel_rows;
  const auto packed = static_cast<double>(round_up(layout.a.count, lanes) + round_up(layout.b.count, lanes));
  const auto results =
      static_cast<double>(round_up(layout.a.count, rows_a_step) * round_up(layout.b.count, layout.tile_cols));
  const auto bytes = static_cast<double>(element_bytes(layout.storage));
  const double a_column =
      packed * (0.2 + 0.1 * bytes) + results * (0.1 + 0.15 * bytes) / static_cast<double>(lanes);
  return tile_setup_cycles + a_column * static_cast<double>(layout.padded_cols());
}

void multiply_tiles(const Job& job, const Patch& patch) { TiledProduct(*panel_kernels(), job, patch).run(); }

}  // namespace mxhw::detail::fast
