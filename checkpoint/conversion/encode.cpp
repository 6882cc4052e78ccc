#include "checkpoint/conversion/encode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <memory>

#include "checkpoint/conversion/compressed_tensors.hpp"
#include "checkpoint/conversion/loaders.hpp"
#include "checkpoint/conversion/memh_writer.hpp"
#include "checkpoint/conversion/packed_writer.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "support/parallel.hpp"
#include "support/progress.hpp"

namespace mxhw::io {
namespace {

using Writers = std::vector<std::unique_ptr<TensorWriter>>;

void check_repackable(const EncodeOptions& options, const Tensor& tensor) {
  const Config& config = options.config;
  const Config& stored = tensor.encoding->config;
  const bool is_nvfp4 = stored.format.has_float_scale();
  if (stored.format != config.format || stored.block_size != config.block_size ||
      stored.scale_mantissa != config.scale_mantissa) {
    const bool has_mantissa = stored.scale_mantissa + config.scale_mantissa > 0;
    throw Error(fmt::format(
        "{}: is {} already; repack it with --format {} --block-size {}{}, exclude it, or decode it first",
        place_of(tensor), is_nvfp4 ? "NVFP4" : "MX", stored.format.name, stored.block_size,
        has_mantissa ? fmt::format(" --scale-mantissa {}", stored.scale_mantissa) : ""));
  }
  if (stored.rotate != config.rotate) {
    throw Error(fmt::format("{}: is stored {}, and repacking keeps its bits; {} --rotate, or decode it first",
                            place_of(tensor), stored.rotate ? "rotated" : "without a rotation",
                            stored.rotate ? "add" : "drop"));
  }
  if (tensor.tuning && (options.packed_file || options.compressed_tensors_folder)) {
    throw Error(place_of(tensor) +
                ": is tuned, and only --memh can hold its inputs' offsets and gains; the folder's own files "
                "are packed already");
  }
  if (is_nvfp4 && (options.global_scale || options.bases)) {
    throw Error(fmt::format("{}: is NVFP4 already, and keeps its global scale; drop {}, or decode it first",
                            place_of(tensor), options.bases ? "--bases" : "--global-scale"));
  }
}

void check_span_fits(const Config& config, const Tensor& tensor, const Span& span, int base) {
  if (span.empty() || (span.lo() >= base && span.hi() < base + config.scale_codes())) return;
  throw Error(
      fmt::format("{}: has b_min {}, and its scale codes {} to {} do not fit {} bits over base {}; repacking "
                  "would change its values, so use --scale-bits auto",
                  place_of(tensor), span.b_min(config), span.lo(), span.hi(), config.scale_bits, base));
}

// The one array of a .npy or text file is named after its file, so it takes a lone base of any name.
template <typename Value>
Value calibrated(const std::map<std::string, Value>& values, const Input& input, const Tensor& tensor,
                 const char* what) {
  if (!input.is_checkpoint && values.size() == 1) return values.begin()->second;
  if (values.contains(tensor.name)) return values.at(tensor.name);
  throw Error(fmt::format("{}: --bases gives it no {}; calibrate it too, or leave it out with --exclude",
                          place_of(tensor), what));
}

PackedEntry entry_as_given(const EncodeOptions& options, const Input& input, const BlockedTensor& tensor) {
  PackedEntry entry{tensor, options.base.value_or(0), options.global_scale.value_or(1)};
  if (options.bases && options.config.format.has_float_scale()) {
    entry.global_scale = calibrated(options.bases->global_scales, input, tensor, "global scale");
  } else if (options.bases) {
    entry.base = calibrated(options.bases->bases, input, tensor, "base");
  }
  return entry;
}

std::vector<Tensor> unchanged_tensors(const Input& input, const Selection& selection) {
  std::vector<Tensor> tensors;
  for (const LeftOut& tensor : selection.left_out) {
    if (const auto parts = input.parts.find(tensor.name); parts != input.parts.end()) {
      tensors.insert(tensors.end(), parts->second.begin(), parts->second.end());
    } else if (!tensor.encoding) {
      tensors.push_back(tensor);
    } else {
      throw Error(place_of(tensor) +
                  ": is packed, and a packed file has one configuration; take it too, or decode first");
    }
  }
  return tensors;
}

// GGUF's blocks pass through as bytes, so their type and shape are noted beside them.
std::map<std::string, std::string> metadata_to_keep(const Input& input, const Selection& selection) {
  std::vector<std::string> converted;
  converted.reserve(selection.taken.size());
  for (const Tensor& tensor : selection.taken) converted.push_back(tensor.name);
  std::map<std::string, std::string> metadata = metadata_without(input, converted);
  for (const Tensor& tensor : selection.left_out) {
    if (!input.is_gguf || !input.parts.contains(tensor.name)) continue;
    const std::string_view type = tensor.encoding ? tensor.encoding->config.format.name : tensor.dtype;
    metadata["gguf." + tensor.name] = fmt::format("{} {}", type, shape_text(tensor.shape));
  }
  return metadata;
}

class Encoder {
 public:
  Encoder(const Input& input, const Selection& selection, const EncodeOptions& options)
      : input_(input), selection_(selection), options_(options), workers_(reader_count()) {
    result_.config = options.config;
    if (options.packed_file) {
      const std::size_t parts = options.config.format.has_float_scale() ? 3 : 2;
      check_tensor_count(parts * selection.taken.size() + selection.left_out.size(),
                         "cannot write " + options.packed_file->string());
    }
    for (const BlockedTensor& tensor : selection.taken) {
      if (tensor.encoding) check_repackable(options, tensor);
      result_.entries.push_back(entry_as_given(options, input, tensor));
      total_values_ += tensor.size();
    }
  }

