// What `mxhw analyze` says, in each of its forms.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "checkpoint/analysis/survey.hpp"

namespace mxhw::analysis {

// The weights and then the activations, or only one of them.
struct Report {
  std::vector<Survey> surveys;

  const Survey* weights() const {
    return surveys.front().options.is_activations ? nullptr : &surveys.front();
  }
  const Survey* activations() const {
    return surveys.back().options.is_activations ? &surveys.back() : nullptr;
  }
};

// Takes a report in pieces, since that of a large checkpoint is large too.
using Writer = std::function<void(std::string_view)>;

void write_text(const Report& report, const Writer& write);
void write_json(const Report& report, const Writer& write);
void write_csv(const Report& report, const Writer& write);
void write_page(const Report& report, const Writer& write);

}  // namespace mxhw::analysis
