// The cycle-level model against the handshake's rules and values worked out by hand, with no RTL.
#include <deque>
#include <utility>

#include "model/spec/unit_info.hpp"
#include "tests/catch.hpp"
#include "tests/model/data.hpp"

using namespace mxhw;
using namespace mxhw::test;

namespace {

using Pins = std::vector<std::pair<const char*, std::uint64_t>>;
using Values = std::vector<std::uint64_t>;

// MXFP4 codes.
constexpr std::uint64_t one = 2, two = 4, three = 5, minus_one = 10;

void drive(CycleModel& unit, const Pins& pins) {
  for (const auto& [name, value] : pins) unit.set(name, value);
}

CycleModel started(Unit unit, const std::string& options) {
  CycleModel model(unit, parse_config(options));
  drive(model, {{"in_valid", 1}, {"out_ready", 1}});
  return model;
}

void beat(CycleModel& unit, const Pins& pins) {
  drive(unit, pins);
  unit.tick();
}

Values read(const CycleModel& unit, const std::vector<const char*>& names) {
  Values values;
  for (const char* name : names) values.push_back(unit.get(name));
  return values;
}

// What an array of one port puts out until `out_last`, with no further input.
Floats drained(CycleModel& array) {
  array.set("in_valid", 0);
  Floats results;
  for (bool is_last = false; !is_last; array.tick()) {
    REQUIRE(array.get("out_valid") == 1);
    results.push_back(from_bits(array.get("out_data")));
    is_last = array.get("out_last") != 0;
    REQUIRE(array.get("in_ready") == is_last);
  }
  CHECK(array.get("out_valid") == 0);
  return results;
}

}  // namespace

TEST_CASE("every unit answers exactly --stages edges after a beat") {
  const Unit unit = GENERATE(from_range(detail::units_without_bus()));
  const int stages = GENERATE(1, 2, 7);
  CycleModel model = started(unit, "--rows 1 --cols 1 --stages " + std::to_string(stages));
  if (unit == Unit::scale_span || unit == Unit::mac || unit == Unit::array) model.set("in_last", 1);
  for (int edge = 0; edge < 2 * stages + 2; ++edge) {
    CAPTURE(unit_name(unit), stages, edge);
    REQUIRE(read(model, {"in_ready", "out_valid"}) == Values{1, edge == stages});
    model.tick();
    model.set("in_valid", 0);
  }
}

TEST_CASE("under stalls on both sides, each run is answered once and in order") {
  const int stages = GENERATE(1, 3);
  CycleModel mac = started(Unit::mac, "--block-size 1 --stages " + std::to_string(stages));
  drive(mac, {{"a_elems", one}, {"b_elems", one}, {"b_scale", 127}});
  Random random(20);
  std::deque<std::pair<int, int>> awaited;  // a run's sum, and the count of moves at which it is due
  int sum = 0, moves = 0, answered = 0;
  for (int edge = 0; edge < 2000; ++edge, mac.tick()) {
    const int power = random.between(0, 9);
    const bool valid = !random.one_in(3), last = random.one_in(3), ready = !random.one_in(3);
    drive(mac, {{"in_valid", valid}, {"in_last", last}, {"out_ready", ready}, {"a_scale", 127 + power}});

    const bool is_due = !awaited.empty() && awaited.front().second == moves;
    const bool moving = ready || !is_due;
    REQUIRE(read(mac, {"out_valid", "in_ready"}) == Values{is_due, moving});
    if (is_due) REQUIRE(from_bits(mac.get("out_data")) == awaited.front().first);
    if (!moving) continue;
    if (is_due) awaited.pop_front();
    answered += is_due ? 1 : 0;
    if (valid) sum += 1 << power;
    if (valid && last) awaited.emplace_back(std::exchange(sum, 0), moves + stages);
    ++moves;
  }
  CHECK(answered > 300);
}

TEST_CASE("a reset acts without a clock, and drops results and the run in progress") {
  CycleModel mac = started(Unit::mac, "--block-size 1 --stages 2 --acc exact");
  beat(mac, {{"a_elems", three}, {"a_scale", 127}, {"b_elems", two}, {"b_scale", 127}, {"in_last", 1}});
  beat(mac, {{"in_last", 0}});
  REQUIRE(mac.get("out_valid") == 1);
  mac.set("rst_n", 0);
  CHECK(mac.get("out_valid") == 0);
  mac.tick();
  beat(mac, {{"rst_n", 1}, {"a_elems", minus_one}, {"in_last", 1}});
  CHECK(mac.get("out_valid") == 0);
  mac.tick();
  CHECK(read(mac, {"out_valid", "out_data"}) == Values{1, bits_of(-2.0F)});
}

