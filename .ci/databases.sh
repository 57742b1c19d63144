#!/bin/sh
# Usage: databases.sh [redis]
#
# Installs Debian's package of each database server that the tests can get in
# no other way. internal/testdb lists those ways. Redis must be on the PATH.
set -eu

# With -race it shares its compiled packages with the tests that follow.
missing=$(go run -race ./internal/testdb/missing)
if [ "${1:-}" = redis ] && ! command -v redis-server >/dev/null; then
	missing="${missing:+$missing }redis-server"
fi
[ -n "$missing" ] || exit 0

echo "The tests need database servers, and found no DSN, Docker or binaries for: $missing"
if ! command -v apt-get >/dev/null; then
	echo "Install them, then run make test again. Docker will do for all but Redis." >&2
	exit 1
fi
echo "Installing them with apt-get."
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get -qq update
# shellcheck disable=SC2086 # one word for each package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends $missing >/dev/null
