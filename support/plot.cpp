#include "support/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>

#include "support/html.hpp"
#include "support/table.hpp"

namespace mxhw::support {
namespace {

constexpr double page_width = 600;
constexpr double margin = 20;
constexpr double letter_width = 6.8;  // a generous mean, at 12 px
constexpr double line_height = 18;
constexpr std::string_view guide_stroke = R"(stroke="#7b8794" stroke-width="1.5" stroke-dasharray="5 4")";

// Okabe and Ito's colours, which colour-blind readers can tell apart, and three more.
std::string_view colour(std::size_t index) {
  constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                               "#56b4e9", "#3e4c59", "#882255", "#999933"};
  return palette[index % palette.size()];
}

double text_width(std::string_view text) { return letter_width * static_cast<double>(text.size()); }

std::string text(double x, double y, std::string_view anchor, std::string_view words,
                 std::string_view attributes = "") {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\" {}>{}</text>\n", x, y, anchor,
                     attributes, escape_html(words));
}

std::string grid_line(double x1, double y1, double x2, double y2) {
  return fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"#e1e5e9\"/>\n", x1, y1, x2, y2);
}

std::string tick_label(double value) {
  const bool is_large = std::abs(value) >= 1e3 && std::abs(value) < 1e15;
  return is_large ? grouped(std::llround(value)) : fmt::format("{:g}", value);
}

// Maps values to pixels, over a range that is widened to round ticks.
class Scale {
 public:
  Scale(const Axis& axis, std::vector<double> values) : logarithmic_(axis.logarithmic) {
    if (axis.from_zero && !logarithmic_) values.push_back(0);
    if (values.empty()) values.push_back(1);
    const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
    low_ = linear(*least);
    high_ = linear(*greatest);
    if (low_ == high_) high_ += std::max(1.0, std::abs(high_) / 10);
    step_ = round_step((high_ - low_) / (logarithmic_ ? 10 : 8));
    if (logarithmic_ || axis.whole_numbers) step_ = std::max(step_, 1.0);
    low_ = std::floor(low_ / step_) * step_;
    high_ = std::ceil(high_ / step_) * step_;
  }

  void place(double low_pixel, double high_pixel) {
    low_pixel_ = low_pixel;
    high_pixel_ = high_pixel;
  }

  double pixel(double value) const {
    return std::lerp(low_pixel_, high_pixel_, (linear(value) - low_) / (high_ - low_));
  }

  std::vector<double> ticks() const {
    std::vector<double> values;
    for (auto i = std::llround(low_ / step_); i <= std::llround(high_ / step_); ++i) {
      const double position = static_cast<double>(i) * step_;
      values.push_back(logarithmic_ ? std::exp2(position) : position);
    }
    return values;
  }

  double label_width() const {
    double widest = 0;
    for (const double tick : ticks()) widest = std::max(widest, text_width(tick_label(tick)));
    return widest;
  }

 private:
  static double round_step(double least) {
    const double decade = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
      if (factor * decade >= least) return factor * decade;
    }
    return 10 * decade;
  }

  double linear(double value) const { return logarithmic_ ? std::log2(value) : value; }

  bool logarithmic_;
  double low_ = 0, high_ = 1, step_ = 1;
  double low_pixel_ = 0, high_pixel_ = 1;
};

// Draws the grid between `top` and `bottom`, and below it the ticks and the label.
std::string horizontal_axis(const Scale& scale, std::string_view label, double top, double bottom) {
  const std::vector<double> ticks = scale.ticks();
  const double left = scale.pixel(ticks.front());
  const double right = scale.pixel(ticks.back());
  const bool is_crowded = scale.label_width() + 6 > scale.pixel(ticks[1]) - left;
  std::string out;
  for (std::size_t i = 0; i < ticks.size(); ++i) {
    const double x = scale.pixel(ticks[i]);
    out += grid_line(x, top, x, bottom);
    if (!is_crowded || i % 2 == 0) out += text(x, bottom + line_height, "middle", tick_label(ticks[i]));
  }
  return out + text((left + right) / 2, bottom + 2 * line_height + 2, "middle", label);
}

std::string vertical_axis(const Scale& scale, std::string_view label, double left, double right) {
  const std::vector<double> ticks = scale.ticks();
  std::string out;
  for (const double tick : ticks) {
    const double y = scale.pixel(tick);
    out += grid_line(left, y, right, y) + text(left - 8, y + 4, "end", tick_label(tick));
  }
  const double middle = (scale.pixel(ticks.front()) + scale.pixel(ticks.back())) / 2;
  return out + text(-middle, margin, "middle", label, "transform=\"rotate(-90)\"");
}

