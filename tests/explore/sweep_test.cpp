#include <cmath>
#include <mxhw/cycle.hpp>

#include "explore/sweep/axes.hpp"
#include "explore/sweep/sweep_table.hpp"
#include "explore/tables/scale_table.hpp"
#include "tests/catch.hpp"

using namespace mxhw;
using namespace mxhw::explore;
using Catch::Contains;
using synth::throughput;
using Words = std::vector<std::string>;

namespace {

Result mac(const std::string& options, double area, double delay_ns = 1) {
  return {
      {.point = {Unit::mac, parse_config(options)}, .figures = {.area = area, .path = {delay_ns, "", ""}}}};
}

}  // namespace

TEST_CASE("Lists and ranges") {
  CHECK(parse_values("scale-bits", "5,2..4, 8") == Words{"5", "2", "3", "4", "8"});
  CHECK(parse_values("scale-bits", "2-4") == Words{"2", "3", "4"});
  CHECK(parse_values("block-size", "8..70:x2") == Words{"8", "16", "32", "64"});
  CHECK(parse_values("clock-mhz", "62.5,100..350:100") == Words{"62.5", "100", "200", "300"});
  CHECK(parse_values("rounding", "ties-even,ties-away") == Words{"ties-even", "ties-away"});
  for (const char* bad :
       {"", ",", "4..", "..4", "5..4", "1..2..3", "1.5..3", "1..4:0", "1..4:x1", "0..4:x2", "9", "four"}) {
    CAPTURE(bad);
    CHECK_THROWS_WITH(parse_values("scale-bits", bad), Contains("--scale-bits"));
  }
  CHECK_THROWS_WITH(parse_values("clock-mhz", "1..2000000000"), Contains("over 10000"));
}

TEST_CASE("A sweep file reads the same however it was typed or saved") {
  const std::string text =
      GENERATE("scale-bits = 3,4\nacc = exact\nscale-nan = true\n",
               "\xEF\xBB\xBF# note\r\n\r\n--scale-bits 3..4 # two\r\n--acc=exact\r\n--scale-nan",
               "scale_bits: [3, 4]\racc: \"exact\"\r\tscale-nan\r",
               "Scale-Bits = 3\u20134\nACC\u00a0=\u00a0\u201cExact\u201d\nscale-nan = True\n",
               "scale-bits,3,4\r\n,,\r\nacc,exact,\r\nscale-nan,TRUE,\r\n",
               "scale-bits;3;4\n;;\nacc;exact;\nscale-nan;;\n",
               "\"scale-bits = 3,4\"\n\"acc\"\t\"exact\"\t\nscale-nan = TRUE\n");
  CHECK(read_sweep_text(text, "f") ==
        Space{{"", {{"scale-bits", {"3", "4"}}, {"acc", {"exact"}}, {"scale-nan", {"true"}}}}});
}

TEST_CASE("Sections share what stands before the first, and NVFP4 has its own block size") {
  const Space space = read_sweep_text(
      "acc = exact\n[ MX, narrow ] # two\nscale-bits = 4, 5\n[NV]\nformat-b = nvfp4\n"
      "acc = fp32\n[Wide]\nformat = nvfp4\nblock-size = 32\n",
      "f");
  std::vector<Result> results;
  Words arguments;
  for (const Request& request : expand(Unit::mac, space)) {
    results.push_back({failure(request, ""), request.label});
    arguments.push_back(request.point.arguments());
  }
  CHECK(arguments == Words{"mac --scale-bits 4 --acc exact", "mac --scale-bits 5 --acc exact",
                           "mac --format-b nvfp4", "mac --format nvfp4 --block-size 32 --acc exact"});
  CHECK(results[2].point.config.block_size == 16);
  CHECK(point_names(results) == Words{"MX, narrow, scale-bits 4", "MX, narrow, scale-bits 5", "NV", "Wide"});
  for (const char* bad : {"[", "[]", "[a", "[a] b", "[a]\n[a]"})
    CHECK_THROWS_WITH(read_sweep_text(bad, "f"), Contains("f, line"));
}

