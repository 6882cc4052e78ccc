#include "model/adapters/c/handles.hpp"

using namespace mxhw::detail;

struct mxhw_unit {
  mxhw::CycleModel value;
};

mxhw_status mxhw_unit_create(const char* name, const mxhw_config* config, mxhw_unit** unit,
                             mxhw_error* error) {
  return create(unit, error, [&] {
    return mxhw::CycleModel(mxhw::parse_unit(non_null(name, "name")), any_config_of(config));
  });
}

void mxhw_unit_destroy(mxhw_unit* unit) { delete unit; }

size_t mxhw_unit_port_count(const mxhw_unit* unit) {
  return unit != nullptr ? unit->value.ports().size() : 0;
}

mxhw_status mxhw_unit_find_port(const mxhw_unit* unit, const char* name, size_t* port, mxhw_error* error) {
  return guarded(
      error, [&] { *non_null(port, "port") = non_null(unit, "unit")->value.port(non_null(name, "name")); });
}

mxhw_status mxhw_unit_port(const mxhw_unit* unit, size_t port, mxhw_port* description, mxhw_error* error) {
  return guarded(error, [&] {
    const std::vector<mxhw::Port>& ports = non_null(unit, "unit")->value.ports();
    if (port >= ports.size()) throw mxhw::Error("the unit has no port " + std::to_string(port));
    *non_null(description, "description") = {ports[port].name.c_str(), ports[port].width,
                                             ports[port].is_input ? 1 : 0};
  });
}

mxhw_status mxhw_unit_set(mxhw_unit* unit, size_t port, const uint32_t* words, mxhw_error* error) {
  return guarded(error, [&] { non_null(unit, "unit")->value.set_words(port, non_null(words, "words")); });
}

mxhw_status mxhw_unit_get(const mxhw_unit* unit, size_t port, uint32_t* words, mxhw_error* error) {
  return guarded(error, [&] { non_null(unit, "unit")->value.get_words(port, non_null(words, "words")); });
}

mxhw_status mxhw_unit_tick(mxhw_unit* unit, mxhw_error* error) {
  return guarded(error, [&] { non_null(unit, "unit")->value.tick(); });
}

mxhw_status mxhw_unit_save(const mxhw_unit* unit, void* bytes, size_t* size, mxhw_error* error) {
  return guarded(error, [&] { give_saved(non_null(unit, "unit")->value.save(), bytes, size); });
}

mxhw_status mxhw_unit_restore(mxhw_unit* unit, const void* bytes, size_t size, mxhw_error* error) {
  return guarded(error, [&] { non_null(unit, "unit")->value.restore(saved_in(bytes, size)); });
}
