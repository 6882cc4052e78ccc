#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "checkpoint/tensors/tensor.hpp"

namespace mxhw::io {

// A stable sort that moves each tensor once, as they are large and may be many.
template <typename Less>
void sort_tensors(std::vector<Tensor>& tensors, Less less) {
  std::vector<Tensor*> order(tensors.size());
  std::transform(tensors.begin(), tensors.end(), order.begin(), [](Tensor& tensor) { return &tensor; });
  std::stable_sort(order.begin(), order.end(),
                   [&](const Tensor* a, const Tensor* b) { return less(*a, *b); });
  std::vector<Tensor> sorted;
  sorted.reserve(order.size());
  for (Tensor* tensor : order) sorted.push_back(std::move(*tensor));
  tensors = std::move(sorted);
}

}  // namespace mxhw::io