TEST_CASE("A section may start from a preset, which any line overrides") {
  Words arguments;
  const Space space =
      read_sweep_text("stages = 3\n[A]\npreset = mac_nvfp4_exact_stages4\nacc = fp32, exact\n[B]\n", "f");
  for (const Request& request : expand(Unit::mac, space)) arguments.push_back(request.point.arguments());
  CHECK(arguments == Words{"mac --format nvfp4 --stages 3", "mac --format nvfp4 --acc exact --stages 3",
                           "mac --stages 3"});
  CHECK_THROWS_WITH(read_sweep_text("preset = best", "f"), Contains("line 1: unknown --preset 'best'"));
}

TEST_CASE("Every design of the study can be built and evaluated") {
  for (const Request& request : expand(Unit::array, read_sweep_file("explore/studies/scales.txt"))) {
    CAPTURE(request.label);
    CHECK(arithmetic_of(request.point).has_value());
  }
}

TEST_CASE("Designs that give the same results have one arithmetic") {
  const auto of = [](const char* options) { return arithmetic_of({Unit::array, parse_config(options)}); };
  CHECK(of("--stages 4 --rows 3 --ports 2 --interleave 2 --max-blocks 7 --anchor bottom --scale-nan") ==
        of(""));
  CHECK(of("--scale-bits 4 --scale-adapter widen --scale-bits-b 4") == of("--scale-bits 4"));
  CHECK(of("--scale-mantissa 4 --scale-rule even") == of("--scale-mantissa 4"));
  CHECK(of("--scale-mantissa 4 --scale-rule rceil") != of("--scale-mantissa 4"));
  CHECK(of("--scale-mantissa 4 --scale-mantissa-b 0 --scale-rule even") !=
        of("--scale-mantissa 4 --scale-mantissa-b 0"));
  CHECK(of("--format nvfp4 --block-size 32") == "--format nvfp4 --block-size 32");
  CHECK(of("--scale-bits 4 --scale-nan") == "--format mxfp4 --scale-bits 4 --scale-nan");
  CHECK_FALSE(of("--scale-bits 4 --scale-adapter narrow").has_value());
}

TEST_CASE("A tile is as busy as the cycle model finds it") {
  const Config config = parse_config(GENERATE("--rows 1 --cols 1", "--rows 3 --cols 2 --stages 5",
                                              "--rows 4 --cols 2 --ports 2 --interleave 3 --stages 4"));
  constexpr int blocks = 5;
  CycleModel tile(Unit::array, config);
  tile.set("in_valid", 1);
  tile.set("out_ready", 1);
  const int run = blocks * config.interleave;
  int clocks = 0;
  for (int beats = 0; beats < 10 * run || tile.get("in_ready") == 0; ++clocks) {
    tile.set("in_last", beats % run == run - 1);
    beats += static_cast<int>(tile.get("in_ready"));
    tile.tick();
  }
  CHECK(throughput({Unit::array, config}, blocks * 32).busy == Approx(10.0 * run / clocks));
}

TEST_CASE("A tile's work and bandwidth, by hand") {
  // 8 beats of 2 + 3 blocks of 16 * 4 + 8 bits, and 6 results of 4 bytes, in 8 + 5 clocks.
  const auto rate = throughput({Unit::array, parse_config("--format nvfp4 --rows 2 --cols 3")}, 128);
  CHECK(rate.operations == Approx(2.0 * 128 * 6 / 13));
  CHECK(rate.bytes == Approx((8 * 5 * 9 + 6 * 4) / 13.0));
  CHECK(throughput({Unit::array, parse_config("--acc exact --max-blocks 5")}, 4096).busy == Approx(5.0 / 8));
}

TEST_CASE("A design with a list of formats works and loses in one mode, the first") {
  const auto mac_of = [](const std::string& options) {
    return Point{Unit::mac, parse_config("--acc exact " + options)};
  };
  const Point wide = mac_of("--format mxfp8+mxfp4 --double-rate");
  CHECK(wide.mode() == "mxfp8_e4m3");
  CHECK(throughput(wide, 4096).operations == 64);
  CHECK(throughput(wide, 4096).bytes == throughput(mac_of("--format mxfp8"), 4096).bytes);
  CHECK(arithmetic_of(wide) == "--format mxfp8_e4m3 --acc exact");

  const Point narrow = mac_of("--format mxfp4+mxfp8 --double-rate");
  CHECK(narrow.mode() == "mxfp4");
  CHECK(throughput(narrow, 4096).operations == 128);
  CHECK(arithmetic_of(narrow) == "--format mxfp4 --acc exact");

  const Point mixed = mac_of("--format mxfp4+mxfp8 --format-b mxfp8+mxfp4 --double-rate");
  CHECK(mixed.mode() == "mxfp4 by mxfp8_e4m3");
  CHECK(throughput(mixed, 4096).operations == 64);
  CHECK(arithmetic_of(mixed) == "--format mxfp4 --format-b mxfp8_e4m3 --acc exact");
  CHECK(mac_of("--format-b mxfp8").mode().empty());
}

