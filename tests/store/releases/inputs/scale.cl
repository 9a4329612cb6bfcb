// y = 2 x. Two values of `style` go wrong, so that the stored runs hold failures too.
#define right 0
#define wrong 1
#define broken 2
#if style == broken
#error this style does not build
#endif
__kernel void scale(__global const float* x, __global float* y) {
  const int i = get_global_id(0);
  y[i] = 2 * x[i] + style;
}
