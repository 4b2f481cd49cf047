// For large arrays, small pages cost a fault for every 4 KiB that is filled, and a TLB miss for
// nearly every entry that is picked at random.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace graphkiln {

// Call it before the memory is first touched.
inline void PreferHugePages(void* start, size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
}

// For a vector, a string or a repeated field.
template <typename Array>
void ReserveLarge(Array& array, size_t size) {
  constexpr size_t kEntryBytes = sizeof(typename Array::value_type);
  if constexpr (requires { array.reserve(size); }) {
    array.reserve(size);
    PreferHugePages(array.data(), size * kEntryBytes);
  } else {
    array.Reserve(size);
    PreferHugePages(array.mutable_data(), size * kEntryBytes);
  }
}

}  // namespace graphkiln
