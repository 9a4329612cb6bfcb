// Wrong kernels on a real device. Most choose their fault by an argument, so they share a build.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "devices/backends.hpp"
#include "portune/margins.hpp"
#include "tests/support/tuning.hpp"
#include "worker/executor/bench.hpp"

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::string vector(const std::string& name, const std::string& type, const std::string& access,
                   const std::string& more = R"("FillValue": 0)") {
  return fmt::format(
      R"({{"Name": "{}", "Type": "{}", "MemoryType": "Vector", "Size": 64, "AccessType": "{}", {}}},)",
      name, type, access, more);
}

std::string generated(const std::string& formula) {
  return fmt::format(R"("FillType": "Generator", "DataSource": "{}")", formula);
}

std::string reference(const std::string& name, const std::string& formula) {
  return fmt::format(R"({{"TargetName": "{}", {}}})", name, generated(formula));
}

/// A kernel with these buffers, in which `i` is the work-item and `variant` counts from 0.
ProblemSketch variants(int count, const std::string& buffers, const std::string& signature,
                       const std::string& body) {
  return {.kernel = fmt::format("__kernel void run({}, int variant) {{\n"
                                "const int i = get_global_id(0);\n{}\n}}",
                                signature, body),
          .parameters = counting_parameter("p", count),
          .arguments = buffers + R"({"Type": "int32", "MemoryType": "Scalar", "FillValue": "p"})"};
}

struct Tuned : Finished {
  /// By the value of `p`.
  Words verdicts;
};

Tuned tune(const ProblemSketch& sketch, const Words& options = {}) {
  Tuning tuning(sketch);
  Tuned tuned{tuning.tune(options)};
  for (const auto& [variant, verdict] : tuning.verdicts("p")) {
    tuned.verdicts.push_back(verdict);
  }
  return tuned;
}

auto wrong(const std::string& reason) { return StartsWith("wrong_result: " + reason); }

void expect_every_fault_is_caught(const std::filesystem::path& problem, const char* verified) {
  Tuning tuning(problem);
  const Finished finished = tuning.tune({"--timeout", "3s", "--set", "block_size_x=32"});

  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.out, HasSubstr(verified));
  Words verdicts;
  for (const auto& [fault, verdict] : tuning.verdicts("FAULT")) {
    verdicts.push_back(verdict);
  }
  EXPECT_THAT(
      verdicts,
      ElementsAre("ok", AllOf(StartsWith("compile_failed"), HasSubstr("does not build")),
                  StartsWith("timeout: a launch"), StartsWith("runtime_failed: a launch crashed"),
                  wrong("wrote outside a buffer, at z[100003]"), wrong("z[77] is nan"),
                  wrong("z[0] was never written"), wrong("z[49] was never written"),
                  wrong("changed a read-only input: x[5] became 1000"), "ok"));
  for (const StoredResult& result : tuning.results()) {
    EXPECT_EQ(std::isnan(result.measurement.time_ms), result.verdict() != "ok") << result;
  }
}

TEST(Faults, EachGetsItsStatusAndTheRunGoesOn) {
  expect_every_fault_is_caught(source_path("tests/problems/faults.json"), "against the reference");
}

TEST(Faults, EachIsCaughtWithoutReferencesToo) {
  std::string problem = read_file(source_path("tests/problems/faults.json"));
  problem.replace(problem.find("ReferenceArguments"), sizeof "ReferenceArguments" - 1, "Unused");
  TemporaryFolder folder;
  folder.write("faults.cl", read_file(source_path("tests/problems/faults.cl")));
  expect_every_fault_is_caught(folder.write("faults.json", problem),
                               "against the default configuration's output");
}

