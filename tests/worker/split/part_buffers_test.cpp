#include "worker/split/part/part_buffers.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "tests/worker/idle_device.hpp"

namespace portune::worker::splitting {
namespace {

/// Unlike a CPU's runtime, it refuses to hold more than it says.
class SmallCard final : public testing::IdleDevice {
 public:
  explicit SmallCard(std::size_t bytes)
      : IdleDevice({.limits = {.allocation_bytes = bytes, .memory_bytes = bytes}}), m_free(bytes) {}

  [[nodiscard]] std::unique_ptr<Memory> allocate(std::size_t bytes,
                                                 std::size_t /*margin*/) override {
    if (bytes > m_free) {
      throw std::length_error("the card is full");
    }
    return std::make_unique<Block>(bytes, m_free);
  }
  Milliseconds write(Memory& memory, std::size_t offset,
                     std::span<const std::byte> source) override {
    std::ranges::copy(source, &dynamic_cast<Block&>(memory).bytes.at(offset));
    return {};
  }
  Milliseconds read(const Memory& memory, std::size_t offset,
                    std::span<std::byte> destination) override {
    std::copy_n(&dynamic_cast<const Block&>(memory).bytes.at(offset), destination.size(),
                destination.data());
    return {};
  }

 private:
  struct Block final : Memory {
    Block(std::size_t size, std::size_t& pool) : bytes(size), free(pool) { free -= size; }
    ~Block() override { free += bytes.size(); }

    Bytes bytes;
    std::size_t& free;
  };

  std::size_t m_free;
};

/// 100 slices of 40 kB, in which no two elements are equal.
class Ramp final : public Workload {
 public:
  [[nodiscard]] Declaration declare() const override {
    return {.buffers = {{.name = "ramp",
                         .type = ElementType::int32,
                         .length = 1'000'000,
                         .distribution = Distribution::partitioned}},
            .extent = 100};
  }
  void fill(std::span<const HostBuffer> buffers) const override {
    const auto elements = buffers[0].as<std::int32_t>();
    std::iota(elements.begin(), elements.end(), 0);
  }
  void reference(std::span<const HostBuffer> /*buffers*/) const override {}
  [[nodiscard]] std::vector<Program> programs(const Configuration& /*unused*/) const override {
    return {};
  }
  void run(const Configuration& /*unused*/, Position /*unused*/, Queue& /*queue*/) const override {}
};

TEST(PartBuffers, APartGrowsUpToWhatItsDeviceHoldsAndKeepsItsSlices) {
  const Ramp ramp;
  const Site site{.workload = ramp,
                  .declaration = ramp.declare(),
                  .device = std::make_unique<SmallCard>(3'000'000),
                  .pulse = [](Activity /*activity*/) {}};
  const Outline outline{.extent = 100, .buffers = site.declaration.buffers};
  const std::int64_t most = most_slices(outline, site.device->info().limits);
  const Range first{40, 50};
  PartBuffers buffers(site, outline);
  buffers.reset(first);

  for (const Range part : {Range{35, 55}, Range{20, 60}, Range{0, most}}) {
    buffers.relocate(part);
    Bytes kept(buffers.bytes_in(0, first));
    buffers.fetch(0, first, kept);
    EXPECT_TRUE(std::ranges::equal(kept, buffers.initial_in(0, first))) << part.size();
    EXPECT_TRUE(buffers.guards_are_intact());
  }
}

}  // namespace
}  // namespace portune::worker::splitting
