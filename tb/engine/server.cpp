#include "tb/engine/server.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <iostream>
#include <sstream>

#include "tb/engine/host.hpp"

namespace mxhw::tb {
namespace {

class SharedFile : public BenchMemory {
 public:
  explicit SharedFile(const std::filesystem::path& path) {
    const int file = ::open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (file < 0) throw Error(fmt::format("cannot open {}: {}", path.string(), std::strerror(errno)));
    size_ = ::lseek(file, 0, SEEK_END);
    void* mapped = ::mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    ::close(file);
    if (mapped == MAP_FAILED)  // NOLINT(performance-no-int-to-ptr)
      throw Error(
          fmt::format("{} cannot be a memory: it must be a plain file, and not empty", path.string()));
    bytes_ = static_cast<std::uint8_t*>(mapped);
  }
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile() override { ::munmap(bytes_, size_); }

  bool is_output(std::uint64_t /*address*/) const override { return true; }
  bool answers(std::uint64_t address, std::uint64_t size) const override { return address + size <= size_; }
  bool read(std::uint64_t address, std::uint8_t* bytes, std::size_t size) override {
    if (answers(address, size)) std::memcpy(bytes, bytes_ + address, size);
    return answers(address, size);
  }
  bool write(std::uint64_t address, const std::uint8_t* bytes, std::size_t size) override {
    if (answers(address, size)) std::memcpy(bytes_ + address, bytes, size);
    return answers(address, size);
  }

 private:
  std::uint8_t* bytes_ = nullptr;
  std::uint64_t size_ = 0;
};

}  // namespace

void serve_lists(const gen::Design& design, const SimOptions& options, const std::filesystem::path& memory,
                 std::uint64_t latency) {
  SharedFile shared(memory);
  with_device(design, options, true, [&](Device& device) {
    EngineHost host(device, design.config, options.seed);
    std::cout << "ready" << std::endl;
    for (std::string line; std::getline(std::cin, line);) {
      std::istringstream words(line);
      std::uint64_t address = 0, jobs = 0;
      if ((words >> std::ws).eof()) continue;
      if (!(words >> address >> jobs) || jobs == 0 || !(words >> std::ws).eof())
        throw Error(
            fmt::format("--serve reads a list's address and its number of jobs, in decimal, not '{}'", line));
      std::cout << host.run_list(shared, address, jobs, latency) << std::endl;
    }
  });
}

}  // namespace mxhw::tb
