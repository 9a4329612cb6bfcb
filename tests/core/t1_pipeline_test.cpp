// T1 files with `Launches`.
#include "core/t1/reach.hpp"
#include "core/workload/program_text.hpp"
#include "tests/core/t1_fixture.hpp"

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

class LaunchLog final : public Queue {
 public:
  [[nodiscard]] Range part() const override { return {0, 1}; }
  [[nodiscard]] Range held(BufferId /*id*/) const override { return {0, 1}; }
  void launch(const Launch& launch) override {
    launches.push_back(launch);
    events.push_back(launch.kernel);
  }
  void swap(BufferId first, BufferId second) noexcept override {
    events.push_back(fmt::format("swap {} {}", first, second));
  }
  void read(BufferId /*id*/, std::size_t /*offset*/, std::span<std::byte> /*to*/) override {}
  void write(BufferId /*id*/, std::size_t /*at*/, std::span<const std::byte> /*from*/) override {}

  std::vector<Launch> launches;
  std::vector<std::string> events;
};

class T1Pipeline : public T1Fixture {
 protected:
  T1Pipeline() {
    folder.write("k.cl", "kernel void one(...) { f(p); }\nkernel void two(...) { f(q); }\n");
  }

  /// Two launches, each with one parameter. `second` and `first` hold further members.
  static T1Text pipeline(std::string_view second = R"("Arguments": ["y", "count", "x"])",
                         std::string_view first = R"("Arguments": ["x"])") {
    return {.parameters = R"({"Name": "p", "Type": "int", "Values": [2, 4], "Default": 4},
                             {"Name": "q", "Type": "int", "Values": [5, 6]})",
            .specification = fmt::format(R"("Launches": [
                {{"KernelName": "one", "Parameters": ["p"], "LocalSize": {{"X": "p"}}, {}}},
                {{"KernelName": "two", "Parameters": ["q"], {}}}],)",
                                         first, second),
            .geometry = R"("GlobalSize": {"X": 64}, "LocalSize": {"X": 8})",
            .arguments = vector_of("float", R"("Size": 4, "AccessType": "WriteOnly",
                                               "Comparison": "Ignore")",
                                   "x") +
                         "," + vector_of("float", R"("Size": 4)", "y") + R"(,
                {"Name": "count", "MemoryType": "Scalar", "Type": "int", "FillValue": "64 // p"})"};
  }

  LaunchLog& run(const Values& values) {
    problem.workload->run(with(values), {}, log.emplace());
    return *log;
  }

  std::string source(std::size_t launch, const Values& values) {
    return final_programs(*problem.workload, with(values)).at(launch).source;
  }

  std::optional<LaunchLog> log;
};

TEST_F(T1Pipeline, LaunchesPassArgumentsByNameAndInheritWhatTheyLeaveOut) {
  load(pipeline());
  const std::vector<Launch>& launches = run({2, 5}).launches;
  ASSERT_EQ(launches.size(), 2U);
  EXPECT_EQ(launches[0], (Launch{0, "one", {32}, {2}, {buffer(0)}}));
  EXPECT_EQ(launches[1], (Launch{1, "two", {8}, {8}, {buffer(1), scalar(32), buffer(0)}}));
}

