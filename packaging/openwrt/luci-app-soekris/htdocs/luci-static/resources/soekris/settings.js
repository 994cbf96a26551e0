// SPDX-License-Identifier: GPL-2.0-only
/*
 * The form. Each field starts with what the file says as its default, and only a field that the
 * owner has changed is written. It is not tied to uci, as the file or a section may be missing.
 */
/* global baseclass, form, ui, config, freq, router, skips, words */
'use strict';
'require baseclass';
'require form';
'require ui';
'require soekris.config as config';
'require soekris.freq as freq';
'require soekris.router as router';
'require soekris.skips as skips';
'require soekris.words as words';

const SLOWDOWNS = new Map([ [ 5, _('Responsive') ], [ 30, _('Balanced') ], [ 50, _('Cool') ] ]);
const LIMITS = { min_freq: _('Lowest frequency'), max_freq: _('Highest frequency') };

const choicesOf = policy => policy.table_khz.length ? freq.offered(policy) : freq.steps(policy);

function addSwitch(section, sections, board) {
	/* A description is HTML. */
	const field = section.option(form.Flag, 'enabled', _('Use soekris'), [
		_('Now and at every boot. Off brings back the earlier governor.'),
		board && board.fragile ? _('Switching the clock has crashed some %h routers.').format(board.name) : ''
	].join('<br>'));

	return Object.assign(field, { default: config.enabled(sections) ? '1' : '0' });
}

function addSlowdown(section, sections) {
	const saved = config.slowdown(sections);
	const field = section.option(form.ListValue, 'max_slowdown', _('Allowed slowdown'),
		_('How much later work may end than at the top clock. More runs cooler under light, steady load.'));

	for (const percent of freq.ascending([ ...SLOWDOWNS.keys(), saved ]))
		field.value(String(percent), `${SLOWDOWNS.get(percent) || _('Custom')} (${percent}%)`);
	return Object.assign(field, { default: String(saved) });
}

/* A saved limit that is none of the choices becomes one. */
function addLimit(section, option, text, choices, unset) {
	const field = section.option(form.ListValue, option, LIMITS[option]);
	const saved = config.parseLimit(text);
	const spell = khz => typeof khz === 'number' ? khz ? freq.spell(khz) : 'none' : khz;

	field.value('', unset);
	field.value('none', _('No limit'));
	for (const khz of freq.ascending([ choices, saved || [] ]))
		field.value(spell(khz), freq.show(khz));
	return Object.assign(field, { default: spell(saved) });
}

/* One limit for unlike clusters would cap the little cores with the big, so it is shown only if saved. */
function limitScopes(sections, policies) {
	const tables = new Set(policies.map(policy => String(choicesOf(policy))));
	const common = (policies.length > 1 && tables.size === 1) ||
		Object.keys(LIMITS).some(option => config.get(sections, config.ALL, option));
	const system = _('As the system has it');
	const own = policies.map(policy => ({
		scope: policy.policy,
		name: `policy${policy.policy}`,
		title: _('Limits of %s').format(words.cpus(policy)),
		choices: choicesOf(policy),
		unset: common ? _('As for all CPUs') : system
	}));
	const all = { scope: config.ALL, name: 'all', title: _('Limits of all CPUs'), unset: system };

	return common ? [ { ...all, choices: policies.flatMap(choicesOf) }, ...own ] : own;
}

/* Returns the map, and each field with its scope in the file and its section's name in the map. */
function build(sections, status) {
	const scopes = limitScopes(sections, status.policies);
	const map = new form.JSONMap(Object.fromEntries([ { name: 'main' }, ...scopes ].map(({ name }) => [ name, {} ])));
	const general = map.section(form.NamedSection, 'main', 'main', _('Settings'));
	const fields = [
		addSwitch(general, sections, status.board),
		addSlowdown(general, sections),
		skips.add(general, status, config.skips(sections, status))
	].map(field => ({ field, scope: config.ALL, name: 'main' }));

	for (const { scope, name, title, choices, unset } of scopes) {
		const section = map.section(form.NamedSection, name, name, title);

		for (const option of Object.keys(LIMITS)) {
			const field = addLimit(section, option, config.get(sections, scope, option), choices, unset);

			fields.push({ field, scope, name });
		}
	}
	map.readonly = !L.hasViewPermission();
	return { map, fields };
}

/* What the service would refuse is better said before it is saved. */
function check(sections, policies, ticked) {
	const skipped = freq.parse(config.get(sections, config.ALL, 'skip_freqs') || ticked);
	const limitsOf = policy => Object.keys(LIMITS).map(option => config.limit(sections, policy, option));

	for (const policy of [ { policy: config.ALL }, ...policies ]) {
		const [ min, max ] = limitsOf(policy);

		if (min && max && min > max)
			throw new TypeError(_('%s: the lowest frequency is above the highest.')
				.format(policy.cpus ? words.cpus(policy) : _('All CPUs')));
	}
	for (const policy of policies)
		if (!freq.leaveOne(policy, ...limitsOf(policy), skipped))
			throw new TypeError(_('These settings leave %s no frequency.').format(words.cpus(policy)));
}

const valueOf = ({ field, name }) => field.formvalue(name);
const isChanged = entry => String(valueOf(entry)) !== String(entry.field.default);

/* Into the file as it is now, which the shell may have changed. Turning off is never refused. */
async function save(fields, policies) {
	const [ enabled, , skipped ] = fields;

	await router.prepare();
	await config.reread();
	for (const entry of fields)
		if (isChanged(entry) || (entry === enabled && !config.hasSwitch(config.present())))
			config.set(entry.scope, entry.field.option, valueOf(entry));
	if (config.enabled(config.present())) {
		check(config.present(), policies, valueOf(skipped));
		if (isChanged(enabled))
			await router.startAtBoot();
	}
	await config.send();
}

function refuse(error) {
	ui.showModal(_('The settings were not saved'), [
		E('p', {}, [ error.message ]),
		E('div', { class: 'right' }, [ E('button', { class: 'btn cbi-button', click: ui.hideModal }, [ _('Dismiss') ]) ])
	]);
	throw error;
}

/* Without a status there is no table, but soekris can still be turned off. */
const statusOf = state => state.status.data || { policies: [] };

/* All that the form is built from. */
const basis = state =>
	JSON.stringify([ state.sections, statusOf(state).policies.map(policy => [ policy.cpus, choicesOf(policy) ]) ]);

return baseclass.extend({
	style: skips.style,

	create(state, afterSaving) {
		const { map, fields } = build(state.sections, statusOf(state));

		/* LuCI's own would go on to draw this map again, which by then has been replaced. */
		map.save = () => save(fields, statusOf(state).policies).then(afterSaving, refuse);
		return {
			render: () => map.render(),
			suits: other => basis(other) === basis(state),
			isEdited: () => fields.some(isChanged)
		};
	}
});
