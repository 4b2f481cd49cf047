// A stock client, which knows the API only through reflection.
#include "tests/end_to_end/end_to_end.h"

namespace graphkiln {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class GrpcurlTest : public EndToEndTest {
 protected:
  Outcome Call(const std::string& method, const std::string& request) const {
    return Process({"grpcurl", "-plaintext", "-d", request, address(), method}).Finish();
  }
};

TEST_F(GrpcurlTest, ListsTheServicesAndChecksHealth) {
  EXPECT_THAT(Process({"grpcurl", "-plaintext", address(), "list"}).Finish().out,
              AllOf(HasSubstr("graphkiln.v1.GraphService"), HasSubstr("graphkiln.v1.StoreService"),
                    HasSubstr("grpc.health.v1.Health")));
  const Outcome health = Call("grpc.health.v1.Health/Check", "{}");
  EXPECT_THAT(health.out, HasSubstr(R"("SERVING")")) << health;
}

TEST_F(GrpcurlTest, GeneratesGraphs) {
  const Outcome outcome =
      Call("graphkiln.v1.GraphService/GenerateGraphs", R"({"model":"grid","count":2,"seed":1})");
  EXPECT_EQ(outcome.exit_code, 0) << outcome;
  EXPECT_THAT(outcome.out, testing::ContainsRegex(R"(("node_?[cC]ount".*){2}"seed": "1")"));
}

}  // namespace
}  // namespace graphkiln
