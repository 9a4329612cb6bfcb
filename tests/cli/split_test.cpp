// `balance` and `run`, end to end, on a workload that is no part of portune.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "analysis/prediction/portability_model.hpp"
#include "store/model_file.hpp"
#include "store/run_file.hpp"
#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using ::testing::HasSubstr;
using Json = nlohmann::json;

const Words two_parts = {"--devices", "cpu", "--cpu-parts", "1,1"};

std::string ripple() { return build_path("tests/ripple.so"); }

Json document_of(const Finished& finished) {
  EXPECT_EQ(finished.status, 0) << finished.err;
  return Json::parse(finished.out);
}

Finished on_two_ranks(const Words& arguments) {
  return run(mpirun(2) + Words{build_path("bin/portune")} + arguments + two_parts);
}

void expect_refusal(const Words& arguments, const std::string& message) {
  const Finished finished = run_portune(arguments);
  EXPECT_EQ(finished.status, 2) << finished.err;
  EXPECT_THAT(finished.err, HasSubstr(message));
}

DeviceClass card(const std::string& model) {
  return {.model = model, .kind = DeviceKind::gpu, .backend = "opencl", .compute_units = 8};
}

/// Results from a cluster that is elsewhere: a card on each host, which takes that long.
std::string cluster_file(const TemporaryFolder& folder, const std::vector<double>& times_ms) {
  const std::string path = folder / "cluster.h5";
  store::RunWriter writer(path);
  writer.add(ProblemRecord{.name = "ripple",
                           .parameters = {"nap_us", "shares_halo"},
                           .sizes = {{"cells", 100}, {"steps", 4}}});
  SessionRecord session;
  for (DeviceId id = 0; id < times_ms.size(); ++id) {
    writer.add(DeviceRecord{card("Card " + std::to_string(id)), "node" + std::to_string(id), "a"});
    session.devices.push_back(id);
  }
  writer.add(session);
  for (const DeviceId id : session.devices) {
    writer.add(ResultRecord{
        .device = id, .configuration = {20, true}, .measurement = {.time_ms = times_ms[id]}});
  }
  writer.close();
  return path;
}

TEST(Run, RebalancesABadSplitAcrossRanksAndKeepsWhatItMade) {
  const TemporaryFolder folder;
  const Json job =
      document_of(on_two_ranks({"run", ripple(), "--size", "steps=60", "--split", "19,1", "--json",
                                "--outputs", folder / "out", "-o", folder / "run.h5"}));

  EXPECT_EQ(job["status"], "ok");
  EXPECT_EQ(job["basis"], "a pilot");
  EXPECT_EQ(job["network"]["basis"], "measured");
  EXPECT_EQ(job["nodes"], 2);
  EXPECT_EQ(job["devices"][0]["first_slices"], 95);
  EXPECT_LT(job["devices"][0]["slices"], 90);
  ASSERT_FALSE(job["rebalances"].empty());
  EXPECT_EQ(job["rebalances"][0]["slowest_device"], 0);

  const portune::Run stored = store::read_run(folder / "run.h5");
  ASSERT_EQ(stored.splits().size(), 1);
  EXPECT_EQ(stored.splits()[0].measured_ms, job["measured_ms"]);
  EXPECT_EQ(stored.splits()[0].parts.at(1).slices, job["devices"][1]["slices"]);

  const Finished alone =
      run_portune(Words{"run", ripple(), "--size", "steps=60", "--set", "nap_us=20", "--split",
                        "0,1", "--outputs", folder / "alone"} +
                  two_parts);
  EXPECT_THAT(alone.out, HasSubstr("The result matches the reference")) << alone.err;
  EXPECT_EQ(read_file(folder / "out/cells.bin").size(), 400);
  EXPECT_EQ(read_file(folder / "out/cells.bin"), read_file(folder / "alone/cells.bin"));
}

TEST(Run, AWrongResultSaysWhereAndLeavesNoFile) {
  const TemporaryFolder folder;
  const Finished finished =
      run_portune(Words{"run", ripple(), "--set", "shares_halo=False nap_us=20", "--split", "equal",
                        "--no-rebalance", "--outputs", folder / "out", "-o", folder / "run.h5"} +
                  two_parts);

  EXPECT_EQ(finished.status, 1) << finished.err;
  EXPECT_THAT(finished.out, ::testing::ContainsRegex("WRONG: .*cells.*47"));
  EXPECT_FALSE(exists(folder / "out/cells.bin"));
  EXPECT_FALSE(exists(folder / "run.h5"));
}

