// What the stimulus is sure to hold.
#include "tb/stimulus.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <set>

#include "tb/suite.hpp"
#include "tests/catch.hpp"

using namespace mxhw;
using namespace mxhw::tb;

namespace {

std::set<std::uint64_t> values_of(const Beats& beats, const Field& port) {
  std::set<std::uint64_t> seen;
  for (std::size_t i = 0; i < beats.size(); ++i) seen.insert(port.get(beats[i]));
  return seen;
}

}  // namespace

TEST_CASE("A stimulus that is called exhaustive holds every input") {
  const Case tested = parse_case("dot --block-size 1 --format mxfp6_e2m3 --format-b mxfp4");
  REQUIRE(is_exhaustive(tested.unit, tested.config, 64));
  CHECK_FALSE(is_exhaustive(tested.unit, tested.config, 63));
  const Beats beats = make_vectors(tested.unit, tested.config, 1, 64).inputs;
  std::set<std::pair<Word, Word>> seen;
  for (std::size_t i = 0; i < beats.size(); ++i) seen.emplace(beats[i][0], beats[i][1]);
  CHECK(seen.size() == 64 * 16);
}

TEST_CASE("Each lane of a dequant gets every code at every scale") {
  const Case tested = parse_case("dequant --block-size 3");
  const Layout layout(tested.unit, tested.config);
  const Beats beats = make_vectors(tested.unit, tested.config, 1, 2100).inputs;
  std::set<std::array<std::uint64_t, 3>> seen;
  for (std::size_t i = 0; i < beats.size(); ++i) {
    for (const int lane : {0, 1, 2}) {
      seen.insert({static_cast<std::uint64_t>(lane), layout.field("in_elems").get(beats[i], lane),
                   layout.field("in_scale").get(beats[i])});
    }
  }
  CHECK(seen.size() == 3 * 16 * 256);
}

TEST_CASE("A long stimulus comes in small batches") {
  const Case tested =
      parse_case(GENERATE("mac --max-blocks 8", "mac --acc exact --max-blocks 8", "dequant --format mxfp8"));
  const Stimulus stimulus = standard_stimulus(tested.unit, tested.config, 1, 1'000'000'000);
  Beats beats(Layout(tested.unit, tested.config).input_beat_words);
  for (int batch = 0; batch < 20; ++batch, beats.clear()) {
    REQUIRE(stimulus(beats));
    CHECK(beats.size() < 1000);
  }
}

TEST_CASE("A MAC gets every byte on both scale ports") {
  const Case tested =
      parse_case(GENERATE("mac --format nvfp4 --block-size 2", "mac --format nvfp4_e5m3 --block-size 2",
                          "mac --block-size 2 --scale-mantissa 4 --scale-nan"));
  const Beats beats = make_vectors(tested.unit, tested.config, 1, 20000).inputs;
  for (const char* port : {"a_scale", "b_scale"})
    CHECK(values_of(beats, Layout(tested.unit, tested.config).field(port)).size() == 256);
}

TEST_CASE("An infinity meets NVFP4's scale of zero") {
  const Case tested = parse_case("mac --format nvfp4 --format-b mxfp8_e5m2 --block-size 1");
  const Layout layout(tested.unit, tested.config);
  const Beats beats = make_vectors(tested.unit, tested.config, 1, 1).inputs;
  int met = 0;
  for (std::size_t i = 0; i < beats.size(); ++i) {
    const auto magnitude = [&](const char* port) { return layout.field(port).get(beats[i]) & 0x7F; };
    met += magnitude("a_scale") == 0 && magnitude("a_elems") == 7 && magnitude("b_elems") == 0x7C ? 1 : 0;
  }
  CHECK(met > 0);
}

TEST_CASE("A quant gets every tie between two of NVFP4's scales, and its neighbours") {
  const Case tested = parse_case("quant --format nvfp4 --block-size 1 --in-type fp32");
  const Beats beats = make_vectors(tested.unit, tested.config, 1, 400).inputs;
  const auto seen = values_of(beats, Layout(tested.unit, tested.config).field("in_data"));
  // The last tie, 464, is with the scale that would follow 448.
  for (int byte = 0; byte <= 0x7E; ++byte) {
    const int binade = std::max(byte / 8, 1);
    const auto tie = static_cast<float>(6 * std::ldexp(byte - 8 * (binade - 1) + 0.5, binade - 10));
    for (const int offset : {-1, 0, 1}) {
      const Word bits = std::bit_cast<Word>(tie) + offset;
      CAPTURE(byte, offset);
      CHECK(seen.count(bits) + seen.count(bits | 0x80000000) > 0);
    }
  }
}

TEST_CASE("A quant is made to give every field, and both clamps") {
  const Case tested = parse_case("quant --scale-mantissa 4 --block-size 2");
  const Layout layout(tested.unit, tested.config);
  const Beats results = make_vectors(tested.unit, tested.config, 1, 20000).outputs;
  CHECK(values_of(results, layout.field("out_scale")).size() == 256);
  CHECK(values_of(results, layout.field("out_flags")) ==
        std::set<std::uint64_t>{0, flag_nan, flag_clamped_up, flag_clamped_down});
}

TEST_CASE("The lowest bit of an exact sum, which only two fractions reach, stands alone in a result") {
  const Case tested = parse_case("mac --scale-mantissa 4 --acc exact --block-size 2");
  const Layout layout(tested.unit, tested.config);
  const Vectors vectors = make_vectors(tested.unit, tested.config, 1, 10000);
  int alone = 0;
  for (std::size_t i = 0, result = 0; i < vectors.inputs.size(); ++i) {
    const Word* beat = vectors.inputs[i];
    if (layout.in_last.get(beat) == 0) continue;
    const auto bases = static_cast<int>(layout.field("a_base").get(beat) + layout.field("b_base").get(beat));
    const auto sum =
        std::bit_cast<float>(static_cast<Word>(layout.field("out_data").get(vectors.outputs[result++])));
    // Half times half, under a sixteenth of each base.
    alone += std::abs(sum) == std::ldexp(1.0, bases - 2 * 127 - 2 - 8) ? 1 : 0;
  }
  CHECK(alone > 0);
}
