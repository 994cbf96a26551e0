// SPDX-License-Identifier: GPL-2.0-only
/* The form's field for skip_freqs: a tick box for each frequency. */
/* global baseclass, form, freq */
'use strict';
'require baseclass';
'require form';
'require soekris.freq as freq';

const spell = entry => typeof entry === 'number' ? freq.spell(entry) : entry;

/* @entries, @offered and @boards are lists in kHz. */
const Field = form.Value.extend({
	/* Themes draw the box from a cbi-checkbox's input and its empty label. */
	renderBox(id, entry) {
		return E('div', {}, [
			E('div', { class: 'cbi-checkbox' }, [
				E('input', {
					id,
					type: 'checkbox',
					value: spell(entry),
					checked: this.default.includes(spell(entry)) ? '' : null,
					disabled: this.map.readonly ? '' : null
				}),
				E('label', { for: id })
			]),
			E('label', { for: id }, [ freq.show(entry) ]),
			this.boards.includes(entry) ? E('span', { class: 'label notice' }, [ _('this board') ]) : '',
			this.offered.includes(entry) ? '' : E('span', { class: 'label' }, [ _('not available') ])
		]);
	},

	renderWidget(section) {
		return E('div', { id: this.cbid(section), class: 'soekris-skips' },
			this.entries.map((entry, i) => this.renderBox(`soekris-skip-${i}`, entry)));
	},

	formvalue(section) {
		const boxes = this.map.findElement('id', this.cbid(section)).querySelectorAll('input:checked');

		return boxes.length ? Array.from(boxes, box => box.value) : [ 'none' ];
	}
});

return baseclass.extend({
	style: [
		'.soekris-skips { display: grid; grid-template-columns: repeat(auto-fill, minmax(15em, 1fr)) }',
		'.soekris-skips > div { display: flex; align-items: center; gap: .4em; min-height: 2em }',
		'.soekris-skips .cbi-checkbox { display: flex }',
		'.soekris-skips > div > label { margin: 0; padding: 0 }'
	],

	/* An entry of @saved that the machine does not offer gets a box too. A description is HTML. */
	add(section, { policies, board }, saved) {
		const offered = freq.ascending(policies.map(freq.offered));
		const boards = board ? board.skip_khz : [];
		const entries = [ ...new Set([ ...offered, ...saved ]) ];
		const field = section.option(Field, 'skip_freqs', _('Frequencies to skip'), boards.length ?
			_('The default on %h is %h, as %h.').format(board.name, boards.map(freq.show).join(', '), board.reason) :
			_('Tick a frequency that is slow or unstable on this board.'));

		return Object.assign(field, {
			entries,
			offered,
			boards,
			default: saved.length ? entries.filter(entry => saved.includes(entry)).map(spell) : [ 'none' ]
		});
	}
});
