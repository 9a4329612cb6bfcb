#include "core/results/run.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "core/error.hpp"
#include "core/results/class_labels.hpp"
#include "core/support/wire.hpp"
#include "tests/support/sample_run.hpp"

namespace portune {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::opening_records;
using testing::run_of;
using ::testing::ThrowsMessage;
using testing::timed;

TEST(ValueColumn, TellsValuesApartByTypeAndBits) {
  ValueColumn column;
  for (const Value& value : Values{1, 1.0, true, "1", 0.0, -0.0, unmeasured, unmeasured, 1, "1"}) {
    column.push_back(value);
  }
  EXPECT_THAT(column.codes(), ElementsAre(0, 1, 2, 3, 4, 5, 6, 6, 0, 3));
}

TEST(RunInMemory, GivesBackEachResultAsItWasAdded) {
  const std::vector<Record> records = testing::varied_records();
  const auto run = run_of(records);
  Row row = 0;
  for (const Record& record : records) {
    if (const auto* result = std::get_if<ResultRecord>(&record)) {
      EXPECT_EQ(wire::encode(run.result(row)), wire::encode(*result)) << row;
      EXPECT_EQ(run.configuration(row), result->configuration);
      EXPECT_EQ(run.reason(row), result->measurement.reason);
      ++row;
    }
  }
  EXPECT_EQ(run.result_count(), row);
}

TEST(RunInMemory, GivesAFailureNoTime) {
  auto run = run_of(opening_records());
  ResultRecord wrong = timed(1, 2);
  wrong.measurement.status = Status::wrong_result;
  run.add(wrong);
  EXPECT_TRUE(std::isnan(run.time_ms(0)));
}

TEST(RunInMemory, PutsLikeDevicesInOneClass) {
  auto run = run_of(opening_records());
  DeviceRecord twin = run.devices()[0];
  twin.host = "node2";
  run.add(DeviceRecord{});
  run.add(twin);
  EXPECT_EQ(run.classes().size(), 2U);
  EXPECT_EQ(run.class_of(1), 1U);
  EXPECT_EQ(run.class_of(2), 0U);
}

TEST(RunInMemory, RefusesARecordThatDoesNotFitAndStaysAsItWas) {
  auto run = run_of(opening_records());
  const std::vector<std::pair<Record, std::string>> cases = {
      {ProblemRecord{.parameters = {"X", "X"}}, "two parameters named 'X'"},
      {DeviceRecord{.device_class = {.kind = DeviceKind{9}}}, "no kind of device 9"},
      {SessionRecord{.problem = 1}, "no problem 1"},
      {SessionRecord{.devices = {1}}, "no device 1"},
      {SessionRecord{.default_configuration = {1}}, "has 1 values"},
      {ResultRecord{.session = 1}, "no session 1"},
      {AttemptRecord{.configuration = {1, 2, 3}}, "has 3 values"},
      {testing::failed(1, Status{6}), "no status 6"}};
  for (const auto& refused : cases) {
    EXPECT_THAT([&] { run.add(refused.first); },
                ThrowsMessage<InputError>(HasSubstr(refused.second)));
  }
  EXPECT_EQ(testing::contents_of(run), testing::contents_of(run_of(opening_records())));
}

TEST(RunInMemory, RefusesTablesThatDoNotFit) {
  auto run = run_of(opening_records());
  run.add(timed(1, 1));
  run.add(timed(2, 1));
  std::vector<ResultTable> spoilt(5, run.results(0));
  spoilt[0].time_ms.pop_back();
  spoilt[1].samples_end.back() += 1;
  spoilt[2].row = {0, 0};
  spoilt[3].row = {0, 2};
  spoilt[4].device = {0, 1};
  for (const ResultTable& table : spoilt) {
    EXPECT_THROW(run.set_results({table}), InputError);
  }
}

TEST(ClassLabels, AddOnlyWhatTellsClassesOfOneModelApart) {
  const std::vector<DeviceClass> classes = {{.model = "A", .driver = "1", .compute_units = 1},
                                            {.model = "A", .driver = "1", .compute_units = 4},
                                            {.model = "B", .driver = "2", .compute_units = 8},
                                            {.model = "C", .driver = "1", .power_limit_w = 300},
                                            {.model = "C", .driver = "2"}};
  EXPECT_THAT(class_labels(classes), ElementsAre("A (1 compute unit)", "A (4 compute units)", "B",
                                                 "C (driver 1, 300 W)", "C (driver 2)"));
}

}  // namespace
}  // namespace portune
