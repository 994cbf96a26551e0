# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Debian's own kernels, unpacked into the cache. A name is one of
# tests/kernels/debian.list, or SUITE/ARCH/RELEASE for that release's headers alone.

DEBIAN_SUITES='bullseye bookworm bookworm-backports trixie trixie-backports forky sid experimental'

# The modules that guests load from them.
GUEST_MODULES='acpi-cpufreq|cpufreq-dt(-platdev)?|veth|cpufreq_(ondemand|conservative|powersave|userspace)'

# debian_releases ARCH PATTERN SUITE...: "release suite" for each set of headers,
# oldest first. A set that several suites offer goes to the first of them.
debian_releases() (
	set -o pipefail
	arch=$1 pattern=$2
	shift 2

	for suite; do
		debian_apt "$suite" "$arch" apt-cache pkgnames linux-headers- |
			sed -nE "s/^linux-headers-($pattern)\$/\1 $suite/p" || exit
	done | awk '!seen[$1]++' | sort -V
)

# debian_needs SUITE ARCH PACKAGE REGEX: those of its dependencies that match.
debian_needs() {
	debian_apt "$1" "$2" apt-cache depends "$3" | sed -n 's/.*Depends: <\?\([^>]*\).*/\1/p' |
		grep -E "$4" || true
}

# unpack_headers SUITE ARCH PACKAGE...: into the suite's one tree, as flavours share most.
unpack_headers() (
	suite=$1 arch=$2 root=$CACHE/packages/headers-$1
	shift 2

	lock "headers-$suite"
	for package; do
		[ ! -e "$root/.$package" ] || continue
		debian_unpack "$suite" "$arch" "$root" "$package" || exit
		# Debian's top Makefile includes the common one by its installed path.
		[[ $package == *-common* || ! -e $root/usr/src/$package/Makefile ]] ||
			sed -i "s|/usr/src/|$root&|" "$root/usr/src/$package/Makefile"
		touch "$root/.$package"
	done
)

# debian_make SUITE ARCH HEADERS DIRECTORY: write the directory's make.
debian_make() {
	local suite=${1%-backports} arch=$2 dir=$4 prefix gcc tools
	local make=(make -C "$dir/build" CONFIG_DEBUG_INFO_BTF_MODULES= CONFIG_PAHOLE_VERSION=0)

	prefix=$(cross_prefix "$arch")
	make+=(CROSS_COMPILE="$prefix" CROSS_COMPILE_COMPAT= CROSS32_COMPILE=)
	if [[ $suite == bullseye || $suite == bookworm ]]; then
		[[ $prefix == x86_64* ]] || "$TOP/scripts/deps" "gcc-${prefix%-}" || exit
		write_make "$dir" "${make[@]}" CC="${prefix}gcc"
		return
	fi

	# Later suites' Kbuild programs need their own libc, and their kernels their own
	# gcc. In a private mount namespace, that suite's /usr stands in for the host's.
	gcc=$(debian_needs "$1" "$arch" "$3" '^gcc-[0-9]+' | grep -oE '^gcc-[0-9]+')
	[ "$suite" = trixie ] || suite=sid
	prefix=${prefix%-}
	tools=$(debian_cached "toolchain-$suite-$gcc-$arch" "$suite" amd64 "$gcc-${prefix/_/-}" \
		bash binutils coreutils dash diffutils findutils grep libdw1t64 make mawk perl sed) || exit
	ln -sf mawk "$tools/usr/bin/awk"
	# shellcheck disable=SC2016 # the inner shell expands them
	write_make "$dir" unshare --map-root-user --mount \
		sh -c 'mount --bind "$0/usr" /usr && exec env -i PATH=/usr/bin "$@"' "$tools" \
		"${make[@]}"
}

# debian_image SUITE ARCH RELEASE DIRECTORY: what it takes to boot it.
debian_image() {
	local suite=$1 arch=$2 dir=$4 parts=("linux-image-$3")

	# In later suites that is an empty package, and appears only once the kernel is signed.
	[ -z "$(debian_apt "$suite" "$arch" apt-cache pkgnames "linux-modules-$3")" ] ||
		parts=("linux-binary-unsigned-$3" "linux-modules-$3")
	debian_unpack "$suite" "$arch" "$dir/root" "${parts[@]}" || exit
	mkdir "$dir/modules"
	find "$dir/root" -regextype egrep -regex ".*/($GUEST_MODULES)\.ko(\.xz)?" \
		-exec cp -t "$dir/modules" {} +
	find "$dir/modules" -name '*.xz' -exec unxz {} +
	find "$dir/root" -type f -name 'vmlinuz*' -exec mv {} "$dir/image" \;
	[ -e "$dir/image" ] || die "${parts[0]} holds no kernel"
	rm -r "$dir/root"
}

# debian_kernel NAME DIRECTORY: fetch it unless it is there. With SOEKRIS_REFRESH=1,
# a listed kernel is replaced if Debian has a newer one.
debian_kernel() {
	local name=$1 dir=$2 arch suite pattern release headers

	if [[ $name == */*/* ]]; then
		IFS=/ read -r suite arch release <<<"$name"
	else
		read -r _ suite pattern < <(awk -v name="$name" '$1 "" == name' \
			"$TOP/tests/kernels/debian.list") || die "no kernel is called $name"
		[[ ! -e $dir/stamp || -n ${SOEKRIS_REFRESH:-} ]] || return 0
		arch=${pattern##*-}
		# shellcheck disable=SC2086 # a list of suites
		release=$(debian_releases "$arch" "$pattern" ${suite/any/$DEBIAN_SUITES}) || exit
		[ -n "$release" ] || die "Debian ($suite) has no kernel like $pattern"
		read -r release suite <<<"${release##*$'\n'}"
	fi
	[ "$(cat "$dir/stamp" 2>/dev/null)" != "$release" ] || return 0

	rm -rf "$dir"
	headers=linux-headers-$release
	# Kbuild's programs run on the host, whatever the target.
	# shellcheck disable=SC2046 # lists of packages
	{
		unpack_headers "$suite" amd64 $(debian_needs "$suite" "$arch" "$headers" ^linux-kbuild) &&
			unpack_headers "$suite" "$arch" "$headers" \
				$(debian_needs "$suite" "$arch" "$headers" '^linux-(headers|base)-')
	} || exit
	debian_make "$suite" "$arch" "$headers" "$dir"
	ln -s "$CACHE/packages/headers-$suite/usr/src/$headers" "$dir/build"
	[[ $name == */* ]] || debian_image "$suite" "$arch" "$release" "$dir"
	echo "$arch" >"$dir/arch"
	echo "$release" | tee "$dir/release" >"$dir/stamp"
}
