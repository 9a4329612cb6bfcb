#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "store/hdf5/file.hpp"
#include "store/run_file.hpp"
#include "tests/analysis/roofline_cluster.hpp"
#include "tests/support/process.hpp"

namespace portune {
namespace {

using testing::Finished;
using ::testing::HasSubstr;
using testing::run_portune;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

class Predict : public ::testing::Test {
 protected:
  /// The GPU is 10 times faster than the CPU on regular workloads, and 2 times slower on others.
  static std::string table(int applications = 8) {
    std::string text = "branches,device,time_ms,constant,workload\n";
    for (int i = 0; i < applications; ++i) {
      for (const double work : {1, 4, 16}) {
        const int branches = i % 2 == 0 ? 10 + i : 10000 + i;
        text += fmt::format("{0},cpu,{1},1,app{2}/w{3}\n{0},gpu,{4},1,app{2}/w{3}\n", branches,
                            work * (i + 1), i, work, work * (i + 1) * (i % 2 == 0 ? 0.1 : 2));
      }
    }
    return text;
  }

  Finished train(const std::string& text = table()) {
    return run_portune({"train", write("table.csv", text), "-o", model(), "--json"});
  }

  Finished predict(const std::string& query, std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"predict", model(), write("query.csv", query)});
    return run_portune(options);
  }

  static nlohmann::json rows_of(const Finished& finished) {
    EXPECT_EQ(finished.status, 0) << finished.err;
    return nlohmann::json::parse(finished.out).at("predictions");
  }

  /// A run with a probe of each device, and each observation as the only result of a session.
  std::string write_run(const std::string& name,
                        const std::vector<analysis::Observation>& observations,
                        const std::vector<analysis::DeviceProfile>& devices) {
    store::RunWriter writer(path(name));
    for (DeviceId id = 0; id < devices.size(); ++id) {
      writer.add(DeviceRecord{devices[id].device_class});
      writer.add(ProbeRecord{id, devices[id].attributes});
    }
    for (SessionId id = 0; id < observations.size(); ++id) {
      const analysis::Observation& one = observations[id];
      const auto device = static_cast<DeviceId>(
          std::ranges::find(devices, one.device, &analysis::DeviceProfile::device_class) -
          devices.begin());
      writer.add(
          ProblemRecord{.name = one.workload, .sizes = one.extent.sizes, .work = one.extent.work});
      writer.add(SessionRecord{.problem = id, .devices = {device}});
      writer.add(ResultRecord{.session = id,
                              .device = device,
                              .measurement = {.time_ms = one.time_ms, .counters = one.counters}});
    }
    writer.close();
    return path(name);
  }

  std::string write(const std::string& name, std::string_view text) {
    return m_folder.write(name, text);
  }
  [[nodiscard]] std::string path(const std::string& name) const { return m_folder / name; }
  [[nodiscard]] std::string model() const { return path("model.h5"); }

 private:
  testing::TemporaryFolder m_folder;
};

void expect_refusal(const Finished& finished, const std::string& message) {
  EXPECT_EQ(finished.status, 2);
  EXPECT_EQ(finished.out, "");
  EXPECT_THAT(finished.err, HasSubstr(message));
}

TEST_F(Predict, TrainingReportsItsErrorBesideABaseline) {
  const auto report = nlohmann::json::parse(train().out);
  EXPECT_EQ(report["applications"], 8);
  EXPECT_LT(report["validation"]["model"]["split_geometric_mean"], 1.1);
  EXPECT_GT(report["validation"]["typical_speeds"]["split_geometric_mean"], 1.5);
  EXPECT_THAT(run_portune({"train", path("table.csv"), "-o", model(), "--from-device", "gp"}).out,
              HasSubstr("whole applications left out, in 8 folds, predicted from gpu"));
}

TEST_F(Predict, PrintsTheFixedColumnsFirstAndEveryDevice) {
  train();
  const Finished finished = predict("workload,device,time_ms,branches\n\"a,b\",gpu,3,12\n");
  EXPECT_THAT(finished.out, StartsWith("workload,device,time_ms,low_ms,high_ms,throughput,"));
  EXPECT_THAT(finished.out, HasSubstr("\n\"a,b\",cpu,"));
  EXPECT_THAT(finished.out, HasSubstr("\n\"a,b\",gpu,3,"));
  EXPECT_EQ(finished.err, "");
}

