#include "client/formats/node_index.h"

namespace graphkiln {
namespace {

constexpr size_t kBatch = 64;

bool IsShort(std::string_view id) { return id.size() <= sizeof(uint64_t); }

uint64_t Pack(std::string_view id) {
  uint64_t key = 0;
  for (const unsigned char c : id) key = key << 8 | c;
  return key;
}

}  // namespace

std::optional<uint32_t> NodeIndex::Find(std::string_view id) const {
  const auto find = [](const auto& map, auto key) {
    const auto found = map.find(key);
    return found == map.end() ? std::nullopt : std::optional(found->second);
  };
  return IsShort(id) ? find(short_ids_, Pack(id)) : find(long_ids_, id);
}

uint32_t NodeIndex::Add(std::string_view id) {
  const uint32_t node = IsShort(id) ? short_ids_.try_emplace(Pack(id), size()).first->second
                                    : long_ids_.try_emplace(id, size()).first->second;
  if (node == size()) ids_.emplace_back(id);
  return node;
}

void NodeIndex::AddEnd(std::string_view id, Graph& graph) {
  if (IsShort(id)) {
    short_ids_.prefetch(Pack(id));
  } else {
    long_ids_.prefetch(id);
  }
  waiting_ += id;
  waiting_sizes_.push_back(id.size());
  if (waiting_sizes_.size() == kBatch) Flush(graph);
}

void NodeIndex::Flush(Graph& graph) {
  const char* next = waiting_.data();
  for (const size_t size : waiting_sizes_) {
    graph.add_edges(Add({next, size}));
    next += size;
  }
  waiting_.clear();
  waiting_sizes_.clear();
}

void NodeIndex::MoveTo(Graph& graph) && {
  graph.set_node_count(size());
  graph.clear_node_ids();
  uint32_t in_order = 0;
  while (in_order < size() && IdAsNumber(ids_[in_order], size()) == in_order) ++in_order;
  if (in_order == size()) return;
  for (std::string& id : ids_) graph.add_node_ids(std::move(id));
}

void NodeIndex::SortInto(Graph& graph) && {
  std::vector<uint32_t> numbers;
  for (const std::string& id : ids_) {
    const std::optional<uint32_t> number = IdAsNumber(id, size());
    if (!number) break;
    numbers.push_back(*number);
  }
  if (numbers.size() < size()) {
    std::move(*this).MoveTo(graph);
    return;
  }
  graph.set_node_count(size());
  for (uint32_t& end : *graph.mutable_edges()) end = numbers[end];
}

}  // namespace graphkiln
