#include "store/run_file.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <thread>

#include "core/error.hpp"
#include "core/support/wire.hpp"
#include "store/hdf5/file.hpp"
#include "store/journal.hpp"
#include "store/snapshot.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sample_run.hpp"

namespace portune::store {
namespace {

namespace fs = std::filesystem;
using testing::contents_of;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::read_file;
using ::testing::Throws;
using ::testing::ThrowsMessage;
using testing::timed;

/// Makes writes past `bytes` fail, as they do on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : m_handler(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &m_previous);
    const rlimit limit{bytes, m_previous.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &m_previous);
    std::signal(SIGXFSZ, m_handler);
  }

 private:
  sighandler_t m_handler;
  rlimit m_previous{};
};

void add_all(RunWriter& writer, std::span<const Record> records) {
  for (const Record& record : records) {
    writer.add(record);
  }
}

class RunFile : public ::testing::Test {
 protected:
  /// Leaves the opening records in the snapshot and `count` results in the journal. Returns where
  /// the journal's header and each of its records end.
  std::vector<std::size_t> leave_killed_run(std::int64_t count) {
    RunWriter writer(path());
    add_all(writer, testing::opening_records());
    writer.snapshot();
    std::vector<std::size_t> ends = {fs::file_size(journal())};
    for (std::int64_t x = 0; x < count; ++x) {
      writer.add(timed(x, 1));
      writer.commit();
      ends.push_back(fs::file_size(journal()));
    }
    return ends;
  }

  /// Expects a writer to be refused, and to leave the folder as it was.
  void expect_refusal(const std::string& message) const {
    const std::map<std::string, std::string> before = files();
    EXPECT_THAT([&] { const RunWriter writer(path()); },
                ThrowsMessage<InputError>(HasSubstr(message)));
    EXPECT_TRUE(files() == before);
  }

  [[nodiscard]] std::map<std::string, std::string> files() const {
    std::map<std::string, std::string> all;
    for (const fs::path& file : fs::directory_iterator(m_folder.path())) {
      all[file.filename()] = fs::is_regular_file(file) ? read_file(file) : "";
    }
    return all;
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const auto& [name, contents] : files()) {
      all.push_back(name);
    }
    return all;
  }

  void write(const std::string& name, std::string_view bytes) { m_folder.write(name, bytes); }
  [[nodiscard]] fs::path path(const fs::path& name = "run.h5") const { return m_folder / name; }
  [[nodiscard]] fs::path journal() const { return path("run.h5.journal"); }

 private:
  testing::TemporaryFolder m_folder;
};

TEST_F(RunFile, IsWholeFromTheStartAndAloneAtTheEnd) {
  RunWriter writer(path());
  EXPECT_EQ(read_snapshot(path()).run.result_count(), 0U);
  EXPECT_THAT(writer.notes(), IsEmpty());
  writer.close();
  EXPECT_THAT(names(), ElementsAre("run.h5"));
  EXPECT_THROW(writer.add(ProblemRecord{}), std::logic_error);
}

TEST_F(RunFile, KeepsEveryRecordExactlyWhereverTheSnapshotFalls) {
  const std::vector<Record> records = testing::varied_records();
  const std::vector<std::string> expected = contents_of(testing::run_of(records));
  for (std::size_t split = 0; split <= records.size(); ++split) {
    fs::remove(path());
    RunWriter writer(path());
    add_all(writer, std::span(records).first(split));
    writer.snapshot();
    add_all(writer, std::span(records).subspan(split));
    writer.commit();
    EXPECT_EQ(contents_of(read_run(path())), expected) << split;
    writer.close();
    EXPECT_EQ(contents_of(read_run(path())), expected) << split;
  }
}

TEST_F(RunFile, ResumesFromWhatWasCommitted) {
  leave_killed_run(2);
  RunWriter(path()).add(timed(2, 1));
  const RunWriter writer(path());
  EXPECT_EQ(writer.run().result_count(), 2U);
  EXPECT_THAT(writer.notes(), IsEmpty());
}

TEST_F(RunFile, DoesNotReplayAJournalThatTheSnapshotAbsorbed) {
  leave_killed_run(2);
  const std::string spent = read_file(journal());
  RunWriter(path()).close();
  write("run.h5.journal", spent);

  EXPECT_EQ(read_run(path()).result_count(), 2U);
  const RunWriter writer(path());
  EXPECT_EQ(writer.run().result_count(), 2U);
  EXPECT_THAT(writer.notes(), IsEmpty());
}

