#include "core/device.hpp"
#include "tests/core/t1_fixture.hpp"

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Throws;

struct Calling {
  std::string kernel;
  std::string arguments;
  /// Part of the error, if there is to be one.
  std::string error = "it was accepted";
  std::string name = "k";
  std::string specification;
};

std::string passed(std::string_view memory, std::string_view type, std::string_view name,
                   std::string_view rest) {
  return fmt::format(R"({{"Name": "{}", "MemoryType": "{}", "Type": "{}", {}}})", name, memory,
                     type, rest);
}

std::string a_vector(std::string_view type, std::string_view rest = R"("Size": 4)") {
  return passed("Vector", type, "v", rest);
}

std::string a_scalar(std::string_view type, std::string_view rest = R"("FillValue": 1)") {
  return passed("Scalar", type, "s", rest);
}

std::string a_local(std::string_view type) { return passed("Local", type, "l", R"("Size": 4)"); }

class Signatures : public T1Fixture {
 protected:
  void expect_verdicts(const std::string& language, const std::vector<Calling>& calls) {
    for (const Calling& call : calls) {
      folder.write("k.cl", call.kernel);
      EXPECT_THAT(error_of({.language = language,
                            .kernel_name = call.name,
                            .specification = call.specification,
                            .arguments = call.arguments}),
                  HasSubstr(call.error))
          << call.kernel;
    }
  }
};

TEST_F(Signatures, AMismatchNamesTheFileTheArgumentAndBothTypes) {
  expect_verdicts(
      "OpenCL",
      {{"typedef double real;\n__kernel void k(int n, __global const real *restrict x) {}",
        a_scalar("int32") + ',' + a_vector("float"),
        "problem.json: KernelSpecification.Arguments[1]: 'v' is a Vector of float, but argument 2 "
        "of kernel 'k' in k.cl is '__global const real* restrict x', a pointer to global double"},
       {"kernel void k(global float* x, int n) {}", a_vector("float"),
        "kernel 'k' in k.cl takes 2 arguments (global float* x, int n), but is given 1 (v)"}});
}

TEST_F(Signatures, EveryKindOfMismatchIsRefused) {
  expect_verdicts(
      "OpenCL",
      {{"kernel void k(void) {}", a_vector("float"), "takes 0 arguments"},
       {"kernel void k(long n) {}", a_vector("int64"), "a scalar int64"},
       {"kernel void k(global int* x) {}", a_scalar("int64"), "is a Scalar of int64"},
       {"kernel void k(local float* x) {}", a_vector("float"), "a pointer to local float"},
       {"kernel void k(constant float* x) {}", a_local("float"), "a pointer to constant float"},
       {"kernel void k(local double* x) {}", a_local("float"), "a pointer to local double"},
       {"kernel void k(global int* x) {}", a_vector("float"), "a pointer to global int32"},
       {"kernel void k(global float* x) {}", a_vector("uint8"), "a pointer to global float"},
       {"kernel void k(global unsigned long int x[]) {}", a_vector("int32"), "global uint64"},
       {"kernel void k(float x) {}", a_scalar("int32"), "a scalar float"},
       {"kernel void k(float x) {}", a_scalar("double"), "a scalar float"},
       {"kernel void k(unsigned x) {}", a_scalar("int64"), "a scalar uint32"},
       {"kernel void k(float4 x) {}", a_scalar("float2"), "a scalar float4"},
       {"kernel void k(double x) {}", a_scalar("float2"), "a scalar double"},
       {"kernel void k(read_only image2d_t x) {}", a_vector("float"), "cannot pass"},
       {"kernel void k(sampler_t x) {}", a_scalar("int32"), "cannot pass"},
       {"typedef struct { int a; } S; kernel void k(S s) {}", a_vector("int32"), "no pointer"}});
  expect_verdicts(
      "CUDA", {{R"(extern "C" { __global__ void k(double* __restrict__ x) {} })", a_vector("float"),
                "a pointer to double"},
               {"__global__ void __launch_bounds__(64, 2) k(std::size_t n) {}", a_scalar("int32"),
                "uint64"},
               {"__global__ void k(size_t n) {}", a_vector("float"), "a scalar uint64"},
               {"__global__ void k(float3 x) {}", a_scalar("float4"), "a scalar float3"},
               {"__global__ void k(float* x) {}", a_local("float"), "but is given 0"}});
}

