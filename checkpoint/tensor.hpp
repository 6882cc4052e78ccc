// A tensor in a file: its shape and where its bytes are. It holds no data, and is cheap to copy.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mxhw/config.hpp>
#include <optional>
#include <string>
#include <vector>

namespace mxhw::io {

class InputFile;

using Shape = std::vector<std::uint64_t>;

struct Region {
  std::shared_ptr<const InputFile> file;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

// The options that bear on encoding.
inline constexpr std::array encoding_options{"format",     "block-size", "scale-bits", "scale-nan",
                                             "scale-rule", "rounding",   "overflow",   "anchor"};

inline int greatest_base(const Config& config) { return e8m0_nan - config.scale_codes(); }

// The bits of one block's elements.
inline int element_bits(const Config& config) { return config.block_size * config.format.bits; }

// How a tensor that is MX already, in an MXFP4 checkpoint or a packed file, is stored.
struct Encoding {
  Config config;
  int base = 0;
  int axis = 0;
  Region scales;
};

struct Tensor {
  std::string name;
  std::string dtype;  // as safetensors spells it; "MX" if there is an encoding
  Shape shape;        // counts values, even if there is an encoding
  Region data;
  bool big_endian = false;
  bool fortran_order = false;
  std::optional<Encoding> encoding;

  std::uint64_t size() const;  // in values
  int rank() const { return static_cast<int>(shape.size()); }

  // Whether its values can be read: F16, BF16, F32, F64 or MX.
  bool has_values() const;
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

// The same, for the number of tensors in a checkpoint.
void check_tensor_count(std::size_t count, const std::string& place);

// The bits of one value of a safetensors type; 0 for an unknown type.
int dtype_bits(const std::string& dtype);

// The start of a message about the tensor: its file and its name.
std::string place_of(const Tensor& tensor);

}  // namespace mxhw::io