  Encoded run() {
    switch (detail::scale_of(config()).kind) {
      case detail::ScaleKind::e8m0:
        if (options_.fewest_scale_bits) choose_bases();
        break;
      case detail::ScaleKind::narrow:
      case detail::ScaleKind::mantissa:
        choose_bases();
        break;
      case detail::ScaleKind::floating:
        choose_global_scales();
        break;
    }
    const Writers writers = make_writers();
    support::Progress progress("Encoding", total_values_);
    for (const PackedEntry& entry : result_.entries)
      result_.clamped.push_back(encode(entry, writers, progress));
    for (const auto& writer : writers) writer->commit();
    return result_;
  }

 private:
  const Config& config() const { return result_.config; }

  // Calls work(chunk, worker) on several threads.
  template <typename Work>
  void for_each_chunk(const BlockedTensor& tensor, support::Progress& progress, Work work) {
    const Chunks chunks(tensor, config().block_size, Cut::tiles_allowed);
    const auto body = [&](std::size_t index, int worker) {
      work(chunks[index], worker);
      progress.advance(chunks[index].size());
    };
    support::parallel_for(chunks.size(), body, static_cast<int>(workers_.size()));
  }

  Span span_of(const BlockedTensor& tensor, support::Progress& progress) {
    std::vector<Span> parts(workers_.size());
    for_each_chunk(tensor, progress, [&](const Chunk& chunk, int worker) {
      parts[worker].add(workers_[worker].scan(config(), tensor, chunk));
    });
    Span span;
    for (const Span& part : parts) span.add(part);
    return span;
  }

  float amax_of(const BlockedTensor& tensor, support::Progress& progress) {
    std::vector<float> parts(workers_.size());
    for_each_chunk(tensor, progress, [&](const Chunk& chunk, int worker) {
      parts[worker] = std::max(parts[worker], workers_[worker].amax(config(), tensor, chunk));
    });
    return *std::max_element(parts.begin(), parts.end());
  }

