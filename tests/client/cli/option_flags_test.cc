#include "client/cli/option_flags.h"

#include "graphkiln/v1/graph_service.pb.h"
#include "graphkiln/v1/model.pb.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using ::testing::HasSubstr;

absl::Status Set(google::protobuf::Message& message, std::string_view name, std::string_view text) {
  return SetFromFlag(*message.GetDescriptor()->FindFieldByName(name), text, message);
}

TEST(OptionFlagsTest, EveryOptionHasHelp) {
  for (const auto* type : {v1::TrainingOptions::descriptor(), v1::GraphRnnOptions::descriptor(),
                           v1::SamplingOptions::descriptor()}) {
    for (int i = 0; i < type->field_count(); ++i) {
      EXPECT_NE(FlagHelp(*type->field(i)), "") << type->field(i)->full_name();
    }
  }
}

TEST(OptionFlagsTest, NamesComeFromTheDescriptor) {
  const Field& budget = *v1::TrainingOptions::descriptor()->FindFieldByName("time_budget");
  EXPECT_EQ(FlagName(budget), "--time-budget");
  EXPECT_THAT(FlagHelp(budget), HasSubstr("training"));
  const auto& options = *v1::GraphRnnOptions::descriptor();
  EXPECT_EQ(FlagValueName(*options.FindFieldByName("head")), "frontier|rnn|mlp");
  EXPECT_EQ(FlagValueName(*options.FindFieldByName("ignore_labels")), "");
}

TEST(OptionFlagsTest, SetsEachKindOfField) {
  v1::TrainingOptions training;
  ASSERT_OK(Set(training, "time_budget", "1m30.5s"));
  ASSERT_OK(Set(training, "steps", "010"));
  ASSERT_OK(Set(training, "seed", "0"));
  ASSERT_OK(Set(training, "from", "a\"b@2"));
  EXPECT_EQ(training.time_budget().seconds(), 90);
  EXPECT_EQ(training.time_budget().nanos(), 500'000'000);
  EXPECT_EQ(training.steps(), 10);
  EXPECT_TRUE(training.has_seed());
  EXPECT_EQ(training.from(), "a\"b@2");

  v1::GraphRnnOptions options;
  ASSERT_OK(Set(options, "head", "MLP"));
  ASSERT_OK(Set(options, "ignore_labels", "true"));
  ASSERT_OK(Set(options, "learning_rate", "3e-3"));
  EXPECT_EQ(options.head(), v1::HEAD_MLP);
  EXPECT_TRUE(options.ignore_labels());
  EXPECT_EQ(options.learning_rate(), 3e-3F);
}

TEST(OptionFlagsTest, SetsListsAndMaps) {
  constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
  v1::GnnOptions options;
  ASSERT_OK(Set(options, "fan_out", "25, 10"));
  ASSERT_OK(Set(options, "fan_out", "0"));
  EXPECT_THAT(options.fan_out(), testing::ElementsAre(25, 10, 0));
  EXPECT_THAT(Set(options, "fan_out", "25,,10"), FailsWith(kInvalid, "each item must be"));

  v1::Manifest manifest;
  ASSERT_OK(Set(manifest, "scores", "C=4,a=b=0"));
  EXPECT_EQ(manifest.scores().at("C"), 4);
  EXPECT_EQ(manifest.scores().at("a=b"), 0);
  EXPECT_THAT(Set(manifest, "scores", "C"), FailsWith(kInvalid, "KEY=VALUE"));
  EXPECT_THAT(Set(manifest, "scores", "C=x"), FailsWith(kInvalid, "a number"));
}

TEST(OptionFlagsTest, RefusesBadValuesAndSaysWhatFits) {
  constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
  v1::TrainingOptions training;
  for (const char* text : {"-1", "0", "1.5", "", "ten", "4294967296"}) {
    EXPECT_THAT(Set(training, "threads", text), FailsWith(kInvalid, "at least 1")) << text;
  }
  for (const char* text : {"10", "0s", "-1m", "inf"}) {
    EXPECT_THAT(Set(training, "time_budget", text), FailsWith(kInvalid, "such as 90s")) << text;
  }
  v1::GraphRnnOptions options;
  EXPECT_THAT(Set(options, "head", "unspecified"), FailsWith(kInvalid, "frontier, rnn, mlp"));
  EXPECT_THAT(Set(options, "learning_rate", "nan"), FailsWith(kInvalid, "--learning-rate is"));
}

}  // namespace
}  // namespace graphkiln