TEST_F(Predict, TakesTheMedianOfRepeatsWhereverTheirCountersStand) {
  train();
  const auto rows = rows_of(predict(
      "branches,note,time_ms,workload,device\n10003,a,9,w,cpu\n10001,b,20,w,cpu\n,c,10,w,cpu\n",
      {"--json"}));
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0]["time_ms"], 10);
  EXPECT_NEAR(rows[1]["time_ms"], 20, 2);
}

TEST_F(Predict, TakesApplicationsFromTheirColumnOrFromNames) {
  const auto applications = [&](const std::string& header, const std::string& first,
                                const std::string& second) {
    const std::string text = fmt::format("device,time_ms,{0}\na,1,{1}\nb,2,{1}\na,3,{2}\nb,5,{2}\n",
                                         header, first, second);
    return nlohmann::json::parse(train(text).out)["applications"];
  };
  EXPECT_EQ(applications("workload", "fft/small", "fft/large"), 1);
  EXPECT_EQ(applications("workload", "rodinia/nw", "rodinia/bfs"), 2);
  EXPECT_EQ(applications("workload,Application", "fft/small,1", "fft/large,2"), 2);
}

TEST_F(Predict, NeverTakesSizesForRepeats) {
  train();
  const auto measured = [&](const std::string& column, const std::string& first,
                            const std::string& second) {
    const std::string query =
        fmt::format("workload,device,time_ms,{}\nw,cpu,1,{}\nw,cpu,9,{}\n", column, first, second);
    std::vector<std::string> times;
    for (const auto& row : rows_of(predict(query, {"--json"}))) {
      if (row["basis"] == "measured") {
        times.push_back(fmt::format("{} {:g}", row["workload"].get<std::string>(),
                                    row["time_ms"].get<double>()));
      }
    }
    return times;
  };
  EXPECT_THAT(measured("Size", "10", "90"), UnorderedElementsAre("w 1", "w 9"));
  EXPECT_THAT(measured("size", "small", "large"), UnorderedElementsAre("w/small 1", "w/large 9"));
  EXPECT_THAT(measured("size", "0.5", "1.25"), UnorderedElementsAre("w/0.5 1", "w/1.25 9"));
  EXPECT_THAT(measured("size", "small", "small"), UnorderedElementsAre("w 5"));
}

TEST_F(Predict, FindsCountersInAnyCaseAndWarnsIfItKnowsNone) {
  train();
  const auto with_column = [&](const std::string& name) {
    return predict("workload,device,time_ms," + name + "\nw,cpu,3,12\n");
  };
  const Finished plain = with_column("branches");
  const Finished misspelt = with_column("jumps");
  EXPECT_EQ(with_column("Branches").out, plain.out);
  EXPECT_NE(misspelt.out, plain.out);
  EXPECT_THAT(misspelt.err, HasSubstr("ignores all the counters"));
}

TEST_F(Predict, SaysOnBothStreamsThatAQueryIsFar) {
  train();
  const Finished finished = predict("workload,device,time_ms,branches\nw,cpu,3,1e9\n", {"--json"});
  EXPECT_THAT(finished.err,
              HasSubstr("warning: w: far from the training data on cpu: branches is 1e+09"));
  EXPECT_EQ(rows_of(finished)[1]["far"], true);
}

TEST_F(Predict, ScalesATableByTheColumnThatSizeNames) {
  train();
  const std::string query = "workload,device,n,time_ms,branches\nw,cpu,100,1,12\nw,cpu,200,4,12\n";
  const auto rows = rows_of(predict(query, {"--size", "n=400", "--json"}));
  EXPECT_NEAR(rows[0]["time_ms"], 16, 1);
  EXPECT_NEAR(rows[1]["median_ms"], 1.6, 0.3);
  expect_refusal(predict(query, {"--size", "400"}), "--size COLUMN=VALUE");
}

