#include "tb/chain.hpp"

#include <limits>
#include <mxhw/block.hpp>

#include "model/spec/options.hpp"
#include "tb/simulate.hpp"

namespace mxhw::tb {
namespace {

class Chain {
 public:
  Chain(const Config& config, const BuildOptions& build, std::uint64_t seed)
      : operand_(config.operand_b()),
        quant_device_(gen::generate(Unit::quant, operand_, design_name), build, seed),
        mac_device_(gen::generate(Unit::mac, config, design_name), build, seed),
        quant_(quant_device_, Unit::quant, operand_, Pace::stress),
        mac_(mac_device_, Unit::mac, config, Pace::stress),
        random_(seed),
        traffic_(random_.next(), false) {}

  Result run(const Stimulus& stimulus) {
    Result result;
    try {
      reset();
      for (Beats beats(mac_.layout.input_beat_words); stimulus(beats); beats.clear()) {
        const Beats activations = activations_for(beats);
        const Counts before = mac_.checker.counts;
        play(activations, beats, random_.between(1, 40));
        reset();
        mac_.checker.counts.forget_beats_since(before);
        play(activations, beats, std::numeric_limits<int>::max());
      }
    } catch (const Mismatch& mismatch) {
      result.mismatch = (suspect_ == &mac_ ? "in mac, " : "in quant, ") + suspect_->describe(mismatch);
    }
    result.counts = mac_.checker.counts;
    return result;
  }

 private:
  // The values of the beats' own B blocks, with noise below them, so that the sums stay where they were
  // aimed.
  Beats activations_for(const Beats& beats) {
    const Field in_data = quant_.layout.field("in_data");
    Beats activations(quant_.layout.input_beat_words);
    std::vector<std::uint8_t> codes(operand_.block_size);
    std::vector<float> values(codes.size());
    for (std::size_t i = 0; i < beats.size(); ++i) {
      const auto base = static_cast<int>(mac_.layout.field("b_base").get(beats[i]));
      const auto scale = static_cast<std::uint8_t>(mac_.layout.field("b_scale").get(beats[i]));
      mac_.layout.field("b_elems").get_items(beats[i], 0, operand_.block_size, codes.data());
      decode_block(operand_, {codes.data(), scale, base}, values.data());

      Word* beat = activations.add();
      const std::uint64_t noisy_bits = low_bits(random_.pick({0, 20, 23}));
      for (int lane = 0; lane < operand_.block_size; ++lane) {
        const std::uint64_t noise = values[lane] == 0 ? 0 : random_.next() & noisy_bits;
        in_data.set(beat, (std::bit_cast<Word>(values[lane]) ^ noise) >> (32 - in_data.item_width), lane);
      }
      quant_.layout.field("base").set(beat, base);
    }
    return activations;
  }

  void play(const Beats& activations, const Beats& beats, int most_clocks) {
    std::size_t sent = 0;
    std::size_t crossed = 0;
    for (; most_clocks > 0 && (crossed < beats.size() || mac_.checker.owes_results()); --most_clocks) {
      const bool is_offered = traffic_.drive(quant_.layout, sent < beats.size() ? activations[sent] : nullptr,
                                             quant_.inputs.data());
      if (crossed < beats.size())
        std::copy_n(beats[crossed], mac_.layout.input_beat_words, mac_.inputs.data());
      settle_both();
      for_both(&Rig::check_and_tick);
      traffic_.saw_valid(mac_.is_high(mac_.layout.out_valid));
      if (is_offered && quant_.is_high(quant_.layout.in_ready)) {
        traffic_.accepted();
        ++sent;
      }
      if (quant_.is_high(quant_.layout.out_valid) && mac_.is_high(mac_.layout.in_ready)) ++crossed;
    }
  }

  // The traffic's out_ready goes to the end of the chain, and readiness comes back from there.
  void settle_both() {
    mac_.layout.out_ready.set(mac_.inputs.data(), quant_.layout.out_ready.get(quant_.inputs.data()));
    quant_.settle();
    connect(quant_, "out_valid", mac_, "in_valid");
    connect(quant_, "out_elems", mac_, "b_elems");
    connect(quant_, "out_scale", mac_, "b_scale");
    mac_.settle();
    connect(mac_, "in_ready", quant_, "out_ready");
    quant_.settle();
  }

  static void connect(const Rig& source, std::string_view output, Rig& sink, std::string_view input) {
    const Field from = source.layout.field(output);
    std::copy_n(&source.outputs[from.first_word], from.words(),
                &sink.inputs[sink.layout.field(input).first_word]);
  }

  void reset() {
    for_both(&Rig::reset);
    traffic_.accepted();
  }

  void for_both(void (Rig::*step)()) {
    for (Rig* rig : {&quant_, &mac_}) {
      suspect_ = rig;
      (rig->*step)();
    }
  }

  Config operand_;
  VerilatedDevice quant_device_, mac_device_;
  Rig quant_, mac_;
  Random random_;
  Traffic traffic_;
  const Rig* suspect_ = &mac_;
};

}  // namespace

Result simulate_chain(const Config& config, std::uint64_t seed, std::uint64_t vectors) {
  validate(Unit::mac, config);
  if (config.scale_adapter != ScaleAdapter::none) {
    throw Error("--from-quant takes no --scale-adapter: quant makes the scales that mac needs");
  }
  return Chain(config, {.is_optimised = is_worth_optimising(vectors)}, seed)
      .run(standard_stimulus(Unit::mac, config, seed, vectors));
}

std::string chain_words(const Config& config) {
  Config quant_only;
  for (const detail::OptionInfo& option : detail::options()) {
    if (option.applies_to(Unit::quant) && !option.applies_to(Unit::mac))
      set_option(quant_only, option.name, get_option(config, option.name));
  }
  const std::string options = detail::option_string(Unit::quant, quant_only);
  return detail::design_words(Unit::mac, config) + " --from-quant" + (options.empty() ? "" : " " + options);
}

}  // namespace mxhw::tb