TEST_CASE("with no stages, outputs follow inputs at once") {
  CycleModel pack(Unit::scale_pack, parse_config("--scale-bits 4 --stages 0"));
  drive(pack, {{"in_code", 125}, {"base", 120}});
  CHECK(read(pack, {"out_scale", "out_flags"}) == Values{5, 0});
  pack.set("base", 126);
  CHECK(read(pack, {"out_scale", "out_flags"}) == Values{0, flag_clamped_up});
  pack.set("in_zero", 1);
  CHECK(read(pack, {"out_scale", "out_flags"}) == Values{0, 0});
  CHECK_THROWS_WITH(pack.get("out_valid"), Catch::Contains("no port 'out_valid'"));
}

TEST_CASE("scale-span answers once for each tensor") {
  CycleModel span = started(Unit::scale_span, "--scale-bits 2");
  const std::vector<const char*> outputs{"out_valid", "out_lo", "out_hi", "out_b_min", "out_base"};
  beat(span, {{"in_code", 120}});
  beat(span, {{"in_code", 255}});
  beat(span, {{"in_code", 0}, {"in_zero", 1}});
  CHECK(span.get("out_valid") == 0);
  beat(span, {{"in_code", 128}, {"in_zero", 0}, {"in_last", 1}});
  CHECK(read(span, outputs) == Values{1, 120, 128, 4, 125});
  beat(span, {{"in_code", 7}});
  CHECK(read(span, outputs) == Values{1, 7, 7, 1, 7});
}

