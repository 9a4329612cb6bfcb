#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace portune::orchestrator {

using Rank = std::uint32_t;
inline constexpr Rank root_rank = 0;

/// Bytes between ranks, in order for each pair. Only `close` blocks, so a dead rank stalls nobody.
class Transport {
 public:
  struct Envelope {
    Rank source = 0;
    std::string bytes;
  };

  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  [[nodiscard]] virtual Rank rank() const = 0;
  [[nodiscard]] virtual Rank size() const = 0;

  virtual void send(Rank destination, std::shared_ptr<const std::string> bytes) = 0;
  /// Also moves sends along.
  [[nodiscard]] virtual std::optional<Envelope> receive() = 0;

  /// Says that every rank will call `close`, which may then be collective.
  virtual void expect_all_to_close() = 0;
  /// Says that a rank may never end by itself, so `close` must take the whole job down.
  virtual void expect_stragglers() = 0;
  /// The last call. Should a rank die at this very moment, the process exits with `exit_status`
  /// instead of waiting for ever.
  virtual void close(int exit_status) = 0;
};

/// MPI under a launcher. Without one, a world of one rank that never starts MPI.
[[nodiscard]] std::unique_ptr<Transport> connect();

}  // namespace portune::orchestrator
