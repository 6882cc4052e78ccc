// A tensor in a file: its shape and where its bytes are. It holds no data, and is cheap to copy.
#pragma once

#include <cstdint>
#include <memory>
#include <mxhw/config.hpp>
#include <optional>
#include <string>
#include <vector>

#include "model/spec/operand.hpp"

namespace mxhw::io {

class InputFile;

using Shape = std::vector<std::uint64_t>;

struct Region {
  std::shared_ptr<const InputFile> file;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

inline int greatest_base(const Config& config) { return detail::scale_of(config).greatest_base(); }

// The bits of one block's elements.
inline int element_bits(const Config& config) { return config.block_size * config.format.bits; }

// How a file arranges a tensor's blocks. They come in the order of its rows, unless turned.
enum class Storage {
  bit_strings,    // the elements in one, and the scales in another
  byte_elements,  // the same, but each element fills a byte
  turned,         // FP4 as [slabs, bytes of a row, rows], and its scales as [slabs, blocks of a row, rows]
  gguf_mxfp4,     // a scale, then 16 bytes with elements j and j + 16
  gguf_nvfp4,     // four scales, then four times 8 bytes with elements j and j + 8
  quark_mxfp4,    // a signed exponent, then 16 bytes with elements 2j and 2j + 1
};

// How a tensor that is in blocks already is stored: MX, with a mantissa or not, or NVFP4.
struct Encoding {
  Config config;
  int base = 0;
  int axis = 0;
  Region scales;  // unless they lie among the elements
  Storage storage = Storage::bit_strings;
  bool is_swizzled = false;  // the scales are in tiles of 128 rows by 4 blocks, as tensor cores read them
};

struct TileScales;
struct GlobalScale;
struct Tuning;

struct Tensor {
  std::string name;
  std::string dtype;  // as safetensors or GGUF spells it; "MX" if there is an encoding
  Shape shape;        // counts values, even if it is quantised
  Region data;
  bool big_endian = false;
  bool fortran_order = false;
  FloatType read_as = FloatType::fp32;  // what quantised values are rounded to

  std::optional<Encoding> encoding;
  std::shared_ptr<const TileScales> tile_scales;
  std::shared_ptr<const GlobalScale> global_scale;
  std::shared_ptr<const Tuning> tuning;

  std::string unreadable;     // names the quantisation of a weight that mxhw cannot read
  bool is_companion = false;  // it belongs with a quantised weight, and is not one itself

  std::uint64_t size() const;  // in values
  std::uint64_t bits() const;  // as safetensors would store it
  int rank() const { return static_cast<int>(shape.size()); }

  bool is_quantised() const { return encoding || tile_scales; }

  // Whether its values can be read: F16, BF16, F32, F64 or quantised.
  bool has_values() const;
};

// The floats that multiply FP8 or FP4 elements: one for the tensor, for a row or for a tile.
struct TileScales {
  Tensor values;  // of the same rank as the elements
  Shape tile;     // how many elements one covers, along each axis
};

// NVFP4's g: one for the tensor, or one for each index of its first axis.
struct GlobalScale {
  Tensor values;
  bool divides = false;  // the file stores 1 / g, which no FP32 g need equal
};

// The rest of a tuned layer, which computes quant(rotate((x - offset) * gain)) times its weights, plus its
// bias.
struct Tuning {
  Config config;  // with the activations' options
  int base = 0;   // the activations', as is g
  float global_scale = 1;
  Tensor offset;
  Tensor gain;
  Tensor bias;
  std::string bias_name;  // of the model's own, or the name that one would have
};

// A tensor with the axis that its blocks run along. Its rows are in row-major order with that axis last.
struct BlockedTensor : Tensor {
  int axis = 0;

  std::uint64_t row_length() const { return shape.empty() ? 1 : shape[axis]; }
  std::uint64_t rows() const { return row_length() == 0 ? 0 : size() / row_length(); }
  std::uint64_t blocks_per_row(int block_size) const { return (row_length() + block_size - 1) / block_size; }
  std::uint64_t blocks(int block_size) const { return rows() * blocks_per_row(block_size); }
};

// As "[768, 3072]".
std::string shape_text(const Shape& shape);

// Throws Error, starting with `place`, if the rank or the size is over its limit.
void check_shape(const Shape& shape, const std::string& place);

// The same, for the number of tensors in a checkpoint and for the length of a name.
void check_tensor_count(std::size_t count, const std::string& place);
void check_name(const std::string& name, const std::string& place);

// The bits of one value of a safetensors type; 0 for an unknown type.
int dtype_bits(const std::string& dtype);

// A tensor to be written: it has no data.
Tensor planned_tensor(std::string name, std::string dtype, Shape shape);

inline std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

// The start of a message about the tensor: its file and its name.
std::string place_of(const Tensor& tensor);

}  // namespace mxhw::io
