// Adds results to a run until it is killed. Row i has X=i. After each commit it prints the number
// of results to standard error.
#include <fmt/core.h>

#include <cstdio>
#include <exception>

#include "portune/random.hpp"
#include "store/run_file.hpp"
#include "tests/support/sample_run.hpp"

namespace portune::testing {
namespace {

[[noreturn]] void write_for_ever(const char* path) {
  store::RunWriter writer(path);
  for (const std::string& note : writer.notes()) {
    fmt::print("{}\n", note);
  }
  std::fflush(stdout);
  const Run& run = writer.run();
  const std::vector<Record> opening = opening_records();
  for (std::size_t held = run.problems().size() + run.devices().size() + run.sessions().size();
       held < opening.size(); ++held) {
    writer.add(opening[held]);
  }
  while (true) {
    const std::size_t row = run.result_count();
    writer.add(timed(static_cast<std::int64_t>(row), 1));
    if (random_unit(1, row) < 0.3) {
      writer.commit();
      fmt::print(stderr, "{}\n", run.result_count());
    }
    // Far more often than is due, so that kills and readers meet every step of a snapshot.
    if (random_unit(2, row) < 0.02) {
      writer.snapshot();
    }
  }
}

}  // namespace
}  // namespace portune::testing

int main(int /*argc*/, char** argv) {
  try {
    portune::testing::write_for_ever(argv[1]);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
  }
  return 1;
}
