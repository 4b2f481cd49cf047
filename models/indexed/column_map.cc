#include "models/indexed/column_map.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "models/graph/status_macros.h"
#include "models/graph/validate.h"

namespace graphkiln {
namespace {

absl::flat_hash_map<std::string_view, uint32_t> Positions(const auto& names) {
  absl::flat_hash_map<std::string_view, uint32_t> positions(names.size());
  for (const std::string& name : names) positions.emplace(name, positions.size());
  return positions;
}

}  // namespace

FeatureColumnsPointer ColumnsOf(const v1::Features& features) {
  auto columns = std::make_shared<v1::Features>();
  columns->set_width(features.width());
  *columns->mutable_column_names() = features.column_names();
  *columns->mutable_categories() = features.categories();
  return columns;
}

absl::StatusOr<ColumnMap> ColumnMap::Create(const v1::Features& given,
                                            FeatureColumnsPointer& columns, bool sparse) {
  ColumnMap map(given, columns->width(), sparse);
  GK_RETURN_IF_ERROR(map.MatchColumns(*columns));
  GK_RETURN_IF_ERROR(map.MatchCategories(columns));
  return map;
}

absl::Status ColumnMap::MatchColumns(const v1::Features& columns) {
  const auto& names = columns.column_names();
  if (names.empty() || given_->column_names().empty()) {
    if (given_->width() == width_) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat("its features have width ", given_->width(),
                                                   ", but the others have width ", width_));
  }
  if (std::ranges::equal(names, given_->column_names())) return absl::OkStatus();
  const auto positions = Positions(given_->column_names());
  targets_.assign(given_->width(), kLeftOut);
  for (uint32_t column = 0; column < width_; ++column) {
    const auto found = positions.find(names[column]);
    if (found == positions.end()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "its features lack the column ", QuoteText(names[column]), ", which the others have"));
    }
    targets_[found->second] = column;
  }
  return absl::OkStatus();
}

absl::Status ColumnMap::MatchCategories(FeatureColumnsPointer& columns) {
  std::map<uint32_t, const v1::Categories*> unmatched;  // By the column that they go to.
  for (const v1::Categories& own : given_->categories()) unmatched[TargetOf(own.column())] = &own;
  unmatched.erase(kLeftOut);

  std::shared_ptr<v1::Features> extended;
  for (int i = 0; i < columns->categories_size(); ++i) {
    const v1::Categories& known = columns->categories(i);
    const auto match = unmatched.extract(known.column());
    if (match.empty()) {
      const std::string& name = columns->column_names(known.column());
      return absl::InvalidArgumentError(
          absl::StrCat("its feature column ", QuoteText(name),
                       " has numbers, but the others have categories; give it `categories` "
                       "(--feature-columns NAME:text)"));
    }
    // Only the given names are hashed, since an addition has few.
    const auto& names = match.mapped()->names();
    const auto positions = Positions(names);
    std::vector<float> codes(names.size(), -1);
    for (int code = 0; code < known.names_size(); ++code) {
      const auto found = positions.find(known.names(code));
      if (found != positions.end()) codes[found->second] = code;
    }
    for (int own = 0; own < names.size(); ++own) {
      if (codes[own] >= 0) continue;
      if (extended == nullptr) extended = std::make_shared<v1::Features>(*columns);
      codes[own] = extended->categories(i).names_size();
      if (codes[own] >= kMaxCategories) {
        return absl::InvalidArgumentError(
            absl::StrCat("feature column ", FeatureColumnName(*columns, known.column()),
                         " would pass the limit of ", kMaxCategories, " categories"));
      }
      extended->mutable_categories(i)->add_names(names[own]);
    }
    recodings_.push_back({known.column(), std::move(codes)});
  }
  if (!unmatched.empty()) {
    const std::string& name = given_->column_names(unmatched.begin()->second->column());
    return absl::InvalidArgumentError(absl::StrCat("its feature column ", QuoteText(name),
                                                   " has categories, but the others have numbers"));
  }
  if (extended != nullptr) columns = std::move(extended);
  return absl::OkStatus();
}

FeatureRow ColumnMap::NextGiven() {
  const bool sparse = !given_->row_sizes().empty();
  const size_t size = sparse ? given_->row_sizes(row_++) : given_->width();
  FeatureRow row{{given_->values().data() + offset_, size}};
  if (sparse) row.columns = {given_->columns().data() + offset_, size};
  offset_ += size;
  return row;
}

FeatureRow ColumnMap::Next() {
  const FeatureRow row = NextGiven();
  if (targets_.empty() && recodings_.empty() && given_->row_sizes().empty() != sparse_) return row;
  values_.assign(sparse_ ? 0 : width_, 0);
  columns_.clear();
  for (size_t i = 0; i < row.values.size(); ++i) {
    const uint32_t column = TargetOf(row.columns.empty() ? i : row.columns[i]);
    if (column == kLeftOut || row.values[i] == 0) continue;
    if (sparse_) {
      values_.push_back(row.values[i]);
      columns_.push_back(column);
    } else {
      values_[column] += row.values[i];
    }
  }
  for (const auto& [column, codes] : recodings_) {
    values_[column] = codes[static_cast<size_t>(values_[column])];
  }
  return {values_, columns_};
}

std::optional<uint32_t> FindDifference(FeatureRow a, FeatureRow b, bool sparse) {
  if (!sparse) {
    const auto at = std::ranges::mismatch(a.values, b.values).in1;
    return at == a.values.end() ? std::nullopt : std::optional<uint32_t>(at - a.values.begin());
  }
  std::map<uint32_t, double> differences;
  for (size_t i = 0; i < a.values.size(); ++i) differences[a.columns[i]] += a.values[i];
  for (size_t i = 0; i < b.values.size(); ++i) differences[b.columns[i]] -= b.values[i];
  for (const auto& [column, difference] : differences) {
    if (difference != 0) return column;
  }
  return std::nullopt;
}

}  // namespace graphkiln
