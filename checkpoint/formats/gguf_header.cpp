#include "checkpoint/formats/gguf_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <set>
#include <string_view>
#include <tuple>

#include "checkpoint/formats/gguf.hpp"
#include "checkpoint/formats/sort_tensors.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/limits.hpp"

namespace mxhw::io {
namespace {

struct GgmlType {
  std::uint32_t number;
  const char* name;
  std::uint64_t values;  // of a block
  std::uint64_t bytes;
};

constexpr std::array<GgmlType, 34> ggml_types{
    {{0, "F32", 1, 4},         {1, "F16", 1, 2},         {2, "Q4_0", 32, 18},      {3, "Q4_1", 32, 20},
     {6, "Q5_0", 32, 22},      {7, "Q5_1", 32, 24},      {8, "Q8_0", 32, 34},      {9, "Q8_1", 32, 40},
     {10, "Q2_K", 256, 84},    {11, "Q3_K", 256, 110},   {12, "Q4_K", 256, 144},   {13, "Q5_K", 256, 176},
     {14, "Q6_K", 256, 210},   {15, "Q8_K", 256, 292},   {16, "IQ2_XXS", 256, 66}, {17, "IQ2_XS", 256, 74},
     {18, "IQ3_XXS", 256, 98}, {19, "IQ1_S", 256, 50},   {20, "IQ4_NL", 32, 18},   {21, "IQ3_S", 256, 110},
     {22, "IQ2_S", 256, 82},   {23, "IQ4_XS", 256, 136}, {24, "I8", 1, 1},         {25, "I16", 1, 2},
     {26, "I32", 1, 4},        {27, "I64", 1, 8},        {28, "F64", 1, 8},        {29, "IQ1_M", 256, 56},
     {30, "BF16", 1, 2},       {34, "TQ1_0", 256, 54},   {35, "TQ2_0", 256, 66},   {39, "MXFP4", 32, 17},
     {40, "NVFP4", 64, 36},    {41, "Q1_0", 128, 18}}};

// The types of a key's value: the bytes of each, with 0 for a string and an array.
constexpr std::array<std::uint64_t, 13> value_bytes{1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};
constexpr std::uint32_t f32_type = 6;
constexpr std::uint32_t string_type = 8;
constexpr std::uint32_t array_type = 9;
constexpr std::uint32_t f64_type = 12;

constexpr std::uint64_t max_key_bytes = 65'535;
constexpr std::uint32_t max_gguf_rank = 4;

class HeaderCursor {
 public:
  explicit HeaderCursor(const InputFile& file) : file_(file) {}

  std::uint64_t position() const { return position_; }

  void skip(std::uint64_t count, std::uint64_t size = 1) {
    if (count > (max_gguf_header_bytes - position_) / size)
      fail(fmt::format("it goes over the limit of {} bytes", max_gguf_header_bytes));
    position_ += count * size;
    file_.require(position_, "its header");
  }

  // The view lasts until the next call.
  std::string_view bytes(std::size_t count) {
    const std::uint64_t start = position_;
    skip(count);
    if (position_ > buffer_start_ + buffer_.size()) {
      buffer_start_ = start;
      buffer_ = file_.text(start, std::max(count, std::size_t{1} << 16));
    }
    return std::string_view(buffer_).substr(start - buffer_start_, count);
  }

  std::uint64_t number(std::size_t size = sizeof(std::uint64_t)) {
    std::uint64_t value = 0;
    std::memcpy(&value, bytes(size).data(), size);
    return value;
  }

  std::uint32_t word() { return number(sizeof(std::uint32_t)); }

  std::string text(std::uint64_t longest, const char* what) {
    const std::uint64_t size = number();
    if (size > longest) fail(fmt::format("{} of {} bytes is over the limit of {}", what, size, longest));
    return std::string(bytes(size));
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw file_.error(
        fmt::format("bad GGUF header before byte {}: {}; download it again", position_, problem));
  }

