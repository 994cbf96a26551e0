# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Debian packages from any suite, unpacked into the cache and never installed.
# Each suite has a private apt state, so none of this needs root.

# debian_mirror [-security]: the host's mirror of that archive, or else $DEBIAN_MIRROR's.
debian_mirror() {
	local uri suites='bullseye|bookworm|trixie|forky|sid|(old|un)?stable|testing'

	# shellcheck disable=SC2016 # apt expands the fields
	uri=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
		awk -v suite="^($suites)${1:-}\$" '$1 ~ suite && $2 ~ /debian/ && !found++ { print $2 }')
	echo "${uri:-${DEBIAN_MIRROR:?apt lists no Debian mirror: set this to the URL of one}${1:-}}"
}

# debian_keyring: the keys of every suite. Bookworm's updates carry them all.
debian_keyring() {
	local dir=$CACHE/keyring
	local key=usr/share/keyrings/debian-archive-keyring.gpg

	if [ ! -e "$dir/$key" ]; then
		mkdir -p "$dir"
		(cd "$dir" && apt-get -qq download debian-archive-keyring &&
			dpkg-deb -x ./*.deb .) >/dev/null 2>&1 || dir=
	fi
	echo "$dir/$key"
}

debian_sources() {
	local suite=$1 main security options

	main=$(debian_mirror) || exit
	options="[signed-by=$(debian_keyring)]"
	echo "deb $options $main $suite main"
	case $suite in
	bookworm | trixie)
		security=$(debian_mirror -security 2>/dev/null) || security=${main%/}-security
		echo "deb $options $security $suite-security main"
		;;
	*-backports) debian_sources "${suite%-backports}" ;;
	esac
}

# debian_apt SUITE ARCH TOOL ARGUMENT...: run apt-get or apt-cache on a suite.
debian_apt() (
	suite=$1 arch=$2 tool=$3
	dir=$CACHE/apt/$suite-$arch
	shift 3

	lock "apt-$suite-$arch"
	if [ -z "$(find "$dir/updated" -mtime -1 2>/dev/null)" ]; then
		say "reading the package list of $suite ($arch)"
		mkdir -p "$dir/lists/partial" "$dir/archives/partial" "$dir/none"
		: >"$dir/status"
		debian_sources "$suite" >"$dir/sources.list"
		cat >"$dir/apt.conf" <<-END
			APT::Architecture "$arch";
			APT::Architectures { "$arch"; };
			APT::Install-Recommends "false";
			APT::Sandbox::User "$(id -un)";
			Acquire::Languages "none";
			Acquire::Retries "3";
			Debug::NoLocking "true";
			Dir::Cache "$dir";
			Dir::Cache::pkgcache "pkgcache.bin";
			Dir::Etc::SourceList "$dir/sources.list";
			Dir::Etc::SourceParts "$dir/none";
			Dir::Etc::PreferencesParts "$dir/none";
			Dir::State "$dir";
			Dir::State::status "$dir/status";
			#clear APT::Update::Post-Invoke;
			#clear APT::Update::Post-Invoke-Success;
		END
		quietly "$dir/update.log" apt-get -c "$dir/apt.conf" update --error-on=any
		touch "$dir/updated"
	fi
	"$tool" -c "$dir/apt.conf" "$@"
)

# debian_newest SUITE ARCH REGEX: the matching package with the highest name.
debian_newest() {
	debian_apt "$1" "$2" apt-cache pkgnames | grep -E "$3" | sort -V | tail -n 1 |
		grep . || die "$1 ($2) has no package like $3"
}

# debian_closure SUITE ARCH PACKAGE...: those packages and all that they depend on.
debian_closure() {
	local suite=$1 arch=$2

	shift 2
	debian_apt "$suite" "$arch" apt-get install -s -t "$suite" "$@" |
		awk '$1 == "Inst" { print $2 "=" substr($3, 2) }' | grep . ||
		die "$suite ($arch) cannot provide $*"
}

# debian_cached NAME SUITE ARCH PACKAGE...: unpack them once, with all that they
# depend on, and print the directory.
debian_cached() (
	dir=$CACHE/packages/$1 suite=$2 arch=$3
	lock "packages-$1"
	shift 3

	if [ "$(cat "$dir/.stamp" 2>/dev/null)" != "$suite $arch $*" ]; then
		rm -rf "$dir"
		list=$(debian_closure "$suite" "$arch" "$@") || exit
		mapfile -t packages <<<"$list"
		debian_unpack "$suite" "$arch" "$dir" "${packages[@]}" || exit
		echo "$suite $arch $*" >"$dir/.stamp"
	fi
	echo "$dir"
)

# debian_unpack SUITE ARCH DIRECTORY PACKAGE...
debian_unpack() (
	suite=$1 arch=$2 dir=$3
	shift 3

	say "fetching $# package(s) from $suite ($arch): ${*: -1}"
	mkdir -p "$dir/.debs"
	cd "$dir/.debs" || exit
	quietly log debian_apt "$suite" "$arch" apt-get download "$@"
	for deb in ./*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$dir" || exit
	done
	rm -r "$dir/.debs"
)
