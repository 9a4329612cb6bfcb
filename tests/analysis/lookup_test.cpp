#include <gmock/gmock.h>

#include "analysis/history.hpp"
#include "analysis/lookup/build_texts.hpp"
#include "analysis/lookup/table.hpp"
#include "analysis/lookup/translation.hpp"
#include "analysis/standings.hpp"
#include "core/expression/expression.hpp"
#include "core/results/imported.hpp"
#include "core/support/dice.hpp"
#include "tests/support/sample_run.hpp"
#include "tests/support/sized_run.hpp"

namespace portune::analysis::lookup {
namespace {

using testing::cpu_named;
using ::testing::ElementsAre;
using testing::gpu_named;
using ::testing::HasSubstr;
using testing::SizedRun;

struct Asked {
  const char* device = "H100";
  const char* backend = nullptr;
  int compute_units = 0;
};

Table only_table(SizedRun& run, const Selection& selection = {}) {
  return table_of(evidence_in(testing::run_of(run.records()), selection).at(0));
}

/// The first parameter's value, and how it was matched.
std::string answer_of(const Table& table, const Asked& asked, const Shape& sizes) {
  constexpr std::array devices = {"tuned", "similar", "family", "other"};
  constexpr std::array shapes = {"tuned", "nearest", "unchecked", "predicted", "guessed"};
  const portune_rule_table rule = table.rule();
  portune_answer answer{};
  const int found = portune_rule_choose(&rule, asked.device, asked.backend, asked.compute_units,
                                        sizes.data(), &answer);
  return found < 0
             ? "none"
             : portune::to_text(table.configurations.at(static_cast<std::size_t>(found)).at(0)) +
                   ' ' + devices.at(static_cast<std::size_t>(answer.device_match)) + ' ' +
                   shapes.at(static_cast<std::size_t>(answer.size_match));
}

SizedRun tiled_run(std::vector<std::string> conditions = {}) {
  return SizedRun({{"n"}, {.parameters = {{"tile"}}, .conditions = std::move(conditions)}});
}

std::pair<Values, testing::TimeOrFailure> tile(std::int64_t size, testing::TimeOrFailure verdict) {
  return {{size}, verdict};
}

TEST(Lookup, TakesTheNearestSizeByRatio) {
  SizedRun run = tiled_run();
  run.tune(gpu_named("H100"), {100}, {tile(8, 1.0), tile(64, 2.0)});
  run.tune(gpu_named("H100"), {10000}, {tile(8, 2.0), tile(64, 1.0)});
  const Table table = only_table(run);
  EXPECT_EQ(answer_of(table, {}, {100}), "8 tuned tuned");
  EXPECT_EQ(answer_of(table, {}, {900}), "8 tuned nearest");
  EXPECT_EQ(answer_of(table, {}, {1100}), "64 tuned nearest");
  EXPECT_EQ(answer_of(table, {}, {0}), "8 tuned nearest");
  EXPECT_EQ(answer_of(table, {}, {INT64_MAX}), "64 tuned nearest");
}

TEST(Lookup, GoesDownTheRankingThenToOtherSizesAndDevicesUntilTheConditionsHold) {
  SizedRun run = tiled_run({"n % tile == 0"});
  run.tune(gpu_named("H100"), {1024}, {tile(64, 1.0), tile(16, 2.0), tile(8, 3.0)});
  run.tune(gpu_named("H100"), {60}, {tile(3, 1.0)});
  run.tune(gpu_named("MI250X"), {1000}, {tile(5, 1.0)});
  const Table table = only_table(run);
  EXPECT_EQ(answer_of(table, {}, {1088}), "64 tuned nearest");
  EXPECT_EQ(answer_of(table, {}, {1040}), "16 tuned nearest");
  EXPECT_EQ(answer_of(table, {}, {1023}), "3 tuned nearest");
  EXPECT_EQ(answer_of(table, {}, {1025}), "5 other nearest");
  EXPECT_EQ(answer_of(table, {}, {1021}), "none");
}

TEST(Lookup, GivesWhatWasWrongElsewhereOnlyWhereItWasFoundRight) {
  SizedRun run = tiled_run();
  run.tune(gpu_named("H100"), {1024}, {tile(64, 1.0), tile(16, 2.0)});
  run.tune(cpu_named("EPYC", 4), {10},
           {tile(64, Status::wrong_result), tile(64, 0.1), tile(1, 1.0)});
  const Table table = only_table(run);
  EXPECT_EQ(answer_of(table, {}, {1024}), "64 tuned tuned");
  EXPECT_EQ(answer_of(table, {}, {1025}), "16 tuned nearest");
  EXPECT_EQ(answer_of(table, {"NVIDIA H100 PCIe"}, {1024}), "16 similar tuned");
  EXPECT_EQ(answer_of(table, {"EPYC"}, {10}), "1 tuned tuned");
}

TEST(Lookup, BlamesASizeAtWhichNothingRanAndNotTheConfigurations) {
  SizedRun run = tiled_run();
  run.tune(gpu_named("H100"), {100}, {tile(64, 1.0), tile(16, 2.0), tile(8, 3.0)});
  run.tune(gpu_named("H100"), {1000}, {tile(64, Status::timeout), tile(16, 2.0)});
  run.tune(gpu_named("H100"), {1000000}, {tile(16, Status::invalid), tile(8, Status::invalid)});
  run.tune(gpu_named("Old"), {100}, {tile(64, Status::invalid), tile(16, Status::invalid)});
  const Table table = only_table(run);
  EXPECT_EQ(answer_of(table, {}, {101}), "16 tuned nearest");
  EXPECT_EQ(answer_of(table, {}, {1000000}), "none");
  EXPECT_EQ(answer_of(table, {"Old"}, {1000}), "8 other nearest");
}

TEST(Lookup, ForgetsTheSizesOfAnEarlierKernel) {
  SizedRun run = tiled_run();
  run.tune(gpu_named("H100"), {100}, {tile(8, 1.0), tile(64, Status::wrong_result)}, "old");
  run.tune(gpu_named("H100"), {10000}, {tile(64, 1.0)}, "new");
  EXPECT_EQ(answer_of(only_table(run), {}, {100}), "64 tuned nearest");
}

TEST(Lookup, RemembersWhatWasWrongInAnEarlierVersionUnlessEverythingWas) {
  const auto answer_after = [](testing::TimeOrFailure second) {
    SizedRun run = tiled_run();
    run.tune(gpu_named("H100"), {100}, {tile(64, Status::wrong_result), tile(8, second)}, "other");
    std::get<ProblemRecord>(run.records().front()).identity = {
        {"workload library", "first"}, {"sizes", "n=100"}, {"measuring method", "other"}};
    run.tune(gpu_named("H100"), {100}, {tile(64, 1.0), tile(8, 2.0)});
    return answer_of(only_table(run), {}, {200});
  };
  EXPECT_EQ(answer_after(2.0), "8 tuned nearest");
  EXPECT_EQ(answer_after(Status::wrong_result), "64 tuned nearest");
}

TEST(Lookup, FollowsTheGoalOfTheRun) {
  SizedRun run = tiled_run();
  run.tune(gpu_named("H100"), {100}, {tile(8, 1.0), tile(16, 2.0), tile(32, 3.0)});
  for (double joules = 9; Record & record : run.records()) {
    if (auto* result = std::get_if<ResultRecord>(&record)) {
      result->measurement.counters = {{"energy_j", "J", "nvml", --joules}};
    }
  }
  run.records().emplace_back(GoalRecord{0, "energy_j", {"time_ms<=2.5"}});
  EXPECT_EQ(answer_of(only_table(run), {}, {200}), "16 tuned nearest");
}

TEST(Lookup, TellsClassesOfOneModelApart) {
  SizedRun run = tiled_run();
  run.tune(gpu_named("NVIDIA H100 80GB HBM3", "cuda"), {1}, {tile(1, 1.0)});
  run.tune(gpu_named("NVIDIA H100 80GB HBM3"), {1}, {tile(2, 1.0)});
  run.tune(cpu_named("Xeon(R) 8480", 16), {1}, {tile(16, 1.0)});
  run.tune(cpu_named("Xeon(R) 8480", 4), {1}, {tile(4, 1.0)});
  const Table table = only_table(run);
  EXPECT_EQ(answer_of(table, {"NVIDIA H100 80GB HBM3", "CUDA", 132}, {1}), "1 tuned tuned");
  EXPECT_EQ(answer_of(table, {"nvidia-h100-80gb-hbm3 (cuda) "}, {1}), "1 tuned tuned");
  EXPECT_EQ(answer_of(table, {"NVIDIA H100 80GB HBM3"}, {1}), "2 similar tuned");
  EXPECT_EQ(answer_of(table, {"NVIDIA H100 PCIe", "cuda"}, {1}), "1 similar tuned");
  EXPECT_EQ(answer_of(table, {"Xeon(R) 8480", nullptr, 4}, {1}), "4 tuned tuned");
  EXPECT_EQ(answer_of(table, {"Xeon(R) 8480", nullptr, 6}, {1}), "4 similar tuned");
  EXPECT_EQ(answer_of(table, {"Xeon(R) 8480"}, {1}), "16 similar tuned");
  EXPECT_EQ(answer_of(table, {"NVIDIA A100 80GB HBM3"}, {1}), "1 family tuned");
}

TEST(Lookup, KnowsAChipUnderItsFullName) {
  SizedRun run = tiled_run();
  for (std::int64_t size = 0; const char* name : {"A100", "RTX_2080", "RTX_2080_Ti", "RTX_Titan"}) {
    run.tune(gpu_named(name), {1}, {tile(++size, 1.0)});
  }
  const Table table = only_table(run);
  EXPECT_EQ(answer_of(table, {"NVIDIA A100-PCIE-40GB"}, {1}), "1 similar tuned");
  EXPECT_EQ(answer_of(table, {"NVIDIA GeForce RTX 2080"}, {1}), "2 similar tuned");
  EXPECT_EQ(answer_of(table, {"NVIDIA GeForce RTX 2080 Ti"}, {1}), "3 similar tuned");
  EXPECT_EQ(answer_of(table, {"NVIDIA TITAN RTX"}, {1}), "4 similar tuned");
  EXPECT_THAT(answer_of(table, {"NVIDIA RTX A1000"}, {1}), HasSubstr("family"));
  EXPECT_THAT(answer_of(table, {"Intel Xeon 2080"}, {1}), HasSubstr("other"));
  EXPECT_THAT(answer_of(table, {nullptr}, {1}), HasSubstr("other"));
}

TEST(Lookup, ReadsTheFamilyFromAName) {
  const std::vector<std::pair<int, std::vector<const char*>>> names = {
      {portune_rule_cpu,
       {"pthread-skylake-avx512-Intel(R) Xeon(R) Platinum 8480C", "Intel(R) Core(TM) i7-6700K",
        "AMD Ryzen 7 7840U w/ Radeon 780M Graphics", "AMD EPYC 9454 48-Core Processor"}},
      {portune_rule_nvidia_gpu, {"Tesla V100-SXM2-16GB", "A10G", "L40S", "GH200", "GTX-680"}},
      {portune_rule_amd_gpu, {"gfx90a:sramecc+:xnack-", "MI300A", "W7800", "AMD Radeon Graphics"}},
      {portune_rule_intel_gpu, {"Intel(R) Arc(TM) A770 Graphics", "Data Center GPU Max 1550"}},
      {portune_rule_other_gpu, {"Apple M2 Max", "Mali-G78"}},
      {portune_rule_no_family, {"", "Alveo U250", "Arcade", "\xff\xfe"}}};
  for (const auto& [family, members] : names) {
    for (const char* name : members) {
      EXPECT_EQ(portune_rule_family_of(name), family) << name;
    }
  }
}

TEST(Lookup, GivesAnUnknownDeviceWhatSuitsItsKindAndRunsOnItsKin) {
  SizedRun run = tiled_run();
  run.tune(gpu_named("NVIDIA A100"), {1},
           {tile(1, 1.0), tile(2, 1.1), tile(3, 9.0), tile(4, 1.6), tile(5, 9.0)});
  run.tune(gpu_named("NVIDIA A40"), {1},
           {tile(1, 3.0), tile(2, 1.1), tile(3, 1.0), tile(4, 1.6), tile(5, 9.0)});
  run.tune(gpu_named("Radeon VII"), {1},
           {tile(1, 1.2), tile(2, Status::invalid), tile(3, 1.0), tile(4, 1.1)});
  run.tune(cpu_named("EPYC", 4), {1},
           {tile(1, 2.0), tile(2, 2.0), tile(3, 2.0), tile(4, 2.0), tile(5, 1.0)});
  const Table table = only_table(run);
  EXPECT_EQ(answer_of(table, {"NVIDIA B200"}, {1}), "2 family tuned");
  EXPECT_EQ(answer_of(table, {"gfx942"}, {1}), "4 family tuned");
  EXPECT_EQ(answer_of(table, {"Xeon"}, {1}), "5 family tuned");
  EXPECT_EQ(answer_of(table, {"Something"}, {2}), "4 other nearest");
}

TEST(Lookup, PrefersOneDevicesWinnerToWhatWasMiddlingOnSeveral) {
  SizedRun run = tiled_run();
  for (std::int64_t own = 10; const char* name : {"NVIDIA A100", "NVIDIA A40", "NVIDIA L4"}) {
    run.tune(gpu_named(name), {1}, {tile(own++, 1.0), tile(1, 2.5), tile(2, 9.0), tile(3, 9.0)});
  }
  EXPECT_EQ(answer_of(only_table(run), {"NVIDIA B200"}, {1}), "10 family tuned");
}

TEST(Lookup, HeedsTheFailuresOfADeviceThatIsLeftOut) {
  SizedRun run = tiled_run();
  run.tune(gpu_named("NVIDIA A40"), {1}, {tile(1, Status::invalid), tile(3, 1.0)});
  run.tune(gpu_named("NVIDIA A100"), {2}, {tile(1, 1.0), tile(2, 2.0)});
  EXPECT_EQ(answer_of(only_table(run, {.device = "A100"}), {"NVIDIA A40"}, {2}), "2 family tuned");
  EXPECT_EQ(answer_of(only_table(run, {.device = "A40"}), {"NVIDIA A40"}, {1}), "3 tuned tuned");
}

TEST(Lookup, TakesImportedTablesOfOneKernelForItsSizes) {
  std::vector<Record> records{DeviceRecord{{.model = "H100", .backend = imported}}};
  for (const std::uint32_t id : {0U, 1U}) {
    records.emplace_back(ProblemRecord{
        id == 0 ? "add" : "add#2", {{imported, "add"}}, {"tile"}, {{"n", 10 + 990 * id}}});
    records.emplace_back(SessionRecord{.problem = id, .devices = {0}});
    records.emplace_back(ResultRecord{
        .session = id, .configuration = {std::int64_t{id}}, .measurement = {.time_ms = 1}});
  }
  const std::vector<Evidence> all = evidence_in(testing::run_of(records));
  ASSERT_EQ(all.size(), 1);
  const Table table = table_of(all[0]);
  EXPECT_EQ(table.subject.name, "add");
  EXPECT_EQ(answer_of(table, {}, {10}), "0 tuned tuned");
  EXPECT_EQ(answer_of(table, {}, {900}), "1 tuned unchecked");
}

TEST(Lookup, AnswersOnlyAtTunedSizesUnderAConditionThatItCannotCheck) {
  SizedRun run = tiled_run({"tile <= math.log2(n)"});
  run.tune(gpu_named("H100"), {1024}, {tile(8, 1.0)});
  const Table table = only_table(run);
  EXPECT_EQ(answer_of(table, {"Something"}, {1024}), "8 other tuned");
  EXPECT_EQ(answer_of(table, {}, {100}), "none");
  EXPECT_THAT(table.notes, ElementsAre(HasSubstr("\"tile <= math.log2(n)\" cannot be checked")));
}

TEST(Lookup, ReadsConditionsValuesAndOptionsFromAStoredT1File) {
  SizedRun run = tiled_run();
  run.tune(gpu_named("H100"), {64}, {tile(32, 1.0), tile(16, 2.0), tile(8, 3.0), tile(1, 4.0)});
  std::get<SessionRecord>(run.records().at(2)).files = {
      {"in/blur.cl", "#ifndef kernel_tuner\n#define tile 4\n#endif\n"},
      {"in/blur.cu", ""},
      {"in/blur.json", R"({
        "Sizes": [{"Name": "n", "Default": 32}], "BenchmarkConfig": {"most": 16},
        "ConfigurationSpace": {
          "TuningParameters": [{"Name": "tile", "Type": "int",
                                "Values": "[d for d in range(1, 33) if n % d == 0]"}],
          "Conditions": [{"Expression": "tile <= most"}]},
        "KernelSpecification": {
          "Language": "OpenCL", "KernelName": "blur", "KernelFile": "blur.cl",
          "CompilerOptions": ["-cl-mad-enable"],
          "OtherLanguages": [{"Language": "CUDA", "KernelFile": "blur.cu"}]}})"}};
  const Table table = only_table(run);
  EXPECT_EQ(answer_of(table, {}, {64}), "16 tuned tuned");
  EXPECT_EQ(answer_of(table, {}, {72}), "8 tuned nearest");
  EXPECT_THAT(table.builds.at(0).options,
              ElementsAre(::testing::StrEq("-Dtile=16 -cl-mad-enable -Dkernel_tuner=1"),
                          ::testing::StrEq("-Dtile=16")));
}

TEST(Lookup, DefinesOnlyBuildParametersAndOnlyWhereTheyStayOneDefinition) {
  const Subject subject{.space = {{{"on"},
                                   {"type"},
                                   {"quote"},
                                   {"lines"},
                                   {"a -w"},
                                   {.name = "late", .binding = Binding::launch}}}};
  std::set<std::string> notes;
  const BuildTexts texts = build_texts(
      subject, {true, "unsigned int", "x\" -w \"", "1\n#error", 1.5, std::int64_t{4}}, notes);
  EXPECT_EQ(texts.options[0], "-Don=1 -Dtype=\"unsigned int\"");
  EXPECT_EQ(texts.defines, "#define on 1\n#define type unsigned int\n#define quote x\" -w \"\n");
  EXPECT_THAT(notes, ElementsAre(HasSubstr("'a -w'"), HasSubstr("'lines'"), HasSubstr("'quote'")));
}

/// What a look-up may give on one class of a random run, worked out from its rows.
std::set<Values> harmless_configurations(const Run& run, ClassId device_class) {
  std::set<Values> valid;
  std::set<Values> barred;
  for (ProblemId problem = 0; problem < run.problems().size(); ++problem) {
    for (const Standing& standing : standings(run, problem)) {
      const bool is_same_model =
          run.classes()[standing.device_class].model == run.classes()[device_class].model;
      for (const Row row : current_rows(run, problem, standing.device_class)) {
        if (run.status(row) == Status::ok) {
          valid.insert(run.configuration(row));
        } else if (run.status(row) == Status::wrong_result || (is_same_model && standing.winner)) {
          barred.insert(run.configuration(row));
        }
      }
    }
  }
  std::erase_if(valid, [&](const Values& values) { return barred.contains(values); });
  return valid;
}

TEST(Lookup, KeepsItsPromisesOnRandomRuns) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const portune::Run run = testing::run_of(testing::random_sized_run(seed).records());
    const Table table = table_of(evidence_in(run).at(0));
    const portune_rule_table rule = table.rule();
    const auto choose = [&](ClassId id, const Shape& sizes) {
      const DeviceClass& device = run.classes()[id];
      const int found =
          portune_rule_choose(&rule, device.model.c_str(), "opencl",
                              static_cast<int>(device.compute_units), sizes.data(), nullptr);
      return found < 0 ? Values() : table.configurations.at(static_cast<std::size_t>(found));
    };
    for (ProblemId problem = 0; problem < run.problems().size(); ++problem) {
      const auto& sizes = run.problems()[problem].sizes;
      for (const Standing& standing : standings(run, problem)) {
        if (standing.winner) {
          EXPECT_EQ(choose(standing.device_class, {sizes.at("rows"), sizes.at("columns")}),
                    run.configuration(standing.winner->row));
        }
      }
    }
    Dice dice(seed);
    for (ClassId id = 0; id < run.classes().size(); ++id) {
      const std::set<Values> harmless = harmless_configurations(run, id);
      for (int i = 0; i < 100; ++i) {
        // An odd number of rows was never tuned.
        const Shape sizes{static_cast<std::int64_t>(dice.below(50) * 2 + 1),
                          static_cast<std::int64_t>(dice.below(1000) + 1)};
        if (const Values chosen = choose(id, sizes); !chosen.empty()) {
          ASSERT_TRUE(harmless.contains(chosen)) << "seed " << seed;
          ASSERT_EQ(sizes[1] % std::get<std::int64_t>(chosen[0]), 0) << "seed " << seed;
          ASSERT_LE(std::get<std::int64_t>(chosen[1]), sizes[0]) << "seed " << seed;
        }
      }
    }
  }
}