TEST_F(T1Pipeline, ALaunchMayBeRepeatedWithSwapsOrSkipped) {
  load(pipeline(
      R"("Arguments": ["x", "y"], "Repeat": "p // 2", "Swap": ["x", "y"], "If": "q == 5")"));
  EXPECT_THAT(run({4, 5}).events, ElementsAre("one", "two", "swap 0 1", "two", "swap 0 1"));
  EXPECT_THAT(run({4, 6}).events, ElementsAre("one"));
}

TEST_F(T1Pipeline, AProgramChangesOnlyWithItsOwnParameters) {
  load(pipeline());
  EXPECT_EQ(source(0, {2, 5}), source(0, {2, 6}));
  EXPECT_EQ(source(1, {2, 6}), source(1, {4, 6}));
  EXPECT_THAT(source(0, {2, 6}), HasSubstr("#define p 2\n#define q 5\n"));
  EXPECT_THAT(source(1, {2, 6}), HasSubstr("#define p 4\n#define q 6\n"));

  folder.write("other.cl", "kernel void two(...) { f(q); }");
  load(pipeline(R"("Arguments": [], "KernelFile": "other.cl")"));
  EXPECT_THAT(source(1, {2, 6}), Not(HasSubstr("#define p")));
}

TEST_F(T1Pipeline, WhatALaunchReadsOfOthersParametersIsNeverOverlooked) {
  const auto stages = [&](const T1Text& text) {
    return t1::read_space(folder.write("problem.json", text.json()), {}).stages;
  };
  const PipelineStage sized = stages(pipeline()).at(1);
  EXPECT_THAT(sized.parameters, ElementsAre("q"));
  EXPECT_THAT(sized.inherited, ElementsAre("p"));
  for (const char* tie :
       {R"("LocalSize": {"X": "p"})", R"("If": "p > 2")", R"("CompilerOptions": ["-DWIDTH=p"])"}) {
    EXPECT_THAT(stages(pipeline(fmt::format(R"("Arguments": [], {})", tie))).at(1).parameters,
                ElementsAre("p", "q"));
  }
  const PipelineStage early =
      stages(pipeline(R"("Arguments": [])", R"("Arguments": [], "Repeat": "q")")).at(0);
  EXPECT_THAT(early.parameters, ElementsAre("p", "q"));
}

TEST_F(T1Pipeline, RefusesAKernelThatUsesAnotherLaunchsParameter) {
  folder.write("k.cl", R"(#define WIDTH (2 * p)
      int helper(void) { return WIDTH; }
      kernel void one(...) { helper(); }
      kernel void two(...) { helper(); })");
  EXPECT_THAT(error_of(pipeline()),
              AllOf(HasSubstr("uses 'p', which is scoped to another"), EndsWith("(launch 'two')")));
}

TEST(T1Reach, TellsKernelsOfOneFileApart) {
  const t1::Words reached = t1::words_reached(R"(extern "C" {
      __global__ void __launch_bounds__(a) one(int* x) {
      #if b
        helper(); // not_this
      #endif
      }
      __device__ void helper() { if (c) { d; } }
      __global__ void __launch_bounds__(nor_this) two() { nor_that; }
      })",
                                              {"one"});
  EXPECT_THAT(reached, ::testing::IsSupersetOf({"a", "b", "c", "d"}));
  for (const char* word : {"not_this", "nor_this", "nor_that"}) {
    EXPECT_FALSE(reached.contains(word)) << word;
  }
}

TEST(T1Reach, FollowsWhatStandsBetweenFunctions) {
  for (const std::string between :
       {"__constant int x = p - 2;", "constant int y = 0, x[2] = {1, p};", "typedef float x[p];",
        "constexpr int y = p; constexpr int x = y;", "enum { y = p, x };", "using x = T<p>;",
        "struct x { int n[p]; };", "typedef struct { int n[p]; } x;",
        "typedef float x __attribute__((ext_vector_type(p)));",
        "#if 0\n#elif p\n#else\n#define x 1\n#endif", "#if p\ntypedef float x;\n#endif"}) {
    const std::string source = between + "\nvoid one(int n) { x; }\nvoid two(int n) { float z; }";
    EXPECT_TRUE(t1::words_reached(source, {"one"}).contains("p")) << between;
    EXPECT_FALSE(t1::words_reached(source, {"two"}).contains("p")) << between;
  }
}

TEST(T1Reach, TakesAllForUsedWhereItCannotTell) {
  EXPECT_TRUE(t1::words_reached("void two() { { p; }\nvoid one() {}", {"one"}).contains("p"));
  EXPECT_TRUE(t1::words_reached("KERNEL(one, p);", {"one"}).contains("p"));
}

