// Tables and plots.
#include <cmath>

#include "support/html.hpp"
#include "support/plot.hpp"
#include "support/table.hpp"
#include "tests/catch.hpp"

namespace mxhw::support {
namespace {

using Catch::Contains;

Table sample() {
  Table table({"Name", "Area"});
  table.add_row({"größe", 1234567});
  table.add_row({"a_b", Cell::fixed(-1234.5, 2, "%")});
  table.add_row({"short"});
  return table;
}

std::size_t occurrences(const std::string& text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST_CASE("A table aligns numbers to the right, and CSV gives them plain") {
  CHECK(sample().terminal() ==
        "Name         Area\n"
        "-----  ----------\n"
        "größe   1,234,567\n"
        "a_b    -1,234.50%\n"
        "short\n");
  CHECK(sample().markdown() ==
        "| Name  |       Area |\n"
        "| ----- | ---------: |\n"
        "| größe |  1,234,567 |\n"
        "| a_b   | -1,234.50% |\n"
        "| short |            |\n");
  CHECK(sample().csv() == "Name,Area\ngröße,1234567\na_b,-1234.50\nshort,\n");
}

TEST_CASE("Users' text stays text") {
  CHECK(printable("a\x1b[2J\n\xff\\\"é") == R"(a\x1b[2J\n\xff\"é)");
  CHECK(printable("\xc2\x9b") == "\\x9b");
  CHECK(csv_line({"=1+1", " @x", "-y", "+z", "a,\"b\"", "c;=d", "\t=e", -1}) ==
        "'=1+1,' @x,'-y,'+z,\"a,\"\"b\"\"\",\"c;=d\",\\t=e,-1\n");
  CHECK(escape_html("<a b='c'>&\"\n") == "&#60;a b=&#39;c&#39;&#62;&#38;&#34;\n");
  CHECK_THAT(Table({"a|<b>*_c_"}).markdown(), Contains(R"(| a\|\<b\>\*\_c\_ |)"));
}

TEST_CASE("A plot leaves out the points that it cannot place") {
  const double infinity = HUGE_VAL;
  const Plot plot{"<title>", {"x"}, {"y", true}, {{"s", {{1, 1}, {2, 0}, {3, infinity}, {4, 8, "<tip>"}}}}};
  const std::string svg = plot.svg();
  CHECK(occurrences(svg, "<circle") == 2);
  CHECK_THAT(svg, Contains("<title>&#60;tip&#62;</title>") && !Contains("nan") && !Contains("inf"));
}

TEST_CASE("Plots with nothing, or one value, still have axes") {
  const std::string svg =
      GENERATE(Plot{"t", {"x"}, {"y"}}.svg(), Plot{"t", {"x"}, {"y"}, {{"s", {{5, 0}}}}}.svg(),
               BarPlot{"t", "x", {"part"}, {{"bar", {0}}}}.svg());
  CHECK_THAT(svg, Contains(">x</text>") && !Contains("nan") && !Contains("inf"));
}

}  // namespace
}  // namespace mxhw::support
