// SPDX-License-Identifier: GPL-2.0-only
/* A section of the overview in LuCI. It stays hidden unless soekris-missing has something to say. */
/* global baseclass, fs */
'use strict';
'require baseclass';
'require fs';

return baseclass.extend({
	title: 'soekris',

	// The overview calls this every few seconds. Asking the router once is enough.
	load() {
		this.answer = this.answer || L.resolveDefault(fs.exec('/usr/libexec/soekris-missing'), {});
		return this.answer;
	},

	render(answer) {
		if (!answer?.stdout)
			return null;
		return E('div', { class: 'alert-message warning', style: 'white-space: pre-line' }, [ answer.stdout ]);
	},
});
