// SPDX-License-Identifier: GPL-2.0-only
/* What the form shows of the file, and what it writes. */
'use strict';

const assert = require('assert').strict;
const {
	all, choose, chosen, edited, expectRefusal, field, isOn, main, noticeBecomes, open, policy, save, saveAndApply, scenes,
	text, tick, ticked, toggle, until
} = require('../page');
const router = require('../router');

const [ SYSTEM, COMMON, DEFAULT ] = [ 'As the system has it', 'As for all CPUs', 'Responsive (5%)' ];

const mhz = (...list) => list.map(each => `${each} MHz`);
const offers = async (...which) => (await all(`${field(...which)} option`)).slice(2);

module.exports = {
	async with_the_stock_file_each_cluster_has_its_own_limits_under_its_cards_name() {
		await open('clusters');
		assert.deepEqual(await all('.soekris-head strong'), [ 'CPUs 0, 1, 2, 3', 'CPUs 4, 5' ]);
		assert.deepEqual(await all('.cbi-map h3'), [ 'Settings', 'Limits of CPUs 0, 1, 2, 3', 'Limits of CPUs 4, 5' ]);
		assert.deepEqual(await offers('max_freq', 'policy0'), mhz(408, 600, 816, 1008, 1200, 1416));
		assert.deepEqual(await offers('max_freq', 'policy4'), mhz(408, 600, 816, 1008, 1200, 1416, 1608, 1800));
		await choose(field('max_freq', 'policy4'), '1200MHz');
		await choose(field('min_freq', 'policy4'), '816MHz');
		assert.deepEqual(await save(), [ main(), policy(4, { min_freq: '816MHz', max_freq: '1200MHz' }) ]);
		assert.deepEqual(await chosen(), [ DEFAULT, SYSTEM, SYSTEM, '816 MHz', '1200 MHz' ]);
	},

	async a_saved_limit_for_all_clusters_is_shown_and_one_cluster_can_leave_it() {
		await open('clusters', [ main({ max_freq: '1.2GHz' }) ]);
		assert.deepEqual(await chosen(), [ DEFAULT, SYSTEM, '1200 MHz', COMMON, COMMON, COMMON, COMMON ]);
		await choose(field('max_freq', 'policy0'), 'none');
		assert.deepEqual(await save(), [ main({ max_freq: '1.2GHz' }), policy(0, { max_freq: 'none' }) ]);
	},

	async the_slowdown_is_a_choice_of_three_and_keeps_any_other_value() {
		await open('running');
		assert.deepEqual(await all(`${field('max_slowdown')} option`), [ DEFAULT, 'Balanced (30%)', 'Cool (50%)' ]);
		await choose(field('max_slowdown'), '50');
		assert.deepEqual(await save(), [ main({ max_slowdown: '50' }) ]);

		await open('running', [ main({ max_slowdown: '12 %' }) ]);
		assert.equal(await text(`${field('max_slowdown')} :checked`), 'Custom (12%)');
		await toggle();
		assert.deepEqual(await save(), [ main({ max_slowdown: '12 %', enabled: '0' }) ]);
		await choose(field('max_slowdown'), '5');
		assert.deepEqual(await save(), [ main({ max_slowdown: '5', enabled: '0' }) ]);
	},

	async no_boost_frequency_is_offered_while_boost_is_off() {
		const table = mhz(1200, 2000, 2667, 3200);

		await open('boost_off');
		assert.deepEqual(await offers('min_freq', 'policy0'), table);
		assert.deepEqual(await all(`${field('skip_freqs')} > *`), table);
		router.scene = scenes.boost_on;
		await until(async () => assert.deepEqual(await offers('max_freq', 'policy0'), [ ...table, '3467 MHz' ]));
		assert.deepEqual(await all(`${field('skip_freqs')} > *`), [ ...table, '3467 MHz' ]);

		await open('boost_off', [ main({ skip_freqs: '3467MHz' }) ]);
		await tick(1200);
		assert.deepEqual(await save(), [ main({ skip_freqs: [ '1200MHz', '3467MHz' ] }) ]);
	},

	async a_driver_without_a_table_gets_limits_in_steps() {
		await open(edited('boost_off', 'status', ({ policies: [ only ] }) =>
			Object.assign(only, { table_khz: [], lowest_khz: 800000, highest_khz: 1150000 })));
		assert.deepEqual(await offers('max_freq', 'policy0'), mhz(800, 900, 1000, 1100, 1150));
	},

	async the_boards_own_skips_are_marked_and_can_be_replaced() {
		await open('running');
		assert.deepEqual(await all(`${field('skip_freqs')} > *`),
			[ '384 MHzthis board', ...mhz(600, 800, 1000, 1400, 1725) ]);
		assert.deepEqual(await save(), [ main() ]);
		await tick(600);
		await choose(field('max_freq', 'all'), '1400MHz');
		assert.deepEqual(await save(), [ main({ skip_freqs: [ '384MHz', '600MHz' ], max_freq: '1400MHz' }) ]);
		await tick(384);
		await tick(600);
		await choose(field('max_freq', 'all'), '');
		assert.deepEqual(await save(), [ main({ skip_freqs: [ 'none' ] }) ]);
		assert.deepEqual(await ticked(), []);
	},

	async a_file_written_by_hand_is_shown_and_stays_as_it_is() {
		const general = main({
			enabled: 'yes', skip_freqs: '600 MHz,800000,1g 48MHz', max_freq: '"1,4 GHz" # hot', up_threshold: '65'
		});
		const own = { '.name': 'Policy01', '.type': 'cpu', MAX_FREQ: '1500000', min_freq: '0' };
		const offline = policy(7, { min_freq: '1GHz' });

		await open('running', [ general, own, offline ]);
		assert.deepEqual(await ticked(), [ '600MHz', '800MHz', '1000MHz', '48MHz' ]);
		assert.deepEqual(await chosen(), [ DEFAULT, SYSTEM, '1400 MHz', COMMON, COMMON, 'No limit', '1500 MHz' ]);
		assert.deepEqual(await save(), [ general, own, offline ]);
		await choose(field('max_freq', 'policy1'), '1725MHz');
		assert.deepEqual(await save(), [ general, { ...own, MAX_FREQ: '1725MHz' }, offline ]);
	},

	async an_option_is_saved_in_the_last_section_that_has_it_and_cleared_in_all() {
		const first = main({ skip_freqs: [ '384MHz', '800MHz' ], min_freq: '600MHz', max_freq: '1000MHz' });
		const last = { '.name': 'policy1', '.type': 'soekris', up_threshold: '70' };

		await open('running', [ first, { ...last, max_freq: '1400MHz' } ]);
		assert.deepEqual(await chosen(), [ DEFAULT, '600 MHz', '1400 MHz', COMMON, COMMON, COMMON, COMMON ]);
		await tick(1000);
		await choose(field('max_freq', 'all'), '');
		await choose(field('max_freq', 'policy1'), '1400MHz');
		assert.deepEqual(await save(), [
			main({ skip_freqs: [ '384MHz', '800MHz', '1000MHz' ], min_freq: '600MHz' }),
			last,
			policy('01', { max_freq: '1400MHz' })
		]);
	},

	async only_what_was_changed_is_written() {
		const fromTheShell = { enabled: '0', max_slowdown: '30', skip_freqs: [ '600MHz' ], min_freq: '800MHz' };

		await open('running', [ main({ max_freq: '1400MHz' }) ]);
		await choose(field('max_freq', 'policy0'), '1000MHz');
		Object.assign(router, { scene: scenes.off, config: [ main(fromTheShell) ] });
		await noticeBecomes(/^soekris is off/);
		assert.deepEqual(await save(), [ main(fromTheShell), policy(0, { max_freq: '1000MHz' }) ]);
		assert(!await isOn());
	},

	async settings_that_the_service_would_refuse_are_not_saved() {
		for (const [ section, min, max, message ] of [
			[ 'all', '1400MHz', '800MHz', /All CPUs: the lowest frequency is above/ ],
			[ 'policy1', '', '600MHz', /CPU 1: the lowest frequency is above/ ],
			[ 'all', '', '384MHz', /leave CPU 0 no frequency/ ]
		]) {
			await open('running', [ main({ min_freq: '800MHz' }) ]);
			await choose(field('min_freq', section), min);
			await choose(field('max_freq', section), max);
			await expectRefusal(message);
		}
	},

	async off_is_saved_whatever_else_is_wrong_with_the_file() {
		for (const wrong of [ { min_freq: '1400MHz', max_freq: '800MHz' }, { max_frq: '1GHz' }, { max_freq: 'fast' } ]) {
			await open('running', [ main(wrong) ], { failure: 'refused' });
			await toggle();
			assert.deepEqual(await saveAndApply(), [ main({ ...wrong, enabled: '0' }) ]);
		}
		await open('running', [ main({ enabled: 'of' }) ], { failure: 'refused' });
		assert.deepEqual(await saveAndApply(), [ main({ enabled: '0' }) ]);
	}
};
