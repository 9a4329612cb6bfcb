#pragma once

#include <functional>
#include <utility>

#include "portune/launch.hpp"

namespace portune {

/// Passes all but the launches on to another queue.
class RelayQueue final : public Queue {
 public:
  RelayQueue(Queue& next, std::function<void(const Launch&)> launch)
      : m_next(next), m_launch(std::move(launch)) {}

  [[nodiscard]] Range part() const override { return m_next.part(); }
  [[nodiscard]] Range held(BufferId id) const override { return m_next.held(id); }
  void launch(const Launch& launch) override { m_launch(launch); }
  // NOLINTNEXTLINE(bugprone-exception-escape): it is no swap of two objects
  void swap(BufferId first, BufferId second) override { m_next.swap(first, second); }
  void read(BufferId id, std::size_t offset, std::span<std::byte> to) override {
    m_next.read(id, offset, to);
  }
  void write(BufferId id, std::size_t offset, std::span<const std::byte> from) override {
    m_next.write(id, offset, from);
  }

 private:
  Queue& m_next;
  std::function<void(const Launch&)> m_launch;
};

}  // namespace portune
