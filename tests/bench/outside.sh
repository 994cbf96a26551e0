# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The loads of programs.list, which run other people's programs. See loads.sh for
# how a load goes, and programs.sh for where the programs come from.

# bundled NAME[/PROGRAM] ARGUMENT...: a program of Debian's, with its own libraries.
bundled() {
	local name=$1

	shift
	LD_LIBRARY_PATH=/${name%/*} "/${name%/*}/ld-linux-armhf.so.3" "/${name%/*}/${name#*/}" "$@"
}

# play MODEL DELAY_US: one run, whose logs are left in /tmp/rt-app. This returns failure if
# rt-app does not end, as happens when it is stopped just as a thread is about to wait.
play() {
	local guard

	rm -rf /tmp/rt-app
	mkdir /tmp/rt-app
	meter_start
	sleep 20 &
	guard=$!
	(
		cd /tmp/rt-app && usleep "$2" && bundled rt-app "/models/$1.json" && : >ended
		kill $guard
	) 2>/tmp/rt-app/errors &
	! wait $guard 2>/dev/null || killall -9 ld-linux-armhf.so.3
	meter_stop
	wait $!
	[ -e /tmp/rt-app/ended ]
}

# The time that the CPU was busy for each millisecond of the model's work. The logs'
# own times would count it twice whenever one thread preempts another.
note_busy_time() {
	awk -v top="$(highest)" '
	$1 == "level" { work += $4 * 2e-3; busy += $4 * 2e-3 * ($2 ? top / $2 : 1) }
	$1 ~ /^[0-9]+$/ {
		asked += $9
		if ($9 >= 1000 && (!best || $3 / $9 < best))
			best = $3 / $9
	}
	END {
		print "time_us", 1000 * busy / asked
		exit best < 0.98 || (best > 1.02 && busy < work * 1.0001)
	}' /tmp/meter /tmp/rt-app/*.log >>/tmp/figures || fail "RT_APP_LOOP_NS is wrong for this rt-app"
}

# note_frames CLOCK TICKS WORKER: a frame is due at every TICKS loops of the thread CLOCK,
# and done when WORKER next ends a loop. It is dropped if the next one is due first.
# The first is left out, as the threads are still starting, and so is the last.
note_frames() {
	awk -v ticks="$2" '
	FNR == 1 { file++ }
	$1 !~ /^[0-9]+$/ { next }
	file == 1 {
		if (loops++ % ticks == 0)
			due[++frames] = $5 - woke_late
		woke_late = $11
	}
	file == 2 {
		while (frame < frames && due[frame + 1] < $6)
			frame++
		if (frame > 1 && frame < frames && !seen[frame]++) {
			print $6 - due[frame]
			done++
		}
	}
	END { print "drops", frames - 2 - done >>"/tmp/figures" }
	' /tmp/rt-app/*-"$1"-*.log /tmp/rt-app/*-"$3"-*.log >/tmp/frames
	percentiles </tmp/frames
}

