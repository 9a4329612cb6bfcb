// Generated kernels on the first device, against the reference. With PORTUNE_SWEEP=N, each stencil
// also runs in N random configurations, at random sizes.

#include <gtest/gtest.h>

#include "core/support/dice.hpp"
#include "core/support/text.hpp"
#include "devices/backends.hpp"
#include "tests/stencil/codegen/compiled.hpp"

namespace portune::testing {
namespace {

struct KernelCase {
  std::string name;
  std::string_view text;
  Grid3 extent;
  std::vector<Choices> choices;
};

void PrintTo(const KernelCase& tested, std::ostream* stream) { *stream << tested.name; }

constexpr std::string_view two_rules = R"(
#pragma imcl grid(a, b, out)
#pragma imcl boundary_cond(a:clamped, b:constant)
void lopsided(Image<float> a, Image<short> b, Image<float> out, float w[4], float gain, int r) {
  float sum = 0;
  int x, y;
  for (y = idy - r; y <= idy + 1; y++)
    for (x = idx - 1; x <= idx + r; x++) sum += w[x - idx + 1] * a[x][y];
  out[idx][idy] = gain * sum + b[idx - 5][idy + 3] - b[idx + 1][idy - 1];
})";

constexpr std::string_view volume_text = R"(
#pragma imcl grid(u, mask, v)
#pragma imcl boundary_cond(u:clamped)
void volume(Image<double> u, Image<unsigned char> mask, Image<double> v) {
  if (mask[idx + 1][idy - 1][idz + 1] > 7) return;
  v[idx][idy][idz] += u[idx - 1][idy][idz - 2] - pow(u[idx + 2][idy + 1][idz + 1], 2) +
                      pow(fabs(u[idx][idy][idz]) / 7, 1 / 2.2);
})";

constexpr std::string_view jumps_text = R"(
#pragma imcl grid(in, out, flags)
int steps_to_one(int n) {
  for (int steps = 0;; steps++) {
    if (n <= 1) return steps;
    n = n % 2 ? 3 * n + 1 : n / 2;
  }
}
void order(int pair[2]) {
  if (pair[0] > pair[1]) { int t = pair[0]; pair[0] = pair[1]; pair[1] = t; }
}
void jumps(Image<int> in, Image<long> out, Image<char> flags) {
  long total = 0;
  for (int d = -3; d <= 3; d++) {
    int v = in[idx + d][idy];
    if (v == 0) continue;
    if (v > 10) break;
    if (d > 1 && v > 2) total += in[idx][idy + d - 2];
    total += 100 / v;
  }
  int pair[2] = {in[idx][idy], in[idx][idy - 1]};
  switch (in[idx][idy] & 7) {
    case 0: total++;
    case 1: order(pair); break;
    default: total -= steps_to_one(idx + pair[1]);
    case 5: if (idy % 2) break; flags[idx][idy] = total < 0 || !pair[0];
  }
  int n = idx, k = 0;
  do { pair[k++ & 0] += n--; } while (0);
  while (n != 40 && n < 41) n++;
  out[idx][idy] = total * 1000 + pair[0] * 7 + pair[1] + n;
})";

constexpr std::string_view far_reads = R"(
#pragma imcl grid(in, shift, out)
#pragma imcl boundary_cond(shift:clamped)
const float levels[4] = {0.5f, -1, 2, 8};
void warp(Image<float> in, Image<char> shift, Image<float> out, float table[16]) {
  int s = shift[idx][idy];
  out[idx][idy] = in[idy][idx] + in[idx + 70][idy] + in[idx - 3][2 * idy] + in[3][idy] +
                  shift[idx + s % 3][idy - 1] + table[s & 15] * levels[s & 3];
})";

constexpr std::string_view shared_loops = R"(
#pragma imcl grid(in, out)
#pragma imcl boundary_cond(in:clamped)
void keep_larger(Image<int> out, int value) { if (value > out[idx][idy]) out[idx][idy] = value; }
void rows(Image<unsigned char> in, Image<int> out) {
  int sums[2] = {idy, 1}, reach = 2;
  reach -= 1;
  for (int v = -2; v <= reach; v++) {
    int line = 0;
    for (int u = -1; u <= 1; u++) line += (u + 2) * in[idx + u][idy + v];
    for (int y = idy; y < idy + 2; y++) if (line & 1) sums[y & 1] += in[idx][y];
    sums[v & 1] += line * v;
  }
  keep_larger(out, sums[0] - sums[1]);
})";

