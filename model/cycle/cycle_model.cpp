#include <algorithm>
#include <functional>
#include <mxhw/cycle.hpp>
#include <mxhw/error.hpp>
#include <mxhw/version.hpp>
#include <string>

#include "model/cycle/pipeline.hpp"
#include "model/spec/options.hpp"

namespace mxhw {

using detail::Field;
using detail::Word;

class CycleModel::State {
 public:
  State(Unit unit, const Config& config)
      : layout(unit, config),
        title_("mxhw " + std::string(version()) + " " + std::string(unit_name(unit)) + " " +
               detail::option_string(unit, config) + "\n"),
        model_(detail::make_beat_model(unit, config)),
        inputs_(layout.input_words),
        outputs_(layout.output_words),
        pipeline_(unit, config, layout.output_beat_words) {
    layout.drive_reset(inputs_.data(), false);
  }

  const Field& field(std::size_t port) const {
    if (port >= layout.fields.size()) throw Error("the unit has no port number " + std::to_string(port));
    return layout.fields[port];
  }

  const Field& whole_field(std::size_t port) const {
    if (field(port).width > 64) refuse(port, "is wider than 64 bits: use its items or words");
    return field(port);
  }

  const Field& item_field(std::size_t port, int item) const {
    if (field(port).item_width > 64) refuse(port, "is wider than 64 bits: use its words");
    if (item < 0 || item >= layout.ports[port].items) refuse(port, "has no item " + std::to_string(item));
    return field(port);
  }

  void set_bits(std::size_t port, int first_bit, int count, std::uint64_t value) {
    check_input(port);
    if (value > detail::low_bits(count)) {
      refuse(port, "takes " + std::to_string(count) + "-bit values, not " + std::to_string(value));
    }
    field(port).set_bits(inputs_.data(), first_bit, count, value);
    inputs_changed();
  }

  void set_words(std::size_t port, const Word* words) {
    const Field& place = field(port);
    check_input(port);
    for (std::size_t i = 0; i < place.words(); ++i) inputs_[place.first_word + i] = words[i] & place.mask(i);
    inputs_changed();
  }

  // The array that holds the port, up to date.
  const Word* pins(std::size_t port) {
    if (layout.ports[port].is_input) return inputs_.data();
    if (!is_settled_) settle();
    return outputs_.data();
  }

  void tick() {
    if (!layout.is_clocked()) return;
    is_settled_ = false;
    if (is_in_reset()) return reset();
    pipeline_.tick(*model_, is_high(layout.in_valid) ? inputs_.data() : nullptr, is_high(layout.out_ready));
  }

  std::string save() {
    detail::StateSaver saver;
    visit_state(saver);
    return heading(saver.saved) + saver.saved;
  }

  void restore(std::string_view saved) {
    const std::size_t size = save().size();
    const std::size_t heading_size = heading({}).size();
    if (saved.size() != size || saved.substr(0, heading_size) != heading(saved.substr(heading_size))) {
      throw Error("the saved state is damaged, or is of another unit, configuration or release");
    }
    detail::StateRestorer restorer(saved.substr(heading_size));
    visit_state(restorer);
    is_settled_ = false;
  }

  const detail::Layout layout;

 private:
  void visit_state(detail::StateVisitor& visitor) {
    model_->visit_state(visitor);
    visitor.visit(inputs_);
    pipeline_.visit_state(visitor);
  }

  // The state holds indices, so a checksum keeps damaged ones out.
  std::string heading(std::string_view state) const {
    const std::size_t checksum = std::hash<std::string_view>{}(state);
    return title_ + std::string(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  }

  [[noreturn]] void refuse(std::size_t port, const std::string& reason) const {
    throw Error("port " + layout.ports[port].name + " " + reason);
  }

  void check_input(std::size_t port) const {
    if (!layout.ports[port].is_input) refuse(port, "is an output");
  }

  void inputs_changed() {
    is_settled_ = false;
    if (is_in_reset() && layout.reset_kind.is_asynchronous) reset();
  }

  bool is_high(const Field& input) const { return inputs_[input.first_word] != 0; }
  bool is_in_reset() const { return layout.is_in_reset(inputs_.data()); }

  void reset() {
    model_->reset();
    pipeline_.reset();
  }

  void settle() {
    if (layout.is_clocked()) {
      std::copy(pipeline_.offered().begin(), pipeline_.offered().end(), outputs_.begin());
      layout.out_valid.set(outputs_.data(), pipeline_.is_offering());
      layout.in_ready.set(outputs_.data(), pipeline_.is_ready(is_high(layout.out_ready), is_in_reset()));
    } else {
      model_->accept(inputs_.data());
      std::copy_n(model_->answer(0), outputs_.size(), outputs_.begin());
    }
    is_settled_ = true;
  }

  std::string title_;
  std::unique_ptr<detail::BeatModel> model_;
  std::vector<Word> inputs_;
  std::vector<Word> outputs_;
  detail::Pipeline pipeline_;
  bool is_settled_ = false;
};

CycleModel::CycleModel(Unit unit, const Config& config) : state_(std::make_unique<State>(unit, config)) {}
CycleModel::CycleModel(CycleModel&& other) noexcept = default;
CycleModel& CycleModel::operator=(CycleModel&& other) noexcept = default;
CycleModel::~CycleModel() = default;

const std::vector<Port>& CycleModel::ports() const { return state_->layout.ports; }

std::size_t CycleModel::port(std::string_view name) const {
  for (std::size_t i = 0; i < ports().size(); ++i) {
    if (ports()[i].name == name) return i;
  }
  throw Error("the unit has no port '" + std::string(name) + "' in this configuration");
}

void CycleModel::set(std::size_t port, std::uint64_t value) {
  state_->set_bits(port, 0, state_->whole_field(port).width, value);
}

std::uint64_t CycleModel::get(std::size_t port) const {
  const Field& field = state_->whole_field(port);
  return field.get_bits(state_->pins(port), 0, field.width);
}

void CycleModel::set_item(std::size_t port, int item, std::uint64_t value) {
  const int width = state_->item_field(port, item).item_width;
  state_->set_bits(port, item * width, width, value);
}

std::uint64_t CycleModel::get_item(std::size_t port, int item) const {
  const Field& field = state_->item_field(port, item);
  return field.get(state_->pins(port), item);
}

void CycleModel::set_words(std::size_t port, const std::uint32_t* words) { state_->set_words(port, words); }

void CycleModel::get_words(std::size_t port, std::uint32_t* words) const {
  const Field& field = state_->field(port);
  std::copy_n(state_->pins(port) + field.first_word, field.words(), words);
}

void CycleModel::tick() { state_->tick(); }

std::string CycleModel::save() const { return state_->save(); }

void CycleModel::restore(std::string_view saved) { state_->restore(saved); }

}  // namespace mxhw
