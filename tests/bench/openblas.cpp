#include "openblas.hpp"

#include <cstdlib>

#include "library.hpp"

namespace mxhw::bench {

OpenBlas::OpenBlas(const std::filesystem::path& library, const std::string& core) {
  // OpenBLAS reads these as it loads.
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  unsetenv("OPENBLAS_L2_SIZE");
  unsetenv("OPENBLAS_CORETYPE");
  if (!core.empty()) setenv("OPENBLAS_CORETYPE", core.c_str(), 1);
  void* opened = open_library(library);
  bind(sgemm_, opened, "cblas_sgemm");
  description = find<const char*()>(opened, "openblas_get_config")();
}

void OpenBlas::multiply(const float* a, int rows_a, const float* b, int rows_b, int cols, float* out) const {
  constexpr int row_major = 101, as_is = 111, transposed = 112;
  sgemm_(row_major, as_is, transposed, rows_a, rows_b, cols, 1, a, cols, b, cols, 0, out, rows_b);
}

}  // namespace mxhw::bench
