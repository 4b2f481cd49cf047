// Kernels over rows that lie scattered in large tables, on the terms of kernels.h.
#pragma once

#include <cstdint>
#include <span>

#include "models/kernels/kernels.h"

namespace graphkiln::kernels {

float Dot(const float* a, const float* b, int width);

// products[i] = row . table[picks[i]], with the bits that Dot gives.
void Dots(const float* row, ConstRows table, std::span<const uint32_t> picks, int width,
          float* products);

// sum += scale * row.
void AddScaled(float scale, const float* row, float* sum, int width);

// Lists row * width + column for each score above its column's floor, with each column's rows in
// rising order, and returns how many there are. It is fast when they are few.
size_t FindAbove(ConstRows scores, int rows, int width, const float* floors, uint32_t* found);

// One step of skip-gram: logistic regression on the inner product of each input with each output,
// which should be high for the first output and low for the others. It changes both kinds of row.
// Rows may repeat, and other threads may be changing them too.
void Contrast(std::span<float* const> inputs, std::span<float* const> outputs, int width,
              float rate);

}  // namespace graphkiln::kernels