TEST(Verifying, InPlaceInputsAndAccumulatorsAreRestoredBeforeEveryRun) {
  ProblemSketch sketch = variants(
      4, vector("y", "float", "ReadWrite", generated("i")) + vector("bins", "int32", "ReadWrite"),
      "__global float* y, __global int* bins", R"(
      y[i] = 2 * y[i] + 1;
      if (variant != 1) atomic_add(&bins[i % 2], variant == 2 ? 2 : 1);)");
  sketch.references = reference("y", "2 * i + 1") + "," + reference("bins", "32 * (i < 2)");

  EXPECT_THAT(tune(sketch).verdicts, ElementsAre("ok", wrong("bins[0] is 0, expected 32"),
                                                 wrong("bins[0] is 64, expected 32"), "ok"));
}

TEST(Verifying, EveryElementTypeIsPoisonedAndCompared) {
  const std::vector<std::pair<std::string, std::string>> types = {
      {"int8", "char"}, {"uint8", "uchar"}, {"int16", "short"},   {"uint16", "ushort"},
      {"int32", "int"}, {"uint32", "uint"}, {"int64", "long"},    {"uint64", "ulong"},
      {"half", "half"}, {"float", "float"}, {"double", "double"},
  };
  // For each type in turn, one variant skips the element that should be 0, and one is off by one.
  std::string buffers;
  std::string signature;
  std::string body;
  std::vector<::testing::Matcher<std::string>> expected = {"ok"};
  for (const auto& [type, c_type] : types) {
    const std::string name = c_type + "s";
    const std::string value = fmt::format("i + (variant == {} && i == 5)", expected.size() + 1);
    buffers += vector(name, type, "WriteOnly");
    signature += fmt::format("{}__global {}* {}", signature.empty() ? "" : ", ", c_type, name);
    body += fmt::format("if (variant != {} || i > 0) ", expected.size()) +
            (type == "half" ? fmt::format("vstore_half((float)({}), i, {});\n", value, name)
                            : fmt::format("{}[i] = {};\n", name, value));
    expected.emplace_back(wrong(name + "[0] was never written"));
    expected.emplace_back(wrong(name + "[5] is 6, expected 5"));
  }

  EXPECT_THAT(tune(variants(static_cast<int>(expected.size()), buffers, signature, body)).verdicts,
              ::testing::ElementsAreArray(expected));
}

TEST(Verifying, NoIntegerValueIsMistakenForWritten) {
  ProblemSketch sketch = variants(5, vector("out", "uint8", "WriteOnly"), "__global uchar* out",
                                  "if (variant != i + 1) out[i] = i ? 165 + 45 * (i % 3) : 0;");
  sketch.references = reference("out", "(i > 0) * (165 + 45 * (i % 3))");

  const auto unwritten = HasSubstr("was never written");
  EXPECT_THAT(tune(sketch).verdicts, ElementsAre("ok", unwritten, unwritten, unwritten, unwritten));
}

