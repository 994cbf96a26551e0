// SPDX-License-Identifier: GPL-2.0-only
/* The list of the latest switches, less those that the page itself causes. */
/* global baseclass, freq, words */
'use strict';
'require baseclass';
'require soekris.freq as freq';
'require soekris.words as words';

const SWITCHES_SHOWN = 8;

const CAUSES = {
	task: _('A brief task'),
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

/* An entry that goes nowhere names the work that took over, as a program does from its shell. */
const isTakeover = change => change.from_khz === change.to_khz;

/* A task that had no name at its rise gets one from the next entry. */
function isOwn(change, next) {
	return words.isOwnLoad(change) ||
		(change.cause === 'task' && !change.task && next && isTakeover(next) && words.isOwnLoad(next));
}

/* Of one policy's entries, oldest first. */
function withoutOwn(changes) {
	/* Where the clock would be without the page. A fall whose rise is not on record tells nothing. */
	let last = { to_khz: 0 };

	return changes.filter((change, i) => {
		const undoesOwn = change.cause === 'fall' && change.to_khz >= last.to_khz;
		const resumes = isTakeover(change) && [ 'to_khz', 'cause', 'task' ].every(key => change[key] === last[key]);

		if (isOwn(change, changes[i + 1]) || undoesOwn || resumes)
			return false;
		last = change;
		return true;
	});
}

function move(change) {
	if (isTakeover(change))
		return _('Stays at %s').format(freq.show(change.to_khz));
	return `${change.from_khz ? change.from_khz / 1000 : '?'} → ${freq.show(change.to_khz)}`;
}

function cause(change) {
	return change.task ? _('Task %s (PID %d)').format(change.task, change.pid) : CAUSES[change.cause] || change.cause;
}

function table(policies, why) {
	const row = (kind, cell, texts) =>
		E('tr', { class: kind }, texts.map(text => E(cell, { class: `${cell} left` }, [ text ])));
	const byAge = (a, b) => b.seconds_ago - a.seconds_ago;
	const all = [ ...why.switches, ...why.takeovers ].sort(byAge);
	const changes = policies.flatMap(policy => withoutOwn(all.filter(change => change.policy === policy.policy))
		.map(change => ({ ...change, where: words.cpus(policy) }))).sort(byAge);

	if (!changes.length)
		return E('p', {}, [ _('None lately.') ]);

	return E('table', { class: 'table', id: 'soekris-switches' }, [
		row('tr table-titles', 'th', [ _('When'), _('Where'), _('Clock'), _('Cause') ]),
		...changes.slice(-SWITCHES_SHOWN).reverse().map(change => row('tr', 'td', [
			_('%s ago').format(words.duration(change.seconds_ago)),
			change.where,
			move(change),
			cause(change)
		]))
	]);
}

return baseclass.extend({
	style: [ '#soekris-switches .td { padding-top: .3em; padding-bottom: .3em }' ],

	render: (policies, why) => E('div', { class: 'cbi-section' }, [
		E('h3', {}, [ _('Latest switches') ]),
		E('div', { class: 'cbi-section-descr' }, [ _('Those that this page causes are left out.') ]),
		why.error ? E('p', {}, [ why.error ]) : table(policies, why.data)
	])
});
