#include "support/output_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <mxhw/error.hpp>
#include <utility>

#include "support/cache.hpp"
#include "support/file_guard.hpp"

namespace mxhw::support {
namespace fs = std::filesystem;
namespace {

// Commands that share a folder, as under make -j, take turns with its manifest.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder) : descriptor_(::open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    ::flock(descriptor_, LOCK_EX);
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { ::close(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace

OutputFolder::OutputFolder(fs::path path) : path_(std::move(path)) {
  if (path_.empty()) throw Error("the output folder's name is empty");
  make_folders(path_);
  manifest_ = read_manifest(path_);
}

OutputFolder::~OutputFolder() {
  own_files_.clear();
  for (; !folders_made_.empty(); folders_made_.pop_back()) ::rmdir(folders_made_.back().c_str());
}

void OutputFolder::make_folders(const fs::path& folder) {
  fs::path level;
  for (const fs::path& part : folder) {
    std::error_code error;
    if (fs::create_directory(level /= part, error)) folders_made_.push_back(level);
    if (error && !fs::is_directory(level))
      throw Error(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
  }
}

bool OutputFolder::is_present(const std::string& name) const {
  std::error_code error;
  return fs::symlink_status(path_ / name, error).type() != fs::file_type::not_found && !error;
}

bool OutputFolder::holds(const std::string& name, const std::string& hash) const {
  return fs::is_regular_file(fs::symlink_status(path_ / name)) && file_hash(path_ / name) == hash;
}

bool OutputFolder::is_edited(const std::string& name) const {
  return manifest_.contains(name) && is_present(name) && !holds(name, manifest_.at(name).hash);
}

std::string OutputFolder::obstacle(const std::string& set, const std::string& name) const {
  check_not_planned(path_ / name);
  check_not_an_input(path_ / name);
  if (!is_present(name)) return "";
  if (!manifest_.contains(name))
    return fmt::format("exists, and {} does not list it as mxhw's", manifest_file);
  if (manifest_.at(name).set != set) return "belongs to " + manifest_.at(name).set;
  return is_edited(name) ? "was changed after mxhw wrote it, and the change would be lost" : "";
}

void OutputFolder::refuse_any(const Obstacles& obstacles) const {
  std::vector<std::string> others;
  std::string first;
  for (const auto& [name, reason] : obstacles) {
    if (reason.empty()) continue;
    if (!first.empty()) others.push_back(name);
    if (first.empty()) first = fmt::format("{} {}", (path_ / name).string(), reason);
  }
  if (first.empty()) return;
  constexpr std::size_t most_named = 12;
  if (others.size() > most_named) {
    others[most_named] = fmt::format("and {} more", others.size() - most_named);
    others.resize(most_named + 1);
  }
  throw Error(fmt::format("{}; move it away, or choose another folder{}{}", first,
                          others.empty() ? "" : ". Also in the way: ", fmt::join(others, ", ")));
}

void OutputFolder::check(const std::string& set, const std::string& name) const {
  refuse_any({{name, obstacle(set, name)}});
}

OutputFile& OutputFolder::add(const std::string& set, const std::string& name) {
  make_folders((path_ / name).parent_path());
  if (is_present(name) && !fs::is_regular_file(fs::symlink_status(path_ / name))) check(set, name);
  OutputFile& file = own_files_.emplace_back(path_ / name);
  add(set, file);
  return file;
}

void OutputFolder::add(const std::string& set, OutputFile& file) {
  check_not_planned(file.path());
  added_[file.path().lexically_relative(path_)] = {{set, ""}, &file};
}

void OutputFolder::add_editable(const std::string& set, const std::string& name, std::string_view text) {
  const std::string hash = content_hash({text});
  if (!is_edited(name) || manifest_.at(name).set != set || holds(name, hash)) {
    add(set, name).write(text);
    added_.at(name).entry.is_editable = true;
    return;
  }
  added_[name] = {manifest_.at(name)};
  notes_.push_back(fmt::format("kept {}, which you have edited", (path_ / name).string()));
  if (manifest_.at(name).hash == hash) return;
  add(set, name + ".new").write(text);
  notes_.back() += fmt::format("; mxhw's version has changed since, so compare yours with {}.new", name);
}

std::vector<std::string> OutputFolder::stale_names() const {
  std::set<std::string> sets;
  for (const auto& [name, added] : added_) sets.insert(added.entry.set);
  std::vector<std::string> names;
  for (const auto& [name, entry] : manifest_) {
    if (sets.contains(entry.set) && !added_.contains(name)) names.push_back(name);
  }
  return names;
}

void OutputFolder::commit() {
  const FolderLock lock(path_);
  manifest_ = read_manifest(path_);
  Manifest next = manifest_;
  Obstacles obstacles;
  for (auto& [name, added] : added_) {
    if (added.file == nullptr) continue;
    added.entry.hash = added.file->hash();
    if (!is_present(name) || !holds(name, added.entry.hash))
      obstacles[name] = obstacle(added.entry.set, name);
    next[name] = added.entry;
  }
  std::vector<fs::path> stale;
  for (const std::string& name : stale_names()) {
    if (manifest_.at(name).is_editable && is_edited(name)) {
      notes_.push_back(fmt::format("kept {}, which you have edited, though this run has no such file",
                                   (path_ / name).string()));
      continue;
    }
    obstacles[name] = obstacle(manifest_.at(name).set, name);
    stale.push_back(path_ / name);
    next.erase(name);
  }
  refuse_any(obstacles);
  OutputFile record(path_ / manifest_file);
  record.write(manifest_text(next));
  record.close();

  for (auto& [name, added] : added_) {
    if (added.file != nullptr) added.file->commit();
  }
  for (const fs::path& file : stale) {
    fs::remove(file);
    ::rmdir(file.parent_path().c_str());  // if it is a subfolder that is now empty
  }
  record.commit();
  for (const std::string& note : notes_) fmt::print(stderr, "mxhw: note: {}\n", note);
}

void write_files(const fs::path& folder, const std::string& set,
                 const std::map<std::string, std::string>& files, const std::set<std::string>& editable) {
  OutputFolder output(folder);
  for (const auto& [name, text] : files) {
    if (editable.contains(name)) {
      output.add_editable(set, name, text);
    } else {
      OutputFile& file = output.add(set, name);
      file.write(text);
      file.close();
    }
  }
  output.commit();
}

}  // namespace mxhw::support
