# The toolchains for other platforms. Whatever sources this has set `root`.

tools=$root/target/tools
built=$root/target/cross
rust=1.95.0
release=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")

# Whether the standard library for a target is installed, or can be.
has_target() {
    [ -d "$(rustc --print sysroot)/lib/rustlib/$1" ] && return
    [ ! -d "$tools/rust" ] && command -v rustup >/dev/null && rustup target add "$1" >&2
}

# Runs `cargo COMMAND` for TARGET, with more arguments. Where rustup cannot supply the target, its
# standard library is built from source, with the same compiler from conda-forge.
cargo_for() (
    target=$1 command=$2
    shift 2
    set -- --manifest-path="$root/Cargo.toml" --locked --target-dir "$built" --target "$target" "$@"
    if ! has_target "$target"; then
        if [ ! -d "$tools/rust/lib/rustlib/src" ]; then
            command -v micromamba >/dev/null || {
                echo "x: rustup cannot add $target; install micromamba to do without it" >&2
                exit 1
            }
            micromamba create -qy -p "$tools/rust" -c conda-forge \
                rust=$rust rust-std-x86_64-unknown-linux-gnu=$rust rust-src=$rust >&2
        fi
        export PATH="$tools/rust/bin:$PATH" RUSTC_BOOTSTRAP=1
        set -- -Zbuild-std=std,panic_abort "$@"
    fi
    cargo "$command" "$@"
)

# Turns the WebAssembly of a PROFILE's folder into a module that JavaScript can import from FOLDER.
# Further arguments are for wasm-bindgen.
bind() {
    from=$1 folder=$2
    shift 2
    version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' "$root/Cargo.toml")
    [ "$("$tools/bin/wasm-bindgen" --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
        cargo install wasm-bindgen-cli --version "$version" --debug --no-default-features \
            --bin wasm-bindgen --root "$tools"
    "$tools/bin/wasm-bindgen" --target web --out-name bartizan --out-dir "$folder" "$@" \
        "$built/wasm32-unknown-unknown/$from/bartizan_web.wasm"
}
