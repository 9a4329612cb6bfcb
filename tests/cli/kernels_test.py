"""What portune makes of a kernel's text: the check of its signature, and `init`."""

import json
import shlex
import shutil
import unittest

from folder_case import EXAMPLES, FolderCase

TWO_KERNELS = """
#include "real.h"
#ifndef UNROLL
#define UNROLL 8
#endif
#define AT(row, column) ((row) * side + (column))
enum { FIRST, SECOND };
typedef struct { int low, high; } Bounds;

kernel void clear(global int* out) { out[get_global_id(0)] = FIRST; }

kernel void shift(global const real* in, global real* out, constant int2* moves,
                  local real* spare, ELEMENT gain, uint side) {
  local real tile[TILE][TILE];
  int x = get_global_id(0), y = get_global_id(1), steps;
  Bounds bounds = {0, SECOND};
  tile[get_local_id(1)][get_local_id(0)] = in[AT(y, x)];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll UNROLL
  for (steps = bounds.low; steps < bounds.high; ++steps) {
#if USE_GAIN && !defined(DEBUG)
    out[AT(y, x)] = M_PI_F * gain * tile[get_local_id(1)][get_local_id(0)] + moves[0].x;
#else
    out[AT(y, x)] = M_PI_F * tile[get_local_id(1)][get_local_id(0)] * gain + moves[0].x;
#endif
  }
}
"""


