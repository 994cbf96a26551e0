# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Completion for soekrisctl(8).

# This machine's frequencies, in kHz.
_soekrisctl_frequencies() {
	cat /sys/devices/system/cpu/cpufreq/policy*/scaling_{available,boost}_frequencies 2>/dev/null
}

_soekrisctl() {
	local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=

	# Bash makes three words of --min=600MHz.
	if [[ $word == = ]]; then
		word=
	elif [[ $before == = ]]; then
		before=${COMP_WORDS[COMP_CWORD - 2]}
	fi

	if [[ $before == -- && ${COMP_WORDS[1]} == compare ]]; then
		mapfile -t COMPREPLY < <(compgen -c -- "$word")
		return
	fi
	if [[ $before == --config || (${COMP_WORDS[1]} =~ ^(import|record)$ &&
		$COMP_CWORD -gt 1 && $before != --duration && $word != -*) ]]; then
		compopt -o filenames 2>/dev/null
		mapfile -t COMPREPLY < <(compgen -f -- "$word")
		return
	fi

	case $COMP_CWORD:${COMP_WORDS[1]}:$before in
	1:* | 2:help:*) choices="enable disable status why record doctor compare import --help --version" ;;
	*:--skip | *:--min | *:--max) choices="none $(_soekrisctl_frequencies)" ;;
	*:--max-slowdown) choices="1 5 15 30 50" ;;
	*:--wait | *:--live | *:--ping | *:--duration) ;;
	*:enable:*) choices="--skip --min --max --max-slowdown --save --config --wait --service --help" ;;
	*:status:*) choices="--json --watch --prometheus --help" ;;
	*:why:*) choices="--json --help" ;;
	*:record:*) choices="--duration --help" ;;
	*:doctor:*) choices="--config --help" ;;
	*:compare:*) choices="--live --ping --json --config --help" ;;
	*) choices=--help ;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -F _soekrisctl soekrisctl
