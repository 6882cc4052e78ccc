#include "checkpoint/formats/file_kind.hpp"

#include <array>

#include "checkpoint/formats/gguf.hpp"
#include "checkpoint/formats/npy.hpp"

namespace mxhw::io {
namespace {

using namespace std::string_view_literals;

struct Unreadable {
  std::string_view start;
  std::string_view advice;
};

constexpr std::string_view pickle_advice =
    "is a pickle, which mxhw does not load; convert it with safetensors.torch.save_file or numpy.save";
constexpr std::string_view utf16_advice = "is UTF-16 text; save it as UTF-8 or CSV";
constexpr std::string_view page_advice = "is a web page, not data; download the file itself";

constexpr std::array unreadable{
    Unreadable{"version https://git-lfs",
               "is a Git LFS pointer, not the data; run `git lfs pull` to fetch it"},
    Unreadable{"\x80\x02", pickle_advice},
    Unreadable{"\x80\x03", pickle_advice},
    Unreadable{"\x80\x04", pickle_advice},
    Unreadable{"\x80\x05", pickle_advice},
    Unreadable{"PK\x03\x04",
               "is a zip archive, such as a PyTorch pickle, a .npz or a workbook; convert a pickle with "
               "safetensors.torch.save_file, unzip a .npz, or save a workbook as CSV"},
    Unreadable{"\x1f\x8b", "is compressed; unpack it with gunzip"},
    Unreadable{"\x89HDF", "is HDF5, which mxhw does not read; save the arrays as safetensors or .npy"},
    Unreadable{"\xff\xfe", utf16_advice},
    Unreadable{"\xfe\xff", utf16_advice},
    Unreadable{"<!", page_advice},
    Unreadable{"<html", page_advice},
};

}  // namespace

FileKind kind_of(const InputFile& file) {
  if (file.size() == 0) throw file.error("is empty; download or save it again");
  const std::string start = file.text(0, 4096);
  if (start.starts_with(npy_magic)) return FileKind::npy;
  if (start.starts_with(gguf_magic)) return FileKind::gguf;
  // Its first four bytes are a length, and may look like anything.
  if (start.size() > 8 && start.compare(4, 5, "\0\0\0\0{"sv) == 0) return FileKind::safetensors;
  for (const Unreadable& kind : unreadable) {
    if (start.starts_with(kind.start)) throw file.error(kind.advice);
  }
  if (file.name().ends_with(".npy")) return FileKind::npy;
  if (file.name().ends_with(".safetensors")) return FileKind::safetensors;
  if (file.name().ends_with(".gguf")) return FileKind::gguf;
  if (file.name().ends_with(".json") || start.starts_with('{')) return FileKind::json;
  if (start.find('\0') != std::string::npos) {
    throw file.error("is not .npy, safetensors or UTF-8 text, nor GGUF; save the numbers as one of these");
  }
  return FileKind::text;
}

}  // namespace mxhw::io
