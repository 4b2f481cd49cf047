#include "client/cli/evaluation_tables.h"

#include "absl/strings/str_format.h"
#include "client/cli/option_flags.h"

namespace graphkiln {
namespace {

std::string Distance(double value) { return absl::StrFormat("%.6f", value); }
std::string Mean(double value) { return absl::StrFormat("%.1f", value); }
std::string Share(double value) { return absl::StrFormat("%.1f%%", 100 * value); }

Row DistanceRow(const std::string& name, const v1::Mmd& mmd) {
  return {name, Distance(mmd.degree()), Distance(mmd.clustering()), Distance(mmd.orbit()),
          mmd.has_spectral() ? Distance(mmd.spectral()) : "skipped"};
}

std::string ComparisonTitle(const std::string& name) {
  if (name == "erdos_renyi") return "Erdos-Renyi";
  if (name == "barabasi_albert") return "Barabasi-Albert";
  return name;
}

}  // namespace

Table DistanceTable(const v1::Evaluation& evaluation) {
  const std::string kernel = ShortName(*v1::Kernel_descriptor(), evaluation.kernel());
  Table table = {{"MMD (" + kernel + ")", "degree", "clustering", "orbit", "spectral"},
                 DistanceRow("generated", evaluation.mmd())};
  for (const v1::Comparison& other : evaluation.comparisons()) {
    table.push_back(DistanceRow(ComparisonTitle(other.name()), other.mmd()));
  }
  return table;
}

Table ProfileTable(const v1::Evaluation& evaluation) {
  const v1::SetProfile& real = evaluation.reference();
  const v1::SetProfile& made = evaluation.generated();
  return {{"", "reference", "generated"},
          {"graphs", absl::StrCat(real.graphs()), absl::StrCat(made.graphs())},
          {"mean nodes", Mean(real.mean_nodes()), Mean(made.mean_nodes())},
          {"mean edges", Mean(real.mean_edges()), Mean(made.mean_edges())},
          {"connected", Share(real.connected()), Share(made.connected())},
          {"planar", Share(real.planar()), Share(made.planar())},
          {"unique", Share(real.unique()), Share(made.unique())},
          {"novel", "", Share(evaluation.novel())},
          {"planar, unique and novel", "", Share(evaluation.planar_unique_novel())}};
}

}  // namespace graphkiln
