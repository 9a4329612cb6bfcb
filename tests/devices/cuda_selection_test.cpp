// Which devices a problem gets, by its languages.

#include <gmock/gmock.h>

#include <numeric>

#include "core/error.hpp"
#include "core/results/class_labels.hpp"
#include "orchestrator/cluster/device_plan.hpp"

namespace portune::orchestrator {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

worker::Inventory nvidia_node(const std::string& host, unsigned core_count = 8) {
  const auto card = [](const char* backend, const char* driver) {
    const bool is_cuda = std::string_view(backend) == "cuda";
    return DeviceInfo{
        .device_class = {"H100", DeviceKind::gpu, backend, "NVIDIA CUDA", driver, 132},
        .address = "ab01",
        .limits = {.memory_bytes = std::uint64_t{80} << 30U},
        .language = is_cuda ? Language::cuda : Language::opencl,
        .compiles_offline = is_cuda};
  };
  const DeviceInfo cpu{.device_class = {.model = "Xeon", .backend = "opencl"}, .address = "cpu"};
  std::vector<unsigned> cores(core_count);
  std::iota(cores.begin(), cores.end(), 0U);
  return {host, cores, cores, {card("opencl", "580"), cpu, card("cuda", "580, NVRTC 13.0")}};
}

DevicePlan plan_for(const DeviceChoice& choice) {
  const std::vector<std::optional<worker::Inventory>> nodes = {nvidia_node("a"), nvidia_node("b")};
  return plan_devices(nodes, choice);
}

std::vector<std::string> names_in(const DevicePlan& plan) {
  std::vector<std::string> names;
  for (const PlannedDevice& device : plan.devices) {
    const DeviceClass& kind = device.placed.info.device_class;
    EXPECT_EQ(device.placed.slot, names.size());
    names.push_back(device.host + ' ' + kind.model + ' ' + kind.backend);
  }
  return names;
}

TEST(Languages, CudaDevicesComeLastAndShareTheirCardsLock) {
  const DevicePlan plan = plan_for({});

  EXPECT_THAT(names_in(plan), ElementsAre("a H100 opencl", "a Xeon opencl", "b H100 opencl",
                                          "b Xeon opencl", "a H100 cuda", "b H100 cuda"));
  EXPECT_EQ(plan.devices[4].placed.card, plan.devices[0].placed.card);
  EXPECT_THAT(class_labels(classes_in(plan.devices)),
              ElementsAre("H100 (opencl)", "Xeon", "H100 (cuda)"));
}

TEST(Languages, AnOpenClProblemDoesNotNoticeCuda) {
  const DevicePlan plan = plan_for({.languages = {Language::opencl}});

  EXPECT_EQ(plan.devices.size(), 4);
  EXPECT_THAT(plan.notes, IsEmpty());
  EXPECT_EQ(plan.devices[0].placed.compilers, 7);
  EXPECT_THAT(names_in(plan_for({.selectors = {"2"}, .languages = {Language::opencl}})),
              ElementsAre("b H100 opencl"));
  EXPECT_THAT(names_in(plan_for({.selectors = {"cuda"}, .languages = {Language::opencl}})),
              ElementsAre("a H100 opencl", "b H100 opencl"));
}

TEST(Languages, EitherCompilesOnAllCoresButTheExecutors) {
  for (const Language language : {Language::opencl, Language::cuda}) {
    const auto compilers_on = [&](unsigned cores) {
      const std::vector<std::optional<worker::Inventory>> node = {nvidia_node("a", cores)};
      const DevicePlan plan = plan_devices(node, {.selectors = {"gpu"}, .languages = {language}});
      return plan.devices.at(0).placed.compilers;
    };

    EXPECT_EQ(compilers_on(2), 2);
    EXPECT_EQ(compilers_on(4), 3);
    EXPECT_EQ(compilers_on(16), 15);
    EXPECT_EQ(compilers_on(32), 30);
    EXPECT_EQ(compilers_on(128), 32);
  }
}

TEST(Languages, ACudaProblemNamesWhatItCannotUse) {
  EXPECT_THAT(
      plan_for({.languages = {Language::cuda}}).notes,
      ElementsAre(
          "Xeon (OpenCL) on 2 hosts is left out, since the problem has kernels only in CUDA"));
  EXPECT_THAT(
      [] { return plan_for({.selectors = {"0"}, .languages = {Language::cuda}}); },
      ThrowsMessage<InputError>(HasSubstr("cannot run on H100 (OpenCL) on a; choose other")));
}

TEST(Languages, ASelectorPicksOneOfTwo) {
  const std::vector<Language> both = {Language::opencl, Language::cuda};

  EXPECT_THAT(names_in(plan_for({.selectors = {"CUDA"}, .languages = both})),
              ElementsAre("a H100 cuda", "b H100 cuda"));
  EXPECT_EQ(plan_for({.selectors = {"opencl"}, .languages = both}).devices.size(), 4);
}

}  // namespace
}  // namespace portune::orchestrator
