#include "tests/suites/workload_tests.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <utility>

#include "core/space/space.hpp"
#include "tests/suites/loaded_workload.hpp"
#include "tests/suites/local_bench.hpp"
#include "tests/suites/sample.hpp"
#include "tests/suites/tuning.hpp"

namespace portune::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pointwise;
using ::testing::StartsWith;

std::string problem_of(const WorkloadTests& tests) { return "rodinia/" + tests.name; }

std::string text_of(const SpaceDefinition& space, const Values& configuration) {
  return to_text(names_of(space.parameters), configuration);
}

std::vector<std::string> with_inputs(std::vector<std::string> arguments,
                                     const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    arguments.insert(arguments.end(), {"--input", input});
  }
  return arguments;
}

/// What Oclgrind finds wrong with a run, with an H100's local memory.
std::string oclgrind_report(const std::string& problem, const std::string& size,
                            const SpaceDefinition& space, const Values& configuration) {
  const Finished finished =
      run({"env", "oclgrind", "--data-races", "--local-mem-size", "49152", "--max-errors", "3",
           "--num-threads", "1", build_path("tests/run_once"), problem, size,
           std::to_string(Space(space).find(configuration).value())});
  EXPECT_THAT(finished.out, HasSubstr("ran on Oclgrind")) << finished.err;
  return finished.err;
}

void check_description(const WorkloadTests& tests) {
  const LoadedWorkload small(problem_of(tests), "small");
  const Space space(small.space());
  EXPECT_GE(space.size(), std::max<std::uint64_t>(tests.least_configurations, 200));
  EXPECT_TRUE(space.find(default_of(small.space())));

  const LoadedWorkload large(problem_of(tests), "large");
  EXPECT_TRUE(Space(large.space()).find(default_of(large.space())));
  const Work work = large.workload().declare().work.value();
  EXPECT_GT(std::min({work.amount, work.bytes, work.operations}), 0);

  EXPECT_FALSE(tests.known_answers.empty());
  EXPECT_FALSE(tests.bugs.empty());
}

void check_sample(const WorkloadTests& tests) {
  LocalBench bench;
  std::vector<Values> tried;
  for (const std::string& size : {std::string("tiny"), tests.odd_size}) {
    const LoadedWorkload loaded(problem_of(tests), size);
    const std::vector<Values> sample = sample_of(loaded.space(), tests.variants);
    EXPECT_THAT(bench.failures(loaded, sample), IsEmpty()) << "at " << size;
    tried.insert(tried.end(), sample.begin(), sample.end());
  }

  // These are built already.
  const LoadedWorkload smallest(problem_of(tests), tests.smallest_size);
  const Space space(smallest.space());
  std::erase_if(tried, [&](const Values& configuration) { return !space.find(configuration); });
  EXPECT_THAT(tried, ::testing::Contains(default_of(smallest.space())));
  EXPECT_THAT(bench.failures(smallest, tried), IsEmpty()) << "at " << tests.smallest_size;
}

void check_sample_under_oclgrind(const WorkloadTests& tests, const std::string& size) {
  const SpaceDefinition space = LoadedWorkload(problem_of(tests), size).space();
  for (const Values& configuration : sample_of(space, tests.variants)) {
    EXPECT_EQ(oclgrind_report(problem_of(tests), size, space, configuration), "")
        << text_of(space, configuration);
  }
}

BufferId id_of(const std::vector<Buffer>& buffers, const Contents& contents) {
  const auto found = std::ranges::find(buffers, contents.buffer, &Buffer::name);
  if (found == buffers.end() || found->length < contents.values.size()) {
    throw std::invalid_argument("there is no buffer '" + contents.buffer + "' of that length");
  }
  return static_cast<BufferId>(found - buffers.begin());
}

void check_reference(const Workload& workload, const KnownAnswer& answer) {
  const Declaration declaration = workload.declare();
  worker::HostData data = worker::initial_data(workload, declaration);
  for (const Contents& given : answer.given) {
    const BufferId id = id_of(declaration.buffers, given);
    const ElementType type = declaration.buffers[id].type;
    for (std::size_t i = 0; i < given.values.size(); ++i) {
      worker::store_bits(type, data[id], i, worker::bits_of(type, given.values[i]));
    }
  }
  data = worker::reference_of(workload, workload.declare(), std::move(data)).data;
  EXPECT_FALSE(answer.expected.empty());
  for (const Contents& expected : answer.expected) {
    const BufferId id = id_of(declaration.buffers, expected);
    const worker::Elements elements(declaration.buffers[id].type, data[id]);
    std::vector<double> actual(expected.values.size());
    for (std::size_t i = 0; i < actual.size(); ++i) {
      actual[i] = elements.as<double>(i);
    }
    EXPECT_THAT(actual, Pointwise(DoubleNear(answer.tolerance), expected.values))
        << expected.buffer;
  }
}

