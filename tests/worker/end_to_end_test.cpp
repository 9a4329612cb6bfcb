#include "worker/executor/end_to_end.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/worker/idle_device.hpp"
#include "worker/executor/held_buffers.hpp"

namespace portune::worker {
namespace {

/// Holds nothing, and notes each copy between it and the host.
class CopyLog final : public testing::IdleDevice {
 public:
  explicit CopyLog(std::vector<std::string>& log) : m_log(log) {}

  [[nodiscard]] std::unique_ptr<Memory> allocate(std::size_t /*bytes*/,
                                                 std::size_t /*margin*/) override {
    return std::make_unique<Memory>();
  }
  Milliseconds write(Memory& /*memory*/, std::size_t /*offset*/,
                     std::span<const std::byte> source) override {
    m_log.push_back(fmt::format("up {}", source.size()));
    return {};
  }
  Milliseconds read(const Memory& /*memory*/, std::size_t offset,
                    std::span<std::byte> destination) override {
    m_log.push_back(fmt::format("down {} from {}", destination.size(), offset - guard_bytes));
    return {};
  }
  Milliseconds finish() override {
    m_log.emplace_back("finish");
    return {};
  }

 private:
  std::vector<std::string>& m_log;
};

/// Its host logic reads 3 bytes, and `kept` bytes of its last output count.
class Copier final : public Workload {
 public:
  [[nodiscard]] Declaration declare() const override {
    return {
        .parameters = {{"kept", {5, 7}}},
        .buffers = {{"input", ElementType::uint8, 10, Access::read_only},
                    {"both", ElementType::uint8, 20, Access::read_write},
                    {"scratch", ElementType::uint8, 30, Access::write_only, {Comparison::ignore}},
                    {"output", ElementType::uint8, 40, Access::write_only}}};
  }
  void fill(std::span<const HostBuffer> /*buffers*/) const override {}
  void reference(std::span<const HostBuffer> /*buffers*/) const override {}
  [[nodiscard]] std::vector<Program> programs(const Configuration& /*unused*/) const override {
    return {};
  }
  void run(const Configuration& /*unused*/, Position /*unused*/, Queue& queue) const override {
    Bytes peeked(3);
    queue.read(2, 0, peeked);
  }
  [[nodiscard]] std::optional<Range> checked_range(const Configuration& configuration,
                                                   BufferId id) const override {
    return id == 3 ? std::optional(Range{2, 2 + configuration.integer("kept")}) : std::nullopt;
  }
};

TEST(EndToEndClock, CoversTheUploadTheRunAndTheDownloadOfWhatIsChecked) {
  std::vector<std::string> log;
  const Copier workload;
  const Site site{
      workload, workload.declare(), std::make_unique<CopyLog>(log), {}, [](Activity) {}};
  DeviceBuffers buffers(*site.device, site.declaration, site.whole());
  for (BufferId id = 0; id < site.declaration.buffers.size(); ++id) {
    buffers.set_initial(id, Bytes(site.declaration.buffers[id].length), false);
  }
  EndToEndClock clock(site, buffers);

  for (const std::int64_t kept : {5, 7}) {
    log.clear();
    EXPECT_GT(clock.time_run({}, {kept}).count(), 0);
    EXPECT_THAT(log, ::testing::ElementsAre("up 10", "up 20", "down 3 from 0", "finish",
                                            "down 20 from 0", fmt::format("down {} from 2", kept)));
  }
}

}  // namespace
}  // namespace portune::worker
