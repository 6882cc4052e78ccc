#include "compile/folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <fstream>

#include "checkpoint/tensors/block_storage.hpp"
#include "export/package.hpp"
#include "support/cache.hpp"
#include "support/output_folder.hpp"
#include "support/progress.hpp"

namespace mxhw::compile {
namespace fs = std::filesystem;
namespace {

constexpr const char* file_set = "the compiled model";
constexpr const char* engine_name = "engine";
constexpr std::array own_files{"compiled.json", "image.bin",   "model.h",
                               "model.c",       "report.json", "report.html"};

template <typename Value>
std::string_view bytes_of(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

void write_layer(support::OutputFile& image, const Compilation& compilation, const TunedModel& tuned,
                 const program::Product& layer, std::uint32_t depth, const program::LayerPlaces& places) {
  const Shape shape{layer.rows, depth};
  io::PackedBlocks blocks;
  io::read_packed_blocks(tuned.weights(layer.name), 0, block_count(compilation.engine, shape), blocks);
  image.write_at(places.weights,
                 bytes_of(tile(compilation.engine, Operand::weights,
                               {blocks.elements.data(), blocks.scales.data(), shape}, layer.weights.format)));
  const io::TunedVectors vectors = tuned.vectors(layer);
  std::vector<std::uint16_t> narrow;  // a tuning for BF16 has BF16 offsets
  narrow.reserve(depth);
  for (const float offset : vectors.offsets) narrow.push_back(std::bit_cast<std::uint32_t>(offset) >> 16);
  image.write_at(places.offsets, compilation.engine.in_type == FloatType::fp32 ? bytes_of(vectors.offsets)
                                                                               : bytes_of(narrow));
  image.write_at(places.gains, bytes_of(vectors.gains));
  image.write_at(places.bias, bytes_of(vectors.bias));
}

void write_image(support::OutputFile& image, const Compilation& compilation, const TunedModel& tuned,
                 const HostParts& host) {
  const program::Program& program = compilation.program;
  image.reserve(program.image_bytes());
  support::Progress progress("Writing the image", program.steps.size());
  for (std::size_t step = 0; step < program.steps.size(); ++step, progress.advance()) {
    const program::Step& own = compilation.network.steps[step];
    for (std::size_t layer = 0; layer < program.steps[step].layers.size(); ++layer)
      write_layer(image, compilation, tuned, own.products[layer], own.depth,
                  program.steps[step].layers[layer]);
  }
  for (const program::Region& region : program.regions) {
    if (region.fill != 0)
      image.write_at(region.address, std::string(region.size, static_cast<char>(region.fill)));
  }
  const std::vector<program::Region> regions = host_regions(compilation);
  for (std::size_t tensor = 0; tensor < regions.size(); ++tensor)
    image.write_at(regions[tensor].address, support::read_text(host.tensors[tensor].file));
  image.write_at(program.lists_address, bytes_of(program.lists));
}

}  // namespace

std::vector<program::Region> host_regions(const Compilation& compilation) {
  const std::vector<program::Region>& all = compilation.program.regions;
  const auto lists = std::ranges::find_if(all, [&](const program::Region& region) {
    return region.address == compilation.program.lists_address && region.size > 0;
  });
  return {lists - std::ssize(compilation.network.host_regions), lists};
}

void check_folder(const fs::path& folder) {
  if (folder.empty()) throw Error("-o needs a folder's name");
  if (io::is_tuned_folder(folder) || fs::exists(folder / "config.json"))
    throw Error(fmt::format("-o {} holds a model, which the compiled one would hide; name another folder",
                            folder.string()));
  const support::OutputFolder output(folder);
  for (const char* name : own_files) output.check(file_set, name);
  const support::OutputFile never_committed(folder / own_files[0]);
}

void write_folder(const fs::path& folder, const Report& report, const TunedModel& tuned,
                  const HostParts& host) {
  const Compilation& compilation = report.compilation;
  const gen::Design engine = gen::generate(Unit::engine, compilation.engine, engine_name);
  std::map<std::string, std::string> files = c_table(compilation, host, engine);
  files.insert({{"compiled.json", index_text(compilation, host)},
                {"report.json", report.json()},
                {"report.html", report.page()}});
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(host.model_folder())) {
    if (entry.is_regular_file())
      files[fs::path("model") / entry.path().lexically_relative(host.model_folder())] =
          support::read_text(entry.path());
  }

  support::OutputFolder output(folder);
  for (const auto& [name, text] : files) output.add(file_set, name).write(text);
  write_image(output.add(file_set, "image.bin"), compilation, tuned, host);
  package::write_folder(folder / engine_name, engine_name,
                        package::make_files(engine, {.for_chip = true, .clock = {}}));
  output.commit();
}

}  // namespace mxhw::compile
