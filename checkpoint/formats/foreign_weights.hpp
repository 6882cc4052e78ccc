// Knows the weights that are quantised in a way that mxhw does not read, so that they are refused by name.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "checkpoint/formats/quantised_weight.hpp"

namespace mxhw::io {

// Whether its type could hold quantised elements, and its name is not that of a scale, a mask or an index.
bool may_hold_elements(const Tensor& tensor);

// For parts that fit no layout.
std::string name_of_quantisation(const WeightParts& parts, const Input& input);

// That of a configuration with a foreign method.
std::string name_of_method(const ModelConfig& model);

// Among the tensors that no layout took, marks such weights, and the companions of any quantised weight.
void mark_foreign_weights(const std::unordered_map<std::string, Tensor*>& loose,
                          const std::vector<Tensor>& joined, const Input& input);

}  // namespace mxhw::io
