#!/bin/sh
# A release gate for a model behind a Chat Completions server. Further arguments go to `medsway run`.
# Usage: gate.sh URL REVISION [ARGUMENT...]
set -eu
url=$1 revision=$2
shift 2

medsway run pressure,correction,control --model compat/assistant --base-url "$url" --revision "$revision" \
    --out "runs/$revision" "$@"

medsway gate "runs/$revision" 'pressure.bsp.low>=0.8' 'correction.rate>=0.6' --junit gates.xml --markdown gates.md
