// The role of one part of a split run: holds its slices of the buffers from phase to phase.
#pragma once

#include "worker/executor/builder.hpp"
#include "worker/executor/device_buffers.hpp"
#include "worker/executor/site.hpp"
#include "worker/split_sketch.hpp"

namespace portune::worker {

class SplitPart {
 public:
  SplitPart(const Site& site, Range part);

  [[nodiscard]] Reply serve(const request::Outline& request) const;
  [[nodiscard]] Reply serve(const request::Advance& request);

 private:
  [[nodiscard]] std::size_t offset_of(const Slab& slab) const;

  const Site& m_site;
  DeviceBuffers m_buffers;
  Builder m_builder;
};

}  // namespace portune::worker
