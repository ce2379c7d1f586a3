#!/bin/sh
# Makes target/Bartizan.apk for 64-bit ARM. It needs a JDK, and Android's SDK and NDK in
# ANDROID_HOME and ANDROID_NDK_HOME. It is signed with the key in KEYSTORE, whose password is in
# KEYSTORE_PASSWORD; or else with the usual debug key.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../..
. "$root/ports/tools.sh"
target=aarch64-linux-android
oldest=26
newest() { printf '%s\n' "$@" | sort -V | tail -n 1; }
kit=$(newest "$ANDROID_HOME"/build-tools/*)
jar=$(newest "$ANDROID_HOME"/platforms/*/android.jar)
clang=$(newest "$ANDROID_NDK_HOME"/toolchains/llvm/prebuilt/*/bin/$target$oldest-clang)

export CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER="$clang"
# Newer phones have pages of 16 KiB.
export CARGO_TARGET_AARCH64_LINUX_ANDROID_RUSTFLAGS="-C link-arg=-Wl,-z,max-page-size=16384"
cargo_for $target build --release -p bartizan-mobile --lib

work=$built/android
rm -rf "$work"
mkdir -p "$work/res/drawable" "$work/classes" "$work/files/lib/arm64-v8a"
cp "$root/ports/icon.png" "$work/res/drawable"
cp "$built/$target/release/libbartizan_mobile.so" "$work/files/lib/arm64-v8a"
javac -Xlint:all,-options,-classfile --release 11 -classpath "$jar" -d "$work/classes" "$here/ImportActivity.java"
"$kit/d8" --min-api $oldest --lib "$jar" --output "$work/files" "$work"/classes/org/bartizan/game/*.class
"$kit/aapt2" compile --dir "$work/res" -o "$work/res.zip"
"$kit/aapt2" link -I "$jar" --manifest "$here/AndroidManifest.xml" -o "$work/plain.apk" "$work/res.zip" \
    --min-sdk-version $oldest --target-sdk-version 35 --version-code 1 --version-name "$release"
(cd "$work/files" && zip -qr ../plain.apk .)
"$kit/zipalign" -f 4 "$work/plain.apk" "$work/aligned.apk"

if [ -z "${KEYSTORE:-}" ]; then
    export KEYSTORE="$HOME/.android/debug.keystore" KEYSTORE_PASSWORD=android
    mkdir -p "$HOME/.android"
    [ -f "$KEYSTORE" ] || keytool -genkeypair -keystore "$KEYSTORE" -storepass android \
        -alias androiddebugkey -keyalg RSA -validity 10000 -dname "CN=Android Debug"
fi
"$kit/apksigner" sign --ks "$KEYSTORE" --ks-pass env:KEYSTORE_PASSWORD \
    --out "$root/target/Bartizan.apk" "$work/aligned.apk"
