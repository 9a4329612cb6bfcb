// From flags and files to a workload, without a device.

#include "stencil/workload/workload.hpp"

#include <gmock/gmock.h>

#include <map>
#include <numeric>

#include "core/arrays/npy.hpp"
#include "core/error.hpp"
#include "stencil/workload/argument_text.hpp"
#include "tests/support/files.hpp"
#include "worker/executor/plugin_setup.hpp"

namespace portune::stencil {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

constexpr const char* filter_text = R"(#pragma imcl grid(in, out)
void filter(Image<float> in, Image<float> out, float* w, int radius, float gain) {
    float sum = 0.0f;
    for (int d = -radius; d <= radius; d++) sum += w[d + radius] * in[idx][idy + d];
    out[idx][idy] = gain * sum;
})";

/// What a user would put on the command line.
struct StencilUse {
  std::string text = filter_text;
  std::vector<std::string> sizes;
  std::map<std::string, std::string> arguments;
  /// By "NAME.EXTENSION", the contents of the input NAME.
  std::map<std::string, std::string> files;

  [[nodiscard]] Instance instance() const {
    ProblemBundle bundle{.path = "folder/test.imcl",
                         .size_requests = sizes,
                         .binary_files = files,
                         .arguments = arguments,
                         .source = text};
    for (const auto& [path, contents] : files) {
      bundle.inputs[path.substr(0, path.find('.'))] = path;
    }
    worker::PluginSetup setup(bundle, std::nullopt);
    return instantiate(setup);
  }

  [[nodiscard]] std::vector<Buffer> buffers() const {
    return StencilWorkload(instance()).declare().buffers;
  }

  template <class T>
  [[nodiscard]] std::vector<T> contents(BufferId id, bool evaluated) const {
    const StencilWorkload workload(instance());
    std::vector<Array> arrays;
    std::vector<HostBuffer> views;
    for (const Buffer& buffer : workload.declare().buffers) {
      arrays.push_back(zeroed_array(buffer.type, {static_cast<std::int64_t>(buffer.length)}));
      views.emplace_back(arrays.back().bytes);
    }
    workload.fill(views);
    if (evaluated) {
      workload.reference(views);
    }
    return {views[id].as<T>().begin(), views[id].as<T>().end()};
  }
};

std::string zeroed_npy(ElementType type, const ArrayShape& shape) {
  return npy_header(type, shape) + std::string(zeroed_array(type, shape).bytes.size(), '\0');
}

TEST(StencilSizes, ComeFromPresetsFlagsFilesOrTheDirective) {
  const auto extent_of = [](const StencilUse& use) { return use.instance().grid.extent; };
  EXPECT_THAT(extent_of({}), ElementsAre(2048, 2048, 1));
  EXPECT_THAT(extent_of({.sizes = {"100"}}), ElementsAre(100, 100, 1));
  EXPECT_THAT(extent_of({.sizes = {"tiny"},
                         .files = {{"in.npy", zeroed_npy(ElementType::float32, {3, 5})}}}),
              ElementsAre(5, 3, 1));
  EXPECT_THAT(extent_of({.text = "#pragma imcl grid_size(7, 9)\n"
                                 "void f(Image<int> out) { out[idx][idy] = idx; }",
                         .sizes = {"large"}}),
              ElementsAre(7, 9, 1));
  const StencilUse stepping{.sizes = {"steps=5", "tiny"}};
  EXPECT_EQ(stepping.instance().grid.steps, 5);
}

