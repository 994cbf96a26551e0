# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Other people's programs that some loads run. They are fetched into the cache.

# What a loop of Debian's rt-app takes at the top clock, where an instruction is 2 ns.
# outside.sh checks it on each run.
RT_APP_LOOP_NS=500

# armhf_root PACKAGES: print where they are unpacked.
armhf_root() {
	# shellcheck disable=SC2086 # a list
	debian_cached "${1%% *}-armhf" bookworm armhf $1
}

# copy_with_libraries ROOT DIRECTORY FILE...: each FILE is a path from ROOT, or a library's name.
copy_with_libraries() {
	local root=$1 dir=$2 file

	for file in "${@:3}"; do
		[ ! -e "$dir/${file##*/}" ] || continue
		[[ $file == */* ]] || file=$(cd "$root" && find {,usr/}lib/arm-linux-gnueabihf -maxdepth 2 \
			-name "$file" -print -quit)
		cp -L "$root/$file" "$dir" || exit
		# shellcheck disable=SC2046 # a list of names
		copy_with_libraries "$root" "$dir" \
			$(readelf -d "$root/$file" 2>/dev/null | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p')
	done
}

# bundle PACKAGES FILE...: print a directory with those files and their libraries.
bundle() (
	dir=$CACHE/bench/${1%% *}-$(digest <<<"$*")

	lock "bench-${1%% *}"
	if [ ! -e "$dir" ]; then
		"$TOP/scripts/deps" binutils || exit
		root=$(armhf_root "$1") || exit
		rm -rf "$dir.new"
		mkdir -p "$dir.new"
		copy_with_libraries "$root" "$dir.new" "${@:2}"
		mv "$dir.new" "$dir"
	fi
	echo "$dir"
)

iproute2_dir() {
	bundle iproute2 bin/ip sbin/tc
}

# rt_app_model NAME SECONDS: print the path of that example, expanded and calibrated.
rt_app_model() (
	model=$CACHE/bench/rt-app-$1-$2s-${RT_APP_LOOP_NS}ns.json

	lock bench-rt-app-model
	if [ ! -e "$model" ]; then
		"$TOP/scripts/deps" python3 || exit
		root=$(armhf_root rt-app) || exit
		mkdir -p "$CACHE/bench"
		quietly "$model.log" python3 "$root/usr/bin/workgen" -d -o "$model.new" \
			"$root/usr/share/doc/rt-app/examples/$1-short.json"
		sed -i -E "s/(\"calibration\" : )\"CPU0\"/\1$RT_APP_LOOP_NS/; s/(\"duration\" : )[0-9]+/\1$2/" \
			"$model.new" && mv "$model.new" "$model" || exit
	fi
	echo "$model"
)

cpufreq_bench() (
	program=$CACHE/bench/cpufreq-bench

	lock bench-cpufreq-bench
	if [ ! -e "$program" ]; then
		source=$(kernel_source)/tools/power/cpupower || exit
		"$TOP/scripts/deps" gcc-arm-linux-gnueabihf libc6-dev-armhf-cross || exit
		mkdir -p "$CACHE/bench"
		# Optimising would remove its load.
		quietly "$program.log" "$(cross_prefix armhf)gcc" -static -O0 -D_GNU_SOURCE \
			-DDEFAULT_CONFIG_FILE='"/dev/null"' -I"$source/lib" -o "$program" \
			"$source"/bench/*.c "$source"/lib/{cpufreq,cpupower}.c -lm
	fi
	echo "$program"
)

# into_guest TO COMMAND...: print FROM:TO, where FROM is what COMMAND prints.
into_guest() {
	local from

	from=$("${@:2}") || exit
	echo "$from:$1"
}

# rt_app_files MODEL SECONDS. glibc opens libgcc when a thread ends.
rt_app_files() {
	into_guest /rt-app bundle rt-app usr/bin/rt-app libgcc_s.so.1
	into_guest "/models/$1.json" rt_app_model "$@"
}

web_site() {
	local root

	root=$(armhf_root debian-faq) || exit
	echo "$root/usr/share/doc/debian/FAQ"
}

# load_files LOAD...: print what those loads need, as arguments for scripts/guest's --add.
load_files() (
	set -o pipefail
	for load; do
		case $load in
		cake | cold-sqm* | web | wireguard | redis | samba) into_guest /iproute2 iproute2_dir ;;
		esac
		case $load in
		cpufreq-bench) into_guest /bin/cpufreq-bench cpufreq_bench ;;
		mp3) rt_app_files mp3 6 ;;
		video-player) rt_app_files video 6 ;;
		browser) rt_app_files browser 3 ;;
		web)
			into_guest /nginx bundle nginx usr/sbin/nginx etc/nginx/mime.types
			into_guest /www web_site
			;;
		redis) into_guest /redis bundle redis-server usr/bin/redis-{server,benchmark} ;;
		samba) into_guest /samba bundle 'samba smbclient' usr/sbin/smbd usr/bin/smbclient ;;
		wireguard) into_guest /wg bundle wireguard-tools usr/bin/wg ;;
		esac
	done | awk '!seen[$0]++'
)
