// The page of a run. html.c writes its data after it.
import { showDetails } from './details.js';
import { byId, link } from './dom.js';
import { showHistograms } from './histograms.js';
import { Listing } from './listing.js';
import { LoadChart } from './load.js';
import { showFlame } from './profile.js';
import { showRoutines, showSprites, showTasks } from './routines.js';
import { Run } from './run.js';
import { Source } from './source.js';
import { State } from './state.js';
import { showAlerts, showBudgets, showHeader, showTiles, showWorstCases } from './summary.js';
import { Timeline } from './timeline.js';
import { showContents, showToolbar } from './toolbar.js';

function showReport(data) {
  const state = new State(new Run(data)),
    source = new Source(state.run);
  const goTo = (text, { select }) =>
    link(text, () => {
      state.select(select);
      byId('time').scrollIntoView();
    });
  for (const show of [
    showHeader,
    showAlerts,
    showTiles,
    showToolbar,
    showWorstCases,
    showFlame,
    showRoutines,
    showTasks,
    showSprites,
    showHistograms,
    showBudgets,
  ])
    show(state, goTo);
  showDetails(state, source);
  for (const Part of [Listing, LoadChart, Timeline]) new Part(state, source);
  showContents();
}

showReport(JSON.parse(byId('data').textContent));
