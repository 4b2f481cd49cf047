#include "client/formats/parquet.h"

#include <dlfcn.h>

#include "client/formats/text_file.h"

namespace graphkiln {

absl::StatusOr<std::string> ParquetAsCsv(const std::filesystem::path& path) {
  // Arrow starts threads, so it is never unloaded.
  void* module = dlopen("libgraphkiln_parquet.so", RTLD_LAZY);
  void* entry = module == nullptr ? nullptr : dlsym(module, "GraphkilnConvertParquet");
  if (entry == nullptr) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread.
    const char* cause = dlerror();
    return absl::FailedPreconditionError(absl::StrCat("can't load the Parquet reader: ", cause));
  }
  std::string out;
  if (reinterpret_cast<decltype(&GraphkilnConvertParquet)>(entry)(path.c_str(), &out)) return out;
  return Invalid(out);
}

}  // namespace graphkiln
