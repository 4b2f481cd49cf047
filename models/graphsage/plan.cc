#include "models/graphsage/plan.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "models/indexed/memory.h"

namespace graphkiln::graphsage {

Plan::Plan(const Engine& engine, NodeQuery query, std::unique_ptr<Encoder> encoder)
    : engine_(engine),
      query_(std::move(query)),
      encoder_(std::move(encoder)),
      sparse_(engine.fused && encoder_->form() == Encoder::Form::kSparse),
      tables_(engine.design.layers()),
      numbering_(query_.graph->node_count()),
      level_sizes_(engine.design.layers(), query_.graph->node_count()),
      level_(engine.design.layers()) {
  for (int layer = 0; layer < engine.design.layers(); ++layer) AddStages(layer);
  // A first layer that gathers features where they lie needs no list of those nodes.
  if (stages_.front().kind == Stage::Kind::kGather) lowest_level_ = 1;
  if (query_.nodes && lowest_level_ < level_)
    stages_.insert(stages_.begin(), {Stage::Kind::kExpand});
}

void Plan::AddStages(int layer) {
  const Design& design = engine_.design;
  Tables& tables = tables_[layer];
  const bool encoded = layer == 0 && !sparse_ && encoder_->form() != Encoder::Form::kInPlace;
  if (encoded || layer > 0) tables.inputs.width = design.widths[layer];
  if (encoded) stages_.push_back({Stage::Kind::kEncode});

  tables.messages.resize(design.terms.size());
  for (int term = 0; engine_.fused && term < design.terms.size(); ++term) {
    const Layer& fused = engine_.fused->layer(layer);
    if (!fused.Transforms(term, IsSparse(layer))) continue;
    tables.messages[term].width = fused.MessageWidth(term, IsSparse(layer));
  }
  if (std::ranges::any_of(tables.messages, &Table::width)) {
    stages_.push_back({Stage::Kind::kSend, layer});
  }
  stages_.push_back({Stage::Kind::kGather, layer});
}

int Plan::output_width() const {
  const Design& design = engine_.design;
  return query_.output == NodeQuery::Output::kVectors ? design.widths.back() : design.labels;
}

size_t Plan::RowCount(int level) const {
  return level == level_sizes_.size() ? query_.size() : level_sizes_[level];
}

uint32_t Plan::NodeAt(int level, size_t row) const {
  return level == level_sizes_.size() || !query_.nodes ? query_.node(row) : numbering_.nodes()[row];
}

size_t Plan::SizeOf(const Stage& stage) const {
  if (stage.kind == Stage::Kind::kExpand) return 1;
  return RowCount(stage.kind == Stage::Kind::kGather ? stage.layer + 1 : stage.layer);
}

void Plan::Pick(NeighborPicker& picker, int layer, uint32_t node, Term term, BagList& bags) const {
  const std::vector<uint32_t>& fan_out = query_.fan_out;
  const size_t hop = engine_.design.layers() - 1 - layer;
  picker.Pick(node, term, fan_out.empty() ? 0 : fan_out[std::min(hop, fan_out.size() - 1)],
              Random(query_.seed).Fork(layer), bags);
}

bool Plan::Expand(NeighborPicker& picker) {
  constexpr int kNodesInStep = 8192;
  for (int done = 0; done < kNodesInStep; ++done) {
    if (next_found_ < found_.size()) {
      numbering_.Add(found_.items[next_found_++]);
    } else if (next_row_ < RowCount(level_)) {
      const uint32_t node = NodeAt(level_, next_row_++);
      found_.Clear();
      next_found_ = 0;
      numbering_.Add(node);
      for (const Term term : engine_.design.terms) Pick(picker, level_ - 1, node, term, found_);
    } else {
      level_sizes_[--level_] = numbering_.nodes().size();
      next_row_ = 0;
      if (level_ == lowest_level_) return true;
    }
  }
  return false;
}

absl::Status Plan::Allocate() {
  // Untouched pages cost nothing, so at most one layer's tables and the next's input are held.
  size_t held = 0;
  for (int layer = 0; layer < tables_.size(); ++layer) {
    const auto allocate = [&](Table& table) {
      if (table.width == 0) return true;
      const int stride = kernels::PadWidth(table.width);
      const size_t bytes = RowCount(layer) * stride * sizeof(float);
      if (held + bytes > kMaxWorkingBytes) return false;
      table.memory = AllocateZeros(bytes);
      table.rows = {static_cast<float*>(table.memory.get()), stride};
      held = &table == &tables_[layer].inputs ? bytes : held + bytes;
      return table.memory != nullptr;
    };
    if (!allocate(tables_[layer].inputs) ||
        !std::ranges::all_of(tables_[layer].messages, allocate)) {
      return absl::ResourceExhaustedError(absl::StrFormat(
          "the answer depends on %d nodes, whose rows don't fit in memory or in the limit of %d "
          "GiB; ask for fewer ids at a time, or set a fan_out",
          RowCount(layer), kMaxWorkingBytes >> 30));
    }
  }
  return absl::OkStatus();
}

void Plan::CountDone(const Stage& stage, size_t rows) {
  Tables& tables = tables_[stage.layer];
  if (stage.kind != Stage::Kind::kGather || (tables.gathered += rows) < SizeOf(stage)) return;
  tables.inputs = {};
  tables.messages.clear();
}

const float* const* Plan::FindRows(Tape& tape, int layer, int term,
                                   std::span<const uint32_t> nodes) const {
  const kernels::Rows table = messages(layer, term).data ? messages(layer, term) : inputs(layer);
  const std::span<const float*> rows = tape.NewArray<const float*>(nodes.size());
  const auto find = [&](auto row_of) { std::ranges::transform(nodes, rows.begin(), row_of); };
  if (table.data == nullptr) {
    find([&graph = *query_.graph](uint32_t node) { return graph.FeaturesOf(node).values.data(); });
  } else if (query_.nodes) {
    find([&](uint32_t node) { return table[numbering_.RowOf(node)]; });
  } else {
    find([=](uint32_t node) { return table[node]; });
  }
  return rows.data();
}

}  // namespace graphkiln::graphsage
