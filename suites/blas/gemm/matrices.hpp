// Inputs whose product is exact in any order of summation, and cheap to know at any size.
//
// A's first rows and B's first columns are random integers other than zero, small enough that no
// sum is rounded. The other rows and columns repeat them, each repetition times its own power of
// two. So the corner of C gives all of it, and yet a term that is lost, doubled or taken from
// the wrong place changes the result.
//
// At the first k, A has 22 significant bits and B is 1 or -1. At the last it is the other way
// round. So a kernel that computes in less than single precision is wrong too.
#pragma once

#include <span>

#include "suites/blas/gemm/shape.hpp"

namespace portune::suites {

void fill_operands(const Shape& shape, std::span<float> a, std::span<float> b);
/// For operands from `fill_operands`, or any that are too small to repeat.
void multiply_operands(const Shape& shape, std::span<const float> a, std::span<const float> b,
                       std::span<float> c);

}  // namespace portune::suites