constexpr std::string_view counting_indices = R"(
#pragma imcl grid(in, out)
void count(Image<int> in, Image<int> out) {
  int x = idx, y = idy;
  if (in[idx][idy] & 1) out[x++][idy] += 5;
  int own = out[idx][y--];
  out[idx][idy] = own + 100 * x + 10000 * y;
})";

/// Every name is taken by OpenCL or by the code around the stencil.
constexpr std::string_view awkward_names = R"(
#pragma imcl grid(global, x)
float dot(float item, float kernel) { return item * kernel; }
void step(Image<unsigned> global, Image<int> x, int WIDTH, float half) {
  int vector_width = 2147483647, floatv = global[idx - WIDTH][idy], _cl_abs = 0;
  int bins[3] = {0};
  { int floatv = idx; _cl_abs += floatv; }
  bins[global[idx][idy] % 3]++;
  int wrapped = vector_width + abs(floatv);
  x[idx][idy] = (wrapped < 0) + bins[1] * (int)dot(8, half) + _cl_abs - -floatv;
})";

const std::vector<KernelCase> kernel_cases = {
    {"AlignedRows", two_rules, {96, 21, 1}, {{{"block_size_x", 16}, {"b_local", 1}}}},
    {"RaggedRows",
     two_rules,
     {75, 23, 1},
     {{{"vector_width", 4},
       {"aligned_loads", 0},
       {"tile_size_x", 2},
       {"interleaved", 1},
       {"block_size_x", 8},
       {"block_size_y", 4},
       {"a_image", 1},
       {"w_constant", 1}},
      {{"vector_width", 1},
       {"aligned_loads", 0},
       {"a_local", 1},
       {"unroll_y", 1},
       {"unroll_x", 2}}}},
    {"OnePixel", two_rules, {1, 1, 1}, {{}}},
    {"Volume", volume_text, {22, 7, 9}, {{{"vector_width", 8}, {"mask_local", 1}}}},
    {"Jumps",
     jumps_text,
     {37, 9, 1},
     {{{"aligned_loads", 0}, {"unroll_d", 1}, {"tile_size_y", 1}}}},
    {"FarReads", far_reads, {80, 12, 1}, {{{"streaming_stores", 1}, {"tile_size_y", 1}}}},
    {"Jammed", shared_loops, {40, 41, 1}, {{{"jammed", 1}, {"aligned_loads", 0}}}},
    {"IndicesWithEffects", counting_indices, {19, 5, 1}, {{{"tile_size_y", 1}}}},
    {"AwkwardNames", awkward_names, {19, 5, 1}, {{}}}};

class GeneratedKernel : public ::testing::TestWithParam<KernelCase> {
 protected:
  std::unique_ptr<Device> device =
      devices::open_device(devices::list_devices().at(0), [](Activity) {});
};

TEST_P(GeneratedKernel, MatchesTheReference) {
  const KernelCase& tested = GetParam();
  const Compiled compiled(tested.text, tested.extent);
  for (const Choices& choices : tested.choices) {
    const Values values = compiled.configuration(choices);
    EXPECT_TRUE(compiled.space().find(values));
    EXPECT_EQ(compiled.fault_on(*device, values), "");
  }

  const char* sweep = std::getenv("PORTUNE_SWEEP");
  Dice dice(std::hash<std::string>()(tested.name));
  for (int left = sweep != nullptr ? parse_number<int>(sweep).value() : 0; left > 0; --left) {
    Grid3 extent = tested.extent;
    for (std::int64_t& side : std::span(extent).first(compiled.kernel.span_factors.size())) {
      side = 1 + static_cast<std::int64_t>(dice.below(3 * static_cast<std::uint64_t>(side) + 4));
    }
    extent[0] = dice.below(2) == 0 ? extent[0] : groups_for(extent[0], 16) * 16;
    const Compiled resized(tested.text, extent);
    const Space space = resized.space();
    EXPECT_EQ(resized.fault_on(*device, space.at(dice.below(space.size()))), "")
        << ::testing::PrintToString(extent);
  }
}

INSTANTIATE_TEST_SUITE_P(Stencils, GeneratedKernel, ::testing::ValuesIn(kernel_cases),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace portune::testing
