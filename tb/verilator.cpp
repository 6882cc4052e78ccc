#include "tb/verilator.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <sstream>

#include "support/cache.hpp"
#include "support/file_guard.hpp"
#include "support/output_file.hpp"
#include "support/tool_version.hpp"

namespace mxhw::tb {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string first_line(const Arguments& command) {
  const std::string log = support::run_checked({command});
  return log.substr(0, log.find('\n'));
}

std::string supported_verilator() {
  std::string version = first_line({"verilator", "--version"});
  support::require_version(support::least_verilator, version);
  return version;
}

struct Toolchain {
  std::string version = supported_verilator();
  fs::path include = fs::path(first_line({"verilator", "--getenv", "VERILATOR_ROOT"})) / "include";
  Arguments compile = {"g++",
                       "-std=c++17",
                       "-fPIC",
                       "-fvisibility=hidden",
                       "-pthread",
                       "-pipe",
                       "-w",
                       "-DVL_USER_FATAL",
                       "-DVL_USER_FINISH",
                       "-DVL_TIME_CONTEXT",
                       "-I" + include.string(),
                       "-I" + (include / "vltstd").string()};
  std::string identity =
      version + first_line({"g++", "--version"}) + support::shell_join(compile) + shim_prelude;
};

const Toolchain& toolchain() {
  static const Toolchain found;
  return found;
}

// A part that every design needs. It is large, so it is checked only once.
fs::path compiled_once(const std::string& name, const Arguments& arguments) {
  static std::mutex mutex;
  static std::map<std::string, fs::path> parts;
  const std::scoped_lock lock(mutex);
  if (!parts.contains(name)) {
    parts[name] = support::remembered_file("sim", name, [&](const fs::path& file) {
      support::run_checked({toolchain().compile + arguments + Arguments{"-o", file}});
    });
  }
  return parts[name];
}

// Each use has its own copy, as the compiler looks for a header's precompiled form beside it.
fs::path prelude(const std::string& use) {
  return support::remembered_file("sim", support::content_hash({toolchain().identity, use}) + ".h",
                                  [](const fs::path& file) { support::write_file(file, shim_prelude); });
}

std::string precompiled_prelude(const std::string& optimisation) {
  const fs::path header = prelude(optimisation);
  compiled_once(header.filename().string() + ".gch", {optimisation, "-x", "c++-header", header});
  return header;
}

std::string runtime_object(const std::string& stem) {
  return compiled_once(fmt::format("{}-{}.o", stem, support::content_hash({toolchain().identity})),
                       {"-O1", "-include", prelude("runtime"), "-c", toolchain().include / (stem + ".cpp")});
}

// Verilator declares each port as, say, VL_IN8(&in_valid,0,0).
void check_ports(const Layout& layout, const std::string& top, const std::string& header) {
  const auto kind = [](bool is_input, int width) {
    return fmt::format("{} of {} bit{}", is_input ? "an input" : "an output", width, width == 1 ? "" : "s");
  };
  std::map<std::string, std::string> found;
  std::istringstream lines(header);
  for (std::string line; std::getline(lines, line);) {
    std::array<char, 256> macro{};
    std::array<char, 256> name{};
    int left = 0;
    int right = 0;
    if (std::sscanf(line.c_str(), " VL_%255[^(](&%255[^,],%d,%d", macro.data(), name.data(), &left, &right) ==
        4) {
      found[name.data()] = kind(macro[0] == 'I', std::abs(left - right) + 1);
    }
  }
  for (const Port& port : layout.ports) {
    const std::string wanted = kind(port.is_input, port.width);
    const auto actual = found.extract(port.name);
    if (actual && actual.mapped() == wanted) continue;
    throw Error(fmt::format("with these options, port {} of {} must be {}, but it is {}", port.name, top,
                            wanted, actual ? actual.mapped() : "missing"));
  }
  if (!found.empty()) {
    throw Error(
        fmt::format("{} has a port {}, which the unit lacks with these options", top, found.begin()->first));
  }
}

Arguments users_files(const fs::path& path) {
  std::error_code error;
  if (fs::is_regular_file(path, error)) return {fs::absolute(path)};
  Arguments files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    const fs::path extension = entry.path().extension();
    if (extension == ".v" || extension == ".sv") files.push_back(fs::absolute(entry.path()));
  }
  if (files.empty()) {
    throw Error(
        fmt::format("--verilog {}: {}", path.string(), error ? error.message() : "no .v or .sv file in it"));
  }
  std::sort(files.begin(), files.end());
  return files;
}

// Verilator expands $NAME in a path, and has no escape for it, so such a file is reached through links.
Arguments literal_name(const fs::path& file, const fs::path& folder, const std::string& link) {
  if (file.string().find('$') == std::string::npos) return {file};
  fs::create_directory_symlink(file.parent_path(), folder / link);
  if (file.filename().string().find('$') == std::string::npos) return {link / file.filename()};
  fs::create_symlink(file, folder / (link + ".sv"));
  return {"-I" + link, link + ".sv"};
}

// Verilator lists each file that it read on a line that starts with S and ends with the quoted path.
void note_included_files(const fs::path& folder) {
  std::istringstream lines(support::read_text(folder / "obj" / (verilated_class + "__verFiles.dat")));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t start = line.rfind(" \"") + 2;
    if (line.starts_with("S ")) support::note_input(folder / line.substr(start, line.size() - start - 1));
  }
}

class Build {
 public:
  Build(const gen::Design& design, const BuildOptions& options)
      : design_(design), options_(options), layout_(design.ports(), detail::reset_of(design.config)) {}

