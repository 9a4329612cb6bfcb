// Buffers passed as images, on the first device.

#include <gmock/gmock.h>

#include <array>
#include <numeric>

#include "devices/backends.hpp"

namespace portune::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::Property;
using ::testing::Throws;

class Images : public ::testing::Test {
 protected:
  using Contents = std::array<std::int32_t, 8>;
  static constexpr std::size_t margin = 4096;

  void write(Memory& memory, std::int32_t first) {
    Contents contents{};
    std::iota(contents.begin(), contents.end(), first);
    device->write(memory, margin, std::as_bytes(std::span(contents)));
  }

  /// The first two channels of the second pixel.
  std::array<std::int32_t, 2> sample(const Argument& input, Memory& from, Memory& to) {
    device->enqueue(*module, {.kernel = "sample", .arguments = {input, buffer(1)}},
                    std::array{&from, &to});
    std::array<std::int32_t, 2> channels{};
    device->read(to, margin, std::as_writable_bytes(std::span(channels)));
    return channels;
  }

  std::unique_ptr<Device> device =
      devices::open_device(devices::list_devices().at(0), [](Activity) {});
  std::unique_ptr<Memory> one = device->allocate(sizeof(Contents) + 2 * margin, margin);
  std::unique_ptr<Memory> other = device->allocate(sizeof(Contents) + 2 * margin, margin);
  std::string log;
  std::unique_ptr<Module> module = device->build({R"(
      __kernel void sample(read_only image1d_buffer_t in, __global int2* out) {
        *out = read_imagei(in, 1).xy;
      })"},
                                                 "", log);
};

TEST_F(Images, ShowWhatTheBufferHoldsNowWhicheverItIs) {
  write(*one, 10);
  EXPECT_THAT(sample(image(0, ElementType::int32), *one, *other), ElementsAre(11, 0));
  EXPECT_THAT(sample(image(0, ElementType::int32, 4), *one, *other), ElementsAre(14, 15));

  write(*one, 20);
  EXPECT_THAT(sample(image(0, ElementType::int32, 4), *one, *other), ElementsAre(24, 25));
  EXPECT_THAT(sample(image(0, ElementType::int32), *other, *one), ElementsAre(25, 0));
  EXPECT_THAT(sample(image(0, ElementType::int32), *one, *other), ElementsAre(0, 0));
}

TEST_F(Images, ThatTheDeviceCannotMakeAreInvalid) {
  const auto is_invalid =
      Throws<ConfigurationFailure>(Property(&ConfigurationFailure::status, Status::invalid));

  EXPECT_THAT([&] { sample(image(0, ElementType::int64), *one, *other); }, is_invalid);
  EXPECT_THAT([&] { sample(image(0, ElementType::int32, 3), *one, *other); }, is_invalid);
  one = device->allocate(sizeof(std::int32_t) + 2 * margin, margin);
  EXPECT_THAT([&] { sample(image(0, ElementType::int32, 4), *one, *other); }, is_invalid);
}

}  // namespace
}  // namespace portune::testing
