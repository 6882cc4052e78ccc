#include "checkpoint/formats/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/limits.hpp"

namespace mxhw::io {
namespace {

constexpr std::size_t version_end = npy_magic.size() + 2;
constexpr const char* save_as_floats =
    "save an array of float16, float32 or float64, as by astype('float32')";

// Reads the header, a Python dictionary such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }.
class HeaderParser {
 public:
  HeaderParser(const InputFile& file, std::size_t start, std::size_t size)
      : file_(file), start_(start), text_(file.text(start, size)) {}

  void parse(Tensor& tensor) {
    std::set<std::string> missing{"descr", "fortran_order", "shape"};
    expect("{");
    while (!accept("}")) {
      const std::string key = string();
      if (missing.erase(key) == 0) fail("'descr', 'fortran_order' or 'shape', once each");
      expect(":");
      if (key == "descr") parse_type(tensor);
      if (key == "fortran_order") tensor.fortran_order = boolean();
      if (key == "shape") tensor.shape = tuple();
      if (!sees("}")) expect(",");
    }
    if (!missing.empty()) fail(quote(*missing.begin()));
  }

 private:
  void parse_type(Tensor& tensor) {
    static const std::map<std::string, std::string> floats{{"<f2", "F16"}, {"<f4", "F32"}, {"<f8", "F64"},
                                                           {">f2", "F16"}, {">f4", "F32"}, {">f8", "F64"}};
    if (sees("[")) throw file_.error(fmt::format("holds a structured array; {}", save_as_floats));
    const std::string type = string();
    if (type == "|O") throw file_.error(fmt::format("holds Python objects in a pickle; {}", save_as_floats));
    if (!floats.contains(type))
      throw file_.error(fmt::format("has the dtype {}; {}", quote(type), save_as_floats));
    tensor.dtype = floats.at(type);
    tensor.big_endian = type.front() == '>';
  }

  bool sees(std::string_view token) {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return text_.compare(at_, token.size(), token) == 0;
  }

  bool accept(std::string_view token) {
    const bool seen = sees(token);
    if (seen) at_ += token.size();
    return seen;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(quote(token));
  }

  std::string string() {
    if (!accept("'") && !accept("\"")) fail("a string");
    const std::size_t first = at_;
    const std::size_t end = text_.find(text_[first - 1], first);
    if (end == std::string::npos) fail("the end of a string");
    at_ = end + 1;
    return text_.substr(first, end - first);
  }

  bool boolean() {
    if (accept("True")) return true;
    expect("False");
    return false;
  }

  Shape tuple() {
    Shape shape;
    expect("(");
    while (!accept(")")) {
      const auto parsed =
          std::from_chars(text_.data() + at_, text_.data() + text_.size(), shape.emplace_back());
      if (parsed.ec != std::errc{}) fail("a length in the shape, from 0 to 2^40");
      at_ = parsed.ptr - text_.data();
      accept("L");  // as Python 2 wrote
      if (!sees(")")) expect(",");
    }
    return shape;
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw file_.error(fmt::format("bad .npy header at byte {}: expected {}; save it again with numpy.save",
                                  start_ + at_, expected));
  }

  const InputFile& file_;
  std::size_t start_;
  std::string text_;
  std::size_t at_ = 0;
};

}  // namespace

Tensor read_npy(const std::shared_ptr<const InputFile>& file) {
  if (!npy_magic.starts_with(file->text(0, npy_magic.size()))) {
    throw file->error("does not start as a .npy file does; save it with numpy.save");
  }
  file->require(version_end, "the .npy version");
  const int version = static_cast<unsigned char>(file->text(npy_magic.size(), 1).front());
  if (version < 1 || version > 3) {
    throw file->error(
        fmt::format("is .npy version {}, and mxhw reads 1 to 3; save it again with numpy.save", version));
  }
  const std::size_t header_start = version_end + (version == 1 ? 2 : 4);
  file->require(header_start, "the header's length");
  std::uint32_t header_size = 0;
  file->read(version_end, &header_size, header_start - version_end);
  if (header_size > max_npy_header_bytes) {
    throw file->error(
        fmt::format("its header of {} bytes is over the limit of {}", header_size, max_npy_header_bytes));
  }
  const std::uint64_t data_start = header_start + header_size;
  file->require(data_start, "the header");

  Tensor tensor;
  HeaderParser(*file, header_start, header_size).parse(tensor);
  check_shape(tensor.shape, file->name());
  tensor.data = {file, data_start, tensor.size() * dtype_bits(tensor.dtype) / 8};
  const std::uint64_t end = data_start + tensor.data.size;
  file->require(end, "an array of shape " + shape_text(tensor.shape));
  if (file->size() > end) {
    throw file->error(
        fmt::format("goes on past its array, which ends at byte {}; save one array to a file", end));
  }
  return tensor;
}

std::string npy_header(const Shape& shape) {
  constexpr std::size_t alignment = 64;
  std::string header = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}{}), }}",
                                   fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  while ((version_end + 2 + header.size() + 1) % alignment != 0) header += ' ';
  header += '\n';
  const std::string version_and_size{1, 0, static_cast<char>(header.size()),
                                     static_cast<char>(header.size() >> 8)};
  return std::string(npy_magic) + version_and_size + header;
}

}  // namespace mxhw::io
