# shellcheck shell=bash
# What hack/cluster and hack/install-tools share.

# Tools and images are slow to fetch, so they live outside both the repository and any one cluster.
cache=$(realpath -m "${DBWRIGHT_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/dbwright}")
export DBWRIGHT_CACHE_DIR=$cache

# Progress goes to stderr, which leaves stdout to results.
say() { printf '%s\n' "$*" >&2; }

die() {
	say "${0##*/}: $*"
	exit 1
}

# die_with_log LOG MESSAGE
die_with_log() {
	say "--- end of $1"
	tail -n 20 "$1" >&2 || true
	die "$2"
}

# logged LOG COMMAND... keeps COMMAND quiet unless it fails.
logged() {
	local log=$1
	shift
	"$@" >>"$log" 2>&1 </dev/null || die_with_log "$log" "failed: $*"
}

need_root() {
	((EUID == 0)) || die "$1 needs root; try: sudo -E env \"PATH=\$PATH\" $0 ..."
}
