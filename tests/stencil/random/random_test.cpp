// Random stencils, against the tests' own model. PORTUNE_SEEDS=FIRST-LAST chooses other seeds, and
// PORTUNE_DEVICE=N another of the devices that `portune devices` lists.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "core/space/space.hpp"
#include "core/support/dice.hpp"
#include "core/support/environment.hpp"
#include "stencil/analysis/analysis.hpp"
#include "stencil/evaluation/evaluation.hpp"
#include "tests/stencil/random/random_stencil.hpp"
#include "tests/support/files.hpp"
#include "tests/support/split_rig.hpp"
#include "worker/problems/problem_request.hpp"
#include "worker/problems/survey.hpp"

namespace portune::testing::model {
namespace {

/// Calls `check` with each seed's stencil, and shows the stencil with any failure.
void for_each_seed(std::uint64_t usual_count, std::int64_t most_pixels,
                   const std::function<void(std::uint64_t, const RandomStencil&)>& check) {
  const std::string range =
      environment_variable("PORTUNE_SEEDS").value_or(fmt::format("1-{}", usual_count));
  const std::uint64_t last = std::stoull(range.substr(range.find('-') + 1));
  for (std::uint64_t seed = std::stoull(range); seed <= last; ++seed) {
    const RandomStencil random = random_stencil(seed, most_pixels);
    SCOPED_TRACE(fmt::format("PORTUNE_SEEDS={}\n{}", seed, random.description()));
    try {
      check(seed, random);
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
  }
}

stencil::Number number_of(const Scalar& scalar) {
  if (is_real(scalar.type)) {
    return static_cast<double>(scalar.value);
  }
  return converted(scalar, ElementType::int64).integer();
}

/// By the position of each parameter.
struct HostResults {
  std::vector<std::string> bytes;
  std::vector<Margins> margins;
};

HostResults evaluate_on_host(const RandomStencil& random) {
  HostResults results{std::vector<std::string>(random.parameters.size())};
  stencil::Evaluation evaluation{.extent = random.start.extent, .steps = random.steps};
  for (const Parameter& parameter : random.parameters) {
    const Cells& cells = random.start.memory[parameter.name.address];
    std::string& bytes = results.bytes[evaluation.arguments.size()] = bytes_of(cells);
    evaluation.arguments.push_back(parameter.is_scalar()
                                       ? stencil::HostArgument(number_of(cells.front()))
                                       : std::as_writable_bytes(std::span(bytes)));
  }
  if (random.steps > 1) {
    evaluation.swaps = {{0, 1}};
  }
  results.margins = evaluate(stencil::parse_stencil("random.imcl", random.text), evaluation);
  return results;
}

/// Without margins, the pixels must be equal.
void expect_pixels(const Machine& finished, const Name& image, const std::string& bytes,
                   const Margins& margins = {}) {
  const Cells& expected = finished.memory[image.address];
  const Cells actual = cells_of(image.type, bytes);
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const float margin = margins.empty() ? 0 : margins[i];
    ASSERT_TRUE(actual[i] == expected[i] || std::isinf(margin) ||
                std::abs(actual[i].value - expected[i].value) <= margin)
        << image.text << "[" << i << "] is " << text_of({actual[i]}) << ", expected "
        << text_of({expected[i]}) << " within " << margin;
  }
}

TEST(RandomStencils, TheReferenceIsTheModelsAndItsMarginsAreMostlyNarrow) {
  std::size_t pixels = 0;
  std::size_t wide = 0;
  for_each_seed(300, 120, [&](std::uint64_t, const RandomStencil& random) {
    const Machine finished = random.finish(random.start);
    const HostResults results = evaluate_on_host(random);
    for (std::size_t i = 0; i < random.parameters.size(); ++i) {
      const Name& name = random.parameters[i].name;
      expect_pixels(finished, name, results.bytes[i]);
      for (std::size_t pixel = 0; pixel < results.margins[i].size(); ++pixel, ++pixels) {
        const long double size = 1 + std::abs(finished.memory[name.address][pixel].value);
        wide += results.margins[i][pixel] > size / 1000 ? 1U : 0U;
      }
    }
  });
  EXPECT_LE(wide, pixels / 10);
}

TEST(RandomStencils, EveryReadIsWithinTheFootprint) {
  for_each_seed(300, 30, [](std::uint64_t, const RandomStencil& random) {
    stencil::Givens givens{.extent = random.start.extent};
    for (const Parameter& parameter : random.parameters) {
      if (const std::size_t address = parameter.name.address; parameter.is_scalar()) {
        givens.values[stencil::axis_count + address] = number_of(random.start.memory[address][0]);
      }
    }
    const stencil::Analysis analysis =
        stencil::analyse(stencil::parse_stencil("random.imcl", random.text), givens);
    std::size_t strays = 0;
    Machine machine = random.start;
    machine.observe = [&](const Name& image, const Point& offsets) {
      for (std::size_t axis = 0; axis < offsets.size(); ++axis) {
        const auto& range = analysis.arguments[image.address].footprint[axis];
        strays += range && (offsets[axis] < range->low || offsets[axis] > range->high) ? 1U : 0U;
      }
    };
    std::ignore = random.finish(machine);
    EXPECT_EQ(strays, 0U);
  });
}

/// As a user would give it: in files and flags.
ProblemBundle bundle_of(const RandomStencil& random, TemporaryFolder& folder) {
  const auto [x, y, z] = random.start.extent;
  worker::ProblemRequest request{
      .name = folder.write("random.imcl", random.text),
      .sizes = {fmt::format("{}x{}{}", x, y, random.dimensions == 3 ? fmt::format("x{}", z) : ""),
                fmt::format("steps={}", random.steps)}};
  for (const Parameter& parameter : random.parameters) {
    const Name& name = parameter.name;
    const Cells& cells = random.start.memory[name.address];
    if (parameter.is_image()) {
      request.inputs.push_back(name.text + "=" +
                               folder.write(name.text + ".raw", bytes_of(cells)).string());
    } else {
      request.arguments.push_back(name.text + "=" + text_of(cells));
    }
  }
  request.arguments.push_back(random.steps == 1
                                  ? "swap=none"
                                  : fmt::format("swap={}:{}", random.parameters[0].name.text,
                                                random.parameters[1].name.text));
  return worker::gather_problem(request);
}

/// Parts may be thinner than the halo, or empty.
orchestrator::Split random_split(Dice& dice, std::int64_t extent, std::size_t parts) {
  orchestrator::Split split;
  for (; parts > 1; --parts) {
    const std::int64_t most = dice.chance(0.3) ? std::min<std::int64_t>(extent, 2) : extent;
    split.push_back(static_cast<std::int64_t>(dice.below(static_cast<std::uint64_t>(most) + 1)));
    extent -= split.back();
  }
  split.push_back(extent);
  dice.shuffle(split);
  return split;
}

void expect_right_run(orchestrator::SplitJob& job, const RandomStencil& random,
                      const Machine& finished, const std::vector<Margins>& margins) {
  const std::vector<std::string> outputs = job.outputs();
  const std::vector<Buffer>& buffers = job.outlines().front().buffers;
  for (const auto& [kind, name] : random.parameters) {
    if (kind == Parameter::Kind::output) {
      const auto id = std::ranges::find(buffers, name.text, &Buffer::name) - buffers.begin();
      expect_pixels(finished, name, outputs.at(static_cast<BufferId>(id)),
                    finished.rounded ? margins[name.address] : Margins());
    }
  }
  EXPECT_EQ(job.verify().fault, std::nullopt);
}

TEST(RandomStencils, AnyConfigurationsAndSplitComputeWhatTheModelDoes) {
  SplitRig rig({.ranks = 2});
  if (const std::optional<std::string> number = environment_variable("PORTUNE_DEVICE")) {
    rig.device() = worker::take_inventory().devices.at(std::stoul(*number));
    fmt::print("On {}\n", rig.device().device_class.model);
  }
  for_each_seed(8, 2500, [&](std::uint64_t seed, const RandomStencil& random) {
    Dice dice(~seed);
    TemporaryFolder folder;
    const ProblemBundle bundle = bundle_of(random, folder);
    const Space space(worker::describe_problem(bundle).space);
    std::vector<Values> configurations(1 + dice.below(3));
    std::string trace = rig.device().device_class.model;
    for (Values& configuration : configurations) {
      configuration = space.at(dice.below(space.size()));
      trace += "\n" + to_text(names_of(space.parameters()), configuration);
    }
    SCOPED_TRACE(trace);

    const Machine finished = random.finish(random.start);
    const std::vector<Margins> margins = evaluate_on_host(random).margins;
    orchestrator::SplitJob job = rig.open(bundle, configurations);
    for (const bool overlap : {false, true}) {
      const orchestrator::Split split =
          random_split(dice, job.outlines().front().extent, configurations.size());
      SCOPED_TRACE("split " + ::testing::PrintToString(split));
      job.run(split, {.overlap = overlap});
      expect_right_run(job, random, finished, margins);
    }
  });
}

}  // namespace
}  // namespace portune::testing::model
