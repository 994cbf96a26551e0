// SPDX-License-Identifier: GPL-2.0-only
/* The list of the latest switches, less those that the page itself causes. */
/* global baseclass, freq, words */
'use strict';
'require baseclass';
'require soekris.freq as freq';
'require soekris.words as words';

const SWITCHES_SHOWN = 8;
/* How far apart the programs that answer one poll may run. */
const REQUEST_SECONDS = 0.5;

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

/* A task that was too brief to be named is taken for the page's if it came with one of those. */
function isOwn(change, all) {
	const near = other => Math.abs(other.seconds_ago - change.seconds_ago) < REQUEST_SECONDS;

	return words.isOwnLoad(change) ||
		(change.cause === 'task' && !change.task && all.some(other => words.isOwnLoad(other) && near(other)));
}

/* @all is oldest first. */
function withoutOwn(all) {
	/* Where each policy's clock would be without the page. A fall whose rise is not on record tells nothing. */
	const clocks = new Map();

	return all.filter(change => {
		if (isOwn(change, all) || (change.cause === 'fall' && change.to_khz >= (clocks.get(change.policy) || 0)))
			return false;
		clocks.set(change.policy, change.to_khz);
		return true;
	});
}

function cause(change) {
	return change.task ? _('Task %s (PID %d)').format(change.task, change.pid) : CAUSES[change.cause] || change.cause;
}

function table(policies, why) {
	const row = (kind, cell, texts) =>
		E('tr', { class: kind }, texts.map(text => E(cell, { class: `${cell} left` }, [ text ])));
	const where = ({ policy }) =>
		policies.filter(other => other.policy === policy).map(words.cpus)[0] || `policy${policy}`;
	const changes = withoutOwn(why.switches);

	if (!changes.length)
		return E('p', {}, [ _('None lately.') ]);

	return E('table', { class: 'table', id: 'soekris-switches' }, [
		row('tr table-titles', 'th', [ _('When'), _('Where'), _('Clock'), _('Cause') ]),
		...changes.slice(-SWITCHES_SHOWN).reverse().map(change => row('tr', 'td', [
			_('%s ago').format(words.duration(change.seconds_ago)),
			where(change),
			`${change.from_khz ? change.from_khz / 1000 : '?'} → ${freq.show(change.to_khz)}`,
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
