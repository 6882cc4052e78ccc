// Keeps a command from replacing a file that it reads.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace mxhw::support {

// While one lives, every OutputFile is checked against every input. Files are told apart by device and inode,
// so no path or link hides one. The program holds one around each command; without one nothing is checked.
class FileGuard {
 public:
  FileGuard();
  ~FileGuard();
  FileGuard(const FileGuard&) = delete;
  FileGuard& operator=(const FileGuard&) = delete;

  // Announces an output that the user named with `option`, so that a clash shows before the work. It may
  // replace `source`, if it is that file's conversion.
  void plan_output(const std::string& option, const std::filesystem::path& path,
                   const std::filesystem::path& source = {});

 private:
  using Identity = std::pair<dev_t, ino_t>;
  struct Planned {
    std::string option;
    std::filesystem::path path;
    std::filesystem::path place;    // the path with its links followed
    std::optional<Identity> today;  // of the file that it will replace
    bool is_in_place = false;
  };

  static std::optional<Identity> identity(const std::filesystem::path& path);

  friend void note_input(const std::filesystem::path& path);
  friend void check_not_an_input(const std::filesystem::path& path);
  friend void check_not_planned(const std::filesystem::path& path);

  std::mutex mutex_;
  std::map<Identity, std::filesystem::path> inputs_;
  std::vector<Planned> outputs_;
};

// Whoever reads a user's file, or hands it to a tool, says so here; "-" is standard input. The paths on the
// command line are noted already. Throws Error if a planned output would replace it.
void note_input(const std::filesystem::path& path);

// For OutputFile and OutputFolder. They throw Error.
void check_not_an_input(const std::filesystem::path& path);
void check_not_planned(const std::filesystem::path& path);

}  // namespace mxhw::support
