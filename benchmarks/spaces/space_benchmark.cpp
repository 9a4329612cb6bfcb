// space_benchmark [benchmark flags] [PROBLEM.json...]
//
// Times expressions, some large synthetic spaces, and the space of each T1 file given.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/expression/expression.hpp"
#include "core/space/space.hpp"
#include "core/t1/t1.hpp"
#include "portune/random.hpp"

namespace portune {
namespace {

/// Parameters a, b, c and so on, each from 1 to `values`.
SpaceDefinition synthetic(int parameters, int values, std::vector<std::string> conditions) {
  const Values range = Expression(fmt::format("range(1, {} + 1)", values), {}).evaluate_list();
  SpaceDefinition definition{.conditions = std::move(conditions)};
  for (int i = 0; i < parameters; ++i) {
    definition.parameters.push_back({{static_cast<char>('a' + i)}, range});
  }
  return definition;
}

void generate(benchmark::State& state) {
  const Expression generator("(i % 17) * 0.25 if i // 4096 % 2 else 1.0", {.variables = {"i"}});
  Value index;
  std::int64_t next = 0;
  for ([[maybe_unused]] auto iteration : state) {
    index = next++;
    benchmark::DoNotOptimize(generator.evaluate({&index, 1}));
  }
}

void build(benchmark::State& state, const SpaceDefinition& definition) {
  std::uint64_t valid = 0;
  for ([[maybe_unused]] auto iteration : state) {
    valid = Space(definition).size();
  }
  state.counters["valid"] = static_cast<double>(valid);
}

void sample(benchmark::State& state, const SpaceDefinition& definition) {
  const Space space(definition);
  if (space.size() == 0) {
    state.SkipWithError("the space is empty");
  }
  std::uint64_t draw = 0;
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(space.at(random_bits(0, draw++) % space.size()));
  }
}

void add_space(const std::string& name, const SpaceDefinition& definition) {
  benchmark::RegisterBenchmark(("build/" + name).c_str(), build, definition)
      ->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark(("sample/" + name).c_str(), sample, definition);
}

void add_benchmarks(std::span<char*> problems) {
  benchmark::RegisterBenchmark("generate", generate);
  add_space("chain", synthetic(3, 10'000, {"a % b == 0", "b % c == 0"}));
  add_space("triple", synthetic(3, 10'000, {"a % (b * c) == 0"}));
  add_space("two_triples", synthetic(4, 1000, {"a % (b * c) == 0", "a % (d * c) == 0"}));
  add_space("tiles", synthetic(4, 1000, {"a % b == 0", "c % d == 0", "32 <= b * d <= 1024"}));
  add_space("product", synthetic(12, 10, {"a*b*c*d*e*f*g*h*i*j*k*l <= 10**7"}));
  for (const std::filesystem::path problem : problems) {
    add_space(problem.stem().string(), t1::read_space(problem, {}));
  }
}

}  // namespace
}  // namespace portune

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    portune::add_benchmarks(std::span(argv + 1, argv + argc));
    benchmark::RunSpecifiedBenchmarks();
  } catch (const portune::InputError& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
  benchmark::Shutdown();
}