TEST_F(RunFile, SnapshotsComeDueOnlyWithNews) {
  RunWriter writer(path());
  add_all(writer, testing::opening_records());
  while (read_snapshot(path()).run.sessions().empty()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    writer.snapshot_if_due();
  }
  const std::string id = read_snapshot(path()).lineage.id;
  writer.snapshot_if_due();
  writer.close();
  EXPECT_EQ(read_snapshot(path()).lineage.id, id);
}

TEST_F(RunFile, JournalCutAtAnyByteGivesTheWholeRecordsBeforeIt) {
  const std::vector<std::size_t> ends = leave_killed_run(2);
  const std::string whole = read_file(journal());
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    write("run.h5.journal", whole.substr(0, size));
    const std::size_t expected = (size >= ends[1] ? 1U : 0U) + (size >= ends[2] ? 1U : 0U);
    ASSERT_EQ(read_run(path()).result_count(), expected) << size;
  }
}

TEST_F(RunFile, DropsATornTailWithANoteAndGoesOn) {
  for (const std::string& tail : {std::string("torn"), std::string(4096, '\0')}) {
    fs::remove(path());
    leave_killed_run(2);
    write("run.h5.journal", read_file(journal()) + tail);
    RunWriter writer(path());
    EXPECT_THAT(writer.notes(), ElementsAre(HasSubstr(fmt::format("{} bytes", tail.size()))));
    writer.add(timed(2, 1));
    writer.commit();
    EXPECT_EQ(read_run(path()).result_count(), 3U);
    writer.close();
  }
}

TEST_F(RunFile, ReportsAnyFlippedByteBeforeTheJournalsLastRecord) {
  const std::vector<std::size_t> ends = leave_killed_run(2);
  const std::string whole = read_file(journal());
  for (std::size_t offset = 0; offset < whole.size(); ++offset) {
    std::string flipped = whole;
    flipped[offset] ^= '\x41';
    write("run.h5.journal", flipped);
    if (offset >= ends[1]) {
      ASSERT_EQ(read_run(path()).result_count(), 1U) << offset;
    } else {
      expect_refusal(offset < ends[0]
                         ? journal().string()
                         : fmt::format("{} is damaged at byte {}:", journal().string(), ends[0]));
    }
  }
}

TEST_F(RunFile, ReportsAnIntactRecordThatRefersToNothing) {
  const std::vector<std::size_t> ends = leave_killed_run(0);
  std::string bytes = read_file(journal());
  append_record(bytes, AttemptRecord{.session = 7});
  write("run.h5.journal", bytes);
  expect_refusal(fmt::format("at byte {}: there is no session 7", ends[0]));
}

TEST_F(RunFile, ReportsADamagedSnapshotWhetherItsColumnsAreShortOrLong) {
  constexpr double marker = 1234.5678;
  for (const std::int64_t count : {1, 5000}) {
    fs::remove(path());
    RunWriter writer(path());
    add_all(writer, testing::opening_records());
    for (std::int64_t x = 0; x < count; ++x) {
      writer.add(timed(x, marker));
    }
    writer.close();
    std::string bytes = read_file(path());
    write("run.h5", bytes.substr(0, bytes.size() / 2));
    expect_refusal("run.h5 is damaged");
    bytes.at(bytes.find(wire::encode(marker))) ^= 1;
    write("run.h5", bytes);
    expect_refusal("run.h5 is damaged: /problems/0/");
  }
}

TEST_F(RunFile, NoFlippedByteInASnapshotChangesARecordUnnoticed) {
  RunWriter writer(path());
  add_all(writer, testing::varied_records());
  writer.close();
  const std::string whole = read_file(path());
  for (std::size_t offset = 0; offset < whole.size(); offset += 211) {
    std::string flipped = whole;
    flipped[offset] ^= '\x41';
    write("run.h5", flipped);
    try {
      ASSERT_EQ(contents_of(read_run(path())), contents_of(writer.run())) << offset;
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), HasSubstr(path().string()));
    }
  }
}

TEST_F(RunFile, SetsAsideTheJournalOfADeletedRun) {
  leave_killed_run(2);
  const std::string old_journal = read_file(journal());
  fs::remove(path());
  RunWriter writer(path());
  writer.close();
  EXPECT_THAT(writer.run().sessions(), IsEmpty());
  ASSERT_EQ(names().size(), 2U);
  EXPECT_EQ(read_file(path(names().back())), old_journal);
  EXPECT_THAT(writer.notes(), ElementsAre(HasSubstr(names().back())));
}

