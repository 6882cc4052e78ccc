#include "table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace mxhw::bench {

double Table::seconds() const {
  timespec now{};
  clock_gettime(clock_, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

double Table::time_of(const Contender& contender, int repeats) const {
  const double start = seconds();
  for (int i = 0; i < repeats; ++i) contender.work();
  return (seconds() - start) / repeats;
}

// AVX-512 lowers a Xeon's clock, and it stays low under any vector code that follows. So each turn starts
// with a scalar pause, or ggml would run at our clock rather than its own.
double Table::best_of_a_turn(const Contender& contender) const {
  const double start = seconds() + 0.005;
  while (seconds() < start) continue;
  const double end = start + 0.015;
  const int repeats = 1 + static_cast<int>(5e-4 / time_of(contender, 1));
  double best = time_of(contender, repeats);
  while (seconds() < end) best = std::min(best, time_of(contender, repeats));
  return best;
}

void Table::start_section(std::string title, clockid_t clock) {
  section_ = std::move(title);
  clock_ = clock;
}

void Table::compare(std::size_t elements, const Contender& ours, const Contender& peer) {
  if (!wants(ours.name)) return;
  const auto is_this = [&](const Row& row) { return row.section == section_ && row.name == ours.name; };
  auto row = std::find_if(rows_.begin(), rows_.end(), is_this);
  if (row == rows_.end()) row = rows_.insert(row, {section_, ours.name, {peer.name, elements}});

  const double millions = 1e-6 * static_cast<double>(elements);
  row->rate = std::max(row->rate, millions / best_of_a_turn(ours));
  peer_rates_[row->peer] = std::max(peer_rates_[row->peer], millions / best_of_a_turn(peer));
}

void Table::print() const {
  std::string section;
  for (const Row& row : rows_) {
    if (std::exchange(section, row.section) != row.section) {
      fmt::print("\n| {:<48} | M/s    | Against      | M/s    | Ratio  |\n", section);
      fmt::print("|{:-<50}|-------:|--------------|-------:|-------:|\n", "");
    }
    const double peer_rate = peer_rates_.at(row.peer);
    fmt::print("| {:<48} | {:>6.0f} | {:<12} | {:>6.0f} | {:>6.3g} |\n", row.name, row.rate, row.peer.first,
               peer_rate, row.rate / peer_rate);
  }
  std::fflush(stdout);
}

}  // namespace mxhw::bench
