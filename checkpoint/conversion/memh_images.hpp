#pragma once

#include <filesystem>

namespace mxhw::io {

// Whether `encode --memh` wrote this file. $readmemh images carry no mark, so they are known by their form:
// lines of one length in lower-case hexadecimal, in an .elems.hex and a .scale.hex with as many lines.
bool is_our_image(const std::filesystem::path& file);

}  // namespace mxhw::io
