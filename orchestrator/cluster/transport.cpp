// The only file that knows MPI.

#include "orchestrator/cluster/transport.hpp"

#include <mpi.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <map>
#include <set>
#include <stdexcept>
#include <thread>
#include <utility>

#include "core/support/environment.hpp"
#include "core/support/time.hpp"

namespace portune::orchestrator {
namespace {

class Solitude final : public Transport {
 public:
  [[nodiscard]] Rank rank() const override { return root_rank; }
  [[nodiscard]] Rank size() const override { return 1; }
  void send(Rank /*destination*/, std::shared_ptr<const std::string> /*bytes*/) override {
    throw std::logic_error("there is no other rank");
  }
  std::optional<Envelope> receive() override { return std::nullopt; }
  void expect_all_to_close() override {}
  void expect_stragglers() override {}
  void close(int /*exit_status*/) override {}
};

/// MPI counts in `int`, so long messages travel in pieces.
constexpr std::size_t largest_piece = std::size_t{1} << 30U;
constexpr int last_piece_tag = 0;
constexpr int piece_tag = 1;

/// True if it has ended, well or badly. A peer's death shows as silence, so errors need no more.
bool has_ended(MPI_Request& request, bool* failed = nullptr) {
  int done = 0;
  const bool error = MPI_Test(&request, &done, MPI_STATUS_IGNORE) != MPI_SUCCESS;
  if (failed != nullptr) {
    *failed = error;
  }
  return error || done != 0;
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): requests are tested, never waited for.
class MpiTransport final : public Transport {
 public:
  MpiTransport() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_rank(MPI_COMM_WORLD, &m_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &m_size);
  }

  [[nodiscard]] Rank rank() const override { return static_cast<Rank>(m_rank); }
  [[nodiscard]] Rank size() const override { return static_cast<Rank>(m_size); }

  void send(Rank destination, std::shared_ptr<const std::string> bytes) override {
    for (std::size_t offset = 0; offset < bytes->size(); offset += largest_piece) {
      const std::size_t length = std::min(largest_piece, bytes->size() - offset);
      MPI_Request request = MPI_REQUEST_NULL;
      MPI_Isend(
          &(*bytes)[offset], static_cast<int>(length), MPI_BYTE, static_cast<int>(destination),
          offset + length < bytes->size() ? piece_tag : last_piece_tag, MPI_COMM_WORLD, &request);
      if (!has_ended(request)) {
        m_sending.push_back({request, bytes});
      }
    }
  }

  std::optional<Envelope> receive() override {
    do {
      if (std::optional<Envelope> envelope = take_arrived()) {
        return envelope;
      }
    } while (begin_receiving());
    retire_sends();
    return std::nullopt;
  }

  void expect_all_to_close() override { m_ending = Ending::together; }
  void expect_stragglers() override { m_ending = Ending::by_force; }

  void close(int exit_status) override {
    constexpr Seconds last_words{0.5};
    for (const Stopwatch watch; !m_sending.empty() && watch.elapsed() < last_words;) {
      retire_sends();
      std::this_thread::sleep_for(Milliseconds(1));
    }
    std::fflush(nullptr);
    if (m_ending == Ending::alone) {
      // Transfers with a missing rank never end, and MPI could still touch their buffers.
      std::_Exit(exit_status);
    }
    std::thread([exit_status] {
      std::this_thread::sleep_for(Seconds(20));
      std::_Exit(exit_status);
    }).detach();
    if (m_ending == Ending::by_force) {
      MPI_Abort(MPI_COMM_WORLD, exit_status);
    }
    MPI_Finalize();
  }

 private:
  enum class Ending : std::uint8_t { alone, together, by_force };

  struct Sending {
    MPI_Request request = MPI_REQUEST_NULL;
    std::shared_ptr<const std::string> bytes;
  };
  struct Receiving {
    MPI_Request request = MPI_REQUEST_NULL;
    Rank source = 0;
    bool is_last = true;
    std::string bytes;
  };

  void retire_sends() {
    std::erase_if(m_sending, [](Sending& sending) { return has_ended(sending.request); });
  }

  /// Even a matched message is taken without blocking, since its sender may die halfway.
  bool begin_receiving() {
    int found = 0;
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Status status;
    // Where ranks may fail, a wildcard reports each death for ever unless it is acknowledged.
    if (MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &message, &status) !=
        MPI_SUCCESS) {
      acknowledge_failures();
      return false;
    }
    if (found == 0) {
      return false;
    }
    int length = 0;
    MPI_Get_count(&status, MPI_BYTE, &length);
    Receiving& piece = m_receiving.emplace_back(
        Receiving{.source = static_cast<Rank>(status.MPI_SOURCE),
                  .is_last = status.MPI_TAG == last_piece_tag,
                  .bytes = std::string(static_cast<std::size_t>(length), '\0')});
    MPI_Imrecv(piece.bytes.data(), length, MPI_BYTE, &message, &piece.request);
    return true;
  }

  static void acknowledge_failures() {
#ifdef OMPI_HAVE_MPI_EXT_FTMPI
    MPIX_Comm_failure_ack(MPI_COMM_WORLD);
#endif
  }

  std::optional<Envelope> take_arrived() {
    std::set<Rank> behind;
    for (auto next = m_receiving.begin(); next != m_receiving.end();) {
      const auto piece = next++;
      bool failed = false;
      if (behind.contains(piece->source) || !has_ended(piece->request, &failed)) {
        behind.insert(piece->source);
        continue;
      }
      Receiving arrived = std::move(*piece);
      m_receiving.erase(piece);
      if (auto earlier = m_partial.extract(arrived.source)) {
        arrived.bytes = std::move(earlier.mapped()) + arrived.bytes;
      }
      if (!failed && arrived.is_last) {
        return Envelope{arrived.source, std::move(arrived.bytes)};
      }
      m_partial[arrived.source] = std::move(arrived.bytes);
    }
    return std::nullopt;
  }

  int m_rank = 0;
  int m_size = 1;
  Ending m_ending = Ending::alone;
  std::list<Sending> m_sending;
  std::list<Receiving> m_receiving;
  /// The pieces so far of each rank's unfinished message.
  std::map<Rank, std::string> m_partial;
};
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace

std::unique_ptr<Transport> connect() {
  // Started alone, MPI would spawn a daemon and spend a good part of a second on nothing.
  constexpr std::array launcher_variables = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
  if (std::ranges::none_of(launcher_variables, [](const char* name) {
        return environment_variable(name).has_value();
      })) {
    return std::make_unique<Solitude>();
  }
  return std::make_unique<MpiTransport>();
}

}  // namespace portune::orchestrator
