#include <gmock/gmock.h>

#include "analysis/standings.hpp"
#include "core/error.hpp"
#include "core/metrics/definitions.hpp"
#include "core/metrics/stored_metrics.hpp"
#include "store/merge.hpp"
#include "tests/support/sample_run.hpp"

namespace portune {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;
using ::testing::Pair;
using ::testing::ThrowsMessage;

/// X=1 in 4 ms, which is the default, X=2 in 2 ms, X=3 in 6 ms, and a failure.
Run three_timings() {
  Run run = testing::run_of(testing::opening_records());
  for (const ResultRecord& result : {testing::timed(1, 4), testing::timed(2, 2),
                                     testing::timed(3, 6), testing::failed(4, Status::timeout)}) {
    run.add(result);
  }
  return run;
}

Run with_metrics(Run run, const std::vector<std::string>& texts) {
  add_metrics(std::vector{&run}, parse_metrics(texts));
  return run;
}

std::vector<double> values_of(const Run& run, const std::string& name) {
  return column_named(name, run.results(0), counters_and_metrics(run, 0));
}

analysis::Standing standing_for(const Run& run, const std::string& objective) {
  return analysis::standings(run, analysis::Goal(objective, {})).at(0);
}

TEST(DerivedMetrics, ReadTimesSizesParametersAndEachOther) {
  const auto run =
      with_metrics(three_timings(), {"half = `cells/ms` / 2", "cells/ms=width*X/time_ms"});
  EXPECT_THAT(values_of(run, "cells/ms"), ElementsAre(160, 640, 320, IsNan()));
  EXPECT_THAT(values_of(run, "half"), ElementsAre(80, 320, 160, IsNan()));
}

TEST(DerivedMetrics, ReadDeclaredWorkAndConstants) {
  Figures figures{{"time_ms", 2}};
  DerivedMetrics({{"rate", "scale * work_operations / time_ms"}}, {.work = Work{.operations = 10}},
                 {{"scale", std::int64_t{3}}})
      .evaluate({}, figures);
  EXPECT_THAT(figures, ElementsAre(Pair("rate", 15), Pair("time_ms", 2)));
}

TEST(DerivedMetrics, AnUndefinedValueIsAbsentAndCannotWin) {
  const auto run =
      with_metrics(three_timings(), {"odd=1/(X-2)**2", "twice=2*odd", "thrift=1/energy_j"});
  EXPECT_THAT(values_of(run, "twice"), ElementsAre(2, IsNan(), 2, IsNan()));
  EXPECT_EQ(standing_for(run, "max:odd").winner.value().row, 0);
  EXPECT_EQ(standing_for(run, "odd").winner.value().row, 0);
  EXPECT_FALSE(standing_for(run, "max:thrift").winner);
}

TEST(DerivedMetrics, MistakesAreRefusedWithTheirCause) {
  using Texts = std::vector<std::string>;
  for (const auto& [texts, cause] :
       {std::pair(Texts{"rate"}, "write NAME=EXPRESSION"),
        {{"=1"}, "a name has 1 to 100 bytes"},
        {{"a<b=1"}, "cannot hold"},
        {{"time_ms=1"}, "uses the name 'time_ms' itself"},
        {{"max:rate=1"}, "go before the objective"},
        {{"X=1"}, "a parameter, a size or a constant has that name"},
        {{"a=1", "a=2"}, "another --metric has that name"},
        {{"a="}, "no such metric to withdraw"},
        {{"a=1/"}, "column 3"},
        {{"a=`b"}, "not closed"},
        {{"a=b", "b=a"}, "depends on itself"},
        {{"a='x'*X"}, "expected a number"},
        {{"a=widht"}, "did you mean 'width'?\nThe known names are X, Y, width, time_ms"},
        {{"a=1/time"}, "did you mean 'time_ms'?"},
        {{"GB/s=1", "b=GB/s"}, "did you mean '`GB/s`'?"}}) {
    EXPECT_THAT([wrong = texts] { return with_metrics(three_timings(), wrong); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

TEST(DerivedMetrics, TheGainIsARatioOnEitherSideOfZero) {
  const auto run = with_metrics(
      three_timings(), {"rate=X/time_ms", "debt=-time_ms", "offset=time_ms-3", "floor=time_ms-2"});
  EXPECT_EQ(standing_for(run, "max:rate").gain.value().factor, 4);
  EXPECT_EQ(standing_for(run, "max:debt").gain.value().factor, 2);
  EXPECT_EQ(standing_for(run, "debt").gain.value().factor, 1.5);
  for (const char* objective : {"offset", "floor"}) {
    EXPECT_EQ(standing_for(run, objective).winner.value().row, 1);
    EXPECT_FALSE(standing_for(run, objective).gain);
  }
}

TEST(DerivedMetrics, ARaceForTimeHoldsForWhatRanksAlike) {
  auto run = with_metrics(three_timings(), {"rate=width/time_ms", "work=X*X*X/time_ms"});
  run.add(testing::timed(1, 4, 1));
  run.add(testing::timed(2, 2, 1));
  const analysis::Standing alike = standing_for(run, "max:rate");
  EXPECT_TRUE(alike.confirmed);
  const Interval gain = alike.gain.value().interval.value();
  EXPECT_NEAR(gain.low, 2 * 0.97 / 1.03, 1e-9);
  EXPECT_NEAR(gain.high, 2 * 1.03 / 0.97, 1e-9);
  const analysis::Standing unlike = standing_for(run, "max:work");
  EXPECT_EQ(unlike.winner.value().row, 2);
  EXPECT_FALSE(unlike.confirmed);
}

TEST(DerivedMetrics, ARaceDoesNotHoldOnceItsMetricMeansSomethingElse) {
  auto run = three_timings();
  run.add(GoalRecord{0, "max:score", {}});
  run.add(MetricsRecord{0, false, {{"score", "X/time_ms"}}});
  run.add(testing::timed(2, 2, 1));
  EXPECT_TRUE(analysis::standings(run).at(0).confirmed);
  EXPECT_EQ(analysis::standings(with_metrics(run, {"score=X*time_ms"})).at(0).winner.value().row,
            2);
}

TEST(DerivedMetrics, SurviveMergingFromEveryCopyAndOnlyOnce) {
  const auto one = with_metrics(
      with_metrics(with_metrics(three_timings(), {"a=1"}), {"a=2", "gone=1"}), {"a=1", "gone="});
  const auto other = with_metrics(three_timings(), {"b=X"});
  const auto merged = store::merge(std::vector{&one, &other, &one}).run;
  EXPECT_THAT(metrics_for(merged, 0).names(), ElementsAre("a", "b"));
  EXPECT_EQ(values_of(merged, "a").at(0), 1);
  EXPECT_EQ(merged.metrics().size(), 4);
}

}  // namespace
}  // namespace portune
