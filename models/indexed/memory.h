#pragma once

#include <cstddef>
#include <memory>

namespace graphkiln {

// Aligned to 64 bytes, and null if there is no room. A large block takes memory only as it is
// touched, and asks for huge pages, because it is read at random.
std::shared_ptr<void> AllocateZeros(size_t size);

}  // namespace graphkiln
