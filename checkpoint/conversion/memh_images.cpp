#include "checkpoint/conversion/memh_images.hpp"

#include <cstdint>
#include <fstream>
#include <optional>
#include <string>

namespace mxhw::io {
namespace fs = std::filesystem;
namespace {

// How many lines it has, if it is an image. Only its start is read, as it may hold gigabytes.
std::optional<std::uintmax_t> image_lines(const fs::path& file) {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return {};
  const std::uintmax_t size = fs::file_size(file, error);
  if (size == 0) return 0;
  std::string start(std::size_t{1} << 16, '\0');
  start.resize(std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  const std::size_t line = start.find('\n') + 1;
  if (line < 2 || size % line != 0) return {};
  for (std::size_t i = 0; i < start.size(); ++i) {
    const bool is_digit = (start[i] >= '0' && start[i] <= '9') || (start[i] >= 'a' && start[i] <= 'f');
    if (i % line == line - 1 ? start[i] != '\n' : !is_digit) return {};
  }
  return size / line;
}

}  // namespace

bool is_our_image(const fs::path& file) {
  const std::string tensor = (file.parent_path() / file.stem().stem()).string();
  const std::optional<std::uintmax_t> blocks = image_lines(tensor + ".elems.hex");
  if (!blocks || blocks != image_lines(tensor + ".scale.hex")) return false;
  const fs::path port = file.stem().extension();
  if (port == ".global") return image_lines(file).value_or(0) > 0;
  return port == ".elems" || port == ".scale" || image_lines(file) == 1;
}

}  // namespace mxhw::io
