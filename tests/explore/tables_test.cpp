#include <algorithm>
#include <array>
#include <functional>

#include "explore/tables/fixed_table.hpp"
#include "explore/tables/tuning.hpp"
#include "tests/catch.hpp"

using namespace mxhw;
using namespace mxhw::explore;
using Catch::Contains;

namespace {

// The table, if its designs had these areas. The delay of the nth, from 1, is n nanoseconds.
Report tabulated(const std::string& name, const std::function<double(const Config&)>& area,
                 const std::string& library = "any", Mapping mapping = Mapping::area) {
  const FixedTable table(name);
  Report report{{library, "", ""}, {}};
  for (const Point& point : table.points(mapping)) {
    point.validate();
    synth::Figures& figures = report.results.emplace_back(Result{{point}}).figures;
    figures.timed_area = figures.area = area(point.config);
    figures.abc_delay_ns = figures.path.delay_ns = static_cast<double>(report.results.size());
  }
  table.tabulate(report);
  return report;
}

double thousand(const Config& /*config*/) { return 1000; }

double derived(const Report& report, std::size_t row, const std::string& key) {
  return std::get<double>(report.results.at(row).derived.at(key));
}

}  // namespace

TEST_CASE("Every fixed table has possible designs, and a row for each") {
  const std::string name = GENERATE(from_range(FixedTable::names()));
  const Report report = tabulated(name, thousand);
  CHECK(report.rows.size() == report.results.size());
  CHECK(report.rows.size() >= 4);
}

TEST_CASE("A ratio is to the row that differs only by the labels given") {
  const auto area = [](const Config& tile) {
    return tile.acc == Accumulator::exact ? 30.0 + 80 * tile.rows * tile.cols : 100.0 * tile.rows * tile.cols;
  };
  const Report tiles = tabulated("tiles", area);
  CHECK(derived(tiles, 4, "ratio_to_fp32") == Approx(350.0 / 400));
  CHECK(derived(tiles, 7, "ratio_to_fp32") == Approx(1310.0 / 1600));
  CHECK(derived(tiles, 4, "ratio_to_flat") == 1);
  CHECK_FALSE(tiles.results[7].derived.contains("ratio_to_flat"));
  CHECK(tabulated("break-even", area).notes.at(0) ==
        "Exact, 4-bit scales: first smaller than FP32 at 1 by 2.");
  CHECK(derived(tabulated("pipelines", thousand), 8, "speedup") == Approx(8.0 / 9));
}

TEST_CASE("Quoted figures stand only beside ours on the same library and mapping") {
  const Report same = tabulated("peer", thousand, "sg13g2_stdcell_typ_1p20V_25C");
  CHECK(derived(same, 1, "area_ratio") == Approx(1000.0 / 124193));
  CHECK(derived(same, 1, "delay_ratio") == Approx(2 / 7.5));
  const Report other = tabulated("peer", thousand);
  CHECK(other.results[1].derived.empty());
  CHECK_THAT(other.terminal(), Contains("left out here"));
  CHECK_THROWS_WITH(FixedTable("peer").points(Mapping::timing), Contains("--mapping area"));
}

TEST_CASE("Tiles are compared over the same number of products") {
  const Report report = tabulated("scale-tiles", thousand, "any", Mapping::timing);
  // Rows 3 and 8 have 2 ports, and 10 and 14 stages, so 128 + 17 and 256 + 21 clocks.
  CHECK(derived(report, 2, "area_times_us") == Approx(3 * 145));
  CHECK(report.notes.at(1) ==
        "With exact sums and blocks of 32 against 16, MXFP4 takes 0.500 of NVFP4's area for a product, "
        "0.38 of its delay and 0.196 of its area times time.");
  CHECK_THAT(report.terminal(), Contains("gated clocks") && !Contains("the last two"));
  // 512 products on each of 24 clocks in 24 + 15, in a nanosecond and a thousandth of a square millimetre.
  CHECK(derived(tabulated("options", thousand), 0, "gigaproducts_per_mm2_at_24") == Approx(512e3 * 24 / 39));
}

TEST_CASE("A run's clocks include its latency and drain") {
  CHECK(clocks_per_run(parse_config("--rows 1 --cols 1")) == 129);
  CHECK(clocks_per_run(parse_config("--rows 4 --cols 4 --stages 3 --ports 2")) == 128 + 3 + 7);
  CHECK(clocks_per_run(parse_config("--rows 4 --cols 4 --stages 5 --interleave 4")) == 128 + 16 + 1);
}

TEST_CASE("The search follows a ridge on which stages and interleaving pay only together") {
  const auto cost = [](const Config& config) {
    const double period = std::max(24.0 / config.stages, 12.0 / config.interleave) + 1;
    return period * (11 + 2 * config.stages + config.interleave) * (1 + std::abs(config.ports - 2));
  };
  const Config found = cheapest_setting(parse_config("--stages 2"), cost);
  CHECK(std::array{found.stages, found.interleave, found.ports} == std::array{12, 6, 2});  // 3 * 41
}
