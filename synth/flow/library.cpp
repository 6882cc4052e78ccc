#include "synth/flow/library.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <memory>
#include <mxhw/error.hpp>

#include "support/cache.hpp"
#include "support/file_guard.hpp"
#include "synth/flow/cells.hpp"
#include "synth/flow/liberty_merge.hpp"

namespace mxhw::synth {
namespace {

constexpr const char* osu018_file = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib";
constexpr std::size_t most_liberty_mebibytes = 512;

constexpr const char* generic_text =
#include "generic_library.inc"
    ;

std::string gunzip(std::string packed, const std::string& file) {
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_in = packed.size();
  constexpr int gzip_format = MAX_WBITS + 16;
  int status = inflateInit2(&stream, gzip_format);
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, inflateEnd);
  std::string text;
  std::string piece(1 << 16, '\0');
  while (status == Z_OK && text.size() >> 20 < most_liberty_mebibytes) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    text.append(piece, 0, piece.size() - stream.avail_out);
    const bool has_another_member = status == Z_STREAM_END && stream.avail_in > 0 && *stream.next_in != 0;
    if (has_another_member) status = inflateReset(&stream);
  }
  if (status == Z_STREAM_END) return text;
  throw Error(status == Z_OK ? fmt::format("{} is too large: it must unpack to under {} MiB", file,
                                           most_liberty_mebibytes)
                             : fmt::format("{} is cut short or damaged: it does not unpack as gzip", file));
}

liberty::File read_liberty_file(const std::filesystem::path& path) {
  support::note_input(path);
  std::string text = support::read_text(path, most_liberty_mebibytes);
  if (text.starts_with("\x1F\x8B")) text = gunzip(std::move(text), path.string());
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::erase(text, '\r');
  return {path.string(), std::move(text)};
}

liberty::File default_library() {
  if (std::filesystem::exists(osu018_file)) return read_liberty_file(osu018_file);
  return {"the generic library", generic_text};
}

}  // namespace

Library load_library(const std::vector<std::filesystem::path>& files) {
  std::vector<liberty::File> texts;
  texts.reserve(files.size());
  for (const std::filesystem::path& file : files) texts.push_back(read_liberty_file(file));
  if (texts.empty()) texts.push_back(default_library());

  liberty::Merged merged = liberty::merge(texts);
  Library library;
  library.source = texts[0].name;
  library.text = std::move(merged.text);
  library.time_unit_ns = merged.time_unit_ns;
  choose_cells(library);
  library.hash = support::content_hash({library.text});
  return library;
}

}  // namespace mxhw::synth
