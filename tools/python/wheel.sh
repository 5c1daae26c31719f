#!/bin/sh
# Builds a wheel that carries all that it needs, with its licences and sources, into build-wheel.
# Usage: wheel.sh [PYTHON], a Python that has venv. Run tools/setup.sh first.
set -eu
cd "$(dirname "$0")/../.."
work=$PWD/build-wheel
notices=$work/notices
rm -rf "$notices" "$work"/*.whl "$work/plain"
mkdir -p "$notices/sources" "$work/apt/lists/partial" "$work/apt/sources"

cp tools/python/RELINKING.md "$notices"
for licence in LGPL-2.1 LGPL-3 GPL-2 GPL-3; do
  cp "/usr/share/common-licenses/$licence" "$notices"
done
for package in libtcc-dev libgmp-dev libisl-dev liblapack-dev libblas-dev libjansson-dev zlib1g-dev; do
  cp "/usr/share/doc/$package/copyright" "$notices/$package.copyright"
done

# Asks the system's repositories for sources, without changing its settings.
# shellcheck disable=SC2016 # apt expands these
apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
  'Created-By: Packages' | sort -u > "$work/apt/sources.list"
apt() {
  apt-get -qq -o Dir::Etc::SourceList="$work/apt/sources.list" -o APT::Sandbox::User="$(id -un)" \
    -o Dir::Etc::SourceParts="$work/apt/sources" -o Dir::State::Lists="$work/apt/lists" \
    -o Dir::Cache="$work/apt" "$@"
}
apt update
for package in libtcc-dev libgmp-dev libisl-dev; do
  source=$(dpkg-query -W -f '${source:Package}=${source:Version}' $package)
  (cd "$notices/sources" && apt source --download-only --only-source "$source")
done
git ls-files -z | tar czf "$notices/sources/tinyhlo.tar.gz" --null -T - --transform 's,^,tinyhlo/,'

"${1:-python3}" -m venv "$work/tools"
PATH=$work/tools/bin:$PATH
pip install -q auditwheel patchelf
pip wheel -q --no-deps . -w "$work/plain" -C build-dir="$work/cmake" \
  -C cmake.define.TINYHLO_NOTICES="$notices"
auditwheel repair "$work"/plain/*.whl -w "$work"
