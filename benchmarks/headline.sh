#!/usr/bin/env bash
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: benchmarks/headline.sh FIGURE [FILE]...

Measures one of the headline figures with the programs in build/, which `./dev test` makes.
docs/performance.md says what each needs.

  opencl, cuda, cpu    Verified configurations a second, beside Kernel Tuner
  time-to-best         The time to within 5% of the best blur, beside Kernel Tuner
  search TABLE...      The default search's scores on recorded spaces
  spaces T1_FILE...    The time to build a space, beside Kernel Tuner
  stencils             Their share of a GPU's bandwidth
  halide               Stencils on up to four cores, beside Halide and OpenCV
  gemm                 Tuned GEMM beside cuBLAS
  shapes               The model's pick for unseen shapes of GEMM
  rodinia              Tuned over default, on a GPU
  rodinia-cpu          The same on a CPU
  loops                Tuned loop nests beside -O3 and Polly
  portability TABLE    Splits predicted for applications that the model has not seen
  splits               Splits that are run, beside the best that can be measured
TEXT
}

here=$(dirname "$(realpath "$0")")
PATH=$here/../build/bin:$here/../build/benchmarks:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

gemm() {
  local shapes
  for shapes in gpu_shapes unseen_shapes; do
    echo "$shapes.txt"
    portune tune blas/gemm --devices cuda --set packed=false --strategy exhaustive \
      --size "@$here/gemm/$shapes.txt" -o "$scratch/$shapes.h5" >/dev/null
    gemm_vs_cublas "$scratch/$shapes.h5"
  done
}

halide() {
  taskset -c 0-3 "$here/stencils/halide_pipelines.py" -o "$scratch"
  taskset -c 0-3 "$here/stencils/compare.py" --halide "$scratch" --time-limit 15s
}

loops() {
  "$here/suites/polybench.py" tune "$scratch"
  "$here/suites/polybench.py" race "$scratch" -o "$scratch/times.json"
}

rate=$here/tuning/tune_vs_kernel_tuner.py
portune=$here/../build/bin/portune
case ${1:-} in
  opencl) "$rate" gpu --subset 60 ;;
  cuda) "$rate" cuda --subset 12 ;;
  cpu) "$rate" cpu --subset 16 ;;
  time-to-best) "$here/tuning/time_to_best.py" blur --peer-limit 70 ;;
  search) "$here/search/search_scores.py" "${@:2}" --portune "$portune" --strategies auto ;;
  spaces) "$here/spaces/space_vs_kernel_tuner.py" "${@:2}" ;;
  stencils) "$here/stencils/stencil_speed.py" --devices gpu --time-limit 12s ;;
  shapes) "$here/shapes/held_out.sh" gemm "$scratch" ;;
  rodinia) "$here/suites/suite_speed.py" --devices gpu --size large ;;
  rodinia-cpu) "$here/suites/suite_speed.py" --devices cpu --size small ;;
  portability) "$here/models/prediction_scores.py" "${@:2}" --portune "$portune" ;;
  splits) "$here/split/figures.sh" ;;
  gemm | halide | loops) "$1" ;;
  -h | --help) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
