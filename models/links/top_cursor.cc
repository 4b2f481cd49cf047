#include "models/links/top_cursor.h"

#include <algorithm>
#include <array>
#include <limits>

#include "models/kernels/tables.h"

namespace graphkiln::links {
namespace {

constexpr size_t kPanelSources = 64;
constexpr size_t kTileValues = 128 * 128;
constexpr size_t kMostTileRows = 256;
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr std::array<float, kPanelSources> kZeros{};

bool IsBetter(const Link& a, const Link& b) {
  return a.score != b.score ? a.score > b.score : a.target < b.target;
}

}  // namespace

TopCursor::TopCursor(const LinkQuery& query)
    : query_(query),
      rows_(query),
      tile_(std::clamp<size_t>(kTileValues / rows_.depth(), 1, kMostTileRows)),
      room_(tile_, rows_.depth()),
      scores_(tile_, kPanelSources),
      found_(tile_ * kPanelSources) {}

void TopCursor::Start(size_t begin, size_t end) {
  targets_left_ = query_.targets;
  sources_.assign(end - begin, {});
  panels_.clear();
  for (size_t i = 0; i < sources_.size(); ++i) {
    if (i % kPanelSources == 0) {
      const int width = kernels::PadWidth(std::min(kPanelSources, sources_.size() - i));
      panels_.emplace_back(i, kernels::Table(rows_.depth(), width),
                           std::vector<float>(width, kInfinity));
    }
    Source& source = sources_[i];
    source.node = query_.sources[begin + i];
    if (!query_.include_known) {
      source.known = query_.graph->NeighborsOf(source.node, query_.direction, source.scratch).nodes;
    }
    Panel& panel = panels_.back();
    const float* row = rows_.OfSource(source.node, room_[0]);
    for (int k = 0; k < rows_.depth(); ++k) panel.columns[k][i - panel.first] = row[k];
    panel.floors[i - panel.first] = -kInfinity;
  }
}

bool TopCursor::Advance(std::vector<Link>& links) {
  const std::span<const uint32_t> targets =
      targets_left_.first(std::min(tile_, targets_left_.size()));
  targets_left_ = targets_left_.subspan(targets.size());
  const kernels::ConstRows rows = rows_.OfTargets(targets, room_);
  for (Panel& panel : panels_) Search(targets, rows, panel);
  if (!targets_left_.empty()) return false;
  for (Source& source : sources_) {
    std::ranges::sort_heap(source.best, IsBetter);
    links.insert(links.end(), source.best.begin(), source.best.end());
  }
  return true;
}

void TopCursor::Search(std::span<const uint32_t> targets, kernels::ConstRows rows, Panel& panel) {
  const int count = static_cast<int>(targets.size());
  const int width = panel.columns.width();
  kernels::Multiply({.rows = count,
                     .depth = rows_.depth(),
                     .width = width,
                     .a = rows,
                     .b = panel.columns.rows(),
                     .base = {kZeros.data(), 0},
                     .out = scores_.rows()});
  const size_t hits =
      kernels::FindAbove(scores_.rows(), count, width, panel.floors.data(), found_.data());
  for (const uint32_t hit : std::span(found_).first(hits)) {
    const uint32_t row = hit / width;
    const uint32_t column = hit % width;
    Offer(targets[row], scores_[row][column], sources_[panel.first + column], panel.floors[column]);
  }
}

void TopCursor::Offer(uint32_t target, float score, Source& source, float& floor) const {
  if (score <= floor || target == source.node || std::ranges::binary_search(source.known, target)) {
    return;
  }
  if (source.best.size() == query_.count) {
    std::ranges::pop_heap(source.best, IsBetter);
    source.best.pop_back();
  }
  source.best.push_back({source.node, target, score});
  std::ranges::push_heap(source.best, IsBetter);
  if (source.best.size() == query_.count) floor = source.best.front().score;
}

}  // namespace graphkiln::links
