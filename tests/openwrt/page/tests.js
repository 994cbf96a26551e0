// SPDX-License-Identifier: GPL-2.0-only
/* Usage: node tests.js DIRECTORY, which has the output of scenes.sh in "scenes". */
'use strict';

const assert = require('assert').strict;
const fs = require('fs');

const MARKUP = '<img src=x>';
const TABLE = [ 384, 600, 800, 1000, 1400, 1725 ].map(mhz => `${mhz} MHz`);

const scenes = {};
let browser, router;

/* As rpcd replies, which leaves out an empty stream. */
function readScenes(file) {
	const lines = fs.readFileSync(file, 'utf8').matchAll(/^scene (\w+) (\w+) (\w+) (.*)$/gm);

	for (const [ , scene, command, part, text ] of lines) {
		const reply = (scenes[scene] = scenes[scene] || { why: {}, status: {} })[command];

		if (part === 'code')
			reply.code = Number(text);
		else
			reply[`std${part}`] = `${reply[`std${part}`] || ''}${text}\n`;
	}
}

const printed = (scene, command) => JSON.parse(scenes[scene][command].stdout);
const main = options => ({ '.name': 'main', '.type': 'soekris', enabled: '1', ...options });
const field = (option, section = 'main') => `[id="cbid.soekris.${section}.${option}"]`;

const all = (selector, property = 'textContent') =>
	browser.run((s, p) => Array.from(document.querySelectorAll(s), node => node[p]), selector, property);
const text = async selector => (await all(selector)).join('\n');
const click = selector => browser.run(s => document.querySelector(s).click(), selector);
const tick = mhz => click(`${field('skip_freqs')} [value="${mhz}MHz"]`);
const ticked = () => all(`${field('skip_freqs')} :checked`, 'value');
const notice = () => text('#soekris-live .alert-message');
const choose = (selector, value) => browser.run((s, v) => {
	const select = document.querySelector(`${s} select`);

	select.value = v;
	select.dispatchEvent(new Event('change', { bubbles: true }));
}, selector, value);

async function open(scene, config = [ main() ], more = {}) {
	await browser.run(() => document.querySelectorAll('#view').forEach(view => view.remove()));
	await router.open(browser, { scene: scenes[scene], config, ...more });
	await browser.until(async () => assert(await text('.cbi-button-save')));
}

/* The form is drawn anew once it is saved. */
async function save() {
	await browser.run(() => document.querySelector('[data-name=enabled]').classList.add('unsaved'));
	await click('.cbi-button-save');
	await browser.until(async () => assert.deepEqual(await all('.unsaved'), []));
	return router.saved();
}

/* Column 2 is the recent time, and column 3 all of it. */
async function expectTimes(policy, column, times) {
	const cell = row => `[data-policy="${policy}"] ${row} td:nth-child(${column})`;
	const total = times.reduce((sum, time) => sum + time.seconds, 0);
	const mean = times.reduce((sum, time) => sum + time.khz * time.seconds / total, 0);

	for (const { khz, seconds } of times) {
		const row = cell(`[data-khz="${khz}"]`);
		const [ track, bar ] = await all(`${row} .soekris-bar, ${row} .soekris-bar div`, 'offsetWidth');

		assert(track > 50 && Math.abs(bar - track * seconds / total) < 2, `${khz}: ${bar} of ${track}`);
		assert.equal(await text(row), `${(100 * seconds / total).toFixed(0)}%`);
	}
	assert.equal(await text(cell('.soekris-mean')), `${Math.round(mean / 1000)} MHz`);
}

