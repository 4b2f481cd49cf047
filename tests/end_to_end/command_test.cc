// The graphkiln command against a real server.
#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "absl/strings/str_split.h"
#include "client/formats/graph_files.h"
#include "tests/end_to_end/end_to_end.h"

namespace graphkiln {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::StartsWith;

std::vector<std::string> Lines(std::string_view text) {
  return absl::StrSplit(text, '\n', absl::SkipEmpty());
}

class CommandTest : public EndToEndTest {
 protected:
  CommandTest() { EXPECT_OK(WriteGraphs(SmallGrids(24), grids_)); }

  void ExpectFailure(const std::vector<std::string>& arguments, const std::string& cause) const {
    const Outcome outcome = Run(arguments);
    EXPECT_GT(outcome.exit_code, 0) << cause;
    EXPECT_EQ(outcome.out, "") << cause;
    EXPECT_THAT(Lines(outcome.err), testing::ElementsAre(HasSubstr(cause)));
  }

  // FileContents aborts on a missing file, which would leave the server running.
  std::string Contents(std::string_view name) const {
    if (fs::exists(Path(name))) return FileContents(Path(name));
    ADD_FAILURE() << "there is no " << name;
    return "";
  }

  const std::string grids_ = Path("grids.g6");
};

TEST_F(CommandTest, TakesAModelThroughItsWholeLife) {
  EXPECT_EQ(Output({"health"}), "SERVING\n");
  const Outcome trained = Run({"train", "graphrnn", "m", "--graphs", grids_, "--steps", "30",
                               "--head", "mlp", "--seed", "0"});
  ASSERT_EQ(trained.out, "m@1\n") << trained;
  EXPECT_THAT(trained.err, AllOf(HasSubstr("with seed 0"), HasSubstr("step 30, loss")));
  EXPECT_THAT(Output({"models", "show", "m", "--json"}), HasSubstr("HEAD_MLP"));
  EXPECT_THAT(Output({"models", "show", "m"}), ContainsRegex("options +head: HEAD_MLP"));
  EXPECT_THAT(Output({"jobs", "list"}), ContainsRegex("m@1 +succeeded"));

  const Outcome generated = Run({"generate", "m@1", "--count", "5", "--seed", "1"});
  EXPECT_THAT(Lines(generated.out), SizeIs(5));
  EXPECT_THAT(generated.err, HasSubstr("from m@1 with seed 1"));
  Output({"generate", "m", "--count", "5", "--seed", "1", "--out", Path("out.g6")});
  EXPECT_EQ(Contents("out.g6"), generated.out);

  const auto scores = Lines(Output({"score", "m", "--graphs", grids_, "--orders", "2"}));
  ASSERT_THAT(scores, SizeIs(25));
  EXPECT_EQ(scores[0], "graph,nodes,log_likelihood,log_likelihood_per_node,reason");
  EXPECT_THAT(scores[1], StartsWith("0,9,-"));

  EXPECT_THAT(Output({"evaluate", "--reference", grids_, "--model", "m", "--count", "10",
                      "--report", Path("report.html")}),
              AllOf(HasSubstr("MMD (emd)"), HasSubstr("Erdos-Renyi")));
  EXPECT_THAT(Contents("report.html"),
              AllOf(HasSubstr("validation loss"), HasSubstr("can expose training data"),
                    Not(HasSubstr("<script")), Not(HasSubstr("src="))));

  Output({"models", "download", "m", "--out", Path("m.pt")});
  EXPECT_TRUE(Contents("m.pt") == Contents("store/models/m/1/model.pt"));
  EXPECT_EQ(Output({"models", "delete", "m"}), "deleted m@1\n");
  EXPECT_THAT(Output({"models", "list"}), AllOf(HasSubstr("\ngrid "), Not(HasSubstr("\nm "))));
}

TEST_F(CommandTest, JsonHoldsNumbersAndZeros) {
  const std::string repeats = folder_.Write("r.jsonl", R"({"nodes":[{"id":0},{"id":1}],"edges":[)"
                                                       R"({"source":0,"target":1},)"
                                                       R"({"source":1,"target":0},)"
                                                       R"({"source":1,"target":1}]})");
  EXPECT_THAT(
      Output({"inspect", repeats, "--json"}),
      AllOf(StartsWith(R"({"graphs":1,"nodes":2,"edges":2,"self_loops":1,"repeated_edges":1)"),
            HasSubstr(R"("directed":false)")));
  EXPECT_THAT(Output({"--json", "evaluate", "--reference", grids_, "--generated", grids_}),
              HasSubstr(R"("mmd":{"degree":0,"clustering":0,"orbit":0,"spectral":0})"));
}

TEST_F(CommandTest, ReportsSamplesThatWereCutShort) {
  const Outcome outcome = Run({"generate", "grid", "--count", "3", "--max-nodes", "5", "--json"});
  EXPECT_THAT(outcome.err, HasSubstr("3 cut short"));
  EXPECT_THAT(Lines(outcome.out),
              AllOf(SizeIs(3), testing::Each(HasSubstr(R"("cut_short":true)"))));
}

TEST_F(CommandTest, StoresANetworkWithItsNodes) {
  const std::string edges = folder_.Write("edges.csv", "source,target\na,b\n");
  const std::string nodes = folder_.Write("nodes.csv", "id,label,age\na,x,1\nb,y,2\nc,x,3\n");
  Output({"datasets", "put", "n", "--edges", edges, "--nodes", nodes, "--feature-columns", "age"});
  EXPECT_THAT(Output({"datasets", "show", "n"}),
              AllOf(ContainsRegex("nodes +3"), HasSubstr("node labels, node features")));
}

TEST_F(CommandTest, ManagesDatasets) {
  Output({"datasets", "put", "d", "--graphs", grids_});
  Output({"datasets", "put", "d", "--graphs", grids_, grids_});
  EXPECT_THAT(Output({"datasets", "show", "d"}), ContainsRegex("graphs +48"));
  EXPECT_EQ(Output({"train", "graphrnn", "m", "--dataset", "d@1", "--steps", "2"}), "m@1\n");
  ExpectFailure({"datasets", "delete", "d"}, "has 2 versions");
  EXPECT_EQ(Output({"datasets", "delete", "d", "--all-versions"}), "deleted d@1\ndeleted d@2\n");
  EXPECT_THAT(Lines(Output({"datasets", "list"})), SizeIs(1));
}

TEST_F(CommandTest, EachMistakeGetsOneClearLine) {
  ExpectFailure({"generate", "nope"}, "nope");
  ExpectFailure({"generate", "../x"}, "model is \"../x\"");
  ExpectFailure({"generate", "grid", "--count", "-1"}, "--count is \"-1\"");
  ExpectFailure({"generate", "grid", "--count", "0"}, "--count is \"0\"");
  ExpectFailure({"generate", "grid", "--count", "1000000000000"}, "count is 1000000000000");
  ExpectFailure({"generate", "grid", "--out", Path("a.png")}, "its ending names no format");
  ExpectFailure({"generate", "grid", "--out", Path("no/a.g6")}, "No such file or directory");
  ExpectFailure({"generate", "grid", "--out", "/dev/full"}, "No space left");
  ExpectFailure({"evaluate", "--reference", grids_}, "either --generated PATH or --model NAME");
  ExpectFailure({"train", "graphrnn", "m"}, "one of --graphs PATH..., --edges FILE");
  ExpectFailure({"models"}, "list, show, download, delete");
  const auto train_on = [&](std::string_view name, std::string_view text) {
    return std::vector<std::string>{"train", "graphrnn", "m", "--graphs",
                                    folder_.Write(name, text)};
  };
  ExpectFailure(train_on("empty.g6", ""), "empty.g6 holds no graphs");
  ExpectFailure(train_on("cut.g6", FileContents(grids_).substr(0, 12)), "cut.g6: line 2");
  ExpectFailure(train_on("a.json", R"({"nodes":[{"id":0}],"edges":[{"source":0,"target":9}]})"),
                "its target is \"9\"");
  EXPECT_THAT(Lines(Output({"generate", "grid"})), SizeIs(1));
}

TEST_F(CommandTest, CtrlCLeavesTheJobRunning) {
  const std::vector<std::string> train = {
      "train", "graphrnn", "m", "--graphs", grids_, "--steps", "1000000000", "--request-id", "r"};
  Process training(Command(train));
  ASSERT_TRUE(training.AwaitError("trains m"));
  training.Signal(SIGINT);
  const Outcome outcome = training.Finish();
  EXPECT_EQ(outcome.exit_code, 128 + SIGINT);

  std::vector<std::string> detached = train;
  detached.emplace_back("--detach");
  const std::string id = Lines(Output(detached)).at(0);
  EXPECT_THAT(outcome.err, HasSubstr("graphkiln jobs watch " + id));
  EXPECT_THAT(Output({"jobs", "list"}), ContainsRegex("running|queued"));
  Output({"jobs", "cancel", id});
  const Outcome watched = Run({"jobs", "watch", id});
  EXPECT_EQ(watched.exit_code, 1);
  EXPECT_THAT(watched.err, HasSubstr("cancelled"));
}

TEST_F(CommandTest, CtrlCLeavesNoFileBehind) {
  fs::create_directory(Path("out"));
  ASSERT_EQ(mkfifo(Path("pipe").c_str(), 0600), 0);
  Process converting(Command({"convert", Path("pipe"), Path("out/a.g6")}));
  const std::ofstream pipe(Path("pipe"));  // Opens once the command, its output begun, is reading.
  EXPECT_FALSE(fs::is_empty(Path("out")));
  converting.Signal(SIGINT);
  EXPECT_EQ(converting.Finish().exit_code, 128 + SIGINT);
  EXPECT_TRUE(fs::is_empty(Path("out")));
}

}  // namespace
}  // namespace graphkiln
