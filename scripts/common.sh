# shellcheck shell=sh
# Shared by the scripts here and in .ci. Everything it prints goes to stderr.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)

# Debian's and Ubuntu's names for each set of packages.
packages_of() {
    case $1 in
    build) echo g++ cmake make ninja-build libarchive-dev libcli11-dev libeigen3-dev libfmt-dev \
        libgif-dev libhwy-dev libpcre2-dev libpng-dev libtinygltf-dev libtinyobjloader-dev \
        libtomlplusplus-dev libutfcpp-dev libxxhash-dev nlohmann-json3-dev zlib1g-dev ;;
    test) echo "$(first_available libcatch2-dev catch2)" libbenchmark-dev libmpfr-dev golly \
        gifsicle git gtkwave libxml2-utils locales netpbm python3 unzip bsdutils \
        libbox2d-dev godot3-server mono-mcs mono-runtime ;;
    bench) echo libbenchmark-dev golly numdiff python3 time gnuplot-nox ;;
    package) echo dpkg-dev file git groff-base zsh ;;
    standalone) echo dpkg-dev libbz2-dev liblzma-dev libzstd-dev nettle-dev zip ;;
    aarch64) echo g++-aarch64-linux-gnu qemu-user ;;
    s390x) echo g++-s390x-linux-gnu qemu-user ;;
    libcxx) echo clang-16 libc++-16-dev libc++abi-16-dev libfast-float-dev ;;
    macos) echo dpkg-dev file libfast-float-dev ;;
    windows) echo dpkg-dev g++-mingw-w64-x86-64-posix libz-mingw-w64-dev ;;
    wine) echo procps wine wine64 ;;
    lto) echo clang-16 llvm-16 llvm-16-linker-tools ;;
    fuzz) echo clang-16 libclang-rt-16-dev ;;
    bare) echo debootstrap git ;;
    kits) echo python3-pygame python3-pip python3-setuptools python3-wheel ;;
    node) echo nodejs npm ;;
    browser) echo chromium fonts-dejavu-core ;;
    firefox) echo firefox-esr fonts-dejavu-core libegl1 libgl1 libgl1-mesa-dri xauth xvfb ;;
    blender) echo blender python3-numpy ;;
    lint) echo clang-16 clang-format-16 clang-tidy-22 python3 flake8 mypy shellcheck git ;;
    esac
}

# The first of two names for one package that this system knows.
first_available() {
    if apt-cache show "$1" >/dev/null 2>&1; then echo "$1"; else echo "$2"; fi
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

missing_packages() {
    for group in "$@"; do
        for package in $(packages_of "$group"); do
            dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
                printf '%s ' "$package"
        done
    done
}

# Runs apt-get, and waits up to 20 minutes while something else is installing. DPkg::Lock::Timeout would
# wait only for dpkg's lock, and not for those of apt's package lists and downloads.
apt_in_turn() {
    for attempt in $(seq 240); do
        if said=$(as_root env DEBIAN_FRONTEND=noninteractive LC_ALL=C apt-get -qq "$@" 2>&1 </dev/null); then
            return
        fi
        case $said in
        *"Could not get lock"* | *"locked by another process"*) ;;
        *) break ;;
        esac
        [ "$attempt" != 1 ] || echo "Waiting for another installation to end." >&2
        sleep 5
    done
    echo "$said" >&2
    return 1
}

# TICKTAPE_NO_INSTALL=1 leaves installing to the user.
may_install() {
    [ -z "${TICKTAPE_NO_INSTALL:-}" ] && command -v apt-get >/dev/null
}

# Installs what is missing from the named sets.
install_packages() {
    may_install || return 0
    missing=$(missing_packages "$@")
    if [ -z "$missing" ]; then
        return
    fi
    echo "Installing with apt-get: $missing" >&2
    # Fresh package lists may know other names, so the list is made again.
    # shellcheck disable=SC2046
    if ! { apt_in_turn update && apt_in_turn install -y --no-install-recommends $(missing_packages "$@"); }; then
        echo "That failed. Install those packages as root, then run this again." >&2
        exit 2
    fi
}

# Node 18 or newer, and in node_modules what package-lock.json lists.
install_node_tools() {
    command -v npm >/dev/null || install_packages node
    if ! cmp -s "$root/package-lock.json" "$root/node_modules/.installed"; then
        (cd "$root" && npm ci --ignore-scripts --no-audit --no-fund) >&2
        cp "$root/package-lock.json" "$root/node_modules/.installed"
    fi
}

name_requirements() {
    cat >&2 <<'END'
ticktape needs a C++20 compiler (gcc 12, clang 16 or newer), CMake 3.22, and the development files of
CLI11, Eigen, fmt, giflib, Highway, libarchive, libpng, nlohmann JSON, PCRE2, tinygltf,
tinyobjloader, toml++, utfcpp, xxHash and zlib. The tests and benchmarks also need Catch2, Google
Benchmark, MPFR, Golly, GTKWave, Netpbm, Gifsicle, xmllint, git, Python 3, a German locale, Box2D 2.4,
Godot 3 and Mono.
END
}

# build PRESET FOLDER [CMAKE ARGUMENTS]: configures if need be, and builds in build/FOLDER.
# It is silent if there is nothing to do, and exits with 2 on failure.
build() {
    preset=$1
    folder=$root/build/$2
    shift 2
    mkdir -p "$folder"
    if [ ! -e "$folder/CMakeCache.txt" ] && command -v ninja >/dev/null; then
        set -- -G Ninja "$@"
    fi
    if [ $# -gt 0 ] || { [ ! -e "$folder/build.ninja" ] && [ ! -e "$folder/Makefile" ]; }; then
        echo "Building in $folder; the first time takes a few minutes." >&2
        if ! cmake -S "$root" --preset "$preset" -B "$folder" "$@" >"$folder/log" 2>&1 </dev/null; then
            cat "$folder/log" >&2
            name_requirements
            exit 2
        fi
    fi
    if ! cmake --build "$folder" -j "$(cores)" >"$folder/log" 2>&1 </dev/null; then
        cat "$folder/log" >&2
        exit 2
    fi
}

cores() {
    nproc 2>/dev/null || getconf _NPROCESSORS_ONLN
}
