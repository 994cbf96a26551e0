# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Debian's own kernels, unpacked into the cache.

# The modules that guests load from them.
GUEST_MODULES='acpi-cpufreq|cpufreq_(ondemand|conservative|powersave|userspace)'

# debian_kernel NAME DIRECTORY: fetch it unless it is there.
debian_kernel() {
	local name=$1 dir=$2 suite pattern headers release packages

	read -r _ suite pattern < <(awk -v name="$name" '$1 "" == name' \
		"$TOP/tests/kernels/debian.list") || die "no kernel is called $name"
	[ ! -e "$dir/stamp" ] || return 0

	rm -rf "$dir"
	headers=$(debian_newest "$suite" amd64 "^linux-headers-$pattern\$") || exit
	release=${headers#linux-headers-}
	mapfile -t packages < <(debian_apt "$suite" amd64 apt-cache depends "$headers" |
		grep -oE 'linux-(headers-.*-common|kbuild).*')
	debian_unpack "$suite" amd64 "$dir/root" "${packages[@]}" "$headers" \
		"linux-image-$release" || exit

	ln -s "root/usr/src/$headers" "$dir/build"
	sed -i "s|/usr/src/|$dir/root&|" "$dir/build/Makefile"
	write_make "$dir" make -C "$dir/build" CONFIG_DEBUG_INFO_BTF_MODULES=

	mkdir "$dir/modules"
	find "$dir/root" -regextype egrep -regex ".*/($GUEST_MODULES)\.ko(\.xz)?" \
		-exec cp -t "$dir/modules" {} +
	find "$dir/modules" -name '*.xz' -exec unxz {} +
	mv "$dir/root/boot/vmlinuz-$release" "$dir/image"
	rm -rf "$dir"/root/{,usr/}lib/modules
	echo amd64 >"$dir/arch"
	echo "$release" | tee "$dir/release" >"$dir/stamp"
}
