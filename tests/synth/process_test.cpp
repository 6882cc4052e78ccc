#include "support/process.hpp"

#include <thread>

#include "support/cache.hpp"
#include "support/output_file.hpp"
#include "tests/catch.hpp"

using namespace mxhw::support;
using namespace std::chrono_literals;
using Catch::Contains;
namespace fs = std::filesystem;

namespace {

// A killed process that nobody has reaped yet is a zombie, and has no command line.
bool ends_soon(const std::string& pid) {
  for (int attempt = 0; attempt < 100; ++attempt) {
    if (run({{"cat", "/proc/" + pid + "/cmdline"}}).log.find("sleep") == std::string::npos) return true;
    std::this_thread::sleep_for(50ms);
  }
  return false;
}

}  // namespace

TEST_CASE("A tool gets its arguments, folder and environment untouched") {
  const ScratchFolder scratch;
  const fs::path folder = scratch.path() / "a b;'c\"";
  fs::create_directory(folder);
  CHECK(run_checked({{"printf", "%s|", "a b", "$HOME;", "*"}}) == "a b|$HOME;|*|");
  CHECK(run_checked({{"pwd"}, folder}) == fs::canonical(folder).string() + "\n");
  CHECK(run_checked({.arguments = {"printenv", "HOME"}, .environment = {"HOME=x y"}}) == "x y\n");
}

TEST_CASE("A failure, a crash and a hang are told apart, each with its log") {
  CHECK_THROWS_WITH(run_checked({{"sh", "-c", "echo ERROR: bad >&2; echo bye; exit 3"}}),
                    Contains("sh failed with status 3: ERROR: bad (log: "));
  CHECK_THROWS_WITH(run_checked({{"sh", "-c", "echo last words; kill -SEGV $$"}}),
                    Contains("crashed (Segmentation fault): last words"));
  CHECK_THROWS_WITH(run_checked({{"sh", "-c", "echo working; sleep 100"}, {}, 1s}),
                    Contains("time limit of 1 s: working"));
  CHECK_THROWS_WITH(run({{"no-such-tool"}}),
                    "no-such-tool is not on the PATH: install the package no-such-tool");
}

TEST_CASE("What a tool leaves running is ended with it") {
  CHECK(ends_soon(run_checked({{"sh", "-c", "sleep 100 & sleep 0.1; printf $!"}})));
  CHECK(ends_soon(run({{"sh", "-c", "sleep 100 & printf $!; wait"}, {}, 1s}).log));
}

TEST_CASE("A tool's temporary files go with it") {
  const std::string file = run_checked({{"sh", "-c", "printf %s $(mktemp)"}});
  REQUIRE_THAT(file, Contains("tmp."));
  CHECK_FALSE(fs::exists(file));
}

TEST_CASE("A shell reads a quoted word back unchanged") {
  const std::string word =
      GENERATE("plain", "", "a b", "it's", "$(date);`x`", "\"\\", "line\nbreak", "~", "a=b");
  CHECK(run_checked({{"sh", "-c", shell_join({"printf", "[%s]", word})}}) == "[" + word + "]");
}

TEST_CASE("A scratch folder goes with its contents") {
  fs::path path;
  {
    const ScratchFolder scratch;
    path = scratch.path();
    write_file(path / "file", "text");
    CHECK(read_text(path / "file") == "text");
  }
  CHECK_FALSE(fs::exists(path));
}

TEST_CASE("The content hash is XXH3, and sees where parts end") {
  CHECK(content_hash({}) == "99aa06d3014798d86001c324468d497f");  // xxh128sum of an empty file
  CHECK(content_hash({"ab", "c"}) != content_hash({"a", "bc"}));
}
