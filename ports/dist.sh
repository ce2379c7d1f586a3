# `./x dist`. `x` sources this, and has set `root` and `need`.

. "$root/ports/tools.sh"

host=$(rustc -vV | sed -n 's/^host: //p')
name=bartizan-$release-$host
out=$root/target/dist

# Copies the licence of every crate that is linked into FOLDER, and lists them all.
gather_licences() {
    cargo tree "$manifest" --locked -p bartizan -e normal,no-proc-macro --prefix none --format '{p} {l}' |
        grep -v '^bartizan' | sed 's/ (\*)$//' | sort -u >"$1/index.txt"
    while read -r crate version _; do
        for source in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$crate-${version#v}"; do
            mkdir -p "$1/$crate-${version#v}"
            # Fonts keep theirs a folder or two down.
            find "$source" -maxdepth 3 -type f ! -name '*.rs' \
                \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -ipath '*/fonts/*.txt' \) \
                -exec sh -c 'cp "$1" "$3/$(echo "${1#"$2"/}" | tr / -)"' copy {} "$source" "$1/$crate-${version#v}" \;
        done
    done <"$1/index.txt"
    find "$1" -type d -empty -delete
}

make_archive() {
    need $build
    cargo build "$manifest" --locked --release
    top=$out/$name
    rm -rf "$top"
    mkdir -p "$top/licences" "$top/examples"
    cp "$root/target/release/bartizan" "$root/README.md" "$root"/LICENSE-* "$top"
    cp -R "$root/docs" "$root/rulesets" "$top"
    cp -R "$root/examples/." "$top/examples"
    "$top/bartizan" shell-files -o "$top"
    gather_licences "$top/licences"
    tar -C "$out" -czf "$top.tar.gz" "$name"
    rm -r "$top"
    echo "$top.tar.gz"
}

# Has the PROGRAM that was installed in some WAY play and convert, far from the checkout.
try_program() (
    cd "$(mktemp -d "$scratch/empty.XXXXXX")"
    export BARTIZAN_HOME="$PWD/home" NODEVICE_SELECT=1
    "$2" run --seconds 300 --screenshot end.png >/dev/null
    [ -s end.png ]
    if [ -f "$dat" ]; then
        "$2" convert "$dat" -o aok >/dev/null
        "$2" run aok --seconds 60 >/dev/null
        echo "$1 plays, draws and converts"
    else
        echo "$1 plays and draws; there is no $dat to convert"
    fi
)

# The two installs build all but the dependencies again, so they are barely optimised.
try_all() {
    need $draw
    dat=$root/../shared/data/dat/aok.dat
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    tar -C "$scratch" -xzf "$out/$name.tar.gz"
    try_program "The archive" "$scratch/$name/bartizan"

    trial=$out/trial
    # Cargo would take our crates from an earlier trial for fresh, since their version is the same.
    rm -rf "$trial"/cross/.fingerprint/bartizan*
    (cd "$scratch" && cargo install --quiet --locked --profile cross --git "file://$root" bartizan \
        --root git --target-dir "$trial")
    try_program "cargo install --git" "$scratch/git/bin/bartizan"

    cargo package "$manifest" --quiet --locked --workspace --no-verify --target-dir "$trial" \
        --exclude bartizan-mobile --exclude bartizan-web
    mkdir "$scratch/crates" "$scratch/.cargo"
    echo '[patch.crates-io]' >"$scratch/.cargo/config.toml"
    for crate in "$trial"/package/*-"$release".crate; do
        tar -C "$scratch/crates" -xzf "$crate"
        crate=$(basename "$crate" "-$release.crate")
        [ "$crate" = bartizan ] ||
            echo "$crate.path = 'crates/$crate-$release'" >>"$scratch/.cargo/config.toml"
    done
    rm -rf "$trial"/cross/.fingerprint/bartizan*
    (cd "$scratch/crates/bartizan-$release" && cargo build --quiet --profile cross --target-dir "$trial")
    try_program "cargo package" "$trial/cross/bartizan"
}

dist() {
    case ${1:-} in
    "") make_archive ;;
    --try)
        make_archive
        try_all
        ;;
    *) echo "x: dist takes only --try" >&2 && exit 2 ;;
    esac
}
