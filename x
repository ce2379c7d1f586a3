#!/bin/sh
# Sets up what is missing, then runs cargo.
#
#   ./x play [PACK or DAT...]   play; with no pack, the built-in game from rulesets/marches
#   ./x test                    every test
#   ./x lint                    formatting and clippy
#   ./x dist [--try]            the release archive, in target/dist; and a trial of each way to install
#   ./x web                     the site, in target/web
#   ./x cross [PART...]         builds for the other platforms, and tries what can be run here
#   ./x COMMAND ...             any other bartizan command, such as check or run
set -eu
root=$(cd "$(dirname "$0")" && pwd)
manifest="--manifest-path=$root/Cargo.toml"

# Building needs a linker and the headers of ALSA and udev; drawing needs a Vulkan driver and X's keyboard
# library; the tests also drive a real window and a real editor.
build="build-essential pkg-config libasound2-dev libudev-dev"
draw="libvulkan1 mesa-vulkan-drivers libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1"
drive="xvfb xdotool imagemagick neovim"

# Installs those of the given Debian packages that are missing.
need() {
    if ! command -v dpkg-query >/dev/null; then
        [ "$(uname)" != Linux ] || echo "x: this needs your system's equivalents of: $*" >&2
        return
    fi
    missing=""
    for package in "$@"; do
        dpkg-query -W -f='${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "x: installing$missing" >&2
    sudo=""
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq >&2 || true
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >&2
}

# Whether the arguments of `play` name a pack, or a save that has its own.
names_a_pack() {
    while [ $# -gt 0 ]; do
        case $1 in
        --load | --load=*) return 0 ;;
        --guide | --fullscreen | --no-vsync | -*=*) ;;
        -*) [ $# = 1 ] || shift ;;
        *) return 0 ;;
        esac
        shift
    done
    return 1
}

command -v cargo >/dev/null || {
    echo "x: Rust 1.95 or later is needed; see https://rustup.rs" >&2
    exit 1
}

command=${1:-help}
[ $# = 0 ] || shift
case $command in
help | -h | --help)
    sed -n '2,10s/^# \{0,1\}//p' "$0"
    ;;
test)
    need $build $draw $drive
    cargo test "$manifest" --locked --workspace "$@"
    ;;
lint)
    need $build
    cargo fmt "$manifest" --all --check
    cargo clippy "$manifest" --locked --workspace --all-targets -- -D warnings
    cargo clippy "$manifest" --locked --no-default-features -- -D warnings
    ;;
dist)
    . "$root/ports/dist.sh"
    dist "$@"
    ;;
web)
    . "$root/ports/cross.sh"
    build_site
    ;;
cross)
    . "$root/ports/cross.sh"
    cross "$@"
    ;;
*)
    need $build $draw
    # From disk and not from the binary, so that saving a rule file changes the match.
    [ "$command" != play ] || names_a_pack "$@" || set -- "$root/rulesets/marches" "$@"
    # With no display, Mesa's device picker prints errors about one that nobody asked for.
    [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] || export NODEVICE_SELECT=1
    exec cargo run "$manifest" --locked --release -- "$command" "$@"
    ;;
esac