  // In an export, the layers that a runtime joins share the g of the greatest.
  void choose_global_scales() {
    const bool is_export = options_.compressed_tensors_folder.has_value();
    const bool is_given =
        options_.global_scale || options_.bases || !detail::scale_of(config()).needs_global_scale();
    support::Progress progress("Scanning", total_values_);
    std::vector<std::vector<std::size_t>> groups;
    if (is_export) {
      groups = fused_groups(input_, selection_);
    } else {
      for (std::size_t index = 0; index < result_.entries.size(); ++index) groups.push_back({index});
    }
    for (const std::vector<std::size_t>& group : groups) {
      float greatest = 0;
      for (const std::size_t index : group) {
        const PackedEntry& entry = result_.entries[index];
        if (entry.tensor.encoding) continue;
        greatest = std::max(greatest, is_given ? entry.global_scale : amax_of(entry.tensor, progress));
      }
      for (const std::size_t index : group) {
        PackedEntry& entry = result_.entries[index];
        if (!entry.tensor.encoding) entry.global_scale = is_given ? greatest : global_scale_for(greatest);
        if (is_export) check_global_scale(entry, result_.entries[group.front()]);
      }
    }
  }

  void choose_bases() {
    const bool has_bases = options_.base || options_.bases;
    support::Progress progress("Scanning", total_values_);
    std::vector<Span> spans;
    int b_min = 1;
    for (const BlockedTensor& tensor : selection_.taken) {
      spans.push_back(has_bases && !tensor.encoding ? Span{} : span_of(tensor, progress));
      b_min = std::max(b_min, spans.back().b_min(config()));
      if (options_.fewest_scale_bits && b_min > 8) {
        throw Error(fmt::format(
            "{}: under --scale-mantissa {}, --scale-bits auto would be {}, and the most is 8; lower the "
            "mantissa, or truncate with --scale-bits 8",
            place_of(tensor), config().scale_mantissa, b_min));
      }
    }
    if (options_.fewest_scale_bits) result_.config.scale_bits = b_min;
    for (std::size_t i = 0; i < spans.size(); ++i) {
      PackedEntry& entry = result_.entries[i];
      const std::optional<Encoding>& stored = entry.tensor.encoding;
      const bool keeps_base =
          entry.tensor.tuning && stored && stored->config.scale_codes() == config().scale_codes();
      if (!has_bases) entry.base = keeps_base ? stored->base : spans[i].base(config());
      if (entry.tensor.encoding) check_span_fits(config(), entry.tensor, spans[i], entry.base);
    }
  }

  Writers make_writers() const {
    Writers writers;
    if (options_.memh_folder)
      writers.push_back(std::make_unique<MemhWriter>(*options_.memh_folder, config(), result_.entries));
    if (options_.compressed_tensors_folder) {
      writers.push_back(std::make_unique<CompressedTensorsWriter>(*options_.compressed_tensors_folder,
                                                                  config(), input_, result_.entries,
                                                                  unchanged_tensors(input_, selection_)));
    }
    if (options_.packed_file) {
      writers.push_back(std::make_unique<PackedWriter>(
          *options_.packed_file, config(), packed_parts, result_.entries,
          unchanged_tensors(input_, selection_),
          packed_metadata(metadata_to_keep(input_, selection_), config(), result_.entries)));
    }
    return writers;
  }

  Clamped encode(const PackedEntry& entry, const Writers& writers, support::Progress& progress) {
    std::atomic<std::uint64_t> up = 0;
    std::atomic<std::uint64_t> down = 0;
    for (const auto& writer : writers) writer->begin(entry);
    for_each_chunk(entry.tensor, progress, [&](const Chunk& chunk, int worker) {
      const EncodedChunk encoded = workers_[worker].encode(config(), entry, chunk);
      for (const BlockRun& run : encoded.runs) {
        for (const auto& writer : writers) writer->write(run);
      }
      up += encoded.clamped_up;
      down += encoded.clamped_down;
    });
    for (const auto& writer : writers) writer->end();
    return {up, down};
  }

  const Input& input_;
  const Selection& selection_;
  const EncodeOptions& options_;
  std::vector<ChunkEncoder> workers_;
  std::uint64_t total_values_ = 0;
  Encoded result_;
};

}  // namespace

Encoded encode_input(const Input& input, const Selection& selection, const EncodeOptions& options) {
  return Encoder(input, selection, options).run();
}

}  // namespace mxhw::io
