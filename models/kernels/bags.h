// Kernels that reduce bags of rows, which may lie anywhere in memory: a node's neighbours, or the
// weights that a sparse row picks. kernels.h's promises hold, but here a width may be any number.
#pragma once

#include "models/kernels/kernels.h"

namespace graphkiln::kernels {

// Bag b has the items from bounds[b] up to bounds[b + 1].
struct Bags {
  int count;
  const int* bounds;
  const float* weights;  // Of each item.
  int width;
};

// out[b] += the weighted sum of its items' rows. The rows of `out` are padded.
void AddBags(const Bags& bags, const float* const* rows, Rows out);

// The reverse: adds in[b], weighted, to each of its items' rows, which are padded.
void SpreadBags(const Bags& bags, ConstRows in, float* const* rows);

// out[b] = the maximum of 0, itself and its items' rows, which are padded. Weights aren't read.
void MaxBags(const Bags& bags, const float* const* rows, Rows out);

// The reverse: adds each entry of in[b] to the gradient of the first item that gave the maximum.
void MaxBagsBackward(const Bags& bags, const float* const* rows, ConstRows maxima, ConstRows in,
                     float* const* gradients);

// `values` is padded.
void Scale(float factor, std::span<float> values);

}  // namespace graphkiln::kernels
