#include "explore/service.hpp"

namespace mxhw::explore {

Service serve(const Serving& serving, const synth::Result& engine, int threads) {
  const compile::Trace trace(serving.trace);
  compile::Usage usage = serving.usage;
  usage.context = usage.prompt_tokens + serving.reply_tokens - 1;
  const compile::Compilation compilation(compile::Formats(engine.point.config), trace, usage);
  const auto price = [&](program::Pass pass) {
    return price_of(compile::PassCost(compilation, pass, threads).total(), engine, serving.system);
  };
  const compile::Price prompt = price({0, usage.prompt_tokens});
  const compile::Price token = price({usage.prompt_tokens + serving.reply_tokens / 2, 1});
  const double reply = serving.reply_tokens;
  return {1 / (token.seconds() + prompt.seconds() / reply), 1e3 * (token.joules() + prompt.joules() / reply),
          ""};
}

}  // namespace mxhw::explore
