#include "core/t1/fill.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/support/overloaded.hpp"
#include "core/workload/random_fill.hpp"
#include "portune/random.hpp"

namespace portune::t1 {
namespace {

/// Far from the seeds that people write.
constexpr std::uint64_t first_unseeded_stream = std::uint64_t{1} << 63U;

/// Floating-point lanes go through double, whose width is the same on every machine.
template <class T>
T narrow(Number number) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(number);
  } else {
    return static_cast<T>(static_cast<double>(number));
  }
}

/// Integers must fit exactly; floating-point numbers may round, but not overflow.
template <class T>
bool fits(Number number, const DataType& type) {
  if constexpr (std::is_integral_v<T>) {
    return number >= type.lowest && number <= type.highest && narrow<T>(number) == number;
  } else {
    return std::isfinite(static_cast<double>(narrow<T>(number))) || !std::isfinite(number);
  }
}

template <class T>
T evaluate_lane(const Formula& formula, const DataType& type, std::span<const Value> variables) {
  const Number number = formula.number(variables);
  if (!fits<T>(number, type)) {
    formula.place().fail(
        fmt::format("{} does not fit the type {}", number_text(number), type.name));
  }
  return narrow<T>(number);
}

template <class T>
T generated_lane(const Formula& formula, const DataType& type, std::size_t index) {
  const Value i = static_cast<std::int64_t>(index);
  try {
    return evaluate_lane<T>(formula, type, {&i, 1});
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} (at i = {})", error.what(), index));
  }
}

template <class T>
void write_random(std::span<T> lanes, Number minimum, Number limit, std::uint64_t seed) {
  if constexpr (std::is_integral_v<T>) {
    const auto least = static_cast<std::make_unsigned_t<T>>(static_cast<T>(minimum));
    const auto largest = static_cast<std::uint64_t>(limit - 1 - minimum);
    const bool any_bits = largest == std::numeric_limits<std::uint64_t>::max();
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      const std::uint64_t bits = random_bits(seed, i);
      lanes[i] = static_cast<T>(least + (any_bits ? bits : bits % (largest + 1)));
    }
  } else {
    fill_with_random_reals(lanes, static_cast<double>(limit), seed, static_cast<double>(minimum));
  }
}

/// What one lane cannot hold, for want of range or of digits, is carried to the next.
template <class T>
void write_total(std::span<T> lanes, Number sum, const DataType& type) {
  std::ranges::fill(lanes, T{});
  for (T& lane : lanes) {
    lane = narrow<T>(std::clamp(sum, type.lowest, type.highest));
    if (lane == T{}) {
      break;
    }
    sum -= static_cast<Number>(lane);
  }
}

Formula read_constant(const Node& node, const DataType& type, const Scope& scope) {
  const std::optional<Node> written = node.find("FillValue");
  Formula value = written ? Formula(*written, scope) : Formula("0", {}, node.place());
  if (value.is_constant()) {
    with_element_type(type.lane_type, [&]<class T>(T) { evaluate_lane<T>(value, type, {}); });
  }
  return value;
}

Formula read_generator(const Node& source, const FillTarget& target, Scope scope) {
  scope.variables = {"i"};
  Formula value(source, scope);
  // Most faults show at one end or the other.
  with_element_type(target.type.lane_type, [&]<class T>(T) {
    generated_lane<T>(value, target.type, 0);
    generated_lane<T>(value, target.type, target.size * target.type.lanes - 1);
  });
  return value;
}

}  // namespace

FillType read_fill_type(const Node& node) {
  const std::optional<Node> type = node.find("FillType");
  if (!type) {
    if (node.find("DataSource")) {
      node.fail("DataSource needs a FillType of Generator, BinaryRaw or BinaryHDF");
    }
    return FillType::constant;
  }
  if (type->text() == "Script") {
    type->fail("Script is not supported, as portune runs no Python; use Generator or BinaryRaw");
  }
  return type->choice<FillType>({{"Constant", FillType::constant},
                                 {"Random", FillType::random},
                                 {"Generator", FillType::generator},
                                 {"BinaryRaw", FillType::binary_raw},
                                 {"BinaryHDF", FillType::binary_hdf}});
}

std::optional<FileData> read_file_data(const Node& node, const DataType& type, Files& files) {
  const FillType fill = read_fill_type(node);
  if (fill == FillType::binary_hdf) {
    return FileData::from_hdf5(node, type, files);
  }
  return fill == FillType::binary_raw ? std::optional(FileData::from_file(node, type, files))
                                      : std::nullopt;
}

Fill::Fill(const Node& node, const FillTarget& target, const Scope& scope, Files& files)
    : m_type(target.type), m_recipe(read_recipe(node, target, scope, files)) {}

