// SPDX-License-Identifier: GPL-2.0-only
/* The cards, and the list of switches. */
'use strict';

const assert = require('assert').strict;
const { all, edited, field, main, notice, open, printed, scenes, shows, text, tick, ticked, until } = require('../page');
const router = require('../router');

const RECENT = '[data-policy="0"] tr:first-child th:nth-child(2)';
const CAUSES = '[data-policy="0"] .soekris-causes';

const total = times => times.reduce((sum, time) => sum + time.seconds, 0);
const counts = scene => printed(scene, 'status').policies[0].time_in_state;

/* Column 2 is the recent time, and column 3 all of it. */
async function expectTimes(policy, column, times) {
	const cell = row => `[data-policy="${policy}"] ${row} td:nth-child(${column})`;
	const mean = times.reduce((sum, time) => sum + time.khz * time.seconds / total(times), 0);

	for (const { khz, seconds } of times) {
		const row = cell(`[data-khz="${khz}"]`);
		const [ track, bar ] = await all(`${row} .soekris-bar, ${row} .soekris-bar div`, 'offsetWidth');

		assert(track > 50 && Math.abs(bar - track * seconds / total(times)) < 2, `${khz}: ${bar} of ${track}`);
		assert.equal(await text(row), `${(100 * seconds / total(times)).toFixed(0)}%`);
	}
	assert.equal(await text(cell('.soekris-mean')), `${Math.round(mean / 1000)} MHz`);
}

/* Shows a scene with more seconds at its top clock. */
function pass(scene, seconds) {
	router.scene = scenes[edited(scene, 'status', status => {
		status.policies[0].time_in_state.at(-1).seconds += seconds;
	})];
}

/*
 * Chance has a part in a guest's switches, so this scene has its own.
 * Each entry is "FROM TO CAUSE [TASK]" in MHz, oldest first and 0.2 s apart.
 */
function withSwitches(...entries) {
	const switches = entries.map(entry => entry.split(' ')).map(([ from, to, cause, task = null ], i) =>
		({ seconds_ago: 5 - i / 5, policy: 0, from_khz: from * 1000, to_khz: to * 1000, cause, task, pid: task && 7 }));

	return edited('running', 'why', why => Object.assign(why, { switches }));
}

/* Returns the causes that the page shows, oldest first. */
async function listOf(...entries) {
	await open(withSwitches(...entries));
	return (await all('#soekris-switches td:nth-child(4)')).reverse();
}

