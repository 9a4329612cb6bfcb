// The contents of arguments and references.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "core/t1/data_type.hpp"
#include "core/t1/file_data.hpp"
#include "core/t1/formula.hpp"

namespace portune::t1 {

enum class FillType : std::uint8_t { constant, random, generator, binary_raw, binary_hdf };

/// The `FillType` of an argument or a reference.
[[nodiscard]] FillType read_fill_type(const Node& node);

/// What an argument or a reference loads from a file, if it does.
[[nodiscard]] std::optional<FileData> read_file_data(const Node& node, const DataType& type,
                                                     Files& files);

/// What a fill needs to know of the memory that it is for.
struct FillTarget {
  DataType type;
  /// In T1 elements.
  std::size_t size = 0;
  /// The argument's position, which selects the stream of a random fill without a seed.
  std::size_t position = 0;
};

/// A recipe, cheap to make and to keep. Making it checks all that can be checked at once.
class Fill {
 public:
  /// Reads `FillType` and the keys that go with it. Only a constant may use `scope`'s variables.
  Fill(const Node& node, const FillTarget& target, const Scope& scope, Files& files);
  /// Contents of which only the sum is known.
  Fill(const Formula& total, const FillTarget& target);

  /// `buffer` has the target's size.
  void write(const HostBuffer& buffer, std::span<const Value> variables = {}) const;
  /// Equal texts mean equal contents for one target.
  [[nodiscard]] std::string meaning() const;
  [[nodiscard]] bool is_zero() const;

 private:
  struct Constant {
    Formula value;
  };
  struct Random {
    Number minimum = 0;
    Number limit = 0;
    std::uint64_t seed = 0;
  };
  struct Generator {
    Formula value;
  };
  struct Total {
    Number sum = 0;
  };
  using Recipe = std::variant<Constant, Random, Generator, FileData, Total>;

  static Recipe read_recipe(const Node& node, const FillTarget& target, const Scope& scope,
                            Files& files);
  static Random read_random(const Node& node, const FillTarget& target, const Scope& scope);

  template <class T>
  void write_lanes(std::span<T> lanes, std::span<const Value> variables) const;

  DataType m_type;
  Recipe m_recipe;
};

}  // namespace portune::t1