void check_known_answer(const WorkloadTests& tests, const KnownAnswer& answer) {
  const std::filesystem::path data = public_data_path("rodinia");
  std::vector<std::string> inputs = answer.inputs;
  if (!inputs.empty() && !exists(data)) {
    GTEST_SKIP() << "Rodinia's input files are not in " << data;
  }
  for (std::string& input : inputs) {
    input.insert(input.find('=') + 1, data / "");
  }
  const LoadedWorkload loaded(problem_of(tests), answer.size, inputs);
  check_reference(loaded.workload(), answer);
  if (!inputs.empty()) {
    const std::string pins = text_of(loaded.space(), default_of(loaded.space()));
    EXPECT_THAT(
        tune(with_inputs({problem_of(tests), "--size", answer.size, "--set", pins}, inputs)),
        ElementsAre("ok"));
  }
}

/// The workload's library, with the bug written over its embedded source.
std::string library_with(const WorkloadTests& tests, const Bug& bug) {
  std::string library = read_file(build_path("lib/portune/workloads/" + problem_of(tests) + ".so"));
  const std::size_t place = library.find(bug.right);
  if (place == std::string::npos || place != library.rfind(bug.right) ||
      bug.wrong.size() > bug.right.size()) {
    throw std::invalid_argument("'" + bug.right + "' must occur once, and the bug must fit in it");
  }
  return library.replace(place, bug.right.size(),
                         bug.wrong + std::string(bug.right.size() - bug.wrong.size(), ' '));
}

void check_bug(const WorkloadTests& tests, const Bug& bug) {
  TemporaryFolder folder;
  const std::string library = folder.write("faulty.so", library_with(tests, bug));
  const bool for_oclgrind = !bug.oclgrind_report.empty();
  const SpaceDefinition space =
      LoadedWorkload(problem_of(tests), for_oclgrind ? "tiny" : tests.odd_size).space();
  const Values configuration = bug.where.empty() ? default_of(space) : one_where(space, bug.where);
  if (for_oclgrind) {
    EXPECT_THAT(oclgrind_report(library, "tiny", space, configuration),
                HasSubstr(bug.oclgrind_report));
  } else {
    EXPECT_THAT(tune({library, "--size", tests.odd_size, "--set", text_of(space, configuration)}),
                ElementsAre(StartsWith("wrong_result")));
  }
}

void check_refusal(const WorkloadTests& tests, const Refusal& refusal) {
  TemporaryFolder folder;
  std::vector<std::string> inputs;
  inputs.reserve(refusal.files.size());
  for (const auto& [input, text] : refusal.files) {
    inputs.push_back(input + "=" + folder.write(input, text).string());
  }
  const Finished finished =
      run_portune(with_inputs({"space", problem_of(tests), "--size", refusal.size}, inputs));
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr(refusal.complaint));
}

class DescribedTest : public ::testing::Test {
 public:
  explicit DescribedTest(std::function<void()> body) : m_body(std::move(body)) {}

  void TestBody() override { m_body(); }

 private:
  std::function<void()> m_body;
};

}  // namespace

Registration::Registration(const WorkloadTests& tests) {
  const auto add = [&](const std::string& name, const std::function<void()>& body) {
    ::testing::RegisterTest(tests.name.c_str(), name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                            [body] { return new DescribedTest(body); });
  };
  add("HasASpaceADefaultAndItsWork", [=] { check_description(tests); });
  add("SamplePasses", [=] { check_sample(tests); });
  add("SamplePassesOclgrind", [=] { check_sample_under_oclgrind(tests, "tiny"); });
  add("SamplePassesOclgrindAtAnOddSize",
      [=] { check_sample_under_oclgrind(tests, tests.tiny_odd_size); });
  for (const KnownAnswer& answer : tests.known_answers) {
    add("Reference" + answer.name, [=] { check_known_answer(tests, answer); });
  }
  for (const Bug& bug : tests.bugs) {
    add("FailsWith" + bug.name, [=] { check_bug(tests, bug); });
  }
  for (const Refusal& refusal : tests.refusals) {
    add("Refuses" + refusal.name, [=] { check_refusal(tests, refusal); });
  }
}

}  // namespace portune::testing
