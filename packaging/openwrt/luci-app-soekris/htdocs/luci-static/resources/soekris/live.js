// SPDX-License-Identifier: GPL-2.0-only
/*
 * The top of the page: what is really running.
 *
 * E() takes a bare string for HTML, so every text here is in an array.
 */
/* global baseclass, freq */
'use strict';
'require baseclass';
'require soekris.freq as freq';

const RECENT_SECONDS = 60;
const SWITCHES_SHOWN = 8;

const CAUSES = {
	packets: _('Packets'),
	softirq: _('Work in the kernel (softirq)'),
	irq: _('Work in the kernel (interrupts)'),
	io: _('Waiting for I/O'),
	fall: _('The load fell'),
	limits: _('The limits changed'),
	tunables: _('A setting changed'),
	start: _('soekris started'),
	resync: _('The clock was not as requested'),
	retry: _('A failed switch was retried')
};

/* For each policy, the kernel's counts at the looks of the last minute. */
const looks = new Map();

const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const total = times => sum(times.map(time => time.seconds));

function duration(seconds) {
	if (seconds < 120)
		return _('%s s').format(seconds.toFixed(seconds < 10 ? 1 : 0));
	if (seconds < 2 * 3600)
		return _('%d min').format(seconds / 60);
	if (seconds < 2 * 86400)
		return _('%d h').format(seconds / 3600);
	return _('%d days').format(seconds / 86400);
}

function cpus(policy) {
	return (policy.cpus.length > 1 ? _('CPUs %s') : _('CPU %s')).format(policy.cpus.join(', '));
}

function since(now, then) {
	return now.map(({ khz, seconds }) =>
		({ khz, seconds: seconds - total(then.filter(time => time.khz === khz)) }));
}

/* A count that has gone down was reset, and the looks before that say nothing. */
function recent(policy) {
	const now = policy.time_in_state;
	const kept = (looks.get(policy.policy) || [])
		.filter(then => since(now, then).every(time => time.seconds >= 0))
		.concat([ now ]);

	while (kept.length > 2 && total(now) - total(kept[1]) >= RECENT_SECONDS)
		kept.shift();
	looks.set(policy.policy, kept);
	return since(now, kept[0]);
}

function notice(kind, title, ...details) {
	return E('div', { class: `alert-message ${kind}` }, [
		E('h4', {}, [ title ]),
		...details.map(detail => E('p', {}, [ detail ]))
	]);
}

function verdict({ status, enabled, pending, failure, readable }) {
	if (!readable)
		return notice('danger', _('/etc/config/soekris cannot be read'),
			failure || _('"service soekris reload" names the line at fault.'));
	if (status.error)
		return notice('danger', _('The CPU\'s state cannot be read'), status.error);

	const others = status.data.policies.filter(policy => policy.governor !== 'soekris');
	const instead = others.map(policy => _('%s: %s.').format(cpus(policy), policy.governor)).join(' ');

	if (!status.data.module_loaded && !status.data.module_installed)
		return notice('danger', _('The soekris module is missing'),
			_('Install the kmod-cpufreq-soekris that was built for this firmware.'), instead);
	if (failure)
		return notice('danger', _('The settings could not be applied'), failure);
	if (pending)
		return notice('notice', _('Saved changes are waiting for "Save & Apply"'));
	if (!enabled && others.length === status.data.policies.length)
		return notice('notice', _('soekris is off'), instead);
	if (others.length)
		return notice('warning', _('Another governor has taken over'), instead,
			_('Something else has set it, or the service is not running.'),
			_('Enable and restart soekris under System, Startup.'));
	if (!enabled)
		return notice('warning', _('soekris is running, but is off in the settings'),
			_('It will not start at the next boot.'));
	return '';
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
	const seconds = Math.min(total(columns[0]), RECENT_SECONDS);

	if (!policy.residency.length)
		return E('p', {}, [ _('This kernel does not count the time at each frequency.') ]);

	return E('table', {}, [
		E('tr', {}, [
			'',
			seconds ? _('Last %s').format(duration(seconds)) : _('Measuring…'),
			(policy.counted_since === 'enable' ? _('Since enabled, %s') : _('Since boot, %s'))
				.format(duration(policy.counted_seconds))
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
			E('strong', {}, [ cpus(policy) ]),
			E('span', { class: policy.governor === 'soekris' ? 'label success' : 'label' }, [ policy.governor ]),
			E('span', { class: 'soekris-heat' }, [
				policy.temperature_c === null ? _('no sensor') : `${policy.temperature_c.toFixed(1)} °C`
			])
		]),
		bars(policy),
		E('p', {}, [ `${facts.join(', ')}.` ]),
		reason && policy.governor === 'soekris' ?
			E('p', {}, [ _('The clock was %s.').format(reason.summary) ]) : ''
	]);
}

/* An entry that goes nowhere names the work that took over, as a program does from its shell. */
function move(change) {
	if (change.from_khz === change.to_khz)
		return _('Stays at %s').format(freq.show(change.to_khz));
	return `${change.from_khz ? change.from_khz / 1000 : '?'} → ${freq.show(change.to_khz)}`;
}

function cause(change) {
	if (change.cause === 'task')
		return _('Task %s (PID %d)').format(change.task || '?', change.pid);
	return CAUSES[change.cause] || change.cause;
}

function switches(why, policies) {
	const row = (kind, cell, texts) =>
		E('tr', { class: kind }, texts.map(text => E(cell, { class: `${cell} left` }, [ text ])));
	const where = ({ policy }) =>
		policies.filter(other => other.policy === policy).map(cpus)[0] || `policy${policy}`;

	if (why.error)
		return E('p', {}, [ why.error ]);

	const changes = [ ...why.data.switches, ...why.data.takeovers ]
		.sort((a, b) => b.seconds_ago - a.seconds_ago);

	if (!changes.length)
		return E('p', {}, [ _('None yet.') ]);

	return E('table', { class: 'table', id: 'soekris-switches' }, [
		row('tr table-titles', 'th', [ _('When'), _('Where'), _('Clock'), _('Cause') ]),
		...changes.slice(-SWITCHES_SHOWN).reverse().map(change => row('tr', 'td', [
			_('%s ago').format(duration(change.seconds_ago)),
			where(change),
			move(change),
			cause(change)
		]))
	]);
}

return baseclass.extend({
	/* Colours are the theme's where it has them, and otherwise suit light and dark. */
	style: [
		'#soekris-live .alert-message p { white-space: pre-line; overflow-wrap: anywhere }',
		'.soekris-policies { display: flex; flex-wrap: wrap; gap: 1em; margin: 1em 0 }',
		'.soekris-policy { flex: 1 1 26em; padding: 1em; border: 1px solid #8885; border-radius: 4px }',
		'.soekris-policy p { margin: .3em 0 0; opacity: .75; overflow-wrap: anywhere }',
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
		'.soekris-mean td { font-weight: bold }',
		'#soekris-switches .td { padding-top: .3em; padding-bottom: .3em }'
	].join('\n'),

	render(state) {
		const status = state.status.data;

		if (!status)
			return [ verdict(state) ];
		return [
			verdict(state),
			E('div', { class: 'soekris-policies' }, status.policies.map(policy => card(policy, state.why))),
			status.module_loaded ? E('div', { class: 'cbi-section' }, [
				E('h3', {}, [ _('Latest switches') ]),
				E('div', { class: 'cbi-section-descr' }, [
					_('This page is load too: uhttpd, rpcd and soekrisctl are its own.')
				]),
				switches(state.why, status.policies)
			]) : ''
		];
	}
});
