#pragma once

#include "models/family.h"

namespace graphkiln::walks {

// node2vec.
extern const Family kFamily;

}  // namespace graphkiln::walks
