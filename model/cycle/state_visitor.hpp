// One walk over a model's state serves both to save it and to restore it.
#pragma once

#include <cstddef>
#include <mxhw/mac.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "model/reference/mac_bytes.hpp"

namespace mxhw::detail {

class StateVisitor {
 public:
  StateVisitor() = default;
  StateVisitor(const StateVisitor&) = delete;
  StateVisitor& operator=(const StateVisitor&) = delete;
  virtual ~StateVisitor() = default;

  template <class Value>
  void visit(Value& value) {
    static_assert(std::is_trivially_copyable_v<Value>);
    visit_bytes(reinterpret_cast<char*>(&value), sizeof value);
  }

  template <class Value>
  void visit(std::vector<Value>& values) {
    for (Value& value : values) visit(value);
  }

  void visit(Mac& mac) {
    std::string bytes = MacBytes::save(mac);
    visit_bytes(bytes.data(), bytes.size());
    if (restores()) MacBytes::restore(mac, bytes);
  }

 private:
  virtual void visit_bytes(char* bytes, std::size_t size) = 0;
  virtual bool restores() const = 0;
};

class StateSaver : public StateVisitor {
 public:
  std::string saved;

 private:
  void visit_bytes(char* bytes, std::size_t size) override { saved.append(bytes, size); }
  bool restores() const override { return false; }
};

// `saved` must come from the same walk.
class StateRestorer : public StateVisitor {
 public:
  explicit StateRestorer(std::string_view saved) : rest_(saved) {}

 private:
  void visit_bytes(char* bytes, std::size_t size) override { rest_.remove_prefix(rest_.copy(bytes, size)); }
  bool restores() const override { return true; }

  std::string_view rest_;
};

}  // namespace mxhw::detail
