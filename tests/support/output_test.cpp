#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <mxhw/error.hpp>
#include <thread>
#include <vector>

#include "support/cache.hpp"
#include "support/file_guard.hpp"
#include "support/output_folder.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/tool_version.hpp"
#include "tests/catch.hpp"

namespace fs = std::filesystem;
using namespace mxhw::support;

namespace {

auto count_entries(const fs::path& folder) {
  return std::distance(fs::recursive_directory_iterator(folder), {});
}

}  // namespace

// This comes first, as the handlers are installed once, and not for a signal that nohup ignores.
TEST_CASE("a signal removes a temporary file, and still ends the program") {
  const ScratchFolder folder;
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGHUP, SIG_DFL);
    OutputFile file(folder.path() / "out");
    file.close();
    std::raise(SIGHUP);
    _exit(1);
  }
  int status = 0;
  waitpid(child, &status, 0);
  CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGHUP));
  CHECK(count_entries(folder.path()) == 0);
}

TEST_CASE("an output changes nothing until it is committed") {
  const ScratchFolder folder;
  const fs::path path = folder.path() / "out";
  write_file(path, "old");
  {
    OutputFile abandoned(path);
    abandoned.write("lost");
    abandoned.close();
  }
  OutputFile file(path);
  file.write("new");
  file.write_at(1, "o");
  CHECK(read_text(path) == "old");
  file.commit();
  CHECK(read_text(path) == "now");
  CHECK(count_entries(folder.path()) == 1);
}

TEST_CASE("a set of files is written whole or not at all") {
  const ScratchFolder folder;
  write_files(folder.path(), "set", {{"a.v", "old"}, {"z/b.v", "b"}});
  CHECK_THROWS_AS(
      write_files(folder.path(), "set", {{"a.v", "new"}, {"tb/deep/c.v", "c"}, {"z", "not a folder"}}),
      mxhw::Error);
  CHECK(read_text(folder.path() / "a.v") == "old");
  CHECK(count_entries(folder.path()) == 4);  // with the manifest
}

TEST_CASE("a parallel loop visits every index once") {
  std::vector<std::atomic<int>> visits(1000);
  parallel_for(
      visits.size(), [&](std::size_t index, int) { ++visits[index]; }, 4);
  CHECK(std::count(visits.begin(), visits.end(), 1) == 1000);
}

TEST_CASE("a parallel loop throws what a serial one would") {
  std::atomic<bool> later_has_failed = false;
  const auto body = [&](std::size_t index, int) {
    if (index == 0) return;
    while (index == 1 && !later_has_failed) std::this_thread::yield();
    later_has_failed = true;
    throw mxhw::Error(std::to_string(index));
  };
  CHECK_THROWS_WITH(parallel_for(100, body, 3), "1");
}

TEST_CASE("a file that is read after its replacement was opened still stays") {
  const ScratchFolder folder;
  const fs::path path = folder.path() / "both";
  write_file(path, "input");
  const FileGuard guard;
  OutputFile file(path);
  note_input(path);
  CHECK_THROWS_WITH(file.commit(), Catch::Contains("which this command reads"));
  CHECK(read_text(path) == "input");
}

TEST_CASE("two commands that share a folder both stay in its manifest") {
  const ScratchFolder scratch;
  OutputFolder first(scratch.path());
  first.add("first", "a").write("a");
  write_files(scratch.path(), "second", {{"b", "b"}});
  first.commit();
  CHECK(read_manifest(scratch.path()).size() == 2);
  CHECK_THROWS_WITH(write_files(scratch.path(), "first", {{"b", "a"}}), Catch::Contains("belongs to second"));
}

TEST_CASE("versions compare by their numbers") {
  CHECK_NOTHROW(require_version(least_verilator, "Verilator 5.006 2023-01-22 rev (Debian 5.006-3)"));
  CHECK_NOTHROW(require_version(least_yosys, "Yosys 0.100+12 (git sha1 0.1)"));
  CHECK_NOTHROW(require_version(least_opensta, "2.6.0"));
  CHECK_NOTHROW(require_version(least_yosys, "a build with no number"));
  CHECK_THROWS_WITH(require_version(least_verilator, "Verilator 4.038 2020-07-11"),
                    "Verilator 4.038 is too old: mxhw needs Verilator 5.006 or later");
  CHECK_THROWS_WITH(require_version(least_yosys, "Yosys 0.9 (git sha1 1979e0b)"),
                    Catch::Contains("0.23 or later"));
  CHECK_THROWS_WITH(require_version(least_opensta, "2.0.9"), Catch::Contains("2.0.17 or later"));
}
