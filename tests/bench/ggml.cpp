#include "ggml.hpp"

#include <mxhw/error.hpp>

#include "library.hpp"

namespace mxhw::bench {

Ggml::Ggml(const std::filesystem::path& folder, const std::string& wanted) {
  void* base = open_library(folder / "libggml-base.so.0");
  void* best = nullptr;
  int best_score = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().stem().string();
    if (!name.starts_with(wanted)) continue;
    void* library = open_library(entry.path());
    const int score = find<int()>(library, "ggml_backend_score")();
    if (score <= best_score) continue;
    best = library;
    best_score = score;
    variant = name;
  }
  if (best == nullptr) throw Error("no " + wanted + "*.so in " + folder.string() + " runs on this machine");

  find<void()>(best, "ggml_cpu_init")();  // fills the tables that the dot needs
  bind(quantize_mxfp4, best, "quantize_row_mxfp4");
  bind(quantize_q8, best, "quantize_row_q8_0");
  bind(dot_mxfp4_q8, best, "ggml_vec_dot_mxfp4_q8_0");
  bind(dequantize_mxfp4, base, "dequantize_row_mxfp4");
}

}  // namespace mxhw::bench
