// SPDX-License-Identifier: GPL-2.0-only
/* Where the kernel runs something else than the settings say, in sentences. */
/* global baseclass, config, freq, words */
'use strict';
'require baseclass';
'require soekris.config as config';
'require soekris.freq as freq';
'require soekris.words as words';

const LIMITS = {
	min: _('%s: the lowest frequency is %s, but the settings say %s.'),
	max: _('%s: the highest frequency is %s, but the settings say %s.')
};

function blame(sentence, writer) {
	if (!writer)
		return sentence;

	const [ name, ...parents ] = writer.names;
	const who = parents.length ? _('%s (run by %s)').format(name, parents.join(', ')) : name;

	return [ sentence, _('It was set by %s, %s after boot.').format(who, words.duration(writer.seconds_after_boot)) ]
		.join(' ');
}

function governor(policy) {
	return policy.governor === 'soekris' ? [] :
		blame(_('%s: the governor is %s.').format(words.cpus(policy), policy.governor), policy.governor_writer);
}

/* Only the owner's own limit counts. A cap for heat is no difference, and applying would not lift it. */
function limit(sections, policy, end) {
	const saved = config.limit(sections, policy, `${end}_freq`);
	const running = policy[`own_${end}_khz`];
	const same = saved === '' ? !policy[`${end}_by_enable`] :
		typeof saved === 'number' && freq.resolve(policy, saved, end === 'min') === running;
	const said = saved ? freq.show(saved) : saved === 0 ? _('no limit') : _('nothing');

	return same || !running ? [] :
		blame(LIMITS[end].format(words.cpus(policy), freq.show(running), said), policy[`${end}_writer`]);
}

/* Each as { name, running, saved }. Those that the form lacks count only if the file sets them. */
function tunables(sections, status) {
	const saved = name => {
		if (name === 'skip_freqs')
			return freq.ascending(config.skips(sections, status));
		return name === 'max_slowdown' ? config.slowdown(sections) : config.number(sections, name);
	};

	return Object.entries(status.tunables || {})
		.map(([ name, running ]) => ({ name, running, saved: saved(name) }))
		.filter(tunable => tunable.saved !== '' && tunable.running !== null &&
			String(tunable.saved) !== String(tunable.running));
}

function describe({ name, running, saved }) {
	const list = skips => skips.map(freq.show).join(', ') || _('nothing');

	if (name === 'skip_freqs')
		return _('soekris skips %s, but the settings skip %s.').format(list(running), list(saved));
	if (name === 'max_slowdown')
		return _('The allowed slowdown is %s%%, but the settings say %s%%.').format(running, saved);
	return _('%s is %s, but the settings say %s.').format(name, running, saved);
}

return baseclass.extend({
	tunables,

	/* For settings that turn soekris on. While it runs nowhere, the rest goes without saying. */
	list({ sections, status: { data: status }, startsAtBoot }) {
		const runs = status.policies.some(policy => policy.governor === 'soekris');
		const limits = policy => Object.keys(LIMITS).map(end => limit(sections, policy, end));

		return [
			status.policies.map(governor),
			runs ? status.policies.flatMap(limits) : [],
			runs ? tunables(sections, status).map(describe) : [],
			startsAtBoot ? [] : _('The service is disabled, so soekris will not start at the next boot.')
		].flat(2);
	}
});
