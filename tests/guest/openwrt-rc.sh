# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2317 # the init script calls these
# Usage: sh /etc/rc.common SCRIPT ACTION
#
# A stand-in for OpenWrt's rc.common, UCI library, procd and log, as far as soekris.init uses
# them. procd's triggers are written to /tmp/triggers, and the log to /tmp/log.

logger() {
	sed "s/^/$*: /" >>/tmp/log
}

append() {
	eval "$1=\"\${$1:+\$$1 }\$2\""
}

list_contains() {
	eval "case \" \$$1 \" in *\" \$2 \"*) ;; *) false ;; esac"
}

reset_cb() {
	option_cb() { :; }
	list_cb() { :; }
}

# A UCI file is a shell script of these three commands. UCI drops an empty option.
config() {
	CONFIG_SECTION=${2:-cfg${#uci_sections}}
	append uci_sections "$CONFIG_SECTION"
	append "uci_${CONFIG_SECTION}_TYPE" "$1"
}

option() {
	[ -n "$2" ] || return 0
	eval "uci_${CONFIG_SECTION}_$1=\$2"
	option_cb "$@"
}

list() {
	append "uci_${CONFIG_SECTION}_$1" "$2"
	list_cb "$@"
}

config_load() {
	uci_sections=
	# shellcheck source=/dev/null
	[ -e "/etc/config/$1" ] && . "/etc/config/$1"
}

config_get() {
	eval "$1=\${uci_$2_$3:-\$4}"
}

config_get_bool() {
	local uci_value

	config_get uci_value "$2" "$3"
	case $uci_value in
	1 | on | true | yes | enabled) eval "$1=1" ;;
	0 | off | false | no | disabled) eval "$1=0" ;;
	*) eval "$1=\$4" ;;
	esac
}

config_foreach() {
	local uci_section uci_type

	for uci_section in $uci_sections; do
		config_get uci_type "$uci_section" TYPE
		[ "$uci_type" != "$2" ] || "$1" "$uci_section"
	done
}

procd_add_reload_trigger() {
	echo "$*" >/tmp/triggers
}

start() {
	start_service
	service_triggers
	! type service_started >/dev/null || service_started
}

boot() { start; }
stop() { stop_service; }
reload() { reload_service; }
shutdown() { stop; }

restart() {
	stop
	start
}

reset_cb
# shellcheck source=/dev/null
. "$1"
"$2"
