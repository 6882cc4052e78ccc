// SVG plots. Each result is a whole .svg file, and can also stand inline in a page. All labels stay text.
#pragma once

#include <string>
#include <vector>

namespace mxhw::support {

struct Point {
  double x = 0;
  double y = 0;
  std::string tooltip{};  // may have several lines
  std::string label{};    // written beside it
};

enum class Style {
  line,     // points joined in order
  scatter,  // points alone
  faint,    // grey points, for those that matter less
  guide,    // a dashed grey line without points, such as a limit or a Pareto front
};

struct Series {
  std::string name;  // in the legend, unless empty
  std::vector<Point> points{};
  Style style = Style::line;
};

struct Axis {
  std::string label;
  bool logarithmic = false;  // ticks at powers of two
  bool from_zero = false;
  bool whole_numbers = false;  // no tick between them
};

struct Plot {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series{};
  double height = 240;  // of the area between the axes

  // Points that are not finite, or not positive on a logarithmic axis, leave a gap.
  std::string svg() const;
};

struct Bar {
  std::string label;
  std::vector<double> values;  // one for each part
  std::string tooltip{};       // shown under the part's own name and value
};

// Horizontal bars, each a stack of the same parts.
struct BarPlot {
  std::string title;
  std::string value_label;
  std::vector<std::string> parts;
  std::vector<Bar> bars{};

  std::string svg() const;
};

}  // namespace mxhw::support
