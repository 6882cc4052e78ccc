// Takes the place of both kernels.cpp files in a build without Highway.
#include "model/fast/panels/kernels.hpp"

namespace mxhw::detail::fast {

const Kernels* kernels() { return nullptr; }
const PanelKernels* panel_kernels() { return nullptr; }

}  // namespace mxhw::detail::fast
