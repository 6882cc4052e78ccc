#include "llama.h"

#include <stddef.h>

#include "maths.h"

enum { most_width = 16384 };

/* The products of one block, in the order in which they run. The head follows the last block. */
enum { query, key, value, scores, mixture, output, gate, up, down, block_products };
static const char* const endings[] = {
    ".q_proj.weight",    ".k_proj.weight",  ".v_proj.weight",   ".qk", ".pv", ".o_proj.weight",
    ".gate_proj.weight", ".up_proj.weight", ".down_proj.weight"};

typedef union {
  float number;
  uint32_t bits;
} word;

static const model_system* machine;
static uint32_t status;
static float residual[most_width];

/* ---- The table ---- */

static int ends_with(const char* text, const char* ending) {
  const char *text_end = text, *ending_end = ending;
  while (*text_end != '\0') ++text_end;
  while (*ending_end != '\0') ++ending_end;
  while (text_end != text && ending_end != ending && text_end[-1] == ending_end[-1]) --text_end, --ending_end;
  return ending_end == ending;
}

static int equals(const char* text, const char* other) {
  return ends_with(text, other) && ends_with(other, text);
}

/* One that is not there is the table's last, with no name. */
static const model_setting* setting(const char* name) {
  const model_setting* found = model_settings;
  while (found->name != NULL && !equals(found->name, name)) ++found;
  return found;
}

static int setting_is(const char* name, const char* text) {
  return setting(name)->name != NULL && equals(setting(name)->text, text);
}

/* The first with that ending, after skipping so many. */
static const model_tensor* tensor(const char* ending, uint32_t skipped) {
  const model_tensor* found = model_tensors;
  while (found->name != NULL && !(ends_with(found->name, ending) && skipped-- == 0)) ++found;
  return found;
}

/* 0 if the model is of another kind, or some of its products stay on the host. */
static uint32_t count_blocks(void) {
  uint32_t count = 0;
  while (model_products[count].name != NULL &&
         ends_with(model_products[count].name, endings[count % block_products]))
    ++count;
  const int ends_in_head = count % block_products == 0 && model_products[count].name != NULL &&
                           equals(model_products[count].name, "lm_head.weight");
  const int is_llama = setting_is("model_type", "llama") && setting_is("hidden_act", "silu") &&
                       (setting_is("rope_type", "default") || setting_is("rope_type", "llama3"));
  return ends_in_head && is_llama ? count / block_products : 0;
}

/* ---- Memory ---- */

static float load(uint64_t address, uint32_t bytes) {
  word loaded = {0};
  for (uint32_t byte = 0; byte < bytes; ++byte)
    loaded.bits = loaded.bits >> 8 | (uint32_t)machine->memory[address + byte] << 24;
  return loaded.number;
}

static float value_of(const model_tensor* stored, uint64_t index) {
  const uint32_t bytes = stored->type[0] == 'b' ? 2 : 4; /* bfloat16, or float32 */
  return load(stored->address + index * bytes, bytes);
}

static void give(const model_view* view, uint32_t head, uint32_t token, uint32_t index, float number) {
  const word given = {number};
  uint32_t bits =
      ENGINE_OFFSET_BYTES == 4 ? given.bits : (given.bits + 0x7FFF + (given.bits >> 16 & 1)) >> 16;
  uint8_t* place =
      machine->memory + view->addresses[head] + token * view->token_stride + index * view->value_stride;
  for (int byte = 0; byte < ENGINE_OFFSET_BYTES; ++byte, bits >>= 8) place[byte] = (uint8_t)bits;
}

static void give_input(const model_product* product, uint32_t head, uint32_t index, float number) {
  give(&product->step->one.input, head, 0, index, number);
}

static float result(const model_product* product, uint32_t head, uint32_t index) {
  const model_view* view = &product->step->one.output;
  return load(view->addresses[product->index + head] + index * view->value_stride, 4);
}

static void run(const model_product* product, uint32_t past) {
  if (status == ENGINE_STATUS_DONE) status = model_run(machine, product->step, past, 1);
}

/* ---- The model ---- */

static void run_on_norm(const model_product* product, const model_tensor* weights) {
  const uint32_t width = product->step->depth;
  float squares = 0;
  for (uint32_t i = 0; i < width; ++i) squares += residual[i] * residual[i];
  const float factor = inverse_root(squares / (float)width + (float)setting("rms_norm_eps")->number);
  for (uint32_t i = 0; i < width; ++i)
    give_input(product, 0, i, value_of(weights, i) * (residual[i] * factor));
  run(product, 0);
}

static void run_into_residual(const model_product* product) {
  run(product, 0);
  for (uint32_t i = 0; i < product->rows; ++i) residual[i] += result(product, 0, i);
}

