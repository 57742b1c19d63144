#!/bin/sh
# Fails if `go generate` changes a file, adds one or removes one. The tests'
# ent clients are not in Git, so they cannot be out of date there.
set -eu

sums() {
	find . -type f -not -path './.git/*' -not -path './internal/integration/ent/*' -exec cksum {} + | sort -k 3
}

before=$(mktemp)
trap 'rm -f "$before"' EXIT
sums >"$before"
go generate ./...
if ! sums | diff "$before" -; then
	echo "Generated code was out of date. It is regenerated now: commit it." >&2
	exit 1
fi
echo "Generated code is up to date."
