// What an expression reads, and how long each read takes to reach its result.
#pragma once

#include "gen/pipeline/target.hpp"

namespace mxhw::gen {

struct Read {
  int wire = 0;
  int lsb = 0;
  int width = 0;
  double delay = 0;
  int loads = 1;  // the gates that each bit drives
};

std::vector<Read> reads_of(const Expr& x, const DelayModel& delays);

}  // namespace mxhw::gen
