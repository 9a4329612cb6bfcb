// Any bytes must give a run or an InputError, and a run that was read must bear analysis.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>

#include "analysis/failures.hpp"
#include "analysis/history.hpp"
#include "analysis/standings.hpp"
#include "core/error.hpp"
#include "core/support/wire.hpp"
#include "store/csv.hpp"
#include "store/journal.hpp"

namespace portune {
namespace {

void analyse(const Run& run) {
  for (const analysis::Standing& standing : analysis::standings(run)) {
    if (standing.winner && run.result(standing.winner->row).measurement.status != Status::ok) {
      std::abort();
    }
    std::ignore = analysis::common_failure(run, standing.problem, standing.device_class);
  }
  store::write_csv(run, analysis::current_rows(run), [](std::string_view /*piece*/) {});
}

void read_journal(const std::string& bytes) {
  Run run;
  try {
    std::istringstream stream(bytes);
    store::JournalReader(stream, "input").replay(run);
  } catch (const InputError&) {
    // The records before the fault were added, and are worth analysing too.
  }
  analyse(run);
}

/// The same frames with the right checksums, which mutation would hardly ever get past.
std::string with_checksums_mended(std::string_view journal) {
  constexpr std::size_t frame_size = 16;
  std::string mended = store::journal_header("snapshot");
  journal.remove_prefix(std::min(journal.size(), store::journal_header("").size() - frame_size));
  for (bool is_header = true; journal.size() >= frame_size; is_header = false) {
    const auto length = wire::Reader(journal).take<std::uint64_t>();
    const std::string_view payload = journal.substr(frame_size, length);
    if (!is_header) {
      store::append_frame(mended, payload);
    }
    journal.remove_prefix(frame_size + payload.size());
  }
  return mended;
}

}  // namespace
}  // namespace portune

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  portune::read_journal(bytes);
  portune::read_journal(portune::with_checksums_mended(bytes));
  return 0;
}