// The title and the legend, which wraps to as many lines as it needs.
class Heading {
 public:
  explicit Heading(std::string_view title)
      : title_(title), svg_(text(margin / 2, 22, "start", title, R"(font-size="15" font-weight="600")")) {}

  void add_key(std::string_view name, std::string_view stroke) {
    if (name.empty()) return;
    const double width = 36 + text_width(name);
    if (x_ + width > page_width) {
      x_ = margin / 2;
      y_ += line_height;
    }
    svg_ += fmt::format("<path d=\"M{:.1f} {:.1f}h14\" {}/>", x_, y_ - 4, stroke);
    svg_ += text(x_ + 20, y_, "start", name, "class=\"key\"");
    x_ += width;
  }

  double bottom() const { return y_ + line_height; }

  std::string document(std::string_view body, double axis_y) const {
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
        "role=\"img\" aria-label=\"{2}\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#1f2933\">\n"
        "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{3}{4}</svg>\n",
        page_width, axis_y + 2 * line_height + 10, escape_html(title_), svg_, body);
  }

 private:
  std::string_view title_;
  std::string svg_;
  double x_ = page_width;  // the first key starts a line
  double y_ = 26;
};

std::string swatch(std::string_view paint) { return fmt::format(R"(stroke="{}" stroke-width="8")", paint); }

std::string_view next_paint(const Series& series, std::size_t& colours_used) {
  return series.style == Style::faint ? "#9aa5b1" : colour(colours_used++);
}

bool is_shown(const Point& point) { return !std::isnan(point.x); }

std::string draw_line(const Series& series, const Scale& x, const Scale& y, std::string_view stroke) {
  std::string path;
  char step = 'M';
  for (const Point& point : series.points) {
    if (is_shown(point)) path += fmt::format("{}{:.1f} {:.1f}", step, x.pixel(point.x), y.pixel(point.y));
    step = is_shown(point) ? 'L' : 'M';
  }
  return fmt::format("<path d=\"{}\" fill=\"none\" {}/>\n", path, stroke);
}

std::string draw_series(const Series& series, const Scale& x, const Scale& y, std::string_view paint) {
  std::string out;
  if (series.style == Style::line) {
    out = draw_line(series, x, y, fmt::format(R"(stroke="{}" stroke-width="2")", paint));
  }
  for (const Point& point : series.points) {
    if (!is_shown(point)) continue;
    const std::string tooltip =
        point.tooltip.empty() ? fmt::format("{:g}, {:g}", point.x, point.y) : point.tooltip;
    out += fmt::format(
        "<circle class=\"mark\" cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" "
        "fill=\"{}\"><title>{}</title></circle>\n",
        x.pixel(point.x), y.pixel(point.y), series.points.size() > 60 ? 3 : 4, paint, escape_html(tooltip));
  }
  return out;
}

struct Box {
  double left, top, right, bottom;

  double area() const { return (right - left) * (bottom - top); }
  double shared_with(const Box& other) const {
    return std::max(0.0, std::min(right, other.right) - std::max(left, other.left)) *
           std::max(0.0, std::min(bottom, other.bottom) - std::max(top, other.top));
  }
};

// The nearest place round the point that covers the least of what is taken, and how much that is.
std::pair<Box, double> place_label(double x, double y, double width, const std::vector<Box>& taken,
                                   const Box& frame) {
  Box best{};
  double least = HUGE_VAL;
  for (const double down : {0, -9, 9, -16, 16, -24, 24}) {
    for (const double left : {x + 8, x - 8 - width}) {
      const Box box{left, y + down - 6, left + width, y + down + 6};
      double covered = box.area() - box.shared_with(frame);
      for (const Box& other : taken) covered += box.shared_with(other);
      if (covered < least - 1) std::tie(least, best) = std::pair(covered, box);
    }
  }
  return {best, least};
}