const portune::Scope translation_scope{.variables = {"a", "b", "kind", "n", "m"}};

bool python_says(const Expression& condition, const Values& variables) {
  try {
    return std::get<bool>(condition.evaluate(variables));
  } catch (const ExpressionError&) {
    return false;
  }
}

class Translation : public ::testing::TestWithParam<const char*> {};

TEST_P(Translation, AgreesWithTheEvaluator) {
  const Expression condition(std::string("bool(") + GetParam() + ")", translation_scope);
  Dice dice(1);
  const auto small = [&](std::uint64_t range) {
    return static_cast<std::int64_t>(dice.below(range)) - 3;
  };
  std::set<bool> verdicts;
  for (int i = 0; i < 600; ++i) {
    Values variables{small(10), small(10), i % 2 == 0 ? "row" : "column"};
    TermPool pool;
    const std::optional<Term> term = translate(condition.tree(), variables, pool);
    ASSERT_TRUE(term);
    const Shape sizes{small(40), small(12)};
    variables.insert(variables.end(), sizes.begin(), sizes.end());
    const bool expected = python_says(condition, variables);
    ASSERT_EQ(portune_rule_holds(pool.terms().data(), *term, sizes.data()) != 0, expected)
        << portune::to_text(translation_scope.variables, variables);
    verdicts.insert(expected);
  }
  EXPECT_EQ(verdicts.size(), 2);
}

