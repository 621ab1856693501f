# Set the repository variable QPROF_URL to the URL that you cloned qprof from.
name: check
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install qprof and cc65
        env:
          QPROF_URL: ${{ vars.QPROF_URL }}
        run: |
          git clone --depth 1 "$QPROF_URL" "$RUNNER_TEMP/qprof"
          make -C "$RUNNER_TEMP/qprof" deps
          sudo make -C "$RUNNER_TEMP/qprof" -j install
      - run: make check
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: game
          path: |
            game.lnx
            report.html
