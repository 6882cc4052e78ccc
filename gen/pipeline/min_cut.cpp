#include "gen/pipeline/min_cut.hpp"

#include <algorithm>

namespace mxhw::gen {

int MinCut::add_node() {
  leaving_.emplace_back();
  return static_cast<int>(leaving_.size()) - 1;
}

void MinCut::add_edge(int from, int to, std::int64_t capacity) {
  leaving_[from].push_back(static_cast<int>(edges_.size()));
  edges_.push_back({to, capacity});
  leaving_[to].push_back(static_cast<int>(edges_.size()));
  edges_.push_back({from, 0});
}

bool MinCut::find_depths() {
  depth_.assign(leaving_.size(), -1);
  depth_[source] = 0;
  std::vector<int> queue{source};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    for (const int index : leaving_[queue[i]]) {
      const Edge& edge = edges_[index];
      if (edge.spare == 0 || depth_[edge.to] >= 0) continue;
      depth_[edge.to] = depth_[queue[i]] + 1;
      queue.push_back(edge.to);
    }
  }
  return depth_[sink] >= 0;
}

std::int64_t MinCut::push(int node, std::int64_t limit) {
  if (node == sink) return limit;
  for (std::size_t& i = tried_[node]; i < leaving_[node].size(); ++i) {
    const int index = leaving_[node][i];
    Edge& edge = edges_[index];
    if (edge.spare == 0 || depth_[edge.to] != depth_[node] + 1) continue;
    const std::int64_t pushed = push(edge.to, std::min(limit, edge.spare));
    if (pushed == 0) continue;
    edge.spare -= pushed;
    edges_[index ^ 1].spare += pushed;
    return pushed;
  }
  return 0;
}

void MinCut::solve() {
  while (find_depths()) {
    tried_.assign(leaving_.size(), 0);
    while (push(source, uncuttable) > 0) {
    }
  }
}

}  // namespace mxhw::gen
