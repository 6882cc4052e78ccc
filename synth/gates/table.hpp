// A liberty file's look-up table, over a transition time and a load.
#pragma once

#include <vector>

namespace mxhw::synth::gates {

// Bilinear, and continued straight past its edges, as timing analysers read it.
class Table {
 public:
  struct Reading {
    float value = 0;
    float by_slew = 0;  // the slopes there
    float by_load = 0;
  };

  Table() = default;
  // A row of values for each slew. An axis may have a single point.
  Table(std::vector<float> slews, std::vector<float> loads, std::vector<float> values);

  bool empty() const { return values_.empty(); }
  // An empty table reads 0.
  Reading at(float slew, float load) const;
  float operator()(float slew, float load) const { return at(slew, load).value; }

  // Keeps the greater of the two at each of its points.
  void raise_to(const Table& other);

 private:
  std::vector<float> slews_, loads_, values_;
};

}  // namespace mxhw::synth::gates