TEST(StencilArguments, ThatDoNotFitAreRefusedWithTheCause) {
  const std::string image = zeroed_npy(ElementType::float32, {3, 5});
  const std::vector<std::pair<StencilUse, std::string>> causes = {
      {{.sizes = {"0x4"}}, "the grid is 0x4"},
      {{.sizes = {"65536x32768"}}, "from 1 to 2147483647 pixels"},
      {{.sizes = {"8x8x8"}}, "the stencil has two dimensions"},
      {{.sizes = {"step=2"}}, "(the problem has width, height, steps)"},
      {{.arguments = {{"steps", "3"}}}, "write --size steps=3"},
      {{.text = "#pragma imcl grid_size(7, 9)\nvoid f(Image<int> a) { a[idx][idy] = 1; }",
        .sizes = {"7"}},
       "grid_size fixes the grid at 7x9"},
      {{.sizes = {"steps=0"}}, "steps is 0"},
      {{.sizes = {"5x4"}, .files = {{"in.npy", image}}}, "the input has height=3"},
      {{.arguments = {{"radius", "1.5"}}}, "--arg radius: '1.5' is not a whole number"},
      {{.arguments = {{"gain", "1e39"}}}, "--arg gain: '1e39' is not a number that a float"},
      {{.arguments = {{"gain", "0,5"}}}, "is 2 values, and it takes one"},
      {{.arguments = {{"w", "1,,2"}}}, "--arg w: a value is missing"},
      {{.arguments = {{"swap", "in"}}}, "not of the form in:out"},
      {{.arguments = {{"swap", "in:ou"}}}, "there is no image 'ou'"},
      {{.arguments = {{"swap", "in:out,out:in"}}}, "'out' is named twice"},
      {{.arguments = {{"w", "1,2,3"}}, .files = {{"w.npy", image}}}, "--arg gives its values too"},
      {{.files = {{"in.png", image.substr(1)}}}, "--input in: in.png: give a .npy or .pgm file"},
      {{.files = {{"in.raw", "1234"}}}, "--size gives a raw file's sides"},
      {{.files = {{"in.npy", zeroed_npy(ElementType::float32, {0, 5})}}}, "holds no elements"},
      {{.files = {{"in.npy", zeroed_npy(ElementType::uint8, {2, 2, 3})}}}, "needs (height, width)"},
      {{.files = {{"in.npy", image}, {"out.npy", zeroed_npy(ElementType::float32, {5, 3})}}},
       "has the shape (5, 3), and the grid has (3, 5)"},
      {{.files = {{"in.npy", npy_header(ElementType::float64, {1, 1}) + "01234567"}}},
       "astype('float32')"},
      {{.text = "#pragma imcl grid(a)\nvoid f(Image<int> a, int w[3]) { a[idx][idy] = w[1]; }",
        .arguments = {{"w", "1,2"}}},
       "2 values are given, and the stencil declares 3"},
      {{.text = "#pragma imcl grid(a)\n"
                "void f(Image<int> a, int* w) { a[idx][idy] = w[a[idx][idy]]; }"},
       "test.imcl:2:27: the indices do not tell how long 'w' is"}};
  for (const auto& entry : causes) {
    EXPECT_THAT([&] { std::ignore = entry.first.instance(); },
                ThrowsMessage<InputError>(HasSubstr(entry.second)));
  }
}

TEST(StencilArguments, AreWrittenAsInCOrPython) {
  const Array reals = parse_array("[[1, +2.5f] [-3e1\t.5]]", ElementType::float32);
  EXPECT_THAT(reals.elements<float>(), ElementsAre(1, 2.5, -30, 0.5));
  const Array bytes = parse_array("{0xFF, true, 010}", ElementType::uint8);
  EXPECT_THAT(bytes.elements<std::uint8_t>(), ElementsAre(255, 1, 10));
  EXPECT_THROW(std::ignore = parse_scalar("256", ElementType::uint8), InputError);
  const std::string largest = "18446744073709551615";
  EXPECT_EQ(scalar_text(parse_scalar(largest, ElementType::uint64), ElementType::uint64), largest);
}

TEST(StencilArguments, HaveDefaultsThatTheUserIsToldOf) {
  const StencilUse use{.sizes = {"tiny"}, .arguments = {{"radius", "2"}}};
  EXPECT_THAT(use.instance().notes, ElementsAre("test takes --arg gain=0.125 by default"));
  const std::vector<float> weights = use.contents<float>(2, false);
  EXPECT_EQ(weights.size(), 5);
  EXPECT_FLOAT_EQ(std::accumulate(weights.begin(), weights.end(), 0.0F), 1);

  const StencilUse sided{
      .text = "#pragma imcl grid(a)\nvoid f(Image<int> a, int height) { a[idx][idy] = height; }",
      .sizes = {"1x2"}};
  EXPECT_THAT(sided.contents<int>(0, true), ElementsAre(2, 2));
}

TEST(StencilArguments, ReachTheReferenceFromFlagsAndFiles) {
  const StencilUse use{.arguments = {{"w", "1,10,100"}, {"gain", "2"}},
                       .files = {{"in.pgm", "P2 1 3 9  1 2 3"}}};
  EXPECT_THAT(use.contents<float>(1, true), ElementsAre(420, 642, 64));
}

TEST(StencilArguments, GeneratedIntegersKeepLifeAlive) {
  const StencilUse life{.text = R"(#pragma imcl grid(a, b)
      void life(Image<int> a, Image<int> b) {
          int block = 0;
          for (int i = 0; i < 9; i++) block += a[idx + i % 3 - 1][idy + i / 3 - 1];
          b[idx][idy] = block == 3 || (block == 4 && a[idx][idy] == 1);
      })",
                        .sizes = {"tiny", "steps=3"}};
  EXPECT_GT(std::ranges::count(life.contents<int>(1, true), 1), 100);
}

TEST(StencilBuffers, HaveTheHaloOfTheFootprint) {
  StencilUse use{.sizes = {"8x20"}, .arguments = {{"radius", "3"}}};
  std::vector<Buffer> buffers = use.buffers();
  EXPECT_EQ(buffers[0].halo, 3);
  EXPECT_EQ(buffers[0].access, Access::read_only);
  EXPECT_EQ(buffers[1].halo, 0);
  EXPECT_EQ(buffers[1].access, Access::write_only);
  EXPECT_EQ(buffers[2].distribution, Distribution::replicated);
  EXPECT_THAT(StencilWorkload(use.instance()).plan({{}, {}}).phases[0].shares, IsEmpty());

  use.sizes.emplace_back("steps=2");
  buffers = use.buffers();
  EXPECT_EQ(buffers[0].access, Access::read_write);
  EXPECT_EQ(buffers[1].halo, 3);
  EXPECT_THAT(StencilWorkload(use.instance()).plan({{}, {}}).phases[0].shares, ElementsAre(0));
}

