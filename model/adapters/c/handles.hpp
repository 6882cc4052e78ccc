// What the files of the C interface share: its handles, and the guard that keeps exceptions inside.
#pragma once

#include <mxhw/mxhw.h>

#include <cstdio>
#include <mxhw/mxhw.hpp>
#include <new>
#include <string>
#include <string_view>

#include "model/spec/operand.hpp"

struct mxhw_config {
  mxhw::Config value;
};

namespace mxhw::detail {

template <typename T>
T* non_null(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error(std::string(name) + " is null");
  return pointer;
}

inline const Config& any_config_of(const mxhw_config* config) { return non_null(config, "config")->value; }

// For arithmetic, which refuses a list of formats. The rest was checked when the handle was made.
inline const Config& config_of(const mxhw_config* config) {
  const Config& value = any_config_of(config);
  if (value.more_formats[0] != nullptr || value.more_formats_b[0] != nullptr) validate_one_pair(value);
  return value;
}

inline void give_saved(const std::string& saved, void* bytes, std::size_t* size) {
  const std::size_t room = bytes == nullptr ? 0 : *non_null(size, "size");
  *non_null(size, "size") = saved.size();
  if (bytes == nullptr) return;
  if (room < saved.size()) throw Error("the state needs " + std::to_string(saved.size()) + " bytes");
  saved.copy(static_cast<char*>(bytes), saved.size());
}

inline std::string_view saved_in(const void* bytes, std::size_t size) {
  return {static_cast<const char*>(non_null(bytes, "bytes")), size};
}

template <typename Engine>
std::uint32_t read_register(const Engine& engine, std::uint32_t offset) {
  const std::optional<std::uint32_t> half = engine.read(offset);
  if (!half) throw Error("the engine has no register at offset " + std::to_string(offset));
  return *half;
}

template <typename Engine>
void write_register(Engine& engine, std::uint32_t offset, std::uint32_t value) {
  if (!engine.write(offset, value))
    throw Error("the engine has no register to write at offset " + std::to_string(offset) + ", or is busy");
}

template <typename Body>
mxhw_status guarded(mxhw_error* error, Body body) noexcept {
  const auto report = [error](mxhw_status status, const char* message) {
    if (error != nullptr) std::snprintf(error->message, sizeof error->message, "%s", message);
    return status;
  };
  try {
    body();
    if (error != nullptr) error->message[0] = '\0';
    return MXHW_OK;
  } catch (const NonFiniteBlock& failure) {
    return report(MXHW_NON_FINITE_BLOCK, failure.what());
  } catch (const Error& failure) {
    return report(MXHW_INVALID_ARGUMENT, failure.what());
  } catch (const std::bad_alloc&) {
    return report(MXHW_OUT_OF_MEMORY, mxhw_status_message(MXHW_OUT_OF_MEMORY));
  } catch (const std::exception& failure) {
    return report(MXHW_SYSTEM_ERROR, failure.what());
  }
}

// Leaves null in *handle if `make` throws.
template <typename Handle, typename Make>
mxhw_status create(Handle** handle, mxhw_error* error, Make make) noexcept {
  return guarded(error, [&] {
    *non_null(handle, "the pointer to the new handle") = nullptr;
    *handle = new Handle{make()};  // NOLINT(bugprone-unhandled-exception-at-new): guarded catches it
  });
}

}  // namespace mxhw::detail
