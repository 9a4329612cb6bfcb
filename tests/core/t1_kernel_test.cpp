#include "tests/core/t1_fixture.hpp"
#include "tests/support/process.hpp"

namespace portune::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class T1Kernel : public T1Fixture {
 protected:
  [[nodiscard]] Program program(const Values& values = {2}) const {
    return problem.workload->programs(with(values)).at(0);
  }

  /// Runs a real preprocessor on the program, far from its includes, and drops all blanks.
  [[nodiscard]] Finished preprocess(std::int64_t p = 2) const {
    TemporaryFolder elsewhere;
    Finished finished = run({PORTUNE_PREPROCESSOR, "-E", "-P", "-xc++", fmt::format("-Dp={}", p),
                             elsewhere.write("program", program({p}).source)});
    std::erase_if(finished.out, [](char letter) { return letter == ' ' || letter == '\n'; });
    return finished;
  }

  Binding binding_with(std::string_view source, const T1Text& text = {}) {
    folder.write("k.cl", source);
    return load(text).space.parameters.at(0).binding;
  }
};

TEST_F(T1Kernel, SearchesBesideTheIncludingFileAndThenTheIncludeOptions) {
  folder.write("k.cl", "#include \"sub/a.h\"\n # include <c.h> // comment\n");
  folder.write("sub/a.h", "#include \"b.h\"");
  folder.write("sub/b.h", "beside;");
  folder.write("my headers/b.h", "wrong;");
  folder.write("my headers/c.h", "option;");

  load({.specification = R"("CompilerOptions": ["-Iabsent -I", "\"my headers\" -DX=1"],)"});

  EXPECT_EQ(preprocess().out, "beside;option;");
  EXPECT_THAT(program().options, ElementsAre("-DX=1"));
}

TEST_F(T1Kernel, KeepsLineNumbersAndNamesAfterLiveAndDeadIncludes) {
  folder.write("a.h", "#pragma once\n\n__FILE__ __LINE__\n");
  folder.write("k.cl", R"(__LINE__
#if p == 2
#include "a.h" /* a comment
                  of two lines */
#else
__LINE__
#endif
__FILE__ __LINE__ kernel_tuner)");
  load({});

  EXPECT_EQ(preprocess(2).out, R"(1"a.h"3"k.cl"81)");
  EXPECT_EQ(preprocess(4).out, R"(16"k.cl"81)");
}

TEST_F(T1Kernel, ReadsAProtectedHeaderOnceEvenIfItsFirstIncludeIsDead) {
  folder.write("once.h", "#pragma once\nonce;");
  folder.write("guarded.h", "#ifndef G\n#define G\nguarded;\n#endif");
  folder.write("plain.h", "plain;");
  const std::string all = "#include \"once.h\"\n#include \"./guarded.h\"\n#include \"plain.h\"\n";
  folder.write("k.cl", "#if p == 2\n" + all + "#endif\n" + all + all + "#undef G\n" + all);
  load({});

  EXPECT_EQ(preprocess(2).out, "once;guarded;plain;plain;plain;guarded;plain;");
  EXPECT_EQ(preprocess(4).out, "once;guarded;plain;plain;guarded;plain;");
}

TEST_F(T1Kernel, FollowsGuardedCyclesAndReportsEndlessOnes) {
  folder.write("a.h", "#if !defined(A)\n#define A\n#include \"b.h\"\na;\n#endif\n");
  folder.write("b.h", "#include \"a.h\"\nb;\n");
  folder.write("k.cl", "#include \"a.h\"\n#if p == 4\n#include \"k.cl\"\n#endif\n");
  load({});

  EXPECT_EQ(preprocess(2).out, "b;a;");
  EXPECT_THAT(preprocess(4).err, HasSubstr("'k.cl' includes itself"));
}

TEST_F(T1Kernel, ADenseWebOfHeadersNeedsGuardsToStayWithinTheLimit) {
  const auto write_headers = [&](bool guarded) {
    std::string includes;
    for (int i = 0; i < 30; ++i) {
      const std::string body = fmt::format("{}// {}\n", includes, std::string(4000, 'x'));
      folder.write(
          fmt::format("{}.h", i),
          guarded ? fmt::format("#ifndef H{0}\n#define H{0}\n{1}#endif\n", i, body) : body);
      includes.insert(0, fmt::format("#include \"{}.h\"\n", i));
    }
    folder.write("k.cl", includes);
  };
  write_headers(true);
  load({});
  EXPECT_LT(program().source.size(), 200000);

  write_headers(false);
  EXPECT_THAT(error_of({}), HasSubstr("the includes pass the limit of 8 MiB"));
}

TEST_F(T1Kernel, AnIncludeThatCannotBeFollowedFailsOnlyWhereItIsReached) {
  folder.write("k.cl", R"(/*
#include "commented.h"
*/ "/*" // \
#include "continued.h"
#if p == 4
#include "absent.h"
#include HEADER
#endif
)");
  load({});

  EXPECT_EQ(preprocess(2).status, 0);
  EXPECT_THAT(preprocess(4).err, HasSubstr("k.cl:6:"));
  EXPECT_THAT(preprocess(4).err, HasSubstr("cannot find 'absent.h'"));
  EXPECT_THAT(preprocess(4).err, HasSubstr("cannot follow the computed include HEADER"));
}

