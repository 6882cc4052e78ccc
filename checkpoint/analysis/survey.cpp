#include "checkpoint/analysis/survey.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "checkpoint/analysis/chunk_walk.hpp"
#include "model/reference/scale.hpp"
#include "model/spec/options.hpp"

namespace mxhw::analysis {
namespace {

// The results that one reading of the input serves. Their block sizes all divide `multiple`.
struct Pass {
  std::size_t multiple = 1;
  std::vector<Result*> results;
};

std::vector<Pass> plan_passes(std::vector<Result>& results) {
  constexpr std::size_t greatest_multiple = 1024;  // long rows are cut at its multiples, so it must be small
  std::vector<Pass> passes(1);
  for (Result& result : results) {
    const std::size_t block_size = result.config.block_size;
    if (std::lcm(passes.back().multiple, block_size) > greatest_multiple) passes.emplace_back();
    passes.back().multiple = std::lcm(passes.back().multiple, block_size);
    passes.back().results.push_back(&result);
  }
  return passes;
}

bool is_stored_as(const io::BlockedTensor& tensor, const Config& config) {
  if (!tensor.encoding || tensor.encoding->axis != tensor.axis) return false;
  const Config& stored = tensor.encoding->config;
  return stored.format == config.format && stored.block_size == config.block_size &&
         stored.scale_mantissa == config.scale_mantissa && stored.rotate == config.rotate;
}

std::uint8_t code_of_nvfp4_scale(const Config& config, std::uint8_t byte) {
  namespace reference = detail::reference;
  const reference::Number scale = reference::field_value(detail::scale_of(config), byte, 0);
  if (scale.kind != reference::Kind::finite) return e8m0_nan;
  return scale.is_zero() ? 0 : static_cast<std::uint8_t>(reference::floor_log2(scale) + e8m0_bias);
}

// A stored code need not be the one that any rule gives the decoded values, and they may overflow FP32.
void use_scales(const Config& config, std::span<const std::uint8_t> scales, std::vector<BlockInfo>& blocks) {
  constexpr auto largest_bits = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::max());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    blocks[i] = {std::min(blocks[i].amax_bits, largest_bits),
                 config.format.has_float_scale() ? code_of_nvfp4_scale(config, scales[i]) : scales[i]};
  }
}

void add_rows(const io::Chunk& slice, const std::vector<BlockInfo>& blocks, SpanGrowth& growth) {
  const std::size_t per_row = blocks.size() / slice.rows;
  for (std::size_t row = 0; row < slice.rows; ++row) {
    Span span;
    for (std::size_t i = 0; i < per_row; ++i) span.add(blocks[row * per_row + i]);
    growth.add(slice.first_row + row, span);
  }
}

TensorResult scan_chunk(const Survey& survey, const Result& result, const ChunkOf& piece,
                        const float* values) {
  const io::BlockedTensor& tensor = survey.selection.taken[piece.tensor];
  const TensorResult& whole = result.tensors[piece.tensor];
  const Config& config = result.config;
  const int block_size = config.block_size;
  io::StoredBlocks stored;
  std::vector<BlockInfo> blocks;
  std::vector<std::uint8_t> elements;
  std::vector<std::uint8_t> scales;
  TensorResult part;
  for_each_slice(piece.chunk, values, block_size, [&](const io::Chunk& slice, const float* slice_values) {
    const Shape shape{slice.rows, slice.columns};
    blocks.resize(slice.blocks(block_size));
    scan(config, slice_values, shape, blocks.data());
    const bool is_finite = std::ranges::all_of(blocks, &BlockInfo::is_finite);
    if (whole.has_stored_scales) {
      io::read_blocks(tensor, slice.first_block(tensor, block_size), blocks.size(), stored);
      use_scales(config, result.is_nvfp4() ? stored.fields : stored.codes, blocks);
    } else if (result.is_nvfp4()) {
      scales.resize(blocks.size());
      elements.resize(blocks.size() * block_bytes(config));
      part.clamped +=
          encode(config, slice_values, shape, elements.data(), scales.data(), 0, whole.global_scale)
              .truncated();
      use_scales(config, scales, blocks);
    }
    const ScaleStatistics statistics(blocks);
    part.scales.add(statistics);
    part.amax = std::max(part.amax, is_finite ? statistics.amax() : finite_amax(config, slice_values, shape));
    if (survey.has_row_a_token(piece.tensor)) add_rows(slice, blocks, part.growth);
  });
  return part;
}

