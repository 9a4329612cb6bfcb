#include "portune/runtime.hpp"

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <iterator>
#include <latch>
#include <sstream>
#include <thread>

#include "analysis/prediction/portability_model.hpp"
#include "store/model_file.hpp"
#include "store/run_file.hpp"
#include "tests/support/process.hpp"

namespace portune::runtime {
namespace {

using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

auto refuses(const std::string& words) {
  return ::testing::Throws<Error>(AllOf(::testing::Property(&Error::status, PORTUNE_BAD_INPUT),
                                        ::testing::Property(&Error::what, HasSubstr(words))));
}

class Runtime : public ::testing::Test {
 protected:
  static constexpr const char* card = "NVIDIA H100 80GB HBM3";
  static constexpr const char* small_cpu = "Xeon(R) 8480 (2 compute units)";
  static constexpr const char* large_cpu = "Xeon(R) 8480 (4 compute units)";

  /// On the card and the large and the small CPU, the problems take 1, 2 and 4 times their base.
  std::string write_run(const std::string& name, const std::map<std::string, double>& base_ms,
                        DeviceId devices = 3) {
    const std::vector<DeviceClass> classes{
        {card, DeviceKind::gpu, "cuda", "CUDA", "580", 132},
        {"Xeon(R) 8480", DeviceKind::cpu, "opencl", "PoCL", "5", 4},
        {"Xeon(R) 8480", DeviceKind::cpu, "opencl", "PoCL", "5", 2}};
    store::RunWriter writer(m_folder / name);
    std::vector<DeviceId> ids;
    for (DeviceId device = 0; device < devices; ++device) {
      writer.add(DeviceRecord{.device_class = classes[device]});
      ids.push_back(device);
    }
    for (ProblemId id = 0; const auto& [problem, ms] : base_ms) {
      writer.add(ProblemRecord{
          .name = problem, .parameters = {"p"}, .sizes = {{"rows", 700}, {"steps", 10}}});
      writer.add(SessionRecord{.problem = id, .devices = ids});
      for (const DeviceId device : ids) {
        for (const std::int64_t slowdown : {3, 1}) {
          const double time_ms = ms * static_cast<double>(slowdown << device);
          writer.add(ResultRecord{.session = id,
                                  .device = device,
                                  .configuration = {slowdown},
                                  .measurement = {.time_ms = time_ms,
                                                  .wall_ms = time_ms,
                                                  .counters = {{"launches", "count", "", 10}}}});
        }
      }
      ++id;
    }
    writer.close();
    return m_folder / name;
  }

  std::string write_model() {
    const portune::Run run = store::read_run(
        write_run("suite.h5", {{"a", 100}, {"b", 200}, {"c", 400}, {"d", 800}, {"e", 1600}}));
    const analysis::PortabilityModel model(analysis::observations_in(run),
                                           analysis::profiles_in(run));
    store::write_models({.models = {model.stored()}}, m_folder / "model.h5");
    return m_folder / "model.h5";
  }

  Profile tuned() { return Profile::open(write_run("run.h5", {{"heat", 700}})); }

