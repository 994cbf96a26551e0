// SPDX-License-Identifier: GPL-2.0-only
/* Frequencies, which are in kHz, and their spelling. */
/* global baseclass */
'use strict';
'require baseclass';

const KHZ = { '': 1, hz: 0.001, k: 1, m: 1e3, g: 1e6 };

/* As for soekrisctl, a comma after five digits starts the next entry. */
const ENTRY = /(\d{1,4},\d+|\d*\.\d+|\d+)\s*(?:([kmg])(?:hz)?|(hz))?(?=[\s,;]|$)|[^\s,;]+/gi;

/* Most drivers that have no table work in such steps. */
const STEP_KHZ = 100000;

const ascending = lists => [ ...new Set([].concat(...lists)) ].sort((a, b) => a - b);

/* Where a limit takes hold, as the kernel rounds it: a floor up, and a ceiling down. */
function resolve(policy, khz, isFloor) {
	const inRange = Math.min(Math.max(khz || (isFloor ? 0 : Infinity), policy.lowest_khz), policy.highest_khz);
	const table = policy.table_khz;

	return (isFloor ? table.find(entry => entry >= inRange) : table.filter(entry => entry <= inRange).pop()) || inRange;
}

return baseclass.extend({
	ascending,
	resolve,

	/* What is no number stays as it is. */
	show: khz => typeof khz === 'number' ? _('%s MHz').format(khz / 1000) : khz,

	/* For the configuration. */
	spell: khz => `${khz / 1000}MHz`,

	/* The entries of an option or a list: kHz, 0 for "none", or else the word as it stands. */
	parse: value => Array.from(L.toArray(value).join(' ').matchAll(ENTRY), ([ word, number, prefix, hz ]) => {
		if (number)
			return Math.round(number.replace(',', '.') * KHZ[(prefix || hz || '').toLowerCase()]);
		return word.toLowerCase() === 'none' ? 0 : word;
	}),

	/* The table, less its boost entries while boost is off. */
	offered: policy => policy.table_khz.filter(khz => khz <= policy.highest_khz),

	steps({ lowest_khz: lowest, highest_khz: highest }) {
		const all = Array.from({ length: highest / STEP_KHZ }, (unused, i) => (i + 1) * STEP_KHZ);

		return ascending([ lowest, all.filter(khz => khz > lowest), highest ]);
	},

	/* Whether limits, of which 0 is none, and skips leave the policy anything to run at. */
	leaveOne(policy, min, max, skips) {
		const top = resolve(policy, max, false), bottom = Math.min(resolve(policy, min, true), top);

		return !policy.table_khz.length ||
			policy.table_khz.some(khz => khz >= bottom && khz <= top && !skips.includes(khz));
	}
});
