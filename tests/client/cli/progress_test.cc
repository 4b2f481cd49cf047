#include "client/cli/progress.h"

#include <sstream>

#include "absl/strings/str_split.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;

// What a run of 25 seconds shows, cut at `separator`.
std::vector<std::string> Show(int columns, char separator) {
  std::ostringstream out;
  ProgressDisplay display(out, columns);
  v1::Job job;
  job.set_state(v1::JOB_STATE_RUNNING);
  job.add_notes("two\nlines");
  for (int second = 0; second <= 25; ++second) {
    v1::TrainingProgress& progress = *job.mutable_progress();
    progress.set_step(100 * second);
    progress.mutable_elapsed()->set_seconds(second);
    progress.set_fraction_done(second / 25.0);
    progress.set_validation_loss(0.5);
    if (second == 25) job.set_state(v1::JOB_STATE_SUCCEEDED);
    display.Update(job);
  }
  return absl::StrSplit(out.str(), separator, absl::SkipEmpty());
}

TEST(ProgressTest, ALogGetsEachNoteOnceAndALineNowAndThen) {
  EXPECT_THAT(Show(0, '\n'), ElementsAre("note: two lines", "running", HasSubstr("step 1000"),
                                         HasSubstr("validation 0.5"), HasSubstr("100% 0:25")));
}

TEST(ProgressTest, ATerminalGetsABarThatFitsItsWidth) {
  const std::vector<std::string> frames = Show(40, '\r');
  ASSERT_THAT(frames, SizeIs(26));
  EXPECT_THAT(frames.back(), HasSubstr("[========] 100%"));
  EXPECT_LT(frames.back().size(), 40 + std::string_view("\x1b[K").size());
}

}  // namespace
}  // namespace graphkiln
