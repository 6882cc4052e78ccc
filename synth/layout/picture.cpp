#include "synth/layout/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <sstream>
#include <vector>

#include "support/html.hpp"

namespace mxhw::synth {
namespace {

// In the picture's units, of which a pixel has two.
constexpr int die_width = 1400;
constexpr int legend_height = 110;
constexpr int pin_side = 6;

struct Kind {
  const char* name;
  const char* legend;
  const char* colour;
};

constexpr std::array kinds{Kind{"logic", "Logic", "#c3cbd4"}, Kind{"register", "Flip-flops", "#2a6fbb"},
                           Kind{"clock", "Clock tree", "#e4572e"}, Kind{"power", "Power straps", "#d9a400"},
                           Kind{"pin", "Pins", "#1b1b1b"}};

struct Box {
  long top, bottom, left, right;
};

// Neighbours in a row become one rectangle.
std::string path_of(std::vector<Box> boxes) {
  std::ranges::sort(boxes, {}, [](const Box& box) { return std::array{box.top, box.bottom, box.left}; });
  std::string path;
  for (auto box = boxes.begin(); box != boxes.end();) {
    Box run = *box;
    for (; box != boxes.end() && box->top == run.top && box->bottom == run.bottom && box->left <= run.right;
         ++box)
      run.right = std::max(run.right, box->right);
    path += fmt::format("M{} {}H{}V{}H{}z", run.left, run.top, run.right, run.bottom, run.left);
  }
  return path;
}

}  // namespace

std::string layout_picture(const std::string& places, const std::string& caption) {
  std::istringstream words(places);
  std::string kind;
  std::array<double, 4> die{};
  words >> kind >> die[0] >> die[1] >> die[2] >> die[3];
  const auto scaled = [&](double length) { return std::lround(length * die_width / die[2]); };
  const long height = scaled(die[3]);
  std::map<std::string, std::vector<Box>> boxes;
  for (std::array<double, 4> box{}; words >> kind >> box[0] >> box[1] >> box[2] >> box[3];) {
    const long margin = kind == "pin" ? pin_side / 2 : 0;
    boxes[kind].push_back({height - scaled(box[3]) - margin, height - scaled(box[1]) + margin,
                           scaled(box[0]) - margin, scaled(box[2]) + margin});
  }
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{2}" font-family="sans-serif" font-size="24">)"
      "\n<title>{4}</title>\n"
      R"(<rect width="{0}" height="{1}" fill="#fff"/><rect width="{0}" height="{3}" fill="none" stroke="#1b1b1b"/>)"
      "\n<text x=\"10\" y=\"{5}\">{4}</text>\n",
      die_width, height + legend_height, die_width / 2, height, support::escape_html(caption), height + 40);
  int left = 10;
  for (const auto& [name, legend, colour] : kinds) {
    svg += fmt::format(R"(<path fill="{}" d="{}M{} {}h22v22h-22z"/><text x="{}" y="{}">{}</text>)"
                       "\n",
                       colour, path_of(boxes[name]), left, height + 66, left + 32, height + 86, legend);
    left += die_width / static_cast<int>(kinds.size());
  }
  return svg + "</svg>\n";
}

}  // namespace mxhw::synth
