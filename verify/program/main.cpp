#include <fmt/format.h>

#include <cstdio>
#include <map>

#include "verify/parts.hpp"

namespace {

using mxhw::tb::Plan;

const std::map<std::string, bool (*)(const Plan&)> parts{{"exhaustive", mxhw::tb::verify_exhaustively},
                                                         {"mutants", mxhw::tb::verify_mutants},
                                                         {"coverage", mxhw::tb::verify_coverage},
                                                         {"netlists", mxhw::tb::verify_netlists},
                                                         {"presets", mxhw::tb::verify_presets},
                                                         {"engines", mxhw::tb::verify_engines},
                                                         {"jobs", mxhw::tb::verify_jobs},
                                                         {"limits", mxhw::tb::verify_limits},
                                                         {"control", mxhw::tb::verify_control},
                                                         {"random", mxhw::tb::verify_random_configurations}};

bool is_number(const std::string& word) {
  return !word.empty() && word.size() < 10 && word.find_first_not_of("0123456789") == std::string::npos;
}

int run(const std::vector<std::string>& words) {
  if (words.size() != 5 || !parts.contains(words[0]) || (words[1] != "quick" && words[1] != "full") ||
      !is_number(words[2]) || !is_number(words[3])) {
    throw mxhw::Error(
        "usage: mxhw_verify exhaustive|mutants|coverage|netlists|presets|random|engines|jobs|limits|control "
        "quick|full SEED JOBS ONLY");
  }
  const Plan plan{words[1] == "quick", std::stoull(words[2]), std::stoi(words[3]), words[4]};
  fmt::print("== {} ({}, seed {})\n", words[0], words[1], plan.seed);
  std::fflush(stdout);
  const bool passed = parts.at(words[0])(plan);
  fmt::print("{}: {}\n\n", words[0], passed ? "pass" : "FAIL");
  return passed ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "mxhw_verify: {}\n", error.what());
    return 2;
  }
}