TEST(Verifying, WhatTheDefaultLeavesUnwrittenOrBuildsOnIsStillChecked) {
  const Tuned tuned =
      tune(variants(5, vector("image", "float", "WriteOnly") + vector("sums", "float", "WriteOnly"),
                    "__global float* image, __global float* sums", R"(
      if (i > (variant == 2 ? 1 : 0) || variant == 1) image[i] = i ? i - 1 : NAN;
      sums[i] += variant == 3 ? 2 * i : i;)"));

  EXPECT_THAT(tuned.verdicts,
              ElementsAre("ok", wrong("image[0] is nan, expected 0"),
                          wrong("image[1] was never written"), wrong("sums[1] is 2"), "ok"));
  EXPECT_THAT(tuned.err, AllOf(HasSubstr("there is no reference for image, sums"),
                               HasSubstr("does not overwrite 1 of its 64"),
                               HasSubstr("does not overwrite 64 of its 64")));
}

TEST(Verifying, AnExpectedNanMustBeWrittenAndNoOtherMayAppear) {
  const Tuned tuned =
      tune(variants(4, vector("out", "float", "WriteOnly"), "__global float* out", R"(
      if (i != 3) out[i] = variant == 1 && i == 4 ? NAN : i;
      else if (variant != 2) out[i] = variant == 3 ? 3 : NAN;)"));

  EXPECT_THAT(tuned.verdicts,
              ElementsAre("ok", wrong("out[4] is nan"), wrong("out[3] was never written"),
                          wrong("out[3] is 3, expected nan")));
  EXPECT_THAT(tuned.err, HasSubstr("1 of the 64 expected values of out are NaN"));
}

TEST(Verifying, GuardZonesLieOnBothSidesOfEveryBuffer) {
  const ProblemSketch sketch = variants(
      7, vector("out", "float", "WriteOnly") + vector("in", "float", "ReadOnly", generated("i")),
      "__global float* out, __global float* in", R"(
      out[i] = in[i];
      if (i == 0 && variant == 1) out[-1] = 0;
      if (i == 0 && variant == 2) out[64] = in[64];
      if (i == 0 && variant == 3) out[16000] += 1;
      if (i == 0 && variant == 4) in[-16000] = 0;
      if (i == 63 && variant == 5) out[i] += in[64];)");

  const std::string outside = "wrote outside a buffer, at ";
  EXPECT_THAT(tune(sketch).verdicts,
              ElementsAre("ok", wrong(outside + "out[-1]"), wrong(outside + "out[64]"),
                          wrong(outside + "out[16000]"), wrong(outside + "in[-16000]"),
                          wrong("out[63] is"), "ok"));
}

TEST(Verifying, EachOutputHasItsOwnComparisonToleranceAndRange) {
  const ProblemSketch sketch = variants(
      7,
      vector("parts", "int32", "WriteOnly", R"("Comparison": "Sum")") +
          vector("bag", "int32", "WriteOnly", R"("Comparison": "Sorted")") +
          vector("scratch", "int32", "ReadWrite", R"("Comparison": "Ignore")") +
          vector("head", "float", "WriteOnly",
                 R"("CheckedRange": {"Begin": 2, "End": 10}, "Tolerance": {"Absolute": 0.5})"),
      "__global int* parts, __global int* bag, __global int* scratch, __global float* head", R"(
      if (i <= variant) parts[i] = 420 / (variant + 1) + (variant == 2);
      bag[(i + variant) % 64] = variant == 3 ? i / 2 * 2 : i;
      scratch[i] = variant;
      head[i] = i < 2 || i >= 10 ? variant : i + (variant == 4 && i == 9 ? 0.75f : variant / 16.f);
      if (variant == 5 && i == 0) scratch[64] = 0;)");

  EXPECT_THAT(tune(sketch).verdicts,
              ElementsAre("ok", "ok", wrong("the sum of parts is 423, expected 420"),
                          wrong("sorted bag[1] is 0"), wrong("head[9] is 9.75"),
                          wrong("wrote outside a buffer, at scratch[64]"), "ok"));
}

TEST(Verifying, AGridThatTheGroupsDoNotDivideNeedsABoundsCheck) {
  ProblemSketch sketch = variants(2, vector("out", "int32", "WriteOnly"), "__global int* out",
                                  "if (i < 64 || variant == 1) out[i] = i;");
  sketch.local_size = "24";

  EXPECT_THAT(tune(sketch).verdicts,
              ElementsAre("ok", wrong("wrote outside a buffer, at out[64]")));
}

TEST(Verifying, WhatIsPastTheDevicesLimitsIsInvalid) {
  const ProblemSketch sketch{.kernel = R"(
      __kernel void run(__global int* out, __local int* passed) {
        __local volatile int declared[p == 3 ? 1 << 26 : 8];
        declared[get_local_id(0)] = get_global_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = declared[get_local_id(0)];
      })",
                             .arguments = vector("out", "int32", "WriteOnly") + R"(
      {"Type": "int32", "MemoryType": "Local", "Size": "2**28 if p == 2 else 8"})",
                             .local_size = "2**20 if p == 1 else 8"};

  const auto local_memory = AllOf(StartsWith("invalid"), HasSubstr("bytes of local memory"));
  EXPECT_THAT(tune(sketch).verdicts,
              ElementsAre("ok", StartsWith("invalid: a work-group of 1048576x1x1"), local_memory,
                          local_memory));
}

