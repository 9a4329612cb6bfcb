// Picks a problem's configuration for sizes that it was never tuned at. docs/shapes.md tells how.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/device_class.hpp"
#include "core/problem.hpp"
#include "core/results/stored_model.hpp"
#include "core/value.hpp"

namespace portune::analysis::shapes {

inline constexpr const char* model_kind = "shapes";

/// A value for each of a problem's sizes, in their declared order.
using Shape = std::vector<std::int64_t>;

/// What a model knows of a device.
struct Target {
  DeviceClass device_class;
  /// The most that one work-group may have. Zero where unknown.
  std::int64_t local_bytes = 0;
  std::int64_t group_items = 0;
};

struct Pick {
  /// A position in Picker::candidates.
  std::size_t candidate = 0;
  /// Whether the shape is so unlike those of the training that the pick is a guess.
  bool is_far = false;
};

/// A model made ready for one device. Copies share their state, which never changes.
class Picker {
 public:
  /// All that it may pick. None was ever wrong, and all are within the device's limits.
  [[nodiscard]] const std::vector<Values>& candidates() const;
  /// The most similar of the devices that the model was trained on.
  [[nodiscard]] const Target& likeness() const;
  /// False if the model was not trained on this class of device.
  [[nodiscard]] bool knows_device() const;
  /// Nothing if no candidate meets the problem's conditions at this shape. Throws InputError for
  /// a negative size, or the wrong number of them. `is_wanted` may narrow the choice.
  [[nodiscard]] std::optional<Pick> pick(
      std::span<const std::int64_t> shape,
      const std::function<bool(const Values&)>& is_wanted = {}) const;

 private:
  friend class Model;
  class Impl;
  explicit Picker(std::shared_ptr<const Impl> impl) : m_impl(std::move(impl)) {}

  std::shared_ptr<const Impl> m_impl;
};

struct ModelState;

/// Of one problem. Copies share their state, which never changes.
class Model {
 public:
  explicit Model(ModelState state);
  /// Throws InputError, naming the file, if it holds no such model or a damaged one.
  explicit Model(const ModelFile& file);

  [[nodiscard]] StoredModel stored() const;

  [[nodiscard]] const std::string& problem() const;
  [[nodiscard]] const std::vector<std::string>& parameters() const;
  /// In their declared order.
  [[nodiscard]] const std::vector<std::string>& size_names() const;
  /// What it was trained on.
  [[nodiscard]] const std::vector<Target>& targets() const;
  [[nodiscard]] const std::vector<Shape>& shapes() const;
  /// The conditions that depend on a size, and the parameters with their bindings but no values.
  [[nodiscard]] const SpaceDefinition& space() const;

  /// For one of `targets`, or for any other device. Limits that are unknown are taken to be those
  /// of the most similar of `targets`.
  [[nodiscard]] Picker picker(const Target& target) const;

  [[nodiscard]] const ModelState& state() const { return *m_state; }

 private:
  std::shared_ptr<const ModelState> m_state;
};

}  // namespace portune::analysis::shapes
