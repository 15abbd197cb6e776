# shellcheck shell=sh disable=SC2154
# Building for other systems, and fetching what that takes. It follows common.sh.

# private_apt FOLDER ARGUMENTS: apt-get with lists of its own in that folder, which leaves the system alone.
private_apt() (
    mkdir -p "$1/lists/partial"
    cd "$1" && shift
    apt-get -qq -o "Dir::State::Lists=$PWD/lists" -o Dir::State::status=/dev/null -o Dir::Cache::pkgcache= \
        -o Dir::Cache::srcpkgcache= -o APT::Sandbox::User="$(id -un)" "$@" >&2
)

# fetch_zlib ARCHITECTURE: unpacks Debian's build for it in build/zlib-ARCHITECTURE.
fetch_zlib() {
    set -- "$root/build/zlib-$1" -o "APT::Architecture=$1" -o "APT::Architectures=$1"
    [ ! -d "$1/usr" ] || return 0
    private_apt "$@" update
    private_apt "$@" download zlib1g-dev
    dpkg-deb -x "$1"/*.deb "$1"
}

# fetch_source PACKAGE: unpacks Debian's source of it in build/sources/PACKAGE.
fetch_source() {
    sources=$root/build/sources
    [ ! -d "$sources/$1" ] || return 0
    mkdir -p "$sources"
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' |
        grep -v -e -security | sort -u >"$sources/list"
    package=$1
    set -- -o "Dir::Etc::SourceList=$sources/list" -o Dir::Etc::SourceParts=/dev/null
    private_apt "$sources" "$@" update
    private_apt "$sources" "$@" source --download-only "$package"
    dpkg-source -q -x "$sources/$package"_*.dsc "$sources/$package" >&2
}

# conda_tool NAME: puts conda-forge's build of that program on the PATH.
conda_tool() {
    require_micromamba
    tool=$root/build/conda-$1
    [ -d "$tool/conda-meta" ] || micromamba create -y -q -p "$tool" -c conda-forge "$1" >&2
    PATH=$PATH:$tool/bin
}

require_micromamba() {
    command -v micromamba >/dev/null || { echo "This needs micromamba; see mamba.readthedocs.io." >&2; exit 2; }
}

# cross_build TOOLCHAIN ZLIB_HEADERS ZLIB_LIBRARY: in build/TOOLCHAIN, and without the codecs.
cross_build() {
    build release "$1" "-DCMAKE_TOOLCHAIN_FILE=$root/cmake/toolchains/$1.cmake" \
        -DCMAKE_CXX_FLAGS_RELEASE=-O2 -DTICKTAPE_CODECS=OFF -DTICKTAPE_INSTALL=OFF \
        -DTICKTAPE_HOST_HEADERS=/usr/include "-DZLIB_INCLUDE_DIR=$2" "-DZLIB_LIBRARY=$3"
}

build_for_windows() {
    install_packages windows
    cross_build windows /usr/x86_64-w64-mingw32/include /usr/x86_64-w64-mingw32/lib/libz.a
}

# Sets Wine up under build/. The caller ends it with `wineserver -k`.
start_wine() {
    install_packages wine
    export WINEPREFIX="$root/build/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml='
    mkdir -p "$WINEPREFIX"
    wineserver -p
    wineboot -i >/dev/null 2>&1
}