TEST_F(T1Pipeline, AnIntermediateStartsAsPoison) {
  load(pipeline());
  std::array<float, 4> x{};
  std::array<float, 4> y{};
  problem.workload->fill(std::array{HostBuffer(std::as_writable_bytes(std::span(x))),
                                    HostBuffer(std::as_writable_bytes(std::span(y)))});
  EXPECT_THAT(x, ::testing::Each(::testing::IsNan()));
  EXPECT_THAT(y, ::testing::Each(0));
}

TEST_F(T1Pipeline, EveryPartOfALaunchIsInTheIdentity) {
  std::set<Identity> identities;
  const std::vector<std::string> variants = {
      R"("Arguments": ["x", "y"])",
      R"("Arguments": ["y", "x"])",
      R"("Arguments": ["x", "y"], "Name": "second")",
      R"("Arguments": ["x", "y"], "Repeat": 2)",
      R"("Arguments": ["x", "y"], "If": "q == 5")",
      R"("Arguments": ["x", "y"], "Swap": [["x", "y"]])",
      R"("Arguments": ["x", "y"], "GlobalSize": {"X": 32})",
      R"("Arguments": ["x", "y"], "SharedMemory": 32)",
      R"("Arguments": ["x", "y"], "CompilerOptions": ["-w"])"};
  for (const std::string& second : variants) {
    identities.insert(load(pipeline(second)).identity);
  }
  EXPECT_EQ(identities.size(), variants.size());
}

TEST_F(T1Pipeline, EachLaunchIsInEveryLanguage) {
  folder.write("k.cu", "__global__ void one(...) {}\n__global__ void two(...) {}\n");
  const std::string cuda = R"("OtherLanguages": [{"Language": "CUDA", "KernelFile": "k.cu"}])";
  T1Text text = pipeline();
  text.specification += cuda + ",";
  EXPECT_THAT(load(text).languages, ElementsAre(Language::opencl, Language::cuda));
  EXPECT_THAT(t1::load(bundle, Language::cuda).workload->programs(with({2, 5})).at(1).names,
              ElementsAre("two"));
  EXPECT_THAT(error_of(pipeline(R"("Arguments": [], )" + cuda)), HasSubstr("the same languages"));
}

TEST_F(T1Pipeline, ErrorsNameTheLaunch) {
  folder.write("typed.cl", "kernel void two(int n) {}");
  for (const auto& [second, cause] : std::map<std::string, std::string>{
           {R"("Arguments": ["cuont"])", "no argument is named 'cuont'; did you mean 'count'?"},
           {R"("Arguments": ["x"], "KernelFile": "typed.cl")", "'x' is a Vector"},
           {R"("Repeat": 2)", "the key 'Arguments' is missing"},
           {R"("Arguments": [], "Repeat": -1)", "-1 is not between 0 and"},
           {R"("Arguments": [], "If": "r > 1")", "Launches[1].If"},
           {R"("Arguments": [], "Swap": ["x", "count"])", "no writable Vector is named 'count'"},
           {R"("Arguments": [], "Swap": ["x", "x"])", "two different Vectors"},
           {R"("Arguments": [], "Swap": ["x"])", "the names of two Vectors"},
           {R"("Arguments": [], "KernelFile": "none.cl")", "there is no file 'none.cl'"}}) {
    EXPECT_THAT(error_of(pipeline(second)), AllOf(HasSubstr(cause), EndsWith("(launch 'two')")));
  }
  EXPECT_THAT(error_of(pipeline(R"("Arguments": [], "Name": "one")")), HasSubstr("also named"));
  EXPECT_THAT(error_of(pipeline(R"("Arguments": [], "Repeats": 2)")), HasSubstr("'Repeat'?"));
  EXPECT_THAT(error_of({.specification = R"("Launches": [],)"}), HasSubstr("from 1 to 64"));
}

}  // namespace
}  // namespace portune::testing
