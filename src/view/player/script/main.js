// Makes a player of each element that has a run, and gives each key to one of them.

/**
 * The player that has the focus, or else the one that fills most of the window.
 * @param {Player[]} players
 */
function playerInUse(players) {
  const heightInView = (/** @type {Player} */ {element}) => {
    const {top, bottom} = element.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  };
  const shown = players.filter((player) => heightInView(player) > 0);
  return shown.find((player) => player.element.contains(document.activeElement)) ??
      shown.sort((a, b) => heightInView(b) - heightInView(a)).at(0);
}

async function startPlayers() {
  /** @type {Player[]} */
  const players = [];
  const isWholePage = document.querySelector('section') === null;
  document.addEventListener('keydown', (event) => {
    const player = isWholePage ? players.at(0) : playerInUse(players);
    player?.keys.press(event, isWholePage || player.element.contains(document.activeElement));
  });
  for (const element of document.querySelectorAll('div.player')) {
    const {header, arrays} = await unpack(element.getAttribute('data-run') ?? '');
    element.removeAttribute('data-run');
    players.push(new Player(/** @type {HTMLElement} */ (element), new Run(header, arrays)));
  }
  // The players have moved the sections, so the browser's own jump to one has missed it.
  followLink(players);
  addEventListener('hashchange', () => followLink(players));
}

startPlayers();
