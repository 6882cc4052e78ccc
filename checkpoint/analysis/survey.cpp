#include "checkpoint/analysis/survey.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "checkpoint/analysis/chunk_walk.hpp"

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
  return tensor.encoding && tensor.encoding->axis == tensor.axis &&
         tensor.encoding->config.format == config.format &&
         tensor.encoding->config.block_size == config.block_size;
}

// A stored code need not be the one that any rule gives the decoded values, and they may overflow FP32.
void use_stored_codes(std::span<const std::uint8_t> codes, std::vector<BlockInfo>& blocks) {
  constexpr auto largest_bits = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::max());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    blocks[i] = {std::min(blocks[i].amax_bits, largest_bits), codes[i]};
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

TensorResult scan_chunk(const Survey& survey, const Config& config, const ChunkOf& piece,
                        const float* values) {
  const io::BlockedTensor& tensor = survey.selection.taken[piece.tensor];
  const int block_size = config.block_size;
  const bool is_stored = is_stored_as(tensor, config);
  io::StoredBlocks stored;
  std::vector<BlockInfo> blocks;
  TensorResult result;
  for_each_slice(piece.chunk, values, block_size, [&](const io::Chunk& slice, const float* slice_values) {
    blocks.resize(slice.blocks(block_size));
    scan(config, slice_values, {slice.rows, slice.columns}, blocks.data());
    if (is_stored) {
      io::read_blocks(tensor, slice.first_block(tensor, block_size), blocks.size(), stored);
      use_stored_codes(stored.codes, blocks);
    }
    result.scales.add(ScaleStatistics(blocks));
    if (survey.options.is_activations) add_rows(slice, blocks, result.growth);
  });
  return result;
}

void find_spans(const Survey& survey, const Pass& pass) {
  const auto measure = [&](const ChunkOf& piece, const float* values) {
    std::vector<TensorResult> parts;
    parts.reserve(pass.results.size());
    for (const Result* result : pass.results)
      parts.push_back(scan_chunk(survey, result->config, piece, values));
    return parts;
  };
  const auto merge = [&](std::size_t tensor, const std::vector<TensorResult>& parts) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      pass.results[i]->tensors[tensor].scales.add(parts[i].scales);
      pass.results[i]->tensors[tensor].growth.add(parts[i].growth);
    }
  };
  walk_chunks(survey.selection.taken, pass.multiple, "Finding spans", measure, merge);
}

void find_errors(const Survey& survey, Result& result) {
  const int block_size = result.config.block_size;
  const auto measure = [&](const ChunkOf& piece, const float* values) {
    const TensorResult& tensor = result.tensors[piece.tensor];
    Config config = result.config;
    // Values that are MX already come through the floor rule unchanged, as they would through a repacking.
    if (tensor.has_stored_scales) config.scale_rule = ScaleRule::floor;
    WidthMeter meter(config, tensor.scales.span());
    for_each_slice(piece.chunk, values, block_size, [&](const io::Chunk& slice, const float* slice_values) {
      meter.add(slice_values, {slice.rows, slice.columns});
    });
    return meter.errors();
  };
  const auto merge = [&](std::size_t tensor, const WidthErrors& errors) {
    for (std::size_t i = 0; i < errors.size(); ++i) result.tensors[tensor].errors[i].add(errors[i]);
  };
  for (TensorResult& tensor : result.tensors) tensor.errors.resize(e8m0_bits);
  walk_chunks(survey.selection.taken, block_size, "Measuring errors at K=" + std::to_string(block_size),
              measure, merge);
}

}  // namespace

int Result::b_min() const {
  int greatest = 1;
  for (std::size_t tensor = 0; tensor < tensors.size(); ++tensor)
    greatest = std::max(greatest, b_min(tensor));
  return greatest;
}

std::vector<std::size_t> Result::widest_first() const {
  std::vector<std::size_t> order(tensors.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return span(a) > span(b); });
  return order;
}

std::vector<std::size_t> Result::setting_b_min() const {
  std::vector<std::size_t> order = widest_first();
  std::erase_if(order, [this, greatest = b_min()](std::size_t tensor) { return b_min(tensor) < greatest; });
  return order;
}

ScaleStatistics Result::pooled() const {
  ScaleStatistics all;
  for (const TensorResult& tensor : tensors) all.add(tensor.scales);
  return all;
}

std::uint64_t Result::truncated(int scale_bits) const {
  std::uint64_t sum = 0;
  for (const TensorResult& tensor : tensors)
    sum += tensor.scales.truncated(with_scale_bits(config, scale_bits));
  return sum;
}

std::uint64_t Result::bytes(int scale_bits) const {
  const auto whole_bytes = [](std::uint64_t bits) { return (bits + 7) / 8; };
  const int base_bytes = scale_bits < e8m0_bits ? 1 : 0;
  std::uint64_t sum = 0;
  for (const TensorResult& tensor : tensors) {
    const std::uint64_t blocks = tensor.scales.blocks();
    sum += whole_bytes(blocks * config.block_size * config.format.bits) + whole_bytes(blocks * scale_bits) +
           base_bytes;
  }
  return sum;
}

WidthError Result::error(int scale_bits) const {
  WidthError sum;
  for (const TensorResult& tensor : tensors) sum.add(tensor.errors.at(scale_bits - 1));
  return sum;
}

double Result::worst_loss_db(int scale_bits) const {
  double worst = 0;
  for (const TensorResult& tensor : tensors) {
    worst =
        std::max(worst, tensor.errors.at(scale_bits - 1).distortion.loss_db(tensor.errors.back().distortion));
  }
  return worst;
}

double Result::mean_span_of_first(std::uint64_t rows) const {
  double sum = 0;
  for (const TensorResult& tensor : tensors) sum += tensor.growth.of_first(rows).size();
  return sum / static_cast<double>(tensors.size());
}

Span Result::widest_of_first(std::uint64_t rows) const {
  Span widest;
  for (const TensorResult& tensor : tensors) {
    const Span span = tensor.growth.of_first(rows);
    if (span.size() > widest.size()) widest = span;
  }
  return widest;
}

const Result& Survey::main_result() const {
  const auto is_standard = [](const Result& result) {
    return result.config.block_size == Config{}.block_size;
  };
  const auto found = std::find_if(results.begin(), results.end(), is_standard);
  return found == results.end() ? results.front() : *found;
}

std::vector<std::uint64_t> Survey::token_counts() const {
  std::uint64_t most = 0;
  for (const io::BlockedTensor& tensor : selection.taken) most = std::max(most, tensor.rows());
  std::vector<std::uint64_t> counts;
  for (std::uint64_t count = 1; count < most; count *= 2) counts.push_back(count);
  counts.push_back(most);
  return counts;
}

io::Bases Survey::bases(int scale_bits) const {
  const Result& result = main_result();
  io::Bases calibrated{with_scale_bits(result.config, scale_bits), {}};
  for (std::size_t tensor = 0; tensor < result.tensors.size(); ++tensor) {
    const Span& span = result.tensors[tensor].scales.span();
    const int spare_codes = std::max(calibrated.config.scale_codes() - span.size(), 0);
    const int centred = spare_codes > 0 ? span.lo() - spare_codes / 2 : span.base(calibrated.config);
    calibrated.bases[name(tensor)] = std::clamp(centred, 0, io::greatest_base(calibrated.config));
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
  for (const Pass& pass : plan_passes(survey.results)) find_spans(survey, pass);
  if (options.with_errors) {
    for (Result& result : survey.results) find_errors(survey, result);
  }
  return survey;
}

}  // namespace mxhw::analysis
