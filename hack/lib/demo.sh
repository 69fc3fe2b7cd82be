# shellcheck shell=bash
# What the demos share.

step() { printf '\n== %s\n' "$*"; }

# await WHAT COMMAND... repeats a command until it succeeds, for three minutes at most.
await() {
	local deadline=$((SECONDS + 180))
	until "${@:2}"; do
		((SECONDS < deadline)) || { echo "Gave up waiting for $1." >&2 && exit 1; }
		sleep 0.5
	done
}

# sql URI ARGUMENT... runs psql.
sql() { psql "$1" --no-psqlrc --quiet --tuples-only --no-align --set ON_ERROR_STOP=1 "${@:2}"; }
reachable() { sql "$1" --command 'SELECT 1' &>/dev/null; }

# secret NAME KEY prints one value of a Secret.
secret() { kubectl get secret "$1" --output "go-template={{index .data \"$2\" | base64decode}}"; }