# rt_app MODEL [CLOCK TICKS WORKER]. The models have no randomness, so the seed
# moves them against the tick.
rt_app() {
	local try=0

	until play "$1" $((300000 + (SEED * 3820 + try * 1300) % 10000)); do
		try=$((try + 1))
		[ $try -lt 5 ] || fail "rt-app failed: $(cat /tmp/rt-app/errors)"
	done
	note_busy_time
	[ $# = 1 ] || note_frames "$2" "$3" "$4"
}

add_users() {
	printf '%s\n' root:x:0:0::/: nobody:x:65534:65534::/: >/etc/passwd
	printf '%s\n' root:x:0: nogroup:x:65534: >/etc/group
}

# With the settings of Debian's nginx.conf that bear on speed.
web_server() {
	mkdir -p /var/log/nginx /var/lib/nginx
	add_users
	cat >/tmp/nginx.conf <<-END
		user root;
		pid /run/nginx.pid;
		error_log stderr;
		events { }
		http {
			include /nginx/mime.types;
			sendfile on;
			tcp_nopush on;
			gzip on;
			server { listen 10.0.1.1:80; root /www; }
		}
	END
	bundled nginx -c /tmp/nginx.conf
}

# web COUNT GAP PAGE...: each visit fetches all of them.
web() {
	local count=$1 gap=$2

	shift 2
	network_up
	web_server
	# shellcheck disable=SC2046 # a list of addresses
	program "$count" "$gap" nsenter -F -n/run/netns/lan wget -q -O /dev/null \
		--header 'Accept-Encoding: gzip' $(printf 'http://10.0.1.1/%s ' "$@")
	kill "$(cat /run/nginx.pid)"
	while [ -e /run/nginx.pid ]; do usleep 10000; done
}

# serve NAME/PROGRAM ARGUMENT...: on the last CPU, in the background.
serve() {
	(stay_on $((CPUS - 1)) && bundled "$@") >/tmp/server 2>&1 &
}

# listening PORT
listening() {
	for _ in $(seq 100); do
		! netstat -ltn 2>/dev/null | grep -q ":$1 " || return 0
		usleep 100000
	done
	fail "no server on port $1: $(cat /tmp/server)"
}

# client COUNT NAME/PROGRAM ARGUMENT...: time that many runs on the first CPU. It is on lan,
# from where a round trip takes 200 µs. Then end the server.
client() {
	local count=$1 name=${2%/*} client=$2

	shift 2
	iproute2 tc qdisc replace dev lan root netem delay 100us
	iproute2 tc -n lan qdisc replace dev eth0 root netem delay 100us
	CLASS="taskset -c 0 nsenter -F -n/run/netns/lan env LD_LIBRARY_PATH=/$name" \
		program "$count" 700000 sh -c '"$@" >/dev/null' sh "/$name/ld-linux-armhf.so.3" \
		"/$client" "$@"
	killall ld-linux-armhf.so.3
	iproute2 tc qdisc del dev lan root
	iproute2 tc -n lan qdisc del dev eth0 root
	sleep 1
}

# redis COUNT REQUESTS: of each of SET and GET, one at a time.
redis() {
	network_up
	serve redis/redis-server --bind 10.0.1.1 --protected-mode no --save ''
	listening 6379
	client "$1" redis/redis-benchmark -h 10.0.1.1 -c 1 -n "$2" -t set,get -q
}

# samba COUNT FILES: of 4 KiB each, copied to a share.
samba() {
	local file

	network_up
	add_users
	mkdir -p /tmp/files /tmp/share /tmp/samba /etc/samba /var/log/samba
	for file in $(seq "$2"); do
		head -c 4096 /dev/zero >"/tmp/files/$file"
	done
	cat >/etc/samba/smb.conf <<-END
		[global]
		map to guest = bad user
		dos charset = ascii
		load printers = no
		smb ports = 445
		$(printf '%s = /tmp/samba\n' 'lock dir' 'state directory' 'cache directory' 'private dir' \
			'pid directory' 'ncalrpc dir')
		[share]
		path = /tmp/share
		guest ok = yes
		force user = root
		writable = yes
		store dos attributes = no
	END
	serve samba/smbd --foreground --debug-stdout
	listening 445
	client "$1" samba/smbclient -N //10.0.1.1/share -E -c 'lcd /tmp/files; prompt; mput *' 2>/tmp/client
	expect "files copied" "$(find /tmp/share -type f -size 8 | wc -l)" "$2"
	rm -r /tmp/files /tmp/share /tmp/samba
}

# script COUNT ROUNDS: the scheduler chooses the CPUs.
script() {
	cat >/tmp/script <<-'END'
		for round in $(seq "$1"); do
			name=$(basename "/tmp/file.$round" | tr . -)
			echo "$name" | sed 's/file/line/' | cut -d- -f2 >/tmp/number
			expr "$(cat /tmp/number)" + 1 >/dev/null
		done
	END
	program "$1" 700000 sh /tmp/script "$2"
}

# key NUMBER: a made-up private key.
key() {
	printf '%016d%016d' "$1" 0 | base64
}

# tunnel_end SELF PEER: set wgSELF up, where 1 is the router and 2 is wan.
tunnel_end() {
	key "$1" >/tmp/key
	bundled wg set "wg$1" private-key /tmp/key listen-port 51820 \
		peer "$(key "$2" | bundled wg pubkey)" endpoint "10.0.2.$2:51820" allowed-ips 0.0.0.0/0
}

# A device's socket stays in the namespace that made it, so wan's can come here for its keys.
tunnel_up() {
	iproute2 ip link add wg1 type wireguard
	iproute2 ip -n wan link add wg2 type wireguard
	iproute2 ip -n wan link set wg2 netns 1
	tunnel_end 1 2
	tunnel_end 2 1
	iproute2 ip link set wg2 netns wan
	ifconfig wg1 10.0.3.1 netmask 255.255.255.0
	nsenter -n/run/netns/wan sh -c \
		'ifconfig wg2 10.0.3.2 netmask 255.255.255.0 && route add -host 10.0.1.2 dev wg2'
	nsenter -n/run/netns/lan ping -c 1 -w 20 10.0.3.2 >/dev/null || fail "the tunnel is not up"
}

# wireguard COUNT BYTES GAP: the router encrypts what lan sends, and wan decrypts it.
wireguard() {
	network_up
	iproute2 tc qdisc del dev wan root 2>/dev/null || true
	tunnel_up
	transfers 10.0.3.2 "$@"
	iproute2 ip link del wg1
	iproute2 ip -n wan link del wg2
}
