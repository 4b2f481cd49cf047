#include "server/workers/link_tasks.h"

#include <cmath>
#include <numeric>

#include "tests/server/fake_embedder.h"
#include "tests/server/workers/reader.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using links::Link;
using links::LinkQuery;

// With the fake's vectors, a pair's inner product is 5 times that of its node numbers.
class LinkTasksTest : public ::testing::Test {
 protected:
  LinkQuery QueryOn(const Graph& graph) {
    return {.embedder = embedder_, .graph = IndexedGraph::Of({&graph, 1}).value()};
  }

  std::vector<Link> Links() {
    EXPECT_OK(reader_->AwaitEnd());
    std::vector<Link> links;
    for (const LinkBlock& block : reader_->items) {
      links.insert(links.end(), block.links.begin(), block.links.end());
    }
    return links;
  }

  std::shared_ptr<FakeEmbedder> embedder_ = std::make_shared<FakeEmbedder>();
  std::shared_ptr<Reader<LinkBlock>> reader_ = std::make_shared<Reader<LinkBlock>>();
  Metrics metrics_;
  Pool pool_{3, metrics_};
};

TEST_F(LinkTasksTest, ScoresPairsInOrderFromComputedVectors) {
  LinkQuery query = QueryOn(CycleGraph(5000));
  for (uint32_t i = 0; i < 1000; ++i) {
    query.sources.push_back(1000 - i);
    query.targets.push_back(i % 7 == 0 ? links::kUnknownNode : i % 50 * 3);
  }
  ASSERT_OK(StartLinks(pool_, std::move(query), {}, reader_));
  const std::vector<Link> links = Links();
  ASSERT_EQ(links.size(), 1000);
  for (uint32_t i = 0; i < 1000; ++i) {
    EXPECT_THAT(links[i].score, ::testing::NanSensitiveFloatEq(
                                    i % 7 == 0 ? NAN : 5.0F * (1000 - i) * (i % 50 * 3)));
  }
}

TEST_F(LinkTasksTest, TheTopLeavesOutTheSourceAndItsNeighboursAndBreaksTiesByOrder) {
  LinkQuery query = QueryOn(CycleGraph(1000));
  query.kind = LinkQuery::Kind::kTop;
  query.count = 2;
  query.sources = {998, 0, 5};
  query.targets.resize(1000);
  std::iota(query.targets.begin(), query.targets.end(), 0);
  ASSERT_OK(StartLinks(pool_, std::move(query), {}, reader_));
  std::vector<uint32_t> targets;
  for (const Link& link : Links()) targets.push_back(link.target);
  EXPECT_THAT(targets, ::testing::ElementsAre(996, 995, 2, 3, 999, 998));
}

TEST_F(LinkTasksTest, EndsWhenTheEmbedderFailsOrTheReaderLeaves) {
  const auto start = [&](uint32_t node) {
    LinkQuery query = QueryOn(MakeGraph(FakeEmbedder::kBadNode + 1, {}));
    query.sources = query.targets = {node};
    reader_ = std::make_shared<Reader<LinkBlock>>();
    return StartLinks(pool_, std::move(query), {}, reader_);
  };
  ASSERT_OK(start(FakeEmbedder::kBadNode));
  EXPECT_FALSE(reader_->AwaitEnd().ok());
  ASSERT_OK(start(FakeEmbedder::kEndlessNode));
  reader_->Abandon();
  EXPECT_THAT(reader_->AwaitEnd(), FailsWith(absl::StatusCode::kCancelled, "cancelled"));
}

}  // namespace
}  // namespace graphkiln
