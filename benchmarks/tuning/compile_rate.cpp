// compile_rate PROBLEM PROCESSES: how fast this host builds all of a problem's configurations for
// its first GPU when it does nothing else. No tuner that builds them all can be faster.

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <string>
#include <vector>

#include "benchmarks/program.hpp"
#include "core/error.hpp"
#include "core/space/space.hpp"
#include "core/support/digest.hpp"
#include "core/support/file_io.hpp"
#include "worker/children/child.hpp"
#include "worker/host/scratch.hpp"
#include "worker/problems/survey.hpp"

namespace portune::worker {
namespace {

DeviceInfo first_gpu(Language language) {
  const std::vector<DeviceInfo> devices = take_inventory().devices;
  const auto gpu = std::ranges::find_if(devices, [&](const DeviceInfo& device) {
    return !device.is_cpu() && device.language == language;
  });
  if (gpu == devices.end()) {
    throw SystemError("there is no GPU");
  }
  return *gpu;
}

/// Returns when each process ran out of work, on average. That is when a perfect order of builds
/// would have had all of them end.
Seconds build_all(const Space& space, std::list<Child>& compilers, const Stopwatch& watch) {
  Seconds ends{};
  PointIndex left = space.size();
  while (std::ranges::any_of(compilers, &Child::is_busy)) {
    std::vector<pollfd> interests;
    for (Child& compiler : compilers) {
      if (std::optional<Outcome> outcome = compiler.poll()) {
        const Reply reply = reply_or_throw(std::move(*outcome));
        const auto* built = std::get_if<reply::Built>(&reply);
        if (built != nullptr && built->measurement.status != Status::ok) {
          throw SystemError(built->measurement.reason);
        }
        if (left > 0) {
          compiler.ask(request::Compile{space.at(--left)});
        } else {
          ends += watch.elapsed();
        }
      }
      interests.push_back(compiler.interest());
    }
    wait_for(interests, Milliseconds(10));
  }
  return ends / compilers.size();
}

void measure(const std::string& problem, std::size_t processes) {
  const ProblemBundle bundle = gather_problem(problem, {});
  const ProblemDescription description = describe_problem(bundle);
  const Space space(description.space);
  const Scratch scratch(unique_name());
  const request::Open opening{request::Role::compiler, scratch.path() / "problem",
                              first_gpu(description.languages.front())};
  write_file(opening.bundle_file, wire::encode(bundle));

  const Stopwatch watch;
  std::list<Child> compilers;
  while (compilers.size() < processes) {
    compilers.emplace_back(scratch.path(), opening.settings).ask(opening);
  }
  const Seconds balanced = build_all(space, compilers, watch);
  fmt::print(R"({{"configurations": {}, "seconds": {}, "balanced_seconds": {}}})"
             "\n",
             space.size(), watch.elapsed().count(), balanced.count());
  std::ranges::for_each(compilers, &Child::kill);
}

}  // namespace
}  // namespace portune::worker

int main(int argc, char** argv) {
  using namespace portune;
  return benchmarks::run_main(argc, argv, [](const std::vector<std::string>& arguments) {
    worker::measure(arguments.at(0), benchmarks::count_argument(arguments, 1, 1));
  });
}
