// How results files scale. They are written to the temporary folder, so point TMPDIR at the file
// system of interest.
#include <benchmark/benchmark.h>
#include <malloc.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "analysis/standings.hpp"
#include "core/support/digest.hpp"
#include "portune/random.hpp"
#include "store/journal.hpp"
#include "store/run_file.hpp"

namespace portune {
namespace {

namespace fs = std::filesystem;

constexpr int parameter_count = 10;
constexpr std::uint64_t sample_count = 7;

/// Each is another configuration, and one in ten fails for a reason of its own.
ResultRecord made_up_result(std::uint64_t index) {
  ResultRecord record;
  for (int parameter = 0; parameter < parameter_count; ++parameter) {
    record.configuration.emplace_back(std::int64_t{1} << ((index >> (2 * parameter)) % 4));
  }
  Measurement& measurement = record.measurement;
  if (index % 10 == 9) {
    measurement = Measurement::failure(
        Status::wrong_result, "output[" + std::to_string(index) +
                                  "] is 0.25 where the reference has 0.5, beyond the tolerance");
    return record;
  }
  for (std::uint64_t sample = 0; sample < sample_count; ++sample) {
    measurement.samples_ms.push_back(1 + random_unit(1, index * sample_count + sample));
  }
  measurement.time_ms = median(measurement.samples_ms);
  for (const char* name : {"registers", "local_memory", "private_memory", "launches"}) {
    measurement.counters.push_back({name, "count", "opencl", static_cast<double>(index % 64)});
  }
  return record;
}

void fill(store::RunWriter& writer, std::int64_t count, std::int64_t per_commit) {
  ProblemRecord problem{.name = "made up"};
  for (int parameter = 0; parameter < parameter_count; ++parameter) {
    problem.parameters.push_back("P" + std::to_string(parameter));
  }
  writer.add(problem);
  writer.add(DeviceRecord{});
  writer.add(SessionRecord{.devices = {0}});
  for (std::int64_t index = 0; index < count; ++index) {
    writer.add(made_up_result(static_cast<std::uint64_t>(index)));
    if ((index + 1) % per_commit == 0) {
      writer.commit();
    }
  }
  writer.commit();
}

class ScratchRun {
 public:
  ScratchRun() = default;
  ScratchRun(const ScratchRun&) = delete;
  ScratchRun& operator=(const ScratchRun&) = delete;
  ~ScratchRun() {
    std::error_code ignored;
    fs::remove(m_path, ignored);
    fs::remove(store::journal_path(m_path), ignored);
  }

  [[nodiscard]] const fs::path& path() const { return m_path; }

  /// Leaves the results in the journal, as a writer would that was killed before any snapshot.
  void write_journal(std::int64_t count) const {
    store::RunWriter writer(m_path);
    fill(writer, count, count / 100);
  }

  void write_snapshot(std::int64_t count) const {
    write_journal(count);
    store::RunWriter(m_path).close();
  }

 private:
  fs::path m_path = fs::temp_directory_path() / (unique_name() + ".h5");
};

void reset_peak_memory() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
}

double peak_memory_mb() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024 / 1e6;
}

/// Times `work`, and reports the most memory that the whole process held meanwhile.
void measure(benchmark::State& state, const auto& work) {
  reset_peak_memory();
  for ([[maybe_unused]] auto iteration : state) {
    work();
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
  state.counters["peak_MB"] = peak_memory_mb();
}

/// A commit waits for the disk, so the rate depends on how many results share one.
void journal(benchmark::State& state) {
  measure(state, [&] {
    const ScratchRun file;
    store::RunWriter writer(file.path());
    fill(writer, state.range(0), state.range(1));
  });
}

void snapshot(benchmark::State& state) {
  const ScratchRun file;
  file.write_journal(state.range(0));
  store::RunWriter writer(file.path());
  measure(state, [&] { writer.snapshot(); });
  state.counters["file_MB"] = static_cast<double>(fs::file_size(file.path())) / 1e6;
}

void open_snapshot(benchmark::State& state) {
  const ScratchRun file;
  file.write_snapshot(state.range(0));
  measure(state, [&] { benchmark::DoNotOptimize(store::read_run(file.path()).result_count()); });
}

void open_journal(benchmark::State& state) {
  const ScratchRun file;
  file.write_journal(state.range(0));
  measure(state, [&] { benchmark::DoNotOptimize(store::read_run(file.path()).result_count()); });
}

void standings(benchmark::State& state) {
  const ScratchRun file;
  file.write_snapshot(state.range(0));
  const Run run = store::read_run(file.path());
  measure(state, [&] { benchmark::DoNotOptimize(analysis::standings(run).size()); });
}

void by_the_clock(benchmark::internal::Benchmark* each) {
  each->Iterations(3)->UseRealTime()->Unit(benchmark::kMillisecond);
}

void at_both_sizes(benchmark::internal::Benchmark* each) {
  each->Arg(100'000)->Arg(1'000'000)->Apply(by_the_clock);
}

BENCHMARK(journal)
    ->ArgNames({"results", "per_commit"})
    ->Args({100'000, 100})
    ->Args({100'000, 1000})
    ->Args({1'000'000, 1000})
    ->Apply(by_the_clock);
BENCHMARK(snapshot)->Apply(at_both_sizes);
BENCHMARK(open_snapshot)->Apply(at_both_sizes);
BENCHMARK(open_journal)->Apply(at_both_sizes);
BENCHMARK(standings)->Apply(at_both_sizes);

}  // namespace
}  // namespace portune
