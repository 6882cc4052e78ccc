// Times pairs of routines, and prints their rates and ratios as Markdown tables.
#pragma once

#include <ctime>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace mxhw::bench {

struct Contender {
  std::string name;
  std::function<void()> work;
};

// A row may be timed many times. Its best rate counts, and a peer's best beside any row.
class Table {
 public:
  // Only the rows whose names contain `wanted` are measured.
  explicit Table(std::string wanted) : wanted_(std::move(wanted)) {}

  bool wants(const std::string& name) const { return name.find(wanted_) != std::string::npos; }

  void start_section(std::string title, clockid_t clock = CLOCK_THREAD_CPUTIME_ID);

  // Each side's work covers this many elements.
  void compare(std::size_t elements, const Contender& ours, const Contender& peer);

  void print() const;

 private:
  using Peer = std::pair<std::string, std::size_t>;  // its name and elements

  struct Row {
    std::string section;
    std::string name;
    Peer peer;
    double rate = 0;
  };

  double seconds() const;
  double time_of(const Contender& contender, int repeats) const;
  double best_of_a_turn(const Contender& contender) const;

  std::string wanted_;
  std::string section_;
  clockid_t clock_ = CLOCK_THREAD_CPUTIME_ID;
  std::vector<Row> rows_;
  std::map<Peer, double> peer_rates_;
};

}  // namespace mxhw::bench
