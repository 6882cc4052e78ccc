// Fixed tables of matrix-multiply tiles, by accumulator and by kind of scale.
#pragma once

#include <functional>

#include "explore/report.hpp"

namespace mxhw::explore {

// At 1 stage and 1 port, 2 by 2 and 4 by 4, each measured both flat and by module.
Report tile_area_table(const Flow& flow, const Study& study, int jobs);

// The exact tile's area over the FP32 one's, as the tile grows.
Report break_even_table(const Flow& flow, const Study& study, int jobs);

// Area times the time of a run, with each 4 by 4 tile at its own best stages, interleaving and ports.
Report area_time_table(const Flow& flow, const Study& study, int jobs);

// The same for each kind of scale, over the same number of products.
Report scale_tile_table(const Flow& flow, const Study& study, int jobs);

// Clocks from a run's first beat to its last result, shared among the runs that are interleaved.
double clocks_per_run(const Config& tile, int blocks);

// Walks from `start` through stages, interleaving and ports until no neighbouring setting costs less.
Config cheapest_setting(Config start, const std::function<double(const Config&)>& cost);

}  // namespace mxhw::explore
