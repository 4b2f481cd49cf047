#include "models/graphgan/search_tree.h"

namespace graphkiln::graphgan {

void SearchTree::Reset(uint32_t root) {
  for (const uint32_t node : nodes_) reached_[node] = false;
  reached_[root] = true;
  nodes_.assign(1, root);
  parents_.assign(1, 0);
  first_children_.assign(1, 1);
  edges_read_ = 0;
}

bool SearchTree::Reveal(uint32_t place, int64_t effort) {
  for (uint32_t next = first_children_.size() - 1; next <= place; ++next) {
    if (effort <= 0) return false;
    const std::span<const uint32_t> neighbors = graph_.Of(nodes_[next]);
    if (next == 0 || edges_read_ + std::ssize(neighbors) <= edge_limit_) {
      edges_read_ += std::ssize(neighbors);
      effort -= std::ssize(neighbors);
      for (const uint32_t neighbor : neighbors) {
        if (reached_[neighbor]) continue;
        reached_[neighbor] = true;
        nodes_.push_back(neighbor);
      }
      parents_.resize(nodes_.size(), next);
    }
    first_children_.push_back(nodes_.size());
  }
  return true;
}

}  // namespace graphkiln::graphgan