TEST_CASE("element i is at bits [i*w +: w] of quant, dequant and dot") {
  // 2.5 and -0.5 are the E2M3 codes 0x1A and 0x28 under the scale 2^-1.
  const std::string options = "--format mxfp6_e2m3 --block-size 2 --scale-bits 3 ";
  CycleModel quant = started(Unit::quant, options);
  beat(quant, {{"in_data", 0xBF00'4020}, {"base", 124}});
  CHECK(read(quant, {"out_elems", "out_scale", "out_flags"}) == Values{0x28 << 6 | 0x1A, 2, 0});

  for (const auto& [type, expected] :
       Pins{{"--out-type fp32", 0xBF000000'40200000}, {"--out-type bf16", 0xBF00'4020}}) {
    CycleModel dequant = started(Unit::dequant, options + type);
    beat(dequant, {{"in_elems", 0x28 << 6 | 0x1A}, {"in_scale", 2}, {"base", 124}});
    CHECK(dequant.get("out_data") == expected);
  }

  // In units, 40 * 2 - 8 * 12 is -16. The greatest sum, 2 * 60 * 12, needs 12 bits with a sign.
  CycleModel dot = started(Unit::dot, options + "--format-b mxfp4");
  beat(dot, {{"a_elems", 0x28 << 6 | 0x1A}, {"b_elems", 0x72}});
  CHECK(dot.get("out_sum") == 4096 - 16);
}

TEST_CASE("a scale's port carries a field with a fraction, or NVFP4's byte") {
  // 7.5 and 2.5 are 6 and 2 under the scale 1.25: E4M4's 0x24 over the base 125, and E4M3's 0x3A.
  CycleModel quant = started(Unit::quant, "--block-size 2 --scale-mantissa 4");
  beat(quant, {{"in_data", 0x4020'40F0}, {"base", 125}});
  CHECK(read(quant, {"out_elems", "out_scale", "out_flags"}) == Values{0x47, 0x24, 0});
  quant = started(Unit::quant, "--block-size 2 --format nvfp4");
  beat(quant, {{"in_data", 0x4020'40F0}});
  CHECK(read(quant, {"out_elems", "out_scale", "out_flags"}) == Values{0x47, 0x3A, 0});
  CHECK_THROWS_WITH(quant.port("base"), Catch::Contains("no port"));

  CycleModel mac =
      started(Unit::mac, std::string("--block-size 2 --scale-mantissa 4 --format-b nvfp4 --acc ") +
                             GENERATE("fp32", "exact", "truncate"));
  drive(mac, {{"a_elems", 0x47}, {"a_scale", 0x24}, {"a_base", 125}, {"b_elems", 0x47}, {"in_last", 1}});
  beat(mac, {{"b_scale", 0xBA}});  // bit 7 is ignored
  CHECK(from_bits(mac.get("out_data")) == 7.5 * 7.5 + 2.5 * 2.5);
  beat(mac, {{"b_scale", 0x7F}});
  CHECK(mac.get("out_flags") == flag_nan);
}

TEST_CASE("a unit that is saved and restored at every clock is like one that never was") {
  const Unit unit = GENERATE(from_range(detail::units_without_bus()));
  const Config config = parse_config("--block-size 2 --scale-bits 4 --stages 3 --interleave 2");
  CycleModel steady(unit, config), moved(unit, config);
  Random random(21);
  for (int edge = 0; edge < 60; ++edge, steady.tick(), moved.tick()) {
    for (const Port& port : steady.ports()) {
      if (!port.is_input || port.name == "rst_n") continue;
      const int greatest = (1 << std::min(port.width, 16)) - 1;
      const int value = port.name.ends_with("base") ? 120 : random.between(0, greatest);
      steady.set(port.name, value);
      moved.set(port.name, value);
    }
    const std::string saved = moved.save();
    moved = CycleModel(unit, config);
    moved.restore(saved);
    for (const Port& port : steady.ports()) {
      CAPTURE(unit_name(unit), edge, port.name);
      REQUIRE(moved.get(port.name) == steady.get(port.name));
    }
  }
}

TEST_CASE("a saved state that is damaged, or another unit's, is refused") {
  CycleModel mac = started(Unit::mac, "--scale-bits 4");
  std::string saved = mac.save();
  CHECK_THROWS_WITH(started(Unit::mac, "--scale-bits 5").restore(saved), Catch::Contains("another unit"));
  CHECK_THROWS_AS(mac.restore(""), Error);
  saved.back() ^= 1;
  CHECK_THROWS_WITH(mac.restore(saved), Catch::Contains("damaged"));
}

TEST_CASE("a sum wider than 64 bits is read as words") {
  CycleModel dot = started(Unit::dot, "--format mxfp8_e5m2");
  dot.set_item(dot.port("a_elems"), 31, 0x78);  // 2^15, or 2^31 units
  dot.set_item(dot.port("b_elems"), 31, 0xF8);
  dot.tick();
  Words sum(3);
  dot.get_words(dot.port("out_sum"), sum.data());
  CHECK(sum == Words{0, 0xC0000000, 0x3F});  // -2^62 in 70 bits
  CHECK_THROWS_WITH(dot.get("out_sum"), Catch::Contains("wider than 64 bits"));
}

TEST_CASE("an array drains its cells in row-major order, and takes no beat meanwhile") {
  CycleModel array = started(Unit::array, "--block-size 1 --rows 2 --cols 3");
  drive(array, {{"a_elems", minus_one << 4 | one}, {"a_scale", 0x817F}, {"b_scale", 0x7F7F7F}});
  beat(array, {{"b_elems", three << 8 | two << 4 | one}});
  beat(array, {{"b_elems", one}, {"in_last", 1}});
  CHECK(drained(array) == Floats{2, 2, 3, -8, -8, -12});
}

TEST_CASE("interleaved runs take turns, and leave from the one whose turn is next") {
  CycleModel array = started(Unit::array, "--block-size 1 --rows 1 --cols 1 --interleave 3");
  const auto after_beats = [&](int beats) {
    drive(array, {{"in_valid", 1}, {"a_elems", one}, {"b_elems", one}, {"b_scale", 127}});
    for (int i = 0; i < beats; ++i) beat(array, {{"a_scale", 127 + i}, {"in_last", i == beats - 1}});
    return drained(array);
  };
  CHECK(after_beats(6) == Floats{1 + 8, 2 + 16, 4 + 32});
  CHECK(after_beats(4) == Floats{2, 4, 1 + 8});
  CHECK(after_beats(2) == Floats{0, 1, 2});
}

TEST_CASE("a misused port is named") {
  CycleModel mac = started(Unit::mac, "--scale-bits 4");
  const std::size_t elements = mac.port("a_elems");
  CHECK_THROWS_WITH(mac.set("a_scale", 16), "port a_scale takes 4-bit values, not 16");
  CHECK_THROWS_WITH(mac.set("out_data", 0), "port out_data is an output");
  CHECK_THROWS_WITH(mac.set(elements, 0), Catch::StartsWith("port a_elems is wider than 64 bits"));
  CHECK_THROWS_WITH(mac.set_item(elements, 32, 0), "port a_elems has no item 32");
  CHECK_THROWS_WITH(mac.get(mac.ports().size()), Catch::StartsWith("the unit has no port number"));
  CHECK_THROWS_WITH(CycleModel(Unit::mac, parse_config("--stages 0")), Catch::Contains("--stages 1 or more"));

  const std::uint32_t all_ones = 0xFFFFFFFF;
  mac.set_words(mac.port("a_scale"), &all_ones);
  CHECK(mac.get("a_scale") == 15);
}
