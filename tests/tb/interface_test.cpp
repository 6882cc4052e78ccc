// The new interfaces at the pins of the cycle-level model, which co-simulation holds equal to the RTL.
#include <bit>
#include <mxhw/cycle.hpp>

#include "tests/catch.hpp"

using namespace mxhw;

namespace {

int beats_in_a_thousand_clocks(const std::string& options) {
  CycleModel tile(Unit::array,
                  parse_config("--rows 4 --cols 4 --block-size 1 --acc exact --scale-bits 4 " + options));
  tile.set("in_valid", 1);
  tile.set("out_ready", 1);
  int beats = 0;
  for (int clock = 0; clock < 1000; ++clock, tile.tick()) {
    tile.set("in_last", beats % 16 == 15);
    beats += static_cast<int>(tile.get("in_ready"));
  }
  return beats;
}

}  // namespace

TEST_CASE("A double-buffered tile loses no clock on runs as long as its drain") {
  CHECK(beats_in_a_thousand_clocks("") == 520);  // 32 runs of 16 + 15 clocks, and 8 beats
  CHECK(beats_in_a_thousand_clocks("--double-buffer") == 1000);
  // A registered handshake is not ready on the first clock. One stage has a skid buffer, and eight have
  // credits.
  CHECK(beats_in_a_thousand_clocks("--double-buffer --handshake registered") == 999);
  CHECK(beats_in_a_thousand_clocks("--double-buffer --handshake registered --stages 8") == 999);
}

TEST_CASE("The format ports choose what the same bits mean") {
  CycleModel mac(Unit::mac,
                 parse_config("--format mxfp4+mxfp8+mxint8 --block-size 1 --acc exact --double-rate"));
  for (const char* port : {"in_valid", "in_last", "out_ready"}) mac.set(port, 1);
  for (const char* port : {"a_scale", "b_scale", "a_second_scale"}) mac.set(port, 127);
  mac.set("b_second_scale", 130);
  mac.set("a_elems", 0x45);  // 3 and then 2; 3.25; 69/64
  mac.set("b_elems", 0x32);  // 1 and then 1.5; 0.625; 50/64
  const auto product = [&](int a, int b) {
    mac.set("a_format", a);
    mac.set("b_format", b);
    mac.tick();
    return std::bit_cast<float>(static_cast<std::uint32_t>(mac.get("out_data")));
  };
  CHECK(product(0, 0) == 3 * 1 + 2 * 1.5 * 8);
  CHECK(product(0, 1) == 3 * 0.625);
  CHECK(product(1, 0) == 3.25);
  CHECK(product(2, 3) == 69.0 * 50 / 4096);
}