TEST_CASE("A section's label may be a spreadsheet's cell") {
  CHECK(read_sweep_text("\"[A, B]\",,\r\nscale-nan,FALSE,\r\n", "f") ==
        Space{{"A, B", {{"scale-nan", {"false"}}}}});
}

TEST_CASE("A bad sweep file is refused with its line") {
  CHECK_THROWS_WITH(read_sweep_text("clock-mhz;62,5;100", "f"), Contains("decimal mark"));
  CHECK_THROWS_WITH(read_sweep_text("max-blocks = 1,024", "f"), Contains("1,024 without"));
  CHECK_THROWS_WITH(read_sweep_text("acc = exact\r\nbits = 4", "f"),
                    Contains("f, line 2: unknown option --bits"));
  CHECK_THROWS_WITH(read_sweep_text("acc = exact\nacc = fp32", "f"),
                    Contains("line 2: acc was given before"));
  CHECK_THROWS_WITH(read_sweep_text(std::string("a\0c\0c\0", 6), "f"), Contains("UTF-16"));
  CHECK_THROWS_WITH(read_sweep_text("# nothing", "f"), Contains("sets no option"));
}

TEST_CASE("The last option varies fastest") {
  Words names;
  for (const Request& request :
       expand(Unit::mac, Axes{{"acc", {"fp32", "exact"}}, {"scale-bits", {"5", "4"}}})) {
    names.push_back(request.point.name());
  }
  CHECK(names == Words{"mac_mxfp4_s5_fp32", "mac_mxfp4_s5_exact", "mac_mxfp4_s4_fp32", "mac_mxfp4_s4_exact"});
}

TEST_CASE("Points with many options still get names of their own that the generator takes") {
  const std::string many =
      "--format mxfp6_e2m3 --format-b mxfp6_e3m2 --block-size 1 --scale-bits 3 "
      "--scale-bits-b 2 --scale-nan --max-blocks 179 --scale-adapter narrow --stages ";
  CHECK(mac(many + "2", 0).point.design().name != mac(many + "3", 0).point.design().name);
}

TEST_CASE("The Pareto front leaves out failed and beaten points") {
  std::vector<Result> results = {mac("", 30, 1), mac("", 10, 5), mac("", 20, 5), mac("", 10, 6),
                                 mac("", 0, 0)};
  results.back().error = "failed";
  CHECK(pareto_front(results) == std::vector<const Result*>{&results[1], &results[0]});
}

TEST_CASE("The table sets like against like, and best against best") {
  std::vector<Result> results = {mac("--scale-bits 4", 101), mac("", 100, 10),
                                 mac("--acc exact --scale-bits 4", 90, 5), mac("--acc exact", 300),
                                 mac("--acc truncate", 50)};
  for (Result& result : results) result.noise["area"] = {result.figures.area, result.figures.area + 2};
  const Report report = scale_table({}, results);
  CHECK(std::get<bool>(report.results[0].derived.at("ratio_to_8_bits_within_noise")));
  CHECK_FALSE(std::get<bool>(report.results[2].derived.at("ratio_to_8_bits_within_noise")));
  CHECK(std::get<double>(report.results[2].derived.at("ratio_to_8_bits")) == Approx(0.3));
  CHECK_THAT(
      report.terminal(),
      Contains("no difference") &&
          Contains("mac exact at 4 scale bits is 0.900 of the area and 0.50 of the delay of mac fp32 at 8"));
}

TEST_CASE("Storage is 132 bits a block with 4-bit scales, unless E8M0 is what is stored") {
  CHECK(storage_bits(mac("--scale-bits 4", 0).point) == 132);
  CHECK(storage_bits(mac("--scale-bits 4 --scale-adapter widen", 0).point) == 132);
  CHECK(storage_bits(mac("--scale-bits 4 --scale-adapter narrow", 0).point) == 136);
  CHECK(storage_bits(mac("--format mxfp8", 0).point) == 264);
}