module.exports = {
	async it_shows_each_policys_governor_times_and_temperature() {
		await open('running');
		assert.equal(await notice(), '');
		assert.deepEqual(await all('.soekris-head > *'),
			[ 'CPU 0', 'soekris', '61.5 °C', 'CPU 1', 'soekris', '61.5 °C' ]);
		assert.deepEqual(await all('.soekris-policy s'), [ '384 MHz', '384 MHz' ]);
		assert.doesNotMatch(await text('.soekris-facts'), /capped/);
		for (const { policy, residency } of printed('running', 'status').policies)
			await expectTimes(policy, 3, residency);
	},

	async the_temperature_and_the_caps_follow_the_router() {
		await open('running');
		router.scene = scenes.hot;
		await shows('.soekris-heat', /^88\.0 °C\n88\.0 °C$/);
		assert.deepEqual((await all('.soekris-facts')).map(facts => facts.replace(/.*, /, '')),
			[ 'capped by firmware at 1400 MHz.', 'capped by heat at 1000 MHz.' ]);
		await open('clusters');
		assert.deepEqual(await all('.soekris-heat'), [ 'no sensor', 'no sensor' ]);
	},

	async each_card_leads_with_what_keeps_its_clock_up() {
		const [ first, second ] = printed('later', 'why').policies.map(({ top_percent: top, seconds, causes }) =>
			`At the top clock ${top.toFixed(0)}% of the last ${seconds.toFixed(0)} s: ` +
			`${causes[0].percent.toFixed(0)}%`);

		await open('later');
		assert.match(await text('.soekris-head + *'), new RegExp(`^${first} for backup.*\n${second} for packets`));
		await open('started');
		assert.equal(await text(CAUSES), 'Measuring…');
	},

	async the_sentence_names_the_largest_causes_and_the_pages_own_as_one() {
		const cause = (name, task, percent) => ({ cause: name, task, percent });

		for (const [ reason, sentence ] of [
			[
				{ top_percent: 100, causes: [ cause('task', 'md5sum', 99.6), cause('io', '', 0.4) ] },
				'At the top clock 100% of the last minute: 100% for md5sum.'
			], [
				{ top_percent: 0, causes: [ cause('io', '', 0.01) ] },
				'At the top clock under 1% of the last minute: under 1% for waiting for I/O.'
			], [
				{ top_percent: 31, causes: [ cause('packets', '', 20), cause('task', '', 4),
					cause('task', 'rpcd', 3), cause('task', 'uhttpd', 2), cause('irq', '', 1) ] },
				'At the top clock 31% of the last minute: 20% for packets, ' +
					'5% for the web interface (rpcd, uhttpd), 4% for brief tasks.'
			],
			[ { top_percent: 12, seconds: 8.3, causes: [] }, 'At the top clock 12% of the last 8.3 s.' ],
			[ { top_percent: 0, causes: [] }, 'Never at the top clock in the last minute.' ]
		]) {
			await open(edited('running', 'why', why => Object.assign(why.policies[0], { seconds: 62.3 }, reason)));
			assert.equal(await text(CAUSES), sentence);
		}
	},

	async no_load_is_blamed_where_the_floor_is_the_top_or_another_governor_runs() {
		await open('one_voltage', [ main({ max_freq: '600MHz' }) ]);
		assert.match(await text(CAUSES), /even while idle, as no lower clock has a lower voltage/);
		await open('taken');
		assert.deepEqual(await all('[data-policy="1"] .soekris-causes'), []);
	},

	async the_bars_and_switches_follow_the_router_and_leave_the_form_alone() {
		await open('running');
		await tick(800);
		assert.doesNotMatch(await text('#soekris-live'), /backup/);
		router.scene = scenes.later;
		await until(() => expectTimes(0, 2, counts('later').map(({ khz, seconds }, i) =>
			({ khz, seconds: seconds - counts('running')[i].seconds }))));
		await expectTimes(0, 3, printed('later', 'status').policies[0].residency);
		router.scene = scenes[withSwitches('600 1725 task gzip', '1725 600 fall')];
		await shows('#soekris-switches', /CPU 01725 → 600 MHzThe load fell.*CPU 0600 → 1725 MHzTask gzip \(PID 7\)$/);
		assert.deepEqual(await ticked(), [ '384MHz', '800MHz' ]);
	},

	async the_recent_time_is_labelled_with_the_span_that_it_covers() {
		await open('polled');
		assert.equal(await text(RECENT), 'Measuring…');
		pass('polled', 30);
		await shows(RECENT, /^Last 30 s$/);
		pass('polled', 60);
		await shows(RECENT, /^Last 60 s$/);
		pass('polled', 75);
		await shows(RECENT, /^Last 45 s$/);
	},

	async there_is_no_last_0_seconds() {
		await open('polled');
		router.scene = scenes[edited('polled', 'status', ({ policies: [ first ] }) => {
			first.time_in_state[1].seconds += 0.02;
			first.temperature_c = 70;
		})];
		await shows('.soekris-heat', /70\.0/);
		assert.equal(await text(RECENT), 'Measuring…');
		assert.doesNotMatch(await text('#soekris-live'), /\b0\.0 s/);
	},

	async after_a_pause_the_recent_time_starts_afresh() {
		assert(total(counts('paused')) - total(counts('polled')) > 65);
		await open('polled');
		pass('polled', 3);
		await shows(RECENT, /^Last 3\.0 s$/);
		router.scene = scenes.paused;
		await shows(RECENT, /^Measuring…$/);
		pass('paused', 4);
		await shows(RECENT, /^Last 4\.0 s$/);
		assert.equal(await text('[data-policy="0"] [data-khz="1725000"] td:nth-child(2)'), '100%');
	},

	async the_pages_own_load_does_not_fill_the_list_of_switches() {
		assert(printed('polled', 'why').switches.filter(change => change.task === 'rpcd').length > 8);
		await open('polled');
		assert.doesNotMatch(await text('#soekris-switches'), /rpcd/);

		/* What else has made the guest switch is a matter of chance. */
		const polls = Array(9).fill([ '600 1725 task rpcd', '1725 600 fall' ]).flat();

		assert.deepEqual(await listOf('600 1725 task backup', '1725 600 fall', ...polls),
			[ 'Task backup (PID 7)', 'The load fell' ]);
	},

	async only_the_entries_that_follow_from_the_pages_load_go_with_it() {
		const [ fell, gzip ] = [ 'The load fell', 'Task gzip (PID 7)' ];

		assert.deepEqual(await listOf('1725 600 fall', '600 1725 task uhttpd', '1725 1000 fall', '1000 600 fall'), []);
		assert.deepEqual(await listOf('600 1725 task', '1725 600 fall', '600 1725 task rpcd', '1725 600 fall',
			'600 1725 task gzip', '1725 600 fall', '600 1725 task'), [ gzip, fell, 'A brief task' ]);
		assert.deepEqual(await listOf('600 1000 packets', '1000 1725 task rpcd', '1725 1000 fall', '1000 600 fall'),
			[ 'Packets', fell ]);
	},

	async text_from_the_box_stays_text() {
		const MARKUP = '<img src=x>';

		await open('markup', [ main({ skip_freqs: '<img/src=x>', min_freq: MARKUP, max_slowdown: MARKUP }) ],
			{ failure: MARKUP });
		assert.match(await text('#soekris-switches'), /Task <img src=x> \(PID \d+\)/);
		assert.match(await text(CAUSES), /% for <img src=x>/);
		assert.match(await notice(), /failed\n<img src=x>\n.*the settings say <img src=x>/);
		assert.deepEqual(await ticked(), [ '<img/src=x>' ]);
		assert.equal(await text(`${field('min_freq', 'all')} :checked`), MARKUP);
		assert.deepEqual(await all('img[src=x]'), []);
	}
};