INSTANTIATE_TEST_SUITE_P(
    Lookup, Translation,
    ::testing::Values("n % a == b", "n // a >= m - b", "not n % (a * b)", "a <= n / m < b + 0.5",
                      "(n / 4) % (a / 2) > 0.5", "(n / 10) // 0.1 == n",
                      "a == 0 or n % a == 0 and m > b", "(n and a or m) == 2",
                      "(n if kind == 'row' else m) % 2 != 1", "(a if n > 9 else b) > 1",
                      "m ** 2 > +n + a", "2 ** abs(m) <= pow(n, 2)", "n >> a == b", "(m << a) < n",
                      "(n & a | m ^ b) > ~a", "-n < a * m", "min(n, a * 4, m * 3) == max([b, m])",
                      "n in (8, 16, a)", "a not in [n, m]", "a in range(m)",
                      "a in list(range(n, m, b))", "a in [d for d in range(1, 9) if n % d == 0]",
                      "all(n % t == 0 for t in (a, b))", "any(s % a for s in (n, m) if s > 2)",
                      "sum([sum([i * j % n for j in (a, b)]) for i in range(3)]) > m",
                      "math.prod([n, m, a]) > 9", "[n, m, 3][a] > 2", "[4, 8, 16][m] < n",
                      "math.ceil(n / a) == math.floor(m / 2) + 4",
                      "int(n / a) == int(float(m) / 2)", "math.gcd(n, a) == 2", "n % 1 == m",
                      "len(kind) * math.log2(a) < n"));

TEST(Lookup, DeclinesToTranslateWhatIsNoArithmetic) {
  for (const char* text : {"math.sqrt(n) > a", "n ** 0.5 > a", "str(n) != kind",
                           "all(i < a for i in range(n))", "n in [2 * i for i in range(5000)]"}) {
    TermPool pool;
    EXPECT_EQ(
        translate(Expression(text, translation_scope).tree(), Values{true, true, "row"}, pool),
        std::nullopt)
        << text;
  }
}

TEST(Lookup, TakesAConditionThatOverflowsNotToHold) {
  TermPool pool;
  const Term term = *translate(Expression("n * m % 2 == 0", translation_scope).tree(),
                               Values{true, true, "row"}, pool);
  EXPECT_TRUE(portune_rule_holds(pool.terms().data(), term, Shape{1L << 26, 1L << 26}.data()));
  EXPECT_FALSE(
      portune_rule_holds(pool.terms().data(), term, Shape{(1L << 27) + 1, (1L << 27) + 1}.data()));
  EXPECT_FALSE(portune_rule_holds(pool.terms().data(), term, Shape{INT64_MAX, INT64_MIN}.data()));
}

}  // namespace
}  // namespace portune::analysis::lookup