TEST_F(T1Kernel, LeavesSystemHeadersToCuda) {
  EXPECT_EQ(binding_with("#include <cuda_fp16.h>\n", {.language = "CUDA"}), Binding::build);
  EXPECT_THAT(program().source, HasSubstr("\n#include <cuda_fp16.h>\n"));
}

TEST_F(T1Kernel, DefinesKernelTunersMacrosThatTheSourceMentions) {
  folder.write("k.cl", "block_size_x, grid_size_x, grid_size_z");
  load({});

  EXPECT_EQ(preprocess(4).out, "4,16,1");
  EXPECT_THAT(program().source, Not(HasSubstr("block_size_y")));
}

TEST_F(T1Kernel, AParameterBindsAtLaunchOnlyIfTheProgramCannotSeeIt) {
  folder.write("uses.h", "p");
  EXPECT_EQ(binding_with("pp p1 /* p */ // p ##"), Binding::launch);
  EXPECT_EQ(binding_with("grid_size_x", {.specification = R"("GlobalSizeType": "CUDA",)"}),
            Binding::launch);

  for (const char* source : {"p", "#include \"uses.h\"", "#define CAT(a, b) a #\\\n# b",
                             "grid_size_x", "block_size_x"}) {
    EXPECT_EQ(binding_with(source), Binding::build) << source;
  }
  EXPECT_EQ(binding_with("", {.specification = R"("CompilerOptions": ["-DN=p"],)"}),
            Binding::build);
  EXPECT_EQ(binding_with("s", {.parameters = T1Text().parameters + R"(,
                                 {"Name": "s", "Type": "string", "Values": ["2 * p"]})"}),
            Binding::build);
}

TEST_F(T1Kernel, DropsACppStandardForOpenClOnly) {
  const std::string options = R"("CompilerOptions": ["-std=c++11", "", "-w"],)";

  EXPECT_THAT(load({.specification = options}).notes, Contains(HasSubstr("-std=c++11")));
  EXPECT_THAT(program().options, ElementsAre("-w"));
  load({.language = "CUDA", .specification = options});
  EXPECT_THAT(program().options, ElementsAre("-std=c++11", "-w"));
}

TEST_F(T1Kernel, FindsTheKernelInTheParentFolder) {
  EXPECT_EQ(load_file(folder.write("sub/named.json", T1Text().json())).name, "named");

  std::filesystem::remove(folder / "k.cl");
  EXPECT_THAT(error_of({}), HasSubstr("KernelSpecification.KernelFile: there is no file 'k.cl'"));
}

TEST_F(T1Kernel, LoadsFromTheBundleAlone) {
  folder.write("k.cl", "#include \"a.h\"\n");
  folder.write("a.h", "shipped;");
  const Identity identity = load({}).identity;

  folder.write("a.h", "edited;");
  problem = t1::load(bundle);

  EXPECT_EQ(preprocess().out, "shipped;");
  EXPECT_EQ(problem.description.identity, identity);
  EXPECT_NE(load({}).identity.at("kernel source"), identity.at("kernel source"));
}

// Stored runs resume only while these hold. A new entry would make them stale too.
TEST_F(T1Kernel, TheIdentityOfAnOrdinaryProblemNeverChanges) {
  folder.write("k.cl", "kernel void k(global float* x, global const float* y, int n) {}\n");
  const T1Text text{
      .specification = R"("CompilerOptions": ["-DA=1"], "ProblemSize": [64],)",
      .arguments =
          vector_of("float", R"("Size": 64, "AccessType": "WriteOnly")", "x") + ',' +
          vector_of("float", R"("Size": 64, "AccessType": "ReadOnly", "FillType": "Random")", "y") +
          R"(, {"Name": "n", "MemoryType": "Scalar", "Type": "int", "FillValue": "p"})",
      .references = R"({"TargetName": "x", "FillType": "Constant", "FillValue": 1,
                        "ValidationThreshold": 0.001})"};

  EXPECT_EQ(load(text).identity,
            (Identity{{"arguments", "f740f6dd-600a-54ae-945d-54c60d6e3999"},
                      {"compiler options", "8697c22c-4224-5d94-ba31-1b9c9264ea1a"},
                      {"input data", "59408bf7-d097-578d-8629-8faefc9dd108"},
                      {"kernel name", "a1e2a18d-3295-5d01-b2f6-f2b71f7cbf8b"},
                      {"kernel source", "ca0cf543-f54f-510d-8de6-1dc225e7e6ef"},
                      {"launch geometry", "28b6d5b9-3563-5aa7-a180-060c7956f968"},
                      {"reference", "4e459466-0839-5cea-b9ba-eac66c26f01f"},
                      {"sizes", "0a68eb57-c88a-5f34-9e9d-27f85e68af4f"},
                      {"tolerances", "0a403ce9-b246-5b64-b447-507401ac7d0c"}}));
}

TEST_F(T1Kernel, WindowsFilesInAnotherFolderAreTheSameProblem) {
  folder.write("k.cl", "#define A \\\n 1\nA\n");
  const Identity identity = load({}).identity;

  folder.write("windows/k.cl", "\xEF\xBB\xBF#define A \\\r\n 1\r\nA\r\n");
  const auto path = folder.write("windows/other.json", "\xEF\xBB\xBF" + T1Text().json() + "\r\n");

  EXPECT_EQ(load_file(path).identity, identity);
}

}  // namespace
}  // namespace portune::testing
