#include "client/formats/parquet.h"

#include <dlfcn.h>

#include "client/formats/text_file.h"

namespace graphkiln {
namespace {

template <typename Entry>
absl::StatusOr<std::string> CallModule(const char* name, auto input) {
  // Arrow starts threads, so it is never unloaded.
  void* module = dlopen("libgraphkiln_parquet.so", RTLD_LAZY);
  void* entry = module == nullptr ? nullptr : dlsym(module, name);
  if (entry == nullptr) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread.
    const char* cause = dlerror();
    return absl::FailedPreconditionError(absl::StrCat("can't load the Parquet module: ", cause));
  }
  std::string out;
  if (reinterpret_cast<Entry*>(entry)(input, &out)) return out;
  return Invalid(out);
}

}  // namespace

absl::StatusOr<std::string> ParquetAsCsv(const std::filesystem::path& path) {
  return CallModule<decltype(GraphkilnReadParquet)>("GraphkilnReadParquet", path.c_str());
}

absl::StatusOr<std::string> ColumnsAsParquet(const Columns& columns) {
  return CallModule<decltype(GraphkilnWriteParquet)>("GraphkilnWriteParquet", &columns);
}

}  // namespace graphkiln