TEST_F(Signatures, AreFollowedThroughThePreprocessor) {
  const std::string takes_real = "\nkernel void k(global real* x) {}";
  const std::string floats = a_vector("float");
  const std::string error = "a pointer to global double";
  folder.write("real.h", "#ifndef _REAL_H_\n#define _REAL_H_\ntypedef double real;\n#endif\n");
  expect_verdicts(
      "OpenCL",
      {{"#include \"real.h\"" + takes_real, floats, error},
       {takes_real, floats, error, "k", R"("CompilerOptions": ["-D real=double"],)"},
       {"#ifndef real\n#define real /* float */ \\\n double\n#endif" + takes_real, floats, error},
       {"#if p < 2\n#define real float\n#elif defined(p) && (1 << p) % 4 == 0\n#define real "
        "double\n"
        "#else\n#define real float\n#endif" +
            takes_real,
        floats, error},
       {"#define JOIN(a, b) a##b\n#define WIDE(a, b) JOIN(a, b)\ntypedef WIDE(double, p) real;" +
            takes_real,
        floats, error},
       {"#define KERNEL(name, ...) kernel void name(__VA_ARGS__)\n"
        "KERNEL(k, int n, global double* x) {}",
        a_scalar("int32") + ',' + floats, error},
       {"#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n"
        "#ifdef __CUDACC__\n#define real float\n#else\n#define real double\n#endif" +
            takes_real,
        floats, error},
       {"void f() { typedef float real; }\ntypedef global double* reals;\nkernel void j(int n) {}\n"
        "kernel __attribute__((reqd_work_group_size(p, 1, 1))) void k(const reals x) {}",
        floats, error}});
}

TEST_F(Signatures, AreFollowedThroughTemplates) {
  const std::string kernel =
      "using wide = double;\nnamespace n { template <int N, typename T = wide>\n"
      "__global__ void k(const T* x) {} }";
  expect_verdicts("CUDA",
                  {{kernel, a_vector("float"), "a pointer to double", "n::k<p>"},
                   {kernel, a_vector("float"), "a pointer to int64", "n::k<p, long long>"},
                   {.kernel = kernel, .arguments = a_vector("float"), .name = "n::k<p, float>"}});
}

TEST_F(Signatures, NoRightCallIsRefused) {
  const std::string floats = a_vector("float");
  const std::string record = a_scalar("custom", R"("TypeSize": 8, "FillValue": 0)");
  expect_verdicts(
      "OpenCL",
      {{"kernel void k(global float4* x) {}", floats},
       {"kernel void k(constant float* x) {}", a_vector("float4")},
       {"kernel void k(global void* x) {}", floats},
       {"kernel void k(global uint* x, uchar c) {}", a_vector("int32") + ',' + a_scalar("bool")},
       {"struct S { float a; }; kernel void k(global struct S* x, struct S s) {}",
        floats + ',' + record},
       {"kernel void k(int2 s) {}", record},
       {"kernel void k(float3 s) {}", a_scalar("float4")},
       {"kernel void k(global float* optional) {}", a_scalar("uint64", R"("FillValue": 0)")},
       {"kernel void k(global int* bits) {}",
        a_vector("float", R"("Size": 4, "Reinterpret": true)")},
       {"kernel void k(local float* x) {}", a_local("uint8")},
       {"kernel void k(global float* x) {}", floats + ',' + a_local("float")},
       {"typedef ushort half; kernel void k(half x) {}", a_scalar("uint16")},
       {"#if 0\nkernel void k() {}\n#endif\n// kernel void k() {}\nkernel void k(global float* x) "
        "{}",
        floats}});
  expect_verdicts(
      "CUDA",
      {{"__global__ void k(float* global, int local) {}",
        floats + ',' + a_local("float") + ',' + a_scalar("int32")},
       {"struct View { float* at; }; __global__ void k(View x) {}", floats},
       {"__global__ void k(Pair<int, 2> s, Traits<int>::type* x) {}", record + ',' + floats},
       {"template <class... T> __global__ void k(T... all) {}", floats + ',' + record},
       {"namespace a { __global__ void k() {} } __global__ void k(float* x) {}", floats}});
}

