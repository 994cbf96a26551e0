// SPDX-License-Identifier: GPL-2.0-only
/* The one notice at the top of the page: what is amiss, and the buttons that mend it. */
/* global baseclass, ui, config, differences, router, words */
'use strict';
'require baseclass';
'require ui';
'require soekris.config as config';
'require soekris.differences as differences';
'require soekris.router as router';
'require soekris.words as words';

/* soekrisctl's exit code. */
const NO_CPUFREQ = 4;

/* A reload leaves a tunable alone if the file does not set it, so the form's default is written first. */
async function apply({ sections, status }) {
	if (sections && status.data && config.enabled(sections)) {
		await router.startAtBoot();
		for (const { name, saved } of differences.tunables(sections, status.data))
			if (!config.get(sections, config.ALL, name))
				await router.setTunable(name, [].concat(saved).join(' '));
	}
	return router.reload();
}

const APPLY = { label: _('Apply the settings now'), action: apply };
const RETRY = { label: _('Try again'), action: apply };
const APPLY_OFF = { label: _('Turn soekris off now'), action: apply };
const STOP = { label: APPLY_OFF.label, action: router.stop };

const notice = (kind, title, details = [], buttons = []) =>
	({ kind, title, details, buttons: L.hasViewPermission() ? buttons : [] });

const runs = policy => policy.governor === 'soekris';
const governors = policies => policies.map(policy => _('%s: %s.').format(words.cpus(policy), policy.governor)).join(' ');

function aboutOn(state, policies) {
	const details = differences.list(state);
	let title = _('What runs is not what is saved');

	if (policies.some(policy => !runs(policy) && policy.governor_writer))
		title = _('Another governor has taken over');
	else if (!policies.some(runs))
		title = _('soekris is on in the settings, but is not running');
	return details.length ? notice('warning', title, details, [ APPLY ]) : null;
}

function aboutOff(policies) {
	if (!policies.some(runs))
		return notice('notice', _('soekris is off'), [ governors(policies) ]);
	return notice('warning', _('soekris is running, but is off in the settings'),
		[ _('It will not start at the next boot. To keep it, tick "Use soekris" and save.') ], [ APPLY_OFF ]);
}

function aboutMissingFile(policies) {
	return notice('warning', _('/etc/config/soekris is missing'), [
		_('The form shows the defaults, and saving it makes the file.'),
		policies.some(runs) ? _('soekris is still running. To keep it, tick "Use soekris" before you save.') :
			governors(policies)
	]);
}

function about(state) {
	const { sections, failure, status: { data: status, error, code } } = state;

	if (code === NO_CPUFREQ)
		return notice('notice', _('There is nothing to govern'),
			[ _('The CPU has a fixed clock, or this firmware has no driver that can change it.') ]);
	if (!sections)
		return notice('danger', _('/etc/config/soekris cannot be read'),
			[ failure || _('"Try again" names the line at fault.'), _('The form returns once the file is mended.') ],
			status && status.policies.some(runs) ? [ RETRY, STOP ] : [ RETRY ]);
	if (error)
		return notice('danger', _('The CPU\'s state cannot be read'), [ error ]);
	if (!status.module_loaded && !status.module_installed)
		return notice('danger', _('The soekris module is missing'),
			[ _('Install the kmod-cpufreq-soekris that was built for this firmware.'), governors(status.policies) ]);
	if (state.fileMissing)
		return aboutMissingFile(status.policies);
	if ('soekris' in state.changes)
		return notice('notice', _('Saved changes are waiting for "Save & Apply"'));
	if (failure)
		return notice('danger', _('The last attempt to apply the settings failed'),
			[ failure, ...config.enabled(sections) ? differences.list(state) : [] ], [ RETRY ]);
	return config.enabled(sections) ? aboutOn(state, status.policies) : aboutOff(status.policies);
}

return baseclass.extend({
	style: [
		'#soekris-notice p { white-space: pre-line; overflow-wrap: anywhere }',
		'#soekris-notice button { margin: .5em .5em 0 0 }'
	],

	/* These two return { kind, title, details, buttons }, or null if all is well. */
	about,

	aboutSilence: last => notice('warning', _('The router does not answer'),
		last ? [ _('What follows is old. It is from %s.').format(last.time.toLocaleTimeString()) ] : []),

	render: (shown, press) => !shown ? '' : E('div', { class: `alert-message ${shown.kind}` }, [
		E('h4', {}, [ shown.title ]),
		...shown.details.map(detail => E('p', {}, [ detail ])),
		...shown.buttons.map(button => E('button', {
			class: 'btn cbi-button cbi-button-action',
			click: ui.createHandlerFn(null, () => press(button))
		}, [ button.label ]))
	])
});