std::string draw_labels(const std::vector<Series>& all, const Scale& x, const Scale& y, const Box& frame) {
  std::vector<std::pair<const Point*, Style>> labelled;
  std::vector<Box> taken;
  for (const Series& series : all) {
    for (const Point& point : series.points) {
      if (!is_shown(point)) continue;
      taken.push_back(
          {x.pixel(point.x) - 5, y.pixel(point.y) - 5, x.pixel(point.x) + 5, y.pixel(point.y) + 5});
      if (!point.label.empty()) labelled.emplace_back(&point, series.style);
    }
  }
  std::string out;
  for (const auto& [point, style] : labelled) {
    const auto [box, covered] =
        place_label(x.pixel(point->x), y.pixel(point->y), text_width(point->label), taken, frame);
    // In a crowd, a label that is not right beside its point would seem to name another.
    const bool is_beside = covered < 1 && std::abs(box.top + 6 - y.pixel(point->y)) < 10;
    if (style == Style::faint && !is_beside) continue;
    const bool is_right = box.left > x.pixel(point->x);
    out += text(is_right ? box.left : box.right, box.bottom - 2, is_right ? "start" : "end", point->label,
                R"(font-size="11" stroke="#fff" stroke-width="3" paint-order="stroke")");
    taken.push_back(box);
  }
  return out;
}

bool can_show(const Axis& axis, double value) {
  return std::isfinite(value) && (!axis.logarithmic || value > 0);
}

std::vector<double> coordinates(const std::vector<Series>& all, double Point::*coordinate) {
  std::vector<double> values;
  for (const Series& series : all) {
    for (const Point& point : series.points) {
      if (is_shown(point)) values.push_back(point.*coordinate);
    }
  }
  return values;
}

}  // namespace

std::string Plot::svg() const {
  std::vector<Series> shown = series;
  Heading heading(title);
  std::size_t colours = 0;
  for (Series& one : shown) {
    for (Point& point : one.points) {
      if (!can_show(x, point.x) || !can_show(y, point.y)) point.x = std::nan("");
    }
    heading.add_key(one.name,
                    one.style == Style::guide ? std::string(guide_stroke) : swatch(next_paint(one, colours)));
  }

  Scale across(x, coordinates(shown, &Point::x));
  Scale up(y, coordinates(shown, &Point::y));
  const double left = 2 * margin + up.label_width();
  const double right = page_width - std::max(margin, across.label_width() / 2);
  const double top = heading.bottom();
  const double bottom = top + height;
  across.place(left, right);
  up.place(bottom, top);

  std::string body = horizontal_axis(across, x.label, top, bottom) + vertical_axis(up, y.label, left, right);
  std::string marks;  // drawn last, so that no guide hides one from the pointer
  colours = 0;
  for (const Series& one : shown) {
    if (one.style == Style::guide) {
      body += draw_line(one, across, up, guide_stroke);
    } else {
      marks += draw_series(one, across, up, next_paint(one, colours));
    }
  }
  return heading.document(body + draw_labels(shown, across, up, {left, top - 6, page_width, bottom}) + marks,
                          bottom);
}

std::string BarPlot::svg() const {
  constexpr double pitch = 22;
  Heading heading(title);
  for (std::size_t part = 0; part < parts.size(); ++part) heading.add_key(parts[part], swatch(colour(part)));

  std::vector<double> totals;
  double label_width = 0;
  for (const Bar& bar : bars) {
    totals.push_back(std::accumulate(bar.values.begin(), bar.values.end(), 0.0));
    label_width = std::max(label_width, text_width(bar.label));
  }
  Scale across({.label = value_label, .from_zero = true}, totals);
  const double left = margin + std::min(label_width, page_width * 0.6);
  across.place(left, page_width - std::max(margin, across.label_width() / 2));

  double y = heading.bottom();
  const double bottom = y + pitch * static_cast<double>(bars.size());
  std::string body = horizontal_axis(across, value_label, y, bottom);
  for (const Bar& bar : bars) {
    body += text(left - 8, y + 15, "end", bar.label);
    double sum = 0;
    for (std::size_t part = 0; part < bar.values.size(); ++part) {
      const double start = across.pixel(sum);
      sum += bar.values[part];
      const std::string tooltip = fmt::format("{}{}{}: {}\n{}", bar.label, parts.at(part).empty() ? "" : ", ",
                                              parts.at(part), tick_label(bar.values[part]), bar.tooltip);
      body += fmt::format(
          "<rect class=\"mark\" x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"16\" fill=\"{}\">"
          "<title>{}</title></rect>\n",
          start, y + 3, across.pixel(sum) - start, colour(part), escape_html(tooltip));
    }
    y += pitch;
  }
  return heading.document(body, bottom);
}

}  // namespace mxhw::support
