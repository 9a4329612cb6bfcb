#include "core/t1/data_type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "core/t1/formula.hpp"

namespace portune::t1 {
namespace {

constexpr std::size_t max_custom_bytes = 65536;
/// std::numeric_limits does not know the type.
constexpr Number largest_half = 65504;

template <class T>
DataType type_of(const char* name, ElementType lane_type) {
  return {name, lane_type, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
}

std::vector<DataType> known_types(Language language) {
  std::vector<DataType> types = {
      type_of<std::int8_t>("int8", ElementType::int8),
      type_of<std::uint8_t>("uint8", ElementType::uint8),
      type_of<std::int16_t>("int16", ElementType::int16),
      type_of<std::uint16_t>("uint16", ElementType::uint16),
      type_of<std::int32_t>("int32", ElementType::int32),
      type_of<std::uint32_t>("uint32", ElementType::uint32),
      type_of<std::int64_t>("int64", ElementType::int64),
      type_of<std::uint64_t>("uint64", ElementType::uint64),
      type_of<std::int32_t>("int", ElementType::int32),
      type_of<std::uint32_t>("uint", ElementType::uint32),
      type_of<bool>("bool", ElementType::uint8),
      type_of<std::uint8_t>("custom", ElementType::uint8),
  };
  for (const DataType& real : {DataType{"half", ElementType::float16, -largest_half, largest_half},
                               type_of<float>("float", ElementType::float32),
                               type_of<double>("double", ElementType::float64)}) {
    types.push_back(real);
    for (const std::size_t width : {2U, 3U, 4U, 8U, 16U}) {
      DataType& vector = types.emplace_back(real);
      vector.name += std::to_string(width);
      // OpenCL pads a vector of three; CUDA does not.
      vector.is_padded = width == 3 && language == Language::opencl;
      vector.lanes = vector.is_padded ? 4 : width;
    }
  }
  return types;
}

DataType find_type(const Node& name, Language language) {
  std::vector<std::string> names;
  for (const DataType& type : known_types(language)) {
    if (type.name == name.text()) {
      return type;
    }
    names.push_back(type.name);
  }
  name.fail(fmt::format("there is no type '{}'{}", name.text(), suggestion(name.text(), names)));
}

}  // namespace

std::string name_of(ElementType type) {
  const std::vector<DataType> types = known_types(Language::opencl);
  return std::ranges::find(types, type, &DataType::lane_type)->name;
}

DataType read_data_type(const Node& argument, Language language) {
  DataType type = find_type(argument.at("Type"), language);
  if (type.is_custom()) {
    type.lanes = Formula(argument.at("TypeSize"), {}).count(max_custom_bytes);
  } else if (const std::optional<Node> size = argument.find("TypeSize")) {
    // KTT writes 0 for a size that it was not told.
    const std::int64_t bytes = Formula(*size, {}).integer();
    if (bytes != 0 && std::cmp_not_equal(bytes, type.bytes())) {
      size->fail(fmt::format("a {} takes {} bytes, not {}", type.name, type.bytes(), bytes));
    }
  }
  return type;
}

}  // namespace portune::t1
