#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace portune {
namespace {

using testing::Finished;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class Explain : public ::testing::Test {
 protected:
  Finished explain(std::vector<std::string> options, std::string_view table = two_devices) {
    options.insert(options.begin(), {"explain", m_folder.write("table.csv", table)});
    return testing::run_portune(options);
  }

 private:
  static constexpr std::string_view two_devices =
      "problem,device,tile,layout,time_ms,status,registers\n"
      "blur,big,1,rows,8,ok,20\n"
      "blur,big,2,rows,8,ok,20\n"
      "blur,big,4,rows,8,ok,64\n"
      "blur,big,1,tiled,2,ok,20\n"
      "blur,big,2,tiled,2,ok,20\n"
      "blur,big,4,tiled,1,ok,64\n"
      "blur,big,8,tiled,,compile_failed,\n"
      "blur,small,1,rows,,timeout,\n";

  testing::TemporaryFolder m_folder;
};

TEST_F(Explain, PrintsTheTreeItsSplitsAndWhatMatters) {
  const Finished finished = explain({});

  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.out,
              StartsWith(R"(blur on big: time_ms of 6 configurations, leaving out 1 with no value

  subspace               count    typical      least   greatest
  all                        6      3.564          1          8
    layout == 'rows'         3          8          8          8
    layout == 'tiled'        3      1.587          1          2
      tile <= 2              2          2          2          2
      tile == 4              1          1          1          1  <- best

  Splits, by the share of the variance that they explain
    92.5%  layout == 'tiled'
     7.5%  tile == 4, where layout == 'tiled'

  Parameters, by their share at full depth
    92.5%  layout
     7.5%  tile
     0.0%  (unexplained)

  On held-out results
)"));
  EXPECT_THAT(finished.out, HasSubstr("blur on small: no configuration has a value for time_ms"));
}

TEST_F(Explain, ExplainsACounterOfOneDeviceAsJson) {
  const Finished finished = explain({"--column", "registers", "--device", "big", "--json"});

  const nlohmann::json explanations = nlohmann::json::parse(finished.out).at("explanations");
  ASSERT_EQ(explanations.size(), 1U);
  const nlohmann::json& lower = explanations[0].at("tree").at("parts").at(0);
  EXPECT_EQ(lower.at("condition").at("text"), "tile <= 2");
  EXPECT_EQ(lower.at("condition").at("value"), 2);
  EXPECT_EQ(lower.at("typical"), 20);
  EXPECT_EQ(lower.at("best"), true);
  EXPECT_EQ(explanations[0].at("parameters").at(0).at("name"), "tile");
}

TEST_F(Explain, StopsAtTheDepthAskedFor) {
  EXPECT_THAT(explain({"--depth", "1"}).out,
              AllOf(HasSubstr("layout == 'tiled'"), Not(HasSubstr("tile <= 2"))));
}

TEST_F(Explain, SuggestsOrListsColumnsForOneThatItDoesNotKnow) {
  const Finished misspelt = explain({"--column", "registres"});
  EXPECT_EQ(misspelt.status, 2);
  EXPECT_THAT(misspelt.err, HasSubstr("did you mean 'registers'?"));
  EXPECT_THAT(explain({"--column", "joules"}).err, HasSubstr("these were: time_ms, registers"));
}

TEST_F(Explain, SaysWhenThereIsNothingToExplain) {
  EXPECT_EQ(explain({"--device", "small"}).status, 1);

  const Finished constant = explain({}, "tile,time_ms\n1,5\n2,5\n");
  EXPECT_EQ(constant.status, 0);
  EXPECT_THAT(constant.out, HasSubstr("time_ms never varies"));
}

}  // namespace
}  // namespace portune
