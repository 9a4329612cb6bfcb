// Who examines which device, and `portune devices` as a user meets it.

#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>
#include <utility>

#include "core/counters/attributes.hpp"
#include "core/error.hpp"
#include "orchestrator/cluster/examine_devices.hpp"
#include "store/run_file.hpp"
#include "tests/support/tuning.hpp"

namespace portune::orchestrator {
namespace {

using nlohmann::json;
using testing::Finished;
using testing::Words;
using testing::operator+;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;
using worker::Scrutiny;
using worker::Slot;

/// A world of two ranks, the second of which is dead.
class Widowed final : public Transport {
 public:
  [[nodiscard]] Rank rank() const override { return root_rank; }
  [[nodiscard]] Rank size() const override { return 2; }
  void send(Rank /*destination*/, std::shared_ptr<const std::string> /*bytes*/) override {}
  std::optional<Envelope> receive() override { return std::nullopt; }
  void expect_all_to_close() override {}
  void expect_stragglers() override {}
  void close(int /*exit_status*/) override {}
};

/// Gives each probed device its slot as its batch width.
class Clinic final : public worker::Worker {
 public:
  std::set<Slot> sick;
  std::set<Slot> slow;
  std::vector<Slot> probed;

  worker::Inventory inventory() override { return {}; }

  void accept(const worker::ToWorker& message) override {
    if (const auto* referral = std::get_if<worker::Referral>(&message)) {
      if (!slow.contains(referral->slot)) {
        m_outbox.emplace_back(worker::Examined{referral->slot, examine(*referral)});
      }
    } else if (std::holds_alternative<worker::Recess>(message)) {
      m_outbox.emplace_back(worker::Rested{});
    } else if (std::holds_alternative<worker::Dismissal>(message)) {
      m_outbox.emplace_back(worker::Farewell{});
    }
  }

  std::vector<worker::ToRoot> advance() override { return std::exchange(m_outbox, {}); }
  void wait(Seconds at_most) override { std::this_thread::sleep_for(at_most); }

 private:
  worker::Examination examine(const worker::Referral& referral) {
    worker::Examination examination{.offers = {{"source"}}};
    if (referral.request.scrutiny == Scrutiny::offers) {
      return examination;
    }
    probed.push_back(referral.slot);
    if (sick.contains(referral.slot)) {
      return {.trouble = "it crashed"};
    }
    examination.attributes = {
        {"batch_width", "items", "probe", static_cast<double>(referral.slot)}};
    return examination;
  }

  std::vector<worker::ToRoot> m_outbox;
};

class Examining : public ::testing::Test {
 protected:
  /// The first rank drives it.
  void add(const std::string& model, const std::vector<Rank>& seen_by = {root_rank}) {
    const auto slot = static_cast<Slot>(m_plan.devices.size());
    m_plan.devices.push_back({.placed = {.slot = slot, .info = {.device_class = {.model = model}}},
                              .host = "node",
                              .rank = seen_by.front(),
                              .seen_by = seen_by});
  }

  Words probe(std::optional<Seconds> allowance = {}) {
    return examine_devices(m_cluster, m_plan, Scrutiny::probe, default_examination_timeout,
                           allowance);
  }

  [[nodiscard]] std::vector<std::optional<double>> widths() const {
    std::vector<std::optional<double>> widths;
    widths.reserve(m_plan.devices.size());
    for (const PlannedDevice& device : m_plan.devices) {
      widths.push_back(value_of(device.examination.attributes, attribute::batch_width));
    }
    return widths;
  }

