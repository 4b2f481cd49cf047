#include "server/store/model_registry.h"

#include <atomic>
#include <thread>
#include <vector>

#include "server/store/store.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

class ModelRegistryTest : public testing::Test {
 protected:
  absl::StatusOr<std::unique_ptr<Model>> LoadFake(std::string_view checkpoint) {
    ++loads_;
    if (checkpoint != "good") return absl::InvalidArgumentError("not an archive");
    return std::make_unique<Model>(v1::Manifest(), absl::OkStatus());
  }

  // 0 if there is none.
  uint32_t CachedLatest(std::string_view name = "m") {
    return registry_.Find(name, 0).value_or(ModelHandle()).version;
  }

  TempFolder folder_;
  Store store_ = Store::Open(folder_.path()).value();
  Metrics metrics_;
  std::atomic<int> loads_ = 0;
  ModelRegistry registry_{store_.models(), [this](auto bytes) { return LoadFake(bytes); },
                          metrics_};
};

TEST_F(ModelRegistryTest, ManyCallersShareOneLoad) {
  ASSERT_OK(store_.PublishModel("m", "good"));
  EXPECT_EQ(CachedLatest(), 0);
  {
    std::vector<std::jthread> threads(8);
    for (int i = 0; i < 8; ++i) {
      threads[i] = std::jthread([this, i] { EXPECT_OK(registry_.Load("m", i % 2)); });
    }
  }
  EXPECT_EQ(loads_, 1);
  EXPECT_EQ(CachedLatest(), 1);
}

TEST_F(ModelRegistryTest, RefreshFollowsPublishingAndDeleting) {
  ASSERT_OK(store_.PublishModel("m", "good"));
  registry_.Preload();
  ASSERT_OK(store_.PublishModel("m", "good"));
  EXPECT_EQ(CachedLatest(), 1);
  registry_.RefreshAll();
  EXPECT_EQ(CachedLatest(), 2);

  ASSERT_OK_AND_ASSIGN(const ModelHandle held, registry_.Load("m", 2));
  ASSERT_OK(store_.models().Delete("m", 2));
  registry_.RefreshAll();
  EXPECT_EQ(CachedLatest(), 1);
  EXPECT_EQ(held.model.use_count(), 1);

  ASSERT_OK(store_.models().Delete("m", 1));
  registry_.Refresh("m");
  EXPECT_EQ(CachedLatest(), 0);
  EXPECT_THAT(registry_.Load("m", 0), FailsWith(absl::StatusCode::kNotFound, "\"m\""));
}

TEST_F(ModelRegistryTest, ABadVersionIsPassedOverUntilItsFileChanges) {
  ASSERT_OK(store_.PublishModel("m", "good"));
  ASSERT_OK(registry_.Load("m", 0));
  folder_.Write("models/m/2/model.pt", "go");
  registry_.RefreshAll();
  registry_.RefreshAll();
  EXPECT_EQ(CachedLatest(), 1);
  EXPECT_THAT(registry_.Load("m", 2), FailsWith(absl::StatusCode::kDataLoss, "m@2: not an"));
  EXPECT_EQ(loads_, 2);

  folder_.Write("models/m/2/model.pt", "good");
  registry_.RefreshAll();
  EXPECT_EQ(CachedLatest(), 2);
}

TEST_F(ModelRegistryTest, TheLeastRecentlyUsedModelMakesRoom) {
  for (size_t i = 0; i <= ModelCache::kCapacity; ++i) {
    folder_.Write(absl::StrCat("models/", i, "/1/model.pt"), "good");
    ASSERT_OK(registry_.Load(absl::StrCat(i), 0));
    EXPECT_EQ(CachedLatest("0"), 1);
  }
  EXPECT_EQ(CachedLatest("1"), 0);
  EXPECT_EQ(CachedLatest("2"), 1);
}

}  // namespace
}  // namespace graphkiln
