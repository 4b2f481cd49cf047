#include "server/rpc/lists.h"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "models/families.h"
#include "models/graph/chunks.h"
#include "models/graph/names.h"
#include "models/graph/status_macros.h"
#include "server/store/aliases.h"
#include "server/store/datasets.h"
#include "server/store/records.h"
#include "server/system/text.h"

namespace graphkiln {
namespace {

size_t PageSize(const auto& request) {
  constexpr uint32_t kDefault = 100;
  constexpr uint32_t kMax = 1000;
  return request.page_size() == 0 ? kDefault : std::min(request.page_size(), kMax);
}

std::string TokenOf(const std::string& job_id) { return job_id; }
std::string TokenOf(const VersionedName& key) { return absl::StrCat(key.name, "@", key.version); }
std::string TokenOf(const v1::Alias& key) { return absl::StrCat(key.model(), "@", key.name()); }

// Reads the items that `keys` name, passing over any that have since gone. A page's token is its
// last key. A page ends early rather than come near gRPC's limit on a message.
template <typename Key, typename Item>
absl::Status FillPage(const std::vector<Key>& keys, size_t page_size, auto read,
                      google::protobuf::RepeatedPtrField<Item>& items, std::string& next_token) {
  size_t bytes = 0;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i == page_size || bytes >= kChunkBytes) {
      next_token = TokenOf(keys[i - 1]);
      break;
    }
    absl::StatusOr<Item> item = read(keys[i]);
    if (absl::IsNotFound(item.status())) continue;
    GK_RETURN_IF_ERROR(item.status());
    bytes += item->ByteSizeLong();
    items.Add(*std::move(item));
  }
  return absl::OkStatus();
}

// One more than a page, to tell whether another follows.
absl::StatusOr<std::vector<VersionedName>> KeysOfPage(const VersionedFolder& folder,
                                                      const auto& request) {
  VersionedName after;
  if (!request.page_token().empty()) {
    GK_ASSIGN_OR_RETURN(after, ParseVersionedName("page_token", request.page_token()));
  }
  return folder.List(after, PageSize(request) + 1);
}

template <typename Item>
Item NameOnly(const VersionedName& key) {
  Item item;
  item.set_name(key.name);
  item.set_version(key.version);
  return item;
}

void DropLongLists(v1::Manifest& manifest) {
  manifest.clear_history();
  const auto* family = v1::Manifest::GetDescriptor()->FindFieldByNumber(manifest.family_case());
  if (family == nullptr) return;
  auto& part = *v1::Manifest::GetReflection()->MutableMessage(&manifest, family);
  for (int i = 0; i < part.GetDescriptor()->field_count(); ++i) {
    const auto* field = part.GetDescriptor()->field(i);
    if (field->is_repeated()) part.GetReflection()->ClearField(&part, field);
  }
}

}  // namespace

absl::StatusOr<v1::Model> DescribeModel(const Store& store, std::string_view name,
                                        uint32_t version) {
  GK_ASSIGN_OR_RETURN(const auto contents, Aliases(store.models()).Read(name, version));
  name = SplitAlias(name).name;
  absl::StatusOr<v1::Manifest> manifest = ReadManifest(contents.bytes);
  GK_RETURN_IF_ERROR(InContext(BlameStore(manifest.status()), name, "@", contents.version));
  auto model = NameOnly<v1::Model>({std::string(name), contents.version});
  model.set_size_bytes(contents.bytes.size());
  *model.mutable_manifest() = *std::move(manifest);
  return model;
}

absl::Status ListModelPage(const Store& store, const v1::ListModelsRequest& request,
                           v1::ListModelsResponse& response) {
  GK_ASSIGN_OR_RETURN(const auto keys, KeysOfPage(store.models(), request));
  const auto read = [&](const VersionedName& key) {
    absl::StatusOr<v1::Model> model = DescribeModel(store, key.name, key.version);
    if (model.ok()) {
      DropLongLists(*model->mutable_manifest());
    } else if (!absl::IsNotFound(model.status())) {
      const std::string reason = BoundedText(model.status().message());
      model.emplace(NameOnly<v1::Model>(key)).mutable_manifest()->add_notes(reason);
    }
    return model;
  };
  return FillPage(keys, PageSize(request), read, *response.mutable_models(),
                  *response.mutable_next_page_token());
}

absl::Status ListAliasPage(const Store& store, const v1::ListAliasesRequest& request,
                           v1::ListAliasesResponse& response) {
  const AliasedName after = SplitAlias(request.page_token());
  GK_ASSIGN_OR_RETURN(const std::vector<std::string> models, ListFolder(store.models().root()));
  std::vector<v1::Alias> keys;
  for (const std::string& model : models) {
    if (keys.size() > PageSize(request)) break;
    if (model < after.name || !ValidateName("model", model).ok()) continue;
    GK_ASSIGN_OR_RETURN(const Aliases::Versions aliases, Aliases(store.models()).Of(model));
    for (const auto& [name, version] : aliases) {
      if (model == after.name && name <= after.alias) continue;
      keys.push_back(NameOnly<v1::Alias>({name, version}));
      keys.back().set_model(model);
    }
  }
  return FillPage(keys, PageSize(request), std::identity(), *response.mutable_aliases(),
                  *response.mutable_next_page_token());
}

absl::Status ListDatasetPage(const Store& store, const v1::ListDatasetsRequest& request,
                             v1::ListDatasetsResponse& response) {
  GK_ASSIGN_OR_RETURN(const auto keys, KeysOfPage(store.datasets(), request));
  const auto read = [&](const VersionedName& key) {
    absl::StatusOr<v1::Dataset> dataset = DescribeDataset(store, key.name, key.version);
    if (!dataset.ok() && !absl::IsNotFound(dataset.status())) dataset = NameOnly<v1::Dataset>(key);
    return dataset;
  };
  return FillPage(keys, PageSize(request), read, *response.mutable_datasets(),
                  *response.mutable_next_page_token());
}

absl::Status ListJobPage(const Store& store, const JobBoard& jobs,
                         const v1::ListJobsRequest& request, v1::ListJobsResponse& response) {
  const std::string& token = request.page_token();
  if (!token.empty()) GK_RETURN_IF_ERROR(ValidateJobId("page_token", token));
  GK_ASSIGN_OR_RETURN(std::vector<std::string> ids, ListFolder(store.jobs()));
  std::erase_if(ids, [&](const std::string& id) {
    return (!token.empty() && id >= token) || !ValidateJobId("id", id).ok();
  });
  std::ranges::reverse(ids);
  return FillPage(
      ids, PageSize(request), [&](const std::string& id) { return jobs.Get(id); },
      *response.mutable_jobs(), *response.mutable_next_page_token());
}

}  // namespace graphkiln