class Kernels(FolderCase):
    def read(self, name):
        return json.loads((self.folder / name).read_text())

    def test_a_mismatch_ends_the_command_before_anything_runs(self):
        shutil.copytree(EXAMPLES / "reduction", self.folder, dirs_exist_ok=True)
        kernel = self.folder / "reduction.cl"
        kernel.write_text(kernel.read_text().replace("int n)", "long n)"))
        said = self.portune("tune", "reduction.json", status=2)
        self.assertIn("'n' is a Scalar of int32, but argument 3 of kernel 'reduce'", said)
        self.assertEqual(list(self.folder.glob("*.h5*")), [])

    def test_a_mismatch_fails_only_the_configurations_that_have_it(self):
        shutil.copytree(EXAMPLES / "reduction", self.folder, dirs_exist_ok=True)
        kernel = self.folder / "reduction.cl"
        count = "\n#if terms_per_item == 4\nfloat\n#else\nint\n#endif\nn)"
        kernel.write_text(kernel.read_text().replace("int n)", count))
        self.portune("tune", "reduction.json", "--size", "tiny", "--set", "group_size=256")
        rows = self.rows("reduction.h5")
        verdicts = {row["terms_per_item"]: row["status"] for row in rows}
        self.assertEqual(verdicts, {"1": "ok", "4": "invalid", "16": "ok"})
        self.assertIn("a scalar float", "".join(row["reason"] for row in rows))

    def test_init_writes_a_problem_that_tunes_as_it_is(self):
        (self.folder / "two.cl").write_text(TWO_KERNELS)
        (self.folder / "real.h").write_text("typedef float real;\n")
        (self.folder / "out").mkdir()
        self.assertIn("--kernel: clear, shift", self.portune("init", "two.cl", status=2))
        self.portune("init", "two.cl", "--kernel", "shift", "-o", "out/shift.json")

        problem = self.read("out/shift.json")
        parameters = problem["ConfigurationSpace"]["TuningParameters"]
        self.assertEqual(
            {parameter["Name"]: parameter["Default"] for parameter in parameters},
            {"TILE": 16, "ELEMENT": "float", "UNROLL": 8, "USE_GAIN": 0},
        )
        self.assertEqual(problem["KernelSpecification"]["LocalSize"], {"X": "TILE", "Y": "TILE"})
        self.portune("tune", "out/shift.json", "--set", "UNROLL=8", "--set", "TILE=8,16")
        self.assertEqual(self.statuses("shift.h5"), ["ok"] * 4)

    def draft(self, source, *options, name="k.cl"):
        """What init says, the parameters' values, and the kernel's keys."""
        (self.folder / name).write_bytes(source.encode())
        (self.folder / "k.json").unlink(missing_ok=True)
        said = self.portune("init", name, *options)
        self.portune("space", "k.json")
        problem = self.read("k.json")
        parameters = problem["ConfigurationSpace"]["TuningParameters"]
        values = {each["Name"]: each["Values"] for each in parameters}
        return said, values, problem["KernelSpecification"]

    def test_init_gives_reals_that_show_a_swap_and_says_what_stays_hidden(self):
        said, _, kernel = self.draft("""kernel void k(global float* y, float a, float b, float c) {
              y[get_global_id(0)] = a * sqrt(y[get_global_id(0)]) + b - c;
            }""")
        self.assertEqual(len({each["FillValue"] for each in kernel["Arguments"][1:]}), 3)
        self.assertIn("nothing in y is negative", said)
        self.assertIn("no length is odd", said)

    def test_init_catches_variants_that_need_plain_data(self):
        self.draft("""kernel void k(global const float* in, global float* out, int w, int h) {
              const int x = get_global_id(0), y = get_global_id(1);
              if (x >= w || y >= h || (FAULT == 1 && x >= w / 2 * 2)) return;
              const float value = in[y * w + x];
              out[x * (FAULT == 2 ? w : h) + y] = FAULT == 4 ? value : fmax(value, 0);
            }""")
        problem = self.folder / "k.json"
        problem.write_text(problem.read_text().replace("[1, 2, 4]", "[0, 1, 2, 4]"))
        problem.write_text(problem.read_text().replace('"Default": 1}', '"Default": 0}'))
        tune = ["tune", "k.json", "--set=block_size_x=16,block_size_y=16"]
        for size, wrong in [([], {"1", "2", "4"}), (["--size=round"], {"4"})]:
            self.portune(*tune, *size)
            failed = {row["FAULT"] for row in self.rows("k.h5") if row["status"] != "ok"}
            self.assertEqual(failed, wrong)

    def test_init_gives_no_sign_to_data_that_could_not_bear_one(self):
        for statement, signed in {
            "out[i] = a[i] * b[i] + at[i]": "a b at out",
            "float t = a[i]; t += 1; out[i] = native_sqrt(t) * b[i]": "b at out",
            "out[i] = log(fabs(a[i])) + exp(b[i]) / (1 + exp(b[i]))": "a b at out",
            "float d = a[i]; out[i] = rsqrt(d * d + 1) / b[i]": "a at out",
            "out[i] = root(a[i]) + LOG(b[i])": "at out",
            "out[i] = sqrt(FIRST) + b[i]": "b at out",
            "const int j = at[i]; out[i] = a[j] + *(b + i)": "a b out",
            "out[i] = *(a + at[i]); out[(int)b[i]] = 0": "a out",
            "for (int j = 0; j < at[i]; ++j) bytes[i] = a[i]": "b out",
        }.items():
            with self.subTest(statement):
                kernel = self.draft(f"""#define LOG(v) log(v)
                    #define FIRST a[0]
                    float root(float of) {{ return sqrt(of); }}
                    kernel void k(global const float* a, global const float* b,
                                  global const int* at, global float* out, global uchar* bytes) {{
                      const int i = get_global_id(0);
                      {statement};
                    }}""")[2]
                names = [each["Name"] for each in kernel["Arguments"] if "FillMinimum" in each]
                self.assertEqual(" ".join(names), signed)

    def test_init_makes_sizes_as_awkward_as_the_kernel_allows(self):
        product = "for (int j = 0; j < d; ++j) a[y * w + x] += a[y * d + j];"
        for body, sizes, launch in [
            (f"if (y < h && w > x) {product}", {"w": 253, "h": 247, "d": 241}, "w h"),
            (
                f"if (x < h && y < w) {product} __syncthreads();",
                {"w": 253, "h": 247, "d": 256},
                "h w",
            ),
            (product, {"w": 256, "h": 512, "d": 241}, "w h"),
            ("if (x < w && y < h) a[y * d + x] = 0;", {"w": 253, "h": 247}, "w h"),
            ("if (x < w && y < w) ((float4*)a)[y * w + x].x = 0;", {"n": 252}, "n n"),
            ("int v = 0; if (x + 1 < w) v = 1; a[y * w + x] = v;", {"w": 256, "h": 512}, "w h"),
            ("int v = 0; if (x < w - 1) { v = 1; } a[y * w + x] = v;", {"w": 256, "h": 512}, "w h"),
            ("int right = x + 1; a[y * w + x] = right < w;", {"w": 256, "h": 512}, "w h"),
            (
                "if (x < w - 1 && y < h) { int v = 1; a[y * w + x] += v; }",
                {"w": 253, "h": 247},
                "w h",
            ),
            ("if (x >= w - 1 || y >= h - 1) return; a[x] = y;", {"w": 253, "h": 247}, "w h"),
            ("if (x < w - 1 && y < h - 1) a[x] = 1; else a[x] = 0;", {"w": 256, "h": 512}, "w h"),
            ("if (x > w - 2 || y > h - 2) { a[x] = 0; return; }", {"w": 256, "h": 512}, "w h"),
            (
                "for (int t = 0; t < w; t += 16) __syncthreads(); if (x < w && y < w) a[x] = 0;",
                {"n": 256},
                "n n",
            ),
            ("a[x] = y;", {"w": 256, "h": 256}, "w h"),
        ]:
            with self.subTest(body):
                source = f"""__global__ void k(float* a, int w, int h, int d) {{
                      const int x = blockIdx.x * blockDim.x + threadIdx.x;
                      const int y = blockIdx.y * blockDim.y + threadIdx.y;
                      {body}
                    }}"""
                kernel = self.draft(source, name="k.cu")[2]
                chosen = {each["Name"]: each["Default"] for each in self.read("k.json")["Sizes"]}
                self.assertEqual((chosen, kernel["ProblemSize"]), (sizes, launch.split()))

    def test_init_makes_room_for_several_elements_of_each_point(self):
        kernel = self.draft("""kernel void k(global uchar* rgb, global uchar* grey, int w, int h) {
              const int x = get_group_id(0) * 16 + get_local_id(0), y = get_global_id(1);
              const int red = (y * w + x) * 3;
              if (x < w && y < h) grey[y * w + x] = rgb[red + 1];
            }""")[2]
        lengths = [each["Size"] for each in kernel["Arguments"][:2]]
        self.assertEqual(lengths, ["3 * max(w, h) ** 2", "max(w, h) ** 2"])

    def test_init_makes_buffers_neither_short_nor_huge(self):
        for body, length in {
            "if (x < N * C * H * W) a[x] = 0": "max(N, C, H, W) ** 4",
            "if (x < N) a[(x * 1103515245 + 12345) % N] = 0": "n",
            "int y = get_global_id(1); if (x < N && y < N) a[y * 4096 + x] = 0": "4096 * n",
        }.items():
            with self.subTest(body):
                kernel = self.draft(f"""kernel void k(global int* a, int N, int C, int H, int W) {{
                      const int x = get_global_id(0);
                      {body};
                    }}""")[2]
                self.assertEqual(kernel["Arguments"][0]["Size"], length)

    def test_init_gives_each_row_a_group_if_the_kernel_does(self):
        kernel = self.draft("""kernel void k(global float* a, int rows, int length) {
              const int row = get_group_id(0);
              for (int i = get_local_id(0); i < length; i += get_local_size(0))
                a[row * length + i] = 0;
            }""")[2]
        self.assertEqual((kernel["ProblemSize"], kernel["GridDivX"]), (["rows"], ["1"]))

    def test_init_keeps_to_a_tile_that_the_source_fixes(self):
        said, values, kernel = self.draft("""#define TS 16
            kernel void k(global float* a, int n) {
              local float tile[TS][TS];
              a[(TS * get_group_id(1) + get_local_id(1)) * n + TS * get_group_id(0)] = 0;
            }""")
        self.assertEqual((values, kernel["LocalSize"]), ({}, {"X": "16", "Y": "16"}))
        self.assertIn("#ifndef TS", said)

    def test_init_divides_the_launch_by_what_multiplies_an_id(self):
        for index, divisors in {
            "blockIdx.x * blockDim.x + threadIdx.x + ITEMS": ["block_size_x"],
            "blockIdx.x * (blockDim.x * ITEMS) + threadIdx.x": ["block_size_x", "ITEMS"],
            "blockIdx.x * TILE + threadIdx.x * BLOCK_X": ["TILE"],
            "blockIdx.x * WIDTH + threadIdx.x": ["block_size_x"],
        }.items():
            with self.subTest(index):
                source = f"__global__ void k(float* a) {{ a[{index}] = 0; }}"
                self.assertEqual(self.draft(source, name="k.cu")[2]["GridDivX"], divisors)
                conditions = self.read("k.json")["ConfigurationSpace"]["Conditions"]
                fitting = [{"Expression": "BLOCK_X <= TILE"}] if "TILE" in index else []
                self.assertEqual(conditions, fitting)

    def test_init_reads_only_the_chosen_kernel_and_tunes_no_size(self):
        _, values, kernel = self.draft(
            """kernel void wide(global float* a) { a[get_global_id(1) * N] = BLOCK_Y; }
            kernel void k(global const float* x, global float* sums, int radius) {
              if (get_local_id(0) < N) sums[get_group_id(0)] = x[radius];
            }""",
            "--kernel=k",
        )
        self.assertEqual(values, {"block_size_x": [32, 64, 128, 256], "N": "[n]", "BLOCK_Y": [1]})
        _, sums, radius = kernel["Arguments"]
        self.assertEqual((sums["Comparison"], radius["FillValue"]), ("Sum", 3))

    def test_init_gives_structures_the_sizes_that_the_compiler_does(self):
        source = """\ufeff#define LEGS 3
            typedef double real;
            typedef struct { float3 place; float mass, legs[LEGS][2]; } Body;
            struct Step { char kind; real by; Body first; short last; };
            kernel void k(global Body* bodies, struct Step step) {
              bodies[get_global_id(0)].legs[2][1] += 1 + step.by;
            }"""
        bodies, step = self.draft(source.replace("\n", "\r\n"))[2]["Arguments"]
        self.assertEqual((bodies["Type"], bodies["Size"]), ("float", "12 * n"))
        self.assertEqual(step["TypeSize"], 80)
        self.portune("tune", "k.json", "--set", "block_size_x=64")

    def test_init_names_a_kernel_with_its_namespaces(self):
        _, values, kernel = self.draft(
            """namespace other { struct __align__(16) Pair { float k; }; }
            using namespace other;
            namespace a::b { namespace { __global__ void k(Pair* p) { p->k = 0; } } }""",
            name="k.cu",
        )
        self.assertEqual((kernel["KernelName"], list(values)), ("a::b::k", ["block_size_x"]))

    def test_init_refuses_what_could_not_be_tuned_and_quotes_its_advice(self):
        (self.folder / "image.cl").write_text("kernel void k(read_only image2d_t in) {}")
        self.assertIn("image2d_t in", self.portune("init", "image.cl", status=2))
        (self.folder / "it's.cl").write_text("kernel void k(global int* a) {}")
        self.assertIn(".json", self.portune("init", "it's.cl", "-o", "k.txt", status=2))
        command = self.portune("init", "it's.cl").splitlines()[-1]
        self.assertEqual(shlex.split(command)[-1], "it's.json")

    def test_init_never_overwrites(self):
        shutil.copytree(EXAMPLES / "reduction", self.folder, dirs_exist_ok=True)
        before = self.read("reduction.json")
        self.assertIn("exists already", self.portune("init", "reduction.cl", status=2))
        self.assertEqual(self.read("reduction.json"), before)

    def test_init_instantiates_a_template(self):
        (self.folder / "scale.cu").write_text(
            "template <typename T, int STEP> __global__ void scale(T* data, T by, int n) {\n"
            "  const int i = blockIdx.x * BLOCK + threadIdx.x;\n"
            "  if (i < n) data[i] *= by * static_cast<T>(STEP);\n}\n"
        )
        self.portune("init", "scale.cu")
        kernel = self.read("scale.json")["KernelSpecification"]
        self.assertEqual(kernel["KernelName"], "scale<float, STEP_value>")
        self.assertEqual(
            [each["Type"] for each in kernel["Arguments"]], ["float", "float", "int32"]
        )
        self.assertIn('"valid": 12', self.portune("space", "scale.json"))

    def test_init_gives_a_templates_block_the_group_size(self):
        (self.folder / "clear.cu").write_text(
            "template <int BLOCK> __global__ void clear(float* data) {\n"
            "  data[blockIdx.x * BLOCK + threadIdx.x] = 0;\n}\n"
        )
        self.portune("init", "clear.cu")
        kernel = self.read("clear.json")["KernelSpecification"]
        self.assertEqual(kernel["KernelName"], f"clear<{kernel['LocalSize']['X']}>")


if __name__ == "__main__":
    unittest.main()
