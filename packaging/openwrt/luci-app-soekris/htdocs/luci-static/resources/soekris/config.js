// SPDX-License-Identifier: GPL-2.0-only
/*
 * /etc/config/soekris, read as soekrisctl reads it, and changed one option at a time.
 * A scope is a policy's number, or ALL.
 */
/* global baseclass, uci, freq */
'use strict';
'require baseclass';
'require uci';
'require soekris.freq as freq';

const ALL = -1;
const DEFAULT_SLOWDOWN = 5;
const ON = /^(1|y|yes|on|true|enabled)$/i;
const OFF = /^(0|n|no|off|false|disabled)$/i;

function inScope(sections, scope) {
	return sections.filter(section => section['.type'] === 'soekris' ? scope === ALL :
		Number(section['.name'].replace(/^policy(\d+)$|.*/i, '$1') || NaN) === scope);
}

/* Each [ section, key ] that sets the option. The last one decides. */
function holders(sections, scope, option) {
	return inScope(sections, scope).flatMap(section => Object.keys(section)
		.filter(key => (option === 'enabled' ? key : key.toLowerCase()) === option)
		.map(key => [ section, key ]));
}

/* The option's text, or ''. Inside UCI's quotes there may be more quotes, and a comment. */
function get(sections, scope, option) {
	const [ section, key ] = holders(sections, scope, option).pop() || [ {} ];

	return [].concat(section[key] || []).map(text => text.replace(/#.*|["']/g, '').trim()).join(' ');
}

/* kHz, 0 for no limit, or else the text as it stands. */
function parseLimit(text) {
	const entries = freq.parse(text);

	return entries.length === 1 ? entries[0] : text;
}

/* The policy's own, or else the one for all. */
function limit(sections, policy, option) {
	return parseLimit(get(sections, policy.policy, option) || get(sections, ALL, option));
}

/* The board's list is the default, unless the limits would then leave a policy no frequency. */
function skips(sections, status) {
	const text = get(sections, ALL, 'skip_freqs');
	const boards = status.board ? status.board.skip_khz : [];
	const fit = policy =>
		freq.leaveOne(policy, limit(sections, policy, 'min_freq'), limit(sections, policy, 'max_freq'), boards);

	if (text)
		return freq.parse(text).filter(entry => entry);
	return status.policies.every(fit) ? boards : [];
}

/* A number, or else the text as it stands. */
function number(sections, option) {
	const text = get(sections, ALL, option);

	if (/^\d+\s*%?$/.test(text))
		return parseInt(text);
	return ON.test(text) || OFF.test(text) ? Number(ON.test(text)) : text;
}

/* A zero before the number keeps its meaning, should another type of section have the name. */
function addSection(scope) {
	let name = scope === ALL ? 'main' : `policy${scope}`;

	while (scope !== ALL && uci.get('soekris', name))
		name = name.replace('policy', 'policy0');
	return uci.add('soekris', scope === ALL ? 'soekris' : 'policy', name);
}

/* As the file is now, with the changes that have not been sent yet. */
const present = () => uci.sections('soekris').map(section => uci.get('soekris', section['.name']));

/* A value of '' goes from every section, or an earlier one's would come to count. */
function set(scope, option, value) {
	const sections = present();
	const found = holders(sections, scope, option);
	const [ section, key ] = found[found.length - 1] || [ inScope(sections, scope).pop(), option ];

	if (value === '')
		found.forEach(([ holder, name ]) => uci.unset('soekris', holder['.name'], name));
	else
		uci.set('soekris', section ? section['.name'] : addSection(scope), key, value);
}

return baseclass.extend({
	ALL,
	get,
	limit,
	number,
	parseLimit,
	present,
	set,
	skips,

	enabled: sections => ON.test(get(sections, ALL, 'enabled')),
	hasSwitch: sections => [ ON, OFF ].some(words => words.test(get(sections, ALL, 'enabled'))),

	slowdown: sections => get(sections, ALL, 'max_slowdown') ? number(sections, 'max_slowdown') : DEFAULT_SLOWDOWN,

	/* Forgets the changes that have not been sent. */
	reread() {
		uci.unload('soekris');
		return uci.load('soekris');
	},

	send: () => uci.save()
});