// Beside an MX format, it is that of the NVFP4 trial, whose blocks of another size may rotate to larger
// values.
float own_global_scale(const Result& result, float amax) {
  const Config trial = trial_config(result.config, nvfp4_trial);
  const auto [least, greatest] = std::minmax(trial.block_size, result.config.block_size);
  const float room = trial.rotate ? static_cast<float>(greatest) / static_cast<float>(least) : 1;
  return detail::reference::own_global_scale(trial, std::min(amax * room, std::numeric_limits<float>::max()));
}

// NVFP4's scales depend on the whole tensor, so they take a reading of their own. A rotation takes one for
// each block size.
void find_global_scales(Survey& survey) {
  std::vector<float> amax;
  for (Result& result : survey.results) {
    const Config& config = result.config;
    if (amax.empty() || config.rotate) {
      amax.assign(survey.selection.taken.size(), 0);
      walk_chunks(
          survey.selection.taken, config.block_size, "Finding global scales",
          [&](const ChunkOf& piece, const float* values) {
            return finite_amax(config, values, {piece.chunk.rows, piece.chunk.columns});
          },
          [&](std::size_t tensor, float part) { amax[tensor] = std::max(amax[tensor], part); });
    }
    for (std::size_t i = 0; i < amax.size(); ++i)
      result.tensors[i].global_scale = own_global_scale(result, amax[i]);
  }
}

void find_spans(const Survey& survey, const Pass& pass) {
  const auto measure = [&](const ChunkOf& piece, const float* values) {
    std::vector<TensorResult> parts;
    parts.reserve(pass.results.size());
    for (const Result* result : pass.results) parts.push_back(scan_chunk(survey, *result, piece, values));
    return parts;
  };
  const auto merge = [&](std::size_t tensor, const std::vector<TensorResult>& parts) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      TensorResult& whole = pass.results[i]->tensors[tensor];
      whole.scales.add(parts[i].scales);
      whole.growth.add(parts[i].growth);
      whole.amax = std::max(whole.amax, parts[i].amax);
      whole.clamped += parts[i].clamped;
    }
  };
  walk_chunks(survey.selection.taken, pass.multiple, "Finding spans", measure, merge);
}

void settle_global_scales(const Survey& survey, Result& result) {
  for (std::size_t i = 0; i < result.tensors.size(); ++i) {
    TensorResult& tensor = result.tensors[i];
    tensor.global_scale = result.is_nvfp4() && tensor.has_stored_scales
                              ? static_cast<float>(io::global_scale_at(survey.selection.taken[i], 0))
                              : own_global_scale(result, tensor.amax);
  }
}

void find_errors(const Survey& survey, Result& result) {
  const int block_size = result.config.block_size;
  const int multiple = std::lcm(block_size, trial_config(result.config, nvfp4_trial).block_size);
  const auto measure = [&](const ChunkOf& piece, const float* values) {
    const TensorResult& tensor = result.tensors[piece.tensor];
    Config config = result.config;
    // Values that are MX already come through the floor rule unchanged, as they would through a repacking.
    if (tensor.has_stored_scales) config.scale_rule = ScaleRule::floor;
    ErrorMeter meter(config, tensor.scales, own_global_scale(result, tensor.amax));
    for_each_slice(piece.chunk, values, multiple, [&](const io::Chunk& slice, const float* slice_values) {
      meter.add(slice_values, {slice.rows, slice.columns});
    });
    TrialErrors errors = meter.errors();
    // Stored scales give the source itself, though our encoder might have chosen others.
    if (tensor.has_stored_scales && result.is_nvfp4()) {
      errors[nvfp4_trial].distortion.noise = errors[nvfp4_trial].distortion.max_error = 0;
    }
    return errors;
  };
  // Chunks are merged in order, so a tensor is whole when a later one starts.
  std::size_t current = 0;
  TrialErrors sums{};
  const bool keeps_splits = &result == &survey.main_result();
  const auto move_on_to = [&](std::size_t tensor) {
    for (; current < tensor; ++current) result.add_errors(current, std::exchange(sums, {}), keeps_splits);
  };
  const auto merge = [&](std::size_t tensor, const TrialErrors& errors) {
    move_on_to(tensor);
    for (std::size_t i = 0; i < errors.size(); ++i) sums[i].add(errors[i]);
  };
  walk_chunks(survey.selection.taken, multiple, "Measuring errors at K=" + std::to_string(block_size),
              measure, merge);
  move_on_to(result.tensors.size());
}

}  // namespace

