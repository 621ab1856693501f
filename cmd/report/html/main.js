// html.c writes the data after the page.

addEventListener('DOMContentLoaded', () => {
  const run = new Run(JSON.parse(byId('data').textContent));
  const timeline = new Timeline(run);
  for (const show of [showHeader, showAlerts, showTiles, showLoad, showWorstCases, showTasks,
    showWorstFrame, showBudgets, showHistograms, showFlame]) show(run, timeline);
  showRoutines(run, new Listing(run));

  const { frames, switches } = run.figures;
  if (run.worstFrame) timeline.focus(run.worstFrame.tick, frames.period_ticks);
  else if (switches.count) timeline.setView(0, run.ticks / switches.count * 40);
});
