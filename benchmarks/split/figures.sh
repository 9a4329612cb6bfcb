#!/bin/bash
# figures.sh [RUN.h5 [STAGE]...]: the figures of docs/splitting.md, on a node with 16 cores and a
# card. The stages `synthetic` and `rodinia` fill RUN.h5, and `shares`, `nodes` and `card` measure
# splits that are planned from it. By default all run, on a temporary file. The programs are taken
# from build/, or else from the PATH.
set -eu
here=$(dirname "$(realpath "$0")")
PATH=$here/../../build/bin:$here/../../build/benchmarks:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
run=${1:-$scratch/cluster.h5}
stages=("${@:2}")
((${#stages[@]} > 0)) || stages=(synthetic rodinia shares nodes card)
status=0

devices=(--cpu-parts "2,4,8" --devices opencl)
kernels=(column-r4-m32-b4 star-r2-m96 box-r2-q4 tile-r3 stride-a4-m32-b2 star-m16-b8 box-r3
  tile-a6-m24-q1 gather-m384 column-a8)

synthetic() {
  portune bench "$here/kernels.json" "${devices[@]}" -o "$run" >/dev/null
}

tune_width() {
  portune tune "rodinia/$1" --size "$2" --set "${*:3} vector_width=1,8" "${devices[@]}" \
    -o "$run" >/dev/null
}

# One workload's failure must not cost the figures of the others.
measure() {
  "$@" || status=$?
}

rodinia() {
  tune_width hotspot 2048x2048x4 group_x=64 group_y=4 cells_x=1 cells_y=1 fused_steps=1 \
    local_tiles=0 local_power=False unroll_steps=False
  tune_width hotspot3D 512x512x8x4 group_x=64 group_y=4 cells_x=1 cells_y=1 cells_z=0 \
    unrolled_layers=1 fused_steps=1
  tune_width srad 1024x2048x2 group_x=256 group_y=1 cells_x=1 cells_y=1 stored_planes=5 \
    fuse_sums=False
  tune_width kmeans 100000x34x5x2 group_size=256 tiles_per_group=1 centres_at_once=1 \
    unroll_features=1 transposed=True local_points=False local_centres=False atomic_sums=False
  tune_width lavaMD 2x2x14x100 vectors_per_item=1 teams=1 whole_warps=True local_boxes=True \
    unroll_others=1 base_two=False
  tune_width nn 4000000x5 group_size=256 loads_per_item=1 adjacent_loads=False \
    unroll_loads=False store_distances=True atomic_minimum=False
}

shares() {
  local on_parts=(measure split_quality shares "parts=2,4,8" devices=cpu "tuned=$run" laps=25
    sample=10)
  local jobs=("${kernels[@]/#/synthetic/}")
  "${on_parts[@]}" "${jobs[@]/%/@steps=1500}"
  "${on_parts[@]}" rodinia/{hotspot@2048x2048x2000,hotspot3D@512x512x8x2000,srad@1024x2048x800} \
    rodinia/{kmeans@200000x34x5x400,lavaMD@3x3x112x100,nn@16000000x5}
}

nodes() {
  local star=synthetic/star@steps=4000,rows=
  local ranks=(measure mpirun -n 4 --bind-to none --mca btl)
  local on_nodes=(split_quality nodes "parts=2,2,2,2" devices=cpu "tuned=$run" sample=10)
  "${ranks[@]}" self,vader "${on_nodes[@]}" "$star"{32,128,1024}
  "${ranks[@]}" self,tcp --mca btl_tcp_if_include lo "${on_nodes[@]}" "$star"{32,128,1024}
  "${ranks[@]}" self,vader "${on_nodes[@]}" delay=300 "$star"{64,256,1024}
}

card() {
  local with_card=(measure split_quality shares parts=8 devices=opencl data=host "tuned=$run"
    laps=25)
  local jobs=("${kernels[@]:0:3}")
  "${with_card[@]}" "${jobs[@]/#/synthetic/}"
  "${with_card[@]}" rodinia/{hotspot@2048x2048x4,srad@1024x2048x4,kmeans@200000x34x5x3,nn@8000000x5}
}

for stage in "${stages[@]}"; do
  echo "== $stage, at $SECONDS s"
  "$stage"
done
((status == 0))
