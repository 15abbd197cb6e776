// Makes a player of each element that has a run. Keys go to the one in focus, or to the only one.

async function startPlayers() {
  /** @type {Player[]} */
  const players = [];
  const isWholePage = document.querySelector('section') === null;
  document.addEventListener('keydown', (event) => {
    const focused = players.find((player) => player.element.contains(document.activeElement));
    (isWholePage ? players.at(0) : focused)?.transport.press(event);
  });
  for (const element of document.querySelectorAll('div.player')) {
    const {header, arrays} = await unpack(element.getAttribute('data-run') ?? '');
    element.removeAttribute('data-run');
    players.push(new Player(/** @type {HTMLElement} */ (element), new Run(header, arrays)));
  }
}

startPlayers();
