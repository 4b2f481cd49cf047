#include "models/graph/names.h"

#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

TEST(NamesTest, ReadsANameWithOrWithoutAVersion) {
  ASSERT_OK_AND_ASSIGN(const VersionedName pinned, ParseVersionedName("model", "a.b-c_1@12"));
  EXPECT_EQ(pinned.name, "a.b-c_1");
  EXPECT_EQ(pinned.version, 12);
  ASSERT_OK_AND_ASSIGN(const VersionedName latest, ParseVersionedName("model", "grid"));
  EXPECT_EQ(latest.version, 0);
}

TEST(NamesTest, RefusesPathsAndBadVersions) {
  for (const char* text : {"", "../x", "a/b", ".hidden", "a b", "a@", "a@0", "a@-1", "a@x"}) {
    EXPECT_THAT(ParseVersionedName("model", text),
                FailsWith(absl::StatusCode::kInvalidArgument, "model is"))
        << text;
  }
  EXPECT_LT(ValidateName("model", std::string(100'000, 'x')).message().size(), 300);
}

}  // namespace
}  // namespace graphkiln
