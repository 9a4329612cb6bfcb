#include <algorithm>
#include <cstring>
#include <numeric>

#include "portune/random.hpp"
#include "tests/core/t1_fixture.hpp"

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Lt;

class RecordingQueue final : public Queue {
 public:
  [[nodiscard]] Range part() const override { return {0, 1}; }
  [[nodiscard]] Range held(BufferId /*id*/) const override { return {0, 1}; }
  void launch(const Launch& launch) override { launches.push_back(launch); }
  void swap(BufferId /*first*/, BufferId /*second*/) override { ADD_FAILURE(); }
  void read(BufferId /*id*/, std::size_t /*offset*/, std::span<std::byte> /*to*/) override {
    ADD_FAILURE();
  }
  void write(BufferId /*id*/, std::size_t /*offset*/,
             std::span<const std::byte> /*from*/) override {
    ADD_FAILURE();
  }

  std::vector<Launch> launches;
};

template <class T>
std::vector<T> lanes_in(const std::vector<std::byte>& bytes) {
  std::vector<T> lanes(bytes.size() / sizeof(T));
  std::memcpy(lanes.data(), bytes.data(), bytes.size());
  return lanes;
}

template <class T>
std::vector<T> scalar_lanes(const Argument& argument) {
  return lanes_in<T>(std::get<ScalarArgument>(argument).bytes);
}

class T1 : public T1Fixture {
 protected:
  enum class Stage : std::uint8_t { initial, expected };

  template <class T>
  [[nodiscard]] std::vector<T> contents(BufferId id = 0, Stage stage = Stage::initial) const {
    std::vector<std::vector<std::byte>> memory;
    std::vector<HostBuffer> buffers;
    for (const Buffer& declared : problem.workload->declare().buffers) {
      buffers.emplace_back(memory.emplace_back(declared.length * size_of(declared.type)));
    }
    problem.workload->fill(buffers);
    if (stage == Stage::expected) {
      problem.workload->reference(buffers);
    }
    return lanes_in<T>(memory.at(id));
  }

  [[nodiscard]] Launch launch(const Values& values) const {
    RecordingQueue queue;
    problem.workload->run(with(values), {}, queue);
    EXPECT_EQ(queue.launches.size(), 1);
    return queue.launches.at(0);
  }

  [[nodiscard]] Buffer declared(BufferId id = 0) const {
    return problem.workload->declare().buffers.at(id);
  }

  /// The entries of the identity that an edit changes.
  std::vector<std::string> changes(const T1Text& before, const T1Text& after,
                                   const std::vector<std::string>& sizes_after = {}) {
    const Identity old = load(before).identity;
    std::vector<std::string> names;
    for (const auto& [name, digest] : load(after, sizes_after).identity) {
      if (old.at(name) != digest) {
        names.push_back(name);
      }
    }
    return names;
  }
};

T1Text replaced(T1Text text, std::string T1Text::*part, std::string_view from,
                std::string_view to) {
  (text.*part).replace((text.*part).find(from), from.size(), to);
  return text;
}

TEST_F(T1, TakesADefiningParameterAsAConstantAListAndABlockSize) {
  load({.parameters =
            R"j({"Name": "block_size_x", "Type": "int", "Values": [2, 4], "Defining": true})j",
        .geometry = R"j("ProblemSize": [64])j",
        .arguments = vector_of("int32", R"j("Size": "max(block_size_x) + block_size_x")j")},
       {"block_size_x=4"});

  EXPECT_EQ(problem.description.name, "problem[block_size_x=4]");
  EXPECT_EQ(problem.workload->declare().buffers.at(0).length, 8);
  EXPECT_THAT(problem.description.notes,
              ::testing::Not(::testing::Contains(::testing::HasSubstr("whole work-groups"))));
}

