#include "support/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

namespace mxhw::support {
namespace {

constexpr std::chrono::milliseconds bar_interval{100};
constexpr std::chrono::milliseconds tick_interval{1000};
constexpr std::chrono::milliseconds line_interval{10'000};
constexpr int bar_width = 24;
constexpr const char* erase_line = "\r\033[K";

std::string duration_text(long seconds) {
  if (seconds < 60) return fmt::format("{} s", seconds);
  if (seconds < 3600) return fmt::format("{} min {} s", seconds / 60, seconds % 60);
  return fmt::format("{} h {} min", seconds / 3600, seconds / 60 % 60);
}

}  // namespace

Progress::Progress(std::string label, std::uint64_t total)
    : label_(std::move(label)), total_(total), on_terminal_(::isatty(STDERR_FILENO) != 0) {
  // The first item may take minutes.
  if (on_terminal_) std::fputs(fmt::format("{} [{:.<{}}]", label_, "", bar_width).c_str(), stderr);
  bar_visible_ = on_terminal_;
  ticker_ = std::thread(&Progress::tick, this);
}

Progress::~Progress() {
  {
    const std::lock_guard lock(mutex_);
    is_over_ = true;
  }
  ended_.notify_one();
  ticker_.join();
  erase_bar();
}

void Progress::tick() {
  const auto interval = on_terminal_ ? tick_interval : line_interval;
  std::unique_lock lock(mutex_);
  while (!ended_.wait_for(lock, tick_interval, [this] { return is_over_; })) {
    if (const Clock::time_point now = Clock::now(); now - last_shown_ >= interval) show(now);
  }
}

void Progress::begin_step(std::string step) {
  const std::lock_guard lock(mutex_);
  step_ = std::move(step);
}

void Progress::advance(std::uint64_t amount) {
  const std::lock_guard lock(mutex_);
  done_ = std::min(total_, done_ + amount);
  const Clock::time_point now = Clock::now();
  if (done_ > 0 && now - last_shown_ >= (on_terminal_ ? bar_interval : line_interval)) show(now);
}

void Progress::note(const std::string& line) {
  const std::lock_guard lock(mutex_);
  const bool had_bar = bar_visible_;
  erase_bar();
  std::fputs((line + '\n').c_str(), stderr);
  if (had_bar && done_ > 0) show(Clock::now());
}

void Progress::show(Clock::time_point now) {
  const double fraction = done_ == 0 ? 0 : static_cast<double>(done_) / static_cast<double>(total_);
  const double seconds = std::chrono::duration<double>(now - start_).count();
  std::string status = done_ == 0 ? duration_text(std::lround(seconds)) + " so far"
                                  : fmt::format("{}%, {} left", static_cast<int>(100 * fraction),
                                                duration_text(std::lround(seconds * (1 / fraction - 1))));
  if (!step_.empty()) status += ", " + step_;
  const std::string bar(static_cast<std::size_t>(fraction * bar_width), '#');
  const std::string text = on_terminal_
                               ? fmt::format("{}{} [{:.<{}}] {}", erase_line, label_, bar, bar_width, status)
                               : fmt::format("{}: {}\n", label_, status);
  std::fputs(text.c_str(), stderr);
  bar_visible_ = on_terminal_;
  last_shown_ = now;
}

void Progress::erase_bar() {
  if (std::exchange(bar_visible_, false)) std::fputs(erase_line, stderr);
}

}  // namespace mxhw::support
