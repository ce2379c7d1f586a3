# `./x web` and `./x cross`. `x` sources this, and has set `root` and `need`.

. "$root/ports/tools.sh"

web=$root/ports/web
wasm=wasm32-unknown-unknown
# The builds that are only tried here are barely optimised, unless `--release` is given.
profile=cross

fail() {
    echo "x: $*" >&2
    exit 1
}

# Prints the hash in the JSON on standard input.
hash_in() {
    sed -n 's/.*"hash": *"\([0-9a-f]*\)".*/\1/p'
}

# Says what the reference match came to on a PLATFORM, which must be the HASH that the tests pin.
compare() {
    pinned=$(cat "$root/tests/samples/reference.hash")
    printf '%-12s %s\n' "$1" "$2"
    [ "$2" = "$pinned" ] || fail "on $1 the reference match does not end on $pinned"
}

need_node() {
    command -v npm >/dev/null || need nodejs npm
    [ -d "$web/node_modules" ] || (cd "$web" && npm ci --no-audit --no-fund >&2)
}

build_site() {
    cargo_for $wasm build --release -p bartizan-web
    rm -rf "$root/target/web"
    # Names are left out of what every visitor has to fetch.
    bind release "$root/target/web" --remove-name-section
    cp "$web"/site/* "$root/ports/icon.svg" "$root"/LICENSE-* "$root/target/web"
    rm "$root"/target/web/*.d.ts
    size=$(tar -C "$root/target/web" -cf - . | gzip | wc -c)
    echo "The site is in $root/target/web: $((size / 1000)) kB when compressed."
    [ "$size" -le 15000000 ] || fail "that is over 15 MB"
}

# The native command, which other builds are played against, unless BARTIZAN names one.
build_native() {
    [ -z "${BARTIZAN:-}" ] || return 0
    need $build $draw
    cargo build --manifest-path="$root/Cargo.toml" --locked --release
    export BARTIZAN="$root/target/release/bartizan"
}

check_native() {
    build_native
    compare Linux "$("$BARTIZAN" reference-match | hash_in)"
}

check_wasm() {
    need_node
    cargo_for $wasm clippy --profile cross -p bartizan-web -- -D warnings
    cargo_for $wasm build --profile $profile -p bartizan-web --no-default-features
    bind $profile "$web/generated"
    (cd "$web" && npm run --silent lint)
    compare WebAssembly "$(node "$web/test/reference.js")"
}

check_browser() {
    command -v chromium >/dev/null || [ -n "${CHROMIUM:-}" ] || need chromium
    need_node
    build_native
    build_site
    (cd "$web" && npm test)
}

check_wayland() {
    need weston libwayland-client0
    mkdir -p "$root/target"
    build_native
    export XDG_RUNTIME_DIR="$scratch"
    weston --backend=headless-backend.so --use-pixman --socket=wayland --width=1280 --height=720 \
        --debug >"$scratch/weston.log" 2>&1 &
    started="$started $!"
    await "the compositor" test -S "$scratch/wayland"
    env -u DISPLAY WAYLAND_DISPLAY=wayland WAYLAND_DEBUG=client "$BARTIZAN" play 2>"$scratch/game.log" &
    started="$started $!"
    await "100 frames under Wayland" sh -c '[ "$(grep -c "wl_surface.*attach" "$0")" -ge 100 ]' "$scratch/game.log"
    (cd "$scratch" && WAYLAND_DISPLAY=wayland weston-screenshooter && mv wayland-screenshot*.png "$root/target/wayland.png")
    echo "Wayland      shows the game, as in $root/target/wayland.png"
    stop_started
}

check_windows() {
    need gcc-mingw-w64-x86-64-win32 wine wine64
    build_native
    cargo_for x86_64-pc-windows-gnu build --profile $profile -p bartizan
    cp "$built/x86_64-pc-windows-gnu/$profile/bartizan.exe" "$scratch"
    x86_64-w64-mingw32-objdump -p "$scratch/bartizan.exe" >"$scratch/headers"
    ! grep -i 'DLL Name: lib' "$scratch/headers" || fail "the Windows build is not self-contained"
    for name in NvOptimusEnablement AmdPowerXpressRequestHighPerformance; do
        grep -q $name "$scratch/headers" || fail "the Windows build does not export $name"
    done
    x86_64-w64-mingw32-gcc -shared -o "$scratch/bcryptprimitives.dll" "$root/ports/windows/wine.c" -ladvapi32
    export WINEPREFIX="$tools/wine" WINEDEBUG=-all
    windows() { (cd "$scratch" && BARTIZAN_HOME=windows wine bartizan.exe "$@"); }
    compare Windows "$(windows reference-match | hash_in)"

    game=marches theirs=marches
    if [ -f "$dat" ]; then
        cp "$dat" "$scratch/empires2.dat"
        windows convert empires2.dat -o there
        "$BARTIZAN" convert "$dat" -o "$scratch/here" >/dev/null
        diff -r "$scratch/here" "$scratch/there" || fail "Windows converts the dat otherwise"
        game=$scratch/here theirs=there
    else
        echo "x: there is no $dat, so converting is not tried" >&2
    fi
    "$BARTIZAN" host "$game" --headless --bind 127.0.0.1:0 --code CROSS --seats 2 --seconds 120 --json \
        >"$scratch/host.json" 2>"$scratch/host.log" &
    host=$! started="$started $!"
    await "the host" grep -q '127.0.0.1:[1-9]' "$scratch/host.log"
    address=$(grep -om1 '127.0.0.1:[1-9][0-9]*' "$scratch/host.log" | head -n 1)
    guest=$(windows join "$address" --code CROSS --pack $theirs --headless --json | hash_in)
    wait $host
    [ "$guest" = "$(hash_in <"$scratch/host.json")" ] || fail "a Windows guest ends on another hash"
    echo "Windows      joins a Linux host, and ends on its hash"
}

# Unpacks the ARM64 builds of the libraries that the game links, without touching the system's.
fetch_arm_libraries() (
    mkdir -p "$1/lists/partial" && cd "$1"
    : >status
    apt="apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache=$PWD
        -o Dir::State::Lists=$PWD/lists -o Dir::State::Status=$PWD/status -o APT::Sandbox::User=$(id -un)"
    $apt update
    $apt download libasound2 libasound2-dev libudev1 libudev-dev
    for package in *.deb; do dpkg -x "$package" .; done
    # Links and older packages expect one tree.
    [ ! -d lib ] || cp -a lib/. usr/lib
    ln -sf libudev.so.1 usr/lib/aarch64-linux-gnu/libudev.so
)

check_arm() (
    need gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    libraries=$tools/arm64/usr/lib/aarch64-linux-gnu
    [ -e "$libraries/libudev.so" ] || fetch_arm_libraries "$tools/arm64"
    export PKG_CONFIG_SYSROOT_DIR="$tools/arm64" PKG_CONFIG_LIBDIR="$libraries/pkgconfig"
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS="-L $libraries"
    cargo_for aarch64-unknown-linux-gnu build --profile $profile -p bartizan
    compare ARM64 "$(qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH="$libraries" \
        "$built/aarch64-unknown-linux-gnu/$profile/bartizan" reference-match | hash_in)"
)

# Checks a PACKAGE for a TARGET that needs its maker's kit to link. The only other thing that the kit
# would build is a dependency's few lines of assembly, which a check never reads.
only_compile() (
    key=$(echo "$1" | tr - _)
    export "CC_$key=true" "AR_$key=true"
    cargo_for "$1" clippy --profile cross -p "$2" -- -D warnings
)

check_macos() {
    only_compile aarch64-apple-darwin bartizan
    echo "macOS        compiles"
}

check_ios() {
    only_compile aarch64-apple-ios bartizan-mobile
    echo "iOS          compiles"
}

check_android() {
    only_compile aarch64-linux-android bartizan-mobile
    echo "Android      compiles"
}

# Waits up to five minutes for WHAT, which a command says has come.
await() {
    what=$1
    shift
    for _ in $(seq 1500); do
        ! "$@" 2>/dev/null || return 0
        sleep 0.2
    done
    fail "gave up waiting for $what"
}

stop_started() {
    kill $started 2>/dev/null || true
    started=""
}

cross() {
    if [ "${1:-}" = --release ]; then
        profile=release
        shift
    fi
    parts="native wasm windows arm wayland browser macos ios android"
    dat=$root/../shared/data/dat/aok.dat
    scratch=$(mktemp -d) started=""
    trap 'stop_started; rm -rf "$scratch"' EXIT
    export BARTIZAN_HOME="$scratch/home"
    for part in ${*:-$parts}; do
        case " $parts " in
        *" $part "*) "check_$part" ;;
        *) fail "there is no part \`$part\`; there are: $parts" ;;
        esac
    done
}