 private:
  const InputFile& file_;
  std::uint64_t position_ = 0;
  std::uint64_t buffer_start_ = 0;
  std::string buffer_;
};

void check_gguf_version(const InputFile& file, std::uint32_t version) {
  if (version == 2 || version == 3) return;
  if (version != 0 && (version & 0xffffU) == 0)
    throw file.error("is big-endian GGUF; convert it with gguf-convert-endian");
  throw file.error(fmt::format("is GGUF of version {}, and mxhw reads versions 2 and 3", version));
}

std::uint32_t read_value_type(HeaderCursor& cursor) {
  const std::uint32_t type = cursor.word();
  if (type >= value_bytes.size()) cursor.fail(fmt::format("a value has the unknown type {}", type));
  return type;
}

void skip_values(HeaderCursor& cursor, std::uint32_t type, std::uint64_t count) {
  if (type == array_type) cursor.fail("an array holds arrays");
  if (type != string_type) return cursor.skip(count, value_bytes.at(type));
  for (std::uint64_t i = 0; i < count; ++i) cursor.skip(cursor.number());
}

void read_keys(HeaderCursor& cursor, std::uint64_t count, GgufHeader& header) {
  if (count > max_gguf_keys)
    cursor.fail(fmt::format("{} keys are over the limit of {}", count, max_gguf_keys));
  std::set<std::string> keys;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::string key = cursor.text(max_key_bytes, "a key");
    if (key.empty()) cursor.fail("a key is empty");
    if (!keys.insert(key).second) cursor.fail(fmt::format("it names the key {} twice", quote(key)));
    const std::uint32_t type = read_value_type(cursor);
    if (type == array_type) {
      const std::uint32_t item_type = read_value_type(cursor);
      skip_values(cursor, item_type, cursor.number());
    } else if (type == string_type && key == "general.architecture") {
      header.architecture = cursor.text(max_key_bytes, "the architecture's name");
    } else if (type == string_type || type == f32_type || type == f64_type) {
      skip_values(cursor, type, 1);
    } else {
      header.numbers[key] = cursor.number(value_bytes.at(type));
    }
  }
  if (keys.contains("general.alignment") && !header.numbers.contains("general.alignment"))
    cursor.fail("general.alignment is not a whole number");
}

// The format's document asks for a multiple of 8, and ggml for a power of two.
std::uint64_t alignment_of(const HeaderCursor& cursor, const GgufHeader& header) {
  const auto found = header.numbers.find("general.alignment");
  const std::uint64_t alignment = found == header.numbers.end() ? 32 : found->second;
  if (alignment == 0 || alignment > UINT32_MAX || (alignment % 8 != 0 && !std::has_single_bit(alignment)))
    cursor.fail(fmt::format("general.alignment is {}, and not a positive multiple of 8", alignment));
  return alignment;
}

// Its offset counts from the data's start. One of an unknown type is left without a size.
Tensor read_tensor_info(HeaderCursor& cursor, const std::shared_ptr<const InputFile>& file) {
  Tensor tensor;
  tensor.name = cursor.text(max_name_bytes, "a tensor's name");
  tensor.data.file = file;
  const std::uint32_t rank = cursor.word();
  if (rank > max_gguf_rank)
    cursor.fail(
        fmt::format("tensor {} has rank {}, and the limit is {}", quote(tensor.name), rank, max_gguf_rank));
  tensor.shape.resize(rank);
  std::generate(tensor.shape.rbegin(), tensor.shape.rend(), [&] { return cursor.number(); });
  check_shape(tensor.shape, place_of(tensor));
  const std::uint32_t number = cursor.word();
  tensor.data.offset = cursor.number();

  const auto* type = std::find_if(ggml_types.begin(), ggml_types.end(),
                                  [&](const GgmlType& known) { return known.number == number; });
  if (type == ggml_types.end()) {
    tensor.dtype = fmt::format("GGUF type {}", number);
    return tensor;
  }
  tensor.dtype = type->name;
  if ((rank == 0 ? 1 : tensor.shape.back()) % type->values != 0) {
    throw Error(
        fmt::format("{}: the rows of its shape, {}, are not whole {} blocks of {}; convert the model again",
                    place_of(tensor), shape_text(tensor.shape), type->name, type->values));
  }
  tensor.data.size = tensor.size() / type->values * type->bytes;
  return tensor;
}

void place_tensors(const InputFile& file, std::uint64_t data_start, std::uint64_t alignment,
                   std::vector<Tensor>& tensors) {
  for (Tensor& tensor : tensors) {
    if (tensor.data.offset % alignment != 0 || tensor.data.offset > std::uint64_t{1} << 60) {
      throw Error(
          fmt::format("{}: its offset, {}, is off the alignment of {} or outside the file; download it again",
                      place_of(tensor), tensor.data.offset, alignment));
    }
    tensor.data.offset += data_start;
    file.require(tensor.data.offset + tensor.data.size, "tensor " + quote(tensor.name));
  }
  const auto place = [](const Tensor& tensor) { return std::tuple(tensor.data.offset, tensor.size()); };
  sort_tensors(tensors, [&](const Tensor& a, const Tensor& b) { return place(a) < place(b); });
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    Region& data = tensors[i].data;
    const std::uint64_t room =
        (i + 1 < tensors.size() ? tensors[i + 1].data.offset : file.size()) - data.offset;
    if (data.size > room)
      throw Error(place_of(tensors[i]) + ": it overlaps the next tensor; download the file again");
    if (data.size == 0 && tensors[i].size() > 0) data.size = room;
  }
}

}  // namespace

GgufHeader read_gguf_header(const std::shared_ptr<const InputFile>& file) {
  HeaderCursor cursor(*file);
  if (cursor.bytes(gguf_magic.size()) != gguf_magic)
    throw file->error("does not start as a GGUF file does; download it again");
  check_gguf_version(*file, cursor.word());
  const std::uint64_t tensor_count = cursor.number();
  check_tensor_count(tensor_count, file->name());

  GgufHeader header;
  read_keys(cursor, cursor.number(), header);
  const std::uint64_t alignment = alignment_of(cursor, header);
  for (std::uint64_t i = 0; i < tensor_count; ++i) header.tensors.push_back(read_tensor_info(cursor, file));
  place_tensors(*file, divide_up(cursor.position(), alignment) * alignment, alignment, header.tensors);
  return header;
}

}  // namespace mxhw::io