TEST_F(RunFile, IgnoresTheJournalOfAReplacedRun) {
  leave_killed_run(2);
  RunWriter(path("other.h5")).close();
  fs::rename(path("other.h5"), path());
  EXPECT_EQ(read_run(path()).result_count(), 0U);
  EXPECT_THAT(RunWriter(path()).notes(), ElementsAre(HasSubstr("deleted or replaced")));
}

TEST_F(RunFile, NeverTouchesAnUnrelatedFile) {
  write("run.h5", "my thesis");
  expect_refusal("run.h5 is not a portune results file");

  hdf5::File foreign = hdf5::File::in_memory();
  foreign.root().set("format", 3.0);
  write("run.h5", foreign.image());
  expect_refusal("run.h5 is not a portune results file");

  fs::rename(path(), journal());
  expect_refusal("run.h5.journal is not a portune journal");

  fs::remove(journal());
  ASSERT_EQ(mkfifo(path().c_str(), S_IRWXU), 0);
  expect_refusal("run.h5 is not a regular file");
}

TEST_F(RunFile, TakesAnEmptyFileAndKeepsItsPermissions) {
  write("run.h5", "");
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path(), private_file);
  RunWriter(path()).close();
  EXPECT_EQ(read_run(path()).result_count(), 0U);
  EXPECT_EQ(fs::status(path()).permissions(), private_file);
}

TEST_F(RunFile, RefusesNewerVersionsByName) {
  write("run.h5.journal", "portune journal\n" + wire::encode(journal_version + 1));
  expect_refusal(fmt::format("run.h5.journal has journal format version {}", journal_version + 1));

  hdf5::File newer = hdf5::File::in_memory();
  newer.root().set("format", "portune run");
  newer.root().set("format_version", snapshot_version + 1);
  write("run.h5", newer.image());
  expect_refusal(fmt::format("run.h5 has format version {}", snapshot_version + 1));
}

TEST_F(RunFile, NamesAPathThatCannotBeUsed) {
  EXPECT_THAT([&] { const RunWriter writer(path("absent/run.h5")); },
              ThrowsMessage<InputError>(HasSubstr("absent/run.h5: No such file")));
  EXPECT_THAT([&] { std::ignore = read_run(path()); },
              ThrowsMessage<InputError>(HasSubstr("run.h5: No such file")));
  EXPECT_THAT([] { const RunWriter writer(""); }, Throws<InputError>());
}

TEST_F(RunFile, WritesThroughASymbolicLinkAndLocksItsTarget) {
  fs::create_symlink("run.h5", path("link.h5"));
  RunWriter writer(path("link.h5"));
  add_all(writer, testing::opening_records());
  writer.commit();
  EXPECT_EQ(read_run(path("link.h5")).sessions().size(), 1U);
  expect_refusal("run.h5 is being written by another process");
  writer.close();
  EXPECT_TRUE(fs::is_symlink(path("link.h5")));
  EXPECT_EQ(read_run(path()).sessions().size(), 1U);
}

TEST_F(RunFile, ClearsOnlyItsOwnTemporaries) {
  for (const char* name : {"run.h5.portune-tmp-0123abcd", "run.h5.journal.portune-tmp-0123abcd",
                           "other.h5.portune-tmp-0123abcd", "run.h5.tmp"}) {
    write(name, "x");
  }
  RunWriter(path()).close();
  EXPECT_THAT(names(), ElementsAre("other.h5.portune-tmp-0123abcd", "run.h5", "run.h5.tmp"));
}

TEST_F(RunFile, FullDiskLosesNothingAndCanBeOutwaited) {
  leave_killed_run(1);
  RunWriter writer(path());
  writer.add(timed(1, 1));
  writer.commit();
  {
    const FileSizeLimit limit(fs::file_size(journal()) + 100);
    EXPECT_THAT([&] { writer.snapshot(); },
                ThrowsMessage<SystemError>(HasSubstr("run.h5: File too large")));
    writer.add(timed(2, 1));
    EXPECT_THAT([&] { writer.commit(); },
                ThrowsMessage<SystemError>(HasSubstr("run.h5.journal: File too large")));
  }
  EXPECT_THAT(names(), ElementsAre("run.h5", "run.h5.journal"));
  EXPECT_EQ(read_run(path()).result_count(), 2U);

  writer.add(timed(3, 1));
  writer.commit();
  EXPECT_EQ(contents_of(read_run(path())), contents_of(writer.run()));
}

}  // namespace
}  // namespace portune::store