TEST(StencilBuffers, ThatAreReadAnywhereAreHeldWhole) {
  StencilUse transpose{.text =
                           "#pragma imcl grid(a, b)\n"
                           "void f(Image<int> a, Image<int> b) { b[idx][idy] = a[idy][idx]; }",
                       .sizes = {"9"}};
  const Buffer once = transpose.buffers()[0];
  EXPECT_TRUE(once.distribution == Distribution::replicated || once.halo == 8);
  transpose.sizes.emplace_back("steps=2");
  EXPECT_EQ(transpose.buffers()[0].halo, 8);
}

TEST(StencilSteps, RotateThreeImages) {
  const StencilUse fibonacci{
      .text =
          "#pragma imcl grid(a, b, c)\nvoid f(Image<int> a, Image<int> b, Image<int> c) {\n"
          "  c[idx][idy] = a[idx][idy] + b[idx][idy];\n}",
      .sizes = {"steps=5"},
      .arguments = {{"swap", "a:b:c"}},
      .files = {{"a.pgm", "P2 1 1 9 1"}, {"b.pgm", "P2 1 1 9 2"}}};
  EXPECT_THAT(fibonacci.contents<int>(2, true), ElementsAre(21));
}

TEST(StencilSteps, KeepABorderThatIsNeverWritten) {
  StencilUse inner{.text =
                       "#pragma imcl grid(a, b)\nvoid f(Image<int> a, Image<int> b) {\n"
                       "  if (idx > 0) b[idx][idy] = a[idx - 1][idy] + a[idx][idy];\n}",
                   .sizes = {"steps=3"},
                   .files = {{"a.pgm", "P2 2 1 9  5 1"}}};
  EXPECT_THAT(inner.instance().notes, Contains(HasSubstr("--arg swap=a:b")));
  EXPECT_THAT(inner.contents<int>(1, true), ElementsAre(5, 16));
  inner.arguments["swap"] = "b:a";
  EXPECT_THAT(inner.contents<int>(1, true), ElementsAre(5, 16));
}

/// With a plain PGM's numbers as its first image.
StencilUse built_in_on(const std::string& name, const std::string& picture,
                       std::map<std::string, std::string> arguments = {}) {
  return {.text = testing::read_file(testing::source_path("suites/stencils/" + name + ".imcl")),
          .arguments = std::move(arguments),
          .files = {{"in.pgm", "P2 " + picture}}};
}

std::string counting_to(int last) {
  std::string list;
  for (int value = 1; value <= last; ++value) {
    list += std::to_string(value) + ' ';
  }
  return list;
}

TEST(StencilSuite, ConvolutionsWeighRowByRowAndClampAtTheEdges) {
  const std::string spot = "3 3 1  0 0 0  0 1 0  0 0 0";
  EXPECT_THAT(built_in_on("blur", spot, {{"weight", counting_to(49)}}).contents<float>(1, true),
              ElementsAre(33, 32, 31, 26, 25, 24, 19, 18, 17));
  EXPECT_THAT(built_in_on("separable", spot, {{"across", counting_to(5)}, {"down", "0,1,10,100,0"}})
                  .contents<float>(1, true),
              ElementsAre(400, 300, 200, 40, 30, 20, 4, 3, 2));
  // The second pixel is under the last two columns of the first's weights, and three of its own.
  EXPECT_THAT(built_in_on("convolution", "2 1 9  0 1", {{"weight", counting_to(25)}})
                  .contents<std::uint8_t>(1, true),
              ElementsAre(145, 210));
  EXPECT_THAT(built_in_on("convolution", "1 1 9  1", {{"weight", counting_to(25)}})
                  .contents<std::uint8_t>(1, true),
              ElementsAre(255));
}

TEST(StencilSuite, SobelGivesEightTimesASlope) {
  EXPECT_EQ(built_in_on("sobel", "3 3 99  0 3 6  4 7 10  8 11 14").contents<float>(1, true)[4], 40);
}

TEST(StencilSuite, HarrisTellsACornerFromAnEdge) {
  EXPECT_GT(built_in_on("harris", "2 2 9  9 0  0 0").contents<float>(1, true)[0], 0);
  EXPECT_LT(built_in_on("harris", "2 2 9  9 0  9 0").contents<float>(1, true)[0], 0);
}

TEST(StencilSuite, HeatSpreadsAlongEveryAxisAndNoneIsLost) {
  StencilUse heat = built_in_on("heat", "");
  heat.files = {{"in.npy", npy_header(ElementType::uint8, {2, 2, 2}) + '\x08' + std::string(7, 0)}};
  EXPECT_THAT(heat.contents<float>(1, true), ElementsAre(5, 1, 1, 0, 1, 0, 0, 0));
}

}  // namespace
}  // namespace portune::stencil
