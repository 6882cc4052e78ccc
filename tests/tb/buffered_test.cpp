// The checker without its check of latency, on a unit behind a skid buffer.
#include <deque>

#include "tb/suite.hpp"
#include "tests/catch.hpp"

using namespace mxhw;
using namespace mxhw::tb;

namespace {

// What happens at one chosen result.
enum class Slip { none, loses, repeats, reorders, hangs };

// Two registers of results after the model, so that out_ready reaches no output through logic.
class SkidDevice : public Device {
 public:
  SkidDevice(const Case& built, Slip slip, int slips_at)
      : layout_(built.unit, built.config),
        core_(built.unit, built.config),
        core_outputs_(layout_.output_words),
        slip_(slip),
        results_before_slip_(slips_at) {}

  void settle(const Word* inputs, Word* outputs) override {
    if (layout_.is_in_reset(inputs)) held_.clear();
    is_taken_ = layout_.out_ready.get(inputs) != 0;
    const bool is_hung = slip_ == Slip::hangs && results_before_slip_ <= 0;
    Words core_inputs(inputs, inputs + layout_.input_words);
    layout_.out_ready.set(core_inputs.data(), has_room());
    if (is_hung) layout_.in_valid.set(core_inputs.data(), 0);
    core_.settle(core_inputs.data(), core_outputs_.data());

    std::ranges::copy(held_.empty() ? core_outputs_ : held_.front(), outputs);
    layout_.in_ready.set(outputs, !is_hung && layout_.in_ready.get(core_outputs_.data()) != 0);
    layout_.out_valid.set(outputs, !held_.empty());
  }

  void raise_clock() override {
    const bool arrives = has_room() && layout_.out_valid.get(core_outputs_.data()) != 0;
    if (is_taken_ && !held_.empty()) held_.pop_front();
    if (arrives) hold(core_outputs_);
    core_.raise_clock();
  }

  int results = 0;

 private:
  bool has_room() const { return held_.size() < 2; }

  void hold(const Words& result) {
    ++results;
    const Slip slip = --results_before_slip_ == 0 ? slip_ : Slip::none;
    if (slip == Slip::loses) return;
    if (slip == Slip::reorders) {
      overtaken_ = result;
      return;
    }
    held_.insert(held_.end(), slip == Slip::repeats ? 2 : 1, result);
    if (!overtaken_.empty()) held_.push_back(overtaken_);
    overtaken_.clear();
  }

  Layout layout_;
  ModelDevice core_;
  Words core_outputs_, overtaken_;
  std::deque<Words> held_;
  bool is_taken_ = false;
  Slip slip_;
  int results_before_slip_;
};

Result play(SkidDevice& device, const Case& tested, Timing timing) {
  return Bench(device, tested.unit, tested.config, 1, Pace::stress, timing)
      .run(standard_stimulus(tested.unit, tested.config, 1, 2000));
}

std::string with_slip(const Case& tested, Slip slip, int slips_at) {
  SkidDevice device(tested, slip, slips_at);
  return play(device, tested, Timing::any).mismatch;
}

}  // namespace

TEST_CASE("A buffered unit passes unless it loses, repeats or reorders a beat") {
  const Case tested =
      parse_case(GENERATE("dot --block-size 4 --stages 2", "mac --block-size 4 --scale-bits 4",
                          "array --block-size 4 --acc truncate"));
  SkidDevice sound(tested, Slip::none, 0);
  const Result result = play(sound, tested, Timing::any);
  CHECK_THAT(result.mismatch, Catch::Equals(""));
  CHECK(result.counts.stalls > 100);
  CHECK(result.counts.resets > 3);

  SkidDevice late(tested, Slip::none, 0);
  CHECK_THAT(play(late, tested, Timing::specified).mismatch, Catch::Contains("at the stated latency"));

  const int near_end = sound.results - 10;
  for (const Slip slip : {Slip::loses, Slip::repeats, Slip::reorders})
    CHECK_THAT(with_slip(tested, slip, near_end),
               Catch::Contains("differs from the model") || Catch::Contains("no result is owed"));
  CHECK_THAT(with_slip(tested, Slip::loses, sound.results), Catch::Contains("owed, and not offered"));
  CHECK_THAT(with_slip(tested, Slip::repeats, sound.results), Catch::Contains("no result is owed"));
  CHECK_THAT(with_slip(tested, Slip::hangs, near_end), Catch::Contains("in_ready has been low"));
}
