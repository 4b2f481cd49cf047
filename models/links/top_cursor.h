#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/links/link_query.h"
#include "models/links/score_rows.h"

namespace graphkiln::links {

// Finds each source's best targets exactly, in one pass over the candidates. Scores are made a tile
// at a time and never leave the cache: only the few that beat a source's worst so far are looked
// at. Of equal scores, the earlier node's wins.
class TopCursor final : public LinkCursor {
 public:
  explicit TopCursor(const LinkQuery& query);

  void Start(size_t begin, size_t end) override;
  bool Advance(std::vector<Link>& links) override;

 private:
  struct Source {
    uint32_t node;
    NeighborScratch scratch;
    std::span<const uint32_t> known;
    std::vector<Link> best;  // A heap, with the worst on top.
  };

  // Consecutive sources, whose rows are the columns of a matrix that fits the first cache.
  struct Panel {
    size_t first;
    kernels::Table columns;
    std::vector<float> floors;  // What a score must beat.
  };

  void Search(std::span<const uint32_t> targets, kernels::ConstRows rows, Panel& panel);
  void Offer(uint32_t target, float score, Source& source, float& floor) const;

  const LinkQuery& query_;
  ScoreRows rows_;
  size_t tile_;  // Targets at a time.
  kernels::Table room_;
  kernels::Table scores_;
  std::vector<uint32_t> found_;
  std::vector<Source> sources_;
  std::vector<Panel> panels_;
  std::span<const uint32_t> targets_left_;
};

}  // namespace graphkiln::links
