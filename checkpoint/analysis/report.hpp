// What `mxhw analyze` says, in each of its forms.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checkpoint/analysis/survey.hpp"

namespace mxhw::analysis {

// In one format: the weights and then the activations, or only one of them.
struct Report {
  std::vector<Survey> surveys;

  const Format& format() const { return surveys.front().options.config.format; }

  const Survey* weights() const {
    return surveys.front().options.is_activations ? nullptr : &surveys.front();
  }
  const Survey* activations() const {
    return surveys.back().options.is_activations ? &surveys.back() : nullptr;
  }
};

// One for each format that was asked for.
using Reports = std::span<const Report>;

// Takes a report in pieces, since that of a large checkpoint is large too.
using Writer = std::function<void(std::string_view)>;

void write_text(Reports reports, const Writer& write);
void write_json(Reports reports, const Writer& write);
void write_csv(Reports reports, const Writer& write);
void write_page(Reports reports, const Writer& write);

}  // namespace mxhw::analysis
