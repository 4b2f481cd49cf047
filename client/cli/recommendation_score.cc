#include "client/cli/recommendation_score.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "client/cli/console.h"

namespace graphkiln {
namespace {

// Of a hit at this rank, counted from 0.
double Gain(size_t rank) { return 1 / std::log2(static_cast<double>(rank) + 2); }

double BestGain(size_t hits) {
  double sum = 0;
  for (size_t rank = 0; rank < hits; ++rank) sum += Gain(rank);
  return sum;
}

}  // namespace

TestLinks::TestLinks(const std::vector<std::string>& pairs, bool both_ways) {
  for (size_t i = 0; i < pairs.size(); i += both_ways ? 1 : 2) {
    const auto [entry, is_new] = targets_.try_emplace(pairs[i]);
    if (is_new) sources_.push_back(pairs[i]);
    entry->second.insert(pairs[i ^ 1]);
  }
}

const absl::flat_hash_set<std::string>* TestLinks::TargetsOf(std::string_view source) const {
  const auto found = targets_.find(source);
  return found == targets_.end() ? nullptr : &found->second;
}

void RecommendationScore::Add(const v1::PredictLinksResponse& rows) {
  for (int row = 0; row < rows.sources_size(); ++row) {
    const auto* wanted = test_.TargetsOf(rows.sources(row));
    if (wanted == nullptr) continue;
    const uint32_t rank = ranks_[rows.sources(row)]++;
    if (!wanted->contains(rows.targets(row))) continue;
    recall_ += 1 / static_cast<double>(wanted->size());
    ndcg_ += Gain(rank) / BestGain(std::min<size_t>(wanted->size(), top_));
  }
}

std::string CompareScores(const RecommendationScore& model, const RecommendationScore& popularity,
                          bool json) {
  if (json) {
    const auto object = [](const RecommendationScore& score) {
      return absl::StrFormat(R"({"recall":%.9g,"ndcg":%.9g})", score.recall(), score.ndcg());
    };
    return absl::StrFormat("{\"top\":%d,\"sources\":%d,\"model\":%s,\"popularity\":%s}\n",
                           model.top(), model.sources(), object(model), object(popularity));
  }
  const auto row = [](const char* name, const RecommendationScore& score) {
    return Row{name, absl::StrFormat("%.4f", score.recall()),
               absl::StrFormat("%.4f", score.ndcg())};
  };
  return FormatTable(
      {{"RANKED BY", absl::StrCat("RECALL@", model.top()), absl::StrCat("NDCG@", model.top())},
       row("model", model),
       row("popularity", popularity)});
}

}  // namespace graphkiln
