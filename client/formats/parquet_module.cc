#include "arrow/csv/writer.h"
#include "arrow/io/file.h"
#include "arrow/io/memory.h"
#include "arrow/table.h"
#include "client/formats/parquet.h"
#include "parquet/arrow/reader.h"

namespace graphkiln {
namespace {

arrow::Result<std::string> Convert(const std::filesystem::path& path) {
  ARROW_ASSIGN_OR_RAISE(const auto file, arrow::io::ReadableFile::Open(path));
  ARROW_ASSIGN_OR_RAISE(const auto reader,
                        parquet::arrow::OpenFile(file, arrow::default_memory_pool()));
  ARROW_ASSIGN_OR_RAISE(const auto table, reader->ReadTable());
  for (const auto& field : table->fields()) {
    if (field->type()->num_fields() == 0) continue;
    return arrow::Status::Invalid("column \"", field->name(),
                                  "\" holds lists or records; give each value its own column");
  }
  ARROW_ASSIGN_OR_RAISE(const auto sink, arrow::io::BufferOutputStream::Create());
  ARROW_RETURN_NOT_OK(arrow::csv::WriteCSV(*table, {}, sink.get()));
  ARROW_ASSIGN_OR_RAISE(const auto csv, sink->Finish());
  return csv->ToString();
}

}  // namespace

bool GraphkilnConvertParquet(const char* path, std::string* out) {
  arrow::Result<std::string> csv = Convert(path);
  const bool ok = csv.ok();
  *out = ok ? csv.MoveValueUnsafe() : std::string(csv.status().message());
  return ok;
}

}  // namespace graphkiln