Config SurveyOptions::operand() const {
  Config alone = with_scale_bits(is_activations ? config.operand_b() : config, e8m0_bits);
  alone.format_b.reset();
  alone.scale_bits_b.reset();
  alone.scale_mantissa_b.reset();
  return alone;
}

const Result& Survey::main_result() const {
  const int usual_size = detail::with_options({{"format", get_option(options.config, "format")},
                                               {"format-b", get_option(options.config, "format-b")}})
                             .block_size;
  const auto is_standard = [&](const Result& result) { return result.config.block_size == usual_size; };
  const auto found = std::find_if(results.begin(), results.end(), is_standard);
  return found == results.end() ? results.front() : *found;
}

bool Survey::has_row_a_token(std::size_t tensor) const {
  return options.is_activations && name(tensor).find(".qk.") == std::string::npos &&
         name(tensor).find(".pv.") == std::string::npos;
}

std::vector<std::uint64_t> Survey::token_counts() const {
  std::uint64_t most = 0;
  for (std::size_t tensor = 0; tensor < selection.taken.size(); ++tensor) {
    if (has_row_a_token(tensor)) most = std::max(most, selection.taken[tensor].rows());
  }
  std::vector<std::uint64_t> counts;
  for (std::uint64_t count = 1; count < most; count *= 2) counts.push_back(count);
  if (most > 0) counts.push_back(most);
  return counts;
}

io::Bases Survey::bases(int scale_bits) const {
  const Result& result = main_result();
  io::Bases calibrated;
  calibrated.config = with_scale_bits(result.config, scale_bits);
  for (std::size_t tensor = 0; tensor < result.tensors.size(); ++tensor) {
    if (result.is_nvfp4()) {
      calibrated.global_scales[name(tensor)] = own_global_scale(result, result.tensors[tensor].amax);
      continue;
    }
    calibrated.bases[name(tensor)] = result.tensors[tensor].scales.span().calibrated_base(calibrated.config);
  }
  return calibrated;
}

Survey survey(std::string path, io::Selection selection, const SurveyOptions& options) {
  Survey survey{std::move(path), std::move(selection), options, {}};
  for (const int block_size : options.block_sizes) {
    Result& result = survey.results.emplace_back(Result{options.operand(), {}});
    result.config.block_size = block_size;
    result.tensors.reserve(survey.selection.taken.size());
    for (const io::BlockedTensor& tensor : survey.selection.taken) {
      result.tensors.emplace_back().has_stored_scales = is_stored_as(tensor, result.config);
    }
  }
  const auto must_encode = [](const Result& result) {
    return detail::scale_of(result.config).needs_global_scale() &&
           !std::ranges::all_of(result.tensors, &TensorResult::has_stored_scales);
  };
  if (std::ranges::any_of(survey.results, must_encode)) find_global_scales(survey);
  for (const Pass& pass : plan_passes(survey.results)) find_spans(survey, pass);
  for (Result& result : survey.results) {
    settle_global_scales(survey, result);
    if (options.with_errors) find_errors(survey, result);
  }
  return survey;
}

}  // namespace mxhw::analysis
