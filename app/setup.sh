# shellcheck shell=bash
# Sourced by app/run and tests/run: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck disable=SC2034 # the scripts that source this use it
product_packages=(build-essential cmake pkg-config libsdl2-dev libsdl2-ttf-dev libepoxy-dev
    libx11-dev libmpfr-dev libpng-dev libjansson-dev libtomlplusplus-dev zlib1g-dev
    libzstd-dev liblz4-dev libglib2.0-dev libuchardet-dev libfontconfig-dev fonts-dejavu-core libgl1-mesa-dri)

say() { printf 'mandelroll: %s\n' "$*" >&2; }

require_known_packages() {
    local package lacking=()
    for package; do
        apt-cache show "$package" 2>/dev/null | grep '^Package:' >/dev/null || lacking+=("$package")
    done
    ((${#lacking[@]})) || return 0
    say "nothing was installed, since this release has no package named: ${lacking[*]}"
    say "the supported releases are Debian 12 and later, and Ubuntu 24.04 and later with universe enabled"
    exit 1
}

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        say "this is not Debian; the build needs the equivalents of: $*"
        return
    fi
    local package missing=() as_root=()
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "these packages are needed: ${missing[*]}"
    if ((EUID)); then
        if ! command -v sudo >/dev/null; then
            say "there is no sudo; as root, run: apt-get install ${missing[*]}"
            exit 1
        fi
        as_root=(sudo)
    fi
    if "${as_root[@]}" apt-get update -qq >&2; then
        require_known_packages "${missing[@]}"
    else
        say "could not update the package lists; trying anyway"
    fi
    say "installing them"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

back_ends() { grep -s '^-- Back ends:' "$1/build.log" | tail -n 1 || true; }

# build FOLDER [CMAKE_OPTION...]: quiet, but for warnings, a failure, or a change of back ends.
build() {
    local folder=$1 before after
    shift
    before=$(back_ends "$folder")
    [[ -x $folder/mandelroll ]] || say "building in $folder"
    mkdir -p "$folder"
    if ! { cmake -S "$root" -B "$folder" "$@" && cmake --build "$folder" --parallel "$(nproc)"; } \
        >"$folder/build.log" 2>&1; then
        tail -n 60 "$folder/build.log" >&2
        say "the build failed; all of its output is in $folder/build.log"
        exit 1
    fi
    after=$(back_ends "$folder")
    [[ $after == "$before" ]] || say "${after#-- }"
    grep '^Warning: ' "$folder/build.log" >&2 || true
}
