// SPDX-License-Identifier: GPL-2.0-only
/*
 * The page: it keeps its parts up to date with the router.
 *
 * E() takes a bare string for HTML, so in all of the page's files each text is in an array.
 */
/* global dom, poll, ui, view, cards, notice, router, settings, switches */
'use strict';
'require dom';
'require poll';
'require ui';
'require view';
'require soekris.cards as cards';
'require soekris.notice as notice';
'require soekris.router as router';
'require soekris.settings as settings';
'require soekris.switches as switches';

const POLL_SECONDS = 3;

const noticeBox = E('div', { id: 'soekris-notice' });
const liveBox = E('div', { id: 'soekris-live' });
const formBox = E('div', {});

/* The router's last answer, and what is on show. */
let state, shownNotice, shownForm;
let refreshing = Promise.resolve();

function press(button) {
	return button.action(state)
		.catch(error => ui.addNotification(null, E('p', {}, [ error.message ]), 'danger'))
		.then(refresh);
}

/* Drawing it anew would take a button from under the owner's finger. */
function showNotice(next) {
	if (JSON.stringify(next) !== JSON.stringify(shownNotice))
		dom.content(noticeBox, [ notice.render(next, press) ]);
	shownNotice = next;
}

function afterSaving() {
	shownForm = null;
	return refresh();
}

/* The form follows the file, but not while it has the owner's unsaved edits. */
async function showForm() {
	if (shownForm && (shownForm.suits(state) || shownForm.isEdited()))
		return;
	shownForm = state.sections && settings.create(state, afterSaving);
	dom.content(formBox, [ shownForm ? await shownForm.render() : '' ]);
}

function show(answer) {
	const status = answer.status.data;

	state = answer;
	showNotice(notice.about(state));
	liveBox.classList.remove('soekris-old');
	dom.content(liveBox, status ? [
		cards.render(status.policies, state.why),
		status.module_loaded ? switches.render(status.policies, state.why) : ''
	] : []);
	return showForm();
}

function showSilence() {
	showNotice(notice.aboutSilence(state));
	liveBox.classList.add('soekris-old');
}

/* One at a time, so that no answer replaces a later one. */
function refresh() {
	refreshing = L.resolveDefault(refreshing).then(router.look).then(show, showSilence);
	return refreshing;
}

return view.extend({
	load: refresh,

	render() {
		poll.add(refresh, POLL_SECONDS);

		return E('div', {}, [
			E('style', {}, [ '.soekris-old { opacity: .45 }', ...[ notice, cards, switches, settings ]
				.flatMap(part => part.style) ].map(rule => `${rule}\n`)),
			E('h2', {}, [ _('CPU Governor') ]),
			noticeBox,
			liveBox,
			formBox
		]);
	},

	/* With no change to commit LuCI applies nothing, though what is saved may not be running. */
	async handleSaveApply(event, mode) {
		await this.handleSave(event);

		const [ button ] = shownNotice ? shownNotice.buttons : [];

		if (!button || Object.keys(state.changes).length)
			return ui.changes.apply(mode === '0');
		noticeBox.scrollIntoView(false);
		return press(button);
	}
});
