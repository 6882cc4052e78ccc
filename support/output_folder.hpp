// Writes files into a folder that the user may also keep files in, or edit ours in, and loses none of that.
#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/folder_manifest.hpp"
#include "support/output_file.hpp"

namespace mxhw::support {

// Each file belongs to a named set, such as one design's. A run replaces the sets that it adds to, whole, and
// leaves all else. It replaces a file only if the folder's manifest has its hash, or if nothing would change.
// Folders are made if missing, and removed again if they are left empty.
class OutputFolder {
 public:
  explicit OutputFolder(std::filesystem::path path);
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  // Throws Error if the file is in the way of this set, so that the refusal can come before long work.
  void check(const std::string& set, const std::string& name) const;

  // Opens a file, which commit() will put in place. The second form takes one that is open in the folder.
  OutputFile& add(const std::string& set, const std::string& name);
  void add(const std::string& set, OutputFile& file);

  // For a file that users are meant to edit. An edited one is kept, with a note; if it was edited from
  // another text than this one, this one is written beside it as NAME.new.
  void add_editable(const std::string& set, const std::string& name, std::string_view text);

  // Puts every file in place, and removes those that their sets no longer have. Throws Error, and changes
  // nothing, if that would lose anything.
  void commit();

 private:
  struct Added {
    ManifestEntry entry;
    OutputFile* file = nullptr;  // none where the user's version stays
  };

  using Obstacles = std::map<std::string, std::string>;

  void make_folders(const std::filesystem::path& folder);
  bool is_present(const std::string& name) const;
  bool holds(const std::string& name, const std::string& hash) const;
  bool is_edited(const std::string& name) const;
  // Why the file may not be replaced or removed for this set; empty if it may.
  std::string obstacle(const std::string& set, const std::string& name) const;
  void refuse_any(const Obstacles& obstacles) const;
  std::vector<std::string> stale_names() const;

  std::filesystem::path path_;  // as typed
  std::vector<std::filesystem::path> folders_made_;
  Manifest manifest_;
  std::list<OutputFile> own_files_;
  std::map<std::string, Added> added_;
  std::vector<std::string> notes_;
};

// Writes one set of files, named relative to `folder`.
void write_files(const std::filesystem::path& folder, const std::string& set,
                 const std::map<std::string, std::string>& files, const std::set<std::string>& editable = {});

}  // namespace mxhw::support
