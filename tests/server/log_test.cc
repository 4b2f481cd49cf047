#include "server/log.h"

#include <unistd.h>

#include <array>
#include <string>

#include "absl/log/log.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace graphkiln {
namespace {

using testing::HasSubstr;
using testing::Not;

class JsonLogTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(pipe(ends_.data()), 0); }
  void TearDown() override {
    for (const int end : ends_) close(end);
  }

  std::string ReadSome() {
    std::string text(4096, '\0');
    text.resize(read(ends_[0], text.data(), text.size()));
    return text;
  }

  std::array<int, 2> ends_{};
};

TEST_F(JsonLogTest, AnyBytesStayInsideTheirString) {
  {
    JsonLog log(ends_[1], absl::LogSeverity::kWarning);
    log.Add(absl::LogSeverity::kError, "a\"b\\c\n\x1b é\xff", {{"n", 0.5}, {"none", ""}});
    LOG(INFO) << "too minor";
    LOG(WARNING) << "from Abseil";
  }
  const std::string text = ReadSome();
  EXPECT_THAT(text, HasSubstr(R"("level":"error","message":"a\"b\\c\u000a\u001b é...","n":0.5})"));
  EXPECT_THAT(text, HasSubstr(R"("message":"from Abseil","source":"log_test.cc:)"));
  EXPECT_THAT(text, Not(HasSubstr("too minor")));
}

TEST_F(JsonLogTest, AReaderThatIsStuckCostsLinesAndBlocksNobody) {
  JsonLog log(ends_[1], absl::LogSeverity::kInfo);
  const std::string message(1000, 'x');
  for (int i = 0; i < 100'000 && log.dropped_lines() == 0; ++i) {
    log.Add(absl::LogSeverity::kInfo, message);
  }
  EXPECT_GT(log.dropped_lines(), 0);
}

}  // namespace
}  // namespace graphkiln
