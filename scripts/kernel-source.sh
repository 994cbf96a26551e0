# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Test kernels that are built here, from tests/kernels/ and Debian's source or the user's.

# shorten_builds SOURCE: an edit that saves minutes, and changes no code that a guest runs.
shorten_builds() {
	local header=$1/include/linux/sched/topology.h

	# This line makes most objects depend on schedutil, though no kernel here has ENERGY_MODEL.
	! grep -q 'ENERGY_MODEL) && .*SCHEDUTIL' "$header" ||
		sed -i 's/\(ENERGY_MODEL)\) && .*SCHEDUTIL)/\1/' "$header"
}

# kernel_source [NAME]: print the directory of that kernel's unpacked source, or the router's.
kernel_source() (
	series=6.12 suite=bookworm
	[ "${1:-}" != router-7.2 ] || series=7.2 suite=trixie-backports
	dir=$CACHE/source/$series

	lock "source-$series"
	if [ ! -e "$dir/.unpacked" ]; then
		rm -rf "$dir"
		debian_unpack $suite amd64 "$dir" linux-source-$series || exit
		say "unpacking Linux $series"
		tar -xf "$dir/usr/src/linux-source-$series.tar.xz" -I 'xz -T0' \
			--strip-components=1 -C "$dir" || exit
		rm -r "${dir:?}/usr/src" "${dir:?}/usr/share"
		touch "$dir/.unpacked"
	fi
	[ $series != 6.12 ] || shorten_builds "$dir"
	echo "$dir"
)

# users_tree: print the one path of the kernel tree that $KSRC names.
users_tree() {
	[ -n "${KSRC:-}" ] || die "KSRC must name a kernel's source tree"
	[[ -f $KSRC/Kconfig && -f $KSRC/kernel/fork.c && -d $KSRC/arch/arm ]] ||
		die "KSRC: $KSRC is not the top of a kernel's full source, with arch/arm"
	realpath -- "$KSRC"
}

# tree_state TREE: a name that changes when any of its files does.
tree_state() {
	find "$1" -name .git -prune -o -type f -printf '%p %s %T@\n' | LC_ALL=C sort | digest
}

# was_built_in TREE: Kbuild then refuses O=.
was_built_in() {
	[[ -e $1/.config || -d $1/include/config || -d $1/arch/arm/include/generated ]]
}

# clean_copy TREE COPY
clean_copy() {
	say "$1 has been built in, so using a clean copy of it"
	rm -rf "$2"
	mkdir -p "$2"
	tar -cC "$1" --exclude=./.git --exclude='*.o' . | tar -xC "$2" || die "cannot copy $1"
	quietly "$2.log" make -C "$2" ARCH=arm mrproper
}

# source_config NAME: print what that kernel adds to tinyconfig.
source_config() (
	cd "$TOP/tests/kernels" || exit
	case $1 in
	router | router-7.2 | tree) cat base.config router.config ;;
	router-no-netfilter) source_config router | grep -v CONFIG_NETFILTER ;;
	debug) cat base.config debug.config "$TOP/kunit/.kunitconfig" ;;
	bench) cat base.config router.config bench.config ;;
	bench-hz*)
		source_config bench | grep -v CONFIG_HZ_
		echo "CONFIG_HZ_${1#bench-hz}=y"
		;;
	esac | awk '/CONFIG_/ {
		match($0, /CONFIG_[A-Z0-9_]+/)
		last[substr($0, RSTART, RLENGTH)] = $0
	} END { for (name in last) print last[name] }' | LC_ALL=C sort
)

# Only the benchmark's kernels set SCALED_TIMER, so the source can be shared.
add_scaled_timer() {
	local dir=$1/drivers/clocksource

	cmp -s "$TOP/tests/kernels/scaled_timer.c" "$dir/scaled_timer.c" ||
		cp "$TOP/tests/kernels/scaled_timer.c" "$dir"
	# shellcheck disable=SC2016 # make expands it
	grep -q scaled_timer "$dir/Makefile" ||
		echo 'obj-$(SCALED_TIMER) += scaled_timer.o' >>"$dir/Makefile"
}

# start_from_router DIRECTORY: the bench kernel differs from it in few objects.
start_from_router() {
	local router

	router=$("$TOP/scripts/kernel" router) || exit
	rm -rf "$1/build"
	cp -a "$router/build" "$1/build"
}

# not_taken WANTED CONFIG: print the lines of the first that the second goes against.
not_taken() {
	grep ^CONFIG "$1" | grep -vxFf "$2"
	sed -n 's/^\(CONFIG_[^=]*\)=.*/# \1 is not set/p' "$2" | grep -xFf "$1"
}

# source_kernel NAME DIRECTORY: build it unless it is up to date.
source_kernel() {
	local name=$1 dir=$2 arch=armhf image=arch/arm/boot/zImage
	local source tree stamp make missing

	[ "$name" != debug ] || arch=amd64 image=arch/x86/boot/bzImage
	stamp=$(source_config "$name" | digest)
	if [ "$name" = tree ]; then
		tree=$(users_tree) || exit
		stamp+=$(tree_state "$tree")
		source=$tree
		! was_built_in "$tree" || source=$dir/source
	else
		source=$(kernel_source "$name") || exit
	fi
	make=(make -C "$source" O="$dir/build" ARCH="$(kernel_arch $arch)"
		CROSS_COMPILE="$(cross_prefix $arch)")
	if [[ $name == bench* ]]; then
		add_scaled_timer "$source"
		make+=(SCALED_TIMER=y)
		stamp+=$(digest <"$TOP/tests/kernels/scaled_timer.c")
	fi
	write_make "$dir" "${make[@]}"
	[ "$(cat "$dir/stamp" 2>/dev/null)" != "$stamp" ] || return 0

	[ "$name" != bench ] || start_from_router "$dir"
	[ "$source" != "$dir/source" ] || clean_copy "$tree" "$source"
	say "building the $name kernel, once; this takes minutes (log: $dir/log)"
	mkdir -p "$dir/build"
	source_config "$name" >"$dir/wanted"
	quietly "$dir/log" "${make[@]}" tinyconfig
	cat "$dir/wanted" >>"$dir/build/.config"
	quietly "$dir/log" "${make[@]}" olddefconfig
	missing=$(not_taken "$dir/wanted" "$dir/build/.config") || true
	if [ -n "$missing" ]; then
		[ "$name" = tree ] || die "the $name kernel did not take: $missing"
		say "going on without what $tree does not take: ${missing//$'\n'/, }"
	fi
	quietly "$dir/log" "${make[@]}" -j"$JOBS" "${image##*/}" modules

	mkdir -p "$dir/modules"
	find "$dir/build" -name '*.ko' -exec cp -t "$dir/modules" {} +
	cp "$dir/build/$image" "$dir/image"
	cp "$dir/build/include/config/kernel.release" "$dir/release"
	echo $arch >"$dir/arch"
	echo "$stamp" >"$dir/stamp"
}
