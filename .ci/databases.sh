#!/bin/sh
# Installs Debian's package of each database server that the tests can get in
# no other way. internal/testdb lists those ways.
set -eu

# With -race it shares its compiled packages with the tests that follow.
missing=$(go run -race ./internal/testdb/missing)
[ -n "$missing" ] || exit 0

echo "The tests need database servers, and found no DSN, Docker or binaries for: $missing"
if ! command -v apt-get >/dev/null; then
	echo "Start Docker or install them, then run make test again." >&2
	exit 1
fi
echo "Installing them with apt-get."
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get -qq update
# shellcheck disable=SC2086 # one word for each package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends $missing >/dev/null
