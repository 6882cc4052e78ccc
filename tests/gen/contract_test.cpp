// Names, widths and defaults that users' designs rely on.
#include <mxhw/error.hpp>
#include <set>

#include "gen/generate.hpp"
#include "model/spec/options.hpp"
#include "tests/catch.hpp"

using namespace mxhw;
using Catch::Contains;

namespace {

std::string port_list(Unit unit, const char* options) {
  std::set<std::string> sorted;
  for (const Port& port : ports(unit, parse_config(options))) {
    sorted.insert((port.is_input ? "" : "~") + port.name + ":" + std::to_string(port.width));
  }
  std::string list;
  for (const std::string& port : sorted) list += (list.empty() ? "" : " ") + port;
  return list;
}

}  // namespace

TEST_CASE("the ports are those of the manual") {
  CHECK(port_list(Unit::dot, "--stages 0") == "a_elems:128 b_elems:128 ~out_flags:8 ~out_sum:14");
  CHECK(port_list(Unit::dequant, "--stages 0 --scale-bits 4 --out-type bf16") ==
        "base:8 in_elems:128 in_scale:4 ~out_data:512");
  CHECK(port_list(Unit::quant, "--stages 0 --format mxfp6_e2m3 --block-size 7") ==
        "in_data:112 ~out_elems:42 ~out_flags:8 ~out_scale:8");
  CHECK(port_list(Unit::scale_pack, "--stages 0 --scale-bits 5") ==
        "base:8 in_code:8 in_zero:1 ~out_flags:8 ~out_scale:5");
  CHECK(port_list(Unit::scale_unpack, "--stages 0 --scale-bits 5") ==
        "base:8 in_scale:5 ~out_code:8 ~out_flags:8");
  CHECK(port_list(Unit::scale_span, "") ==
        "clk:1 in_code:8 in_last:1 in_valid:1 in_zero:1 out_ready:1 rst_n:1 "
        "~in_ready:1 ~out_b_min:4 ~out_base:8 ~out_hi:8 ~out_lo:8 ~out_valid:1");
  CHECK(port_list(Unit::mac, "--scale-bits 4 --format-b mxfp8 --scale-bits-b 8") ==
        "a_base:8 a_elems:128 a_scale:4 b_elems:256 b_scale:8 clk:1 in_last:1 in_valid:1 out_ready:1 rst_n:1 "
        "~in_ready:1 ~out_data:32 ~out_flags:8 ~out_valid:1");
  CHECK(port_list(Unit::array, "--rows 2 --cols 3 --ports 2") ==
        "a_elems:256 a_scale:16 b_elems:384 b_scale:24 clk:1 in_last:1 in_valid:1 out_ready:1 rst_n:1 "
        "~in_ready:1 ~out_data:64 ~out_flags:16 ~out_last:1 ~out_valid:1");
}

TEST_CASE("out_sum is as wide as the greatest block sum needs") {
  CHECK(dot_sum_bits(parse_config("")) == 14);                     // 32 * 12^2 = 4,608
  CHECK(dot_sum_bits(parse_config("--block-size 7")) == 11);       // 1,008
  CHECK(dot_sum_bits(parse_config("--format mxint8")) == 21);      // 32 * 128^2 = 2^19
  CHECK(dot_sum_bits(parse_config("--format mxfp8_e5m2")) == 70);  // 32 * (1.75 * 2^31)^2
}

TEST_CASE("the defaults, and B following A") {
  const Config config = parse_config(
      "--format mxfp4 --block-size 32 --scale-bits 8 --scale-rule floor --rounding ties-even --overflow "
      "saturate "
      "--anchor top --acc fp32 --max-blocks 1024 --stages 1 --in-type bf16 --out-type fp32");
  for (const Unit unit : units()) CHECK(detail::option_string(unit, config).empty());
  const Config b = parse_config("--format mxfp8 --scale-bits=5").operand_b();
  CHECK((b.format == mxfp8_e4m3 && b.scale_bits == 5));
}

TEST_CASE("a preset stands for its options, which the others override") {
  const Config config = parse_config("--rows 1 --preset tile-mxfp4 --clock-gating=FALSE");
  CHECK((config.rows == 1 && config.cols == 4 && config.scale_bits == 4 && !config.clock_gating));
  CHECK_THROWS_WITH(parse_config("--preset none"), Contains("tile-mxfp4"));
}

TEST_CASE("a design's header names options that give the same Verilog") {
  const Config config = parse_config(
      "--format mxfp6_e3m2 --format-b mxfp4 --block-size 4 --scale-bits 4 --scale-bits-b 8 --scale-nan "
      "--scale-rule rceil --rounding ties-zero --anchor bottom --in-type fp32 --out-type bf16 --acc exact "
      "--max-blocks 9 --stages 3 --rows 3 --cols 2 --ports 2 --bus-bits 64");
  for (const Unit unit : units()) {
    const gen::Design design = gen::generate(unit, config, "mine");
    const gen::Design again = gen::generate(unit, parse_config(detail::option_string(unit, config)), "mine");
    REQUIRE(design.sources.size() == again.sources.size());
    CHECK(design.sources.back().name == "mine");
    for (std::size_t i = 0; i < design.sources.size(); ++i) {
      CHECK(design.sources[i].text == again.sources[i].text);
      CHECK(design.sources[i].name.starts_with("mine"));
    }
  }
}

TEST_CASE("a name that would not be a plain module name is refused") {
  for (const char* name :
       {"", "4bit", "a b", "x;endmodule", "module", "logic", "clk", "out_sum", "caf\xc3\xa9"}) {
    CHECK_THROWS_WITH(gen::generate(Unit::dot, {}, name), Contains("--name"));
  }
  CHECK_THROWS_WITH(gen::generate(Unit::dot, {}, std::string(65, 'a')), Contains("longer than 64"));
}

TEST_CASE("an impossible unit is refused by its option's name") {
  CHECK_THROWS_WITH(validate(Unit::mac, parse_config("--stages 0")), Contains("--stages"));
  CHECK_THROWS_WITH(validate(Unit::array, parse_config("--ports 3")), Contains("--ports"));
  CHECK_THROWS_WITH(validate(Unit::array, parse_config("--acc exact --interleave 2")),
                    Contains("--interleave"));
  CHECK_THROWS_WITH(validate(Unit::dequant, parse_config("--scale-adapter narrow")),
                    Contains("--scale-adapter"));
  CHECK_THROWS_WITH(parse_config("--block-size 257"), Contains("--block-size"));
}
