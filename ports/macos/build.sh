#!/bin/sh
# Makes target/Bartizan.app for both sorts of Mac. It needs Xcode's command line tools. It is signed
# as IDENTITY, or else for this machine alone.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
. "$root/ports/tools.sh"
app=$root/target/Bartizan.app

export MACOSX_DEPLOYMENT_TARGET=11.0
for target in aarch64-apple-darwin x86_64-apple-darwin; do
    cargo_for $target build --release -p bartizan
done
rm -rf "$app"
mkdir -p "$app/Contents/MacOS" "$app/Contents/Resources"
lipo -create -output "$app/Contents/MacOS/bartizan" "$built"/*-apple-darwin/release/bartizan
sips -s format icns "$root/ports/icon.png" --out "$app/Contents/Resources/icon.icns" >/dev/null
sed "s/RELEASE/$release/" "$here/Info.plist" >"$app/Contents/Info.plist"
codesign --force --sign "${IDENTITY:--}" "$app"
