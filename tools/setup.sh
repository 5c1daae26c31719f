#!/bin/sh
# Installs the Debian packages that are missing, and builds tinyhlo into build/bin.
# Further packages to install may be named as arguments.
set -eu
cd "$(dirname "$0")/.."

build_packages="gcc libc6-dev cmake ninja-build pkg-config libtcc-dev tcc libisl-dev
  liblapack-dev libblas-dev libjansson-dev zlib1g-dev python3-dev"
test_packages="g++ git dpkg-dev file check llvm-19-tools python3 python3-numpy python3-venv
  libopenblas-dev pocl-opencl-icd ocl-icd-libopencl1 opencl-c-headers openmpi-bin libopenmpi-dev"

missing=
for package in $build_packages $test_packages "$@"; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
    missing="$missing $package"
done

if [ -n "$missing" ]; then
  echo "Installing:$missing"
  sudo=sudo
  [ "$(id -u)" != 0 ] || sudo=
  $sudo apt-get update
  # shellcheck disable=SC2086 # the list is meant to split
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing
fi

cmake --preset release
cmake --build --preset release
