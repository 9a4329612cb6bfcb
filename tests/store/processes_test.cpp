// Results files among real processes: writers that are killed, rivals, readers and h5py.
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include "core/error.hpp"
#include "core/support/text.hpp"
#include "portune/random.hpp"
#include "store/run_file.hpp"
#include "store/snapshot.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sample_run.hpp"

namespace portune::store {
namespace {

namespace fs = std::filesystem;
using testing::Finished;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::Process;
using testing::TemporaryFolder;

std::vector<std::string> endless_writer(const fs::path& path) {
  return {testing::build_path("tests/bin/endless_writer"), path};
}

/// The count on the last whole line that the writer printed.
std::size_t committed(const std::string& log) {
  const std::vector<std::string_view> lines = split(log, '\n');
  return lines.size() < 2 ? 0 : parse_number<std::size_t>(lines[lines.size() - 2]).value();
}

void await_commits(const Process& writer, std::size_t count) {
  while (committed(writer.err()) < count) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

void expect_each_result_once(const fs::path& path, std::size_t at_least) {
  const Run run = read_run(path);
  ASSERT_GE(run.result_count(), at_least);
  for (Row row = 0; row < run.result_count(); ++row) {
    ASSERT_EQ(run.configuration(row).front(), Value(static_cast<std::int64_t>(row)));
  }
}

Finished run_python(const std::string& script, const fs::path& folder) {
  return testing::run({"env", "-C", folder, PORTUNE_H5PY_PYTHON, "-c", script});
}

TEST(Writer, KilledAtRandomMomentsLosesAndDoublesNothing) {
  const TemporaryFolder folder;
  const fs::path path = folder / "run.h5";
  std::size_t safe = 0;
  for (std::uint64_t round = 0; round < 60; ++round) {
    Process writer(endless_writer(path));
    // Every other kill is timed from the start, to catch the writer while it resumes.
    if (round % 2 == 0) {
      await_commits(writer, 1);
    }
    std::this_thread::sleep_for(std::chrono::microseconds(random_bits(7, round) % 40'000));
    kill(writer.pid(), SIGKILL);
    const Finished end = writer.wait();
    ASSERT_EQ(end.status, 128 + SIGKILL) << end.err;
    ASSERT_THAT(end.out, Not(HasSubstr("old journal")));
    safe = std::max(safe, committed(end.err));
    ASSERT_NO_FATAL_FAILURE(expect_each_result_once(path, safe)) << "round " << round;
  }
  RunWriter(path).close();
  expect_each_result_once(path, safe);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

class LiveRun : public ::testing::Test {
 protected:
  LiveRun() { await_commits(m_writer, 1); }

  void TearDown() override {
    kill(m_writer.pid(), SIGKILL);
    const Finished end = m_writer.wait();
    ASSERT_EQ(end.status, 128 + SIGKILL) << end.err;
    expect_each_result_once(path(), committed(end.err));
  }

  [[nodiscard]] fs::path path() const { return m_folder / "run.h5"; }
  [[nodiscard]] std::size_t committed_so_far() const { return committed(m_writer.err()); }

 private:
  TemporaryFolder m_folder;
  Process m_writer{endless_writer(path())};
};

TEST_F(LiveRun, RefusesEveryOtherWriter) {
  EXPECT_THAT(testing::run(endless_writer(path())).err, HasSubstr("written by another process"));
  // The lock must hold across the replacements of the journal.
  for (const std::size_t until = committed_so_far() + 1000; committed_so_far() < until;) {
    ASSERT_THROW(RunWriter{path()}, InputError);
  }
}

TEST_F(LiveRun, ShowsAReaderAllThatWasCommitted) {
  for (int reading = 0; reading < 100; ++reading) {
    ASSERT_NO_FATAL_FAILURE(expect_each_result_once(path(), committed_so_far()));
  }
}

TEST_F(LiveRun, CanBeReadByBestAndExport) {
  for (int reading = 0; reading < 5; ++reading) {
    const std::size_t count = committed_so_far();
    const Finished best = testing::run_portune({"best", path()});
    EXPECT_EQ(best.status, 0) << best.err;
    const Finished exported = testing::run_portune({"export", path()});
    EXPECT_GT(std::ranges::count(exported.out, '\n'), count) << exported.err;
  }
}

TEST(StoredFiles, OfVersion1StillOpenAndResume) {
  const TemporaryFolder folder;
  fs::copy(testing::source_path("tests/store/version1"), folder.path());
  const auto expected = testing::contents_of(testing::run_of(testing::varied_records()));
  for (const char* name : {"finished.h5", "killed.h5"}) {
    EXPECT_EQ(testing::contents_of(read_run(folder / name)), expected) << name;
    RunWriter(folder / name).close();
    EXPECT_EQ(testing::contents_of(read_snapshot(folder / name).run), expected) << name;
  }
}

class H5py : public LiveRun {
 protected:
  void SetUp() override {
    if (!fs::exists(PORTUNE_H5PY_PYTHON)) {
      GTEST_SKIP() << "CMake found no python3 with h5py";
    }
  }

  /// Runs `script` in a folder whose blur.h5 holds the varied records.
  static Finished run_on_varied_records(const std::string& script) {
    const TemporaryFolder folder;
    RunWriter writer(folder / "blur.h5");
    for (const Record& record : testing::varied_records()) {
      writer.add(record);
    }
    writer.close();
    return run_python(script, folder.path());
  }
};

TEST_F(H5py, ReadsALiveRunAndMayKeepItOpen) {
  const Finished python = run_python(R"(
import h5py
def count(run):
    if "0" not in run["problems"]:
        return 0
    x = run["problems/0/results/parameters/X"][:].tolist()
    assert x == list(range(len(x)))
    return len(x)

held = h5py.File("run.h5")
first = latest = count(held)
while latest < first + 500:
    with h5py.File("run.h5") as run:
        latest = count(run)
assert count(held) == first
)",
                                     path().parent_path());
  EXPECT_EQ(python.status, 0) << python.err;
}

TEST_F(H5py, RunsTheExampleInTheDocs) {
  const std::string page = testing::read_file(testing::source_path("docs/results.md"));
  const auto block = [&](const std::string& language) {
    const std::size_t start = page.find('\n', page.find("```" + language, page.find("```python")));
    return page.substr(start + 1, page.find("```", start) - start - 1);
  };
  const Finished python = run_on_varied_records(block("python"));
  EXPECT_EQ(python.err, "");
  EXPECT_EQ(python.out, block("text"));
}

TEST_F(H5py, ReadsEverythingWithItsProperType) {
  const Finished python = run_on_varied_records(R"(
import h5py, numpy
run = h5py.File("blur.h5")
def read(name, item):
    dict(item.attrs)
    if isinstance(item, h5py.Dataset):
        item.asstr(errors="replace")[:] if h5py.check_string_dtype(item.dtype) else item[:]
run.visititems(read)

blur, odd = run["problems/0/results"], run["problems/1/results"]
assert blur["parameters/X"].dtype == numpy.int64
assert odd["parameters/a%2Fb"].dtype == numpy.float64
assert odd["parameters/%2E"].dtype == bool
assert odd["parameters/%"].asstr()[:].tolist() == ["", "=1+1", "-O3", "-3"]
assert odd["parameter_types/mixed"].asstr()[:].tolist() == ["int", "float", "bool", "str"]
assert blur["status"][1] == b"compile_failed" and numpy.isnan(blur["time_ms"][1])
assert dict(blur["counters/registers"].attrs) == dict(name=b"registers", units=b"count", source=b"opencl")
assert run["sessions/2"].attrs["seed"] == 2**64 - 1
assert run["sessions/2/files/value"][0] == b"kernel void blur() {}\n"
)");
  EXPECT_EQ(python.status, 0) << python.err;
}

}  // namespace
}  // namespace portune::store
