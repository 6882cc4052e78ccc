// A unit without its clock: beats in, beats out. This binds each unit's ports to the model's arithmetic.
#pragma once

#include <memory>
#include <vector>

#include "model/cycle/layout.hpp"
#include "model/cycle/state_visitor.hpp"
#include "model/spec/unit_info.hpp"

namespace mxhw::detail {

class BeatModel {
 public:
  BeatModel(const BeatModel&) = delete;
  BeatModel& operator=(const BeatModel&) = delete;
  virtual ~BeatModel() = default;

  // Takes an input beat, and returns how many output beats answer it. It does not allocate.
  virtual int accept(const Word* beat) = 0;

  // Drops the run in progress.
  virtual void reset() {}

  // Everything that a beat changes.
  virtual void visit_state(StateVisitor& visitor) { visitor.visit(answers_); }

  // Valid until the next beat is accepted.
  const Word* answer(int index) const { return &answers_[index * answer_words_]; }

 protected:
  explicit BeatModel(const Layout& layout, int most_answers = 1)
      : answer_words_(layout.output_beat_words), answers_(answer_words_ * most_answers) {}

  Word* output(int index = 0) { return &answers_[index * answer_words_]; }

 private:
  std::size_t answer_words_;
  std::vector<Word> answers_;
};

std::unique_ptr<BeatModel> make_beat_model(Unit unit, const Config& config);

}  // namespace mxhw::detail
