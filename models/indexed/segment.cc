#include "models/indexed/segment.h"

#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include "absl/strings/str_cat.h"

namespace graphkiln {

static_assert(std::endian::native == std::endian::little);
static_assert(std::has_unique_object_representations_v<SegmentHeader>, "It must have no padding.");

size_t Segment::LayOut(auto visit) {
  size_t end = sizeof(SegmentHeader);
  const auto place = [&](auto& array, uint64_t length) {
    const size_t offset = (end + kAlignment - 1) / kAlignment * kAlignment;
    visit(array, length, offset);
    end = offset + length * sizeof(array[0]);
  };
  const GraphKind& kind = header_.kind;
  const uint64_t nodes = header_.node_count;
  const uint64_t rows = header_.row_slots > 0 ? header_.row_slots : end_node() + 1;
  const uint64_t entries =
      kind.directed ? header_.edge_count : 2 * header_.edge_count - header_.self_loops;

  place(feature_values_, header_.feature_values);
  place(feature_columns_, kind.sparse_features ? header_.feature_values : 0);
  place(feature_starts_, kind.sparse_features ? nodes + 1 : 0);
  place(row_keys_, header_.row_slots);
  for (Lists& lists : std::span(lists_).first(kind.directed ? 2 : 1)) {
    place(lists.starts, rows + 1);
    place(lists.nodes, entries);
    place(lists.weights, kind.weighted ? entries : 0);
    place(lists.strengths, kind.weighted ? rows : 0);
  }
  if (!kind.directed) lists_[1] = lists_[0];
  place(id_slots_, header_.id_slots);
  place(id_hashes_, numbered() ? 0 : nodes);
  place(id_starts_, numbered() ? 0 : nodes + 1);
  place(id_text_, header_.id_bytes);
  place(columns_, header_.column_bytes);
  place(graph_bounds_, header_.graph_bounds);
  return end;
}

size_t Segment::SizeFor(const SegmentHeader& header) {
  return Segment(header).LayOut([](auto&&...) {});
}

absl::StatusOr<Segment> Segment::View(std::string_view bytes, std::shared_ptr<const void> owner) {
  SegmentHeader header;
  bytes.copy(reinterpret_cast<char*>(&header), sizeof(header));
  if (bytes.size() != SizeFor(header)) {
    return absl::DataLossError(
        absl::StrCat("it has ", bytes.size(), " bytes where ", SizeFor(header), " belong"));
  }
  Segment segment(header);
  segment.LayOut([&]<typename T>(std::span<const T>& array, uint64_t length, size_t offset) {
    array = {reinterpret_cast<const T*>(bytes.data() + offset), length};
  });
  segment.bytes_ = bytes;
  segment.owner_ = std::move(owner);
  return segment;
}

std::optional<uint32_t> Segment::Find(std::string_view id) const {
  if (numbered()) {
    const std::optional<uint32_t> node = IdAsNumber(id, end_node());
    return node >= header_.first_node ? node : std::nullopt;
  }
  const uint32_t held = id_slots_[SlotOf(id)];
  return held == 0 ? std::nullopt : std::optional(header_.first_node + held - 1);
}

std::string Segment::Id(uint32_t node) const {
  return numbered() ? absl::StrCat(node) : std::string(IdAt(node - header_.first_node));
}

std::string_view Segment::IdAt(uint32_t index) const {
  return {id_text_.data() + id_starts_[index], id_starts_[index + 1] - id_starts_[index]};
}

size_t Segment::SlotOf(std::string_view id) const {
  const size_t mask = id_slots_.size() - 1;
  size_t slot = HashId(id) & mask;
  while (id_slots_[slot] != 0 && IdAt(id_slots_[slot] - 1) != id) slot = (slot + 1) & mask;
  return slot;
}

}  // namespace graphkiln
