#include <filesystem>

#include "support/cache.hpp"
#include "tests/catch.hpp"
#include "tests/fuzz/readers.hpp"

TEST_CASE("the fuzzers' seeds and findings are read, or cleanly refused, as their names say") {
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("tests/fuzz/corpus")) {
    if (entry.is_directory()) continue;
    const std::filesystem::path& path = entry.path();
    INFO(path);
    const bool is_good = !path.filename().string().starts_with("bad-");
    CHECK(mxhw::fuzz::feed(path.parent_path().filename(), mxhw::support::read_text(path)) == is_good);
    ++count;
  }
  CHECK(count > 0);
}