  Widowed m_transport;
  Clinic m_clinic;
  Cluster m_cluster{m_transport, m_clinic, Milliseconds(10)};
  DevicePlan m_plan{.host_cores = {{"node", {0}}}};
};

TEST_F(Examining, WhatIsUnfinishedWhenTheTimeIsUpGoesWithoutAttributes) {
  add("quick");
  add("slow");
  m_clinic.slow = {1};
  EXPECT_THAT(probe(Milliseconds(200)), Contains(HasSubstr("cuts the probe short")));
  EXPECT_THAT(widths(), ElementsAre(0, std::nullopt));
}

TEST_F(Examining, ProbesOneDeviceForItsWholeClass) {
  for (const char* model : {"a", "b", "a"}) {
    add(model);
  }

  EXPECT_THAT(probe(), IsEmpty());
  EXPECT_THAT(m_clinic.probed, UnorderedElementsAre(0, 1));
  EXPECT_THAT(widths(), ElementsAre(0, 1, 0));
  EXPECT_EQ(m_plan.devices[2].examination.offers.size(), 1);
}

TEST_F(Examining, TriesEachOfAClassUntilOneCanBeProbed) {
  for (const char* model : {"a", "a", "a", "b"}) {
    add(model);
  }
  m_clinic.sick = {0, 3};

  EXPECT_THAT(probe(), UnorderedElementsAre("probing a on node: it crashed",
                                            "probing b on node: it crashed"));
  EXPECT_THAT(m_clinic.probed, UnorderedElementsAre(0, 1, 3));
  EXPECT_THAT(widths(), ElementsAre(1, 1, 1, std::nullopt));
}

TEST_F(Examining, HandsOnOrDropsTheDevicesOfADeadRank) {
  add("a", {1});
  add("b", {1, root_rank});
  add("a");

  EXPECT_THAT(probe(), ElementsAre(HasSubstr("rank 1 does not answer")));
  EXPECT_THAT(widths(), ElementsAre(1, 2));
  for (Slot slot = 0; const PlannedDevice& device : m_plan.devices) {
    EXPECT_EQ(device.placed.slot, slot++);
    EXPECT_EQ(device.rank, root_rank);
    EXPECT_THAT(device.seen_by, ElementsAre(root_rank));
  }
}

TEST_F(Examining, FailsWhenNoDeviceIsLeft) {
  add("a", {1});
  EXPECT_THROW(probe(), SystemError);
}

class DevicesCommand : public ::testing::Test {
 protected:
  [[nodiscard]] Words command(const Words& options, const Words& launcher = {}) const {
    return Words{"env", "XDG_CACHE_HOME=" + m_folder.path().string()} + launcher +
           Words{testing::build_path("bin/portune"), "devices", "--devices", "cpu"} + options;
  }

  [[nodiscard]] json listed(const Words& options, const Words& launcher = {}) const {
    const Finished finished = testing::run(command(options + Words{"--json"}, launcher));
    EXPECT_EQ(finished.status, 0) << finished.err;
    return json::parse(finished.out)["devices"][0];
  }

  /// Makes the compiler take its time.
  [[nodiscard]] Words cold() const { return {"POCL_CACHE_DIR=" + (m_folder / "pocl").string()}; }

  testing::TemporaryFolder m_folder;
};

TEST_F(DevicesCommand, SaysWhyCountersAreAbsentAndProbesNothing) {
  const json device = listed({});
  EXPECT_FALSE(device.contains("attributes"));
  Words reasons;
  for (const json& source : device["counter_sources"]) {
    EXPECT_EQ(source["available"], source["reason"].is_null());
    reasons.push_back(source["available"] ? "" : source["reason"]);
  }
  const std::string reason = "the runtime does not tell what a compute unit can hold";
  EXPECT_THAT(reasons, Contains(reason));
  EXPECT_THAT(testing::run(command({})).out, HasSubstr(reason));
}

TEST_F(DevicesCommand, ProbesOnceAndStoresWhatItFound) {
  const json first = listed({"--probe"});
  EXPECT_EQ(first["cached"], false);
  EXPECT_GE(first["attributes"].size(), 19);
  for (const auto& [name, value] : first["attributes"].items()) {
    EXPECT_GT(value, 0) << name;
  }

  const std::string file = m_folder / "probe.h5";
  const json second = listed({"--probe", "-o", file}, testing::mpirun(2));
  EXPECT_EQ(second["cached"], true);
  EXPECT_EQ(second["attributes"], first["attributes"]);
  const portune::Run run = store::read_run(file);
  EXPECT_EQ(value_of(run.attributes_of(0), attribute::fp32_rate),
            first["attributes"][attribute::fp32_rate].get<double>());

  // A driver that is too slow shows that the cache is passed over, and costs no second probe.
  const Finished fresh = testing::run(command({"--probe", "--fresh", "--timeout", "1ms"}, cold()));
  EXPECT_EQ(fresh.status, 3);
  EXPECT_THAT(fresh.err, HasSubstr("took longer than"));
  EXPECT_EQ(listed({"--probe"})["attributes"], first["attributes"]);
}

TEST_F(DevicesCommand, StopsAtASignalAndCachesNothing) {
  const std::filesystem::path file = m_folder / "probe.h5";
  testing::Process job(command({"--probe", "-o", file}, cold()));
  for (const Stopwatch watch; !exists(file) && watch.elapsed() < Seconds(60);) {
    std::this_thread::sleep_for(Milliseconds(10));
  }
  kill(job.pid(), SIGTERM);

  EXPECT_EQ(job.wait().status, 128 + SIGTERM);
  EXPECT_FALSE(exists(m_folder / "portune"));
}

TEST_F(DevicesCommand, RefusesFlagsThatNeedAProbe) {
  for (const Words& options : {Words{"--fresh"}, Words{"-o", m_folder / "probe.h5"}}) {
    const Finished finished = testing::run(command(options));
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr(options[0] + " needs --probe"));
  }
}

}  // namespace
}  // namespace portune::orchestrator