 private:
  testing::TemporaryFolder m_folder;
};

TEST_F(Runtime, SplitsByEachDevicesWinner) {
  const Split split(tuned(), Job({small_cpu, card, large_cpu, card}, 1100));
  EXPECT_THAT(split.counts(), ElementsAre(100, 400, 200, 400));
  EXPECT_THAT(split.offsets(), ElementsAre(0, 100, 500, 700));
  EXPECT_NEAR(split.predicted_ms(), 700.0 * 4 / 11, 0.1);
  EXPECT_EQ(split.reason(0), "");
}

TEST_F(Runtime, SplitsByAModel) {
  const std::string model = write_model();
  const Job job({small_cpu, card, large_cpu}, 70);
  EXPECT_THAT(Split(Profile::open(model, "c"), job).counts(), ElementsAre(10, 40, 20));
  const Split unseen(Profile::predict(model, write_run("card.h5", {{"new", 700}}, 1)), job);
  EXPECT_THAT(unseen.counts(), ElementsAre(10, 40, 20));
  EXPECT_THAT(unseen.predicted_ms(), DoubleNear(400, 20));

  Job vast = Job({card}, 70);
  vast.set_size("rows", 700'000);
  EXPECT_THAT(Split(Profile::open(model, "c"), vast).warnings(),
              HasSubstr("far from the measured"));
  EXPECT_EQ(Split(Profile::open(model, "c"), job).warnings(), "");
}

TEST_F(Runtime, ThreadsOpenFilesShareAProfileAndKeepTheirOwnErrors) {
  const std::string model = write_model();
  const std::string results = write_run("run.h5", {{"heat", 700}});
  const Profile measured = Profile::open(results);
  const Profile modelled = Profile::open(model, "c");
  const Job job({small_cpu, card, large_cpu}, 70);
  std::latch start(4);
  const auto use = [&](const std::string& absent) {
    start.arrive_and_wait();
    for (int round = 0; round < 5; ++round) {
      const Profile own = Profile::open(results);
      for (const Profile* profile : {&modelled, &measured, &own}) {
        EXPECT_THAT(Split(*profile, job).counts(), ElementsAre(10, 40, 20));
      }
      EXPECT_THAT([&] { (void)Profile::open(absent); }, refuses(absent));
    }
  };
  const std::array threads{std::jthread(use, "a.h5"), std::jthread(use, "b.h5"),
                           std::jthread(use, "c.h5"), std::jthread(use, "d.h5")};
}

TEST_F(Runtime, HeedsSizesMemoryAndTheNetwork) {
  const Profile profile = tuned();
  Job job({card, card}, 1400, 100, 1);
  job.set_size("rows", 1400).set_size("steps", 30).set("latency_ms", 10);
  EXPECT_NEAR(Split(profile, job).predicted_ms(), 700.0 * 6 / 2 + 30 * 10, 0.1);

  job.set("slice_bytes", 1).set_rank(0, "memory_bytes", 350);
  EXPECT_THAT(Split(profile, job).counts(), ElementsAre(300, 1100));

  const Split alone(profile, job.set("latency_ms", 1000));
  EXPECT_THAT(alone.counts(), ElementsAre(0, 1400));
  EXPECT_THAT(alone.reason(0), HasSubstr("exchanging"));
}

TEST_F(Runtime, TakesRepeatsAndSlowdownsAsGiven) {
  const Profile profile = tuned();
  Job job({card, card}, 900, 1, 1);
  job.set("repeats", 3).set("latency_ms", 10).set_rank(1, "slowdown", 2);
  const Split split(profile, job);
  EXPECT_THAT(split.counts(), ElementsAre(600, 300));
  EXPECT_NEAR(split.predicted_ms(), 3 * 700 * 2.0 / 3 + 30 * 10, 0.1);
}

TEST_F(Runtime, KnowsADeviceByAnyOfItsNames) {
  const Profile profile = tuned();
  for (const char* name : {"nvidia_h100_80gb_hbm3 ", "NVIDIA H100 80GB HBM3 (gpu, cuda)",
                           "NVIDIA H100 80GB HBM3 (132 compute units)"}) {
    EXPECT_THAT(Split(profile, Job({name, large_cpu}, 3)).counts(), ElementsAre(2, 1)) << name;
  }
  const auto split_on = [&](const char* name) {
    return [&, name] { Split(profile, Job({name}, 3)); };
  };
  EXPECT_THAT(split_on("H100"),
              AllOf(refuses("nothing is known of a device 'H100'"), refuses(card)));
  EXPECT_THAT(split_on("Xeon(R) 8480"), AllOf(refuses(small_cpu), Not(refuses(card))));
}

TEST_F(Runtime, RebalancesWithoutAProfile) {
  Split split(Job({"", ""}, 400, 10, 2));
  EXPECT_TRUE(std::isnan(split.predicted_ms()));
  EXPECT_THAT(split.counts(), ElementsAre(200, 200));
  EXPECT_FALSE(split.rebalance({1, 3}, 100));
  EXPECT_THAT([&] { (void)split.rebalance({1, NAN}, 100); }, refuses("rank 1 has slices"));
  EXPECT_THAT([&] { (void)split.rebalance({1, 3, 5}, 100); }, refuses("2 ranks, not 3"));
  EXPECT_THAT([&] { (void)split.rebalance({1, 3}, -1); }, refuses("steps_left"));
  EXPECT_TRUE(split.rebalance({1, 3}, 100));
  EXPECT_THAT(split.offsets(), ElementsAre(0, 300));
}

TEST_F(Runtime, RefusesBadInput) {
  const std::string two = write_run("two.h5", {{"a", 1}, {"b", 1}});
  EXPECT_THAT([] { (void)Profile::open("absent.h5"); }, refuses("absent.h5"));
  EXPECT_THAT([&] { (void)Profile::open(two); }, refuses("several problems; name one:\n  a\n  b"));
  EXPECT_THAT([&] { (void)Profile::open(two, "c"); }, refuses("no valid result for 'c'"));
  EXPECT_THAT([&] { (void)Profile::predict(two, two, "a"); }, refuses(two));
  EXPECT_THAT([] { Job({card}, 0); }, refuses("the extent must be from 1"));
  EXPECT_THAT([] { Job({card}, 1, 0); }, refuses("the granularity"));
  EXPECT_THAT([] { Job({card}, 1, 1, -1); }, refuses("the halo"));
  EXPECT_THAT([] { Split(Job({}, 1)); }, refuses("no ranks"));

  Job job({card}, 10);
  EXPECT_THAT([&] { job.set("tile", 1); }, refuses("a job has no option 'tile'"));
  EXPECT_THAT([&] { job.set("exchanges", 1.5); }, refuses("whole number"));
  EXPECT_THAT([&] { job.set("work", NAN); }, refuses("not nan"));
  EXPECT_THAT([&] { job.set_rank(1, "tile", 1); }, refuses("no rank 1"));
  EXPECT_THAT([&] { Split(tuned(), job.set_size("row", 1)); }, refuses("only rows, steps"));
  EXPECT_THAT([&] { Split(job.set("slice_bytes", 1).set_rank(0, "memory_bytes", 9)); },
              refuses("memory"));
}

/// Results for the workload in tests/cli/ripple.cpp, with a card on each host. The last card was
/// tuned at the first size alone.
void write_ripple_run(const std::string& path, const std::vector<std::string>& cards,
                      const std::vector<double>& times_ms) {
  store::RunWriter writer(path);
  std::vector<DeviceId> ids;
  for (const std::string& card : cards) {
    writer.add(DeviceRecord{{card, DeviceKind::gpu, "opencl"}, "host of " + card, "a"});
    ids.push_back(static_cast<DeviceId>(ids.size()));
  }
  for (ProblemId version = 0; const std::int64_t cells : {1000, 100000}) {
    writer.add(ProblemRecord{.name = "ripple",
                             .parameters = {"nap_us", "shares_halo"},
                             .sizes = {{"cells", cells}, {"steps", 4}}});
    writer.add(SessionRecord{.problem = version, .devices = ids});
    const auto bytes = static_cast<double>(4 * cells);
    for (const DeviceId id : ids) {
      const double time_ms = times_ms[id] * (version == 0 ? 1 : 50 + 20 * id);
      writer.add(ResultRecord{.session = version,
                              .device = id,
                              .configuration = {20, true},
                              .measurement = {.time_ms = time_ms,
                                              .wall_ms = time_ms + 0.05 * (id + 1),
                                              .transfer_ms = 0.3 / (id + 1),
                                              .counters = {{"launches", "count", "", 4},
                                                           {"upload_bytes", "B", "", 2 * bytes},
                                                           {"download_bytes", "B", "", bytes}}}});
    }
    ids.pop_back();
    ++version;
  }
  writer.close();
}

std::vector<double> numbers_under(const std::string& key, const std::string& json) {
  std::vector<double> numbers;
  const std::string label = '"' + key + "\":";
  for (std::size_t at = json.find(label); at != std::string::npos; at = json.find(label, at + 1)) {
    numbers.push_back(std::stod(json.substr(at + label.size())));
  }
  return numbers;
}

TEST(RuntimeAndCommand, GiveTheSameAnswer) {
  const testing::TemporaryFolder folder;
  const std::string path = folder / "run.h5";
  const std::vector<std::string> cards{"A", "B", "C", "D"};
  write_ripple_run(path, cards, {7, 2, 9000, 3});
  for (const auto& [cells, steps] : {std::pair{1000, 4}, {3000, 12}, {80000, 8}}) {
    const testing::Finished command = testing::run_portune(
        {"balance", testing::build_path("tests/ripple.so"), "--tuned", path, "--plan-for", "file",
         "--size", std::to_string(cells) + "x" + std::to_string(steps), "--json"});
    ASSERT_EQ(command.status, 0) << command.err;

    Job job(cards, cells, 1, 1);
    const Split split(Profile::open(path), job.set_size("cells", cells).set_size("steps", steps));
    EXPECT_THAT(numbers_under("slices", command.out), ::testing::ElementsAreArray(split.counts()));
    EXPECT_NEAR(numbers_under("predicted_ms", command.out).back(), split.predicted_ms(), 1e-9);
    EXPECT_GT(split.counts()[0], 0);
    EXPECT_EQ(split.counts()[2], 0);
  }
}

TEST(RuntimeInC, ReportsNullArgumentsAndClearsTheHandle) {
  portune_job* job = nullptr;
  ASSERT_EQ(portune_job_create(1, 1, 0, &job), PORTUNE_OK);
  EXPECT_EQ(portune_job_add_rank(job, nullptr), PORTUNE_BAD_INPUT);
  EXPECT_STREQ(portune_last_error(), "the argument 'device' is null");
  portune_job_free(job);
  EXPECT_EQ(portune_job_create(0, 1, 0, &job), PORTUNE_BAD_INPUT);
  EXPECT_EQ(job, nullptr);
  portune_job_free(job);
}

TEST(RuntimeLibrary, ExportsItsOwnFunctionsAndNeedsNeitherMpiNorOpenCl) {
  const std::string library = testing::build_path("lib/libportune.so");
  std::istringstream symbols(
      testing::run({"nm", "--dynamic", "--defined-only", "--just-symbols", library}).out);
  const std::vector<std::string> names{std::istream_iterator<std::string>(symbols), {}};
  EXPECT_THAT(names, ::testing::Contains("portune_split_create@@PORTUNE_1"));
  EXPECT_THAT(names,
              ::testing::Each(::testing::AnyOf(StartsWith("portune_"), StartsWith("PORTUNE_"))));
  EXPECT_THAT(testing::run({"ldd", library}).out,
              AllOf(HasSubstr("libhdf5"), Not(HasSubstr("libmpi")), Not(HasSubstr("libOpenCL"))));
}

}  // namespace
}  // namespace portune::runtime
