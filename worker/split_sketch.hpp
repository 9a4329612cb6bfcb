#pragma once

#include "worker/protocol.hpp"

namespace portune::worker {

/// Slices of one buffer.
struct Slab {
  BufferId buffer = 0;
  Range slices;
  std::string bytes;

  static auto fields(auto& self) { return std::tie(self.buffer, self.slices, self.bytes); }
};

namespace request {

/// For a split part. Gets reply::Outline.
struct Outline {
  Values configuration;
  Range part;

  static auto fields(auto& self) { return std::tie(self.configuration, self.part); }
};

/// For a split part: stores the incoming slabs, runs a phase if one is given, and gets
/// reply::Slabs with the wanted ones filled in, or reply::Failed.
struct Advance {
  Values configuration;
  std::vector<Slab> incoming;
  std::optional<Position> position;
  std::vector<Slab> wanted;

  static auto fields(auto& self) {
    return std::tie(self.configuration, self.incoming, self.position, self.wanted);
  }
};

}  // namespace request

namespace reply {

/// All that it takes to lead a split run without the workload's code. Its parts must agree in it.
struct Outline {
  std::int64_t extent = 1;
  std::vector<Buffer> buffers;
  Plan plan;
  Values uniform_values;

  static auto fields(auto& self) {
    return std::tie(self.extent, self.buffers, self.plan, self.uniform_values);
  }
};

struct Slabs {
  std::vector<Slab> slabs;

  static auto fields(auto& self) { return std::tie(self.slabs); }
};

}  // namespace reply

using SketchRequest = std::variant<request::Outline, request::Advance>;

}  // namespace portune::worker