/* Turns a layer's results for their position, and gives them as that token of the view. */
static void give_turned(const model_product* layer, uint32_t size, uint32_t position, const model_view* view,
                        uint32_t token) {
  const model_tensor* frequencies = tensor(".inv_freq", 0);
  for (uint32_t i = 0; i < size / 2; ++i) {
    float sine = 0, cosine = 0;
    sine_and_cosine((float)position * value_of(frequencies, i), &sine, &cosine);
    for (uint32_t head = 0; head < layer->rows / size; ++head) {
      const float first = result(layer, 0, head * size + i),
                  second = result(layer, 0, head * size + size / 2 + i);
      give(view, head, token, i, first * cosine - second * sine);
      give(view, head, token, size / 2 + i, second * cosine + first * sine);
    }
  }
}

static void give_softmax(const model_product* block, uint32_t head, uint32_t length) {
  static float shares[MODEL_CAPACITY];
  const float scale = inverse_root((float)block[scores].step->depth);
  float greatest = result(&block[scores], head, 0) * scale, sum = 0;
  for (uint32_t i = 0; i < length; ++i) {
    shares[i] = result(&block[scores], head, i) * scale;
    if (shares[i] > greatest) greatest = shares[i];
  }
  for (uint32_t i = 0; i < length; ++i) sum += shares[i] = exponential(shares[i] - greatest);
  for (uint32_t i = 0; i < length; ++i) give_input(&block[mixture], head, i, shares[i] / sum);
}

static void attend(const model_product* block, uint32_t past) {
  const model_step *of_keys = block[scores].step, *of_values = block[mixture].step;
  const uint32_t size = of_keys->depth;
  give_turned(&block[query], size, past, &of_keys->one.input, 0);
  give_turned(&block[key], size, past, &of_keys->open, past % of_keys->unit);
  for (uint32_t i = 0; i < block[value].rows; ++i)
    give(&of_values->open, i / size, past % of_values->unit, i % size, result(&block[value], 0, i));
  run(&block[scores], past);
  for (uint32_t head = 0; head < of_keys->heads; ++head) give_softmax(block, head, past + 1);
  run(&block[mixture], past);
  for (uint32_t i = 0; i < block[query].rows; ++i)
    give_input(&block[output], 0, i, result(&block[mixture], i / size, i % size));
}

static void run_blocks(uint32_t blocks, uint32_t token, uint32_t past) {
  const uint32_t width = model_products[query].step->depth;
  const model_tensor* embeddings = tensor(".embed_tokens.weight", 0);
  for (uint32_t i = 0; i < width; ++i) residual[i] = value_of(embeddings, (uint64_t)token * width + i);
  for (uint32_t number = 0; number < blocks; ++number) {
    const model_product* block = model_products + (size_t)number * block_products;
    run_on_norm(&block[query],
                tensor(".input_layernorm.weight", number)); /* its list has the keys and values too */
    attend(block, past);
    run_into_residual(&block[output]);
    run_on_norm(&block[gate], tensor(".post_attention_layernorm.weight", number));
    for (uint32_t i = 0; i < block[gate].rows; ++i) {
      const float opening = result(&block[gate], 0, i);
      give_input(&block[down], 0, i, opening / (1 + exponential(-opening)) * result(&block[up], 0, i));
    }
    run_into_residual(&block[down]);
  }
}

static uint32_t likeliest(const model_product* head) {
  uint32_t best = 0;
  run_on_norm(head, tensor("model.norm.weight", 0));
  for (uint32_t token = 1; token < head->rows; ++token) {
    if (result(head, 0, token) > result(head, 0, best)) best = token;
  }
  return best;
}

static const char* text_of(uint32_t token) {
  const char* text = (const char*)machine->memory + tensor("vocabulary", 0)->address;
  while (token > 0) token -= *text++ == '\0';
  return text;
}

const char* llama_generate(const model_system* system, const uint32_t* prompt, uint32_t prompt_length,
                           uint32_t count, void (*emit)(uint32_t token, const char* text)) {
  const uint32_t blocks = count_blocks();
  const model_product* head = model_products + (size_t)blocks * block_products;
  const model_setting* end = setting("eos_token_id");
  if (blocks == 0) return "this example needs a Llama-style model with every product on the engine";
  if (head->step->depth > most_width) return "the model is too wide for this example";
  if (prompt_length == 0 || (uint64_t)prompt_length + count > (uint64_t)MODEL_CAPACITY + 1)
    return "the prompt is empty, or with its reply it does not fit the compiled context";
  for (uint32_t i = 0; i < prompt_length; ++i) {
    if (prompt[i] >= head->rows) return "a token of the prompt is not in the vocabulary";
  }
  machine = system;
  status = ENGINE_STATUS_DONE;
  model_relocate(system);
  for (uint32_t position = 0; position < prompt_length + count; ++position) {
    const uint32_t token = position < prompt_length ? prompt[position] : likeliest(head);
    if (status != ENGINE_STATUS_DONE) return "the engine refused a list of jobs";
    emit(token, text_of(token));
    if (position >= prompt_length && end->name != NULL && token == end->number) break;
    if (position + 1 < prompt_length + count) run_blocks(blocks, token, position);
  }
  return NULL;
}
