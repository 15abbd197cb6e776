# shellcheck shell=sh disable=SC2154
# Building for other systems or without shared libraries, and fetching what that takes. It follows common.sh.

# private_apt FOLDER ARGUMENTS: apt-get with lists of its own in that folder, which leaves the system alone.
# It takes none of the system's locks, so it need not wait as apt_in_turn does.
private_apt() (
    mkdir -p "$1/lists/partial"
    cd "$1" && shift
    apt-get -qq -o "Dir::State::Lists=$PWD/lists" -o Dir::State::status=/dev/null -o Dir::Cache::pkgcache= \
        -o Dir::Cache::srcpkgcache= -o APT::Sandbox::User="$(id -un)" "$@" >&2
)

# fetch_libraries ARCHITECTURE: unpacks Debian's PCRE2 and zlib for it in build/libraries-ARCHITECTURE.
fetch_libraries() {
    set -- "$root/build/libraries-$1" -o "APT::Architecture=$1" -o "APT::Architectures=$1"
    [ ! -d "$1/usr" ] || return 0
    private_apt "$@" update
    private_apt "$@" download libpcre2-dev zlib1g-dev
    for archive in "$1"/*.deb; do dpkg-deb -x "$archive" "$1"; done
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

# Leaves Highway in build/highway/installed, where the preset `standalone` looks for it. Debian has it only as
# a shared library, which spends 4 ms on timing its clock whenever a program starts.
build_static_highway() {
    highway=$root/build/highway
    [ ! -d "$highway/installed" ] || return 0
    fetch_source highway &&
        cmake -S "$root/build/sources/highway" -B "$highway" -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_INSTALL_PREFIX="$highway/installed" -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF \
            -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_TESTS=OFF >/dev/null &&
        cmake --build "$highway" -j "$(cores)" --target install >/dev/null 2>&1
}

# build_pcre2 SYSTEM COMPILER ARCHIVER: leaves pcre2.h and libpcre2-8.a in build/pcre2-SYSTEM, for a system
# that Debian has no build for. The two commands may have several words.
build_pcre2() (
    [ ! -e "$root/build/pcre2-$1/libpcre2-8.a" ] || return 0
    fetch_source pcre2
    mkdir -p "$root/build/pcre2-$1"
    cd "$root/build/pcre2-$1" || return
    source=$root/build/sources/pcre2/src
    cp "$source"/pcre2_* .
    cp "$source/config.h.generic" config.h
    cp "$source/pcre2.h.generic" pcre2.h
    mv pcre2_chartables.c.dist pcre2_chartables.c
    for file in pcre2_*.c; do
        case $file in
        # These are programs, or parts that other files include.
        *_dftables.c | *_fuzzsupport.c | *_jit_m*.c | *_jit_test.c | *_printint.c | *_ucptables.c) ;;
        *) $2 -O2 -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DPCRE2_STATIC -c "$file" ;;
        esac
    done
    $3 qcs libpcre2-8.a ./*.o
)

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

# cross_build TOOLCHAIN ZLIB_HEADERS ZLIB_LIBRARY PCRE2_HEADERS PCRE2_LIBRARY: in build/TOOLCHAIN, and
# without the codecs.
cross_build() {
    build release "$1" "-DCMAKE_TOOLCHAIN_FILE=$root/cmake/toolchains/$1.cmake" \
        -DCMAKE_CXX_FLAGS_RELEASE=-O2 -DTICKTAPE_CODECS=OFF -DTICKTAPE_INSTALL=OFF \
        -DTICKTAPE_HOST_HEADERS=/usr/include "-DZLIB_INCLUDE_DIR=$2" "-DZLIB_LIBRARY=$3" \
        "-DPCRE2_INCLUDE_DIR=$4" "-DPCRE2_LIBRARY=$5"
}

build_for_windows() {
    install_packages windows
    build_pcre2 windows x86_64-w64-mingw32-gcc-posix x86_64-w64-mingw32-ar
    cross_build windows /usr/x86_64-w64-mingw32/include /usr/x86_64-w64-mingw32/lib/libz.a \
        "$root/build/pcre2-windows" "$root/build/pcre2-windows/libpcre2-8.a"
}

# Sets Wine up under build/, for tests/programs/strict-wine. The caller ends it with `wineserver -k`.
start_wine() {
    install_packages wine
    export WINEPREFIX="$root/build/wine" WINEDLLOVERRIDES='mscoree=;mshtml='
    export WINE_COMPLAINTS="$WINEPREFIX/complaints"
    # Wine takes the names of files and the arguments for text in this locale.
    export LC_ALL=C.UTF-8
    mkdir -p "$WINEPREFIX"
    WINEDEBUG=-all wineserver -p
    WINEDEBUG=-all wineboot -i >/dev/null 2>&1
    : >"$WINE_COMPLAINTS"
}

# A pipe or an expected failure can hide the exit code of strict-wine, so this comes after its last use.
require_no_wine_complaints() {
    if [ -s "$WINE_COMPLAINTS" ]; then
        echo "Wine complained:" | cat - "$WINE_COMPLAINTS" >&2
        exit 1
    fi
}
