// The stages, interleaving and ports at which a tile's area times the time of a run is least.
#pragma once

#include <functional>
#include <vector>

#include "explore/result.hpp"

namespace mxhw::explore {

// Clocks from the first beat of a run of the usual length to its last result, shared among the runs that are
// interleaved.
double clocks_per_run(const Config& tile);
double area_times_us(const Config& tile, const synth::Figures& figures);

// Mapped for timing, the setting to use. Mapped for area, the one to search from.
Config with_known_setting(const Config& tile);

// Walks from `start` until no neighbouring setting costs less.
Config cheapest_setting(Config start, const std::function<double(const Config&)>& cost);

// Searches for each tile's setting. One that borrows takes that of the first tile with its accumulator.
void tune(std::vector<Point>& tiles, const std::vector<bool>& borrows, const Flow& flow, int jobs);

}  // namespace mxhw::explore
