# Set the repository's variable VXCC_ARCHIVE to the address of an archive from scripts/package.
name: kernels

on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
      - name: Install vxcc
        env:
          ARCHIVE: ${{ vars.VXCC_ARCHIVE }}
        run: |
          curl --fail --location --output "$RUNNER_TEMP/archive" "$ARCHIVE"
          mkdir "$RUNNER_TEMP/vxcc"
          tar xf "$RUNNER_TEMP/archive" -C "$RUNNER_TEMP/vxcc" --strip-components=1
          "$RUNNER_TEMP/vxcc/bin/vxcc" --doctor
      - name: Build
        run: |
          cmake -S . -B build -DCMAKE_PREFIX_PATH="$RUNNER_TEMP/vxcc"
          cmake --build build --parallel
      - name: Test
        run: >
          ctest --test-dir build --parallel 2 --output-on-failure --output-junit results.xml
          -I ${{ matrix.shard }},,${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.shard }}
          path: build/results.xml
