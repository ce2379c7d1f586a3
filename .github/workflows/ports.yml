name: Ports

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: web
            os: ubuntu-latest
            run: CHROMIUM=$(command -v google-chrome) ./x cross wasm browser
            result: target/web
          - name: linux-x86-64
            os: ubuntu-latest
            run: ./x cross native wayland
            result: target/release/bartizan
          - name: linux-arm64
            os: ubuntu-24.04-arm
            run: ./x cross native wayland
            result: target/release/bartizan
          - name: windows
            os: ubuntu-latest
            run: ./x cross --release windows
            result: target/cross/x86_64-pc-windows-gnu/release/bartizan.exe
          - name: android
            os: ubuntu-latest
            run: ports/mobile/android/build.sh
            result: target/Bartizan.apk
          - name: macos
            os: macos-latest
            run: ports/macos/build.sh
            result: target/Bartizan.app
          - name: ios
            os: macos-latest
            run: ports/mobile/ios/build.sh
            result: target/ios/Bartizan.app
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy
      - run: ${{ matrix.run }}
      # An artifact's own zip would lose the files' modes.
      - run: tar -czf "bartizan-$NAME.tar.gz" -C "$(dirname "$RESULT")" "$(basename "$RESULT")"
        env:
          NAME: ${{ matrix.name }}
          RESULT: ${{ matrix.result }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: bartizan-*.tar.gz