Fill::Fill(const Formula& total, const FillTarget& target)
    : m_type(target.type), m_recipe(Total{total.number()}) {
  const Number sum = total.number();
  const auto lanes = static_cast<Number>(target.size * m_type.lanes);
  const bool in_range = sum >= m_type.lowest * lanes && sum <= m_type.highest * lanes;
  if (!in_range || (is_integer(m_type.lane_type) && sum != std::trunc(sum))) {
    total.place().fail(fmt::format("{} elements of {} cannot add up to {}", target.size,
                                   m_type.name, number_text(sum)));
  }
}

Fill::Recipe Fill::read_recipe(const Node& node, const FillTarget& target, const Scope& scope,
                               Files& files) {
  switch (read_fill_type(node)) {
    case FillType::random:
      return read_random(node, target, {.constants = scope.constants, .lists = scope.lists});
    case FillType::generator:
      return Generator{read_generator(node.at("DataSource"), target, scope)};
    case FillType::binary_raw:
    case FillType::binary_hdf: {
      FileData data = read_file_data(node, target.type, files).value();
      data.require_size(target.size);
      return data;
    }
    case FillType::constant:
      break;
  }
  return Constant{read_constant(node, target.type, scope)};
}

Fill::Random Fill::read_random(const Node& node, const FillTarget& target, const Scope& scope) {
  const DataType& type = target.type;
  const bool integral = is_integer(type.lane_type);
  // Integers below 1 would all be zero, so their limit has no default.
  const Formula limit = integral || node.find("FillValue") ? Formula(node.at("FillValue"), scope)
                                                           : Formula("1", {}, node.place());
  Random random{.limit = limit.number(), .seed = first_unseeded_stream + target.position};
  const auto can_hold = [&](Number number) {
    return with_element_type(type.lane_type, [&]<class T>(T) { return fits<T>(number, type); });
  };
  if (const std::optional<Node> minimum = node.find("FillMinimum")) {
    random.minimum = Formula(*minimum, scope).number();
    if (!std::isfinite(random.minimum) || !can_hold(random.minimum)) {
      minimum->fail(
          fmt::format("{} does not fit the type {}", number_text(random.minimum), type.name));
    }
  }
  if (!std::isfinite(random.limit) || random.limit <= random.minimum) {
    limit.place().fail(
        fmt::format("a Random fill is uniform on [{0}, FillValue), so this must be above {0}",
                    number_text(random.minimum)));
  }
  if (!can_hold(integral ? random.limit - 1 : random.limit)) {
    limit.place().fail(fmt::format("the range up to {} does not fit the type {}",
                                   number_text(random.limit), type.name));
  }
  if (const std::optional<Node> seed = node.find("RandomSeed")) {
    random.seed = static_cast<std::uint64_t>(Formula(*seed, scope).integer());
  }
  return random;
}

template <class T>
void Fill::write_lanes(std::span<T> lanes, std::span<const Value> variables) const {
  std::visit(Overloaded{
                 [&](const Constant& constant) {
                   std::ranges::fill(lanes, evaluate_lane<T>(constant.value, m_type, variables));
                 },
                 [&](const Random& random) {
                   write_random(lanes, random.minimum, random.limit, random.seed);
                 },
                 [&](const Generator& generator) {
                   for (std::size_t i = 0; i < lanes.size(); ++i) {
                     lanes[i] = generated_lane<T>(generator.value, m_type, i);
                   }
                 },
                 [&](const FileData& data) { data.write(std::as_writable_bytes(lanes)); },
                 [&](const Total& total) { write_total(lanes, total.sum, m_type); },
             },
             m_recipe);
}

void Fill::write(const HostBuffer& buffer, std::span<const Value> variables) const {
  with_element_type(m_type.lane_type, [&]<class T>(T) { write_lanes(buffer.as<T>(), variables); });
}

std::string Fill::meaning() const {
  return std::visit(
      Overloaded{
          [](const Constant& constant) { return "constant " + constant.value.meaning(); },
          [](const Random& random) {
            return fmt::format("random {} {}{}", number_text(random.limit), random.seed,
                               random.minimum == 0 ? "" : " from " + number_text(random.minimum));
          },
          [](const Generator& generator) { return "generator " + generator.value.meaning(); },
          [](const FileData& data) { return data.meaning(); },
          [](const Total& total) { return "total " + number_text(total.sum); },
      },
      m_recipe);
}

bool Fill::is_zero() const {
  const auto* constant = std::get_if<Constant>(&m_recipe);
  return constant != nullptr && constant->value.is(0);
}

}  // namespace portune::t1
