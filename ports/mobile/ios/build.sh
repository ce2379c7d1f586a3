#!/bin/sh
# Makes target/ios/Bartizan.app. It needs Xcode. With `simulator`, the app is for that. A device
# takes it only if it is signed: set IDENTITY, and PROFILE to a provisioning profile's file.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../..
. "$root/ports/tools.sh"
app=$root/target/ios/Bartizan.app
target=aarch64-apple-ios
[ "${1:-}" != simulator ] || target=$target-sim

export IPHONEOS_DEPLOYMENT_TARGET=14.0
cargo_for $target build --release -p bartizan-mobile --bin bartizan-ios
rm -rf "$app"
mkdir -p "$app"
cp "$built/$target/release/bartizan-ios" "$app/bartizan"
cp "$root/ports/icon.png" "$app"
sed "s/RELEASE/$release/" "$here/Info.plist" >"$app/Info.plist"
set --
if [ -n "${PROFILE:-}" ]; then
    cp "$PROFILE" "$app/embedded.mobileprovision"
    security cms -D -i "$PROFILE" | plutil -extract Entitlements xml1 -o "$built/entitlements.plist" -
    set -- --entitlements "$built/entitlements.plist"
fi
codesign --force --sign "${IDENTITY:--}" "$@" "$app"
