# shellcheck shell=bash disable=SC2154 # hack/cluster sets the paths
# Images whose servers cannot be installed here, each played by a program in test/standin.

install_stand_ins() {
	say "Building the stand-in images"
	local gauss=(postgres-15 /usr/local/opengauss/bin/{gaussdb,gs_ctl,gs_initdb,gsql})
	stand_in opengauss:stand-in opengauss "${gauss[@]}"
	stand_in opengauss:stand-in-5 opengauss.5 "${gauss[@]}"
	# The base has the cp that installs the JDBC jar, for which any file will do.
	stand_in mycat:stand-in mycat postgres-15 /usr/local/bin/java /opt/jdbc/postgresql.jar
	local home=/opt/shardingsphere-proxy entry
	# Each entry is VERSION:FILE, for the image's own configuration, which sets nothing.
	for entry in 5.3.2:server.yaml 5.5.0:global.yaml 5.5.2:global.yaml; do
		stand_in "apache/shardingsphere-proxy:${entry%:*}" "shardingsphere.${entry%:*}" postgres-15 \
			"$home/bin/start.sh" /opt/java/openjdk/bin/java \
			"$home/ext-lib/" "empty:$home/conf/${entry#*:}" "empty:$home/lib/shardingsphere-proxy-bootstrap.jar"
	done
}

# stand_in IMAGE NAME BASE PATH... makes IMAGE from config/images/NAME.json, the files of the layer BASE
# (or of none, for scratch), and the program test/standin/NAME at each absolute PATH. NAME.VARIANT is the
# same program with other settings. PATH/ makes a folder instead, and empty:PATH an empty file.
stand_in() {
	local image=$1 name=$2 base=$3 program=$dir/libexec/stand-in-${2%%.*} settings=$config/images/$2.json layer root path
	shift 3
	logged "$dir/logs/up.log" env CGO_ENABLED=0 go -C "$repo" build -buildvcs=false -o "$program" "./test/standin/${name%%.*}"

	# Running containers use the old folder, so a new program gets a new one.
	layer=$name-$(cat "$program" "$settings" - <<<"$base $*" | sha256sum | head -c 12)
	root=$dir/layers/$layer/rootfs
	if [[ ! -e $dir/layers/$layer/config.json ]]; then
		mkdir -p "$root"
		if [[ $base != scratch ]]; then
			# Hard links make the copy free, where the cache is on the same file system.
			cp --archive --link "$dir/layers/$base/rootfs/." "$root" 2>/dev/null ||
				cp --archive --remove-destination "$dir/layers/$base/rootfs/." "$root"
		fi
		for path in "$@"; do
			case $path in
			*/) install -d "$root$path" ;;
			empty:*) install -D -m 644 /dev/null "$root${path#*:}" ;;
			*) install -D "$program" "$root$path" ;;
			esac
		done
	fi
	add_image "$image" "$layer" "$settings"
}
