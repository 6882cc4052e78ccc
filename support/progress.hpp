#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>

namespace mxhw::support {

// Progress and time left, on standard error: a bar on a terminal, erased at the end, and otherwise a line
// every ten seconds, even while nothing advances. Work that ends quickly shows nothing. Safe from several
// threads.
class Progress {
 public:
  Progress(std::string label, std::uint64_t total);
  ~Progress();

  void advance(std::uint64_t amount = 1);

  // Says what is being done now, for work whose items are long.
  void begin_step(std::string step);

  // Prints a line on standard error without tearing the bar.
  void note(const std::string& line);

 private:
  using Clock = std::chrono::steady_clock;

  void show(Clock::time_point now);
  void erase_bar();
  void tick();

  const std::string label_;
  const std::uint64_t total_;
  const bool on_terminal_;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
  std::uint64_t done_ = 0;
  bool bar_visible_ = false;
  std::string step_;
  bool is_over_ = false;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::thread ticker_;
};

}  // namespace mxhw::support
