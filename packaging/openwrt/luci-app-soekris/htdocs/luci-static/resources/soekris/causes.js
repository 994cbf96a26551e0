// SPDX-License-Identifier: GPL-2.0-only
/* The sentence that says what keeps a policy's clock up. */
/* global baseclass, words */
'use strict';
'require baseclass';
'require soekris.words as words';

const CAUSES_SHOWN = 3;

const CAUSES = {
	task: _('brief tasks'),
	packets: _('packets'),
	softirq: _('work in the kernel (softirq)'),
	irq: _('work in the kernel (interrupts)'),
	io: _('waiting for I/O'),
	limits: _('the limits')
};

const share = percent => percent < 1 ? _('under 1%') : `${percent.toFixed(0)}%`;

/* The page's own programs count as one cause. Their shares overlap where they ran at once. */
function largest({ causes, top_percent: most }) {
	const own = causes.filter(words.isOwnLoad);
	const named = causes.filter(cause => !own.includes(cause))
		.map(({ cause, task, percent }) => [ task || CAUSES[cause] || cause, percent ]);

	if (own.length)
		named.push([
			_('the web interface (%s)').format(own.map(cause => cause.task).join(', ')),
			Math.min(own.reduce((sum, cause) => sum + cause.percent, 0), most)
		]);
	return named.sort((a, b) => b[1] - a[1]).filter(([ , percent ], i) => !i || percent >= 1).slice(0, CAUSES_SHOWN);
}

return baseclass.extend({
	/* @policy is as "status" has it, and @reason as "why" has it. */
	describe(policy, reason) {
		if (policy.floor && policy.floor.khz === reason.top_khz)
			return policy.floor.one_voltage ?
				_('At the top clock even while idle, as no lower clock has a lower voltage.') :
				_('At the top clock even while idle, as the limits and skips leave no other.');
		if (reason.top_percent === null)
			return _('Measuring…');

		const span = reason.seconds < 60 ? _('the last %s').format(words.duration(reason.seconds)) : _('the last minute');
		const causes = largest(reason).map(([ name, percent ]) => _('%s for %s').format(share(percent), name));

		if (causes.length)
			return _('At the top clock %s of %s: %s.').format(share(reason.top_percent), span, causes.join(', '));
		return reason.top_percent ? _('At the top clock %s of %s.').format(share(reason.top_percent), span) :
			_('Never at the top clock in %s.').format(span);
	}
});
