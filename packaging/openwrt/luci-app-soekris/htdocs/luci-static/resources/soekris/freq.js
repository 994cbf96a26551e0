// SPDX-License-Identifier: GPL-2.0-only
/* Frequencies, which are in kHz, and their spelling. */
/* global baseclass */
'use strict';
'require baseclass';

const KHZ = { '': 1, hz: 0.001, k: 1, m: 1e3, g: 1e6 };

/* As for soekrisctl, a comma after five digits starts the next entry. */
const ENTRY = /(\d{1,4},\d+|\d*\.\d+|\d+)\s*(?:([kmg])(?:hz)?|(hz))?(?=[\s,;]|$)|[^\s,;]+/gi;

return baseclass.extend({
	show: khz => _('%s MHz').format(khz / 1000),

	/* For the configuration. */
	spell: khz => `${khz / 1000}MHz`,

	/* The entries of an option or a list: kHz, 0 for "none", or else the word as it stands. */
	parse: value => Array.from(L.toArray(value).join(' ').matchAll(ENTRY), ([ word, number, prefix, hz ]) => {
		if (number)
			return Math.round(number.replace(',', '.') * KHZ[(prefix || hz || '').toLowerCase()]);
		return word.toLowerCase() === 'none' ? 0 : word;
	}),

	ascending: lists => [ ...new Set([].concat(...lists)) ].sort((a, b) => a - b)
});
