// The least-capacity cut of a directed graph, by Dinic's algorithm.
#pragma once

#include <cstdint>
#include <vector>

namespace mxhw::gen {

class MinCut {
 public:
  static constexpr int source = 0;
  static constexpr int sink = 1;
  static constexpr std::int64_t uncuttable = std::int64_t{1} << 50;

  int add_node();
  void add_edge(int from, int to, std::int64_t capacity);
  void solve();
  bool is_on_source_side(int node) const { return depth_[node] >= 0; }

 private:
  struct Edge {
    int to;
    std::int64_t spare;
  };

  bool find_depths();
  std::int64_t push(int node, std::int64_t limit);

  std::vector<Edge> edges_;  // each beside its reverse
  std::vector<std::vector<int>> leaving_{2};
  std::vector<int> depth_;
  std::vector<std::size_t> tried_;
};

}  // namespace mxhw::gen