const tests = {
	async it_shows_each_policys_governor_times_and_temperature() {
		await open('running');
		assert.equal(await notice(), '');
		assert.deepEqual(await all('.soekris-head > *'),
			[ 'CPU 0', 'soekris', '61.5 °C', 'CPU 1', 'soekris', '61.5 °C' ]);
		assert.deepEqual(await all('.soekris-policy s'), [ '384 MHz', '384 MHz' ]);
		for (const { policy, residency } of printed('running', 'status').policies)
			await expectTimes(policy, 3, residency);
	},

	async the_bars_and_switches_follow_the_router_and_leave_the_form_alone() {
		const [ before, after ] = [ 'running', 'later' ].map(scene => printed(scene, 'status').policies[0]);

		await open('running');
		await tick(800);
		assert.doesNotMatch(await text('#soekris-live'), /gzip/);
		router.show(scenes.later);
		await browser.until(() => expectTimes(0, 2, after.time_in_state.map(({ khz, seconds }, i) =>
			({ khz, seconds: seconds - before.time_in_state[i].seconds }))));
		await expectTimes(0, 3, after.residency);
		assert.deepEqual(await ticked(), [ '384MHz', '800MHz' ]);

		const { switches, takeovers } = printed('later', 'why');
		const changes = [ ...switches, ...takeovers ].sort((a, b) => b.seconds_ago - a.seconds_ago);

		/* The scene may have changed between the two commands of one poll. */
		await browser.until(async () => assert.deepEqual(await all('#soekris-switches td:nth-child(3)'),
			changes.slice(-8).reverse().map(({ from_khz: from, to_khz: to }) =>
				`${from === to ? 'Stays at' : `${from / 1000} →`} ${to / 1000} MHz`)));
		assert.match(await text('#soekris-switches'), /Task gzip \(PID \d+\)/);
		assert.match(await text('#soekris-switches'), /The load fell/);
	},

	async it_says_when_the_module_is_missing() {
		await open('missing');
		assert.match(await notice(), /module is missing.*kmod-cpufreq-soekris.*CPU 0: performance/);
		assert.deepEqual(await ticked(), [ '384MHz' ]);
	},

	async it_says_when_another_governor_has_taken_over() {
		await open('taken');
		assert.match(await notice(), /^Another governor has taken overCPU 1: performance\./);
		assert.deepEqual(await all('.soekris-head .label'), [ 'soekris', 'performance' ]);
	},

	async it_tells_off_from_not_yet_applied_and_from_running_until_the_reboot() {
		await open('off', [ main({ enabled: '0' }) ]);
		assert.match(await notice(), /^soekris is off/);
		await click(`${field('enabled')} [type=checkbox]`);
		assert.deepEqual(await save(), [ main() ]);
		await browser.until(async () => assert.match(await notice(), /waiting for "Save & Apply"/));
		await open('running', [ main({ enabled: 'no' }) ]);
		assert.match(await notice(), /running, but is off/);
	},

	async the_top_follows_a_file_that_is_changed_while_the_page_is_open() {
		const shows = pattern => browser.until(async () => assert.match(await notice(), pattern));

		await open('off', [ main({ enabled: '0' }) ]);
		Object.assign(router, { scene: scenes.running, config: [ main() ] });
		await shows(/^$/);
		Object.assign(router, { scene: scenes.off, config: [ main(), main({ '.name': '1', enabled: '0' }) ] });
		await shows(/^soekris is off/);
		router.config = null;
		await shows(/config\/soekris cannot be read/);
	},

	async without_a_driver_it_says_so_and_keeps_the_settings() {
		const settings = { skip_freqs: [ '384MHz' ], max_freq: '1GHz' };

		await open('driverless', [ main(settings) ]);
		assert.match(await notice(), /no cpufreq driver/);
		await click(`${field('enabled')} [type=checkbox]`);
		assert.deepEqual(await save(), [ main({ ...settings, enabled: '0' }) ]);
	},

	async a_file_that_uci_cannot_read_leaves_the_top_of_the_page() {
		await open('running', null);
		assert.match(await notice(), /config\/soekris cannot be read/);
		assert.equal((await all('.soekris-policy')).length, 2);
	},

	async the_boards_own_skips_are_marked_and_can_be_replaced() {
		await open('running');
		assert.deepEqual(await all(`${field('skip_freqs')} > *`), [ '384 MHzthis board', ...TABLE.slice(1) ]);
		assert.deepEqual(await save(), [ main() ]);
		await tick(600);
		await choose(field('max_freq'), '1400MHz');
		assert.deepEqual(await save(), [ main({ skip_freqs: [ '384MHz', '600MHz' ], max_freq: '1400MHz' }) ]);
		await tick(384);
		await tick(600);
		await choose(field('max_freq'), '');
		assert.deepEqual(await save(), [ main({ skip_freqs: [ 'none' ] }) ]);
		assert.deepEqual(await ticked(), []);
	},

	async a_file_written_by_hand_is_shown_and_stays_as_it_is() {
		const own = { '.name': 'policy1', '.type': 'policy', max_freq: '1500000' };
		const general = main({
			enabled: 'yes', skip_freqs: '600 MHz,800000,1g 48MHz', max_freq: '1,4 GHz', up_threshold: '65'
		});

		await open('running', [ general, own ]);
		assert.equal(await notice(), '');
		assert.deepEqual(await ticked(), [ '600MHz', '800MHz', '1000MHz', '48MHz' ]);
		assert.deepEqual(await all('#view option:checked'),
			[ 'As the system has it', '1400 MHz', 'As above', '1500000' ]);
		assert.deepEqual(await save(), [ { ...general, enabled: '1' }, own ]);
	},

	async each_option_is_shown_and_saved_in_the_last_section_that_has_it() {
		const first = main({ skip_freqs: [ '384MHz', '800MHz' ], min_freq: '600MHz', max_freq: '1000MHz' });
		const last = { '.name': 'extra', '.type': 'soekris', up_threshold: '70', max_freq: '1400MHz' };

		await open('running', [ first, last ]);
		assert.deepEqual(await all('#view option:checked'), [ '600 MHz', '1400 MHz' ]);
		await click(`${field('skip_freqs', 'extra')} [value="1000MHz"]`);
		await choose(field('min_freq', 'extra'), '');
		assert.deepEqual(await save(),
			[ main({ skip_freqs: [ '384MHz', '800MHz', '1000MHz' ], max_freq: '1000MHz' }), last ]);
	},

	async settings_that_the_service_would_refuse_are_not_saved() {
		for (const [ min, max, message ] of [
			[ '1400MHz', '800MHz', /lowest frequency is above/ ],
			[ '', '384MHz', /leave CPU 0 no frequency/ ]
		]) {
			await open('running');
			await choose(field('min_freq'), min);
			await choose(field('max_freq'), max);
			await click('.cbi-button-save');
			await browser.until(async () => assert.match(await text('.modal'), message));
			await browser.until(() => assert.match(browser.errors.pop(), message));
			assert.deepEqual(await router.saved(), [ main() ]);
		}
	},

	async text_from_the_box_stays_text() {
		await open('markup', [ main({ skip_freqs: '<img/src=x>', min_freq: MARKUP }) ], { failure: MARKUP });
		assert.match(await text('#soekris-switches'), /Task <img src=x> \(PID \d+\)/);
		assert.equal(await notice(), `The settings could not be applied${MARKUP}`);
		assert.deepEqual(await ticked(), [ '<img/src=x>' ]);
		assert.equal(await text(`${field('min_freq')} :checked`), MARKUP);
		assert.deepEqual(await all('img[src=x]'), []);
	},

	async a_user_who_may_only_look_cannot_change_the_form() {
		await open('running', [ main() ], { readonly: true });
		assert.deepEqual(await all('.cbi-map [type=checkbox], .cbi-map select', 'disabled'), Array(9).fill(true));
	},

	async the_acl_grants_nothing_that_the_page_does_not_use() {
		const flat = (value, path) => Array.isArray(value) ? value.map(last => [ ...path, last ].join(' ')) :
			Object.keys(value).flatMap(key => flat(value[key], [ ...path, key ]));

		await open('running');
		await save();
		assert.deepEqual([ ...router.used ].sort(), flat({ read: router.acl.read, write: router.acl.write }, []).sort());
	}
};

async function runAll(directory) {
	readScenes(`${directory}/scenes`);
	router = await require('./router')();
	browser = await require('./browser')(`${directory}/profile`);
	for (const [ name, test ] of Object.entries(tests)) {
		if (process.env.ONLY && process.env.ONLY !== name)
			continue;
		const failure = await test().then(() => null, error => error.stack);
		const problems = [ failure, ...browser.errors.splice(0) ].filter(Boolean).join('\n');

		console.log(problems ? `${problems.replace(/^/gm, '# ')}\nnot ok ${name}` : `ok ${name}`);
		process.exitCode |= !!problems;
	}
	await browser.close();
	router.close();
}

runAll(process.argv[2]);
