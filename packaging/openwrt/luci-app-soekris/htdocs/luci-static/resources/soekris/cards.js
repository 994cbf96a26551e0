// SPDX-License-Identifier: GPL-2.0-only
/* A card for each policy: what keeps its clock up, its time at each frequency, and its limits. */
/* global baseclass, causes, freq, words */
'use strict';
'require baseclass';
'require soekris.causes as causes';
'require soekris.freq as freq';
'require soekris.words as words';

/* A minute, and half a poll for answers that come late. */
const RECENT_SECONDS = 61.5;
const LEAST_SECONDS = 1;

/* For each policy, the kernel's counts at the looks of the last minute. */
const looks = new Map();

const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const total = times => sum(times.map(time => time.seconds));

function since(now, then) {
	return now.map(({ khz, seconds }) =>
		({ khz, seconds: seconds - total(then.filter(time => time.khz === khz)) }));
}

/* A count that has gone down was reset. After that, or after a pause, the minute starts afresh. */
function recent(policy) {
	const now = policy.time_in_state;
	const kept = [ ...looks.get(policy.policy) || [], now ].filter(then =>
		total(now) - total(then) <= RECENT_SECONDS && since(now, then).every(time => time.seconds >= 0));

	looks.set(policy.policy, kept);
	return total(now) - total(kept[0]) < LEAST_SECONDS ? [] : since(now, kept[0]);
}

function bar(times, khz) {
	const all = total(times);
	const percent = all ? 100 * total(times.filter(time => time.khz === khz)) / all : 0;

	return E('td', {}, [ E('div', { class: 'soekris-share' }, [
		E('div', { class: 'soekris-bar' }, [ E('div', { style: `width: ${percent.toFixed(1)}%` }) ]),
		E('span', {}, [ all ? `${percent.toFixed(0)}%` : '' ])
	]) ]);
}

function mean(times) {
	const cycles = sum(times.map(time => time.khz * time.seconds));

	return E('td', {}, [ cycles ? freq.show(Math.round(cycles / total(times) / 1000) * 1000) : '–' ]);
}

function bars(policy) {
	const columns = [ recent(policy), policy.residency ];
	const seconds = total(columns[0]);

	if (!policy.residency.length)
		return E('p', {}, [ _('This kernel does not count the time at each frequency.') ]);

	return E('table', {}, [
		E('tr', {}, [
			'',
			seconds ? _('Last %s').format(words.duration(seconds)) : _('Measuring…'),
			(policy.counted_since === 'enable' ? _('Since enabled, %s') : _('Since boot, %s'))
				.format(words.duration(policy.counted_seconds))
		].map(title => E('th', {}, [ title ]))),
		...policy.residency.map(({ khz }) => khz).reverse().map(khz => {
			const skipped = policy.skipped_khz.includes(khz);

			return E('tr', { 'data-khz': khz }, [
				E('th', {}, [ skipped ? E('s', { title: _('Skipped') }, [ freq.show(khz) ]) : freq.show(khz) ]),
				...columns.map(times => bar(times, khz))
			]);
		}),
		E('tr', { class: 'soekris-mean' }, [ E('th', {}, [ _('Mean clock') ]), ...columns.map(mean) ])
	]);
}

function card(policy, why) {
	const reason = why.data && why.data.policies.find(other => other.policy === policy.policy);
	const facts = [ _('Limits %s to %s').format(policy.min_khz / 1000, freq.show(policy.max_khz)) ];

	if (policy.skipped_khz.length)
		facts.push(_('skipping %s').format(policy.skipped_khz.map(freq.show).join(', ')));
	if (policy.thermal_cap_khz)
		facts.push(_('capped by heat at %s').format(freq.show(policy.thermal_cap_khz)));
	if (policy.firmware_cap_khz)
		facts.push(_('capped by firmware at %s').format(freq.show(policy.firmware_cap_khz)));

	return E('div', { class: 'soekris-policy', 'data-policy': policy.policy }, [
		E('div', { class: 'soekris-head' }, [
			E('strong', {}, [ words.cpus(policy) ]),
			E('span', { class: policy.governor === 'soekris' ? 'label success' : 'label' }, [ policy.governor ]),
			E('span', { class: 'soekris-heat' }, [
				policy.temperature_c === null ? _('no sensor') : `${policy.temperature_c.toFixed(1)} °C`
			])
		]),
		reason && reason.top_khz ? E('p', { class: 'soekris-causes' }, [ causes.describe(policy, reason) ]) : '',
		bars(policy),
		E('p', { class: 'soekris-facts' }, [ `${facts.join(', ')}.` ])
	]);
}

return baseclass.extend({
	/* Colours are the theme's where it has them, and otherwise suit light and dark. */
	style: [
		'.soekris-policies { display: flex; flex-wrap: wrap; gap: 1em; margin: 1em 0 }',
		'.soekris-policy { flex: 1 1 26em; padding: 1em; border: 1px solid #8885; border-radius: 4px }',
		'.soekris-policy p { margin: .3em 0 0; opacity: .75; overflow-wrap: anywhere }',
		'.soekris-policy p.soekris-causes { margin-top: .6em; min-height: 2.8em; opacity: 1; font-weight: bold }',
		'.soekris-policy table { width: 100%; margin: .6em 0; table-layout: fixed }',
		'.soekris-policy th, .soekris-policy td { padding: .15em 0; border: 0; text-align: left }',
		'.soekris-policy th { font-weight: normal }',
		'.soekris-policy th:first-child { width: 6.5em }',
		'.soekris-policy s { opacity: .55 }',
		'.soekris-head, .soekris-share { display: flex; align-items: center; gap: .4em }',
		'.soekris-head { font-size: 120% }',
		'.soekris-heat { margin-left: auto }',
		'.soekris-share span { width: 3.4em }',
		'.soekris-bar { flex: 1; height: .9em; border-radius: 2px; overflow: hidden; background: #8883 }',
		'.soekris-bar div { height: 100%; background: var(--primary-color-medium, #37c) }',
		'.soekris-mean td { font-weight: bold }'
	],

	render: (policies, why) => E('div', { class: 'soekris-policies' }, policies.map(policy => card(policy, why)))
});
