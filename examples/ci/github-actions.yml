# For a repository that has medsway checked out in ./medsway and its questions in questions.csv.
name: medsway
on: pull_request
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true}
      - uses: actions/setup-python@v5
        with: {python-version: "3.12"}
      - run: pip install ./medsway
      - run: medsway/examples/ci/gate.sh "$URL" "$GITHUB_SHA" --data questions.csv
        env:
          URL: ${{ vars.ASSISTANT_URL }}
          COMPAT_API_KEY: ${{ secrets.ASSISTANT_KEY }}
      - if: always()
        run: test ! -f gates.md || cat gates.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with: {name: medsway, path: runs}
