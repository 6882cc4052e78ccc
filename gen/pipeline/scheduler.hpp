// Places the pipeline registers at the cheapest cuts that given delays allow.
#pragma once

#include "gen/pipeline/min_cut.hpp"
#include "gen/pipeline/schedule.hpp"

namespace mxhw::gen {

// A delay for each slot.
using Periods = std::vector<double>;

// The least value that passes, given one that does.
double bisect(double enough, const std::function<bool(double)>& passes);

// For one place of the accumulators' loop.
class Scheduler {
 public:
  Scheduler(const Circuit& circuit, int loop_start);

  int loop_end() const { return loop_end_; }
  Periods alike(double period) const;
  // Whether every wire, placed as early as it can be, is early enough.
  bool fits(const Periods& periods) const;
  double shortest_period() const;

  // Takes the cuts in turn. Each is the cheapest that fills no slot past its period and leaves the rest
  // feasible.
  Schedule place(const Periods& periods);
  // Of the last placing.
  std::int64_t flip_flops() const { return flip_flops_; }
  const Periods& delays() const { return delays_; }

 private:
  struct Charge {
    int from;
    int to;
    std::int64_t bits;
  };

  std::pair<int, int> allowed_slots(const Wire& wire) const;
  std::vector<int> latest_slots(const Periods& periods) const;
  void fill_slot(int at, double period, const std::vector<int>& latest);
  std::vector<Charge> charge_for_registers(MinCut& cut, const std::vector<int>& node) const;

  const Circuit& circuit_;
  int loop_start_;
  int loop_end_;
  int last_slot_;
  std::vector<int> order_;  // the live wires
  std::vector<int> slot_;
  std::int64_t flip_flops_ = 0;
  Periods delays_;
};

}  // namespace mxhw::gen
