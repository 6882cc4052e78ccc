// The peers' shared libraries, opened at run time so that the build needs neither.
#pragma once

#include <dlfcn.h>

#include <filesystem>
#include <mxhw/error.hpp>

namespace mxhw::bench {

inline void* open_library(const std::filesystem::path& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Error(dlerror());
  return library;
}

template <typename Function>
Function* find(void* library, const char* name) {
  void* address = dlsym(library, name);
  if (address == nullptr) throw Error(dlerror());
  return reinterpret_cast<Function*>(address);
}

template <typename Function>
void bind(Function*& function, void* library, const char* name) {
  function = find<Function>(library, name);
}

}  // namespace mxhw::bench