TEST(Verifying, AKernelMayPrintOrTrapWithoutHarmToOthers) {
  const Tuned tuned = tune(variants(4, vector("out", "int32", "WriteOnly"), "__global int* out", R"(
      out[i] = i;
      if (variant == 1) printf("chatter %d\n", i);
      if (variant == 2) __builtin_trap();)"));

  EXPECT_THAT(tuned.verdicts,
              ElementsAre("ok", "ok", StartsWith("runtime_failed: a launch crashed"), "ok"));
  EXPECT_THAT(tuned.out + tuned.err, Not(HasSubstr("chatter")));
}

/// Variant 0 does nothing, 1 gives NaNs, and the others agree.
ProblemSketch bad_first_variants() {
  return variants(4, vector("out", "float", "WriteOnly"), "__global float* out",
                  "if (variant > 0) out[i] = variant == 1 ? NAN : i;");
}

TEST(Baseline, AFailingDefaultWithNoReferenceCrownsNothing) {
  const Tuned tuned = tune(bad_first_variants());

  EXPECT_EQ(tuned.status, 1);
  EXPECT_THAT(tuned.verdicts, Each(Not("ok")));
  EXPECT_THAT(tuned.err, AllOf(HasSubstr("nothing can be verified"),
                               HasSubstr("changes none of its outputs")));
}

TEST(Baseline, AFailingDefaultIsJustAFailureGivenAReference) {
  ProblemSketch sketch = bad_first_variants();
  sketch.references = reference("out", "i");
  const Tuned tuned = tune(sketch);

  EXPECT_EQ(tuned.status, 0);
  EXPECT_THAT(tuned.verdicts, ElementsAre(wrong("out[0]"), wrong("out[0]"), "ok", "ok"));
  EXPECT_THAT(tuned.out, HasSubstr("the default has no time (wrong_result)"));
}

TEST(Baseline, WithNoDefaultsTheFirstConfigurationThatLaunchesServes) {
  const Tuned tuned = tune({.parameters = R"({"Name": "p", "Type": "int", "Values": "[0, 1]"})",
                            .local_size = "8 if p else 1 << 20"});

  EXPECT_THAT(tuned.verdicts, ElementsAre(HasSubstr("invalid"), "ok"));
  EXPECT_THAT(tuned.err, HasSubstr("outputs are compared with those of p=1"));
  EXPECT_THAT(tuned.out, HasSubstr("or a stand-in's"));
}

TEST(Baseline, NothingStandsInForOneThatRunsAndGoesWrong) {
  ProblemSketch sketch = bad_first_variants();
  sketch.parameters = R"({"Name": "p", "Type": "int", "Values": "[0, 1, 2, 3]"})";
  const Tuned tuned = tune(sketch);

  EXPECT_EQ(tuned.status, 1);
  EXPECT_THAT(tuned.verdicts, Each(Not("ok")));
}

TEST(Baseline, ASumThatIsNanCannotServe) {
  const Tuned tuned =
      tune(variants(2, vector("out", "float", "WriteOnly", R"("Comparison": "Sum")"),
                    "__global float* out", "out[i] = i ? variant : NAN;"));

  EXPECT_EQ(tuned.status, 1);
  EXPECT_THAT(tuned.err, HasSubstr("the sum of out is NaN"));
}

TEST(WeakChecks, TheUserHearsWhenWrongKernelsCouldPass) {
  const auto notes_with = [](const std::string& contents) {
    return tune(variants(1, vector("y", "float", "ReadWrite", contents), "__global float* y",
                         "y[i] += 1;"))
        .err;
  };

  EXPECT_THAT(notes_with(generated("i")), Not(HasSubstr("would pass")));
  EXPECT_THAT(notes_with(generated("1e6 + i")), HasSubstr("does nothing would pass"));
  EXPECT_THAT(notes_with(R"("FillValue": 2)"), HasSubstr("every expected value of y is 3"));
  EXPECT_THAT(notes_with(R"("Comparison": "Ignore")"), HasSubstr("no output to check"));
}

worker::Site site_for(const Workload& workload) {
  // A runtime keeps to the first folder that it is given.
  static const TemporaryFolder scratch;
  devices::configure_runtimes(scratch.path());
  const Pulse ignore = [](Activity) {};
  return {workload,
          workload.declare(),
          devices::open_device(devices::list_devices().at(0), ignore),
          {},
          ignore};
}

/// Leaves its output unwritten in one chosen run, as a data race might.
class Lapsing final : public Workload {
 public:
  void lapse_in(int runs) { m_runs_to_lapse = runs; }

  [[nodiscard]] Declaration declare() const override {
    return {.buffers = {{"out", ElementType::int32, 1, Access::write_only}}};
  }
  void fill(std::span<const HostBuffer> /*buffers*/) const override {}
  void reference(std::span<const HostBuffer> buffers) const override {
    buffers[0].as<std::int32_t>()[0] = 7;
  }
  [[nodiscard]] std::vector<Program> programs(const Configuration& /*unused*/) const override {
    return {{"__kernel void run(__global int* out, int lapse) { if (!lapse) *out = 7; }"}};
  }
  void run(const Configuration& /*unused*/, Position /*unused*/, Queue& queue) const override {
    const std::int32_t lapse = --m_runs_to_lapse == 0 ? 1 : 0;
    queue.launch({.kernel = "run", .arguments = {buffer(0), scalar(lapse)}});
  }

 private:
  mutable int m_runs_to_lapse = 0;
};

TEST(Finals, AnOutputThatIsOnlySometimesWrittenFails) {
  Lapsing workload;
  const worker::Site site = site_for(workload);
  worker::reply::Beat beat;
  worker::Bench bench(site, beat);
  const worker::request::Race race{{worker::Candidate{}}};
  ASSERT_TRUE(std::holds_alternative<worker::reply::Measured>(bench.serve(race)));

  // The first call is the preview, which launches nothing.
  workload.lapse_in(2);
  const worker::Reply reply = bench.serve(race);

  ASSERT_TRUE(std::holds_alternative<worker::reply::Failed>(reply));
  EXPECT_THAT(std::get<worker::reply::Failed>(reply).reason, HasSubstr("never written"));
}

/// Writes a chosen value where 7 is expected, within a margin of 2.
class Straying final : public WorkloadWithMargins {
 public:
  void write(float value) { m_value = value; }

  [[nodiscard]] Declaration declare() const override {
    return {.buffers = {{"out", ElementType::float32, 1, Access::write_only}}};
  }
  void fill(std::span<const HostBuffer> /*buffers*/) const override {}
  [[nodiscard]] std::vector<Margins> reference_with_margins(
      std::span<const HostBuffer> buffers) const override {
    buffers[0].as<float>()[0] = 7;
    return {{2}};
  }
  [[nodiscard]] std::vector<Program> programs(const Configuration& /*unused*/) const override {
    return {{"__kernel void run(__global float* out, float value) { *out = value; }"}};
  }
  void run(const Configuration& /*unused*/, Position /*unused*/, Queue& queue) const override {
    queue.launch({.kernel = "run", .arguments = {buffer(0), scalar(m_value)}});
  }

 private:
  float m_value = 7;
};

TEST(Verifying, MarginsStayAroundTheReferenceWhateverHasPassed) {
  Straying workload;
  const worker::Site site = site_for(workload);
  worker::reply::Beat beat;
  worker::Bench bench(site, beat);
  const auto passes = [&](float value) {
    workload.write(value);
    const worker::request::Race race{{worker::Candidate{}}};
    return std::holds_alternative<worker::reply::Measured>(bench.serve(race));
  };

  EXPECT_TRUE(passes(9));
  EXPECT_FALSE(passes(9.0001F));
  EXPECT_TRUE(passes(5));
  EXPECT_TRUE(passes(7));
}

}  // namespace
}  // namespace portune::testing
