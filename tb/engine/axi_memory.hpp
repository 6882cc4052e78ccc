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

class AxiMemory {
 public:
  // Without stalls it answers on the clock after a request. With them it waits at random, and mixes the words
  // of different IDs.
  AxiMemory(const Layout& layout, Setup& setup, bool stalls, std::uint64_t seed);

  void drive(Word* inputs);
  // Before the clock's edge. Throws Mismatch for a broken rule, or a byte written outside the output.
  void sample(const Word* inputs, const Word* outputs);
  bool is_quiet() const {
    return reads_.empty() && addresses_.empty() && words_.empty() && responses_.empty();
  }

 private:
  struct Burst {
    std::uint64_t id, address, words;
  };

  Burst burst_on(const Channel& channel, const Word* outputs) const;
  bool answers(std::uint64_t address) const;
  bool waits() { return patience_ > 0 && random_.percent(patience_); }
  void offer_word(Word* inputs);
  void write_word();

  Setup& setup_;
  bool stalls_;
  Random random_;
  int patience_ = 0;  // the chance of each wait, in percent
  Channel ar_, r_, aw_, w_, b_;
  std::uint64_t word_bytes_;
  std::deque<Burst> reads_, addresses_;
  std::deque<Words> words_;  // the outputs, when a word to write was taken
  std::deque<bool> responses_;
  std::optional<std::size_t> offered_read_;
  bool offers_response_ = false;
};

}  // namespace mxhw::tb