TEST_F(Predict, AsksABuiltInWorkloadForItsWorkAndPredictsAProbedDevice) {
  const std::string suite =
      write_run("suite.h5", testing::roofline_suite(4), testing::roofline_profiles());
  ASSERT_EQ(run_portune({"train", suite, "-o", model()}).status, 0);
  const std::string small = write_run(
      "small.h5", {testing::slow.run({"rodinia/hotspot", 15}, 1 << 18)}, {testing::slow.profile()});
  const std::string probe =
      write_run("probe.h5", {}, {testing::RooflineDevice{"next", 80, 600, 3}.profile()});

  const auto rows =
      rows_of(run_portune({"predict", model(), small, "--size", "rows=1024,columns=1024,steps=10",
                           "--probed", probe, "--json"}));

  ASSERT_EQ(rows.size(), 4U);
  EXPECT_NEAR(rows[2]["throughput"].get<double>() * rows[2]["time_ms"].get<double>() / 1e3,
              1024 * 1024 * 10, 1);
  EXPECT_EQ(rows[2]["basis"], "scaled");
  EXPECT_EQ(rows[3]["basis"], "attributes");
  EXPECT_NEAR(rows[3]["time_ms"].get<double>() / rows[2]["time_ms"].get<double>(), 0.5, 0.1);
}

TEST_F(Predict, ScalesAStoredT1ProblemByItsBuffers) {
  const std::string problem = R"({
    "Sizes": [{"Name": "n", "Default": 100, "Presets": {"big": 2000}}],
    "ConfigurationSpace": {"TuningParameters": []},
    "KernelSpecification": {"Language": "OpenCL", "KernelName": "k", "KernelFile": "k.cl",
      "GlobalSizeType": "OpenCL", "GlobalSize": {"X": "n * n"}, "LocalSize": {"X": "1"},
      "Arguments": [{"Name": "out", "Type": "float", "MemoryType": "Vector", "Size": "n * n",
                     "AccessType": "WriteOnly"}]}})";
  store::RunWriter writer(path("run.h5"));
  writer.add(DeviceRecord{testing::slow.profile().device_class});
  writer.add(ProblemRecord{.name = "fill", .sizes = {{"n", 1000}}});
  writer.add(SessionRecord{.devices = {0},
                           .files = {{"gone/fill.json", problem},
                                     {"gone/k.cl", "kernel void k(global float* out) {}"}}});
  writer.add(ResultRecord{.measurement = {.time_ms = 10}});
  writer.close();
  ASSERT_EQ(run_portune({"train", path("run.h5"), "-o", model()}).status, 0);

  const auto rows =
      rows_of(run_portune({"predict", model(), path("run.h5"), "--size", "big", "--json"}));

  EXPECT_EQ(rows[0]["size"]["n"], 2000);
  EXPECT_NEAR(rows[0]["time_ms"], 40, 1);
}

TEST_F(Predict, RefusesWhatItCannotUseAndLosesNoFile) {
  expect_refusal(train("workload,device,time_ms\na,cpu,1\nb,cpu,2\n"),
                 "table.csv: no workload was measured on two devices");
  EXPECT_FALSE(std::filesystem::exists(model()));
  train(table(2));
  const std::string run = write_run("run.h5", {}, testing::roofline_profiles());
  expect_refusal(predict("workload,device,time_ms\nw,gpu2,1\n"), "did you mean 'gpu'?");
  expect_refusal(run_portune({"predict", run, path("query.csv")}), "holds results, not a model");
  expect_refusal(run_portune({"best", model()}), "holds a model, not results");
  expect_refusal(predict("workload,device,time_ms\nw,gpu,1\n", {"-o", model()}), "would overwrite");
  for (const std::string& target : {run, path("table.csv")}) {
    const std::string before = testing::read_file(target);
    expect_refusal(run_portune({"train", path("table.csv"), "-o", target}), "is not a model file");
    EXPECT_EQ(testing::read_file(target), before);
  }
}

TEST_F(Predict, RefusesANewerOrCutModelFile) {
  train(table(2));
  const std::string query = "workload,device,time_ms\nw,gpu,1\n";
  write("model.h5", testing::read_file(model()).substr(0, 3000));
  expect_refusal(predict(query), "model.h5 is damaged");
  store::hdf5::File newer = store::hdf5::File::in_memory();
  newer.root().set("format", "portune model");
  newer.root().set("format_version", std::uint32_t{2});
  write("model.h5", newer.image());
  expect_refusal(predict(query), "has format version 2");
}

}  // namespace
}  // namespace portune
