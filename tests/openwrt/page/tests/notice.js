// SPDX-License-Identifier: GPL-2.0-only
/* The notice: what is saved against what runs, and the way back. */
'use strict';

const assert = require('assert').strict;
const {
	all, choose, edited, field, isOn, main, notice, noticeBecomes, open, policy, pressButton, save, saveAndApply, scenes,
	shows, text, ticked, toggle, until
} = require('../page');
const router = require('../router');

const TYPO = 'soekrisctl: /etc/config/soekris:3: unknown option \'max_frq\'; did you mean \'max_freq\'?';
const OFF = main({ enabled: '0' });
const LIMITED = main({ min_freq: '700MHz', max_freq: '1.5GHz' });

async function expectCure(scene, ...done) {
	router.nextScene = scenes[scene];
	await pressButton();
	assert.deepEqual(router.done, done);
	assert.equal(await notice(), '');
}

module.exports = {
	async it_says_when_the_module_is_missing_and_one_click_retries_once_it_is_back() {
		await open('missing', [ main() ], { failure: 'the module cannot be loaded' });
		assert.match(await notice(), /module is missing\n.*kmod-cpufreq-soekris.*\nCPU 0: performance/);
		assert.deepEqual(await ticked(), [ '384MHz' ]);
		router.scene = scenes.off;
		await noticeBecomes(/^The last attempt.*\nthe module cannot be loaded\n[^]*\nTry again$/);
		await expectCure('running', 'enable', 'reload');
	},

	async an_old_error_goes_with_one_click_once_the_file_is_mended() {
		await open('running', [ main({ max_frq: '1GHz' }) ], { failure: TYPO, refusal: TYPO });
		await pressButton();
		assert.equal(await notice(), `The last attempt to apply the settings failed\n${TYPO}\nTry again`);
		Object.assign(router, { config: [ main() ], refusal: null, done: [] });
		await expectCure('running', 'enable', 'reload');
	},

	async save_and_apply_with_no_changes_applies_what_is_saved() {
		await open('off', [ main() ], { failure: TYPO, watched: false, nextScene: scenes.running });
		await saveAndApply();
		assert.equal(await notice(), '');
		assert.doesNotMatch(await text('.modal'), /no changes/);
	},

	async the_form_returns_by_itself_once_uci_can_read_the_file() {
		await open('running', 'broken');
		assert.match(await notice(), /config\/soekris cannot be read/);
		assert.equal((await all('.soekris-policy')).length, 2);
		assert.deepEqual(await all('.cbi-map'), []);
		router.config = [ main() ];
		await until(async () => assert(await isOn()));
		assert.equal(await notice(), '');
		await toggle();
		assert.deepEqual(await save(), [ OFF ]);
	},

	async it_can_be_turned_off_while_uci_cannot_read_the_file() {
		await open('running', 'broken', { nextScene: scenes.off });
		assert.match(await notice(), /\nTry again\nTurn soekris off now$/);
		await pressButton('last');
		assert.deepEqual(router.done, [ 'stop' ]);
		assert.deepEqual(await all('.soekris-head .label'), [ 'performance', 'performance' ]);
	},

	async without_the_file_the_defaults_are_in_a_form_that_can_be_saved() {
		await open('running', 'missing');
		assert.match(await notice(), /^\/etc\/config\/soekris is missing\n.*\nsoekris is still running.*save\.$/);
		assert.deepEqual([ await isOn(), await ticked(), router.done ], [ false, [ '384MHz' ], [] ]);
		await toggle();
		await choose(field('max_freq', 'policy1'), '1000MHz');
		assert.deepEqual(await saveAndApply(), [ main(), policy(1, { max_freq: '1000MHz' }) ]);
		await open('off', 'missing');
		assert.deepEqual(await saveAndApply(), [ OFF ]);
	},

	async a_router_that_does_not_answer_leaves_the_last_state_marked_as_old() {
		for (const reason of [ 'reachable', 'loggedIn' ]) {
			await open('running');
			router[reason] = false;
			await noticeBecomes(/^The router does not answer\nWhat follows is old. It is from \d+:\d+.*$/);
			assert.equal((await all('.soekris-old .soekris-policy')).length, 2);
			assert(await isOn());
		}
	},

	async the_page_recovers_when_the_router_answers_again() {
		await open('running');
		router.reachable = false;
		await noticeBecomes(/does not answer/);
		Object.assign(router, { reachable: true, scene: scenes.off, config: [ OFF ] });
		await noticeBecomes(/^soekris is off/);
		assert.deepEqual(await all('.soekris-old'), []);
	},

	async turning_it_on_works_after_the_service_was_stopped() {
		await open('off', [ OFF ], { watched: false, nextScene: scenes.running });
		await toggle();
		assert.deepEqual(await saveAndApply(), [ main() ]);
		await shows('.soekris-head .label', /^soekris\nsoekris$/);

		await open('off', [ main() ], { watched: false });
		assert.match(await notice(),
			/^soekris is on in the settings, but is not running\nCPU 0: the governor is performance/);
		await expectCure('running', 'enable', 'reload');
	},

	async turning_it_on_enables_a_service_that_was_disabled() {
		await open('off', [ OFF ], { watched: false, atBoot: false });
		await choose(field('max_slowdown'), '30');
		await save();
		assert(!router.atBoot);
		await toggle();
		await saveAndApply();
		assert(router.atBoot);

		await open('running', [ main() ], { atBoot: false });
		assert.match(await notice(), /will not start at the next boot/);
		await expectCure('running', 'enable', 'reload');
	},

	async it_names_who_took_a_policy_over() {
		await open('taken');
		assert.match(await notice(), new RegExp('^Another governor has taken over\n' +
			'CPU 1: the governor is performance. It was set by powersaver .*\nApply the settings now$'));
		assert.deepEqual(await all('.soekris-head .label'), [ 'soekris', 'performance' ]);
		await expectCure('running', 'enable', 'reload');
	},

	async it_names_who_raised_a_saved_limit() {
		await open('raised', [ LIMITED ]);
		assert.match(await notice(), new RegExp('^What runs is not what is saved\n' +
			'CPU 1: the highest frequency is 1725 MHz, but the settings say 1500 MHz. ' +
			'It was set by turbo \\(run by nightly, .*\\), \\d+ (s|min) after boot.\nApply the settings now$'));
		await expectCure('limited', 'enable', 'reload');
	},

	async a_limit_that_is_rounded_or_under_another_drivers_cap_is_no_difference() {
		await open('held', [ LIMITED ]);
		assert.match(await text('.soekris-facts'), /^Limits 800 to 1000 MHz.*\nLimits 800 to 1400 MHz/);
		assert.equal(await notice(), '');
	},

	async a_limit_that_only_one_side_has_is_a_difference() {
		await open('limited', [ main({ min_freq: '800MHz' }), policy(0, { max_freq: '1400000' }) ]);
		assert.match(await notice(),
			/saved\nCPU 1: the highest frequency is 1400 MHz, but the settings say nothing\.\nApply/);
		await open('running', [ main(), policy(0, { min_freq: '800MHz' }) ]);
		assert.match(await notice(),
			/saved\nCPU 0: the lowest frequency is 384 MHz, but the settings say 800 MHz\.\nApply/);
	},

	async skips_and_the_slowdown_are_compared_and_put_back() {
		await open('tuned');
		assert.match(await notice(), new RegExp('saved\nsoekris skips 800 MHz, but the settings skip 384 MHz.\n' +
			'The allowed slowdown is 30%, but the settings say 5%.\nApply'));
		await expectCure('restored', 'enable', 'skip_freqs=384000\n', 'max_slowdown=5\n', 'reload');

		await open('tuned', [ main({ skip_freqs: [ '0.8GHz' ], max_slowdown: '30%', io_is_busy: 'no' }) ]);
		assert.equal(await notice(), '');
		await open('running', [ main({ skip_freqs: 'none', up_threshold: '65' }) ]);
		assert.match(await notice(), /the settings skip nothing\.\nup_threshold is 80, but the settings say 65\./);
		await pressButton();
		assert.deepEqual(router.done, [ 'enable', 'reload' ]);
	},

	async the_boards_skips_are_not_missed_where_the_limits_override_them() {
		await open(edited('running', 'status', status => {
			status.tunables.skip_freqs = [];
			status.policies.forEach(each => { each.own_max_khz = 384000; });
		}), [ main({ max_freq: '384MHz' }) ]);
		assert.deepEqual([ await notice(), await ticked() ], [ '', [] ]);
	},

	async it_tells_off_from_not_yet_applied_and_from_running_until_the_reboot() {
		await open('off', [ OFF ]);
		assert.match(await notice(), /^soekris is off/);
		await toggle();
		assert.deepEqual(await save(), [ main() ]);
		assert.equal(await notice(), 'Saved changes are waiting for "Save & Apply"');
		await open('running', [ main({ enabled: 'no' }) ], { atBoot: false, nextScene: scenes.off });
		assert.match(await notice(), /running, but is off.*\n.*\nTurn soekris off now$/);
		await pressButton();
		assert.deepEqual(router.done, [ 'reload' ]);
	},

	async off_brings_back_schedutil() {
		await open('clusters', [ main() ], { nextScene: scenes.schedutil });
		await toggle();
		assert.deepEqual(await saveAndApply(), [ OFF ]);
		await noticeBecomes(/^soekris is off\nCPUs 0, 1, 2, 3: schedutil\. CPUs 4, 5: schedutil\.$/);
		assert.deepEqual(await all('.soekris-head .label'), [ 'schedutil', 'schedutil' ]);
	},

	async the_page_follows_a_file_that_is_changed_while_it_is_open() {
		await open('off', [ OFF ]);
		Object.assign(router, { scene: scenes.running, config: [ main() ] });
		await noticeBecomes(/^$/);
		await until(async () => assert(await isOn()));
		Object.assign(router, { scene: scenes.off, config: [ main(), { ...OFF, '.name': 'second' } ] });
		await noticeBecomes(/^soekris is off/);
		router.config = 'broken';
		await noticeBecomes(/config\/soekris cannot be read/);
	},

	async with_a_fixed_clock_there_is_nothing_to_govern_and_the_settings_stay() {
		const settings = { skip_freqs: [ '384MHz' ], max_freq: '1GHz' };

		await open('driverless', [ main(settings) ], { failure: 'no cpufreq driver' });
		assert.match(await notice(), /^There is nothing to govern\nThe CPU has a fixed clock.*$/);
		await toggle();
		assert.deepEqual(await save(), [ main({ ...settings, enabled: '0' }) ]);
	},

	async a_user_who_may_only_look_sees_the_difference_and_can_change_nothing() {
		await open('raised', [ LIMITED ], { readonly: true });
		assert.match(await notice(), /set by turbo/);
		assert.equal((await all('.soekris-policy')).length, 2);
		assert.deepEqual(await all('#soekris-notice button'), []);
		assert.deepEqual(await all('.cbi-map [type=checkbox], .cbi-map select', 'disabled'), Array(14).fill(true));
	}
};
