// The files beside a model's weights that a loader reads too: its tokenizer, processor and settings.
#pragma once

#include <string>
#include <vector>

#include "checkpoint/formats/model_config.hpp"

namespace mxhw::io {

// Named from the model's folder. A folder with no model's config.json has none.
std::vector<std::string> side_files(const ModelConfig& model);

}  // namespace mxhw::io
