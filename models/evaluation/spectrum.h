#pragma once

#include <vector>

#include "models/evaluation/descriptors.h"
#include "models/graph/adjacency.h"

namespace graphkiln {

// The bins start just under 0, which keeps common eigenvalues such as 1 away from their edges.
inline constexpr int kSpectrumBins = 200;
inline constexpr double kSpectrumStart = -1e-5;
inline constexpr double kSpectrumWidth = (2 - kSpectrumStart) / kSpectrumBins;

// Bins the eigenvalues of a graph's normalised Laplacian, in steps, on the calling thread alone.
// For n nodes it takes up to 8 n^2 bytes, and time in proportion to n^3.
class Spectrum {
 public:
  explicit Spectrum(const Adjacency& graph);

  // Returns true when no more calls are needed.
  bool Advance();

  // The share of the eigenvalues in each bin, once finished. An isolated node has eigenvalue 0.
  Descriptor descriptor() const;

 private:
  int nodes_;
  int zeros_ = 0;  // Eigenvalues that are known without the matrix.
  int ones_ = 0;
  int size_ = 0;
  std::vector<double> matrix_;  // Symmetric; the lower triangle, by columns.
  int reduced_ = 0;             // How many columns are in tridiagonal form.
  std::vector<double> subdiagonal_;
};

}  // namespace graphkiln