TEST_F(T1, CoercesValuesAndDefaultsToTheParametersType) {
  const auto& parameters = load({.parameters = R"(
    {"Name": "p", "Type": "uint", "Values": "[4 / 2, 4]", "Default": [4]},
    {"Name": "f", "Type": "float", "Values": [1, 2.5], "Default": 1},
    {"Name": "b", "Type": "bool", "Values": "[0, True]", "Default": true},
    {"Name": "s", "Type": "string", "Values": "['a b']"})"})
                               .space.parameters;

  EXPECT_EQ(parameters[0].values, (Values{2, 4}));
  EXPECT_EQ(parameters[0].default_value, Value(4));
  EXPECT_EQ(parameters[1].values, (Values{1.0, 2.5}));
  EXPECT_EQ(parameters[1].default_value, Value(1.0));
  EXPECT_EQ(parameters[2].values, (Values{false, true}));
  EXPECT_EQ(parameters[3].values, Values{"a b"});
  EXPECT_FALSE(parameters[3].default_value);
}

TEST_F(T1, NotesADefaultThatIsNotAmongTheValues) {
  const auto& description =
      load({.parameters = R"({"Name": "p", "Type": "int", "Values": "[2]", "Default": 7})"});

  EXPECT_FALSE(description.space.parameters[0].default_value);
  EXPECT_THAT(description.notes, Contains(HasSubstr("[0].Default: 7 is not among the values")));
}

TEST_F(T1, RefusesFaultyParameters) {
  const auto error = [&](std::string_view name, std::string_view type, std::string_view values) {
    return error_of({.parameters = fmt::format(R"({{"Name": "{}", "Type": "{}", "Values": {}}})",
                                               name, type, values)});
  };
  EXPECT_THAT(error("p", "int", "[1.5]"), HasSubstr("Values: '1.5' is not of type int"));
  EXPECT_THAT(error("p", "uint", "[-1]"), HasSubstr("'-1' is not of type uint"));
  EXPECT_THAT(error("p", "bool", "[2]"), HasSubstr("'2' is not of type bool"));
  EXPECT_THAT(error("p", "flaot", "[1]"), HasSubstr("did you mean 'float'?"));
  EXPECT_THAT(error("p", "int", "[]"), HasSubstr("the list is empty"));
  EXPECT_THAT(error("p 1", "int", "[1]"), HasSubstr("Name: 'p 1' is not an identifier"));
  EXPECT_THAT(error("p\\u0000", "int", "[1]"), HasSubstr("'p\\x00' is not an identifier"));
  for (const char* values : {R"(["a\nb"])", R"(["a\\"])", R"(["a\\ "])", R"(["/* a"])"}) {
    EXPECT_THAT(error("p", "string", values), HasSubstr("becomes a #define")) << values;
  }
}

TEST_F(T1, SizesReachEveryKindOfExpression) {
  const T1Text text{
      .top = R"("Sizes": [{"Name": "n", "Default": 8, "Presets": {"tiny": 4}},
                          {"Name": "m", "Default": 3}],)",
      .parameters = R"({"Name": "p", "Type": "int", "Values": "[1, n // 2]"})",
      .conditions = R"({"Expression": "p < n"})",
      .geometry = R"("ProblemSize": ["n * m"], "GridDivX": ["p"], "LocalSize": {"X": "p"})",
      .arguments = vector_of("int32", R"("Size": "n", "FillType": "Generator",
                                         "DataSource": "m * i")") +
                   R"(, {"Type": "int32", "MemoryType": "Scalar", "FillValue": "n + p"})"};

  const auto& description = load(text, {"tiny"});

  EXPECT_EQ(description.sizes, (std::map<std::string, std::int64_t>{{"n", 4}, {"m", 3}}));
  EXPECT_EQ(description.space.parameters[0].values, (Values{1, 2}));
  EXPECT_EQ(description.space.constants.at("n"), Value(4));
  EXPECT_THAT(contents<std::int32_t>(), ElementsAre(0, 3, 6, 9));
  EXPECT_EQ(launch({2}).groups, Extent{.x = 6});
  EXPECT_THAT(scalar_lanes<std::int32_t>(launch({2}).arguments[1]), ElementsAre(6));
  EXPECT_EQ(load(text, {"16x5"}).sizes.at("m"), 5);
  EXPECT_THROW(load(text, {"k=1"}), InputError);
}

TEST_F(T1, ReadsASpaceWhateverTheKernelSpecificationHolds) {
  const auto path = folder.write("space.json", R"({
    "benchmarkConfig": {"limit": 3, "nested": {}}, "KernelSpecification": 7, "Comment": "mine",
    "ConfigurationSpace": {"TuningParameters": [
      {"Name": "p", "Type": "int", "Values": "[limit]", "Note": "mine"}]}})");

  EXPECT_EQ(t1::read_space(path, {}).parameters.at(0).values, Values{3});
}

TEST_F(T1, NamesTheLineAndColumnOfFaultyJson) {
  EXPECT_THAT(error_in_file("{\n \"a\": 1,\n}"), HasSubstr("problem.json: line 3, column 1: "));
  EXPECT_THAT(error_in_file(""), HasSubstr("line 1, column 1: "));
  EXPECT_THAT(error_in_file("[1e999]"), HasSubstr("number overflow"));
  EXPECT_THAT(error_in_file("{\"a\": 1,\n\"a\": 2}"),
              HasSubstr("line 2, column 3: the key 'a' appears twice"));
  EXPECT_THAT(error_in_file("[]"), HasSubstr("expected an object, but found a JSON array"));
}

TEST_F(T1, RefusesFilesPastTheLimits) {
  EXPECT_THAT(error_in_file(std::string(100000, '[')), HasSubstr("limit of 32 levels"));
  EXPECT_THAT(error_in_file(std::string(9 << 20, ' ')), HasSubstr("limit of 8 MiB"));
  EXPECT_THAT(error_of({.arguments = vector_of("double16", R"("Size": "2**60")")}),
              HasSubstr("Arguments[0].Size: 1152921504606846976 is not between 1 and the limit"));
}

TEST_F(T1, NeverPassesOverAMisspeltKeyOrName) {
  EXPECT_THAT(error_in_file(R"({"ConfigurationSpace": {"Condtions": []}})"),
              HasSubstr("ConfigurationSpace.Condtions: unknown key; did you mean 'Conditions'?"));
  EXPECT_THAT(error_in_file(R"({"ConfigurationSpace": {"TuningParameters": [],
                                                       "constraints": ["1 < 0"]}})"),
              HasSubstr("did you mean 'Conditions'?"));
  EXPECT_THAT(error_of({.specification = R"("ReferenceArgument": [],)"}),
              HasSubstr("did you mean 'ReferenceArguments'?"));
  EXPECT_THAT(error_of({.top = R"("ReferenceArguments": [],)"}),
              HasSubstr("belongs in KernelSpecification"));
  EXPECT_THAT(error_of({.arguments = vector_of("float", R"("Size": 1)", "result"),
                        .references = R"({"TargetName": "reslut", "FillValue": 0})"}),
              HasSubstr("did you mean 'result'?"));
  EXPECT_THAT(error_of({.conditions = R"({"Expression": "q > 1"})"}),
              HasSubstr("problem.json: ConfigurationSpace.Conditions[0].Expression: "));
}

TEST_F(T1, CountsLanesOfVectorAndCustomTypes) {
  load({.arguments = vector_of("half8", R"("Size": 2)", "a") + ',' +
                     vector_of("double3", R"("Size": 2)", "b") + ',' +
                     vector_of("custom", R"("Size": 2, "TypeSize": 12)", "c")});

  EXPECT_EQ(declared(0).type, ElementType::float16);
  EXPECT_EQ(declared(0).length, 16);
  EXPECT_EQ(declared(1).length, 8);
  EXPECT_EQ(declared(2).type, ElementType::uint8);
  EXPECT_EQ(declared(2).length, 24);
  EXPECT_THAT(error_of({.arguments = vector_of("double", R"("Size": 2, "TypeSize": 4)")}),
              HasSubstr("a double takes 8 bytes, not 4"));
}

TEST_F(T1, PassesScalarsLocalMemoryAndSymbolsInOrder) {
  load({.specification = R"("SharedMemory": 100,)", .arguments = R"(
    {"MemoryType": "Scalar", "Type": "float2", "FillValue": "p / 8"},
    {"MemoryType": "Local", "Type": "double", "Size": "p + 1"},
    {"MemoryType": "Symbol", "Type": "float", "Size": 3})"});

  const std::vector<Argument> arguments = launch({4}).arguments;

  ASSERT_EQ(arguments.size(), 4);
  EXPECT_THAT(scalar_lanes<float>(arguments[0]), ElementsAre(0.5F, 0.5F));
  EXPECT_EQ(std::get<LocalArgument>(arguments[1]).bytes, 40);
  EXPECT_EQ(std::get<BufferArgument>(arguments[2]).buffer, 0);
  EXPECT_EQ(declared().access, Access::read_only);
  EXPECT_EQ(std::get<LocalArgument>(arguments[3]).bytes, 100);
}

TEST_F(T1, InCudaSymbolsAreNoParametersAndConstantMemoryIsBoth) {
  folder.write("k.cl", "__constant__ float table[3], weights[2];");
  const ProblemDescription& description = load(
      {.language = "CUDA", .specification = R"j("SharedMemory": "8 * (p - 2)",)j", .arguments = R"(
    {"Name": "table", "MemoryType": "Symbol", "Type": "float", "Size": 3},
    {"Name": "wieghts", "MemoryType": "Vector", "MemType": "Constant", "Type": "float", "Size": 2})"});

  EXPECT_THAT(launch({4}).symbols, ElementsAre(Symbol{"table", 0}, Symbol{"wieghts", 1}));
  EXPECT_THAT(launch({4}).arguments, ElementsAre(buffer(1), local(16)));
  EXPECT_THAT(launch({2}).arguments, ElementsAre(buffer(1), local(0)));
  EXPECT_THAT(description.notes, ElementsAre(HasSubstr("it has no variable 'wieghts'")));
}

TEST_F(T1, AKernelMayHaveASourceInEachLanguage) {
  const Identity alone = load({}).identity;
  folder.write("k.cu", "p");
  const ProblemDescription description = load({.specification = R"(
      "CompilerOptions": ["-cl-mad-enable"],
      "OtherLanguages": [{"Language": "CUDA", "KernelFile": "k.cu", "KernelTypeNames": ["int"]}],)"});

  EXPECT_THAT(description.languages, ElementsAre(Language::opencl, Language::cuda));
  EXPECT_EQ(description.space.parameters.at(0).binding, Binding::build) << "only CUDA's reads it";
  EXPECT_EQ(description.identity.at("kernel source"), alone.at("kernel source"));
  EXPECT_TRUE(description.identity.contains("CUDA kernel source"));
  EXPECT_EQ(launch({4}).kernel, "k");

  problem = t1::load(bundle, Language::cuda);
  const Program program = problem.workload->programs(with({4})).at(0);
  EXPECT_THAT(program.names, ElementsAre("k<int>"));
  EXPECT_THAT(program.options, IsEmpty());
  EXPECT_EQ(launch({4}).groups.x, 16) << "GlobalSize counts work-items, as in the first language";
}

TEST_F(T1, RefusesASecondLanguageThatIsUnclear) {
  const auto error_with = [&](std::string_view members) {
    return error_of({.specification = fmt::format(R"("OtherLanguages": [{{{}}}],)", members)});
  };

  EXPECT_THAT(error_with(R"("Language": "OpenCL")"),
              HasSubstr("OtherLanguages[0].Language: the OpenCL kernel has been given already"));
  EXPECT_THAT(error_with(R"("Language": "CUDA")"), HasSubstr("'KernelFile' is missing"));
  EXPECT_THAT(error_with(R"("Language": "CUDA", "LocalSize": {})"),
              HasSubstr("OtherLanguages[0].LocalSize: only Language, KernelFile"));
  load({});
  EXPECT_THROW(static_cast<void>(t1::load(bundle, Language::cuda)), InputError);
}

TEST_F(T1, AVectorsSizeSeesListsOfValuesAndTheProblemSize) {
  load({.geometry = R"("ProblemSize": [10, 20])",
        .arguments = vector_of("float", R"("Size": "max(p) + ProblemSize[1]")")});

  EXPECT_EQ(declared().length, 24);
}

TEST_F(T1, ConstantsKeepAllSixtyFourBits) {
  load({.arguments = vector_of("int64", R"("Size": 1, "FillValue": -9007199254740993)", "a") + ',' +
                     vector_of("uint64", R"("Size": 1, "FillValue": 18446744073709551615)", "b")});

  EXPECT_THAT(contents<std::int64_t>(0), ElementsAre(-9007199254740993));
  EXPECT_THAT(contents<std::uint64_t>(1), ElementsAre(18446744073709551615U));
}

TEST_F(T1, RefusesAValueThatDoesNotFitItsType) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"int8", "128"},
      {"uint32", "-1"},
      {"int32", "1.5"},
      {"bool", "2"},
      {"half", "1e5"},
      {"float", "1e39"},
      {"uint64", "18446744073709551616"}};
  for (const auto& [type, value] : cases) {
    EXPECT_THAT(error_of({.arguments = vector_of(type, R"("Size": 1, "FillValue": )" + value)}),
                AllOf(HasSubstr("[0].FillValue: "), HasSubstr("does not fit the type " + type)));
  }
}

TEST_F(T1, ChecksAGeneratorsEndsAtLoadingAndTheRestAtFilling) {
  const auto generator = [](std::string_view source) {
    return T1Text{.arguments = vector_of("uint8", fmt::format(R"("Size": 300, "DataSource": "{}",
                                                              "FillType": "Generator")",
                                                              source))};
  };
  EXPECT_THAT(error_of(generator("i")), HasSubstr("299 does not fit the type uint8 (at i = 299)"));

  load(generator("-1 if i == 7 else 0"));
  EXPECT_THROW(static_cast<void>(contents<std::uint8_t>()), InputError);
}

TEST_F(T1, RandomFillsFollowTheirSeedAndStayBelowTheLimit) {
  const std::string random = R"("Size": 20000, "FillType": "Random", "FillValue": 3)";
  load({.arguments = vector_of("double", random + R"(, "RandomSeed": 5)", "seeded") + ',' +
                     vector_of("int16", random, "first") + ',' +
                     vector_of("int16", random, "second") + ',' +
                     vector_of("half", random, "narrow") + ',' +
                     vector_of("double", R"("Size": 20000)", "copy"),
        .references = R"({"TargetName": "copy", "FillType": "Random", "FillValue": 3,
                          "RandomSeed": 5})"});

  EXPECT_EQ(contents<double>(0)[9], 3 * random_unit(5, 9));
  EXPECT_EQ(contents<double>(4, Stage::expected), contents<double>(0));
  EXPECT_THAT(contents<std::int16_t>(1), AllOf(Each(AllOf(Ge(0), Lt(3))), Contains(2)));
  EXPECT_NE(contents<std::int16_t>(1), contents<std::int16_t>(2));
  EXPECT_TRUE(std::ranges::all_of(contents<Half>(3), [](Half lane) { return lane < Half{3}; }));
}

TEST_F(T1, ARandomFillStartsAtItsMinimum) {
  const auto from = [](const std::string& type, const std::string& minimum) {
    return vector_of(
        type, R"("Size": 2000, "FillType": "Random", "FillValue": 3, "FillMinimum": )" + minimum);
  };
  const Identity signed_data = load({.arguments = from("int8", "-128")}).identity;
  EXPECT_THAT(contents<std::int8_t>(), AllOf(Each(Lt(3)), Contains(-128), Contains(2)));
  load({.arguments = from("double", "-1")});
  EXPECT_THAT(contents<double>(),
              AllOf(Each(AllOf(Ge(-1), Lt(3))), Contains(Lt(-0.9)), Contains(Ge(2.9))));

  const Identity from_zero = load({.arguments = from("int8", "0")}).identity;
  EXPECT_NE(from_zero, signed_data);
  EXPECT_EQ(from_zero, load({.arguments = from("int8", "null")}).identity);
  EXPECT_THAT(error_of({.arguments = from("uint8", "-1")}), HasSubstr("-1 does not fit the type"));
  EXPECT_THAT(error_of({.arguments = from("float", "3")}), HasSubstr("must be above 3"));
}

TEST_F(T1, RawDataTravelsInTheBundleUnchanged) {
  const std::string raw = R"("FillType": "BinaryRaw", "DataSource": "data.bin")";
  const auto path = folder.write("data.bin", std::string("\r\n\0\1", 4));
  EXPECT_THAT(error_of({.arguments = vector_of("uint8", raw + R"(, "Size": 5)")}),
              HasSubstr("'data.bin' holds 4 bytes, but 5 elements of uint8 take 5"));
  EXPECT_THAT(error_of({.arguments = vector_of("double", raw)}), HasSubstr("holds 4 bytes"));

  const Identity first = load({.arguments = vector_of("uint8", raw)}).identity;
  std::filesystem::remove(path);
  problem = t1::load(bundle);

  EXPECT_THAT(contents<std::uint8_t>(), ElementsAre(13, 10, 0, 1));
  folder.write("data.bin", "abcd");
  EXPECT_NE(load({.arguments = vector_of("uint8", raw)}).identity.at("input data"),
            first.at("input data"));
}

TEST_F(T1, RefusesUnsupportedFillsByName) {
  EXPECT_THAT(error_of({.arguments = vector_of("float", R"("Size": 1, "FillType": "Script")")}),
              HasSubstr("Script is not supported"));
}

TEST_F(T1, PrefersProblemSizeAndRoundsUp) {
  load({.geometry = R"("ProblemSize": [100, 7], "GridDivX": ["p", "3"], "GridDivY": [2],
                       "GlobalSize": {"X": "nonsense"}, "LocalSize": {"X": "p"})"});

  EXPECT_EQ(launch({4}).groups, (Extent{9, 4, 1}));
  EXPECT_EQ(launch({4}).group_size, (Extent{4, 1, 1}));
}

TEST_F(T1, FallsBackOnBlockSizesWhenLocalSizeIsUnusable) {
  const auto& description =
      load({.parameters = R"({"Name": "block_size_y", "Type": "int", "Values": "[8]"})",
            .geometry = R"("ProblemSize": [3, 20], "LocalSize": {"X": "absent"})"});

  EXPECT_EQ(launch({8}).group_size, (Extent{256, 8, 1}));
  EXPECT_EQ(launch({8}).groups, (Extent{3, 3, 1}));
  EXPECT_THAT(description.notes, Contains(HasSubstr("LocalSize.X")));
  EXPECT_THAT(description.notes, Contains(HasSubstr("counts whole work-groups")));
}

TEST_F(T1, GlobalSizeCountsWorkItemsOrGroups) {
  const std::string sizes = R"("GlobalSize": {"X": 10, "Z": "p"}, "LocalSize": {"X": "p"})";
  load({.geometry = sizes});
  EXPECT_EQ(launch({4}).groups, (Extent{3, 1, 4}));

  load({.specification = R"("GlobalSizeType": "CUDA",)", .geometry = sizes});
  EXPECT_EQ(launch({4}).groups, (Extent{10, 1, 4}));

  EXPECT_EQ(load({.language = "CUDA", .geometry = sizes}).languages, std::vector{Language::cuda});
  EXPECT_EQ(launch({4}).groups, (Extent{10, 1, 4}));
}

TEST_F(T1, AFaultyLaunchSizeConcernsOnlyItsConfiguration) {
  load({.geometry = R"j("GlobalSize": {"X": "1 // (p - 2)"}, "LocalSize": {"X": 1})j"});

  EXPECT_THROW(static_cast<void>(launch({2})), InputError);
  EXPECT_EQ(launch({4}).groups.x, 0);
}

TEST_F(T1, SubstitutesWholeParameterNamesInTheKernelsName) {
  load({.language = "CUDA", .kernel_name = "pack_p<p>"});

  EXPECT_EQ(launch({4}).kernel, "pack_p<4>");
}

TEST_F(T1, MapsKttValidationMethods) {
  const auto check = [&](std::string_view method) {
    load({.arguments = vector_of("float", R"("Size": 1)"),
          .references = fmt::format(R"({{"TargetName": "v", "FillValue": 1,
            "ValidationMethod": "{}", "ValidationThreshold": 0.5}})",
                                    method)});
    const Check read = declared().check;
    return std::tuple(read.comparison, read.tolerance.absolute, read.tolerance.relative);
  };
  EXPECT_EQ(check("SideBySideComparison"), std::tuple(Comparison::element_wise, 0.5, std::nullopt));
  EXPECT_EQ(check("SideBySideRelativeComparison"), std::tuple(Comparison::element_wise, 1e-4, 0.5));
  EXPECT_EQ(check("AbsoluteDifference"),
            std::tuple(Comparison::total_difference, 0.5, std::nullopt));
}

TEST_F(T1, AnOutputWithoutAReferenceIsHeldToTheDefaultConfiguration) {
  const auto& description = load(
      {.arguments = vector_of("float4", R"("Size": 8, "Comparison": "Sorted",
              "Tolerance": {"Relative": 0.25}, "CheckedRange": {"Begin": 1, "End": "p * p"})") +
                    ',' + vector_of("float", R"("Size": 1, "Comparison": "Ignore")", "scratch")});

  EXPECT_THAT(description.outputs_without_reference, ElementsAre("v"));
  EXPECT_EQ(declared().access, Access::read_write);
  EXPECT_EQ(declared().check.expected, Expected::default_configuration);
  EXPECT_EQ(declared().check.comparison, Comparison::sorted);
  EXPECT_EQ(declared().check.tolerance.relative, 0.25);
  EXPECT_EQ(problem.workload->checked_range(with({2}), 0), (Range{4, 16}));
  EXPECT_THROW(static_cast<void>(problem.workload->checked_range(with({4}), 0)), InputError);
  EXPECT_FALSE(problem.workload->checked_range(with({2}), 1));
}

TEST_F(T1, ATotalSurvivesTypesTooNarrowForIt) {
  const auto total = [](std::string_view type, std::string_view sum) {
    return T1Text{.arguments = vector_of(type, R"("Size": 4, "FillValue": 9, "Comparison": "Sum")"),
                  .references = fmt::format(R"({{"TargetName": "v", "Total": {}}})", sum)};
  };
  load(total("int8", "-300"));
  EXPECT_THAT(contents<std::int8_t>(0, Stage::expected), ElementsAre(-128, -128, -44, 0));

  load(total("float", "16777217"));
  const std::vector<float> lanes = contents<float>(0, Stage::expected);
  EXPECT_EQ(std::accumulate(lanes.begin(), lanes.end(), 0.0), 16777217.0);

  EXPECT_THAT(error_of(total("int8", "600")), HasSubstr("cannot add up to 600"));
}

TEST_F(T1, RefusesChecksThatCannotApply) {
  const std::string reference = R"({"TargetName": "v", "FillValue": 1, "Comparison": "Sum"})";
  const auto error = [&](const std::string& members, const std::string& references) {
    return error_of(
        {.arguments = vector_of("float", R"("Size": 4)" + members), .references = references});
  };
  EXPECT_THAT(error(R"(, "AccessType": "ReadOnly")", reference),
              HasSubstr("not a writable Vector"));
  EXPECT_THAT(error(R"(, "Comparison": "Sum")", reference), HasSubstr("already given at"));
  EXPECT_THAT(error("", reference + ',' + reference), HasSubstr("already has a reference"));
  EXPECT_THAT(error("", R"({"TargetName": "v", "Total": 1})"), HasSubstr("needs the Comparison"));
  EXPECT_THAT(error("", R"({"TargetName": "v"})"), HasSubstr("'FillType' is missing"));
  EXPECT_THAT(error(R"(, "CheckedRange": {"End": 5})", ""), HasSubstr("not within the 4 elements"));
  EXPECT_THAT(error(R"(, "Tolerance": {"Absolute": -1})", ""), HasSubstr("not negative"));
}

TEST_F(T1, TurnsSearchAndBudgetIntoHints) {
  const SearchHints hints = load({.top = R"("Search": {"Name": "random_sample"}, "Budget": [
    {"Type": "ConfigurationCount", "BudgetValue": 10},
    {"Type": "ConfigurationCount", "BudgetValue": 20},
    {"Type": "TuningDuration", "BudgetValue": 1.5},
    {"Type": "ConfigurationFraction", "BudgetValue": 0.25}],)"})
                                .hints;
  EXPECT_EQ(std::tie(hints.strategy, hints.budget, hints.budget_fraction, hints.time_limit_s),
            std::tuple("random", 10U, 0.25, 1.5));
}

TEST_F(T1, TranslatesOtherTunersNamesForSearches) {
  const auto search = [&](const std::string& name) {
    return load({.top = R"("Search": {"Name": ")" + name + R"("},)"});
  };
  EXPECT_EQ(search("Deterministic").hints.strategy, "exhaustive");
  EXPECT_EQ(search("MCMC").hints.strategy, "annealing");
  EXPECT_EQ(search("simulated_annealing").hints.strategy, "annealing");
  EXPECT_EQ(search("genetic_algorithm").hints.strategy, "genetic");
  EXPECT_EQ(search("firefly_algorithm").hints.strategy, "firefly");
  EXPECT_EQ(search("bayes_opt").hints.strategy, "bayes-gp");

  EXPECT_FALSE(search("ProfileBased").hints.strategy);
  EXPECT_THAT(search("ProfileBased").notes, Contains(HasSubstr("no search 'ProfileBased'")));
  EXPECT_THAT(search("bayes_op").notes, Contains(HasSubstr("'bayes_opt'")));
}

T1Text problem_with_everything() {
  return {.top = R"("Sizes": [{"Name": "n", "Default": 8}], "BenchmarkConfig": {"c": 1},)",
          .specification = R"("CompilerOptions": ["-DA -DB"],)",
          .geometry = R"("GlobalSize": {"X": "64 * p"}, "LocalSize": {"X": "p + c"})",
          .arguments = vector_of("float", R"("Size": 8, "FillValue": 1)") +
                       R"(, {"MemoryType": "Scalar", "Type": "int32", "FillValue": 5})",
          .references = R"({"TargetName": "v", "FillValue": 2, "ValidationThreshold": 0.1})"};
}

TEST_F(T1, IdentityNamesWhatChanged) {
  const T1Text base = problem_with_everything();
  const auto edit = [&](auto... how) { return changes(base, replaced(base, how...)); };

  EXPECT_THAT(edit(&T1Text::specification, "-DB", "-DC"), ElementsAre("compiler options"));
  EXPECT_THAT(edit(&T1Text::kernel_name, "k", "other"), ElementsAre("kernel name"));
  EXPECT_THAT(edit(&T1Text::geometry, "64", "32"), ElementsAre("launch geometry"));
  EXPECT_THAT(edit(&T1Text::top, R"("c": 1)", R"("c": 2)"), ElementsAre("launch geometry"));
  EXPECT_THAT(edit(&T1Text::arguments, ": 1", ": 3"), ElementsAre("input data"));
  EXPECT_THAT(edit(&T1Text::arguments, ": 5", ": 6"), ElementsAre("arguments"));
  EXPECT_THAT(edit(&T1Text::arguments, ": 8", ": 9"), ElementsAre("arguments"));
  EXPECT_THAT(edit(&T1Text::references, ": 2", ": 3"), ElementsAre("reference"));
  EXPECT_THAT(edit(&T1Text::references, "0.1", "0.2"), ElementsAre("tolerances"));
  EXPECT_THAT(changes(base, base, {"n=9"}), ElementsAre("sizes"));
}

TEST_F(T1, IdentityIgnoresSpellingAndListsOfValues) {
  const T1Text base = problem_with_everything();
  const auto edit = [&](auto... how) { return changes(base, replaced(base, how...)); };

  EXPECT_THAT(edit(&T1Text::parameters, "[2, 4]", "[1, 2, 4, 8]"), IsEmpty());
  EXPECT_THAT(edit(&T1Text::specification, "-DA -DB", R"(-DA", "", "-DB)"), IsEmpty());
  EXPECT_THAT(edit(&T1Text::geometry, "64 * p", "64*p"), IsEmpty());
  EXPECT_THAT(edit(&T1Text::arguments, ": 8", R"(: "2 * 4")"), IsEmpty());
  EXPECT_THAT(edit(&T1Text::arguments, ": 1", ": 1.0"), IsEmpty());
}

}  // namespace
}  // namespace portune::testing
