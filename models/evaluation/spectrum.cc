// LAPACK reduces the matrix to tridiagonal form. A histogram needs no more than the number of
// eigenvalues under each bin edge, which Sturm sequences give without finding any of them.
#include "models/evaluation/spectrum.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"

// NOLINTBEGIN(readability-identifier-naming): these are the libraries' names.
extern "C" {
// Fortran passes the length of each string after the other arguments.
void dlatrd_(const char* triangle, const int* size, const int* columns, double* a,
             const int* a_stride, double* subdiagonal, double* scales, double* w,
             const int* w_stride, size_t triangle_length);
void dsyr2k_(const char* triangle, const char* transpose, const int* size, const int* rank,
             const double* alpha, const double* a, const int* a_stride, const double* b,
             const int* b_stride, const double* beta, double* c, const int* c_stride,
             size_t triangle_length, size_t transpose_length);

// LAPACK has no standard way to turn its threads off. These are null unless that library is loaded.
[[gnu::weak]] int MKL_Set_Num_Threads_Local(int threads);
[[gnu::weak]] int openblas_set_num_threads_local(int threads);
}
// NOLINTEND(readability-identifier-naming)

namespace graphkiln {
namespace {

constexpr int kColumnsPerStep = 8;

// Both functions return the setting that they replace.
int ExchangeLapackThreads(int threads) {
  if (MKL_Set_Num_Threads_Local != nullptr) return MKL_Set_Num_Threads_Local(threads);
  if (openblas_set_num_threads_local != nullptr) return openblas_set_num_threads_local(threads);
  return threads;
}

}  // namespace

Spectrum::Spectrum(const Adjacency& graph) : nodes_(graph.node_count()) {
  // Nodes with the same neighbours, such as a hub's leaves, share a row. Each after the first adds
  // an eigenvalue of 1.
  absl::flat_hash_map<absl::Span<const int>, int> row_by_neighbors(nodes_);
  std::vector<int> rows(nodes_);
  std::vector<double> weights;
  for (int node = 0; node < nodes_; ++node) {
    if (graph.degree(node) == 0) {
      ++zeros_;
      continue;
    }
    rows[node] = row_by_neighbors.emplace(graph.neighbors(node), weights.size()).first->second;
    weights.resize(row_by_neighbors.size());
    weights[rows[node]] += 1.0 / graph.degree(node);
  }
  size_ = static_cast<int>(weights.size());
  ones_ = nodes_ - zeros_ - size_;

  matrix_.resize(static_cast<size_t>(size_) * size_);
  subdiagonal_.resize(size_);
  for (int row = 0; row < size_; ++row) matrix_[row * size_ + row] = 1;
  for (int node = 0; node < nodes_; ++node) {
    for (const int other : graph.neighbors(node)) {
      matrix_[rows[node] * size_ + rows[other]] =
          -std::sqrt(weights[rows[node]] * weights[rows[other]]);
    }
  }
}

// One pass of the loop in LAPACK's dsytrd, which would hold a worker for seconds on a large graph.
bool Spectrum::Advance() {
  const int left = size_ - reduced_;
  if (left == 0) return true;
  const int columns = std::min(left, kColumnsPerStep);
  const int rest = left - columns;
  double* corner = &matrix_[reduced_ * size_ + reduced_];
  std::vector<double> update(left * columns);
  std::array<double, kColumnsPerStep> scales{};
  constexpr double kMinusOne = -1;
  constexpr double kOne = 1;

  const int threads = ExchangeLapackThreads(1);
  dlatrd_("L", &left, &columns, corner, &size_, &subdiagonal_[reduced_], scales.data(),
          update.data(), &left, 1);
  if (rest > 0) {
    dsyr2k_("L", "N", &rest, &columns, &kMinusOne, corner + columns, &size_, &update[columns],
            &left, &kOne, corner + columns * size_ + columns, &size_, 1, 1);
  }
  ExchangeLapackThreads(threads);
  reduced_ += columns;
  return rest == 0;
}

Descriptor Spectrum::descriptor() const {
  // Shifted by an edge, the matrix has as many negative pivots as eigenvalues under that edge. A
  // pivot of zero makes the next one infinite, which counts correctly.
  std::array<double, kSpectrumBins> pivots{};
  pivots.fill(std::numeric_limits<double>::infinity());
  std::array<double, kSpectrumBins> under{};
  for (int row = 0; row < size_; ++row) {
    const double diagonal = matrix_[row * size_ + row];
    const double link = row == 0 ? 0 : subdiagonal_[row - 1];
    const double square = std::max(link * link, std::numeric_limits<double>::min());
    for (int bin = 0; bin < kSpectrumBins; ++bin) {
      pivots[bin] = diagonal - (kSpectrumStart + bin * kSpectrumWidth) - square / pivots[bin];
      under[bin] += 0.5 - std::copysign(0.5, pivots[bin]);
    }
  }

  std::array<int64_t, kSpectrumBins> counts{};
  for (int bin = 0; bin < kSpectrumBins; ++bin) {
    counts[bin] = std::lround((bin + 1 < kSpectrumBins ? under[bin + 1] : size_) - under[bin]);
  }
  counts[0] += zeros_;
  counts[static_cast<int>((1 - kSpectrumStart) / kSpectrumWidth)] += ones_;
  return PerNode(counts, nodes_);
}

}  // namespace graphkiln
