// A memory on the engine's AXI4 port, which also watches the master keep AXI's rules.
#pragma once

#include <deque>
#include <optional>

#include "tb/engine/setup.hpp"
#include "tb/pins.hpp"
#include "tb/random.hpp"

namespace mxhw::tb {

// One of AXI's five channels, by the prefix of its ports.
class Channel {
 public:
  Channel(const Layout& layout, const std::string& prefix);

  Field signal(const std::string& name) const { return layout_.field(prefix_ + name); }
  // Of a channel that the design drives. Throws Mismatch if what it offered on the last clock has changed.
  bool is_taken(const Word* inputs, const Word* outputs);

  const Field valid, ready;

 private:
  const Layout& layout_;
  std::string prefix_;
  std::vector<Field> signals_;  // all but ready
  Words offered_;
};

// How memory, and the host, treat the engine.
struct BusPace {
  std::uint64_t latency = 0;  // clocks before an answer, beyond the first
  bool stalls = false;        // at random; and at times it takes no write while a word that was read waits
  std::uint64_t write_delay = 0;  // more clocks before a write takes effect. It needs `stalls`.
};

class AxiMemory {
 public:
  AxiMemory(const Layout& layout, BenchMemory& memory, std::uint64_t seed);

  void drive(Word* inputs);
  // Before the clock's edge. Throws Mismatch for a broken rule, or a byte written outside the output.
  void sample(const Word* inputs, const Word* outputs);
  bool is_quiet() const {
    return reads_.empty() && addresses_.empty() && words_.empty() && responses_.empty();
  }

  BenchMemory* contents;
  BusPace pace;
  std::vector<BusRequest> requests;

 private:
  struct Pending {
    std::uint64_t address = 0, words = 0;
    std::uint64_t due = 0;  // the clock
    bool is_good = true;
    std::vector<std::pair<std::uint64_t, std::uint8_t>> written = {};
  };

  Pending burst_on(const Channel& channel, const Word* outputs);
  bool waits() { return pace.stalls && patience_ > 0 && random_.percent(patience_); }
  void offer_word(Word* inputs);
  void write_word();

  Random random_;
  int patience_ = 0;  // the chance of each wait, in percent
  bool is_serial_ = false;
  Channel ar_, r_, aw_, w_, b_;
  Field read_data_, read_response_, read_last_, write_data_, write_strobes_, write_last_;
  std::uint64_t word_bytes_;
  std::vector<std::uint8_t> word_;
  std::uint64_t clock_ = 0;
  std::deque<Pending> reads_, addresses_, responses_;
  std::deque<Words> words_;  // the outputs, when a word to write was taken
  bool offers_word_ = false, offers_response_ = false;
};

}  // namespace mxhw::tb
