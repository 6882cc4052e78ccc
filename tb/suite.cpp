#include "tb/suite.hpp"

#include "model/spec/options.hpp"
#include "support/parallel.hpp"
#include "support/progress.hpp"
#include "tb/chain.hpp"

namespace mxhw::tb {

std::string Case::words() const {
  if (is_from_quant) return chain_words(config);
  return detail::design_words(unit, config) + (top.empty() ? "" : " --name " + support::shell_quote(top));
}

Case parse_case(std::string_view words) {
  const std::size_t end = std::min(words.find(' '), words.size());
  return {parse_unit(words.substr(0, end)), parse_config(words.substr(end))};
}

gen::Design Case::design() const {
  return top.empty() ? gen::generate(unit, config, design_name) : gen::Design{unit, config, top, {}};
}

Verdict run_case(const Case& tested, const SimOptions& options) {
  return {tested,
          tested.is_from_quant ? simulate_chain(tested.config, options.seed, options.vectors)
                               : simulate(tested.design(), options),
          is_exhaustive(tested.unit, tested.config, options.vectors),
          repeat_command(tested.words(), options)};
}

std::vector<Verdict> run_cases(const std::vector<Case>& cases, const SimOptions& options, int jobs) {
  std::vector<Verdict> verdicts(cases.size());
  support::Progress progress("Co-simulating", cases.size());
  support::parallel_for(
      cases.size(),
      [&](std::size_t i, int) {
        // Lists end with their largest designs, which should not be left to run alone.
        const std::size_t from_end = cases.size() - 1 - i;
        verdicts[from_end] = run_case(cases[from_end], options);
        progress.advance();
      },
      jobs);
  return verdicts;
}

std::vector<Case> standard_suite() {
  std::vector<Case> cases;
  for (const char* words : {
           "scale-pack --scale-bits 4",
           "scale-pack --scale-bits 5 --scale-nan --stages 0",
           "scale-pack",
           "scale-unpack --scale-bits 4 --stages 0",
           "scale-unpack --scale-bits 5 --scale-nan --stages 2",
           "scale-span --scale-bits 4",
           "scale-span --scale-bits 5 --scale-nan --anchor bottom --stages 3",
           "dequant --scale-bits 4",
           "dequant",
           "dequant --format mxfp6_e2m3 --block-size 7 --scale-bits 4 --scale-adapter widen --stages 0",
           "dequant --format mxfp6_e3m2 --block-size 256 --out-type bf16",
           "dequant --format mxfp8_e4m3 --scale-bits 5 --scale-nan --stages 3",
           "dequant --format mxfp8_e5m2 --block-size 1 --out-type bf16",
           "dequant --format mxint8 --block-size 1",
           "dequant --block-size 7 --scale-mantissa 4 --scale-nan --out-type bf16",
           "dequant --format nvfp4 --stages 2",
           "dequant --format nvfp4_e5m3 --block-size 2 --out-type bf16",
           "quant",
           "quant --scale-bits 4 --stages 3",
           "quant --format mxfp6_e2m3 --block-size 7 --scale-rule even --rounding ties-away --stages 0",
           "quant --format mxfp6_e3m2 --block-size 1 --scale-rule ceil --rounding ties-zero",
           "quant --format mxfp8_e4m3 --scale-bits 5 --scale-nan --in-type fp32",
           "quant --format mxfp8_e5m2 --block-size 7 --scale-bits 4 --overflow special",
           "quant --format mxint8 --block-size 7 --scale-rule rceil --in-type fp32",
           "quant --block-size 7 --scale-mantissa 4 --stages 2",
           "quant --format mxfp8_e4m3 --block-size 2 --scale-bits 7 --scale-mantissa 2 --scale-rule ceil",
           "quant --format nvfp4",
           "quant --format nvfp4_e5m3 --block-size 3",
           "quant --format mxint4 --block-size 8 --scale-mantissa 4 --rotate --stages 3",
           "adjust --block-size 2 --stages 2",
           "dot --format mxint6 --format-b mxint4 --block-size 7",
           "dot --stages 0",
           "dot --block-size 256 --stages 4",
           "dot --format mxfp6_e2m3 --format-b mxfp6_e3m2 --block-size 7",
           "dot --format mxfp8_e5m2 --block-size 1 --stages 0",
           "dot --format mxint8 --block-size 7 --stages 2",
           "mac --scale-bits 4",
           "mac",
           "mac --scale-bits 4 --acc exact",
           "mac --scale-bits 5 --scale-nan --acc exact --stages 4",
           "mac --acc exact",
           "mac --scale-bits 4 --acc exact --block-size 7 --stages 7",
           "mac --acc truncate --stages 2",
           "mac --scale-bits 4 --scale-adapter widen --block-size 7",
           "mac --scale-bits 4 --scale-adapter narrow --acc exact --block-size 7",
           "mac --format mxfp6_e2m3 --block-size 1 --scale-bits 5 --acc exact --max-blocks 7",
           "mac --format mxfp6_e3m2 --block-size 7 --scale-bits 4 --stages 8",
           "mac --format mxfp8_e5m2 --block-size 7",
           "mac --format mxint8 --block-size 7 --scale-bits 5 --acc exact",
           "mac --format-b mxfp8_e4m3 --scale-bits 4 --scale-bits-b 5",
           "mac --format-b mxfp8_e4m3 --scale-bits 4 --scale-bits-b 5 --acc exact",
           "mac --scale-mantissa 4 --acc exact",
           "mac --format nvfp4 --acc exact",
           "mac --format nvfp4_e5m3 --block-size 3 --acc exact",
           "mac --format nvfp4 --format-b mxfp8_e5m2 --block-size 3 --stages 3",
           "mac --format-b mxfp8_e4m3 --block-size 7 --scale-mantissa 4 --scale-nan --acc truncate",
           "mac --acc blackwell --format nvfp4",
           "mac --acc blackwell --format mxfp8_e5m2 --format-b mxfp6_e2m3 --stages 3",
           "array --acc blackwell --rows 1 --interleave 2 --stages 4",
           "array --format-b nvfp4 --block-size 3 --scale-bits 4 --acc exact --max-blocks 64 --stages 4",
           "array --block-size 7 --cols 3 --ports 2 --acc truncate",
           "array --block-size 7 --interleave 3 --stages 5",
           "array --scale-bits 4 --acc exact --max-blocks 256",
           "quant --format mxfp4+mxfp8_e4m3+mxint8 --block-size 2 --handshake registered --reset sync-low",
           "dequant --format mxfp4+mxfp6_e3m2+mxfp8_e5m2+mxint8 --block-size 2",
           "dot --format mxfp4+mxfp6_e2m3+mxfp6_e3m2+mxfp8_e4m3 --block-size 7 --stages 2",
           "dot --format mxint4+mxint6+mxfp4 --block-size 2",
           ("mac --format mxfp4+mxfp6_e2m3+mxfp6_e3m2+mxfp8_e4m3+mxfp8_e5m2+mxint8 --block-size 3 "
            "--scale-bits 4 --acc exact --max-blocks 16 --double-rate --stages 3"),
           ("array --block-size 2 --format mxfp4+mxfp8_e4m3 --interleave 3 --ports 2 --double-buffer "
            "--reset async-high --stages 3"),
           ("array --block-size 2 --rows 4 --cols 4 --scale-bits 2 --acc exact --max-blocks 32 --stages 4 "
            "--handshake registered --double-buffer --reset sync-high"),
           ("mac --block-size 7 --scale-bits 4 --acc exact --stages 4 --mapping timing --clock-gating "
            "--idle-gating --zero-gating"),
           ("array --block-size 2 --format mxint8 --interleave 2 --double-buffer --stages 3 --clock-gating "
            "--zero-gating --reset sync-low"),
       }) {
    cases.push_back(parse_case(words));
  }
  cases.push_back({Unit::mac, parse_config("--scale-bits 4 --acc exact"), true});
  return cases;
}

}  // namespace mxhw::tb
