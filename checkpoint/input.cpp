#include "checkpoint/input.hpp"

#include <algorithm>
#include <cstring>

#include "checkpoint/npy.hpp"
#include "checkpoint/packed_format.hpp"
#include "checkpoint/readers/checkpoint_folder.hpp"
#include "checkpoint/readers/file_kind.hpp"
#include "checkpoint/readers/mxfp4_checkpoint.hpp"
#include "checkpoint/readers/safetensors.hpp"
#include "checkpoint/readers/text.hpp"

namespace mxhw::io {
namespace fs = std::filesystem;
namespace {

Input finish_checkpoint(Input input, const std::string& path) {
  input.path = path;
  if (is_packed(input)) {
    join_packed_pairs(input);
  } else {
    join_mxfp4_pairs(input);
  }
  std::stable_sort(input.tensors.begin(), input.tensors.end(), [](const Tensor& a, const Tensor& b) {
    return ::strverscmp(a.name.c_str(), b.name.c_str()) < 0;
  });
  return input;
}

}  // namespace

Input read_file(const std::shared_ptr<const InputFile>& file) {
  const FileKind kind = kind_of(*file);
  if (kind == FileKind::safetensors) return finish_checkpoint(read_safetensors(file), file->name());
  if (kind == FileKind::json) return finish_checkpoint(read_shards(*file), file->name());

  Input input;
  input.path = file->name();
  input.tensors.push_back(kind == FileKind::npy ? read_npy(file) : read_text(*file, input.note));
  input.tensors.front().name = fs::path(file->name()).stem();
  return input;
}

Input open_input(const fs::path& path) {
  if (path.empty()) throw Error("the input's name is empty");
  std::error_code error;
  const bool is_folder = fs::is_directory(path, error);
  const fs::path folder = is_folder ? snapshot_of(path) : path.parent_path();
  Input input = is_folder ? finish_checkpoint(read_folder(folder), path) : read_file(InputFile::open(path));
  if (input.is_checkpoint) read_model_type(folder, input);
  return input;
}

}  // namespace mxhw::io