TEST(Run, TakesItsConfigurationFromTuningAndItsSpeedFromAModel) {
  const Tuning tuning(ripple());
  ASSERT_EQ(tuning.tune(two_parts + Words{"--set", "nap_us=20 shares_halo=True"}).status, 0);

  const Json job = document_of(
      on_two_ranks({"run", ripple(), "--tuned", tuning.output(), "--size", "cells=200", "--json"}));
  EXPECT_EQ(job["status"], "ok");
  EXPECT_THAT(job["basis"], HasSubstr("run.h5"));
  EXPECT_EQ(job["devices"][1]["configuration"]["nap_us"], 20);

  std::vector<analysis::Observation> seen;
  for (const double time_ms : {1.0, 4.0, 20.0}) {
    const std::string name = std::to_string(time_ms);
    seen.push_back({name, name, {}, tuning.results().front().device.device_class, time_ms});
    seen.push_back({name, name, {}, card("Fast"), time_ms / 10});
  }
  const std::string model = tuning.output().parent_path() / "model.h5";
  store::write_models({.models = {analysis::PortabilityModel(seen, {}).stored()}}, model);

  const Json here =
      document_of(run_portune(Words{"balance", ripple(), "--model", model, "--json"} + two_parts));
  EXPECT_THAT(here["basis"], HasSubstr("model.h5 and short runs on device 0"));
  EXPECT_EQ(here["devices"].size(), 2);

  const Json there = document_of(run_portune({"balance", ripple(), "--model", model, "--tuned",
                                              tuning.output(), "--plan-for", "file", "--json"}));
  EXPECT_EQ(there["devices"][1]["model"], "Fast");
  EXPECT_GT(there["devices"][1]["share"], 0.8);
}

TEST(Run, AProblemThatCannotBeSplitRunsWhole) {
  const Tuning tuning;
  const Finished finished =
      run_portune(Words{"run", tuning.problem(), "--set", "p=1", "--json"} + two_parts);

  EXPECT_THAT(finished.err, HasSubstr("cannot be split, so it runs whole on the best device"));
  const Json job = document_of(finished);
  EXPECT_EQ(job["status"], "ok");
  EXPECT_EQ(job["devices"][0]["slices"].get<int>() + job["devices"][1]["slices"].get<int>(), 1);
}

TEST(Run, AKernelThatCannotBeLaunchedLeavesNoDevice) {
  const Tuning tuning({.global_size = "1048576", .local_size = "1048576"});
  const Finished finished = run_portune({"run", tuning.problem(), "--devices", "cpu"});

  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("no device can run the job"));
  EXPECT_THAT(finished.err, ::testing::ContainsRegex(R"(device 0 \(.* on [^:]*\): invalid)"));
}

TEST(Balance, PlansForTheFilesDevicesOnALoginNode) {
  const TemporaryFolder folder;
  const Words command = {"balance", ripple(), "--tuned", cluster_file(folder, {300, 100, 1e6})};
  const Finished finished = run_portune(command + Words{"--json"});

  EXPECT_THAT(finished.err, HasSubstr("this plan is for the file's"));
  const Json plan = document_of(finished);
  EXPECT_EQ(plan["devices"][0]["slices"], 25);
  EXPECT_EQ(plan["devices"][1]["slices"], 75);
  EXPECT_TRUE(plan["devices"][2]["dropped"].is_string());
  EXPECT_EQ(plan["nodes"], 2);
  EXPECT_NEAR(plan["predicted_ms"], 75, 1);
  EXPECT_NEAR(plan["single_device_ms"], 100, 1);

  const Finished slow = run_portune(command + Words{"--network", "20000,1"});
  EXPECT_THAT(slow.out, HasSubstr("Nodes: 1 of 3"));
  EXPECT_THAT(slow.out, HasSubstr("dropped: "));
}

TEST(Balance, RefusesWhatItCannotUse) {
  TemporaryFolder folder;
  const std::string cluster = cluster_file(folder, {1, 1});
  const std::string foreign = folder.write("notes.h5", "mine");

  expect_refusal({"balance", ripple()}, "--tuned RUN.h5, --model MODEL.h5 or --pilot");
  expect_refusal({"balance", "rodinia/hotspot", "--tuned", cluster}, "only for:\n  ripple");
  expect_refusal({"balance", ripple(), "--model", cluster}, cluster);
  expect_refusal({"balance", ripple(), "--tuned", cluster, "--nodes", "3"}, "3 node");
  expect_refusal({"balance", ripple(), "--tuned", cluster, "--network", "5"}, "--network: '5'");
  expect_refusal({"run", ripple(), "--split", "1,x"}, "--split: 'x'");
  expect_refusal({"run", ripple(), "-o", foreign}, foreign);
  EXPECT_EQ(read_file(foreign), "mine");
}

}  // namespace
}  // namespace portune::testing
