#!/usr/bin/env bash
# Follows docs/installing.md and the README on a bare Debian 12, so that no step hides in what this
# machine happens to have. It needs root and debootstrap, and checks the commit that is checked out.
#
#   tests/install/fresh_root.sh FOLDER [CHECK]...
#
#   prefix   A user without sudo clones, installs and packages, deletes the clone, and uses the prefix
#   deb      That package is installed in another root, and a user without sudo uses it
#   dev      A user with sudo runs ./dev demo and ./dev test
#
# The default is all three. FOLDER holds the roots, and FOLDER/base, the bare one, is used again.
# $SEED_CCACHE names a ccache folder whose copy the builds start with, and $PRESET is passed on to
# ./dev. $MIRROR replaces Debian's.
# shellcheck disable=SC2016  # the commands in single quotes are expanded in the roots
set -euo pipefail

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
work=$(realpath --canonicalize-missing "${1:?usage: fresh_root.sh FOLDER [prefix] [deb] [dev]}")
readonly checkout work
shift
(($# > 0)) || set -- prefix deb dev

# inside USER COMMAND: runs it in $root. Mounts and processes are its own, and end with it.
inside() {
  echo "$1@${root##*/}\$ $2"
  unshare --mount --pid --fork --kill-child bash -euc '
    mount --types proc proc "$0/proc"
    mount --rbind /sys "$0/sys"
    mount --rbind /dev "$0/dev"
    mount --types tmpfs tmpfs "$0/dev/shm"
    mount --bind "$1/ccache" "$0/var/cache/ccache"
    env --ignore-environment "$(type -P chroot)" "$0" /sbin/runuser --login "$2" --command "set -e; $3"
  ' "$root" "$work" "$1" "$2"
}

# open_root NAME PACKAGE...: makes $root a copy of the bare root, with those packages and a user.
open_root() {
  root=$work/$1
  rm -rf --one-file-system "$root"
  cp --archive "$work/base" "$root"
  cp /etc/resolv.conf "$root/etc/"
  echo "127.0.0.1 localhost $HOSTNAME" >"$root/etc/hosts"
  # ccache tells objects apart by LANG too.
  echo export DEBIAN_FRONTEND=noninteractive CCACHE_DIR=/var/cache/ccache "LANG=${LANG:-}" \
    "PRESET=${PRESET:-}" >"$root/etc/profile.d/check.sh"
  mkdir "$root/var/cache/ccache"
  inside root "useradd --create-home --shell /bin/bash user && apt-get update &&
    apt-get install --yes --no-install-recommends ${*:2}"
}

clone() {
  git clone --quiet --bare --no-local "$checkout" "$root/srv/portune.git"
  inside root 'chown --recursive user: /srv/portune.git /var/cache/ccache'
  inside user 'git clone file:///srv/portune.git portune'
}

# use PREFIX: what an installation is for.
use() {
  inside user "prefix='$1'"'
    PATH=$prefix/bin:$PATH
    cp --recursive "$prefix/share/doc/portune/examples" .
    portune list && portune devices
    mpirun -n 2 --oversubscribe portune tune examples/transpose/transpose.json --size 256 --budget 4
    portune best transpose.h5 && portune explain transpose.h5 && portune report transpose.h5 -o a.html
    echo "{\"problems\": [\"rodinia/nn\", \"stencils/blur\"]}" >suite.json
    mpirun -n 2 --oversubscribe portune bench suite.json --size tiny --budget 1 -o night.h5
    mpirun -n 2 --oversubscribe portune run rodinia/hotspot --size tiny --cpu-parts 1,1 --split equal'
}

# extend PREFIX: what needs a compiler or man.
extend() {
  inside user "prefix='$1'"'
    PATH=$prefix/bin:$PATH
    cmake -S examples/equalize -B equalize && cmake --build equalize
    mpirun -n 2 --oversubscribe portune tune equalize/equalize.so --size tiny --budget 3
    man --where portune'
}

check_prefix() {
  open_root prefix ccache git man-db
  clone
  inside root '/home/user/portune/dev prepare && apt-get install --yes --no-install-recommends make'
  inside user 'portune/dev install "my prefix" && portune/dev package'
  cp "$root"/home/user/portune/build/portune_*.deb "$work/portune.deb"
  inside user 'rm -rf portune'
  rm -rf "$root/srv/portune.git"
  use '/home/user/my prefix'
  extend '/home/user/my prefix'
}

check_deb() {
  open_root deb
  cp "$work/portune.deb" "$root/tmp/"
  inside root 'apt-get install --yes --no-install-recommends /tmp/portune.deb'
  use /usr
  inside root 'apt-get install --yes --no-install-recommends man-db \
    $(dpkg-query --show --showformat "\${Recommends}" portune | sed "s/([^)]*)//g; s/,//g")'
  extend /usr
  inside root 'apt-get purge --yes portune && test -z "$(find /usr -name "*portune*")"'
}

check_dev() {
  open_root dev git sudo
  echo 'user ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/user"
  clone
  inside user 'cd portune && ./dev demo && ./dev test'
}

for check; do
  [[ $(type -t "check_$check") == function ]] || { echo "there is no check '$check'" >&2 && exit 2; }
done
if [[ ! -e $work/base/etc/debian_version || -e $work/base/debootstrap ]]; then
  debootstrap --variant=minbase bookworm "$work/base" ${MIRROR:+"$MIRROR"}
fi
mkdir -p "$work/ccache"
[[ -z ${SEED_CCACHE:-} ]] || cp --archive --update "$SEED_CCACHE/." "$work/ccache"
for check; do
  "check_$check"
done
echo "passed: $*"
