#include "synth/flow/library.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <memory>
#include <mxhw/error.hpp>
#include <set>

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

// A file that is given twice counts once.
std::vector<liberty::File> parse_files(std::vector<std::filesystem::path> paths) {
  if (paths.empty() && std::filesystem::exists(osu018_file)) paths = {osu018_file};
  std::vector<liberty::File> files;
  std::set<std::string> seen;
  const auto add = [&](const std::string& text, const std::filesystem::path& path) {
    if (seen.insert(support::content_hash({text})).second)
      files.push_back({path.string(), liberty::parse_library(text, path, read_process_text)});
  };
  for (const std::filesystem::path& path : paths) add(read_process_text(path), path);
  if (paths.empty()) add(generic_text, "the generic library");
  return files;
}

}  // namespace

std::string read_process_text(const std::filesystem::path& path) {
  support::note_input(path);
  std::string text = support::read_text(path, most_liberty_mebibytes);
  if (text.starts_with("\x1F\x8B")) text = gunzip(std::move(text), path.string());
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

Library load_library(const std::vector<std::filesystem::path>& files) {
  std::vector<liberty::File> parsed = parse_files(files);
  Library library;
  library.source = parsed[0].name;
  library.name = parsed[0].library.word();
  std::erase_if(library.name, [](unsigned char c) { return c <= ' ' || c > '~'; });
  library.time_unit_ns = liberty::units_of(parsed[0]).time_ns;
  choose_cells(library, liberty::merge(std::move(parsed)));
  library.hash = support::content_hash({library.text});
  return library;
}

}  // namespace mxhw::synth
