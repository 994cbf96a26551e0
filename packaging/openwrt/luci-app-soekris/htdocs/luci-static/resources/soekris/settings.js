// SPDX-License-Identifier: GPL-2.0-only
/* The bottom of the page: /etc/config/soekris. What the owner leaves alone stays as it is written. */
/* global baseclass, form, uci, freq */
'use strict';
'require baseclass';
'require form';
'require uci';
'require soekris.freq as freq';

const isOn = value => /^(1|y|yes|on|true|enabled)$/i.test(value);

/* Of several "soekris" sections, the last that has an option decides it. */
function holder(option, sections = uci.sections('soekris', 'soekris')) {
	return sections.filter(section => section[option]).pop() || sections.pop() || {};
}

const stored = (field, section) => uci.get('soekris', field.ucisection || section, field.option);

/* A tick box for each frequency. An entry that is none of the machine's gets one too. */
const Skips = form.Value.extend({
	ticked(section) {
		const value = stored(this, section);

		return value ? freq.parse(value).filter(entry => entry) : this.own;
	},

	boxes(section) {
		return Array.from(this.map.findElement('id', this.cbid(section)).querySelectorAll('input'));
	},

	/* Themes draw the box from a cbi-checkbox's input and its empty label. */
	renderBox(id, entry, ticked) {
		const known = typeof entry === 'number';

		return E('div', {}, [
			E('div', { class: 'cbi-checkbox' }, [
				E('input', {
					id,
					type: 'checkbox',
					value: known ? freq.spell(entry) : entry,
					checked: ticked ? '' : null,
					disabled: this.map.readonly ? '' : null
				}),
				E('label', { for: id })
			]),
			E('label', { for: id }, [ known ? freq.show(entry) : entry ]),
			this.own.includes(entry) ? E('span', { class: 'label notice' }, [ _('this board') ]) : '',
			this.table.includes(entry) ? '' : E('span', { class: 'label' }, [ _('not in the table') ])
		]);
	},

	renderWidget(section) {
		const ticked = this.ticked(section);

		return E('div', { id: this.cbid(section), class: 'soekris-skips' },
			[ ...new Set([ ...this.table, ...ticked ]) ]
				.map((entry, i) => this.renderBox(`soekris-skip-${i}`, entry, ticked.includes(entry))));
	},

	formvalue(section) {
		return this.boxes(section).filter(box => box.checked).map(box => box.value);
	},

	parse(section) {
		const skips = this.formvalue(section);

		if (this.boxes(section).some(box => box.checked !== box.defaultChecked))
			this.write(section, skips.length ? skips : [ 'none' ]);
		return Promise.resolve();
	}
});

/* A choice of the table's frequencies, and of the present value. */
const Limit = form.ListValue.extend({
	load(section) {
		const value = L.toArray(stored(this, section)).join(' ');
		const [ khz ] = freq.parse(value);
		const choices = new Map([ [ '', this.unset ], [ khz === 0 ? value : 'none', _('No limit') ] ]);

		for (const entry of this.table)
			choices.set(entry === khz ? value : freq.spell(entry), freq.show(entry));
		if (!choices.has(value))
			choices.set(value, value);
		this.keylist = [ ...choices.keys() ];
		this.vallist = [ ...choices.values() ];
		return value;
	}
});

function addLimits(section, table, unset) {
	return [ [ 'min_freq', _('Lowest frequency') ], [ 'max_freq', _('Highest frequency') ] ]
		.map(([ name, title ]) => Object.assign(section.option(Limit, name, title), { table, unset }));
}

function addGeneral(map, status, name) {
	const section = map.section(form.NamedSection, name, 'soekris', _('Settings'));
	const table = freq.ascending(status.policies.map(policy => policy.table_khz));
	const board = status.board || { skip_khz: [] }, own = board.skip_khz;
	/* A description is HTML. */
	const enabled = section.option(form.Flag, 'enabled', _('Use soekris'), [
		_('Now and at every boot. Off brings back the earlier governor.'),
		board.fragile ? _('Switching the clock has crashed some %h routers.').format(board.name) : ''
	].join('<br>'));
	const skips = section.option(Skips, 'skip_freqs', _('Frequencies to skip'), own.length ?
		_('The default on %h is %h, as %h.').format(board.name, own.map(freq.show).join(', '), board.reason) :
		_('Tick a frequency that is slow or unstable on this board.'));
	const limits = addLimits(section, table, _('As the system has it'));

	enabled.rmempty = false;
	enabled.load = id => isOn(stored(enabled, id)) ? '1' : '0';
	Object.assign(skips, { table, own });
	for (const field of [ enabled, skips, ...limits ])
		field.ucisection = holder(field.option)['.name'];
	return { name, skips, limits };
}

/* What the service would refuse is better said before it is saved. */
function check(general, policy, own) {
	const skips = freq.parse(general.skips.formvalue(general.name));
	const [ min, max ] = general.limits.map((limit, i) =>
		freq.parse((own && own[i].formvalue(`policy${policy.policy}`)) || limit.formvalue(general.name))[0]);
	const table = policy.table_khz;
	/* A limit that is out of this policy's reach holds it at that end of its table. */
	const top = Math.max(max || Infinity, table[0]);
	const bottom = Math.min(table.find(khz => khz >= (min || 0)) || Infinity, table.filter(khz => khz <= top).pop());

	if (min && max && min > max)
		throw new TypeError(_('The lowest frequency is above the highest.'));
	if (table.length && !table.some(khz => khz >= bottom && khz <= top && !skips.includes(khz)))
		throw new TypeError(_('These settings leave CPU %d no frequency.').format(policy.cpus[0]));
}

return baseclass.extend({
	style: [
		'.soekris-skips { display: grid; grid-template-columns: repeat(auto-fill, minmax(15em, 1fr)) }',
		'.soekris-skips > div { display: flex; align-items: center; gap: .4em; min-height: 2em }',
		'.soekris-skips .cbi-checkbox { display: flex }',
		'.soekris-skips > div > label { margin: 0; padding: 0 }'
	].join('\n'),

	enabled(sections) {
		return isOn(holder('enabled', sections.sort((a, b) => a['.index'] - b['.index'])).enabled);
	},

	/* Without a status there is no table, but soekris can still be turned off. */
	render(status = { policies: [] }) {
		const map = new form.Map('soekris');
		const last = uci.sections('soekris', 'soekris').pop();
		const general = addGeneral(map, status, last ? last['.name'] : uci.add('soekris', 'soekris', 'main'));
		const own = status.policies.map(({ policy, table_khz }) => uci.get('soekris', `policy${policy}`) &&
			addLimits(map.section(form.NamedSection, `policy${policy}`, 'policy',
				_('Limits of policy%d').format(policy)), table_khz, _('As above')));
		const parse = map.parse;

		map.parse = () => Promise.resolve()
			.then(() => status.policies.forEach((policy, i) => check(general, policy, own[i])))
			.then(() => parse.call(map));
		return map.render();
	}
});