TEST_F(Signatures, WhatOnlyTheCompilerKnowsIsLeftToIt) {
  const std::string floats = a_vector("float");
  std::string explosion = "#define m0 x x\n";
  for (int i = 1; i < 60; ++i) {
    explosion += fmt::format("#define m{0} m{1} m{1}\n", i, i - 1);
  }
  expect_verdicts(
      "OpenCL",
      {{"#ifdef cl_khr_fp16\ntypedef float real;\n#else\ntypedef double real;\n#endif\n"
        "kernel void k(global real* x) {}",
        floats},
       {"#if __OPENCL_VERSION__ >= 200\n#define MORE\n#else\n#define MORE , int n\n#endif\n"
        "kernel void k(global float* x MORE) {}",
        floats},
       {"kernel void k(global float* x\n#ifndef __NV_CL_C_VERSION\n, int n\n#endif\n) {}", floats},
       {"typedef float wide __attribute__((ext_vector_type(2))); kernel void k(wide s) {}",
        a_scalar("float2")},
       {"#include \"absent.h\"\nkernel void k() {}", floats},
       {.kernel = "kernel void k() {}",
        .arguments = floats,
        .specification = R"("CompilerOptions": ["-include other.h"],)"},
       {"kernel void k() {", floats},
       {explosion + "m59; kernel void k() {}", floats}});
}

TEST_F(Signatures, OnlyTheConfigurationsThatMismatchFail) {
  folder.write("k.cl", "kernel void k(global real* x) {}");
  T1Text text{.parameters = R"({"Name": "real", "Type": "string", "Values": ["double", "float"]})",
              .geometry = R"("GlobalSize": {"X": 1}, "LocalSize": {"X": 1})",
              .arguments = a_vector("float")};
  load(text);

  EXPECT_NO_THROW(problem.check_arguments(with({"float"})));
  EXPECT_THAT([&] { problem.check_arguments(with({"double"})); },
              Throws<ConfigurationFailure>(
                  ::testing::Property(&ConfigurationFailure::status, Status::invalid)));

  text.conditions = R"({"Expression": "real != 'float'"})";
  EXPECT_THAT(error_of(text), HasSubstr("a pointer to global double"));
}

TEST_F(Signatures, EachLaunchOfAPipelineIsChecked) {
  folder.write("k.cl", "kernel void k(global float* x) {} kernel void j(int n, global int* x) {}");
  EXPECT_THAT(error_of({.specification = R"("Launches": [{"Arguments": ["v"]},
                                             {"KernelName": "j", "Arguments": ["s", "v"]}],)",
                        .arguments = a_vector("float") + ',' + a_scalar("int32")}),
              HasSubstr("'v' is a Vector of float, but argument 2 of kernel 'j'"));
}

TEST_F(Signatures, ALaunchMayOnlyReadTheOutputOfAnother) {
  folder.write("k.cl", "kernel void k(global float* x) {} kernel void j(constant float* x) {}");
  EXPECT_THAT(load({.specification = R"("Launches": [{"Arguments": ["v"]},
                                         {"KernelName": "j", "Arguments": ["v"]}],)",
                    .arguments = a_vector("float")})
                  .notes,
              Not(Contains(HasSubstr("ReadOnly"))));
}

TEST_F(Signatures, WhatMayBeMeantGetsANote) {
  folder.write("k.cl", "kernel void k(global const uchar4* x) {}");
  EXPECT_THAT(
      load({.arguments = a_vector("uint32")}).notes,
      AllOf(
          Contains(HasSubstr("'v' is checked as an output, but kernel 'k' in k.cl only reads it")),
          Contains(HasSubstr("'v' is a Vector of uint32, but"))));
  EXPECT_THAT(load({.arguments = a_vector(
                        "uint32", R"("Size": 1, "AccessType": "ReadOnly", "Reinterpret": true)")})
                  .notes,
              Not(Contains(HasSubstr("'v'"))));
}

}  // namespace
}  // namespace portune::testing
