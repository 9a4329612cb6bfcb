#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "core/arrays/npy.hpp"
#include "core/arrays/pgm.hpp"
#include "core/error.hpp"

namespace portune {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

template <class T>
std::vector<T> elements_of(const Array& array) {
  return {array.elements<T>().begin(), array.elements<T>().end()};
}

template <class T>
Array array_with(ElementType type, const ArrayShape& shape, const std::vector<T>& values) {
  Array array = zeroed_array(type, shape);
  std::ranges::copy(values, array.elements<T>().begin());
  return array;
}

std::string npy_file(const std::string& header, const std::string& data) {
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

std::string npy_file(const std::string& type, const std::string& shape, const std::string& data) {
  return npy_file("{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + ", }\n",
                  data);
}

TEST(Npy, WritesTheHeaderThatNumPyDoes) {
  std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }";
  header.resize(117, ' ');
  EXPECT_EQ(npy_header(ElementType::float32, {3, 4}), npy_file(header + '\n', ""));
  EXPECT_THAT(npy_header(ElementType::uint8, {5}), HasSubstr("'|u1'"));
  EXPECT_THAT(read_npy(npy_header(ElementType::uint8, {2}) + "ab").shape, ElementsAre(2));
}

TEST(Npy, BigEndianFortranOrderBecomesOurs) {
  std::string data;
  for (const int element : {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}) {
    data += "\1"s + static_cast<char>(element);
  }
  const Array array =
      read_npy(npy_file(R"({"shape":(2L,3L,2L),"fortran_order":True,"descr":">i2"})", data));

  EXPECT_EQ(array.type, ElementType::int16);
  EXPECT_THAT(array.shape, ElementsAre(2, 3, 2));
  EXPECT_THAT(elements_of<std::int16_t>(array),
              ElementsAre(256, 257, 258, 259, 260, 261, 262, 263, 264, 265, 266, 267));
}

TEST(Npy, ReadsTheLongerHeaderOfVersionTwo) {
  const std::string header = "{'descr': '|b1', 'fortran_order': False, 'shape': ()}";
  const Array array =
      read_npy("\x93NUMPY\2\0"s + static_cast<char>(header.size()) + "\0\0\0"s + header + "\1");
  EXPECT_THAT(elements_of<std::uint8_t>(array), ElementsAre(1));
}

TEST(Npy, AFaultyFileIsRefusedWithTheCause) {
  const std::map<std::string, std::string> causes = {
      {"PK\3\4", "use numpy.save"},
      {"1,2,3\n", "does not begin as a .npy file"},
      {"\x93NUMPY\4\0\0\0"s, "version 4"},
      {npy_file("'<c8'", "(1,)", "12345678"), "holds complex64"},
      {npy_file("'|O'", "(1,)", "12345678"), "the type '|O'"},
      {npy_file("[('a', '<i2'), ('b', '<i2')]", "(1,)", "1234"), "holds records"},
      {npy_file("'<f4'", "(-1,)", ""), "whole numbers"},
      {npy_file("'<f4'", "(2,)", "1234"),
       "holds 4 bytes of data, but float32 of shape (2,) takes 8"},
      {npy_file("'|u1'", "(2,)", "123"), "holds 3 bytes"},
      {npy_file("'|u1'", "(4294967296, 4294967296)", ""), "takes 18446744073709551616"},
      {npy_file("{'descr': '<f4'}", ""), "damaged"}};
  for (const auto& entry : causes) {
    EXPECT_THAT([&] { std::ignore = read_npy(entry.first); },
                ThrowsMessage<InputError>(HasSubstr(entry.second)));
  }
}

TEST(Npy, EveryTruncationIsRefused) {
  const std::string whole = npy_file("'<i2'", "(1, 2)", "abcd");
  ASSERT_EQ(read_npy(whole).length(), 2);
  for (std::size_t length = 0; length < whole.size(); ++length) {
    EXPECT_THROW(std::ignore = read_npy(whole.substr(0, length)), InputError) << length;
  }
}

TEST(Pgm, EveryWayOfSavingGivesTheSamePixels) {
  for (const std::string& file :
       {"P5\n3 2\n255\n\n\0 #\r\xFF"s, "P5\r\n# By hand\r\n3\t2\r\n255\r\n\n\0 #\r\xFF"s,
        "P5 3 2 255#end\n\n\0 #\r\xFF\n"s, "P2\n3 2\n255\n10 0 32\n35 13 255\n"s,
        "\xEF\xBB\xBFP2\r\n3 2 # sides\r\n255\r\n10\t0\t32\r\n\r\n35 13 255"s}) {
    const Array array = read_pgm(file);
    EXPECT_THAT(array.shape, ElementsAre(2, 3));
    EXPECT_THAT(elements_of<std::uint8_t>(array), ElementsAre(10, 0, 32, 35, 13, 255)) << file;
  }
}

TEST(Pgm, AFaultyFileIsRefusedWithTheCause) {
  const std::map<std::string, std::string> causes = {
      {"P6 1 1 255 abc", "colour"},
      {"\x89PNG", "does not begin with P2 or P5"},
      {"P5\n0 1\n255\n", "line 2: expected the width"},
      {"P5 2 2 255 abc", "holds 3 bytes"},
      {"P5 1 1 255 abc", "goes on after its 1 x 1 pixels"},
      {"P5 1 1 9 a", "the value 97"},
      {"P2 2 1 9\n1\n10", "line 3: expected a pixel, from 0 to 9"},
      {"P2 2 1 9\n1", "found the end"},
      {"P2 2000000000 2000000000 9 1", "too short"}};
  for (const auto& entry : causes) {
    EXPECT_THAT([&] { std::ignore = read_pgm(entry.first); },
                ThrowsMessage<InputError>(HasSubstr(entry.second)));
  }
}

TEST(Pgm, WritingRoundsClampsAndWidens) {
  const Picture narrow =
      pgm_of(array_with<float>(ElementType::float32, {1, 4}, {-3, 1.6F, NAN, 9}));
  EXPECT_EQ(narrow.contents, "P5\n4 1\n255\n\0\2\0\x09"s);
  EXPECT_EQ(narrow.altered, 3);

  const Picture wide = pgm_of(array_with<std::int32_t>(ElementType::int32, {2, 1}, {1, 258}));
  EXPECT_EQ(wide.contents, "P5\n1 2\n258\n\0\1\1\2"s);
  EXPECT_THAT(elements_of<std::uint16_t>(read_pgm(wide.contents)), ElementsAre(1, 258));
}

TEST(Array, IsConvertedOnlyIfNothingIsLost) {
  const auto reals = [](double last) {
    return array_with<double>(ElementType::float64, {2, 2}, {0, 1, last, 255});
  };
  EXPECT_THAT(elements_of<std::uint8_t>(converted(reals(7), ElementType::uint8)),
              ElementsAre(0, 1, 7, 255));
  EXPECT_TRUE(std::isnan(converted(reals(NAN), ElementType::float32).elements<float>()[2]));
  for (const double lost : {-1.0, 256.0, 0.5, std::nan("")}) {
    EXPECT_THROW(std::ignore = converted(reals(lost), ElementType::uint8), InputError) << lost;
  }
  EXPECT_THAT([&] { std::ignore = converted(reals(0.1), ElementType::float32); },
              ThrowsMessage<InputError>(HasSubstr("[1, 0] is 0.1, which float32 cannot hold")));
}

}  // namespace
}  // namespace portune
