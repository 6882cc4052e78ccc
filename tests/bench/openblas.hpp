// The peer for matrix products: OpenBLAS's sgemm, on one thread.
#pragma once

#include <filesystem>
#include <string>

namespace mxhw::bench {

class OpenBlas {
 public:
  // `core` names the kernels to use, as OPENBLAS_CORETYPE does. If it is empty, OpenBLAS chooses.
  OpenBlas(const std::filesystem::path& library, const std::string& core);

  // A times the transpose of B.
  void multiply(const float* a, int rows_a, const float* b, int rows_b, int cols, float* out) const;

  std::string description;

 private:
  void (*sgemm_)(int order, int transpose_a, int transpose_b, int m, int n, int k, float alpha,
                 const float* a, int stride_a, const float* b, int stride_b, float beta, float* out,
                 int stride_out) = nullptr;
};

}  // namespace mxhw::bench
