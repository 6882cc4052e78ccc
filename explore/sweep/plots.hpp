// The plots of a sweep, each as a whole SVG file.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "explore/report.hpp"
#include "explore/sweep/advice.hpp"
#include "support/plot.hpp"

namespace mxhw::explore {

class Plots {
 public:
  explicit Plots(const Report& report);

  std::string loss_by_work(double limit_percent) const;
  std::string loss_by_energy() const;
  std::string energy_by_work() const;
  std::string work() const;
  std::string area_by_scale_bits() const;
  std::string area_by_delay() const;
  std::string error_by_area(const Analysis& analysis, bool activations) const;
  std::string parts() const;

 private:
  using Place = std::function<std::optional<std::pair<double, double>>(const Result&)>;

  static Place by_metrics(std::string_view x, std::string_view y);
  static support::Series front_line(const std::vector<const Result*>& front, const Place& place);
  const std::string& name(const Result& result) const { return names_[&result - results_.data()]; }
  std::string tooltip(const Result& result) const;
  std::vector<support::Series> series(const Place& place, support::Style style) const;

  std::string scatter(support::Plot plot, std::string_view x, std::string_view y) const;

  const Report& report_;
  const std::vector<Result>& results_;
  std::vector<std::string> names_;
  std::string area_label_;
  std::string work_label_;
};

}  // namespace mxhw::explore
