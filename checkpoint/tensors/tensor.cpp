#include "checkpoint/tensors/tensor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/limits.hpp"

namespace mxhw::io {

std::uint64_t Tensor::size() const {
  return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies());
}

std::uint64_t Tensor::bits() const { return size() * dtype_bits(dtype); }

bool Tensor::has_values() const {
  return is_quantised() || dtype == "F32" || dtype == "BF16" || dtype == "F16" || dtype == "F64";
}

std::string shape_text(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

void check_shape(const Shape& shape, const std::string& place) {
  if (shape.size() > max_rank) {
    throw Error(fmt::format("{}: its rank is {}, and the limit is {}", place, shape.size(), max_rank));
  }
  std::uint64_t size = 1;
  for (const std::uint64_t length : shape) {
    if (length > max_tensor_size / size) {
      throw Error(fmt::format("{}: the shape {} is over the limit of 2^40 values", place, shape_text(shape)));
    }
    size *= std::max<std::uint64_t>(length, 1);
  }
}

void check_tensor_count(std::size_t count, const std::string& place) {
  if (count <= max_tensors) return;
  throw Error(fmt::format("{}: {} tensors are over the limit of {}; work on one shard at a time", place,
                          count, max_tensors));
}

void check_name(const std::string& name, const std::string& place) {
  if (name.size() <= max_name_bytes) return;
  throw Error(fmt::format("{}: the name {} is over the limit of {} bytes; rename that tensor", place,
                          quote(name), max_name_bytes));
}

Tensor planned_tensor(std::string name, std::string dtype, Shape shape) {
  Tensor tensor;
  tensor.name = std::move(name);
  tensor.dtype = std::move(dtype);
  tensor.shape = std::move(shape);
  return tensor;
}

int dtype_bits(const std::string& dtype) {
  static const std::map<std::string, int> bits{
      {"F4", 4},      {"F6_E2M3", 6}, {"F6_E3M2", 6}, {"BOOL", 8},        {"U8", 8},          {"I8", 8},
      {"F8_E4M3", 8}, {"F8_E5M2", 8}, {"F8_E8M0", 8}, {"F8_E4M3FNUZ", 8}, {"F8_E5M2FNUZ", 8}, {"U16", 16},
      {"I16", 16},    {"F16", 16},    {"BF16", 16},   {"U32", 32},        {"I32", 32},        {"F32", 32},
      {"U64", 64},    {"I64", 64},    {"F64", 64},    {"C64", 64}};
  const auto found = bits.find(dtype);
  return found == bits.end() ? 0 : found->second;
}

std::string place_of(const Tensor& tensor) {
  return fmt::format("{}: tensor {}", tensor.data.file->name(), quote(tensor.name));
}

}  // namespace mxhw::io