  std::string key() const {
    const std::string recipe =
        support::shell_join(verilate_command() + compile_flags()) + shim_source(layout_);
    std::vector<std::string_view> parts{toolchain().identity, recipe};
    for (const gen::Source& source : design_.sources) parts.push_back(source.text);
    return support::content_hash(parts);
  }

  // Works in the library's own folder.
  void make(const fs::path& library) const {
    const fs::path folder = library.parent_path();
    support::run_checked({verilate_command() + verilog_files(folder), folder});
    if (!options_.verilog.empty()) note_included_files(folder);
    check_ports(layout_, design_.name, support::read_text(folder / "obj" / (verilated_class + ".h")));
    support::write_file(folder / "all.cpp", includes(folder / "obj") + shim_source(layout_));

    Arguments inputs{"-include", precompiled_prelude(optimisation()), "all.cpp", runtime_object("verilated"),
                     runtime_object("verilated_threads")};
    if (options_.has_trace) inputs.push_back(runtime_object("verilated_vcd_c"));
    if (options_.has_coverage) inputs.push_back(runtime_object("verilated_cov"));
    support::run_checked({toolchain().compile + compile_flags() + inputs + Arguments{"-o", library}, folder});
  }

 private:
  std::string optimisation() const { return options_.is_optimised ? "-O1" : "-O0"; }

  Arguments verilate_command() const {
    Arguments command{"verilator",
                      "--cc",
                      "--Mdir",
                      "obj",
                      "--prefix",
                      verilated_class,
                      "--top-module",
                      design_.name,
                      "-Wno-fatal",
                      "-Wno-lint",
                      "-Wno-style",
                      "--no-timing",
                      "--x-assign",
                      "unique",
                      "--output-split",
                      "0",
                      "--output-split-cfuncs",
                      "500"};
    if (!options_.merges_bit_operations) command.emplace_back("-fno-const-bit-op-tree");
    // An assertion's lines are those that must never be covered.
    if (!options_.has_coverage) command.emplace_back("-DMXHW_ASSERTIONS");
    if (options_.has_trace) command.emplace_back("--trace");
    if (options_.has_coverage)
      command = command + Arguments{"--coverage-line", "--coverage-toggle", "--coverage-max-width", "65536"};
    return command;
  }

  // Even defined as 0, VM_TRACE would make the compiler pass over the precompiled header.
  Arguments compile_flags() const {
    Arguments flags{optimisation(), "-shared", "-s"};
    if (options_.has_trace) flags.emplace_back("-DVM_TRACE=1");
    if (options_.has_coverage) flags.emplace_back("-DVM_COVERAGE=1");
    return flags;
  }

  Arguments verilog_files(const fs::path& folder) const {
    if (options_.verilog.empty()) return write_sources(design_, folder);
    Arguments files{"--relative-includes"};
    for (const fs::path& path : options_.verilog) {
      for (const std::string& file : users_files(path)) {
        support::note_input(file);
        files = files + literal_name(file, folder, fmt::format("link{}", files.size()));
      }
    }
    return files;
  }

  // One compilation of all of Verilator's files takes far less time than one of each.
  static std::string includes(const fs::path& folder) {
    std::string text;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (entry.path().extension() == ".cpp")
        text += fmt::format("#include \"obj/{}\"\n", entry.path().filename().string());
    }
    return text;
  }

  const gen::Design& design_;
  const BuildOptions& options_;
  Layout layout_;
};

void* load(const gen::Design& design, const BuildOptions& options, const fs::path& scratch) {
  const Build build(design, options);
  fs::path library = scratch / "design.so";
  if (options.is_cached && options.verilog.empty()) {
    library =
        support::remembered_file("sim", build.key() + ".so", [&](const fs::path& file) { build.make(file); });
  } else {
    build.make(library);
  }
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw Error(fmt::format("cannot load the built design: {}", dlerror()));
  return handle;
}

template <typename Function>
Function* symbol(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));
}

template <typename Call>
void simulate(const Call& call) {
  try {
    call();
  } catch (const std::runtime_error& error) {
    throw Mismatch(fmt::format("the simulation stopped: {}", error.what()));
  }
}

}  // namespace

const std::string& verilator_version() { return toolchain().version; }

std::vector<std::string> write_sources(const gen::Design& design, const fs::path& folder) {
  std::vector<std::string> names;
  for (const gen::Source& source : design.sources) {
    names.push_back(source.name + ".v");
    support::write_file(folder / names.back(), source.text);
  }
  return names;
}

VerilatedDevice::VerilatedDevice(const gen::Design& design, const BuildOptions& options, std::uint64_t seed)
    : library_(load(design, options, scratch_.path()), dlclose),
      settle_(symbol<ShimSettle>(library_.get(), "mxhw_settle")),
      raise_clock_(symbol<ShimRaiseClock>(library_.get(), "mxhw_raise_clock")),
      close_(symbol<ShimClose>(library_.get(), "mxhw_close")),
      // Verilator takes seed 0 to mean an unrepeatable one.
      design_(symbol<ShimOpen>(library_.get(), "mxhw_open")(static_cast<int>(seed % 1000000) + 1,
                                                            trace_file().c_str())) {}

void VerilatedDevice::settle(const Word* inputs, Word* outputs) {
  simulate([&] { settle_(design_, inputs, outputs); });
}

void VerilatedDevice::raise_clock() {
  simulate([&] { raise_clock_(design_); });
}

void VerilatedDevice::close() {
  if (design_ != nullptr) close_(design_, coverage_file().c_str());
  design_ = nullptr;
}

}  // namespace mxhw::tb
