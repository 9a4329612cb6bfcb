#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "analysis/history.hpp"
#include "core/counters/attributes.hpp"
#include "core/error.hpp"
#include "devices/probe/cache.hpp"
#include "orchestrator/nightly/suite.hpp"
#include "tests/suites/loaded_workload.hpp"
#include "tests/suites/local_bench.hpp"
#include "tests/suites/tuning.hpp"
#include "worker/problems/survey.hpp"
#include "worker/simulation/oclgrind.hpp"

namespace portune::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

/// The first column that changes, after a step from rows of 12 and 24 with all sources alike.
std::vector<float> column_after_a_step(const std::string& name, float source) {
  constexpr std::size_t pitch = 48;
  constexpr std::size_t margin = 16;
  const LoadedWorkload loaded("synthetic/" + name, "2x16x1");
  worker::HostData data = worker::initial_data(loaded.workload(), loaded.workload().declare());
  const std::span<float> field = HostBuffer(data[0]).as<float>();
  std::ranges::fill(field.first(pitch), 12.0F);
  std::ranges::fill(field.last(pitch), 24.0F);
  std::ranges::fill(HostBuffer(data[2]).as<float>(), source);
  data = worker::reference_of(loaded.workload(), loaded.workload().declare(), data).data;
  const auto after = elements_of<float>(data[0]);
  return {after[margin], after[pitch + margin]};
}

TEST(Synthetic, TheReferenceGivesKnownAnswers) {
  // The taps weigh 3, 4 and 5.
  EXPECT_THAT(column_after_a_step("column", 0), ElementsAre(17, 21));
  const float pulse = column_after_a_step("column", 1)[0] - 17;
  EXPECT_GE(pulse, 0.5);
  EXPECT_NEAR(column_after_a_step("column-a3-m8-q1", 1)[0] - 17,
              pulse * (2 * std::pow(255.0F / 256, 2.0F) - 1 + 0.25F / std::sqrt(2.0F)), 1e-5);
}

TEST(Synthetic, EachKindOfKernelMatchesTheReference) {
  LocalBench bench;
  for (const char* name :
       {"synthetic/tile-r2-a2-m8-q1-b3", "synthetic/stride-r2", "synthetic/gather-b2"}) {
    EXPECT_THAT(bench.failures({name, "21x150x4"}, {Values{4}}), ::testing::IsEmpty()) << name;
  }
}

TEST(Synthetic, ALostRoundOrACellOutOfPlaceIsAWrongResult) {
  LocalBench bench;
  for (const auto& [right, wrong] :
       {std::pair<std::string, std::string>("turn = 0; turn < rounds", "turn = 1; turn < rounds"),
        {"max(tile_left + x, 0)", "max(tile_left + x,16)"}}) {
    std::string library = read_file(build_path("lib/portune/generators/synthetic.so"));
    library.replace(library.find(right), right.size(), wrong);
    TemporaryFolder folder;
    const LoadedWorkload faulty(folder.write("faulty.so", library), "tiny",
                                {"name=" + folder.write("name", "tile-m8").string()});
    EXPECT_THAT(bench.failures(faulty, {Values{4}}), ElementsAre(StartsWith("wrong_result")))
        << wrong;
  }
}

TEST(Synthetic, ANameThatSpellsNoKernelIsRefused) {
  for (const auto& [name, complaint] : {std::pair("blob", "there is no pattern 'blob'"),
                                        {"", "there is no pattern ''"},
                                        {"star-r9", "-r needs a number from 1 to 8"},
                                        {"star-r", "-r needs a number"},
                                        {"star-m6", "-m needs a multiple of 4"},
                                        {"star-m8-r2", "cannot read '-r2'"}}) {
    EXPECT_THAT([name = name] { LoadedWorkload(std::string("synthetic/") + name, "tiny"); },
                ThrowsMessage<InputError>(HasSubstr(complaint)));
  }
}

TEST(Synthetic, ListShowsEveryKernelOfTheSuiteInAFewLines) {
  const auto listing = nlohmann::json::parse(run_portune({"list", "--json"}).out);
  std::set<std::string> listed;
  std::size_t lines = 0;
  for (const nlohmann::json& entry : listing["workloads"]) {
    if (const std::string name = entry["name"]; name.starts_with("synthetic/")) {
      ++lines;
      listed.insert(name);
      for (const std::string suffix : entry["variants"]) {
        listed.insert(name + suffix);
      }
    }
  }
  std::set<std::string> declared;
  for (const orchestrator::SuiteEntry& entry : orchestrator::read_suite("synthetic").entries) {
    declared.insert(LoadedWorkload(entry.problem, "large").workload().declare().name);
  }
  EXPECT_EQ(listed, declared);
  EXPECT_EQ(listed.size(), 30);
  EXPECT_EQ(lines, 6);
}

TEST(Synthetic, ATrainingNightStoresSizesAProbeAndCountsButNoHeats) {
  TemporaryFolder folder;
  // A real probe would take longer than all the rest.
  setenv("XDG_CACHE_HOME", folder.path().c_str(), 1);
  for (const DeviceInfo& device : worker::take_inventory().devices) {
    for (const bool has_sensor : {false, true}) {
      devices::probe::Cache(device.device_class, has_sensor)
          .store({{std::string(attribute::global_bandwidth), "GB/s", "probe", 8}});
    }
  }
  const std::string manifest = folder.write("suite.json", R"({"training": true, "budget": 1,
      "size": "tiny", "also_at": ["rows=4"], "problems": ["synthetic/star-r2"]})");
  const Finished finished =
      run_portune({"bench", manifest, "-o", folder / "night.h5", "--devices", "cpu"});
  ASSERT_EQ(finished.status, 0) << finished.err;

  const portune::Run run = store::read_run(folder / "night.h5");
  ASSERT_EQ(run.sessions().size(), 2);
  EXPECT_EQ(run.problems()[run.sessions()[0].problem].sizes.at("rows"), 4);
  EXPECT_EQ(run.problems()[*analysis::current_version(run, "synthetic/star-r2")].sizes.at("rows"),
            18);
  EXPECT_EQ(value_of(run.attributes_of(0), attribute::global_bandwidth), 8);
  EXPECT_EQ(run.counts().size(), worker::obstacle_to_simulation().empty() ? 1 : 0);
}

}  // namespace
}  // namespace portune::testing
