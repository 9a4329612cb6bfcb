#!/usr/bin/env bash
# held_out.sh gemm|normalise|cpu FOLDER: tunes drawn shapes, trains a model on them, and judges its
# picks by an exhaustive search at other shapes. `portune` must be on the PATH. Run again, it resumes.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
mkdir -p "${2:?usage: held_out.sh gemm|normalise|cpu FOLDER}"
cd "$2"

case $1 in
  gemm)
    problem=(blas/gemm --devices cuda --set packed=false)
    training=(--size 'm=16..8192,n=16..8192,k=16..32768' --draw 155
      --where 'm * n * k <= 2**36 and max(m, n) * k <= 2**26')
    cat "$here/../gemm/gpu_shapes.txt" "$here/gemm_held_out.txt" >held_out.txt
    held_out=(--size @held_out.txt)
    ;;
  normalise)
    problem=("$here/normalise.json" --devices gpu)
    training=(--size 'rows=16..262144,columns=8..16384' --draw 200
      --where '2**14 <= rows * columns <= 2**23')
    held_out=(--size "@$here/normalise_held_out.txt")
    ;;
  cpu)
    problem=(blas/gemm --devices cpu --set packed=true --where '2**18 <= m * n * k <= 2**26'
      --size 'm=16..2048,n=16..2048,k=16..4096')
    training=(--cpu-parts '1,3' --draw 110 --explore 3)
    held_out=(--cpu-parts 2 --draw 30 --seed 7)
    ;;
  *)
    echo "held_out.sh: '$1' is none of gemm, normalise and cpu" >&2
    exit 2
    ;;
esac

portune tune "${problem[@]}" "${training[@]}" -o "$1.h5" >/dev/null
portune tune "${problem[@]}" "${held_out[@]}" --strategy exhaustive -o "$1-held-out.h5" >/dev/null
portune train "$1.h5" --shapes --test "$1-held-out.h5" -o "$1-model.h5"
