#!/bin/sh
# Usage: api.sh APIDIFF check|record
#
# Compares each public package with its baseline in .ci/api. Additions fail the
# check too, because a name is protected only once it is recorded. Recording
# refuses an incompatible change: to make one, delete the package's baseline.
set -eu
apidiff=$1 mode=$2
module=$(go list -m)
public=$(go list -f '{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}' ./... | grep -Ev '/(internal|examples)(/|$)')

failed=
for baseline in .ci/api/*.api; do
	[ -e "$baseline" ] || continue
	package=$module/$(basename "$baseline" .api | tr . /)
	if ! echo "$public" | grep -qxF "$package"; then
		echo "$package is gone."
		failed=1
	fi
done

for package in $public; do
	baseline=.ci/api/$(echo "${package#"$module"/}" | tr / .).api
	if [ "$mode" = record ]; then
		changes=
		[ ! -e "$baseline" ] || changes=$("$apidiff" -incompatible "$baseline" "$package")
		if [ -z "$changes" ]; then
			mkdir -p .ci/api
			# -trimpath keeps this machine's folders out of the file.
			GOFLAGS="$(go env GOFLAGS) -trimpath" "$apidiff" -w "$baseline" "$package"
		fi
	elif [ -e "$baseline" ]; then
		changes=$("$apidiff" "$baseline" "$package")
	else
		changes="It has no baseline."
	fi
	if [ -n "$changes" ]; then
		printf '%s:\n%s\n' "$package" "$changes"
		failed=1
	fi
done

if [ -n "$failed" ]; then
	echo "Undo incompatible changes, and record additions with make api-baseline." >&2
	exit 1
fi
echo "The public API matches its baseline."
